// Reruns tests to tell a regression from a flaky test, and a case of a table from a random name.
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { RunTests, TestRunSpec } from "../execution/run-tests.ts";
import { mayBeOtherCase } from "../execution/test-identity.ts";
import {
  findBlockingFailure,
  getUniqueFiles,
  hasTestPassed,
  isRunComplete,
  type TestRun,
} from "../execution/test-run.ts";
import { createBaseSpec } from "./base-spec.ts";

const ROUNDS = [1, 2];

const hasTestFailed = (run: TestRun, test: TestId): boolean =>
  ["failed", "flaky"].includes(run.getResult(test)?.outcome ?? "");

/**
 * `suspects` pass on the base and do not pass in `failedSpec`. Returns those that pass when that
 * same run is repeated, or that both pass and fail in identical runs on the base.
 */
export async function findFlakyTests<Test extends TestId>(
  session: Session,
  runTests: RunTests,
  failedSpec: TestRunSpec,
  suspects: Test[],
  baseInvocation: RunnerInvocation = failedSpec.invocation,
): Promise<Test[]> {
  const firstRun = await runTests(failedSpec);
  const rerunBase = ({ files, repeat }: TestRunSpec): Promise<TestRun> =>
    runTests({ ...createBaseSpec(session, baseInvocation, files), repeat });
  // A load failure or a skip is deterministic.
  const candidates = suspects.filter((test) =>
    firstRun.getResult(test) ? hasTestFailed(firstRun, test) : !findBlockingFailure(firstRun, test),
  );
  const [headRuns, baseRuns]: [TestRun[], TestRun[]] = [[], []];
  const hasPassedIn = (runs: TestRun[], test: Test): boolean =>
    runs.some((run) => hasTestPassed(run, test));
  for (const round of ROUNDS) {
    if (candidates.every((test) => hasPassedIn(headRuns, test))) break;
    const spec = { ...failedSpec, files: getUniqueFiles(candidates), repeat: `alone ${round}` };
    headRuns.push(await runTests(spec));
    if (!candidates.every((test) => hasPassedIn(headRuns, test)))
      baseRuns.push(await rerunBase(spec));
  }
  const flakyTests = new Set(
    candidates.filter(
      (test) => hasPassedIn(baseRuns, test) && baseRuns.some((run) => hasTestFailed(run, test)),
    ),
  );
  // A result in isolation excuses nothing, because the test may depend on those that precede it.
  const listUndecided = (): Test[] =>
    candidates.filter(
      (test) =>
        !flakyTests.has(test) && (hasPassedIn(headRuns, test) || !hasPassedIn(baseRuns, test)),
    );
  for (const round of ROUNDS) {
    const spec = { ...failedSpec, repeat: `full run ${round}` };
    for (const [rerun, isExcused] of [
      [runTests, hasTestPassed],
      [rerunBase, hasTestFailed],
    ] as const) {
      const undecided = listUndecided();
      const run = undecided.length > 0 ? await rerun(spec) : firstRun;
      for (const test of undecided) if (isExcused(run, test)) flakyTests.add(test);
    }
  }
  return [...flakyTests];
}

/**
 * `pairs` holds results of `baseSpec` with their counterparts in another run. Returns the base
 * results whose counterpart is another case of the same table: their own name recurs in a rerun.
 */
export async function findMismatchedCases(
  runTests: RunTests,
  baseSpec: TestRunSpec,
  pairs: [TestResult | undefined, TestResult | undefined][],
): Promise<Set<TestResult>> {
  const uncertain = pairs.flatMap(([test, counterpart]) =>
    test && counterpart && mayBeOtherCase(test, counterpart) ? [test] : [],
  );
  if (uncertain.length === 0) return new Set();
  const rerun = await runTests({ ...baseSpec, files: getUniqueFiles(uncertain), repeat: "names" });
  const hasRandomName = (test: TestResult): boolean =>
    isRunComplete(rerun) && (rerun.getResult(test) ?? test).name !== test.name;
  return new Set(uncertain.filter((test) => !hasRandomName(test)));
}
