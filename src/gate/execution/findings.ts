// The findings that gate/execution/ can report, by their stable codes.

import type { TestFailure, TestOutcome } from "../../runners/report.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  summarizeFailure,
  type TestLocation,
  toFindingLocation,
} from "../../verdict/finding.ts";
import { formatReviseCommand } from "../suggested-commands.ts";

const OUTCOME_DESCRIPTIONS: Record<TestOutcome | "absent", string> = {
  failed: "fails",
  skipped: "was skipped, which is not a pass",
  flaky: "passed only on a retry, which is not a pass",
  "expected-failure": "is marked as expected to fail, which is not a pass",
  absent: "did not run, which is not a pass",
  passed: "passes",
};

export const createExecutionFinding = defineFindings({
  "run-edited-files": (path: string) => ({
    message: "a test or source file changed while the tests ran",
    path,
    steps: [
      createStep(
        "Revert it. If the tests write it, make them write to a temporary directory or a git-ignored path",
      ),
    ],
  }),
  "run-moved-head": (previousHead: string, head: string) => ({
    message: `HEAD moved from ${previousHead.slice(0, 8)} to ${head.slice(0, 8)} while the tests ran`,
    steps: [
      createStep(
        "Prevent the tests from committing. To restore HEAD",
        `git reset --soft ${previousHead}`,
      ),
    ],
  }),
  "test-not-passed": (
    location: TestLocation,
    outcome: TestOutcome | "absent",
    failure: TestFailure | undefined,
    log: string,
    purpose?: string,
  ) => ({
    message: `${purpose ? `${purpose}: ` : ""}a test ${OUTCOME_DESCRIPTIONS[outcome]}`,
    ...toFindingLocation(location),
    detail: summarizeFailure(failure),
    ...createLogSteps(
      log,
      failure?.kind === "missing-snapshot"
        ? createStep(
            "Its snapshot does not exist. Create and review it, then",
            formatReviseCommand(" --replay"),
          )
        : createStep("Fix the source so that the test passes, then rerun the command"),
    ),
  }),
  "stale-build": (directory: string) => ({
    message:
      "the tests load git-ignored build output, so every scratch copy would run the checkout's build",
    path: directory,
    cannotJudge: true,
    steps: [
      createStep('Set the build command in .rgr/config.json, such as { "setup": "npm run build" }'),
      createStep(
        "`check` reads that file while it is uncommitted; `verify --ci` only reads it from the base",
      ),
    ],
  }),
  "runner-failed": (code: number, log: string) => ({
    message: `the runner exited with code ${code}, but reported no failing test`,
    ...createLogSteps(log),
  }),
});
