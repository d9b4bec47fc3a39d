// The errors (exit code 2) that system/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";

const UNREADABLE_FILE_MESSAGES = {
  absent: "the file does not exist",
  large: "the file is larger than 16 MiB",
  binary: "the file is not UTF-8 text; it may be UTF-16",
};

export const createSystemError = defineErrors({
  "store-busy": ({ holder }: { holder: string }) => ({
    message: `another rgr process (pid ${holder}) holds the store lock in this checkout`,
    steps: [{ when: "Wait for it or terminate it, then rerun the command" }],
  }),
  "inside-repository": ({ path }: { path: string }) => ({
    message:
      "this path is inside the repository or resolves through it, so the branch's author can modify the file",
    path,
    steps: [{ when: "Store locks and keys outside the repository, and pass those paths" }],
  }),
  "unreadable-file": ({
    path,
    problem,
  }: {
    path: string;
    problem: keyof typeof UNREADABLE_FILE_MESSAGES;
  }) => ({
    message: UNREADABLE_FILE_MESSAGES[problem],
    path,
    steps: [{ when: problem === "binary" ? "Save it as UTF-8" : "Check the path" }],
  }),
  "file-exists": ({ path }: { path: string }) => ({
    message: "this file already exists, and was not overwritten",
    path,
    steps: [{ when: "Rename it, or choose another path with", command: "--out <file>" }],
  }),
});
