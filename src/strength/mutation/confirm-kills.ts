// Retests killed mutants, one at a time, if the tests also fail without a mutant.
import type { IsolatedMutantResult, IsolatedMutantRunner } from "./isolated-runner.ts";
import type { MutantCandidate } from "./plan.ts";
import type { ScratchCopyPool } from "./scratch-pool.ts";

/** With unstable tests, a kill must recur in this many consecutive runs. */
const CONFIRMATION_RUN_COUNT = 3;

export async function confirmKills(
  pool: ScratchCopyPool,
  runner: IsolatedMutantRunner,
  results: Map<MutantCandidate, IsolatedMutantResult>,
): Promise<void> {
  const { stability } = runner;
  const listUnconfirmed = (): MutantCandidate[] =>
    [...results]
      .filter(([, { status, isConfirmed }]) => status === "killed" && !isConfirmed)
      .map(([candidate]) => candidate);
  // Runs that start together are the most likely to conflict.
  if (pool.count > 1 && !stability.isUnstable)
    await pool.distributeWork(
      Array.from({ length: pool.count }, () => stability),
      async (copy) => void (await stability.runKillingTests(copy)),
    );
  if (!stability.isUnstable) return;
  for (const candidate of listUnconfirmed())
    for (let count = 0; count < CONFIRMATION_RUN_COUNT; count++) {
      const result = await runner.runMutant(pool.first, candidate);
      results.set(candidate, result);
      if (result.status !== "killed") break;
    }
  let canPass = false;
  for (let count = 0; count < CONFIRMATION_RUN_COUNT && !canPass; count++)
    canPass = await stability.runKillingTests(pool.first);
  // A mutant can corrupt a database, after which the tests fail in every run.
  for (const candidate of listUnconfirmed())
    results.set(
      candidate,
      canPass
        ? { ...results.get(candidate), status: "killed", isConfirmed: true }
        : { status: "survived" },
    );
}
