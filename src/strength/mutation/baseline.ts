// Runs an invocation's tests without a mutant, as the baseline for mutation testing.
import { reformatSource } from "../../languages/coverage-probes.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestReport } from "../../runners/report.ts";
import { getTestKey, listFailures } from "../../runners/results.ts";
import type { ExecutionResult } from "../../sandbox/execute.ts";
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import type { Session } from "../../session/session.ts";
import { isSuccessExit } from "../../system/process.ts";
import { runInScratchCopy, type ScratchRunSpec } from "../scratch-run.ts";
import type { SourceText } from "../source.ts";
import type { MutantCandidate } from "./plan.ts";
import { instrumentWithProbes, type MutantReachability } from "./reachability.ts";

export interface TimedRun extends ExecutionResult {
  seconds: number;
}

export interface MutationBaseline {
  invocation: RunnerInvocation;
  run: TimedRun;
  /** The keys of the tests that pass. */
  passing: Set<string>;
  /** The test files that have a passing test. */
  files: string[];
  /** The tests that fail without a mutant, and so cannot kill one. */
  failing: { file: string; name?: string }[];
  /** The subset of `failing` that fails only when the source text changes. */
  sourceReaders: MutationBaseline["failing"];
  /** Empty if the probes changed the test results. */
  reachability: MutantReachability;
}

export interface BaselineOptions {
  cold?: boolean;
  /** A test may be written to read the source in a way that tolerates probes. */
  hasUntrustedTests?: boolean;
}

export async function runTimed(
  session: Session,
  copy: ScratchCopy,
  spec: ScratchRunSpec,
): Promise<TimedRun> {
  const startTime = performance.now();
  const run = await runInScratchCopy(session, copy, spec);
  return { ...run, seconds: (performance.now() - startTime) / 1000 };
}

export const getPassingTests = (report: TestReport | undefined): TestReport["tests"] =>
  report?.tests.filter(({ outcome }) => outcome === "passed" || outcome === "expected-failure") ??
  [];

export const isCleanRun = (run: ExecutionResult): boolean =>
  isSuccessExit(run.exitStatus) &&
  getPassingTests(run.report).length > 0 &&
  listFailures(run.report).length === 0;

function createBaseline(invocation: RunnerInvocation, run: TimedRun): MutationBaseline {
  const passes = getPassingTests(run.report);
  const flaky = run.report?.tests.filter(({ outcome }) => outcome === "flaky") ?? [];
  const files = [...new Set(passes.map(({ file }) => file))];
  const failing = [...listFailures(run.report), ...flaky];
  return {
    invocation,
    run,
    passing: new Set(passes.map(getTestKey)),
    files,
    failing,
    sourceReaders: [],
    reachability: new Map(),
  };
}

/** Treats `tests` as failing without a mutant, so that they kill none. */
export function ignoreTests(baseline: MutationBaseline, tests: TestId[]): MutationBaseline {
  return {
    ...baseline,
    passing: baseline.passing.difference(new Set(tests.map(getTestKey))),
    failing: [...baseline.failing, ...tests],
  };
}

const isConsistent = (variant: MutationBaseline, unmodified: MutationBaseline): boolean =>
  variant.run.report !== undefined &&
  isSuccessExit(variant.run.exitStatus) === isSuccessExit(unmodified.run.exitStatus) &&
  unmodified.passing.isSubsetOf(variant.passing);

/**
 * A test that fails when only comments and spacing change reads the source text, and would fail for
 * every mutant.
 */
async function excludeSourceReaders(
  session: Session,
  copy: ScratchCopy,
  unmodified: MutationBaseline,
  sources: SourceText[],
): Promise<MutationBaseline> {
  const { invocation } = unmodified;
  const tree = session.head.withChanges(
    sources.map((source) => [source.file, source.withText(reformatSource(source))]),
  );
  const commented = createBaseline(invocation, await runTimed(session, copy, { tree, invocation }));
  if (!commented.run.report || isConsistent(commented, unmodified)) return unmodified;
  const sourceReaders = commented.failing.filter(
    (failure) =>
      !unmodified.failing.some(({ file, name }) => file === failure.file && name === failure.name),
  );
  const passing = commented.passing.intersection(unmodified.passing);
  return {
    ...commented,
    passing,
    failing: [...unmodified.failing, ...sourceReaders],
    sourceReaders,
  };
}

/**
 * A clean run with probes is also the baseline. Otherwise its probe data is used only if it is
 * consistent with an unmodified run.
 */
export async function runMutationBaseline(
  session: Session,
  copy: ScratchCopy,
  invocation: RunnerInvocation,
  candidates: MutantCandidate[],
  { cold, hasUntrustedTests }: BaselineOptions,
): Promise<MutationBaseline> {
  const { head } = session;
  const probes = cold ? undefined : instrumentWithProbes(head, invocation, candidates);
  const probedBaseline =
    probes &&
    createBaseline(invocation, await runTimed(session, copy, { tree: probes.tree, invocation }));
  const unmodified =
    probedBaseline && isCleanRun(probedBaseline.run)
      ? probedBaseline
      : createBaseline(
          invocation,
          await runTimed(session, copy, { tree: head, invocation, retryWithGitHistory: true }),
        );
  const sources = [...new Set(candidates.map(({ source }) => source))];
  const isTextIndependent =
    !hasUntrustedTests &&
    probedBaseline &&
    isConsistent(probedBaseline, unmodified) &&
    sources.every(({ file }) => probes.files.has(file));
  const baseline =
    isTextIndependent || unmodified.passing.size === 0
      ? unmodified
      : await excludeSourceReaders(session, copy, unmodified, sources);
  return probedBaseline && isConsistent(probedBaseline, baseline)
    ? { ...baseline, reachability: probes.readReachability(copy.root, baseline.files) }
    : baseline;
}
