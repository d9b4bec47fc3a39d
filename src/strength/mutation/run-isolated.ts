// Runs the baselines, then each mutant that they reach in a process of its own.
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import {
  type BaselineOptions,
  ignoreTests,
  type MutationBaseline,
  runMutationBaseline,
} from "./baseline.ts";
import { confirmKills } from "./confirm-kills.ts";
import type { MutationContext } from "./context.ts";
import { MUTATION_PROGRESS } from "./format.ts";
import {
  type IsolatedMutantResult,
  IsolatedMutantRunner,
  isMutantReached,
} from "./isolated-runner.ts";
import type { MutantCandidate } from "./plan.ts";

/** The cost of a run is announced if it may take longer than this. */
const LONG_RUN_SECONDS = 10;

type Results = Map<MutantCandidate, IsolatedMutantResult>;

/** `candidates` are the mutants that get a probe. */
export async function runBaselines(
  { session, pool, ignoredTests }: MutationContext,
  invocations: RunnerInvocation[],
  candidates: MutantCandidate[],
  options: BaselineOptions,
): Promise<MutationBaseline[]> {
  const { history } = pool.first;
  const baselines: MutationBaseline[] = [];
  do {
    for (const [index, invocation] of invocations.entries()) {
      const baseline = await runMutationBaseline(
        session,
        pool.first,
        invocation,
        candidates,
        options,
      );
      baselines[index] = ignoreTests(baseline, ignoredTests);
    }
  } while (history.consumeStaleFlag());
  history.freezeDecision();
  return baselines;
}

/** Tests `pending`, except those that an earlier result makes unnecessary. */
async function runPendingMutants(
  { pool, selectPending }: MutationContext,
  runner: IsolatedMutantRunner,
  pending: MutantCandidate[],
  results: Results,
): Promise<void> {
  const runMutant = async (copy: ScratchCopy, candidate: MutantCandidate): Promise<void> =>
    void results.set(candidate, await runner.runMutant(copy, candidate));
  await pool.distributeWork(pending, async (copy, candidate) => {
    if (selectPending(results).includes(candidate)) await runMutant(copy, candidate);
  });
  const conflicted = pending.filter((candidate) => results.get(candidate)?.hasPortConflict);
  if (pool.count > 1) await pool.distributeWork(conflicted, runMutant, 1);
  await confirmKills(pool, runner, results);
}

export async function runIsolatedMutants(
  context: MutationContext,
  baselines: MutationBaseline[],
  results: Results,
): Promise<void> {
  const { session, pool, ranker, jobs, candidates, selectPending } = context;
  for (const candidate of candidates)
    if (!baselines.some((baseline) => isMutantReached(baseline, candidate)))
      results.getOrInsert(candidate, { status: "no-coverage" });
  const runner = new IsolatedMutantRunner(session, baselines, ranker);
  for (let pending = selectPending(results); pending.length > 0; pending = selectPending(results)) {
    const workSeconds = pending.length * baselines.reduce((sum, { run }) => sum + run.seconds, 0);
    pool.growForWorkload(workSeconds, Math.min(jobs, pending.length));
    if (workSeconds / pool.count > LONG_RUN_SECONDS)
      session.progress(MUTATION_PROGRESS.estimate(pending.length, workSeconds / pool.count));
    await runPendingMutants(context, runner, pending, results);
  }
}
