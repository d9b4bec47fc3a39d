// The errors (exit code 2) that sandbox/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";

export const createSandboxError = defineErrors({
  "setup-failed": ({ command, log }: { command: string; log: string }) => ({
    message: `the policy's setup command failed: ${command}`,
    steps: [{ when: `Its output is in ${log}` }],
  }),
  "temp-inside-project": ({ directory }: { directory: string }) => ({
    message:
      "the temporary directory is inside the project, so a scratch copy would load the checkout's files",
    path: directory,
    steps: [
      { when: "Set TMPDIR to a directory outside the project", command: "export TMPDIR=/tmp" },
    ],
  }),
});
