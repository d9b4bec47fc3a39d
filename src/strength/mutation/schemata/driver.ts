// Drives one mutant worker in one scratch copy: selects the mutant, limits the time, and removes
// what a run leaves behind.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Runner, RunnerInvocation } from "../../../runners/contract.ts";
import type { MutantWorker, TestSelection } from "../../../runners/mutant-worker.ts";
import { toProjectPath } from "../../../runners/results.ts";
import { ChangeDetector } from "../../../sandbox/change-detector.ts";
import type { ScratchCopy } from "../../../sandbox/scratch-copy.ts";
import type { Session } from "../../../session/session.ts";
import { removeTree } from "../../../system/cleanup.ts";
import { runInScratchCopy } from "../../scratch-run.ts";
import { MAX_MUTANT_MEMORY_BYTES } from "../limits.ts";
import { SchemaChannel } from "./channel.ts";
import { type Journal, listFailedTests } from "./journal.ts";
import type { Schema } from "./schema.ts";

/** Until a run has written to the copy, scanning it may take this fraction of the time. */
const SCAN_FRACTION = 0.1;

interface SchemaBuild {
  session: Session;
  invocation: RunnerInvocation;
  schema: Schema;
}

export interface RunSpec {
  selections: TestSelection[];
  timeoutSeconds: number;
  /** Defaults to no mutant. */
  mutantId?: number;
  /** True if the tests reach the mutant so often that a count cannot show an endless loop. */
  isUnlimited?: boolean;
  reloads?: boolean;
  warmUpFile?: string;
  runsAllTests?: boolean;
}

export interface WorkerRun {
  status: "passed" | "failed" | "timed-out" | "incomplete";
  journal: Journal;
  seconds: number;
  /** True if an earlier run may have left state in the process. */
  isProcessReused: boolean;
  /** That of the driver when the run started. */
  generation: number;
}

/** Thrown when the compiler rejects the schema. */
export class BuildError extends Error {
  readonly messages: string[];

  constructor(messages: string[]) {
    super("the mutant schema does not compile");
    this.messages = messages;
  }
}

function assertNoBuildErrors({ buildErrors }: Journal, { root }: ScratchCopy): void {
  const toProjectPaths = (message: string): string =>
    message.replaceAll(`${pathToFileURL(root).href}/`, " ").replaceAll(root + path.sep, " ");
  if (buildErrors.length > 0) throw new BuildError(buildErrors.map(toProjectPaths));
}

function hasRunSelection({ tests }: Journal, selections: TestSelection[]): boolean {
  const ids = new Set(tests.map(({ id }) => id));
  return selections.every(({ testIds }) => testIds?.every((id) => ids.has(id)) ?? true);
}

export class WorkerDriver {
  /** What was recorded while the worker opened. Its `files` are project paths. */
  readonly startup: Journal;
  readonly sharesState: boolean;
  readonly canWarmUp: boolean;
  /** Increases whenever state is discarded that may have affected the runs so far. */
  generation = 0;
  /** Awaited before each run. It may start runs of its own. */
  onBeforeRun: ((spec: RunSpec) => Promise<void>) | undefined;
  /** Includes what the runner builds or loads on first use. */
  firstRunSeconds = 0;
  readonly #worker: MutantWorker;
  readonly #copy: ScratchCopy;
  readonly #channel: SchemaChannel;
  readonly #unusedId: number;
  readonly #detector: ChangeDetector;
  readonly #tempEntries: Set<string>;
  #nextScanTime = 0;
  #hasSkippedScan = false;
  #hasWrittenFiles = false;
  #isProcessUsed = false;

  private constructor(
    worker: MutantWorker,
    copy: ScratchCopy,
    channel: SchemaChannel,
    { schema, invocation }: SchemaBuild,
    startup: Journal,
  ) {
    this.sharesState = invocation.runner.mutantWorker?.sharesState === true;
    this.canWarmUp = invocation.runner.mutantWorker?.canWarmUp === true;
    this.startup = startup;
    this.#worker = worker;
    this.#copy = copy;
    this.#channel = channel;
    this.#unusedId = schema.unusedId;
    this.#detector = new ChangeDetector(copy.root);
    this.#tempEntries = new Set(fs.readdirSync(copy.tempDirectory));
  }

