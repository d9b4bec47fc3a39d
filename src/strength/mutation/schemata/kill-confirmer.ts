// Holds back the kills of one worker until their tests pass without a mutant. A flaky test, or
// state that an earlier run left, would otherwise kill every mutant.
import type { MutantCandidate } from "../plan.ts";
import type { WorkerDriver } from "./driver.ts";
import type { FileTrace } from "./file-trace.ts";

/** A control run follows each of the first kills, and then each group of this many. */
const IMMEDIATE_CONTROL_COUNT = 3;
const KILLS_PER_CONTROL = 16;

export interface Kill {
  candidate: MutantCandidate;
  status: "killed" | "timeout";
  trace: FileTrace;
  /** The failed test, if it is known to pass alone. */
  testId: string | undefined;
  reloads: boolean;
  /** That of the driver when the test failed. */
  generation: number;
}

export interface KillListener {
  onConfirmed(kill: Kill): void;
  onUnconfirmed(kill: Kill): void;
  onFailedControl(trace: FileTrace): void;
}

export class KillConfirmer {
  readonly #driver: WorkerDriver;
  readonly #listener: KillListener;
  #pending: Kill[] = [];
  #killCount = 0;

  constructor(driver: WorkerDriver, listener: KillListener) {
    this.#driver = driver;
    this.#listener = listener;
    // Other tests could repair the state that caused a pending kill, before its control runs.
    let lastSelection = "";
    if (driver.sharesState)
      driver.onBeforeRun = async ({ selections }) => {
        const selection = JSON.stringify(selections);
        if (selection !== lastSelection) await this.confirmPendingKills();
        lastSelection = selection;
      };
  }

  async addKill(kill: Kill): Promise<void> {
    this.#pending.push(kill);
    if (++this.#killCount <= IMMEDIATE_CONTROL_COUNT || this.#pending.length >= KILLS_PER_CONTROL)
      await this.confirmPendingKills();
  }

  /** Returns the files of `kills` whose killing tests fail without a mutant. */
  async findFailingFiles(kills: Kill[]): Promise<Set<FileTrace>> {
    const failing = new Set<FileTrace>();
    for (const [trace, fileKills] of Map.groupBy(kills, (kill) => kill.trace))
      for (const [reloads, group] of Map.groupBy(fileKills, (kill) => kill.reloads)) {
        const testIds = group.flatMap(({ testId }) => testId ?? []);
        const spec = trace.createRunSpec(
          testIds.length < group.length ? undefined : [...new Set(testIds)],
        );
        const run = await this.#driver.run({ ...spec, reloads });
        trace.recordDurations(run);
        if (run.status !== "passed") failing.add(trace);
      }
    return failing;
  }

  async confirmPendingKills(): Promise<void> {
    if (this.#pending.length > 0) this.#driver.finishSkippedScans();
    const { generation } = this.#driver;
    // A new process says nothing about the state of the one in which a test failed.
    const { lost = [], current = [] } = Object.groupBy(this.#pending.splice(0), (kill) =>
      kill.generation !== generation ? "lost" : "current",
    );
    const failing = await this.findFailingFiles(current);
    if (failing.size > 0) await this.#driver.reset();
    for (const trace of failing) this.#listener.onFailedControl(trace);
    for (const kill of lost) this.#listener.onUnconfirmed(kill);
    for (const kill of current)
      if (failing.size === 0) this.#listener.onConfirmed(kill);
      else this.#listener.onUnconfirmed(kill);
  }
}
