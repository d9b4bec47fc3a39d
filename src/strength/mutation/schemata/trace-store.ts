// The traces of one build, shared by its workers. A file is traced only when a mutant has survived
// the files that are more likely to kill it.
import { getTimeoutSeconds, RETRY_TIMEOUT } from "../limits.ts";
import type { MutantCandidate } from "../plan.ts";
import type { TestFileRanker } from "../test-ranker.ts";
import type { RunSpec, WorkerDriver } from "./driver.ts";
import { FileTrace } from "./file-trace.ts";

export class TraceStore {
  readonly traces = new Map<string, FileTrace>();
  readonly #pendingTraces = new Map<string, Promise<FileTrace>>();
  readonly #independentTests = new Set<string>();
  #suiteSpec: Promise<RunSpec | undefined> | undefined;
  readonly #ranker: TestFileRanker;
  readonly #getIgnoredNames: (file: string) => string[];
  readonly #timeoutSeconds: number;

  constructor(
    ranker: TestFileRanker,
    getIgnoredNames: (file: string) => string[],
    timeoutSeconds: number,
  ) {
    this.#ranker = ranker;
    this.#getIgnoredNames = getIgnoredNames;
    this.#timeoutSeconds = timeoutSeconds;
  }

  async #recordTrace(driver: WorkerDriver, file: string): Promise<FileTrace> {
    const trace = await FileTrace.record(
      driver,
      file,
      this.#getIgnoredNames(file),
      this.#timeoutSeconds,
    );
    this.traces.set(file, trace);
    return trace;
  }

  /** Yields the most likely killer first, and last the files that another worker is tracing. */
  async *iterateTraces(
    driver: WorkerDriver,
    candidate: MutantCandidate,
  ): AsyncGenerator<FileTrace> {
    const { files } = driver.startup;
    const inOtherWorkers: Promise<FileTrace>[] = [];
    for (const file of this.#ranker.sortTestFiles(candidate, files)) {
      const pendingTrace = this.#pendingTraces.get(file);
      if (pendingTrace && !this.traces.has(file)) inOtherWorkers.push(pendingTrace);
      else
        yield await this.#pendingTraces.getOrInsertComputed(file, () =>
          this.#recordTrace(driver, file),
        );
    }
    yield* inOtherWorkers;
  }

  /** Whether the test passes without a mutant and without the other tests of its file. */
  async passesAlone(driver: WorkerDriver, trace: FileTrace, testId: string): Promise<boolean> {
    const key = `${trace.file}\0${testId}`;
    if (this.#independentTests.has(key)) return true;
    const run = await driver.run(trace.createRunSpec([testId]));
    trace.recordDurations(run);
    if (run.status === "passed") this.#independentTests.add(key);
    else trace.isOrderDependent = true;
    return run.status === "passed";
  }

  /** Returns a reloading run of all traced files, or undefined if it fails without a mutant. */
  getPassingSuiteSpec(driver: WorkerDriver): Promise<RunSpec | undefined> {
    const traces = driver.startup.files
      .flatMap((file) => this.traces.get(file) ?? [])
      .filter(({ hasPassingTests }) => hasPassingTests);
    const seconds = traces.reduce((sum, trace) => sum + trace.seconds, 0);
    const spec = {
      selections: traces.map((trace) => trace.selectTests()),
      timeoutSeconds: getTimeoutSeconds(RETRY_TIMEOUT, seconds),
      reloads: true,
    };
    if (traces.length === 0) return Promise.resolve(undefined);
    this.#suiteSpec ??= driver
      .run(spec)
      .then(({ status }) => (status === "passed" ? spec : undefined));
    return this.#suiteSpec;
  }
}
