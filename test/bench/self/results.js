// The stored results for one source file's mutants. The state file is append-only, so concurrent
// runs can share it.
import fs from "node:fs";
import path from "node:path";
import { readLines } from "../../../src/system/files.ts";
import { mapCoveringTests } from "./coverage-map.js";
import { isParseable } from "./mutants.js";

export class MutantResults {
  #file;
  #trials;
  #coveringTests;
  #byName;

  constructor(state, source, tests) {
    this.source = source;
    this.#file = path.join(state, "results", `${source.file}.jsonl`);
    this.#coveringTests = mapCoveringTests(source, tests);
    this.#byName = new Map(tests.map((test) => [`${test.file}: ${test.name}`, test]));
    this.reload();
  }

  reload() {
    const lines = fs.existsSync(this.#file) ? [...readLines(this.#file)].filter(Boolean) : [];
    this.#trials = Map.groupBy(
      lines.map((line) => JSON.parse(line)),
      ({ key }) => key,
    );
  }

  add({ key }, survivedTests, killer) {
    const trial = {
      key,
      at: Date.now(),
      survivedTestIds: survivedTests.map(({ id }) => id),
      killer: killer && `${killer.file}: ${killer.name}`,
    };
    fs.mkdirSync(path.dirname(this.#file), { recursive: true });
    fs.appendFileSync(this.#file, `${JSON.stringify(trial)}\n`);
    this.#trials.set(key, [...this.#getTrials({ key }), trial]);
  }

  #getTrials({ key }) {
    return this.#trials.get(key) ?? [];
  }

  getCoveringTests(probe) {
    return this.#coveringTests.get(probe);
  }

  /** Returns an existing test that killed `mutant`. */
  findKiller(mutant) {
    return this.#getTrials(mutant)
      .map(({ killer }) => this.#byName.get(killer))
      .find(Boolean);
  }

  /** Returns the ids of the tests that `mutant` has survived. */
  getSurvivedTestIds(mutant) {
    return new Set(this.#getTrials(mutant).flatMap(({ survivedTestIds }) => survivedTestIds));
  }

  /** Whether the test was written or changed after the mutant's first trial. */
  isNewTo(mutant, test) {
    return test.since > this.#getTrials(mutant)[0]?.at;
  }

  getStatus(mutant) {
    if (this.findKiller(mutant)) return "killed";
    if (!isParseable(mutant)) return "invalid";
    if (this.getCoveringTests(mutant.probe).length === 0) return "no-coverage";
    const trials = this.#getTrials(mutant);
    return trials.length > 0 && !trials.at(-1).killer ? "survived" : "pending";
  }
}
