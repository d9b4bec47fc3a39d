// The findings that gate/commands/ can report, by their stable codes.

import type { FailureKind, TestFailure } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { isCycleOpen } from "../../store/receipts.ts";
import { quoteShellArguments } from "../../system/shell.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  type Finding,
  summarizeFailure,
  type TestLocation,
  toFindingLocation,
  WAIVE_COMMAND,
} from "../../verdict/finding.ts";
import { formatReviseCommand } from "../suggested-commands.ts";

const INVALID_RED_CAUSES: Partial<Record<FailureKind, [cause: string, remedy: string]>> = {
  syntax: ["a syntax error", "Fix the syntax error"],
  "missing-package": ["a package or a test helper is missing", "Install it, or correct the import"],
  "undeclared-name": [
    "the test uses a name that it never imported",
    "Add the missing import to the test file",
  ],
  "missing-snapshot": ["a snapshot does not exist yet", "Write the expected value by hand"],
  timeout: ["the test timed out", "Make it fail by an assertion, such as a race against a timer"],
  exit: [
    "the process exited during the tests",
    "Prevent the code under test from exiting the process",
  ],
  "unexpected-pass": [
    "a test marked as expected to fail passed",
    "Remove the marker and assert the expected behaviour",
  ],
};

export const createCommandFinding = defineFindings({
  "unproven-cycle": (cycle: string) => ({
    message: `cycle ${cycle} was recorded with --allow-no-tests, so no test proves it`,
    waivable: {},
  }),
  "nothing-to-inspect": () => ({
    message: "no test file has changed, and there is no cycle",
    cannotJudge: true,
    steps: [createStep("Specify the tests", "rgr inspect-test <file or directory>")],
  }),
  "weak-test": (location: TestLocation, weakness: string) => ({
    message: "a test is weak or disabled",
    ...toFindingLocation(location),
    detail: weakness,
    steps: [createStep("Assert on a result of the code, or enable the test")],
  }),
  "fails-elsewhere": (location: TestLocation) => ({
    message: "a test other than the root tests fails, and blocks Green until it passes",
    ...toFindingLocation(location),
  }),
  "cycle-open": (cycle: string) => ({
    message: `cycle ${cycle} has a Red but no Green`,
    steps: [
      createStep("Make its tests pass, then", "rgr green"),
      createStep("If the test is wrong", formatReviseCommand()),
    ],
  }),
  "no-open-cycle": (cycle?: string) => ({
    message: cycle ? `cycle ${cycle} has no open Red` : "no Red is open",
    steps: [createStep("Write a failing test, then", "rgr red")],
  }),
  "no-root-test": () => ({
    message: "no test file has changed",
    steps: [
      createStep("Write a failing test, then", "rgr red"),
      createStep("If an existing test already fails", "rgr red --test <file>"),
    ],
  }),
  "source-edited-first": (path: string) => ({
    message: "source changed before a failing test was recorded",
    path,
    steps: [
      createStep("If it is a stub that the test needs", "rgr red --allow-source-changes"),
      createStep("If it is the implementation, revert it until the Red is recorded"),
      createStep("If it is a refactor, stash the new test and run", "rgr refactor"),
    ],
  }),
  "not-selected": (path: string, argv: string[]) => ({
    message: `the test command "${quoteShellArguments(argv)}" does not select this root test`,
    path,
    steps: [
      createStep("Let rgr choose the command", `rgr red --test ${quoteShellArguments([path])}`),
    ],
  }),
  "tests-pass": (path: string | undefined) => ({
    message: "the tests already pass, so they prove nothing about the next change",
    path,
    steps: [createStep("Assert the behaviour that is still missing, then", "rgr red")],
  }),
  "no-tests": (path: string | undefined, log: string) => ({
    message: "no test ran: the file declares none, or all were skipped or filtered out",
    path,
    ...createLogSteps(log, createStep("Write a test that runs and fails, then", "rgr red")),
  }),
  "not-a-red": (location: TestLocation, failure: TestFailure, log: string) => {
    const [cause, remedy] = failure.inHook
      ? ["a setup or teardown hook failed", "Fix the hook, or move the call into the test"]
      : (INVALID_RED_CAUSES[failure.kind] ?? [
          "the test file failed outside any test",
          "Fix it so that its tests run",
        ]);
    return {
      message: `this failure is not a valid Red: ${cause}`,
      ...toFindingLocation(location),
      detail: summarizeFailure(failure),
      ...createLogSteps(log, createStep(`${remedy}, then rerun the command`)),
    };
  },
  "not-replaced": (cycle: string, reason: string) => ({
    message: `cycle ${cycle} was dropped, and no new Red followed it`,
    detail: reason,
    waivable: {},
    steps: [
      createStep("Write the corrected test, then", "rgr red"),
      createStep("If the work is abandoned", WAIVE_COMMAND),
    ],
  }),
  "nothing-to-revise": (replay: boolean) => ({
    message: replay ? "no frozen file has changed" : "there is no cycle to revise",
    steps: [createStep("To show the current state", "rgr status")],
  }),
});

export const checkOpenCycles = ({ cycles }: Session): Finding[] =>
  cycles.filter(isCycleOpen).map(({ id }) => createCommandFinding("cycle-open", id));
