// Records a Red from approved tests, and withdraws a cycle that the user abandons.

import type { GateClient } from "../agents/gate-client.ts";
import { runRestore } from "../gate/commands/store-maintenance.ts";
import { summarizeCycle } from "../gate/cycles/cycles.ts";
import type { CycleSummary } from "../gate/results.ts";
import { findOpenCycle, getRedCycle } from "../loop/cycle.ts";
import type { Session } from "../session/session.ts";
import { waitForPendingWatchEvents } from "../system/watch.ts";
import type { Finding } from "../verdict/finding.ts";
import type { PairContext } from "./context.ts";
import { type Draft, reportConcurrentEdits, revertWrites, writeDraftWithBackup } from "./draft.ts";
import { createPairFinding } from "./findings.ts";
import { BUSY_LABELS, PAIR_LOG } from "./messages.ts";
import type { FeatureProgress } from "./state-store.ts";

const getCycleKey = ({ goal, id }: { goal: string; id: string }): string => `${goal}/${id}`;

/**
 * Returns the unfinished cycle that this pair session opened. The user may have recorded its Green
 * manually.
 */
export const findPendingCycle = (
  { cycles }: Session,
  { pending }: FeatureProgress,
): CycleSummary | undefined =>
  cycles.filter((cycle) => getCycleKey(cycle) === pending).map(summarizeCycle)[0];

/**
 * Returns the open Red, regardless of who recorded it, or else this pair session's pending cycle.
 */
export const findActiveCycle = (
  session: Session,
  progress: FeatureProgress,
): CycleSummary | undefined => findOpenCycle(session) ?? findPendingCycle(session, progress);

export const loadPendingCycle = async ({
  gate,
  stateStore,
}: PairContext): Promise<CycleSummary | undefined> =>
  findPendingCycle(await gate.openSession(), stateStore.progress);

/** After this call, the cycle's files can no longer be reverted. */
export function finalizeCycle({ stateStore }: PairContext, cycle: CycleSummary): void {
  const { cycles, edgeCases, phase } = stateStore.progress;
  stateStore.updateProgress({
    unproven: [],
    stubs: [],
    pending: undefined,
    cycles: [...cycles, cycle.id],
    edgeCases: edgeCases + Number(phase === "attack"),
  });
}

export const restoreFrozenFiles = (gate: GateClient): Promise<void> =>
  gate.runCommand("restore", runRestore).then(waitForPendingWatchEvents);

/** Reverts the files written for a Red that will not get a Green. */
export function revertPendingWrites(
  { root, stateStore, ui }: PairContext,
  ...kinds: ("unproven" | "stubs")[]
): void {
  const paths = revertWrites(
    root,
    kinds.flatMap((kind) => stateStore.progress[kind]),
  );
  const tests = stateStore.progress.tests.filter((path) => !paths.includes(path));
  if (paths.length > 0) ui.appendLog(PAIR_LOG.formatReverted(paths));
  stateStore.updateProgress({ tests, ...Object.fromEntries(kinds.map((kind) => [kind, []])) });
}

/**
 * The Red also records the stubs and the user's other changes. Returns the findings if it is
 * refused.
 */
export async function writeTestsAndRecordRed(
  context: PairContext,
  draft: Draft,
  rootTests: string[],
): Promise<Finding[]> {
  const { ui, gate, stateStore } = context;
  const edited = reportConcurrentEdits(context, draft);
  if (edited.length > 0) return edited.map((path) => createPairFinding("edited-meanwhile", path));
  stateStore.updateProgress({ unproven: writeDraftWithBackup(context, draft) });
  const verdict = await ui.withSpinner(BUSY_LABELS.red, () =>
    gate.runRed({ allowSourceChanges: true, tests: rootTests }),
  );
  const cycle = getRedCycle(verdict);
  if (cycle) {
    stateStore.updateProgress({
      tests: [...new Set([...stateStore.progress.tests, ...rootTests])],
      pending: getCycleKey(cycle),
    });
    ui.appendLog(PAIR_LOG.formatRedRecorded(cycle.id, cycle.frozen.length));
  } else {
    ui.appendLog(PAIR_LOG.formatDraftRefused(verdict.findings));
    revertPendingWrites(context, "unproven");
  }
  return verdict.findings;
}

/**
 * Removes `cycle` and its tests; only the journal keeps a record. A cycle marked as dropped would
 * instead fail the branch until another cycle replaced it.
 */
export async function deleteCycleAndTests(
  context: PairContext,
  cycle: CycleSummary,
): Promise<void> {
  const { gate, ui, stateStore, hintProvider } = context;
  await gate.runCommand("withdraw", (session) => {
    const verdict = runRestore(session);
    if (verdict.result?.command === "restore" && verdict.result.keptIn)
      ui.appendLog(PAIR_LOG.restored);
    session.goals.removeReceipts(
      session.cycles
        .filter((candidate) => getCycleKey(candidate) === getCycleKey(cycle))
        .map(({ path }) => path),
    );
    return verdict;
  });
  ui.appendLog(PAIR_LOG.formatWithdrawn(cycle.id));
  hintProvider.deleteCycleAndTests();
  stateStore.updateProgress({ pending: undefined });
  revertPendingWrites(context, "unproven", "stubs");
}

/**
 * Before the next feature: keeps a Green and reverts the rest. Returns false if a manually recorded
 * Red is open.
 */
export async function resolvePendingCycle(context: PairContext): Promise<boolean> {
  const pendingCycle = await loadPendingCycle(context);
  if (pendingCycle?.state === "red") await deleteCycleAndTests(context, pendingCycle);
  else if (pendingCycle) finalizeCycle(context, pendingCycle);
  const externalCycle = await context.gate.readSession(findOpenCycle);
  if (externalCycle) context.ui.appendLog(PAIR_LOG.formatExternalCycle(externalCycle.id));
  else revertPendingWrites(context, "unproven", "stubs");
  return !externalCycle;
}
