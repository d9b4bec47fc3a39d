// What one test file does without a mutant: which tests pass, what they reach and how long they
// take. It decides which of the tests to run for a mutant.
import type { TestSelection } from "../../../runners/mutant-worker.ts";
import { getTimeoutSeconds, RETRY_TIMEOUT } from "../limits.ts";
import type { RunSpec, WorkerDriver, WorkerRun } from "./driver.ts";
import { type JournalTest, listFailedTests } from "./journal.ts";

/** A subset of the tests gets its own run only if that takes at most this fraction of the time. */
const MAX_SUBSET_FRACTION = 0.5;
/** A faster file is not worth one process per test, to learn what each reaches. */
const MIN_SPLIT_SECONDS = 0.3;

const sumSeconds = (tests: JournalTest[]): number =>
  tests.reduce((sum, { seconds }) => sum + seconds, 0);

export class FileTrace {
  readonly file: string;
  readonly seconds: number;
  /** The tests that fail, with no name if the file fails as a whole. */
  readonly failures: { file: string; name?: string }[];
  /** True if a test of this file that does not count cannot be told from one that does. */
  readonly hasAmbiguousTests: boolean = false;
  readonly frequentSwitches: Set<number>;
  /** True once a test has failed without the tests before it. */
  isOrderDependent = false;
  /** True once the tests have repeatedly failed without a mutant. */
  isUnstable = false;
  /** The tests that can kill a mutant. */
  readonly #tests = new Map<string, JournalTest>();
  readonly #hasExcludedTests: boolean;
  #warmUpFile: string | undefined;
  #hits: Map<number, (string | undefined)[]>;
  #overheadSeconds: number;
  readonly #kills: { source: string; line: number; testId: string }[] = [];

  private constructor(file: string, { status, journal, seconds }: WorkerRun, ignored: Set<string>) {
    this.file = file;
    this.seconds = seconds;
    this.#hits = journal.hits;
    this.frequentSwitches = new Set(journal.hitCounts.keys());
    this.#overheadSeconds = Math.max(0, seconds - sumSeconds(journal.tests));
    const isBroken = journal.hasError || status === "timed-out" || status === "incomplete";
    const failed = listFailedTests(journal);
    this.failures = isBroken ? [{ file }] : failed.map(({ name }) => ({ file, name }));
    const unmatched = new Set(ignored);
    const excludedIds = new Set(failed.map(({ id }) => id));
    for (const { id, name } of journal.tests) {
      const leafNames = journal.subtestNames.get(id) ?? [name];
      const names = [name, ...leafNames];
      for (const matched of names) unmatched.delete(matched);
      if (!names.some((other) => ignored.has(other))) continue;
      excludedIds.add(id);
      this.hasAmbiguousTests ||= !leafNames.every((leafName) => ignored.has(leafName));
    }
    this.hasAmbiguousTests ||= unmatched.size > 0;
    this.#hasExcludedTests = excludedIds.size > 0;
    for (const test of isBroken || unmatched.size > 0 ? [] : journal.tests)
      if (test.outcome === "passed" && !excludedIds.has(test.id)) this.#tests.set(test.id, test);
  }

  static async record(
    driver: WorkerDriver,
    file: string,
    ignoredNames: string[],
    timeoutSeconds: number,
  ): Promise<FileTrace> {
    const spec = { selections: [{ file }], timeoutSeconds, runsAllTests: true };
    let run = await driver.run(spec);
    // An earlier run may have left the state that fails it.
    if (run.status === "failed" && run.isProcessReused) {
      await driver.reset();
      run = await driver.run(spec);
    }
    const [firstFile] = driver.startup.files;
    const needsWarmUp = run.status === "failed" && driver.canWarmUp && file !== firstFile;
    if (needsWarmUp) run = await driver.run({ ...spec, warmUpFile: firstFile });
    const trace = new FileTrace(file, run, new Set(ignoredNames));
    if (needsWarmUp) trace.#warmUpFile = firstFile;
    const { hits, marksTests, tests } = run.journal;
    if (
      hits.size > 0 &&
      !marksTests &&
      sumSeconds(tests) > MIN_SPLIT_SECONDS &&
      trace.#tests.size > 1
    )
      await trace.#recordEachTest(driver);
    return trace;
  }

