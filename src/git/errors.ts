// The errors (exit code 2) that git/ can throw, by their stable codes.
import { defineErrors, RgrError } from "../verdict/error.ts";

export const createGitError = defineErrors({
  "git-missing": ({ cause }: { cause: string }) => ({
    message: `git could not be started: ${cause}`,
    steps: [{ when: "Install git and put it on the PATH" }],
  }),
  "git-failed": ({ command, output }: { command: string; output: string }) => ({
    message: `git ${command} failed: ${output}`,
    steps: [
      { when: "Fix the error that git reports. To check the repository", command: "git status" },
    ],
  }),
  "content-unavailable": ({
    path,
    filter,
    cause,
  }: {
    path: string;
    filter?: string;
    cause: string;
  }) => ({
    message: `git cannot produce this file's content in a commit that the verdict needs${filter ? `, with the filter "${filter}"` : ""}: ${cause}`,
    path,
    steps: [
      filter === "lfs"
        ? {
            when: "Install Git LFS, and download the content",
            command: "git lfs install && git lfs fetch --all",
          }
        : {
            when: "Fix the filter, so that this file can be checked out. To list the filters",
            command: "git config --get-regexp ^filter",
          },
    ],
  }),
  "not-a-repository": ({ directory }: { directory: string }) => ({
    message: "this directory is not in a git working tree",
    path: directory,
    steps: [
      {
        when: "Change to the project directory or pass --root. To create a repository here",
        command: "git init",
      },
    ],
  }),
  "no-commit": () => ({
    message: "this branch has no commits, so there is no base to compare with",
    steps: [
      {
        when: "Commit the project as it is",
        command: 'git add -A && git commit --allow-empty -m "Start"',
      },
    ],
  }),
  "shallow-clone": () => ({
    message: "this clone is shallow and does not contain the base commit",
    steps: [
      {
        when: "Fetch the history",
        command: "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'",
      },
      {
        when: "On GitHub Actions give actions/checkout `fetch-depth: 0`; on GitLab set `GIT_DEPTH: 0`",
      },
    ],
  }),
  "unknown-base": ({ ref }: { ref?: string }) => ({
    message: ref
      ? `the base "${ref}" does not exist in this repository, or shares no history with HEAD`
      : "there is no main, master or remote default branch to compare with",
    steps: [{ when: "Fetch the trusted branch, or specify it with", command: "--base <ref>" }],
  }),
});

/** Whether `error` means that there is no git repository, or that it has no commit. */
export const isMissingHistoryError = (error: unknown): boolean =>
  error instanceof RgrError && ["not-a-repository", "no-commit"].includes(error.code);
