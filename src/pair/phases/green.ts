// The Green phase: the user writes the implementation, and each save runs the gate.

import type { Finding } from "../../verdict/finding.ts";
import type { PairContext } from "../context.ts";
import {
  deleteCycleAndTests,
  finalizeCycle,
  findActiveCycle,
  loadPendingCycle,
  restoreFrozenFiles,
} from "../cycles.ts";
import { readProjectFile } from "../draft.ts";
import { createPairFinding } from "../findings.ts";
import { BUSY_LABELS, PAIR_LOG } from "../messages.ts";
import { createFailurePage, hasFrozenFileChange, runTestsAfterSave } from "../test-runs.ts";
import { QuitError } from "../ui/channel.ts";
import { PAIR_PAGES } from "../ui/pages.ts";

export type GreenOutcome = "accepted" | "rejected" | "skipped";

function quitWithFindings(context: PairContext, findings: Finding[]): never {
  context.blockingFindings = findings;
  throw new QuitError();
}

/**
 * Returns true if the cycle was withdrawn. A skip needs confirmation, since `s` is easily typed for
 * `S`.
 */
async function confirmWithdrawal(
  context: PairContext,
  answer: "skip" | "reject",
  cycleId: string,
): Promise<boolean> {
  const pendingCycle = await loadPendingCycle(context);
  if (!pendingCycle) context.ui.appendLog(PAIR_LOG.formatExternalCycle(cycleId));
  if (
    !pendingCycle ||
    (answer === "skip" &&
      (await context.ui.promptUser("withdraw", {
        page: PAIR_PAGES.createWithdrawPrompt(pendingCycle.id),
      })) !== "confirm")
  )
    return false;
  await deleteCycleAndTests(context, pendingCycle);
  return true;
}

/**
 * Loops until the Green is recorded and the full suite passes. An edge case can be withdrawn until
 * then, since only the suite reveals that it contradicts the contract. The suite must then pass
 * without it.
 */
export async function runGreenPhase(
  context: PairContext,
  prompt: "code" | "edge-case-code",
): Promise<GreenOutcome> {
  const { root, ui, gate, stateStore, hintProvider } = context;
  const session = await gate.openSession();
  let cycle = findActiveCycle(session, stateStore.progress);
  let outcome: GreenOutcome = "accepted";
  const files = [
    ...new Set([...(cycle?.tests ?? []).map(({ file }) => file), ...stateStore.progress.tests]),
  ];
  const tests = files.map((path) => ({ path, text: readProjectFile(root, path) ?? "" }));
  ui.updateState({ detailPage: PAIR_PAGES.createTests(tests) });
  hintProvider.startCycle();
  for (let runCount = 0, wasSaved = false, isTimedOut = false; ;) {
    const isOpen = cycle?.state === "red";
    const { findings, result } = await runTestsAfterSave(
      context,
      isOpen ? BUSY_LABELS.tests : BUSY_LABELS.suite,
      () => (isOpen ? gate.runGreen() : gate.runRefactor()),
    );
    if (result?.command === "refactor") {
      ui.appendLog(PAIR_LOG.formatSuitePassed(result.passed));
      break;
    }
    // The user may have recorded the Green manually.
    if (cycle && (result?.command === "green" || findings[0]?.code === "no-open-cycle")) {
      cycle = result?.command === "green" ? result.cycle : { ...cycle, state: "green" };
      ui.updateState({ page: PAIR_PAGES.createGreen(cycle.tests) });
      ui.appendLog(PAIR_LOG.formatGreenRecorded(cycle.id, cycle.tests.length));
      continue;
    }
    if (isTimedOut)
      quitWithFindings(context, [createPairFinding("no-code", isOpen ? cycle?.id : undefined)]);
    const isFrozenChanged = hasFrozenFileChange(findings);
    if (!isFrozenChanged) hintProvider.recordFailure(findings[0], wasSaved);
    if (isFrozenChanged || wasSaved)
      ui.appendLog(
        isFrozenChanged
          ? PAIR_LOG.formatFrozenFileChange(findings)
          : PAIR_LOG.formatRunFailed(++runCount, findings),
      );
    const answer = await ui.promptUser(
      isFrozenChanged ? "frozen-changed" : cycle ? prompt : "code",
      {
        page: createFailurePage(context, session, findings),
      },
    );
    wasSaved = answer === "save";
    // After a timeout, run once more in case the file watcher missed a save.
    isTimedOut = answer === "timeout";
    if (answer === "reject" && isFrozenChanged) {
      await restoreFrozenFiles(gate);
      ui.appendLog(PAIR_LOG.restored);
    } else if (answer === "skip" || answer === "reject") {
      if (!cycle || (!isOpen && prompt === "code")) quitWithFindings(context, findings);
      if (!(await confirmWithdrawal(context, answer, cycle.id))) continue;
      if (prompt === "code") return "skipped";
      [cycle, outcome] = [undefined, answer === "skip" ? "skipped" : "rejected"];
    }
  }
  if (!cycle) return outcome;
  finalizeCycle(context, cycle);
  hintProvider.recordGreen();
  await ui.promptUser("green", { page: PAIR_PAGES.createGreen(cycle.tests) });
  return outcome;
}
