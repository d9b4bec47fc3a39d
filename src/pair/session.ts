// `rgr pair`: runs features until the user quits. Independent of the UI.
import type { AgentConfig } from "../agents/config.ts";
import type { GateClient } from "../agents/gate-client.ts";
import { findOpenCycle } from "../loop/cycle.ts";
import type { Session } from "../session/session.ts";
import { RUN_LOCK_PATH } from "../store/layout.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import type { Finding } from "../verdict/finding.ts";
import type { PairContext, PhaseOptions } from "./context.ts";
import { findPendingCycle, resolvePendingCycle } from "./cycles.ts";
import { runFeaturePhases } from "./feature.ts";
import { HintProvider } from "./hints.ts";
import { appendFeatureHistory } from "./history.ts";
import { BUSY_LABELS, PAIR_LOG } from "./messages.ts";
import { watchFileSaves } from "./save-watcher.ts";
import type { FeatureRecord } from "./state.ts";
import {
  createFeatureProgress,
  type FeatureProgress,
  PairStateStore,
  readFeatureProgress,
} from "./state-store.ts";
import { runTestsAfterSave } from "./test-runs.ts";
import { catchQuit, type UiChannel } from "./ui/channel.ts";
import { PAIR_PAGES } from "./ui/pages.ts";

export interface PairSessionOptions extends PhaseOptions {
  /** The state of the project at the start. */
  session: Session;
  gate: GateClient;
  agentConfig: AgentConfig;
  /** If undefined, resumes the unfinished feature. */
  feature: string | undefined;
  /** Whether to wait for another feature after each one finishes. */
  waitsForNextFeature: boolean;
}

export interface PairSessionResult {
  findings: Finding[];
  features: FeatureRecord[];
}

function createFeatureRecord(
  { stateStore }: PairContext,
  state: FeatureRecord["state"],
): FeatureRecord {
  const { feature, cycles, edgeCases, refactorings } = stateStore.progress;
  return { feature, state, cycles, edgeCases, refactorings };
}

/**
 * If the user left the feature for another (`isInterrupted`), it stays open while the suite fails.
 */
async function closeFeature(context: PairContext, isInterrupted: boolean): Promise<FeatureRecord> {
  const { ui, gate, stateStore } = context;
  const { progress } = stateStore;
  let state: FeatureRecord["state"] = progress.cycles.length > 0 ? "done" : "dropped";
  if (state === "done" && isInterrupted) {
    const { findings } = await runTestsAfterSave(context, BUSY_LABELS.suite, () =>
      gate.runRefactor(),
    );
    if (findings.length > 0) {
      ui.appendLog(PAIR_LOG.formatUnfinished(progress.feature, findings));
      state = "open";
    }
  }
  if (state === "done") appendFeatureHistory(await gate.openSession(), progress);
  stateStore.deleteProgress();
  return createFeatureRecord(context, state);
}

function createContext(
  ui: UiChannel,
  options: PairSessionOptions,
  progress: FeatureProgress,
): PairContext {
  const { root } = options.gate.options;
  const context = {
    ...options,
    root,
    ui,
    stateStore: new PairStateStore(root, progress),
    blockingFindings: [],
  };
  return { ...context, hintProvider: new HintProvider(context) };
}

/** An open Red is resumed first, regardless of the requested feature. */
async function createInitialContext(
  ui: UiChannel,
  options: PairSessionOptions,
): Promise<{ context: PairContext; queuedFeature?: string }> {
  const { session, feature } = options;
  const branch = session.repository.branch ?? "";
  const saved = readFeatureProgress(session);
  // An uncommitted cycle follows the working tree to a new branch.
  const matchesBranch = saved && (saved.branch === branch || findPendingCycle(session, saved));
  const previous = matchesBranch && { ...saved, branch };
  const cycle = findOpenCycle(session);
  if (previous && (cycle || (feature ?? previous.feature) === previous.feature)) {
    const queuedFeature = feature === previous.feature ? undefined : feature;
    ui.appendLog(PAIR_LOG.formatResumed(previous.feature));
    if (queuedFeature) ui.appendLog(PAIR_LOG.formatQueued(queuedFeature));
    return { context: createContext(ui, options, previous), queuedFeature };
  }
  const title = feature ?? cycle?.tests[0]?.name ?? cycle?.unloaded[0];
  if (!title)
    throw createUsageError(
      "missing feature description: there is no unfinished feature to resume",
      "pair",
    );
  if (previous) {
    const previousContext = createContext(ui, options, previous);
    await resolvePendingCycle(previousContext);
    await closeFeature(previousContext, true);
  }
  ui.appendLog(PAIR_LOG.formatFeature(title));
  return { context: createContext(ui, options, createFeatureProgress(title, branch)) };
}

async function runFeatures(ui: UiChannel, options: PairSessionOptions): Promise<PairSessionResult> {
  let { context, queuedFeature } = await createInitialContext(ui, options);
  const { branch } = context.stateStore.progress;
  const records: FeatureRecord[] = [];
  for (let { session } = options; ; session = await options.gate.openSession()) {
    let quitError = await catchQuit(runFeaturePhases(context, session));
    await ui.withSpinner(BUSY_LABELS.quitting, () => context.hintProvider.pendingRequests);
    if (quitError && !quitError.nextFeature)
      return {
        findings: context.blockingFindings,
        features: [...records, createFeatureRecord(context, "open")],
      };
    if (quitError && !(await resolvePendingCycle(context))) continue;
    const record = await closeFeature(context, quitError !== undefined);
    records.push(record);
    if (!quitError && !queuedFeature) {
      ui.updateState({ phase: "done" });
      if (options.waitsForNextFeature)
        quitError = await catchQuit(
          ui.promptUser("finished", { page: PAIR_PAGES.createSummary(record), help: undefined }),
        );
    }
    const nextFeature = quitError?.nextFeature ?? queuedFeature;
    if (!nextFeature) return { findings: [], features: records };
    ui.appendLog(PAIR_LOG.formatFeature(nextFeature));
    context = createContext(ui, options, createFeatureProgress(nextFeature, branch));
    queuedFeature = undefined;
  }
}

export async function runPairSession(
  ui: UiChannel,
  options: PairSessionOptions,
): Promise<PairSessionResult> {
  const { session } = options;
  // Shares the lock of `rgr run`, which would otherwise revert the user's saves.
  const releaseLock = await session.store.acquireLock(0, () => {}, RUN_LOCK_PATH);
  const stopWatching = watchFileSaves(session, () => ui.sendInput("save"));
  try {
    return await runFeatures(ui, options);
  } finally {
    stopWatching();
    releaseLock();
  }
}