  /** Gives up if the start of a process takes most of the time. */
  async #recordEachTest(driver: WorkerDriver): Promise<void> {
    const hits = new Map<number, (string | undefined)[]>();
    const startupSeconds: number[] = [];
    for (const test of this.#tests.values()) {
      const run = await driver.run(this.createRunSpec([test.id]));
      startupSeconds.push(run.seconds - sumSeconds(run.journal.tests));
      const minStartupSeconds = Math.min(...startupSeconds);
      if (run.status !== "passed" || minStartupSeconds * this.#tests.size > 2 * this.seconds)
        return;
      this.recordDurations(run);
      for (const switchId of run.journal.hits.keys()) hits.getOrInsert(switchId, []).push(test.id);
    }
    this.#hits = new Map([...this.#hits, ...hits]);
  }

  get hasPassingTests(): boolean {
    return this.#tests.size > 0;
  }

  hasTest(testId: string): boolean {
    return this.#tests.has(testId);
  }

  getHitCount(switchId: number): number {
    return this.#hits.get(switchId)?.length ?? 0;
  }

  /** The number of times that a run of `selectTests()` is sure to log `switchId`. */
  getMinHitCount(switchId: number): number {
    const testIds = this.#hits.get(switchId)?.filter((id) => id && this.#tests.has(id));
    const isReachedOnLoad = this.#hits.get(switchId)?.includes(undefined) === true;
    return Math.max(new Set(testIds).size, Number(!this.#hasExcludedTests || isReachedOnLoad));
  }

  /** A mutant can add or remove tests, and so give a test the id of an excluded one. */
  isKnownTest({ id, name }: JournalTest): boolean {
    return !this.#hasExcludedTests || this.#tests.get(id)?.name === name;
  }

  /** `testIds` defaults to all tests that can kill a mutant. */
  selectTests(testIds?: string[]): TestSelection {
    const allIds = this.#hasExcludedTests ? [...this.#tests.keys()] : undefined;
    return { file: this.file, testIds: testIds ?? allIds };
  }

  createRunSpec(testIds?: string[]): RunSpec {
    return {
      selections: [this.selectTests(testIds)],
      warmUpFile: this.#warmUpFile,
      timeoutSeconds: getTimeoutSeconds(RETRY_TIMEOUT, this.seconds),
    };
  }

  /** The first run includes compilation, so later ones predict the next better. */
  recordDurations({ journal, seconds, status }: WorkerRun): void {
    if (status !== "passed") return;
    const overheadSeconds = Math.max(0, seconds - sumSeconds(journal.tests));
    this.#overheadSeconds = Math.min(this.#overheadSeconds, overheadSeconds);
    for (const { id, seconds: testSeconds } of journal.tests) {
      const test = this.#tests.get(id);
      if (test) test.seconds = Math.min(test.seconds, testSeconds);
    }
  }

  recordKill(source: string, line: number, testId: string): void {
    this.#kills.push({ source, line, testId });
  }

  #estimateSeconds(testIds: Iterable<string>): number {
    return (
      this.#overheadSeconds + sumSeconds([...testIds].flatMap((id) => this.#tests.get(id) ?? []))
    );
  }

  /**
   * Returns the subsets to run before the whole file: the test that killed the nearest mutant, then
   * the others that reach the switch. `isExhaustive` is false if some of those are in no subset.
   */
  planSubsets(
    switchId: number,
    source: string,
    line: number,
  ): { subsets: string[][]; isExhaustive: boolean } {
    const hits = this.#hits.get(switchId) ?? [];
    // What is reached outside a test can affect any test.
    const reaching = new Set(
      hits.includes(undefined) ? this.#tests.keys() : hits.filter((id) => id !== undefined),
    ).intersection(this.#tests);
    if (this.isOrderDependent) return { subsets: [], isExhaustive: false };
    const isCheaper = (subset: Iterable<string>, superset: Iterable<string>): boolean =>
      this.#estimateSeconds(subset) <= MAX_SUBSET_FRACTION * this.#estimateSeconds(superset);
    const getDistance = (kill: { line: number }): number => Math.abs(kill.line - line);
    const [nearest] = this.#kills
      .filter((kill) => kill.source === source && reaching.has(kill.testId))
      .reverse()
      .sort((a, b) => getDistance(a) - getDistance(b));
    const first = nearest && isCheaper([nearest.testId], reaching) ? [nearest.testId] : [];
    const isExhaustive =
      reaching.size < this.#tests.size && isCheaper(reaching, this.#tests.keys());
    const others = isExhaustive ? [...reaching.difference(new Set(first))] : [];
    return { subsets: [first, others].filter((subset) => subset.length > 0), isExhaustive };
  }
}
