// If a Red failed because code was missing, the original version of a test that a revision rewrote
// must still pass.

import type { Tree } from "../../git/tree.ts";
import type { RenamedBase } from "../../refactor/renames/types.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { resolveCycleInvocation } from "../../session/test-commands.ts";
import type { Cycle } from "../../store/receipts.ts";
import type { TestCase } from "../../syntax/types.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { followMove, renameRecordedTree } from "../cycles/renamed-trees.ts";
import { differsOnlyInSourceNames } from "../cycles/renames.ts";
import { getRedFiles } from "../cycles/test-binding.ts";
import { getPreviousRedTree, rebaseRecordedTree } from "../cycles/tree-records.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration, getTestCaseName, getTestCases } from "../execution/test-cases.ts";
import { getUniqueFiles, isRunComplete } from "../execution/test-run.ts";
import { createProofFinding } from "./findings.ts";

export interface RewrittenTest extends TestId {
  test: TestCase;
}

/** Returns the tree of the cycle's Red with head's names and paths. */
export const getOriginalTree = (session: Session, cycle: Cycle): RenamedBase =>
  renameRecordedTree(
    session,
    cycle.red,
    rebaseRecordedTree(session, cycle, cycle.red.tree),
    session.head,
  );

/**
 * Returns the cycle's tests, as declared at Red but with head's names and paths, whose bodies
 * appear in none of `files` in the `revised` tree.
 */
export function findRewrittenTests(
  session: Session,
  cycle: Cycle,
  revised: Tree,
  files: string[],
  belongsToCycle: (test: TestId) => boolean,
): RewrittenTest[] {
  const renamed = getOriginalTree(session, cycle);
  const roots = [...new Set([...cycle.red.tests, ...getRedFiles(cycle.red)])];
  const getFingerprints = (tree: Tree, paths: string[]): Set<string> =>
    new Set(
      paths.flatMap((file) => getTestCases(session, tree, file)).map((test) => test.fingerprint),
    );
  const revisedFingerprints = getFingerprints(revised, [
    ...files,
    ...roots,
    ...renamed.newPaths.values(),
  ]);
  const previousFingerprints = getFingerprints(getPreviousRedTree(session, cycle), roots);
  return roots.flatMap((recordedFile) => {
    const { file } = followMove(renamed, { file: recordedFile });
    const recordedCases = getTestCases(session, renamed.original, recordedFile);
    return getTestCases(session, renamed.tree, file).flatMap((test, index) => {
      const [name, recorded] = [getTestCaseName(test), recordedCases[index] ?? test];
      const isKept =
        revisedFingerprints.has(test.fingerprint) || previousFingerprints.has(recorded.fingerprint);
      const isOwned =
        belongsToCycle({ file, name }) && belongsToCycle({ file: recordedFile, name });
      return !isKept && isOwned ? [{ file, name, test }] : [];
    });
  });
}

/**
 * Any test fails while its code is missing, so such a Red cannot show that a revision did not
 * weaken it. Instead, the original version of each rewritten or removed test must pass at head. If
 * the revised tests cover the Red by failing for a behavioural reason, a failing original is only
 * listed.
 */
export async function checkOriginalTests(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  rewritten: RewrittenTest[],
  isRedCovered: boolean,
): Promise<Verdict> {
  const failing = await findFailingOriginals(session, runTests, cycle, rewritten);
  const code = isRedCovered ? "expectation-revised" : "original-fails";
  const findings = failing.map((test) => createProofFinding(code, test, cycle.id));
  return isRedCovered ? { findings: [], notes: findings } : { findings };
}

async function findFailingOriginals(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  rewritten: RewrittenTest[],
): Promise<RewrittenTest[]> {
  if (rewritten.length === 0) return [];
  const { head } = session;
  const { tree: original, newPaths } = getOriginalTree(session, cycle);
  const files = getUniqueFiles(rewritten);
  const roots = cycle.red.tests.map((path) => newPaths.get(path) ?? path);
  const invocation = resolveCycleInvocation(session, cycle, original, roots);
  if (!invocation) return [];
  const run = await runTests({
    tests: original,
    source: head,
    invocation,
    files,
    label: `${cycle.id}-original`,
  });
  const isOriginalSatisfied = ({ file, test }: RewrittenTest): boolean => {
    const failedResults = run.tests.filter(
      (result) =>
        result.file === file &&
        result.outcome === "failed" &&
        findTestDeclaration(session, original, result) === test,
    );
    const failures = [
      ...run.fileFailures.filter((fileFailure) => fileFailure.file === file),
      ...failedResults,
    ].flatMap(({ failure }) => failure ?? []);
    // A function that did not exist at Red cannot be paired with its new name, so a test that only
    // follows such a rename counts as unchanged.
    const missingSymbols = failures.flatMap(({ missing }) => missing?.symbols ?? []);
    const followsRename = (headCase: TestCase): boolean =>
      differsOnlyInSourceNames(
        session,
        { tree: original, file, test },
        { tree: head, file, test: headCase },
        missingSymbols,
      );
    const isRename = (): boolean =>
      failures.every(({ kind }) => kind === "missing-code") &&
      getTestCases(session, head, file).some(followsRename);
    return isRunComplete(run) && (failures.length === 0 || isRename());
  };
  return rewritten.filter((item) => !isOriginalSatisfied(item));
}
