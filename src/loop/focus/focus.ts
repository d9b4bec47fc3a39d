// `rgr run --focus`: finds work items and processes one per turn.

import type { GateClient } from "../../agents/gate-client.ts";
import type { GapSeverity } from "../../strength/gaps/results.ts";
import { getLineScope } from "../../strength/scope.ts";
import { runFinalVerification } from "../quality-gates.ts";
import { HALT_REASONS, type ItemRecord, type TaskHalt } from "../results.ts";
import type { StaticCheck } from "../static-checks.ts";
import type { TaskMetrics } from "../task.ts";
import type { GateOutcome, TurnRunner } from "../turns/turn-runner.ts";
import type { FocusItem, FocusItemFinder, FocusSearchResult } from "./item.ts";
import type { FocusKind } from "./kinds.ts";
import { findLintItems, findRefactorItems } from "./source-items.ts";
import { findCoverageItems, findMutationItems } from "./test-items.ts";

const ITEM_FINDERS: Record<FocusKind, FocusItemFinder> = {
  coverage: findCoverageItems,
  mutation: findMutationItems,
  lint: findLintItems,
  refactor: findRefactorItems,
};

export interface FocusRequest {
  focus: FocusKind;
  all: boolean;
  severity: GapSeverity;
}

/** Searches the changed lines, or the whole project if the branch has no source changes. */
export async function findFocusItems(
  gate: GateClient,
  request: FocusRequest,
  checks: StaticCheck[],
): Promise<FocusSearchResult> {
  const scope = await gate.readSession((session) => {
    const changed = getLineScope(session, request.all);
    return changed.size > 0 ? changed : getLineScope(session, true);
  });
  return ITEM_FINDERS[request.focus]({ gate, scope, severity: request.severity, checks });
}

function createItemRecord(title: string, outcome: GateOutcome | undefined): ItemRecord {
  if (!outcome) return { title, label: "already-closed" };
  if (outcome.kind === "accepted") return { title, label: "closed" };
  if (outcome.kind === "declined") return { title, label: "unchanged" };
  if (outcome.kind !== "refused") return { title, label: outcome.kind };
  const [first] = outcome.findings;
  return { title, label: first?.stray ?? "needs-human", detail: first?.message };
}

/** An item's label is final: a later turn never changes a rejected attempt into a success. */
export async function processFocusItems(
  turnRunner: TurnRunner,
  items: FocusItem[],
  attempts: number,
): Promise<TaskMetrics> {
  const { gitWriter, runStore } = turnRunner.runContext;
  const startCommit = gitWriter.head;
  const records: ItemRecord[] = [];
  let agentHalt: TaskHalt | undefined;
  for (const item of items) {
    const isOpen = (await item.isStillOpen?.()) ?? true;
    const outcome = isOpen
      ? await turnRunner.runTurn({ maxAttempts: attempts, ...item })
      : undefined;
    const record = createItemRecord(item.title, outcome);
    if (outcome && "reason" in outcome)
      agentHalt ??= { state: outcome.kind, reason: outcome.reason, claimedBy: item.role };
    records.push(record);
    runStore.appendProgress(`${record.title}: ${record.label}`);
  }
  const openItems = records.filter(
    ({ label }) => !["closed", "already-closed", "unchanged"].includes(label),
  );
  const halt =
    agentHalt ??
    (openItems.length > 0 ? HALT_REASONS.createOpenItems(openItems.length) : undefined);
  return {
    cycles: 0,
    tests: 0,
    items: records,
    halt:
      halt ?? (gitWriter.head === startCommit ? undefined : await runFinalVerification(turnRunner)),
  };
}
