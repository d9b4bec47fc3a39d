// Replays one cycle from its receipt: checks the Red, the Green, and that later edits did not
// weaken its tests.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { type Cycle, getCurrentContract } from "../../store/receipts.ts";
import type { Finding } from "../../verdict/finding.ts";
import { PROGRESS_MESSAGES } from "../../verdict/progress.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { getProvenTests } from "../cycles/cycles.ts";
import { createCycleFinding } from "../cycles/findings.ts";
import { findCycleFrozenChanges } from "../cycles/frozen.ts";
import { identifyCycleTests } from "../cycles/recorded-tests.ts";
import {
  findProvenTests,
  findTestsWithoutAssertions,
  getRedFiles,
} from "../cycles/test-binding.ts";
import { getFrozenTree } from "../cycles/tree-records.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { findUnloadedFiles, isRedResult } from "../execution/failures.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { checkStaleBuild } from "../execution/stale-build.ts";
import {
  type CompleteRun,
  checkUnexplainedExit,
  createIncompleteRunFinding,
  createNotPassedFinding,
  createTestMatcher,
  getFailedTests,
  getUniqueFiles,
  hasTestPassed,
  isRunComplete,
  type TestRun,
} from "../execution/test-run.ts";
import { failsOnlyByLoadError, runSkippingCompileErrors } from "../regression/load-errors.ts";
import { judgeStatuses } from "../regression/status-table.ts";
import { createBlockedTestPredicate } from "./blocked-tests.ts";
import type { ProvenCycle } from "./branch-plan.ts";
import { createProofFinding } from "./findings.ts";
import { getHeadStatuses } from "./head-tests.ts";
import { expandRecordedParents } from "./recorded-parents.ts";
import { checkOriginalTests, findRewrittenTests } from "./rewritten-tests.ts";
import { checkTestsNotWeakened } from "./weakened-tests.ts";

export interface CycleReplay {
  cycle: Cycle;
  invocation: RunnerInvocation;
  /**
   * Returns false for a test that failed in a later Red. Only a later Red may change a test's
   * expectation.
   */
  belongsToCycle(test: TestId): boolean;
}

export type ReplayResult = ProvenCycle & Verdict;

const formatReplayPurpose = ({ id }: Cycle): string => `replay of cycle ${id}`;

function checkRedReplay(
  session: Session,
  cycle: Cycle,
  run: CompleteRun,
  isClaimed: (test: TestId) => boolean,
): Finding[] {
  const { failing, unloaded } = getCurrentContract(cycle);
  const stillUnloaded = getUniqueFiles(findUnloadedFiles(session, run));
  const isBlocked = createBlockedTestPredicate(session, cycle, run);
  const isStillRed = (test: TestId): boolean => {
    const result = run.getResult(test);
    return result ? isRedResult(result) : isBlocked(test);
  };
  const notReproduced = [
    ...failing.filter((test) => isClaimed(test) && !isStillRed(test)),
    ...unloaded.filter(({ file }) => !stillUnloaded.includes(file)),
  ];
  const emptyReceipt =
    failing.length + unloaded.length === 0 && cycle.revisions.length === 0
      ? [{ file: cycle.path }]
      : [];
  const staleBuildFindings = checkStaleBuild(session, getUniqueFiles(notReproduced));
  return staleBuildFindings.length > 0
    ? staleBuildFindings
    : [...notReproduced, ...emptyReceipt].map((location) =>
        createProofFinding("red-not-reproduced", location, cycle.id, run.saveLog()),
      );
}

/**
 * Returns the findings for a failed Green replay, unless the scratch copy caused it. If head's
 * version of a test passes, the proven behaviour was removed.
 */
async function explainGreenFailures(
  session: Session,
  runTests: RunTests,
  { cycle, invocation }: CycleReplay,
  run: TestRun,
  notPassedTests: TestId[],
): Promise<Verdict> {
  const { head } = session;
  const spec = { invocation, files: getUniqueFiles(notPassedTests), label: "head" };
  const headVerdict = judgeStatuses(session, await getHeadStatuses(session, runTests, spec));
  const { findings: headFindings, notes } = headVerdict;
  if (headFindings.length > 0 && headFindings.every(({ cannotJudge }) => cannotJudge))
    return headVerdict;
  if (!isRunComplete(run))
    return { findings: [createIncompleteRunFinding(run, formatReplayPurpose(cycle))], notes };
  const headRun = await runTests({ ...spec, tests: head, source: head });
  const frozenTree = getFrozenTree(session, cycle);
  const findings = notPassedTests
    .filter(
      (test) =>
        !(hasTestPassed(headRun, test) && failsOnlyByLoadError(session, run, test, frozenTree)),
    )
    .map((test) =>
      headFindings.length > 0
        ? createNotPassedFinding(run, test, formatReplayPurpose(cycle))
        : createProofFinding("proven-test-broken", test, cycle.id, run.saveLog()),
    );
  return { findings, notes };
}

