// Identifies the tests of a receipt whose names differ between runs, such as one that holds a seed.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { type Cycle, getCurrentContract } from "../../store/receipts.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration, getTestCaseName } from "../execution/test-cases.ts";
import { hasGeneratedName, identifyRecordedTests } from "../execution/test-identity.ts";
import type { TestRun } from "../execution/test-run.ts";
import { getProvenTests } from "./cycles.ts";
import { runOnRedSource } from "./red-source.ts";
import { getRedFiles } from "./test-binding.ts";
import { getFrozenTree, loadRecordedTree } from "./tree-records.ts";

/** Returns the recorded tests of `cycle`, except those whose name is the literal title. */
function listGeneratedTests(session: Session, cycle: Cycle): TestId[] {
  const tree = getFrozenTree(session, cycle);
  return [...getCurrentContract(cycle).failing, ...getProvenTests(cycle)].filter((test) => {
    const declaration = findTestDeclaration(session, tree, test);
    return !declaration?.hasStaticName || getTestCaseName(declaration) !== test.name;
  });
}

/** Returns true if `run` may report a recorded test of `cycle` under another name. */
export const hasUnidentifiedTests = (session: Session, cycle: Cycle, run: TestRun): boolean =>
  getProvenTests(cycle).some((test) => !run.getResult(test)) &&
  listGeneratedTests(session, cycle).some(
    (test) =>
      !run.getResult(test) &&
      run.tests.some((result) => result.file === test.file && hasGeneratedName(result)),
  );

/** Reruns the Red of `cycle`, and identifies its recorded tests by the results. */
export async function rerunRed(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  invocation: RunnerInvocation,
): Promise<TestRun> {
  const contract = getCurrentContract(cycle);
  const spec = {
    tests: loadRecordedTree(session, cycle, contract.tree),
    invocation,
    files: getRedFiles(contract),
    label: `${cycle.id}-red-replay`,
  };
  // A file recorded as failing to load may do so only under the Red's own names.
  const followsRenames = cycle.revisions.length > 0 && contract.unloaded.length === 0;
  const run = await runOnRedSource(session, runTests, cycle, spec, followsRenames);
  identifyCycleTests(session, cycle, run);
  return run;
}

/** `run` is a run of the tests of `cycle`. */
export const identifyCycleTests = (session: Session, cycle: Cycle, run: TestRun): void =>
  identifyRecordedTests(listGeneratedTests(session, cycle), run.tests);
