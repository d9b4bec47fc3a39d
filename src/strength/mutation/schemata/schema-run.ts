// Tests the mutants of one schema, in as many workers as are worth their start-up time.
import type { RunnerInvocation } from "../../../runners/contract.ts";
import type { ScratchCopy } from "../../../sandbox/scratch-copy.ts";
import type { Session } from "../../../session/session.ts";
import type { MutationContext } from "../context.ts";
import type { MutantCandidate, MutantResult } from "../plan.ts";
import { WorkerDriver } from "./driver.ts";
import type { FileTrace } from "./file-trace.ts";
import { type Kill, KillConfirmer } from "./kill-confirmer.ts";
import type { Schema } from "./schema.ts";
import { MutantTester } from "./tester.ts";
import { TraceStore } from "./trace-store.ts";

/** A runtime may never free the modules that it has reloaded. */
const MUTANTS_PER_PROCESS = 400;
/** A worker is added if each has this many times its start-up time in work left. */
const MIN_WORK_PER_STARTUP = 2;
/** The first mutants include compilation and most traces, so they do not predict the others. */
const WARM_UP_MUTANT_COUNT = 3;

export interface SchemaListener {
  /**
   * `result` is undefined if the mutant needs a process of its own. It replaces any earlier one.
   */
  onResult(candidate: MutantCandidate, result: MutantResult | undefined): void;
  /** The mutants that still need a result from this invocation, in the order to run them. */
  listPending(): MutantCandidate[];
}

export class SchemaRun {
  readonly session: Session;
  readonly invocation: RunnerInvocation;
  readonly schema: Schema;
  readonly traceStore: TraceStore;
  hasOpened = false;
  readonly #context: MutationContext;
  readonly #listener: SchemaListener;
  /** The mutants that are running, or whose kill is not confirmed yet. */
  readonly #active = new Set<MutantCandidate>();
  readonly #filesWithFailedControl = new Set<FileTrace>();
  readonly #kills: Kill[] = [];
  readonly #workers: Promise<void>[] = [];
  readonly #idleConfirmers: KillConfirmer[] = [];
  #busyCount = 0;
  #isAborted = false;
  readonly #finished = Promise.withResolvers<void>();

  constructor(
    context: MutationContext,
    invocation: RunnerInvocation,
    schema: Schema,
    listener: SchemaListener,
  ) {
    const { session, ranker, ignoredTests } = context;
    this.session = session;
    this.invocation = invocation;
    this.schema = schema;
    // A worker may run all doctests under a name that is no file's.
    const getIgnoredNames = (file: string): string[] =>
      ignoredTests
        .filter((test) => (session.head.has(file) ? test.file === file : "isDoctest" in test))
        .map(({ name }) => name);
    this.traceStore = new TraceStore(ranker, getIgnoredNames, session.timeoutSeconds);
    this.#context = context;
    this.#listener = listener;
  }

