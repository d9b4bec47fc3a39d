// The findings and errors that gate/cycles/ can report, by their stable codes.

import { quoteShellArguments } from "../../system/shell.ts";
import { defineErrors } from "../../verdict/error.ts";
import {
  createStep,
  defineFindings,
  type Finding,
  type TestLocation,
  toFindingLocation,
  WAIVE_COMMAND,
} from "../../verdict/finding.ts";
import { formatReviseCommand } from "../suggested-commands.ts";

export const createCycleFinding = defineFindings({
  "no-red": (path: string, baseRef: string, explanation?: Partial<Finding>) => ({
    message: `source differs from ${baseRef}, but this branch has no Red`,
    path,
    ...explanation,
    waivable: {},
    steps: [
      createStep("Revert the change, write a test that fails without it, then", "rgr red"),
      createStep("If behaviour is unchanged, prove that", "rgr refactor"),
      createStep("If no test can prove the change", WAIVE_COMMAND),
    ],
  }),
  "waiver-pending": (finding: Finding, reason: string | undefined) => ({
    ...finding,
    waives: finding.code,
    message: `${finding.message}${reason ? `; waived by the author: "${reason}"` : ""}`,
    steps: [
      ...(reason
        ? []
        : (finding.steps ?? []).filter(({ command }) => !command?.startsWith("rgr waive"))),
      createStep("If the change is intentional, a reviewer adds", "--accept-waivers"),
    ],
  }),
  "waiver-accepted": (finding: Finding, reason: string | undefined) => ({
    ...finding,
    waives: finding.code,
    message: `waiver accepted${reason ? ` ("${reason}")` : ""}: ${finding.message}`,
    steps: [],
  }),
  "not-a-root-test": (path: string, isSupport: boolean) => ({
    message: isSupport
      ? "--test requires a file that declares tests, but this is a test support file"
      : "--test requires a test file",
    path,
    steps: isSupport
      ? [
          createStep(
            "To freeze it with the test",
            `rgr red --test <test> --protect ${quoteShellArguments([path])}`,
          ),
        ]
      : [
          createStep(
            'Pass the test of this file instead. If it is itself a test, list it under "tests" in .rgr/config.json',
          ),
        ],
  }),
  "no-assertion": (location: TestLocation, isFrozen: boolean) => ({
    message: "a test of code that does not exist yet needs an assertion that can fail",
    ...toFindingLocation(location),
    steps: [
      isFrozen
        ? createStep("Drop this Red and write the assertion", formatReviseCommand())
        : createStep("Assert on a result, then", "rgr red"),
    ],
  }),
  "nothing-bound": (path: string) => ({
    message:
      "the test file failed to load at Red, but none of its passing tests is new or uses the previously missing code",
    path,
    steps: [
      createStep("Drop this Red and write a test that uses the new code", formatReviseCommand()),
    ],
  }),
  "frozen-changed": (
    path: string,
    cycle: string,
    diff: string,
    state: "open" | "closed" | "merged",
    isWithheld = false,
  ) => ({
    message: `a frozen file changed since Red (cycle ${cycle})${state === "merged" ? ", in a merge with the base" : ""}`,
    path,
    detail: `see ${diff}`,
    steps:
      state === "merged"
        ? [
            createStep(
              "Prove that the merged test still fails at Red",
              formatReviseCommand(" --replay"),
            ),
          ]
        : [
            isWithheld
              ? createStep(
                  "The receipt has only a hash of this file. If it was correct, undo the edit",
                )
              : createStep("If the original test is correct, restore it", "rgr restore"),
            state === "open"
              ? createStep("If the test is wrong", formatReviseCommand())
              : createStep("If the edit adds the next failing test", "rgr red"),
            createStep(
              "If the edit does not change what the test checks",
              formatReviseCommand(" --replay"),
            ),
          ],
  }),
});

export const createCycleError = defineErrors({
  "unknown-cycle": ({ id, known }: { id: string; known: string[] }) => ({
    message: `cycle ${id} does not exist on this branch${known.length > 0 ? `; available: ${known.join(", ")}` : ""}`,
    steps: [createStep("To list the cycles", "rgr status")],
  }),
});
