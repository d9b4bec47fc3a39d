// The Attack phase: rounds of edge-case tests that target surviving mutants.

import { mutateScope } from "../../loop/strength.ts";
import { isMutantUndetected, type Mutant } from "../../strength/mutation/results.ts";
import { getLineScope } from "../../strength/scope.ts";
import type { PairContext } from "../context.ts";
import { writeTestsAndRecordRed } from "../cycles.ts";
import { type Draft, getDraftFiles, reportConcurrentEdits, writeDraft } from "../draft.ts";
import { requestValidDraft } from "../draft-attempts.ts";
import { type DraftTestResults, validateTestDraft } from "../draft-validation.ts";
import { createPairFinding, toFailedVerdict } from "../findings.ts";
import { BUSY_LABELS, PAIR_LOG } from "../messages.ts";
import { PAIR_PROMPTS } from "../prompts.ts";
import { PAIR_PAGES } from "../ui/pages.ts";
import { type GreenOutcome, runGreenPhase } from "./green.ts";

/** Mutates the feature's changed lines, or the branch's if the feature has no module of its own. */
async function findSurvivingMutants({ ui, gate, stateStore }: PairContext): Promise<Mutant[]> {
  const changed = await gate.readSession((session) => getLineScope(session, false));
  const featureScope = new Map(
    [...changed].filter(([path]) => stateStore.progress.sources.includes(path)),
  );
  const scope = featureScope.size > 0 ? featureScope : changed;
  stateStore.updateProgress({ sources: [...scope.keys()] });
  const { findings, result } = await ui.withSpinner(BUSY_LABELS.mutants, () =>
    mutateScope(gate, scope).catch(toFailedVerdict),
  );
  const mutants = result?.mutants.filter(({ status }) => status !== "invalid");
  const survivors = mutants?.filter(isMutantUndetected) ?? [];
  ui.appendLog(
    mutants
      ? PAIR_LOG.formatSurvivors(survivors.length, mutants.length)
      : PAIR_LOG.formatNoMutants(findings),
  );
  return survivors;
}

/**
 * A failing test opens a cycle. A passing one is added without a Red: no cycle freezes its file.
 */
async function offerEdgeCase(
  context: PairContext,
  { draft, failing, passing, roots }: DraftTestResults & { draft: Draft },
): Promise<GreenOutcome | "discarded"> {
  const { root, ui, stateStore } = context;
  const files = getDraftFiles(draft);
  const answer = await (failing.length > 0
    ? ui.reviewDraft("failing-edge-case", PAIR_PAGES.createFailingEdgeCase(failing, files))
    : ui.reviewDraft("passing-edge-case", PAIR_PAGES.createPassingEdgeCase(passing, files)));
  if (answer !== "confirm") return answer === "skip" ? "skipped" : "rejected";
  if (failing.length > 0) {
    const findings = await writeTestsAndRecordRed(context, draft, roots);
    return findings.length > 0 ? "discarded" : runGreenPhase(context, "edge-case-code");
  }
  if (reportConcurrentEdits(context, draft).length > 0) return "discarded";
  const { tests, edgeCases, round } = stateStore.progress;
  writeDraft(root, draft);
  stateStore.updateProgress({ tests: [...tests, ...roots], edgeCases: edgeCases + 1 });
  ui.appendLog(PAIR_LOG.formatEdgeCasePassed(round, roots));
  return "accepted";
}

/** Returns false if the phase was skipped. */
export async function runAttackPhase(context: PairContext): Promise<boolean> {
  const { ui, gate, stateStore, rounds } = context;
  const rejected: string[] = [];
  let survivors: Mutant[] | undefined;
  for (let round = stateStore.progress.round + 1; round <= rounds; round++) {
    ui.updateState({ round, help: undefined });
    survivors ??= await findSurvivingMutants(context);
    const instruction = PAIR_PROMPTS.requestEdgeCase(
      round,
      stateStore.progress.sources,
      survivors,
      rejected,
    );
    const proposal = await requestValidDraft(context, {
      role: "tester",
      purpose: "attack",
      instruction,
      mayDecline: true,
      async validate(session, draft) {
        const existing = [...draft.texts.keys()].filter((path) => session.head.has(path));
        if (existing.length > 0)
          return { findings: existing.map((path) => createPairFinding("edits-existing", path)) };
        return validateTestDraft(session, draft, "new-tests", gate.options.argv);
      },
    });
    if (proposal === "skipped") return false;
    stateStore.updateProgress({ round });
    if (proposal === "declined") {
      ui.appendLog(PAIR_LOG.formatNoEdgeCase(round));
      continue;
    }
    const outcome = await offerEdgeCase(context, proposal);
    if (outcome === "skipped") return false;
    if (outcome === "accepted") survivors = undefined;
    if (outcome === "rejected") {
      rejected.push(...(proposal.failing.length > 0 ? proposal.failing : proposal.passing));
      ui.appendLog(PAIR_LOG.rejected);
    }
  }
  return true;
}
