// The Refactor phase: shows suggestions, runs the suite on each save, and on request offers a
// validated refactoring.

import { createUnifiedDiff } from "../../git/diff.ts";
import { createFileVersion } from "../../system/file-version.ts";
import { waitForPendingWatchEvents } from "../../system/watch.ts";
import { requestAdvice } from "../agent-request.ts";
import type { PairContext } from "../context.ts";
import { restoreFrozenFiles } from "../cycles.ts";
import { reportConcurrentEdits, writeDraftWithBackup } from "../draft.ts";
import { requestValidDraft } from "../draft-attempts.ts";
import { validateSourceDraft } from "../draft-validation.ts";
import { BUSY_LABELS, PAIR_LOG } from "../messages.ts";
import { PAIR_PROMPTS } from "../prompts.ts";
import { createFailurePage, hasFrozenFileChange, runTestsAfterSave } from "../test-runs.ts";
import { QuitError } from "../ui/channel.ts";
import { PAIR_PAGES } from "../ui/pages.ts";

/** The only function that writes to the user's implementation. */
async function offerRefactoring(context: PairContext, suggestions: string): Promise<void> {
  const { ui, gate, stateStore } = context;
  const proposal = await requestValidDraft(context, {
    role: "refactorer",
    purpose: "candidate",
    instruction: PAIR_PROMPTS.requestRefactoring(stateStore.progress.sources, suggestions),
    mayDecline: true,
    async validate(session, draft) {
      const files = [...draft.texts].map(([path, text]) => ({
        path,
        before: session.head.get(path),
        after: createFileVersion(text),
      }));
      const diff = String(createUnifiedDiff(files));
      const findings = diff ? await validateSourceDraft(session, draft, gate.options.argv) : [];
      return { findings, result: { diff } };
    },
  });
  if (proposal === "skipped") return;
  if (proposal === "declined" || !proposal.diff) return ui.appendLog(PAIR_LOG.noRefactoring);
  const { draft, diff } = proposal;
  if (reportConcurrentEdits(context, draft).length > 0) return;
  ui.updateState({ help: undefined });
  const page = PAIR_PAGES.createRefactoring(draft.message, diff);
  if ((await ui.reviewDraft("refactoring", page)) !== "confirm")
    return ui.appendLog(PAIR_LOG.rejected);
  if (reportConcurrentEdits(context, draft).length > 0) return;
  writeDraftWithBackup(context, draft);
  stateStore.updateProgress({ refactorings: stateStore.progress.refactorings + 1 });
  ui.appendLog(PAIR_LOG.formatFilesWritten([...draft.texts.keys()]));
  await waitForPendingWatchEvents();
}

/** Returns false if the phase was skipped. */
export async function runRefactorPhase(context: PairContext): Promise<boolean> {
  const { ui, gate, stateStore } = context;
  const advice = await ui.withSpinner(BUSY_LABELS.suggestions, () =>
    requestAdvice(context, {
      role: "refactorer",
      purpose: "suggestions",
      instruction: PAIR_PROMPTS.requestSuggestions(stateStore.progress.sources),
    }),
  );
  const suggestions = advice?.message ?? "";
  const detailPage = PAIR_PAGES.createSuggestions(suggestions);
  const session = await gate.openSession();
  for (let runCount = 1; ; runCount++) {
    const { findings, result } = await runTestsAfterSave(context, BUSY_LABELS.suite, () =>
      gate.runRefactor(),
    );
    ui.appendLog(
      result?.command === "refactor"
        ? PAIR_LOG.formatSuitePassed(result.passed)
        : PAIR_LOG.formatRunFailed(runCount, findings),
    );
    const prompt =
      findings.length === 0
        ? "suite-passing"
        : hasFrozenFileChange(findings)
          ? "frozen-changed"
          : "suite-failing";
    context.blockingFindings = findings;
    const answer = await ui.promptUser(prompt, {
      page: findings.length === 0 ? detailPage : createFailurePage(context, session, findings),
      detailPage,
    });
    // A feature cannot finish while the suite fails.
    if (answer === "timeout" || (answer === "skip" && findings.length > 0)) throw new QuitError();
    if (answer === "request-refactoring") await offerRefactoring(context, suggestions);
    else if (answer === "reject") await restoreFrozenFiles(gate);
    else if (answer !== "save") return answer === "confirm";
  }
}
