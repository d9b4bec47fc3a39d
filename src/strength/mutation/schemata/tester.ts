// Tests one mutant after another in one worker. A mutant whose result might differ from that of a
// new process gets none.
import { HIT_LIMITS } from "../../../syntax/instrumenter.ts";
import { FIRST_TIMEOUT, getTimeoutSeconds } from "../limits.ts";
import type { MutantCandidate, MutantResult } from "../plan.ts";
import type { WorkerDriver } from "./driver.ts";
import type { FileTrace } from "./file-trace.ts";
import { listFailedTests } from "./journal.ts";
import type { Kill } from "./kill-confirmer.ts";
import type { TraceStore } from "./trace-store.ts";

/** A mutant of code that runs on import can affect any test. These files run before the suite. */
const RELOADED_FILE_COUNT = 2;

/** A kill is not final until it is confirmed. */
export type MutantOutcome = { kill: Kill } | { result: MutantResult } | "unknown";

interface ActiveMutant {
  candidate: MutantCandidate;
  id: number;
  switchId: number;
  reloads: boolean;
}

export class MutantTester {
  readonly #driver: WorkerDriver;
  readonly #traces: TraceStore;

  constructor(driver: WorkerDriver, traces: TraceStore) {
    this.#driver = driver;
    this.#traces = traces;
  }

  /** Returns undefined if the tests pass, or if a test fails because others did not run first. */
  async #runTests(
    { candidate, id, switchId, reloads }: ActiveMutant,
    trace: FileTrace,
    testIds?: string[],
  ): Promise<MutantOutcome | undefined> {
    const spec = { ...trace.createRunSpec(testIds), reloads };
    const isUnlimited = trace.frequentSwitches.has(switchId);
    const mutantSpec = { ...spec, mutantId: id, isUnlimited };
    // A test can hang on what an earlier mutant left, so a timeout counts only in a new process.
    const quickSpec = {
      ...mutantSpec,
      timeoutSeconds: getTimeoutSeconds(FIRST_TIMEOUT, trace.seconds),
    };
    let run = await this.#driver.run(this.#driver.sharesState ? quickSpec : mutantSpec);
    if (run.status === "timed-out" && this.#driver.sharesState)
      run = await this.#driver.run(mutantSpec);
    const { generation } = run;
    if (!isUnlimited && run.journal.hitCounts.get(switchId) === HIT_LIMITS.endless)
      return {
        kill: { candidate, status: "timeout", trace, testId: undefined, reloads, generation },
      };
    if (run.status === "incomplete") return "unknown";
    if (run.status === "timed-out") {
      // System load may have increased.
      const control = await this.#driver.run(spec);
      const isSlowerWithMutant =
        control.status === "passed" &&
        getTimeoutSeconds(FIRST_TIMEOUT, control.seconds) < spec.timeoutSeconds;
      return isSlowerWithMutant ? { result: { status: "timeout" } } : "unknown";
    }
    if (run.status === "passed") {
      trace.recordDurations(run);
      // A cache outside the project can keep the tests from reaching the mutant again.
      const hitCount = run.journal.hits.get(switchId)?.length ?? 0;
      const isBypassed =
        this.#driver.sharesState && !testIds && hitCount < trace.getMinHitCount(switchId);
      return isBypassed ? "unknown" : undefined;
    }
    const [failed] = listFailedTests(run.journal);
    // An error outside any test may come from a timer of the previous mutant.
    if (!failed && run.isProcessReused && (await this.#driver.run(mutantSpec)).status !== "failed")
      return "unknown";
    if (failed && !trace.isKnownTest(failed)) return "unknown";
    if (testIds && !(failed && (await this.#traces.passesAlone(this.#driver, trace, failed.id))))
      return undefined;
    if (failed) trace.recordKill(candidate.source.file, candidate.line, failed.id);
    const status = failed?.outcome === "timeout" ? "timeout" : "killed";
    return {
      kill: { candidate, status, trace, testId: testIds && failed?.id, reloads, generation },
    };
  }

  /** Runs the likeliest files one at a time, and then the whole suite. */
  async #testWithReload(mutant: ActiveMutant): Promise<MutantOutcome> {
    const { candidate, id, switchId, reloads } = mutant;
    const traces: FileTrace[] = [];
    let runCount = 0;
    for await (const trace of this.#traces.iterateTraces(this.#driver, candidate)) {
      if (trace.isUnstable || trace.hasAmbiguousTests) return "unknown";
      if (!trace.hasPassingTests) continue;
      const isLikely = traces.push(trace) === 1 || trace.getHitCount(switchId) > 0;
      if (!isLikely || runCount++ >= RELOADED_FILE_COUNT) continue;
      const outcome = await this.#runTests(mutant, trace);
      if (outcome) return outcome;
    }
    if (traces.length === 1) return { result: { status: "survived" } };
    const suiteSpec = await this.#traces.getPassingSuiteSpec(this.#driver);
    if (!suiteSpec) return "unknown";
    const { status, journal, generation } = await this.#driver.run({ ...suiteSpec, mutantId: id });
    if (status === "passed") return { result: { status: "survived" } };
    const [failed] = listFailedTests(journal);
    const trace = failed && traces.find((other) => other.hasTest(failed.id));
    if (!trace) return "unknown";
    return { kill: { candidate, status: "killed", trace, testId: undefined, reloads, generation } };
  }

  async testMutant(
    candidate: MutantCandidate,
    ids: { id: number; switchId: number },
  ): Promise<MutantOutcome> {
    const { hits, earlyHits } = this.#driver.startup;
    const { switchId } = ids;
    const mutant = { candidate, ...ids, reloads: hits.has(switchId) };
    if (earlyHits.has(switchId)) return "unknown";
    if (mutant.reloads) return this.#testWithReload(mutant);
    const partlyRun: FileTrace[] = [];
    let [isReached, isDecidable, hasPassingTests] = [false, true, false];
    for await (const trace of this.#traces.iterateTraces(this.#driver, candidate)) {
      hasPassingTests ||= trace.hasPassingTests;
      if (trace.getHitCount(switchId) === 0) continue;
      isReached = true;
      isDecidable &&= !trace.isUnstable && !trace.hasAmbiguousTests;
      if (trace.isUnstable || !trace.hasPassingTests) continue;
      const { subsets, isExhaustive } = trace.planSubsets(
        switchId,
        candidate.source.file,
        candidate.line,
      );
      for (const testIds of isExhaustive ? subsets : [...subsets, undefined]) {
        const outcome = await this.#runTests(mutant, trace, testIds);
        if (outcome) return outcome;
      }
      if (isExhaustive) partlyRun.push(trace);
    }
    // A test that does not reach the mutant may use a value that an earlier test computed with it.
    for (const trace of partlyRun) {
      const outcome = await this.#runTests(mutant, trace);
      if (outcome) return outcome;
    }
    if (!isDecidable || !hasPassingTests) return "unknown";
    return { result: { status: isReached ? "survived" : "no-coverage" } };
  }
}
