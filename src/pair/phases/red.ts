// The Red phase: drafts the contract tests, which are written and frozen once the user approves
// them.

import { formatRefusalFeedback } from "../../agents/prompts.ts";
import type { PairContext } from "../context.ts";
import { writeTestsAndRecordRed } from "../cycles.ts";
import { getDraftFiles } from "../draft.ts";
import { MAX_DRAFT_ATTEMPTS, promptForRetry, requestValidDraft } from "../draft-attempts.ts";
import { validateTestDraft } from "../draft-validation.ts";
import { PAIR_LOG } from "../messages.ts";
import { PAIR_PROMPTS } from "../prompts.ts";
import { PAIR_PAGES } from "../ui/pages.ts";

/** Returns false if the phase was skipped. */
export async function runRedPhase(context: PairContext): Promise<boolean> {
  const { ui, gate, stateStore } = context;
  const { argv } = gate.options;
  const instruction = PAIR_PROMPTS.requestContract(stateStore.progress.sources, argv);
  let feedback: string | undefined;
  for (let refusalCount = 0; ;) {
    const proposal = await requestValidDraft(context, {
      role: "tester",
      purpose: "contract",
      instruction,
      feedback,
      validate: (session, draft) => validateTestDraft(session, draft, "tests", argv),
    });
    if (typeof proposal === "string") return false;
    const page = PAIR_PAGES.createContract(proposal.failing, getDraftFiles(proposal.draft));
    const answer = await ui.reviewDraft("contract", page);
    if (answer === "skip") return false;
    if (answer === "reject") {
      ui.appendLog(PAIR_LOG.rejected);
      feedback = PAIR_PROMPTS.draftRejected;
      continue;
    }
    const findings = await writeTestsAndRecordRed(context, proposal.draft, proposal.roots);
    if (findings.length === 0) return true;
    feedback = formatRefusalFeedback({ findings });
    if (++refusalCount % MAX_DRAFT_ATTEMPTS === 0 && !(await promptForRetry(context, findings)))
      return false;
  }
}
