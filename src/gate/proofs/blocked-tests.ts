// A receipt can record a test as failing by name although its file does not load in the replay.
// That failure says nothing about the test, so the test must qualify in another way.

import type { TestId, TestReport } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { Cycle } from "../../store/receipts.ts";
import { getSourceImports } from "../cycles/renames.ts";
import { createBindingPredicate } from "../cycles/test-binding.ts";
import { getFrozenTree } from "../cycles/tree-records.ts";
import { findUnloadedFiles } from "../execution/failures.ts";
import { findTestDeclaration, getAssertionKind } from "../execution/test-cases.ts";
import { findFilesBlockedByMissingCode } from "./weakened-tests.ts";

/** Returns a predicate for the tests with no result in `redRun` that still count as failing. */
export function createBlockedTestPredicate(
  session: Session,
  cycle: Cycle,
  redRun: TestReport,
): (test: TestId) => boolean {
  const isRevised = cycle.revisions.length > 0;
  // Only a revision or a withheld file can turn a named test failure into a load failure.
  if (!isRevised && cycle.red.tree.withheld.length === 0) return () => false;
  const { base } = session;
  const tree = getFrozenTree(session, cycle);
  const blockedFiles = findFilesBlockedByMissingCode(session, redRun);
  const unloaded = findUnloadedFiles(session, redRun);
  return (test) => {
    const { file } = test;
    if (!blockedFiles.includes(file)) return false;
    const symbols = unloaded.find((entry) => entry.file === file)?.symbols ?? [];
    const declaration = findTestDeclaration(session, tree, test);
    const isBound = createBindingPredicate(session, { file, symbols, tree, before: base });
    if (!base.has(file) || (declaration && isBound(declaration))) return true;
    // A file that needs no new code loads on the base, where the New behaviour proof runs the test.
    const [baseImports, imports] = [base, tree].map((version) =>
      getSourceImports(session, version, file)
        .map(({ specifier, names }) => [specifier, names])
        .join(),
    );
    const needsNewCode = symbols.length > 0 || imports !== baseImports;
    return (isRevised || !needsNewCode) && getAssertionKind(session, tree, test) !== "none";
  };
}
