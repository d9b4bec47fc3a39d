// Combines what the schemata of each invocation showed into one result for each mutant.
import type { RunnerInvocation } from "../../../runners/contract.ts";
import { getTestKey } from "../../../runners/results.ts";
import type { MutationBaseline } from "../baseline.ts";
import type { MutationContext } from "../context.ts";
import type { IsolatedMutantResult } from "../isolated-runner.ts";
import type { MutantCandidate } from "../plan.ts";
import { isMutantUndetected } from "../results.ts";
import { runSchemata, type SchemataResults } from "./run-schemata.ts";

/** Whether the test, or every test of the file if it has no name, also fails in `baseline`. */
function failsInBaseline(
  { passing, failing }: MutationBaseline,
  { file, name }: SchemataResults["failures"][number],
): boolean {
  const key = getTestKey({ file, name: name ?? "" });
  return (
    failing.some((test) => test.file === file) &&
    !passing
      .values()
      .some(
        (other) =>
          other.startsWith(key) && (!name || /^(?:$| > |\[| #)/.test(other.slice(key.length))),
      )
  );
}

export class SchemataPhase {
  readonly #byInvocation: Map<RunnerInvocation, SchemataResults>;
  readonly #results: Map<MutantCandidate, IsolatedMutantResult>;

  /** Final results are written to `results`. */
  constructor(
    invocations: RunnerInvocation[],
    results: Map<MutantCandidate, IsolatedMutantResult>,
  ) {
    this.#byInvocation = new Map(
      invocations.map((invocation) => [invocation, { results: new Map(), failures: [] }]),
    );
    this.#results = results;
  }

  get hasFailures(): boolean {
    return this.#byInvocation.values().some(({ failures }) => failures.length > 0);
  }

  #updateResult(candidate: MutantCandidate): void {
    const all = [...this.#byInvocation.values()].map(({ results }) => results.get(candidate));
    const result =
      all.find((other) => other && !isMutantUndetected(other)) ??
      (all.includes(undefined)
        ? undefined
        : (all.find((other) => other?.status === "survived") ?? all[0]));
    if (result) this.#results.set(candidate, { ...result, isConfirmed: true });
    else this.#results.delete(candidate);
  }

  async testMutants(context: MutationContext): Promise<void> {
    for (const [invocation, results] of this.#byInvocation)
      await runSchemata(context, invocation, results, {
        listPending: () => context.selectPending(this.#results),
        onChange: (candidate) => this.#updateResult(candidate),
      });
  }

  /**
   * A test that fails only in a schema or a worker might kill the mutants that the others did not,
   * so those lose their results. The others are settled for the invocation of their baseline.
   */
  reconcileWithBaselines(baselines: MutationBaseline[]): void {
    for (const baseline of baselines) {
      const { results, failures } = this.#byInvocation.get(baseline.invocation) as SchemataResults;
      const hasRunAllTests = failures.every((failure) => failsInBaseline(baseline, failure));
      for (const [candidate, result] of results) {
        if (!result || !isMutantUndetected(result)) continue;
        if (hasRunAllTests) baseline.reachability.set(candidate, new Set());
        else results.delete(candidate);
        this.#updateResult(candidate);
      }
    }
  }

  /** A mutant that no remaining invocation reaches may have survived another. */
  restoreSurvivors(): void {
    for (const { results } of this.#byInvocation.values())
      for (const [candidate, result] of results)
        if (result?.status === "survived" && this.#results.get(candidate)?.status === "no-coverage")
          this.#results.set(candidate, result);
  }
}
