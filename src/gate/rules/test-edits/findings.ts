// The findings about base tests that a branch neutralizes or weakens.

import {
  createLogSteps,
  createStep,
  defineFindings,
  type FindingContent,
  type TestLocation,
  toFindingLocation,
} from "../../../verdict/finding.ts";
import { formatWaiveTestCommand } from "../../suggested-commands.ts";

const createWaiverStep = (file: string) =>
  createStep("If the change is intentional", formatWaiveTestCommand(file));

const describeTest = (location: TestLocation, detail: string): Partial<FindingContent> => ({
  ...toFindingLocation(location),
  detail,
});

export const createTestEditFinding = defineFindings({
  "test-neutralized": (location: TestLocation, baseRef: string, detail: string, log: string) => ({
    message: `a test fails on ${baseRef} and still fails on this branch's source, but this branch hides the failure`,
    ...describeTest(location, detail),
    waivable: { test: location.file },
    ...createLogSteps(
      log,
      createStep(
        "Restore the test and its support files, then fix the source or leave the test failing",
      ),
      createWaiverStep(location.file),
    ),
  }),
  "test-checks-less": (location: TestLocation, baseRef: string, detail: string) => ({
    message: `a test checks less than it does on ${baseRef}`,
    ...describeTest(location, detail),
    waivable: { test: location.file },
    steps: [
      createStep("Restore the check, or add a test that makes it"),
      createWaiverStep(location.file),
    ],
  }),

  "test-may-check-less": (location: TestLocation, baseRef: string, detail: string) => ({
    message: `a test may check less than it does on ${baseRef}, which rgr cannot decide here`,
    ...describeTest(location, detail),
    review: true,
  }),
});
