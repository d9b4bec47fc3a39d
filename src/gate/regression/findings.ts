// The findings that gate/regression/ can report, by their stable codes.

import type { FileFailure, TestFailure } from "../../runners/report.ts";
import { type ExitStatus, formatExitStatus } from "../../system/process.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  summarizeFailure,
  type TestLocation,
  toFindingLocation,
  WAIVE_COMMAND,
} from "../../verdict/finding.ts";
import { formatWaiveTestCommand } from "../suggested-commands.ts";

export const COMPARE_WITH_CHECKOUT_STEP = createStep(
  "If it passes in your checkout, the scratch copy is the cause. To compare, let rgr run it in your checkout, where it can change any file",
  "CI=true rgr doctor",
);

export const createRegressionFinding = defineFindings({
  regression: (
    location: TestLocation,
    baseRef: string,
    failure: TestFailure | undefined,
    log: string,
  ) => ({
    message: `a test passes on ${baseRef} and fails on this branch`,
    ...toFindingLocation(location),
    detail: summarizeFailure(failure),
    ...createLogSteps(
      log,
      createStep("Fix the source so that the test passes, then rerun the command"),
    ),
  }),
  "base-test-broken": (location: TestLocation, baseRef: string, detail: string, log: string) => ({
    message: `this branch modified or removed a test whose version on ${baseRef} no longer passes`,
    ...toFindingLocation(location),
    detail,
    waivable: { test: location.file },
    ...createLogSteps(
      log,
      createStep(
        "If the old behaviour is intentionally removed",
        formatWaiveTestCommand(location.file),
      ),
    ),
  }),
  "fails-after-upgrade": (location: TestLocation, dependencyFile: string) => ({
    message: `a test fails with and without this change, but ${dependencyFile} changed too and both runs use the new dependencies`,
    ...toFindingLocation(location),
    waivable: {},
    steps: [
      createStep(
        "If the new dependencies broke it, fix it. If it already failed on the base",
        WAIVE_COMMAND,
      ),
    ],
  }),
  "copy-suspected": (location: TestLocation, difference: string) => ({
    message:
      "a test of changed source fails on both sides, probably because of the scratch copy, and could hide a regression",
    ...toFindingLocation(location),
    detail: difference,
    cannotJudge: true,
    steps: [
      createStep(
        "To let rgr run it in your checkout, where it can change any file, rerun the command with CI=true",
      ),
    ],
  }),
  "copy-differs": (location: TestLocation, log: string) => ({
    message: "a test fails in the scratch copy but not in the checkout",
    ...toFindingLocation(location),
    cannotJudge: true,
    ...createLogSteps(
      log,
      createStep(
        'The scratch copy has a different path and one extra commit. If it needs a build step, set "setup" in .rgr/config.json',
      ),
    ),
  }),
  "base-cannot-run": (baseRef: string, command: string, exitStatus: ExitStatus, log: string) => ({
    message: `cannot run the tests on ${baseRef}: ${formatExitStatus(exitStatus)}`,
    detail: command,
    cannotJudge: true,
    ...createLogSteps(log, createStep("Specify the test command", "rgr check -- <test command>")),
  }),
  "tests-not-loaded": (
    { file, failure }: FileFailure,
    log: string,
    change?: { baseRef: string; changedPath: string },
  ) => ({
    message: change
      ? `a test file that can reach ${change.changedPath} loads neither on ${change.baseRef} nor on this branch, so its tests cannot show a regression`
      : "a test file fails to load, so its tests do not run",
    path: file,
    detail: summarizeFailure(failure),
    cannotJudge: true,
    ...createLogSteps(
      log,
      createStep(
        "Fix the error: if a package is missing, install it or activate the project's environment",
      ),
      createStep("To leave the file out, name the other tests", "rgr check -- <test command>"),
    ),
  }),

  "already-failing": (location: TestLocation, baseRef: string) => ({
    message: `pre-existing failure ignored: the test fails on ${baseRef} too`,
    ...toFindingLocation(location),
    steps: [COMPARE_WITH_CHECKOUT_STEP],
  }),
  unstable: (location: TestLocation) => ({
    message: "flaky test ignored: its result differs between runs",
    ...toFindingLocation(location),
  }),
});
