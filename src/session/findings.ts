// The findings that session/ can report, by their stable codes.

import type { StackFrame, TestFailure } from "../runners/report.ts";
import { WRITTEN_PATHS_PATH } from "../store/layout.ts";
import { type ExitStatus, formatExitStatus } from "../system/process.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  summarizeFailure,
  toFindingLocation,
} from "../verdict/finding.ts";

const MAX_LISTED_PATHS = 5;

const describePaths = ([path, ...others]: string[]): { path?: string; detail?: string } => ({
  path,
  detail:
    others.length > 0
      ? `and ${others.length} more: ${others.slice(0, MAX_LISTED_PATHS).join(", ")}`
      : undefined,
});

export const createSessionFinding = defineFindings({
  "not-run": (path: string, detail?: string) => ({ message: "not run", path, detail }),
  "policy-differs": (baseRef: string, usesUncommitted: boolean) => ({
    message: usesUncommitted
      ? `using the uncommitted policy; CI uses the policy on ${baseRef}`
      : `using the policy on ${baseRef}; this branch's policy differs`,
    path: ".rgr/config.json",
  }),
  "linked-write": (paths: string[]) => ({
    message:
      "this path changed outside the scratch copy while the tests ran, because the copy linked to it",
    ...describePaths(paths),
    steps: [
      createStep(
        `Restore or reinstall it, then rerun the command. Later runs copy the paths listed in ${WRITTEN_PATHS_PATH}`,
      ),
    ],
  }),
  "linked-write-repeated": (paths: string[]) => ({
    message:
      "this path changed outside the scratch copy on a second attempt too, so one run could affect the next",
    ...describePaths(paths),
    cannotJudge: true,
    steps: [
      createStep(
        "Make the tests write to a temporary directory, or stop the process that writes there, then rerun the command",
      ),
    ],
  }),
  "hidden-edit": (path: string) => ({
    message:
      "a local edit was not judged, because the file is marked skip-worktree or assume-unchanged",
    path,
    steps: [
      createStep(
        "To include it, clear the mark",
        "git update-index --no-skip-worktree <file> && git update-index --no-assume-unchanged <file>",
      ),
    ],
  }),
  "store-ignored": () => ({
    message: "git ignores all of .rgr/, so receipts would not be committed for CI",
    steps: [createStep("Remove the ignore rule shown by", "git check-ignore -v .rgr")],
  }),
  "run-incomplete": (exitStatus: ExitStatus, log: string, purpose?: string) => ({
    message: `${purpose ? `${purpose}: ` : ""}${formatExitStatus(exitStatus)}`,
    ...createLogSteps(
      log,
      exitStatus.kind === "timed-out"
        ? createStep("If the tests are slow, raise the limit with --timeout <seconds>")
        : createStep(
            "Check for code that exits the process, or a test filter that matches no file",
          ),
    ),
  }),
  "file-failed": (
    file: string,
    failure: TestFailure,
    log: string,
    purpose?: string,
    source?: StackFrame,
  ) => ({
    message: `${purpose ? `${purpose}: ` : ""}a test file ${source ? "failed to load because of an error in the source" : "failed outside its tests"}`,
    ...toFindingLocation({ file }),
    source,
    detail: source
      ? `${source.path}:${source.line}: ${summarizeFailure(failure) ?? ""}`
      : summarizeFailure(failure),
    ...createLogSteps(
      log,
      createStep("Fix the source so that the test file runs, then rerun the command"),
    ),
  }),
});
