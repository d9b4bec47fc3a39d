// The errors (exit code 2) that session/ can throw, by their stable codes.

import { RUNNERS } from "../runners/registry.ts";
import { quoteShellArguments } from "../system/shell.ts";
import { defineErrors } from "../verdict/error.ts";
import { createStep } from "../verdict/finding.ts";

const PATH_PROBLEMS = {
  outside: "this path is outside the repository",
  absent: "this file does not exist",
  ignored: "git ignores this file, so it would be missing in CI",
  "test-side": "this path is on the test side, where each appended line would count as a test edit",
  "untracked-env": "an untracked .env file is never copied into the store",
};

export const createSessionError = defineErrors({
  "unmerged-paths": ({ paths }: { paths: string[] }) => ({
    message: "a merge or rebase has unresolved conflicts",
    path: paths[0],
    steps: [createStep("Resolve and stage them. To list them", "git status")],
  }),
  "base-is-head": ({ acceptsAllFlag }: { acceptsAllFlag?: boolean }) => ({
    message: "HEAD is the base commit, so there are no changes to check",
    steps: [
      ...(acceptsAllFlag ? [createStep("To measure all source, add", "--all")] : []),
      createStep("Specify an earlier base, such as", "--base HEAD~1"),
    ],
  }),
  "missing-commit": ({ commit, receipt }: { commit: string; receipt: string }) => ({
    message: `a receipt references commit ${commit.slice(0, 12)}, which is not in this branch's history`,
    path: receipt,
    steps: [
      createStep("Fetch it", "git fetch origin"),
      createStep(
        "If that history was rewritten, drop the cycle and record it again",
        'rgr revise-test --reason "<why>" --cycle <id>',
      ),
    ],
  }),
  "bad-policy-command": ({
    argv,
    cwd,
    known,
  }: {
    argv: string[];
    cwd: string;
    known: boolean;
  }) => ({
    message: `the policy lists ${quoteShellArguments(argv)}, ${known ? `but its directory "${cwd}" does not exist` : "which does not invoke a supported test runner"}`,
    path: ".rgr/config.json",
    steps: [
      {
        when: known
          ? 'Correct its "cwd"'
          : 'Correct it. If the command writes JUnit XML, set the report path in "junit"',
      },
    ],
  }),
  "bad-path": ({ path, problem }: { path: string; problem: keyof typeof PATH_PROBLEMS }) => ({
    message: PATH_PROBLEMS[problem],
    path,
    steps: [{ when: "Pass a project file, relative to the current directory" }],
  }),
  "no-runner": ({ directory }: { directory: string }) => ({
    message: "no test runner was found for this project",
    path: directory || undefined,
    steps: [createStep("Append the test command", "-- <runner> <arguments>")],
  }),
  "unknown-command": ({ argv }: { argv: string[] }) => ({
    message: `unsupported test command: ${quoteShellArguments(argv)}`,
    detail: `supported runners: ${RUNNERS.map(({ name }) => name).join(", ")}`,
    steps: [
      createStep(
        "Omit it, configure `commands` with JUnit XML in .rgr/config.json, or pass a direct runner command",
        "-- <runner> <file>",
      ),
    ],
  }),
  "no-test-files": () => ({
    message: "this project has no tests, so there is nothing to measure",
    steps: [createStep("Write a failing test, then", "rgr red")],
  }),
});
