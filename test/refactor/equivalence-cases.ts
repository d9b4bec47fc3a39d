import { expect, test } from "bun:test";
import { compareSource, isEquivalent } from "../../src/refactor/equivalence/compare.ts";

/** Expands each `«before|after»` in `text`. The first `|` separates them, unless `¦` is used. */
export const selectVersion = (text, side) =>
  text.replace(/«(.*?)»/gs, (_, edit) => {
    const separator = edit.includes("¦") ? edit.indexOf("¦") : edit.indexOf("|");
    return side === 0 ? edit.slice(0, separator) : edit.slice(separator + 1);
  });

function createTree(files, side) {
  return {
    has: (path) => path in files,
    readText: (path) => (path in files ? selectVersion(files[path], side) : undefined),
    listPaths: () => Object.keys(files),
  };
}

/** Each case is a title, the text of `path` with its edits, and optionally other files. */
export function createCaseRunner(path, formatText = (text) => `${text}\n`, defaultFiles = {}) {
  const compareCase = (text, otherFiles, sides = [0, 1]) => {
    const files = { ...defaultFiles, ...otherFiles, [path]: formatText(text) };
    return compareSource(createTree(files, sides[0]), createTree(files, sides[1]), path);
  };
  const defineTests =
    (verb, expected, expectedInReverse = expected) =>
    (cases) => {
      for (const [title, text, otherFiles] of cases)
        test(`${verb} ${title}`, () => {
          expect(isEquivalent(compareCase(text, otherFiles))).toBe(expected);
          expect(isEquivalent(compareCase(text, otherFiles, [1, 0]))).toBe(expectedInReverse);
        });
    };
  return {
    compareCase,
    testAccepted: defineTests("accepts", true),
    testRejected: defineTests("rejects", false),
    testSuppressions: defineTests("rejects adding, and accepts deleting,", false, true),
  };
}
