// Runs one cycle: the tester's Red, the implementer's Green, and the refactorer's turn.

import type { AgentRole } from "../agents/agent.ts";
import type { GateClient } from "../agents/gate-client.ts";
import { findUnprovenTestEdits } from "../agents/permissions.ts";
import { TURN_INSTRUCTIONS } from "../agents/prompts.ts";
import { summarizeCycle } from "../gate/cycles/cycles.ts";
import type { CycleSummary, GateVerdict } from "../gate/results.ts";
import type { Session } from "../session/session.ts";
import { EVIDENCE_DIRECTORY } from "../store/layout.ts";
import { isCycleOpen } from "../store/receipts.ts";
import { COMMIT_SUBJECTS, HALT_REASONS, type TaskHalt } from "./results.ts";
import type { GateOutcome, TurnRunner, TurnSpec } from "./turns/turn-runner.ts";

/** Returns undefined if the task can continue after `outcome`. */
export function getHaltReason(role: AgentRole, outcome: GateOutcome): TaskHalt | undefined {
  if (outcome.kind === "refused")
    return HALT_REASONS.createAttemptsExhausted(role, outcome.findings);
  return "reason" in outcome
    ? { state: outcome.kind, reason: outcome.reason, claimedBy: role }
    : undefined;
}

/** Runs `steps` in order and stops at the first verdict with findings. */
export async function runUntilRefused(
  ...steps: (() => Promise<GateVerdict>)[]
): Promise<GateVerdict> {
  let verdict: GateVerdict = { findings: [] };
  for (const step of steps) if (verdict.findings.length === 0) verdict = await step();
  return verdict;
}

export const findOpenCycle = ({ cycles }: Session): CycleSummary | undefined =>
  cycles.filter(isCycleOpen).map(summarizeCycle)[0];

export const getRedCycle = ({ result }: GateVerdict): CycleSummary | undefined =>
  result?.command === "red" ? result.cycle : undefined;

/**
 * Validates new tests that may pass at once. If they fail, they open a cycle. If they pass, they
 * are frozen with `reason`, and `furtherSteps` must pass too.
 */
export const createNewTestValidator =
  (
    gate: GateClient,
    reason: string,
    ...furtherSteps: (() => Promise<GateVerdict>)[]
  ): TurnSpec["validate"] =>
  async (state, { tests }) => {
    const { classifier, head } = await gate.openSession(state);
    const roots = tests.filter((file) => classifier.isRootTest(head, file));
    const red = await gate.runRed({ tests: roots }, state);
    if (!red.findings.some(({ code }) => code === "tests-pass")) return red;
    return runUntilRefused(() => gate.refreezeAndRunSuite(reason), ...furtherSteps);
  };

export async function runTesterTurn(
  turnRunner: TurnRunner,
  attempts: number,
): Promise<TaskHalt | CycleSummary | undefined> {
  const { gate } = turnRunner.runContext;
  const outcome = await turnRunner.runTurn({
    role: "tester",
    permission: "tests",
    instruction: TURN_INSTRUCTIONS.addFailingTest(gate.options.argv),
    commitSubject: COMMIT_SUBJECTS.red,
    maxAttempts: attempts,
    mayDecline: true,
    async validate(state, { stubs, edited }) {
      const verdict = await gate.runRed({ allowSourceChanges: stubs.length > 0 }, state);
      const cycle = getRedCycle(verdict);
      const unprovenEdits = cycle ? findUnprovenTestEdits(edited, cycle) : [];
      return unprovenEdits.length > 0 ? { findings: unprovenEdits } : verdict;
    },
  });
  return outcome.kind === "accepted"
    ? getRedCycle(outcome.verdict)
    : getHaltReason("tester", outcome);
}

/** Runs the implementer and refactorer turns. A Green is accepted only if the full suite passes. */
export async function finishCycle(
  turnRunner: TurnRunner,
  cycle: CycleSummary,
  attempts: number,
): Promise<TaskHalt | undefined> {
  const { gate, gitWriter, runStore } = turnRunner.runContext;
  const implementerOutcome = await turnRunner.runTurn({
    role: "implementer",
    permission: "source",
    instruction: TURN_INSTRUCTIONS.implementCycle(
      cycle,
      runStore.readLogTail(`${EVIDENCE_DIRECTORY}/${cycle.id}-red.log`),
    ),
    commitSubject: COMMIT_SUBJECTS.formatGreen(cycle),
    maxAttempts: attempts,
    validate: (state) =>
      runUntilRefused(
        () => gate.runGreen(state),
        () => gate.runRefactor(),
      ),
  });
  const halt = getHaltReason("implementer", implementerOutcome);
  if (halt)
    return {
      ...halt,
      sideBranch:
        turnRunner.backupCommit && gitWriter.createSideBranch(turnRunner.backupCommit, "attempt"),
    };
  runStore.appendProgress(COMMIT_SUBJECTS.formatGreen(cycle));

  const refactorerOutcome = await turnRunner.runTurn({
    role: "refactorer",
    permission: "source",
    instruction: TURN_INSTRUCTIONS.refactorCycle(cycle),
    commitSubject: COMMIT_SUBJECTS.formatRefactor(cycle),
    maxAttempts: 1,
    mayDecline: true,
    validate: (state) => gate.runRefactor(state),
  });
  // A refused refactoring is discarded and does not halt the task.
  return refactorerOutcome.kind === "refused"
    ? undefined
    : getHaltReason("refactorer", refactorerOutcome);
}
