// Requests drafts until one is valid. Each retry includes the refusal; after the last, the user
// decides.
import type { AgentRequest } from "../agents/prompts.ts";
import { judgeReply, retryWithFeedback, type TurnOutcome } from "../agents/turn.ts";
import type { Session } from "../session/session.ts";
import type { Finding } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { requestDraft } from "./agent-request.ts";
import type { PairContext } from "./context.ts";
import type { Draft } from "./draft.ts";
import { createPairFinding, toFailedVerdict } from "./findings.ts";
import { BUSY_LABELS, PAIR_LOG } from "./messages.ts";
import { PAIR_PAGES } from "./ui/pages.ts";

export const MAX_DRAFT_ATTEMPTS = 3;

export interface DraftRequest<Result> extends AgentRequest {
  purpose: "scaffold" | "contract" | "attack" | "candidate";
  /** If true, a reply with no changes is a valid answer. */
  mayDecline?: boolean;
  validate(session: Session, draft: Draft): Promise<Verdict<Result>>;
}

/** Returns true if the user chooses to retry. */
export async function promptForRetry(context: PairContext, findings: Finding[]): Promise<boolean> {
  context.blockingFindings = findings;
  const answer = await context.ui.promptUser("draft-refused", {
    page: PAIR_PAGES.createDraftError(findings),
  });
  context.blockingFindings = [];
  return answer === "reject";
}

/** BLOCKED and DECIDE are refusals, since the user can answer them and retry. */
async function attemptDraft<Result>(
  context: PairContext,
  request: DraftRequest<Result>,
): Promise<TurnOutcome<Verdict<Result> & { draft: Draft }>> {
  const { ui, gate } = context;
  const { purpose, mayDecline, validate } = request;
  const draft = await ui.withSpinner(BUSY_LABELS[purpose], () => requestDraft(context, request));
  ui.throwIfQuit();
  // If a required draft is empty, the agent's message usually says why.
  if (!mayDecline) draft.errorMessage ??= draft.message || undefined;
  const outcome = await judgeReply(draft, { isUnchanged: draft.texts.size === 0, mayDecline }, () =>
    ui.withSpinner(BUSY_LABELS.validation, async () => ({
      ...(await validate(await gate.openSession(), draft)),
      draft,
    })),
  );
  return "reason" in outcome
    ? {
        kind: "refused",
        findings: [createPairFinding("agent-stops", outcome.kind, outcome.reason)],
      }
    : outcome;
}

export async function requestValidDraft<Result>(
  context: PairContext,
  request: DraftRequest<Result>,
): Promise<(Result & { draft: Draft }) | "declined" | "skipped"> {
  const { ui } = context;
  const isSkipRequested = (): boolean => {
    ui.throwIfQuit();
    return ui.consumeAction("skip");
  };
  if (isSkipRequested()) return "skipped";
  const outcome = await retryWithFeedback<Verdict<Result> & { draft: Draft }>(
    (feedback = request.feedback) =>
      attemptDraft(context, { ...request, feedback }).catch((error) => ({
        kind: "refused",
        ...toFailedVerdict(error),
      })),
    async ({ findings }, attempt) => {
      ui.appendLog(PAIR_LOG.formatDraftRefused(findings));
      const needsUser =
        attempt % MAX_DRAFT_ATTEMPTS === 0 ||
        findings.some(({ cannotJudge, code }) => cannotJudge || code === "agent-stops");
      return (!needsUser || (await promptForRetry(context, findings))) && !isSkipRequested();
    },
  );
  if (outcome.kind !== "accepted") return outcome.kind === "declined" ? "declined" : "skipped";
  return { ...(outcome.verdict.result as Result), draft: outcome.verdict.draft };
}
