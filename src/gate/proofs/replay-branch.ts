// Replays a branch's cycles, then runs the proofs that need no receipt.

import type { TestCommand } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { resolveCycleInvocation } from "../../session/test-commands.ts";
import { type Cycle, getCurrentContract } from "../../store/receipts.ts";
import { isInShard, type Shard } from "../../system/shard.ts";
import { PROGRESS_MESSAGES } from "../../verdict/progress.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { getActiveCycles, getProvenTests } from "../cycles/cycles.ts";
import { rerunRed } from "../cycles/recorded-tests.ts";
import { createNoRedFindings } from "../cycles/source-changes.ts";
import { loadRecordedTree } from "../cycles/tree-records.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { createTestMatcher, type TestRun } from "../execution/test-run.ts";
import type { BranchResult } from "../results.ts";
import { type BranchRuns, judgeBranch, type ProvingTests } from "./branch.ts";
import { type ReplayResult, replayCycle } from "./replay-cycle.ts";

export function getRecordedInvocation(
  session: Session,
  cycle: Cycle,
): RunnerInvocation | undefined {
  const { tree, tests } = getCurrentContract(cycle);
  return resolveCycleInvocation(session, cycle, loadRecordedTree(session, cycle, tree), tests);
}

/** Returns the tests that the receipts claim to have proven. */
export const listRecordedProvingTests = (session: Session): ProvingTests[] =>
  getActiveCycles(session).flatMap((cycle) => {
    const invocation = getRecordedInvocation(session, cycle);
    return invocation ? [{ invocation, tests: getProvenTests(cycle) }] : [];
  });

/**
 * All Reds run before any Green, to minimize rebuilds: consecutive Reds differ by one cycle's work,
 * and all Greens share head's source.
 */
async function rerunReds(
  session: Session,
  runTests: RunTests,
  selectedCycles: Cycle[],
): Promise<Map<Cycle, TestRun>> {
  const redRuns = new Map<Cycle, TestRun>();
  for (const cycle of selectedCycles) {
    const invocation = cycle.allowNoTests ? undefined : getRecordedInvocation(session, cycle);
    if (!invocation) continue;
    session.progress(PROGRESS_MESSAGES.replaying("Red", cycle.id));
    redRuns.set(cycle, await rerunRed(session, runTests, cycle, invocation));
  }
  return redRuns;
}

/**
 * Replays newest first, because a later Red determines which of an earlier cycle's expectations
 * still apply.
 */
async function replayCycles(
  session: Session,
  runTests: RunTests,
  selectedCycles: Cycle[],
): Promise<ReplayResult[]> {
  const redRuns = await rerunReds(session, runTests, selectedCycles);
  const outcomes: ReplayResult[] = [];
  for (const cycle of getActiveCycles(session).reverse()) {
    const invocation = getRecordedInvocation(session, cycle);
    if (!invocation) continue;
    const isInLaterCycle = createTestMatcher(outcomes.flatMap(({ tests }) => tests));
    const belongsToCycle = (test: TestId): boolean => !isInLaterCycle(test);
    const redRun = redRuns.get(cycle);
    const outcome = redRun
      ? await replayCycle(session, runTests, { cycle, invocation, belongsToCycle }, redRun)
      : {
          invocation,
          tests: cycle.allowNoTests ? [] : getProvenTests(cycle).filter(belongsToCycle),
          findings: [],
        };
    outcomes.unshift(outcome);
  }
  return outcomes;
}

export async function replayBranch(
  session: Session,
  runTests: RunTests,
  command: TestCommand | undefined,
  selectedCycles: Cycle[],
  shard: Shard,
): Promise<Verdict & Pick<BranchResult, "proofs" | "statuses"> & { runs?: BranchRuns }> {
  const cycles = await replayCycles(session, runTests, selectedCycles);
  const verdict = mergeVerdicts(...cycles);
  if (removeWaivedFindings(session, verdict.findings).length > 0 || !isInShard(shard, 0))
    return verdict;
  // A receipt can claim a Green with no tests.
  const provesNothing = cycles.length > 0 && cycles.every(({ tests }) => tests.length === 0);
  const unproven =
    provesNothing && !getActiveCycles(session).some(({ allowNoTests }) => allowNoTests)
      ? createNoRedFindings(session)
      : [];
  const branch = await judgeBranch(session, runTests, command, cycles);
  return { ...branch, ...mergeVerdicts(verdict, { findings: unproven }, branch) };
}
