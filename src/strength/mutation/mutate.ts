// `rgr mutate`: runs mutants or reads a report, and checks the mutation score.

import type { Session } from "../../session/session.ts";
import { resolveSuiteInvocations } from "../../session/test-commands.ts";
import { isInShard, type Shard, SINGLE_SHARD } from "../../system/shard.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createStrengthFinding, reportUnmeasuredFiles } from "../findings.ts";
import type { LineScope } from "../scope.ts";
import { openMutationCache } from "./cache.ts";
import { createMutant } from "./mutant.ts";
import { type MutantCandidate, planMutations } from "./plan.ts";
import { readMutationReport } from "./read-report.ts";
import { isMutantDetected, type Mutant, type MutationResult } from "./results.ts";
import type { MutationRun } from "./run-mutants.ts";
import { runMutants } from "./run-mutants.ts";
import { formatStrykerReport } from "./stryker-report.ts";

export interface MutationRequest {
  scope: LineScope;
  /** The test command. Defaults to the project's. */
  argv?: string[];
  jobs?: number;
  shard?: Shard;
  /** The absolute path of a mutation report to read instead of running mutants. */
  report?: string;
  /** The minimum passing score, in percent. */
  minScore?: number;
  /** Whether cached results may be reused. A CI verdict must not trust the cache. */
  usesCache?: boolean;
  /** Start a new runner process for every mutant, with no probes, schemata or cache. */
  cold?: boolean;
}

type Measurement = Verdict<Pick<MutationResult, "mutants" | "reused">>;

function computeScore(mutants: Mutant[]): number | undefined {
  const counted = mutants.filter(({ status }) => status !== "invalid");
  const detected = counted.filter(isMutantDetected);
  return counted.length > 0 ? (100 * detected.length) / counted.length : undefined;
}

async function testMutants(
  session: Session,
  candidates: MutantCandidate[],
  { argv, jobs, usesCache, cold }: MutationRequest,
): Promise<Measurement> {
  if (candidates.length === 0) return { findings: [], result: { mutants: [], reused: 0 } };
  const invocations = resolveSuiteInvocations(session, argv);
  const cache = usesCache && !cold ? openMutationCache(session, invocations) : undefined;
  const cached = new Map(candidates.map((candidate) => [candidate, cache?.get(candidate)]));
  const pending = candidates.filter((candidate) => !cached.get(candidate));
  const { result: run, ...verdict }: Verdict<MutationRun> =
    pending.length > 0
      ? await runMutants(session, invocations, pending, { jobs, cold })
      : { findings: [] };
  if (verdict.findings.length > 0) return verdict;
  // A test that fails for an external reason may kill a surviving mutant in the next run.
  if (run) cache?.saveResults([...run.results].filter(([, { killer }]) => run.allPass || killer));
  const mutants = candidates.flatMap((candidate) => {
    const result = cached.get(candidate) ?? run?.results.get(candidate);
    return result ? [createMutant(candidate, result.status)] : [];
  });
  return { ...verdict, result: { mutants, reused: candidates.length - pending.length } };
}

function checkScore({ score, mutants }: MutationResult, minScore: number): Finding[] {
  if (score !== undefined)
    return score < minScore ? [createStrengthFinding("mutation-score", score, minScore)] : [];
  return minScore > 0 && mutants.length > 0
    ? [createStrengthFinding("mutants-invalid", mutants.length)]
    : [];
}

export async function runMutationTesting(
  session: Session,
  request: MutationRequest,
): Promise<Verdict<MutationResult>> {
  const { scope, shard = SINGLE_SHARD, report, minScore } = request;
  const filterShard = <Item>(items: Item[]): Item[] =>
    items.filter((_, index) => isInShard(shard, index));
  const plan = planMutations(session.head, scope);
  const imported =
    report === undefined ? undefined : readMutationReport(session, report, scope, plan);
  const {
    findings,
    notes = [],
    result: measured,
  }: Measurement = imported
    ? { findings: [], result: { mutants: filterShard(imported.mutants), reused: 0 } }
    : await testMutants(session, filterShard(plan.candidates), request);
  if (!measured) return { findings, notes };

  const { mutants, reused } = measured;
  const result = {
    score: computeScore(mutants),
    mutants,
    exclusions: (imported ?? plan).exclusions,
    unmutated: plan.unmutated.filter((file) => !mutants.some((mutant) => mutant.file === file)),
    reused,
    inOtherShards: (imported?.mutants ?? plan.candidates).length - mutants.length,
    report: imported
      ? undefined
      : session.local.saveEvidence(
          "mutation.json",
          formatStrykerReport(session.head, mutants, minScore),
        ),
  };
  const problems = (imported?.problems ?? []).map(({ file, problem }) =>
    createStrengthFinding("mutation-report", file, problem),
  );
  if (minScore === undefined) return { findings, notes: [...notes, ...problems], result };
  return {
    findings: [...problems, ...checkScore(result, minScore)],
    notes: [...notes, ...reportUnmeasuredFiles("mutation", result.unmutated)],
    result,
  };
}
