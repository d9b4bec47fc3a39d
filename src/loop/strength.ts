// Runs mutation testing and coverage gap analysis for the loop.

import type { GateClient } from "../agents/gate-client.ts";
import { findGaps, type GapLimits } from "../strength/gaps/gaps.ts";
import { runMutationTesting } from "../strength/mutation/mutate.ts";
import type { MutationResult } from "../strength/mutation/results.ts";
import { isMutantDetected } from "../strength/mutation/results.ts";
import { getLineScope, type LineScope } from "../strength/scope.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { createLoopFinding } from "./findings.ts";

const NO_LIMITS: GapLimits = { critical: undefined, high: undefined };

/**
 * `scope` defaults to the lines changed since the gate's base. The cache is disabled because an
 * agent can write to it.
 */
export async function mutateScope(
  gate: GateClient,
  scope?: LineScope,
): Promise<Verdict<MutationResult>> {
  const session = await gate.openSession();
  const { argv } = gate.options;
  return runMutationTesting(session, {
    scope: scope ?? getLineScope(session, false),
    usesCache: false,
    argv,
  });
}

export async function measureCoverageGaps(
  gate: GateClient,
  scope?: LineScope,
  limits = NO_LIMITS,
): ReturnType<typeof findGaps> {
  const session = await gate.openSession();
  const { argv } = gate.options;
  return findGaps(session, {
    scope: scope ?? getLineScope(session, false),
    reports: [],
    limits,
    argv,
  });
}

export const countKills = (result: MutationResult | undefined): number =>
  result?.mutants.filter(isMutantDetected).length ?? 0;

/** Refuses new tests that kill no more mutants than before. */
export const checkNewKills = (hasNewKills: boolean): Verdict => ({
  findings: hasNewKills ? [] : [createLoopFinding("kills-nothing")],
});
