// Detects source that references the test framework or the test side, which could make any test
// pass.

import { listPossiblyChangedPaths, type Tree } from "../../../git/tree.ts";
import { stripComments } from "../../../languages/read.ts";
import { getLanguage } from "../../../languages/registry.ts";
import { CODE_FILE_PATTERN, IMPORTABLE_DATA_PATTERN } from "../../../project/path-patterns.ts";
import { getToolchainValues } from "../../../runners/registry.ts";
import type { Session } from "../../../session/session.ts";
import { combinePatterns } from "../../../system/patterns.ts";
import { buildFinding, createStep, type Finding, WAIVE_COMMAND } from "../../../verdict/finding.ts";
import { findMatchingCodeLines, type NameLocation } from "../../matching-lines.ts";
import { isHarmlessCondition } from "./harmless-conditions.ts";

const RUNNER_VARIABLE = combinePatterns(getToolchainValues("runnerVariable"));
const FRAMEWORK_ACCESS = combinePatterns(getToolchainValues("frameworkAccess"));

/** Whether `reference` only serves harmless conditions. An import is judged by its uses. */
function isHarmlessReference(tree: Tree, path: string, { name, line }: NameLocation): boolean {
  const code = stripComments(path, tree.readText(path) ?? "");
  const conditions = getLanguage(path)?.loadSuspectPatterns?.().runnerConditions ?? [];
  const rows = code.split("\n");
  const useLines = rows.flatMap((row, index) => (row.includes(`${name}.`) ? [index + 1] : []));
  return (useLines.length > 0 ? useLines : [line]).every((useLine) => {
    const row = rows[useLine - 1] ?? "";
    const isCondition =
      RUNNER_VARIABLE.test(row) || conditions.some(({ pattern }) => row.search(pattern) >= 0);
    return isCondition && !FRAMEWORK_ACCESS.test(row) && isHarmlessCondition(code, useLine);
  });
}

function findTestReferences(
  { codeIndex, classifier }: Session,
  tree: Tree,
  path: string,
): NameLocation[] {
  const split = classifier.getSplitter(path);
  const { getImports, resolveImport } = codeIndex.getOutline(tree);
  const helpers = getImports(path).flatMap(({ specifier, line }) =>
    resolveImport(specifier, path)
      .filter(
        (imported) =>
          (CODE_FILE_PATTERN.test(imported) || IMPORTABLE_DATA_PATTERN.test(imported)) &&
          classifier.isTest(imported),
      )
      .map((name) => ({ name, line })),
  );
  return [
    ...[
      ...(codeIndex.parseFile(tree, path)?.getFrameworkUses() ?? []),
      ...findMatchingCodeLines(tree, path, RUNNER_VARIABLE),
    ].filter((reference) => !isHarmlessReference(tree, path, reference)),
    ...helpers,
    ...findMatchingCodeLines(tree, path, FRAMEWORK_ACCESS),
  ].filter(({ line }) => !split || !classifier.isTestLine(tree, path, line));
}

/**
 * Returns findings for the references that the branch added. Those already on the base are ignored.
 */
export function checkSourceImports(session: Session): Finding[] {
  const { base, head, classifier } = session;
  const sourcePaths = listPossiblyChangedPaths(base, head).filter(
    (path) => classifier.getKind(path) === "source",
  );
  return sourcePaths.flatMap((path) => {
    const headReferences = findTestReferences(session, head, path);
    const baseNames = new Set(
      (headReferences.length > 0 ? findTestReferences(session, base, path) : []).map(
        ({ name }) => name,
      ),
    );
    return headReferences
      .filter(({ name }) => !baseNames.has(name))
      .map(({ name, line }) =>
        buildFinding("source-imports-tests", {
          message:
            "source now references the test framework or test code, which lets it alter test results",
          path,
          line,
          detail: name,
          waivable: {},
          steps: [
            createStep("Remove the reference, or move the helper into the test directory"),
            createStep("If production code needs it", WAIVE_COMMAND),
          ],
        }),
      );
  });
}
