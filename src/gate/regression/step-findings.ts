// The findings for a step of a test script that is judged by its exit code.

import type { CommandStep } from "../../runners/toolchain.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  WAIVE_COMMAND,
} from "../../verdict/finding.ts";

export const createStepFinding = defineFindings({
  "step-failed": (
    { manifest, text }: CommandStep,
    change: "kept" | "added" | "removed",
    baseRef: string,
    detail: string,
    log: string,
  ) => ({
    message: {
      kept: `a step of the test script passes on ${baseRef} and fails on this branch`,
      added: "a step that this branch adds to the test script fails",
      removed: `this branch modified or removed a step of the test script whose version on ${baseRef} no longer passes`,
    }[change],
    path: manifest,
    test: text,
    detail,
    waivable: change === "removed" ? {} : undefined,
    ...createLogSteps(
      log,
      change === "removed"
        ? createStep("If the old behaviour is intentionally removed", WAIVE_COMMAND)
        : createStep("Fix the code so that the step passes, then rerun the command"),
    ),
  }),
  "step-cannot-run": ({ manifest, text }: CommandStep, detail: string) => ({
    message:
      "a step that this branch adds to the test script needs a program that is not installed",
    path: manifest,
    test: text,
    detail,
    cannotJudge: true,
    steps: [createStep("Correct the program's name or install it, then rerun the command")],
  }),
});
