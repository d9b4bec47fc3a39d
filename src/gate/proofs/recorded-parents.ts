// A receipt may name as one test what an adapter now reports as several subtests.

import type { TestId } from "../../runners/report.ts";
import { getTestId, joinTitles } from "../../runners/results.ts";
import { type Contract, type Cycle, getCurrentContract } from "../../store/receipts.ts";
import { isRedResult } from "../execution/failures.ts";
import type { TestRun } from "../execution/test-run.ts";

/** Replaces each test of `cycle` that fails in `redRun` only through subtests with those. */
export function expandRecordedParents(cycle: Cycle, redRun: TestRun): Cycle {
  const expandTest = (parent: TestId): TestId[] => {
    if (redRun.getResult(parent)?.failure?.kind !== "indirect") return [parent];
    const prefix = joinTitles([parent.name, ""]);
    const subtests = redRun.tests.filter(
      (test) => test.file === parent.file && test.name.startsWith(prefix) && isRedResult(test),
    );
    return subtests.length > 0 ? subtests.map(getTestId) : [parent];
  };
  const expandContract = <Recorded extends Contract>(contract: Recorded): Recorded => ({
    ...contract,
    failing: contract.failing.flatMap(expandTest),
  });
  const { red, revisions, green } = cycle;
  if (!getCurrentContract(cycle).failing.some((test) => expandTest(test)[0] !== test)) return cycle;
  return {
    ...cycle,
    red: expandContract(red),
    revisions: revisions.map(expandContract),
    green: green && { ...green, tests: green.tests.flatMap(expandTest) },
  };
}
