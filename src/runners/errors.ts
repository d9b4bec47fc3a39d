// The errors (exit code 2) that runners/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";

export const createRunnerError = defineErrors({
  "refused-option": ({ option, effect }: { option: string; effect: string }) => ({
    message: `the test command may not use ${option}: it ${effect}`,
    steps: [{ when: "Remove it, then rerun the command" }],
  }),
  "runner-missing": ({
    program,
    location,
    install,
  }: {
    program: string;
    location?: string;
    cause: string;
    install: string;
  }) => ({
    message: `the test runner "${program}" is not installed${location ? ` in ${location}` : ", or not on the PATH"}`,
    steps: [{ when: "Install", command: install }],
  }),
  "no-coverage-tool": ({ runner, install }: { runner: string; install: string | undefined }) => ({
    message: `${runner} cannot measure coverage in this environment`,
    steps: [
      ...(install ? [{ when: "Install", command: install }] : []),
      { when: "To use an existing coverage report", command: "--report <file>" },
    ],
  }),
});
