// The gates that follow a task's cycles: static checks, the mutation score, and the CI
// verification.

import type { GateClient } from "../agents/gate-client.ts";
import { TURN_INSTRUCTIONS } from "../agents/prompts.ts";
import type { GateVerdict } from "../gate/results.ts";
import { createStrengthFinding } from "../strength/findings.ts";
import { hasGapLimit } from "../strength/gaps/gaps.ts";
import { isMutantUndetected, type MutationResult } from "../strength/mutation/results.ts";
import { createNewTestValidator, finishCycle, getHaltReason, getRedCycle } from "./cycle.ts";
import { createLoopFinding } from "./findings.ts";
import { COMMIT_SUBJECTS, HALT_REASONS, RUN_PROGRESS, type TaskHalt } from "./results.ts";
import { type FailedCheck, runStaticChecks, type StaticCheck } from "./static-checks.ts";
import { checkNewKills, countKills, measureCoverageGaps, mutateScope } from "./strength.ts";
import { createFixTurn } from "./turns/fix-check.ts";
import type { TurnRunner } from "./turns/turn-runner.ts";

export interface QualityGateOptions {
  /**
   * The checks detected before the first turn. If empty, they are detected again after the cycles.
   */
  checks: StaticCheck[];
  minMutation: number;
  iterations: number;
  attempts: number;
}

async function fixFailedCheck(
  turnRunner: TurnRunner,
  failed: FailedCheck,
  attempts: number,
): Promise<TaskHalt | undefined> {
  const { gate } = turnRunner.runContext;
  const tests = await gate.readSession(({ classifier }) => failed.files.filter(classifier.isTest));
  const turnSpec = createFixTurn(gate, failed, tests, tests.length > 0);
  return getHaltReason(
    turnSpec.role,
    await turnRunner.runTurn({ ...turnSpec, maxAttempts: attempts }),
  );
}

/**
 * A test that kills a surviving mutant passes immediately. A failing test has found a bug and opens
 * a cycle.
 */
async function addTestsForSurvivors(
  turnRunner: TurnRunner,
  scopedGate: GateClient,
  before: MutationResult,
  attempts: number,
): Promise<TaskHalt | MutationResult | undefined> {
  const { gate } = turnRunner.runContext;
  let after: MutationResult | undefined;
  const checkMoreMutantsKilled = async (): Promise<GateVerdict> => {
    const { findings, result } = await mutateScope(scopedGate);
    after = result;
    return findings.length > 0
      ? { findings }
      : checkNewKills(countKills(result) > countKills(before));
  };
  const outcome = await turnRunner.runTurn({
    role: "tester",
    purpose: "mutation",
    permission: "new-tests",
    instruction: TURN_INSTRUCTIONS.killMutants(before.mutants.filter(isMutantUndetected)),
    commitSubject: COMMIT_SUBJECTS.killMutants,
    maxAttempts: attempts,
    validate: createNewTestValidator(gate, COMMIT_SUBJECTS.killMutants, checkMoreMutantsKilled),
  });
  const cycle = outcome.kind === "accepted" ? getRedCycle(outcome.verdict) : undefined;
  return cycle
    ? finishCycle(turnRunner, cycle, attempts)
    : (getHaltReason("tester", outcome) ?? after);
}

/**
 * Repeats until all gates pass in the same round, since any turn can break a check that passed
 * earlier.
 */
export async function enforceQualityGates(
  turnRunner: TurnRunner,
  startCommit: string,
  options: QualityGateOptions,
): Promise<{ halt?: TaskHalt; score?: number }> {
  const { gate } = turnRunner.runContext;
  const { checks, minMutation, iterations, attempts } = options;
  const scopedGate = gate.withBase(startCommit);
  let cachedResult: MutationResult | undefined;
  for (let fixCount = 0, roundCount = 0; ;) {
    const [failed] = await runStaticChecks(gate, checks);
    if (failed) {
      const halt =
        fixCount++ < iterations
          ? await fixFailedCheck(turnRunner, failed, attempts)
          : HALT_REASONS.createFromFindings([createLoopFinding("check-failed", failed)]);
      if (halt) return { halt };
      cachedResult = undefined;
      continue;
    }
    if (minMutation === 0) return {};
    if (!cachedResult) gate.options.progress(RUN_PROGRESS.mutating);
    const { findings, result } = cachedResult
      ? { findings: [], result: cachedResult }
      : await mutateScope(scopedGate);
    if (!result) return { halt: HALT_REASONS.createFromFindings(findings) };
    const { score } = result;
    if (score === undefined || score >= minMutation) return { score };
    const lowScoreHalt = HALT_REASONS.createFromFindings([
      createStrengthFinding("mutation-score", score, minMutation),
    ]);
    const next =
      roundCount++ < iterations
        ? await addTestsForSurvivors(turnRunner, scopedGate, result, attempts)
        : lowScoreHalt;
    if (next && "state" in next)
      return { score, halt: next.claimedBy || next.sideBranch ? next : lowScoreHalt };
    cachedResult = next;
  }
}

/**
 * Runs the same verification as CI. Waivers are accepted: only the user or the loop can record one.
 */
export async function runFinalVerification(
  { runContext: { gate } }: TurnRunner,
  fromCycle?: string,
): Promise<TaskHalt | undefined> {
  gate.options.progress(RUN_PROGRESS.verifying);
  const { policy, waivers } = await gate.openSession();
  const { findings } = await gate.runVerify(fromCycle, waivers.length > 0);
  const limits = { critical: policy.maxCritical, high: policy.maxHigh };
  const allFindings =
    findings.length === 0 && hasGapLimit(limits)
      ? (await measureCoverageGaps(gate, undefined, limits)).findings
      : findings;
  return allFindings.length > 0 ? HALT_REASONS.createFromFindings(allFindings) : undefined;
}
