// Tests mutants with as few builds as possible. Those that get no result need a process each.
import type { RunnerInvocation } from "../../../runners/contract.ts";
import type { MutationContext } from "../context.ts";
import type { MutantCandidate, MutantResult } from "../plan.ts";
import { BuildError } from "./driver.ts";
import type { FileTrace } from "./file-trace.ts";
import { findSwitchSite, Schema } from "./schema.ts";
import { type SchemaListener, SchemaRun } from "./schema-run.ts";

/** A compiler may report only the errors of its first failing phase. */
const MAX_FAILED_BUILDS = 8;
/** A build also gets mutants that may be needed later, up to this many in all. */
const MIN_BUILD_SIZE = 200;

export interface SchemataResults {
  /** A mutant that was tried and needs a process of its own maps to undefined. */
  results: Map<MutantCandidate, MutantResult | undefined>;
  /** The tests that fail in a schema without a mutant. They were not run with one. */
  failures: FileTrace["failures"];
}

/** `listPending` returns the mutants with no final result. `onChange` follows each new result. */
export async function runSchemata(
  context: MutationContext,
  invocation: RunnerInvocation,
  { results, failures }: SchemataResults,
  {
    listPending,
    onChange,
  }: { listPending(): MutantCandidate[]; onChange(candidate: MutantCandidate): void },
): Promise<void> {
  const switchable = new Set(
    context.candidates.filter(
      (candidate) =>
        invocation.runner.mutantWorker?.sourcePattern.test(candidate.source.file) &&
        findSwitchSite(candidate),
    ),
  );
  // A compiler can also reject a copy for being one of several, as with two closure types. So these
  // are invalid only once their switch compiles without them, or has no other copy.
  const rejected = new Set<MutantCandidate>();
  const isUntried = (candidate: MutantCandidate): boolean =>
    switchable.has(candidate) && !results.has(candidate) && !rejected.has(candidate);
  const listener: SchemaListener = {
    listPending: () => listPending().filter(isUntried),
    onResult(candidate, result) {
      results.set(candidate, result);
      onChange(candidate);
    },
  };
  const settleRejected = (sites: Set<unknown>, result: MutantResult | undefined): void => {
    for (const candidate of rejected)
      if (sites.has(findSwitchSite(candidate)) && rejected.delete(candidate))
        listener.onResult(candidate, result);
  };
  const listSites = (candidates: Iterable<MutantCandidate>): Set<unknown> =>
    new Set([...candidates].map(findSwitchSite));
  for (let failedBuildCount = 0; failedBuildCount < MAX_FAILED_BUILDS;) {
    const pending = listener.listPending();
    if (pending.length === 0) return;
    const candidates = [...new Set([...pending, ...switchable.values().filter(isUntried)])];
    const schema = new Schema(candidates.slice(0, Math.max(MIN_BUILD_SIZE, pending.length)));
    const run = new SchemaRun(context, invocation, schema, listener);
    try {
      await run.testMutants();
      if (!run.hasOpened) return;
      settleRejected(listSites(schema.ids.keys()), { status: "invalid" });
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      failedBuildCount++;
      const { invalid, unswitchable } = schema.explainBuildErrors(error.messages);
      if (invalid.length + unswitchable.length === 0) return;
      for (const candidate of invalid.filter(isUntried)) rejected.add(candidate);
      settleRejected(listSites(unswitchable), undefined);
      const remainingSites = listSites(new Set(schema.ids.keys()).difference(rejected));
      settleRejected(listSites(invalid).difference(remainingSites), { status: "invalid" });
      for (const candidate of unswitchable.filter(isUntried))
        listener.onResult(candidate, undefined);
    } finally {
      failures.push(...run.traceStore.traces.values().flatMap((trace) => trace.failures));
    }
  }
}