  /** Builds `schema` in `copy`. Calls `useDriver` only if the runner's worker opens. */
  static async open(
    build: SchemaBuild,
    copy: ScratchCopy,
    useDriver: (driver: WorkerDriver) => Promise<void>,
  ): Promise<void> {
    const { session, invocation, schema } = build;
    const channel = new SchemaChannel(copy.cacheDirectory);
    const run: Runner["run"] = async (job) => {
      channel.selectMutant(schema.unusedId);
      const worker = await invocation.runner.mutantWorker?.open(job, channel.log);
      try {
        const startup = channel.takeJournal();
        assertNoBuildErrors(startup, copy);
        const files = [...new Set(startup.files.flatMap((file) => toProjectPath(job, file) ?? []))];
        if (worker)
          await useDriver(new WorkerDriver(worker, copy, channel, build, { ...startup, files }));
      } finally {
        await worker?.stop?.();
      }
      return { exitStatus: { kind: "exited", code: 0 }, report: undefined };
    };
    await runInScratchCopy(session, copy, {
      tree: schema.createTree(session.head, channel),
      invocation: { ...invocation, runner: { ...invocation.runner, run } },
      maxMemoryBytes: MAX_MUTANT_MEMORY_BYTES,
    });
  }

  #removeLeftovers(isForced: boolean): void {
    const { tempDirectory } = this.#copy;
    for (const name of fs.readdirSync(tempDirectory))
      if (!this.#tempEntries.has(name)) removeTree(path.join(tempDirectory, name));
    const startTime = performance.now();
    if (!isForced && startTime < this.#nextScanTime && !this.#detector.hasChangedDirectory()) {
      this.#hasSkippedScan = true;
      return;
    }
    const leftovers = this.#copy.removeLeftovers(this.#detector);
    if (this.#hasSkippedScan && leftovers.some(this.#detector.wasRecorded)) this.generation++;
    this.#hasSkippedScan = false;
    this.#hasWrittenFiles ||= leftovers.length > 0;
    this.#nextScanTime = this.#hasWrittenFiles
      ? 0
      : startTime + (performance.now() - startTime) / SCAN_FRACTION;
  }

  /** Builds or starts what `selections` need, with no mutant selected. */
  async #prepareWorker(selections: TestSelection[]): Promise<boolean> {
    const { tempDirectory } = this.#copy;
    this.#channel.selectMutant(this.#unusedId);
    let isPrepared = true;
    for (const { file } of selections)
      isPrepared &&= (await this.#worker.prepare?.(file)) !== false;
    const journal = this.#channel.takeJournal();
    if (!isPrepared) assertNoBuildErrors(journal, this.#copy);
    for (const name of fs.readdirSync(tempDirectory)) this.#tempEntries.add(name);
    return isPrepared;
  }

  async run(spec: RunSpec): Promise<WorkerRun> {
    const {
      selections,
      mutantId = this.#unusedId,
      reloads = false,
      warmUpFile,
      runsAllTests,
    } = spec;
    await this.onBeforeRun?.(spec);
    const [generation, isProcessReused] = [this.generation, this.#isProcessUsed];
    const prepareTime = performance.now();
    const isPrepared = await this.#prepareWorker(selections);
    this.#channel.selectMutant(mutantId, spec.isUnlimited);
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), spec.timeoutSeconds * 1000);
    const startTime = performance.now();
    const request = {
      selections,
      failFast: !runsAllTests,
      reloads,
      warmUpFile,
      signal: controller.signal,
    };
    const isComplete = await (isPrepared
      ? this.#worker.run(request)
      : Promise.resolve(false)
    ).finally(() => clearTimeout(timer));
    const seconds = (performance.now() - startTime) / 1000;
    this.firstRunSeconds ||= (performance.now() - prepareTime) / 1000;
    const journal = this.#channel.takeJournal();
    this.#isProcessUsed = this.sharesState && isComplete;
    if (this.sharesState && !isComplete) this.generation++;
    if (runsAllTests) assertNoBuildErrors(journal, this.#copy);
    this.#removeLeftovers(!isComplete || runsAllTests === true);
    const createRun = (status: WorkerRun["status"]): WorkerRun => ({
      status,
      journal,
      seconds,
      isProcessReused,
      generation,
    });
    if (!isComplete) return createRun(controller.signal.aborted ? "timed-out" : "incomplete");
    if (journal.hasError || listFailedTests(journal).length > 0) return createRun("failed");
    return createRun(hasRunSelection(journal, selections) ? "passed" : "incomplete");
  }

  /** Increases `generation` if a run has changed a file that later runs may have read. */
  finishSkippedScans(): void {
    if (this.#hasSkippedScan) this.#removeLeftovers(true);
  }

  /** Discards all state that earlier runs may have left. */
  async reset(): Promise<void> {
    this.generation++;
    this.#isProcessUsed = false;
    await this.#worker.stop?.();
    this.#removeLeftovers(true);
  }
}
