// `rgr revise-test`: supersedes a cycle whose test was wrong, or proves that an edit did not weaken
// its tests.
import type { Session } from "../../session/session.ts";
import { withRecordedProgramDirectory } from "../../session/test-commands.ts";
import { type Cycle, isCycleOpen } from "../../store/receipts.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import {
  createReceiptTimestamp,
  findCycle,
  getActiveCycles,
  summarizeCycle,
} from "../cycles/cycles.ts";
import { findCycleFrozenChanges, getFrozenReferenceTree } from "../cycles/frozen.ts";
import { getFrozenTree } from "../cycles/tree-records.ts";
import { withScratchCopy } from "../execution/run-tests.ts";
import { proveRevision } from "../proofs/revision.ts";
import type { GateVerdict } from "../results.ts";
import { createCommandFinding } from "./findings.ts";

export interface ReviseRequest {
  reason: string;
  cycle: string | undefined;
  replay: boolean;
}

type ReviseResult = Verdict & { revised?: Cycle[] };

async function reviseByReplay(
  session: Session,
  requestedCycle: Cycle | undefined,
  reason: string,
): Promise<ReviseResult> {
  const reference = requestedCycle
    ? getFrozenTree(session, requestedCycle)
    : getFrozenReferenceTree(session);
  const affected = getActiveCycles(session).filter(
    (cycle) =>
      (requestedCycle ?? cycle) === cycle &&
      reference &&
      findCycleFrozenChanges(session, cycle, reference).length > 0,
  );
  if (affected.length === 0) return { findings: [createCommandFinding("nothing-to-revise", true)] };

  const outcomes = await withScratchCopy(
    withRecordedProgramDirectory(session),
    async (runTests) => {
      const results = [];
      for (const cycle of affected)
        results.push(await proveRevision(session, runTests, cycle, reason));
      return results;
    },
  );
  const verdict = mergeVerdicts(...outcomes);
  return verdict.findings.length > 0
    ? verdict
    : { ...verdict, revised: outcomes.flatMap(({ freeze }) => freeze?.() ?? []) };
}

function supersedeCycle(
  session: Session,
  requestedCycle: Cycle | undefined,
  reason: string,
): ReviseResult {
  const cycle =
    requestedCycle ?? session.cycles.find(isCycleOpen) ?? getActiveCycles(session).at(-1);
  if (!cycle || cycle.superseded)
    return { findings: [createCommandFinding("nothing-to-revise", false)] };
  return {
    findings: [],
    revised: [{ ...cycle, superseded: { at: createReceiptTimestamp(session), reason } }],
  };
}

export async function runReviseTest(
  session: Session,
  { reason, cycle, replay }: ReviseRequest,
): Promise<GateVerdict> {
  const requestedCycle = cycle === undefined ? undefined : findCycle(session, cycle);
  const { revised, ...verdict } = replay
    ? await reviseByReplay(session, requestedCycle, reason)
    : supersedeCycle(session, requestedCycle, reason);
  if (!revised) return verdict;
  for (const revisedCycle of revised) session.goals.saveReceipt(revisedCycle);
  return {
    ...verdict,
    result: {
      command: "revise-test",
      reason,
      cycles: revised.map(summarizeCycle),
      replayed: replay,
    },
  };
}
