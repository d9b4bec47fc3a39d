// A mutant worker whose process stays alive between runs. A request is a file, because pipes fail
// in agent sandboxes. The probe deletes it when the run is complete.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeAtomically } from "../system/files.ts";
import type { RunnerJob } from "./contract.ts";
import type { MutantWorker, WorkerRequest } from "./mutant-worker.ts";

/** Polling adds at most this fraction to the duration of a run. */
const POLL_FRACTION = 0.05;
const MAX_POLL_MS = 50;

/** Starts the runner through `job.exec`, and resolves when it exits. */
type StartRunner = (job: RunnerJob) => Promise<unknown>;

export class ResidentWorker implements MutantWorker {
  readonly #job: RunnerJob;
  readonly #journal: string;
  readonly #startRunner: StartRunner;
  readonly #requestFile: string;
  #process: { controller: AbortController; exited: Promise<unknown> } | undefined;

  constructor(job: RunnerJob, journal: string, startRunner: StartRunner) {
    this.#job = job;
    this.#journal = journal;
    this.#startRunner = startRunner;
    this.#requestFile = path.join(fs.mkdtempSync(path.join(job.workDirectory, "w-")), "request");
  }

  static async open(
    ...parameters: ConstructorParameters<typeof ResidentWorker>
  ): Promise<ResidentWorker | undefined> {
    const worker = new ResidentWorker(...parameters);
    return (await worker.prepare()) ? worker : undefined;
  }

  async #waitForDeletion(file: string, signal: AbortSignal): Promise<boolean> {
    const startTime = performance.now();
    const exitSignal = this.#process?.controller.signal;
    while (fs.existsSync(file) && exitSignal?.aborted === false && !signal.aborted)
      await sleep(Math.min(MAX_POLL_MS, 1 + POLL_FRACTION * (performance.now() - startTime)));
    if (!fs.existsSync(file)) return true;
    await this.stop();
    fs.rmSync(file, { force: true });
    return false;
  }

  /** The probe deletes the first, empty request when it is ready. */
  async prepare(): Promise<boolean> {
    if (this.#process) {
      const isRunning = !this.#process.controller.signal.aborted;
      // The caller must learn that the process has exited between two runs.
      if (!isRunning) await this.stop();
      return isRunning;
    }
    const [job, controller] = [this.#job, new AbortController()];
    const probeEnv = { RGR_JOURNAL: this.#journal, RGR_REQUEST: this.#requestFile };
    const exec: RunnerJob["exec"] = (argv, options) =>
      job.exec(argv, {
        ...options,
        env: { ...options?.env, ...probeEnv },
        log: os.devNull,
        signal: controller.signal,
      });
    fs.writeFileSync(this.#requestFile, "");
    const exited = this.#startRunner({ ...job, exec }).finally(() => controller.abort());
    // `stop` rethrows the error.
    exited.catch(() => {});
    this.#process = { controller, exited };
    return this.#waitForDeletion(this.#requestFile, AbortSignal.timeout(job.timeoutSeconds * 1000));
  }

  /** The first line of a request has the options. Each other line is a file with its test ids. */
  run({ selections, failFast, reloads, warmUpFile, signal }: WorkerRequest): Promise<boolean> {
    const lines = selections.map(({ file, testIds = [] }) =>
      [path.join(this.#job.root, file), ...testIds].join("\t"),
    );
    const options = [
      Number(failFast),
      ...(warmUpFile ? [path.join(this.#job.root, warmUpFile)] : []),
    ];
    const file = this.#requestFile + (reloads ? "-reload" : "");
    writeAtomically(file, [options.join("\t"), ...lines].join("\n"), path.dirname(file));
    return this.#waitForDeletion(file, signal);
  }

  async stop(): Promise<void> {
    const { controller, exited } = this.#process ?? {};
    this.#process = undefined;
    controller?.abort();
    await exited;
  }
}