  #listQueue(): MutantCandidate[] {
    const isQueued = (candidate: MutantCandidate): boolean =>
      this.schema.ids.has(candidate) && !this.#active.has(candidate);
    return this.#isAborted ? [] : this.#listener.listPending().filter(isQueued);
  }

  #finishMutant(candidate: MutantCandidate, result: MutantResult | undefined): void {
    this.#active.delete(candidate);
    this.#listener.onResult(candidate, result);
  }

  #markUnstable(trace: FileTrace): void {
    trace.isUnstable = true;
    for (const kill of this.#kills)
      if (kill.trace === trace) this.#listener.onResult(kill.candidate, undefined);
  }

  #createConfirmer(driver: WorkerDriver): KillConfirmer {
    return new KillConfirmer(driver, {
      onConfirmed: (kill) => {
        const { candidate, status, trace } = kill;
        const killer =
          status === "killed" && this.session.head.has(trace.file) ? trace.file : undefined;
        if (killer) this.#context.ranker.recordKill(candidate, killer);
        this.#kills.push(kill);
        this.#finishMutant(candidate, trace.isUnstable ? undefined : { status, killer });
      },
      onUnconfirmed: ({ candidate }) => this.#active.delete(candidate),
      // The first failure may be due to what a mutant left behind.
      onFailedControl: (trace) => {
        if (this.#filesWithFailedControl.has(trace)) this.#markUnstable(trace);
        this.#filesWithFailedControl.add(trace);
      },
    });
  }

  #addWorkerIfWorthwhile(remainingSeconds: number, startupSeconds: number): void {
    const { pool, jobs } = this.#context;
    const count = this.#workers.length;
    if (
      count < jobs &&
      remainingSeconds / count > MIN_WORK_PER_STARTUP * (startupSeconds + pool.secondsPerCopy)
    )
      this.#startWorker(pool.getCopy(count));
  }

  async #processQueue(
    driver: WorkerDriver,
    confirmer: KillConfirmer,
    startupSeconds: number,
  ): Promise<void> {
    const tester = new MutantTester(driver, this.traceStore);
    let warmTime = 0;
    for (let count = 0; ; count++) {
      if (this.#listQueue().length === 0) await confirmer.confirmPendingKills();
      const [candidate, ...remaining] = this.#listQueue();
      const ids = candidate && this.schema.ids.get(candidate);
      if (!candidate || !ids) return;
      const warmCount = count - WARM_UP_MUTANT_COUNT;
      if (warmCount === 0) warmTime = performance.now();
      if (warmCount >= WARM_UP_MUTANT_COUNT)
        this.#addWorkerIfWorthwhile(
          (((performance.now() - warmTime) / 1000) * remaining.length) / warmCount,
          startupSeconds + driver.firstRunSeconds,
        );
      this.#active.add(candidate);
      const outcome = await tester.testMutant(candidate, ids);
      if (outcome === "unknown") this.#finishMutant(candidate, undefined);
      else if ("kill" in outcome) await confirmer.addKill(outcome.kill);
      else this.#finishMutant(candidate, outcome.result);
      if (!driver.sharesState || (count + 1) % MUTANTS_PER_PROCESS !== 0) continue;
      await confirmer.confirmPendingKills();
      await driver.reset();
    }
  }

  /** Runs that start together are the most likely to conflict, as over a port or a database. */
  async #checkConcurrentRuns(): Promise<void> {
    if (this.#idleConfirmers.length < 2 || this.#isAborted) return;
    const runs = this.#idleConfirmers.map((confirmer) => confirmer.findFailingFiles(this.#kills));
    for (const failing of await Promise.all(runs))
      for (const trace of failing) this.#markUnstable(trace);
  }

  #startWorker(copy: Promise<ScratchCopy>): void {
    const startTime = performance.now();
    let isBusy = true;
    this.#busyCount++;
    const markIdle = (): void => {
      if (isBusy && --this.#busyCount === 0) this.#finished.resolve(this.#checkConcurrentRuns());
      isBusy = false;
    };
    const useDriver = async (driver: WorkerDriver): Promise<void> => {
      // The copy repeats a run that turns out to need git history. The baseline does that here.
      if (!isBusy) return;
      this.hasOpened = true;
      const confirmer = this.#createConfirmer(driver);
      await this.#processQueue(driver, confirmer, (performance.now() - startTime) / 1000);
      this.#idleConfirmers.push(confirmer);
      markIdle();
      await this.#finished.promise;
    };
    const worker = copy.then((readyCopy) => WorkerDriver.open(this, readyCopy, useDriver));
    worker.then(markIdle, () => {
      this.#isAborted = true;
      markIdle();
    });
    this.#workers.push(worker);
  }

  /** Throws a BuildError if the schema does not compile. The confirmed results remain valid. */
  async testMutants(): Promise<void> {
    this.#startWorker(this.#context.pool.getCopy(0));
    await this.#finished.promise.catch(() => {});
    for (const outcome of await Promise.allSettled(this.#workers))
      if (outcome.status === "rejected") throw outcome.reason;
  }
}
