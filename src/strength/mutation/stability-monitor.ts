// Detects tests that fail without a mutant, because they are flaky or share a resource with the
// tests in another scratch copy. Their failures would otherwise count as kills.
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import type { Session } from "../../session/session.ts";
import { type MutationBaseline, runTimed } from "./baseline.ts";
import { classifyMutantRun } from "./classify-run.ts";

/** A run without a mutant follows each of the first kills, and then one kill in this many. */
const KILLS_PER_CONTROL = 4;

export class StabilityMonitor {
  /** True once a test that passed in the baseline has failed without a mutant. */
  isUnstable = false;
  readonly #session: Session;
  /** The test files of the runs that killed a mutant. Undefined stands for all files. */
  readonly #killingFiles = new Map<MutationBaseline, string[] | undefined>();
  #killCount = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  async #runControl(
    copy: ScratchCopy,
    baseline: MutationBaseline,
    files: string[] | undefined,
  ): Promise<boolean> {
    const spec = { tree: this.#session.head, invocation: baseline.invocation, files };
    const run = await runTimed(this.#session, copy, spec);
    const hasPassed = classifyMutantRun(baseline, run, "").status === "survived";
    if (!hasPassed) this.isUnstable = true;
    return hasPassed;
  }

  /** `files` are the test files of the run in `copy` that killed a mutant. */
  async recordKill(
    copy: ScratchCopy,
    baseline: MutationBaseline,
    files: string[] | undefined,
  ): Promise<void> {
    const previous = this.#killingFiles.getOrInsert(baseline, []);
    this.#killingFiles.set(baseline, previous && files && [...new Set([...previous, ...files])]);
    const count = ++this.#killCount;
    if (!this.isUnstable && (count < KILLS_PER_CONTROL || count % KILLS_PER_CONTROL === 0))
      await this.#runControl(copy, baseline, files);
  }

  /** Runs the tests that killed a mutant, without one. Returns true if they pass. */
  async runKillingTests(copy: ScratchCopy): Promise<boolean> {
    for (const [baseline, files] of this.#killingFiles)
      if (!(await this.#runControl(copy, baseline, files))) return false;
    return true;
  }
}