async function replayGreen(
  session: Session,
  runTests: RunTests,
  replay: CycleReplay,
  redRun: CompleteRun,
): Promise<ReplayResult> {
  const { cycle, invocation, belongsToCycle } = replay;
  const contract = getCurrentContract(cycle);
  const tree = getFrozenTree(session, cycle);
  const files = getRedFiles(contract);
  const { run } = await runSkippingCompileErrors(session, runTests, {
    tests: tree,
    source: session.head,
    invocation,
    files,
    label: `${cycle.id}-green-replay`,
  });
  if (!isRunComplete(run))
    return {
      invocation,
      tests: [],
      ...(await explainGreenFailures(session, runTests, replay, run, getProvenTests(cycle))),
    };

  // A file that failed to load at Red reported no names.
  identifyCycleTests(session, cycle, run);
  const isClaimed = createTestMatcher(getProvenTests(cycle));
  const unloaded = findUnloadedFiles(session, redRun);
  const { tests, findings } = findProvenTests(
    session,
    run,
    { cycle, contract: { failing: contract.failing, unloaded }, tree },
    isClaimed,
  );
  const missingCodeTests = redRun.tests.filter(
    (test) => isClaimed(test) && test.failure?.kind === "missing-code",
  );
  const noAssertionFindings = findTestsWithoutAssertions(session, tree, missingCodeTests).map(
    (test) => createCycleFinding("no-assertion", test, true),
  );
  // Tests that passed at Red are frozen too. Those that also failed at Red are left to the
  // full-suite check.
  const regressedTests = getFailedTests(run).filter((test) => hasTestPassed(redRun, test));
  const notPassedTests = [...getProvenTests(cycle), ...regressedTests].filter(
    (test) => belongsToCycle(test) && !hasTestPassed(run, test),
  );
  const failures =
    notPassedTests.length > 0
      ? await explainGreenFailures(session, runTests, replay, run, notPassedTests)
      : { findings: [] };
  // The revised Red covers the original only if at least as many tests fail by name, for a
  // behavioural reason.
  const coversOriginalRed =
    unloaded.length + missingCodeTests.length + cycle.red.unloaded.length === 0 &&
    tests.filter(belongsToCycle).length >= cycle.red.failing.filter(belongsToCycle).length;
  const rewrittenTests =
    cycle.revisions.length > 0
      ? findRewrittenTests(session, cycle, tree, files, belongsToCycle)
      : [];
  const originalVerdict = await checkOriginalTests(
    session,
    runTests,
    cycle,
    rewrittenTests,
    coversOriginalRed,
  );
  return {
    invocation,
    tests: tests.filter(belongsToCycle),
    findings: [
      ...findings,
      ...noAssertionFindings,
      ...failures.findings,
      ...originalVerdict.findings,
      ...checkUnexplainedExit(run),
    ],
    notes: [...(failures.notes ?? []), ...(originalVerdict.notes ?? [])],
  };
}

/** `redRun` is the rerun of the Red of `recorded.cycle`. */
export async function replayCycle(
  session: Session,
  runTests: RunTests,
  recorded: CycleReplay,
  redRun: TestRun,
): Promise<ReplayResult> {
  const replay = { ...recorded, cycle: expandRecordedParents(recorded.cycle, redRun) };
  const { cycle, invocation } = replay;
  const refusal = { invocation, tests: [] };
  const isClaimed = createTestMatcher(getProvenTests(cycle));
  if (!isRunComplete(redRun))
    return {
      ...refusal,
      findings: [createIncompleteRunFinding(redRun, formatReplayPurpose(cycle))],
    };
  const redFindings = checkRedReplay(session, cycle, redRun, isClaimed);
  if (redFindings.length > 0) return { ...refusal, findings: redFindings };

  session.progress(PROGRESS_MESSAGES.replaying("Green", cycle.id));
  const result = await replayGreen(session, runTests, replay, redRun);
  if (removeWaivedFindings(session, result.findings).length > 0) return result;
  const isProven = createTestMatcher(result.tests);
  // A shard that does not replay this cycle trusts its receipt, so every claimed test must be
  // proven here.
  const unproven = getProvenTests(cycle).filter(
    (test) => replay.belongsToCycle(test) && !isProven(test),
  );
  if (unproven.length > 0)
    return {
      ...result,
      ...refusal,
      findings: unproven.map((test) =>
        createProofFinding("red-not-reproduced", test, cycle.id, redRun.saveLog()),
      ),
    };
  // A waiver covers only its own file. The cycle's other tests must still not be weakened.
  const testsWithoutFindings = result.tests.filter(
    ({ file }) => !result.findings.some(({ path }) => path === file),
  );
  if (
    testsWithoutFindings.length === 0 ||
    findCycleFrozenChanges(session, cycle, getFrozenTree(session, cycle)).length === 0
  )
    return result;
  const weakened = await checkTestsNotWeakened(session, runTests, cycle, testsWithoutFindings);
  return { ...result, findings: [...result.findings, ...weakened] };
}
