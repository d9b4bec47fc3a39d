// Runs one feature through the five phases, starting from its saved phase.

import type { Session } from "../session/session.ts";
import type { PairContext } from "./context.ts";
import { findActiveCycle, revertPendingWrites } from "./cycles.ts";
import { PAIR_LOG, PHASE_NAMES } from "./messages.ts";
import { runAttackPhase } from "./phases/attack.ts";
import { runGreenPhase } from "./phases/green.ts";
import { runRedPhase } from "./phases/red.ts";
import { runRefactorPhase } from "./phases/refactor.ts";
import { runScaffoldPhase } from "./phases/scaffold.ts";
import { PAIR_PHASES, type PairPhase } from "./state.ts";
import { PAIR_PAGES } from "./ui/pages.ts";

/** Each handler returns false if its phase was skipped. */
const PHASE_HANDLERS: Record<PairPhase, (context: PairContext) => Promise<boolean>> = {
  scaffold: runScaffoldPhase,
  red: runRedPhase,
  green: async (context) => (await runGreenPhase(context, "code")) === "accepted",
  async attack(context) {
    const cycle = findActiveCycle(await context.gate.openSession(), context.stateStore.progress);
    if (cycle && (await runGreenPhase(context, "edge-case-code")) === "skipped") return false;
    return runAttackPhase(context);
  },
  refactor: runRefactorPhase,
};

/**
 * Receipts take precedence over the saved state, which a kill or the user's own commands can make
 * stale.
 */
function findStartPhase(context: PairContext, session: Session): PairPhase {
  const { phase, cycles } = context.stateStore.progress;
  if (findActiveCycle(session, context.stateStore.progress))
    return phase === "attack" ? phase : "green";
  revertPendingWrites(context, "unproven");
  if (cycles.length > 0) context.hintProvider.recordGreen();
  return phase !== "green" ? phase : cycles.length > 0 ? "attack" : "red";
}

const listPhasesFrom = (phase: PairPhase): PairPhase[] =>
  PAIR_PHASES.slice(PAIR_PHASES.indexOf(phase));

export async function runFeaturePhases(context: PairContext, session: Session): Promise<void> {
  const { ui, stateStore } = context;
  const { feature, round } = stateStore.progress;
  ui.updateState({ feature, skipped: [], round, rounds: context.rounds, detailPage: undefined });
  for (const phase of listPhasesFrom(findStartPhase(context, session))) {
    const isEnabled =
      phase === "attack"
        ? context.rounds > 0 || stateStore.progress.unproven.length > 0
        : phase !== "refactor" || context.isRefactorEnabled;
    if (isEnabled) {
      stateStore.updateProgress({ phase });
      const page = PAIR_PAGES.createBlank(PHASE_NAMES[phase]);
      ui.updateState({ phase, page, help: undefined });
      const intro = context.getPhaseIntro?.(phase);
      // Forward the skip to the phase, which knows what to revert.
      if (intro && (await ui.promptUser("intro", { page: intro })) === "skip") ui.sendInput("skip");
      ui.updateState({ page });
      if (await PHASE_HANDLERS[phase](context)) continue;
      ui.appendLog(PAIR_LOG.formatSkipped(phase));
    }
    // Without tests or an implementation, the remaining phases do not apply.
    const isLast =
      phase === "red" || (phase === "green" && stateStore.progress.cycles.length === 0);
    const skipped = isLast ? listPhasesFrom(phase) : [phase];
    ui.updateState({ skipped: [...ui.state.skipped, ...skipped] });
    if (isLast) return revertPendingWrites(context, "stubs");
  }
}
