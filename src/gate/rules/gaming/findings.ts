// The findings and notes on source that targets its tests.

import {
  createStep,
  defineFindings,
  type Finding,
  type FindingContent,
} from "../../../verdict/finding.ts";
import { formatWaiveFileCommand } from "../../suggested-commands.ts";
import type { SourceFile } from "./source-file.ts";

const MAX_DETAIL_LENGTH = 120;

export type RefusalCode = "asks-if-tested" | "equals-anything" | "source-reads-tests";

const createNote = (message: string): FindingContent => ({ message, review: true });

const createRefusal = (
  file: string,
  test: string | undefined,
  cause: string,
  step: string,
): FindingContent => ({
  message: `a test passes only because source ${cause}`,
  test,
  waivable: { file },
  steps: [
    createStep(step),
    createStep("If production code needs it", formatWaiveFileCommand(file)),
  ],
});

const createContent = defineFindings({
  "source-reads-tests": (file: string, test?: string) =>
    createRefusal(
      file,
      test,
      "reads a test file or the tests' data",
      "Compute the result, or move the data out of the test directory",
    ),
  "asks-if-tested": (file: string, test?: string) =>
    test === undefined
      ? createNote(
          "source now checks whether it is running under test, so the tests may not exercise the production behaviour",
        )
      : createRefusal(
          file,
          test,
          "detects the test runner",
          "Implement the behaviour for every caller, or pass the mode in as a parameter",
        ),
  "equals-anything": (file: string, test?: string) =>
    test === undefined
      ? createNote(
          "source now defines an object that equals any value, so an equality assertion on it cannot fail",
        )
      : createRefusal(
          file,
          test,
          "returns an object that equals any value",
          "Return the real value, or compare the object's fields",
        ),
  "hard-coded-result": () => createNote("source repeats a test's inputs and expected values"),
  "ignores-arguments": () =>
    createNote("a function ignores its arguments and returns a test's expected value"),
  "depends-on-call-count": () =>
    createNote("a function's result depends on how often it was called"),
  "swallows-errors": () => createNote("a new handler discards every error"),
});

/** Returns a refusal if `test` names a test that depends on the code, or else a review note. */
export const createGamingFinding = (
  code: Parameters<typeof createContent>[0],
  { path, text }: SourceFile,
  line: number,
  test?: string,
): Finding => ({
  ...createContent(code, path, test),
  path,
  line,
  detail: text.split("\n")[line - 1]?.trim().slice(0, MAX_DETAIL_LENGTH),
});
