// The findings that gate/proofs/ can report, by their stable codes.

import type { TestId } from "../../runners/report.ts";
import type { Cycle } from "../../store/receipts.ts";
import { quoteShellArguments } from "../../system/shell.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  type Finding,
  type TestLocation,
  toFindingLocation,
  WAIVE_COMMAND,
} from "../../verdict/finding.ts";
import { formatReviseCommand, formatWaiveTestCommand } from "../suggested-commands.ts";

export const createProofFinding = defineFindings({
  "untrusted-command": ({ path, command }: Cycle) => ({
    message:
      "a receipt's test command was not run: it is not a direct invocation of a supported runner",
    path,
    detail: quoteShellArguments(command.argv),
    steps: [createStep("Drop the cycle and record it again", formatReviseCommand(" --cycle <id>"))],
  }),
  "red-not-reproduced": (location: TestLocation, cycle: string, log: string) => ({
    message: `replay of cycle ${cycle}: a test does not fail as recorded at Red`,
    ...toFindingLocation(location),
    ...createLogSteps(
      log,
      createStep("Drop the cycle and record it again", formatReviseCommand(` --cycle ${cycle}`)),
    ),
  }),
  "no-new-behaviour": (path: string, detail: string, explanation?: Partial<Finding>) => ({
    message: "no test fails without this change and passes with it",
    path,
    detail,
    ...explanation,
    waivable: {},
    steps: [
      createStep("Add a test that fails without the change"),
      createStep(
        "If behaviour is unchanged, resolve the other findings, and `rgr refactor` names the lines to test",
      ),
      createStep("If no test can prove the change", WAIVE_COMMAND),
    ],
  }),
  "proven-test-broken": (test: TestId, cycle: string, log: string) => ({
    message: `the version of a test that cycle ${cycle} proved no longer passes, and no later Red covers the change`,
    ...toFindingLocation(test),
    waivable: { test: test.file },
    ...createLogSteps(
      log,
      createStep("If the behaviour is intentionally removed", formatWaiveTestCommand(test.file)),
    ),
  }),
  "original-fails": (test: TestId, cycle: string) => ({
    message: `a revision modified a test of cycle ${cycle}, and the original test does not pass`,
    ...toFindingLocation(test),
    waivable: { test: test.file },
    steps: [
      createStep(
        "Restore the behaviour that the original test checks. If the test had to change",
        formatWaiveTestCommand(test.file),
      ),
    ],
  }),
  "expectation-revised": (test: TestId, cycle: string) => ({
    message: `a revision changed an expectation of cycle ${cycle}: the original test fails; the modified test passes`,
    ...toFindingLocation(test),
    steps: [],
  }),
  "test-weakened": (test: TestId, cycle: string) => ({
    message: `a test that cycle ${cycle} proved was edited or removed, and no later Red covers the change`,
    ...toFindingLocation(test),
    waivable: { test: test.file },
    steps: [
      createStep(
        "If it was only refactored, prove that it still fails at Red",
        formatReviseCommand(" --replay"),
      ),
      createStep(
        "If the behaviour is intentionally removed",
        formatReviseCommand(` --cycle ${cycle}`),
      ),
    ],
  }),
  "revision-too-weak": (test: TestLocation, cycle: string) => ({
    message: `the edited test does not reproduce the Red of cycle ${cycle} against the source recorded at that Red`,
    ...toFindingLocation(test),
    steps: [
      createStep("Restore the test", "rgr restore"),
      createStep(
        "Or drop the cycle and record a new Red",
        formatReviseCommand(` --cycle ${cycle}`),
      ),
    ],
  }),
});
