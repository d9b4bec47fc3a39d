// Tests one mutant in new processes: first on the most likely test file, then on all that can reach
// it.

import { getLanguage } from "../../languages/registry.ts";
import { getInvocationKey } from "../../project/suites.ts";
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import type { Session } from "../../session/session.ts";
import { removeTree } from "../../system/cleanup.ts";
import { decodeUtf8, readHeadAndTail } from "../../system/files.ts";
import { type MutationBaseline, runTimed, type TimedRun } from "./baseline.ts";
import { classifyMutantRun } from "./classify-run.ts";
import {
  FIRST_TIMEOUT,
  getTimeoutSeconds,
  MAX_MUTANT_MEMORY_BYTES,
  RETRY_TIMEOUT,
  type TimeoutRule,
} from "./limits.ts";
import { createMutatedTree, type MutantCandidate, type MutantResult } from "./plan.ts";
import { getReachingFiles } from "./reachability.ts";
import { StabilityMonitor } from "./stability-monitor.ts";
import type { TestFileRanker } from "./test-ranker.ts";

const PORT_CONFLICT = /EADDRINUSE|address already in use|port \d+ in use/i;
const LOG_BYTES_AT_EACH_END = 64 * 1024;

export interface IsolatedMutantResult extends MutantResult {
  /**
   * Tests in another copy may have caused the failure, so the result is valid only if the mutant
   * ran alone.
   */
  hasPortConflict?: boolean;
  /** The kill recurred with no other tests running. */
  isConfirmed?: boolean;
}

export const isMutantReached = (
  { reachability, passing }: MutationBaseline,
  candidate: MutantCandidate,
): boolean => passing.size > 0 && reachability.get(candidate)?.size !== 0;

/**
 * The signal may be external, such as an out-of-memory kill. A wrapper such as npx turns a signal
 * into an exit code above 128.
 */
const isKilledBySignal = ({ exitStatus }: TimedRun): boolean =>
  exitStatus.kind === "killed" || (exitStatus.kind === "exited" && exitStatus.code > 128);

export class IsolatedMutantRunner {
  readonly stability: StabilityMonitor;
  readonly #session: Session;
  readonly #baselines: MutationBaseline[];
  readonly #ranker: TestFileRanker;
  readonly #controls = new Map<string, Promise<TimedRun>>();

  constructor(session: Session, baselines: MutationBaseline[], ranker: TestFileRanker) {
    this.stability = new StabilityMonitor(session);
    this.#session = session;
    this.#baselines = baselines;
    this.#ranker = ranker;
  }

  /** Runs `file` without a mutant, to check that it passes in isolation. */
  #runControl(
    copy: ScratchCopy,
    { invocation }: MutationBaseline,
    file: string,
  ): Promise<TimedRun> {
    const key = `${getInvocationKey(invocation)}\0${file}`;
    const control =
      this.#controls.get(key) ??
      runTimed(this.#session, copy, { tree: this.#session.head, invocation, files: [file] });
    this.#controls.set(key, control);
    return control;
  }

  async #runAttempt(
    copy: ScratchCopy,
    baseline: MutationBaseline,
    candidate: MutantCandidate,
    seconds: number,
    files?: string[],
  ): Promise<IsolatedMutantResult> {
    const session = this.#session;
    // A test that fails in the baseline would stop the run before the other tests.
    const invocation = {
      ...baseline.invocation,
      failFast: baseline.failing.every((failed) => files?.includes(failed.file) === false),
    };
    const { file } = candidate.source;
    const runWithTimeout = async (
      rule: TimeoutRule,
      baselineSeconds: number,
    ): Promise<IsolatedMutantResult> => {
      // The run without a mutant may have needed no compilation.
      const timeoutSeconds = getTimeoutSeconds(
        rule,
        Math.max(baselineSeconds, getLanguage(file)?.isCompiled ? baseline.run.seconds : 0),
      );
      const spec = {
        tree: createMutatedTree(session.head, candidate),
        invocation,
        files,
        timeoutSeconds,
        maxMemoryBytes: MAX_MUTANT_MEMORY_BYTES,
      };
      const first = await runTimed(session, copy, spec);
      const run = isKilledBySignal(first) ? await runTimed(session, copy, spec) : first;
      const { status, killer } = classifyMutantRun(baseline, run, file);
      const hasPortConflict =
        status !== "survived" &&
        PORT_CONFLICT.test(decodeUtf8(readHeadAndTail(run.log, LOG_BYTES_AT_EACH_END)));
      // An infinite loop that prints can fill the disk.
      removeTree(run.log);
      if (killer) this.#ranker.recordKill(candidate, killer);
      const ranAlone = invocation.runner.isolatesFiles || (files ?? baseline.files).length === 1;
      return { status, killer: ranAlone ? killer : undefined, hasPortConflict };
    };
    let result = await runWithTimeout(FIRST_TIMEOUT, seconds);
    // System load may have increased, so the duration without a mutant is remeasured until it no
    // longer explains the timeout.
    for (let baselineSeconds = 0; result.status === "timeout";) {
      const controlRun = await runTimed(session, copy, {
        tree: session.head,
        invocation,
        files,
        maxMemoryBytes: MAX_MUTANT_MEMORY_BYTES,
      });
      // The tests exceed a limit with no mutant too.
      if (controlRun.exitStatus.kind === "timed-out") return { status: "invalid" };
      if (baselineSeconds > 0 && controlRun.seconds < 2 * baselineSeconds) break;
      baselineSeconds = Math.max(seconds, controlRun.seconds);
      result = await runWithTimeout(RETRY_TIMEOUT, baselineSeconds);
    }
    if (result.status === "killed") await this.stability.recordKill(copy, baseline, files);
    return result;
  }

  async #runAgainstBaseline(
    copy: ScratchCopy,
    baseline: MutationBaseline,
    candidate: MutantCandidate,
  ): Promise<IsolatedMutantResult> {
    const [topTestFile] =
      baseline.files.length > 1 ? this.#ranker.rankTestFiles(baseline, candidate) : [];
    const reachingFiles = baseline.invocation.runner.isolatesFiles
      ? getReachingFiles(baseline.reachability, candidate)
      : undefined;
    const control = topTestFile && (await this.#runControl(copy, baseline, topTestFile));
    if (
      control &&
      classifyMutantRun(baseline, control, candidate.source.file).status === "survived"
    ) {
      const result = await this.#runAttempt(copy, baseline, candidate, control.seconds, [
        topTestFile,
      ]);
      if (result.status === "killed" || result.status === "timeout" || reachingFiles?.length === 1)
        return result;
    }
    return this.#runAttempt(copy, baseline, candidate, baseline.run.seconds, reachingFiles);
  }

  async runMutant(copy: ScratchCopy, candidate: MutantCandidate): Promise<IsolatedMutantResult> {
    const getLanguageAffinity = ({ invocation }: MutationBaseline): number =>
      Number(invocation.runner.language.test(candidate.source.file));
    const reachingBaselines = this.#baselines.filter((baseline) =>
      isMutantReached(baseline, candidate),
    );
    for (const baseline of reachingBaselines.sort(
      (a, b) => getLanguageAffinity(b) - getLanguageAffinity(a),
    )) {
      const result = await this.#runAgainstBaseline(copy, baseline, candidate);
      if (result.status !== "survived") return result;
    }
    return { status: reachingBaselines.length > 0 ? "survived" : "no-coverage" };
  }
}
