// Runs tests on the source side of a cycle's Red.
import type { Tree } from "../../git/tree.ts";
import type { Session } from "../../session/session.ts";
import type { Cycle } from "../../store/receipts.ts";
import type { RunTests, TestRunSpec } from "../execution/run-tests.ts";
import { getPassedTests, hasLocationPassed, type TestRun } from "../execution/test-run.ts";
import { renameRecordedTree } from "./renamed-trees.ts";
import { getRedFiles } from "./test-binding.ts";
import { loadRecordedTree, revertWithheldData } from "./tree-records.ts";

/**
 * Data files that the receipt withholds are taken from head. If that makes the original Red pass, a
 * later edit of them is part of the Green, so their last committed versions are used instead. With
 * `followsRenames`, the source takes the names and paths of `spec.tests`.
 */
export async function runOnRedSource(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  spec: Omit<TestRunSpec, "source">,
  followsRenames: boolean,
): Promise<TestRun> {
  const { red } = cycle;
  const source = loadRecordedTree(session, cycle, red.tree);
  const applyRenames = (tree: Tree): Tree =>
    followsRenames ? renameRecordedTree(session, red, tree, spec.tests).tree : tree;
  const run = await runTests({ ...spec, source: applyRenames(source) });
  const hasPassedRed = (redRun: TestRun): boolean =>
    [...red.failing, ...red.unloaded].some((location) => hasLocationPassed(redRun, location));
  const mayHavePassed =
    cycle.revisions.length > 0 ? getPassedTests(run).length > 0 : hasPassedRed(run);
  const revertedSource = mayHavePassed && revertWithheldData(session, cycle, red.tree);
  if (!revertedSource) return run;
  const originalRun = await runTests({ ...spec, tests: source, source, files: getRedFiles(red) });
  return hasPassedRed(originalRun)
    ? runTests({ ...spec, source: applyRenames(revertedSource) })
    : run;
}
