// Tests mutants: first many to a build, then the remaining ones in a process each.
import os from "node:os";
import type { Tree } from "../../git/tree.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createStrengthFinding } from "../findings.ts";
import type { BaselineOptions, MutationBaseline } from "./baseline.ts";
import type { MutantResults, MutationContext } from "./context.ts";
import { MUTATION_PROGRESS } from "./format.ts";
import type { MutantCandidate, MutantResult } from "./plan.ts";
import { runBaselines, runIsolatedMutants } from "./run-isolated.ts";
import { SchemataPhase } from "./schemata/combine.ts";
import { ScratchCopyPool } from "./scratch-pool.ts";
import { TestFileRanker } from "./test-ranker.ts";

const PROGRESS_INTERVAL_MS = 2000;

export interface MutationOptions extends BaselineOptions {
  jobs?: number;
  /** The tree that the candidates mutate, with the tests to run. Defaults to head. */
  tree?: Tree;
  /** Tests whose failure kills no mutant. */
  ignoredTests?: TestId[];
  /**
   * Returns the candidates that still need a result, in the order to run them. The run ends when
   * there are none, so other candidates may have no result. Defaults to all without a result.
   */
  selectPending?(results: MutantResults): MutantCandidate[];
}

export interface MutationRun {
  results: Map<MutantCandidate, MutantResult>;
  /** Whether every test that ran passes without a mutant. */
  allPass: boolean;
}

function findBaselineErrors({ local }: Session, baselines: MutationBaseline[]): Finding[] {
  const incomplete = baselines.find(({ run }) => !run.report);
  const failed =
    incomplete ?? (baselines.every(({ passing }) => passing.size === 0) && baselines[0]);
  if (!failed) return [];
  const log = local.saveLog("mutation-baseline", failed.run.log);
  return [createStrengthFinding("mutation-baseline", incomplete?.run.exitStatus, log)];
}

/** Reports progress until the returned timer is cleared. */
function startProgressTimer(
  { session, selectPending }: MutationContext,
  results: MutantResults,
): NodeJS.Timeout {
  const total = selectPending(results).length;
  session.progress(MUTATION_PROGRESS.start(total));
  let reportedCount = 0;
  let first: { time: number; done: number } | undefined;
  return setInterval(() => {
    const done = total - selectPending(results).length;
    if (done <= reportedCount) return;
    reportedCount = done;
    first ??= { time: performance.now(), done };
    const secondsPerMutant =
      done > first.done ? (performance.now() - first.time) / 1000 / (done - first.done) : 0;
    session.progress(MUTATION_PROGRESS.progress(done, total, secondsPerMutant * (total - done)));
  }, PROGRESS_INTERVAL_MS);
}

async function runPhases(
  context: MutationContext,
  invocations: RunnerInvocation[],
  options: MutationOptions,
  results: MutationRun["results"],
): Promise<Verdict<MutationRun>> {
  const { session, candidates, selectPending } = context;
  const schemata = new SchemataPhase(invocations, results);
  if (!options.cold) await schemata.testMutants(context);
  const { hasFailures } = schemata;
  if (!hasFailures && results.size > 0 && selectPending(results).length === 0)
    return { findings: [], notes: [], result: { results, allPass: true } };

  const probed = candidates.filter((candidate) => hasFailures || !results.has(candidate));
  const baselines = await runBaselines(context, invocations, probed, options);
  const sourceReaders = baselines.flatMap((baseline) => baseline.sourceReaders);
  const notes = sourceReaders.map((test) => createStrengthFinding("reads-source", test));
  const findings = findBaselineErrors(session, baselines);
  if (findings.length > 0) return { findings, notes };
  const failing = baselines.flatMap((baseline) => baseline.failing);
  for (const test of failing)
    if (!sourceReaders.includes(test)) notes.push(createStrengthFinding("fails-unmutated", test));
  schemata.reconcileWithBaselines(baselines);
  await runIsolatedMutants(context, baselines, results);
  schemata.restoreSurvivors();
  return { findings, notes, result: { results, allPass: failing.length === 0 } };
}

/** Returns findings and no result if a baseline run prevented any mutant from running. */
export async function runMutants(
  session: Session,
  invocations: RunnerInvocation[],
  candidates: MutantCandidate[],
  options: MutationOptions,
): Promise<Verdict<MutationRun>> {
  const {
    jobs = os.availableParallelism(),
    tree = session.head,
    ignoredTests = [],
    selectPending = (results) => candidates.filter((candidate) => !results.has(candidate)),
  } = options;
  // A scratch copy always starts as the working tree. The runs treat `tree` as their head.
  const treeSession = { ...session, head: tree };
  const context = {
    session: treeSession,
    pool: await ScratchCopyPool.open(session),
    ranker: new TestFileRanker(treeSession),
    candidates,
    ignoredTests,
    jobs,
    selectPending,
  };
  const results: MutationRun["results"] = new Map();
  const timer = startProgressTimer(context, results);
  try {
    return await runPhases(context, invocations, options, results);
  } finally {
    clearInterval(timer);
    await context.pool.removeAll();
  }
}
