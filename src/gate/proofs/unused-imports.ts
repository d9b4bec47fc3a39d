// Removes unused imports of new code, which would make any existing test fail on the base's source.

import type { Tree } from "../../git/tree.ts";
import { stripComments } from "../../languages/read.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import type { Session } from "../../session/session.ts";
import { createFileVersion } from "../../system/file-version.ts";
import { combinePatterns } from "../../system/patterns.ts";
import { findUnloadedFiles } from "../execution/failures.ts";
import type { TestRun } from "../execution/test-run.ts";

const IMPORT_START = combinePatterns(LANGUAGES.map((language) => language.importStatementPattern));
const STANDALONE_IMPORT = new RegExp(String.raw`^\s*(?:${IMPORT_START.source})\b[^;]*;?\s*$`);

/**
 * Returns head with such imports blanked in the files that failed to load in `baseRun`, or
 * undefined if there are none.
 */
export function removeUnusedImports(session: Session, baseRun: TestRun): Tree | undefined {
  const { head, base, codeIndex, classifier } = session;
  const failingTree = classifier.combineTrees(head, base);
  const edits = findUnloadedFiles(session, baseRun).flatMap(({ file, symbols }) => {
    const text = head.readText(file) ?? "";
    const lines = stripComments(file, text).split("\n");
    const unusedRanges = (codeIndex.parseFile(head, file)?.getImports() ?? []).flatMap(
      ({ specifier, names, line }) => {
        const isNew =
          codeIndex.resolveImport(failingTree, specifier, file).kind === "missing" ||
          names.some((name) => symbols.includes(name));
        const specifierIndex = lines.findIndex(
          (text, index) => index >= line - 1 && text.includes(specifier),
        );
        // In Python the imported names follow the module, and may continue on later lines in
        // parentheses.
        const isMultiline = /\([^)]*$/.test(lines[specifierIndex] ?? "");
        const lastIndex = isMultiline
          ? lines.findIndex((text, index) => index > specifierIndex && text.includes(")"))
          : specifierIndex;
        const otherIdentifiers = new Set(
          lines
            .toSpliced(line - 1, lastIndex - line + 2)
            .join("\n")
            .split(/[^\p{L}\p{N}_$]+/u),
        );
        const isStandaloneImport =
          lastIndex >= 0 && STANDALONE_IMPORT.test(lines.slice(line - 1, lastIndex + 1).join(" "));
        return isNew &&
          isStandaloneImport &&
          !lines[lastIndex]?.includes("*") &&
          !names.some((name) => otherIdentifiers.has(name))
          ? [{ first: line - 1, last: lastIndex }]
          : [];
      },
    );
    const remainingLines = text
      .split("\n")
      .map((text, index) =>
        unusedRanges.some(({ first, last }) => first <= index && index <= last) ? "" : text,
      );
    return unusedRanges.length > 0
      ? [[file, createFileVersion(remainingLines.join("\n"))] as const]
      : [];
  });
  return edits.length > 0 ? head.withChanges(edits) : undefined;
}
