// Records which probes each test reaches. Each test runs alone, as it does against a mutant. Every
// version of a test file has its own map, so clones with different tests can share a state
// directory.
import fs from "node:fs";
import path from "node:path";
import { insertProbes } from "../../../src/languages/coverage-probes.ts";
import { distributeWork } from "./copy.js";
import { computeDigest } from "./mutants.js";

const CPU_SECONDS = 60;
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

/**
 * Returns the top-level paragraphs that contain the test's `name`. A parameterized test gets all
 * paragraphs that contain no test name.
 */
function getTestSource(name, names, fileText) {
  const paragraphs = fileText.split(/\n\n(?=\S)/).map((paragraph) => paragraph.trim());
  const hasTitle = (paragraph, title) => paragraph.includes(`(${JSON.stringify(title)},`);
  const matchingParagraphs = paragraphs.filter((paragraph) => hasTitle(paragraph, name));
  const isShared = (paragraph) =>
    !/^import /m.test(paragraph) && !names.some((other) => hasTitle(paragraph, other));
  return (matchingParagraphs.length > 0 ? matchingParagraphs : paragraphs.filter(isShared)).join(
    "\n",
  );
}

export class CoverageMap {
  constructor(state, root, sources) {
    Object.assign(this, { state, root, sources });
    this.probes = sources.flatMap(({ probes }) => probes.map(({ key }) => key));
  }

  #resolveMapPaths(file) {
    const text = fs.readFileSync(path.join(this.root, file), "utf8");
    const directory = path.join(this.state, "coverage", file);
    return { text, directory, map: path.join(directory, `${computeDigest(text)}.json`) };
  }

  has(file) {
    return fs.existsSync(this.#resolveMapPaths(file).map);
  }

  /** Unless `isForced`, an unchanged test reuses its entry from an earlier map. */
  async record(copies, files, isForced) {
    const ids = new Map(this.probes.map((key, index) => [key, index + 1]));
    await distributeWork(copies, files, (file, copy) => {
      const log = path.join(copy.tempRoot, "reached");
      const getProbeIds = ({ probes }) =>
        new Map(probes.map(({ offset, key }) => [offset, ids.get(key)]));
      const instrumentedFiles = this.sources.map((source) => [
        source.file,
        insertProbes(source, getProbeIds(source), { log }),
      ]);
      return copy.runWithFiles(instrumentedFiles, () =>
        this.#recordFile(copy, file, log, isForced),
      );
    });
  }

  async #recordFile(copy, file, log, isForced) {
    const { text, directory, map } = this.#resolveMapPaths(file);
    fs.mkdirSync(directory, { recursive: true });
    const earlierMaps = fs
      .readdirSync(directory)
      .flatMap((name) => (name.endsWith(".json") ? readJson(path.join(directory, name)) : []));
    const findPassedTest = (maps, id) =>
      maps.flatMap(({ tests }) => tests).find((test) => test.id === id && test.passed);
    const reusable = isForced
      ? []
      : earlierMaps.filter(({ probes }) => String(probes) === String(this.probes));
    const measureTest = async (name, id) => {
      fs.writeFileSync(log, "");
      const { passed, cases, seconds } = await copy.run(file, [name], CPU_SECONDS);
      if (!passed) console.error(`Excluded because it fails with probes: ${file}: ${name}`);
      const reached = [...new Set(fs.readFileSync(log, "utf8").match(/\d+/g))].map(
        (probe) => probe - 1,
      );
      const since = findPassedTest(earlierMaps, id)?.since ?? Date.now();
      return {
        id,
        name,
        passed: passed && cases.some(({ outcome }) => outcome === "passed"),
        seconds,
        since,
        reached,
      };
    };
    fs.writeFileSync(log, "");
    const names = [
      ...new Set((await copy.run(file, [], CPU_SECONDS)).cases.map(({ name }) => name)),
    ];
    if (names.length === 0) throw new Error(`${file} does not load, or has no test`);
    const tests = [];
    for (const name of names) {
      const id = computeDigest(file, name, getTestSource(name, names, text));
      tests.push(findPassedTest(reusable, id) ?? (await measureTest(name, id)));
    }
    fs.writeFileSync(`${map}.${process.pid}`, JSON.stringify({ probes: this.probes, tests }));
    fs.renameSync(`${map}.${process.pid}`, map);
    console.error(`Mapped ${file}: ${tests.length} tests`);
  }

  /** The passing tests of those files that have a map. */
  getTests(files) {
    return files
      .filter((file) => this.has(file))
      .flatMap((file) => {
        const { text, map } = this.#resolveMapPaths(file);
        const { probes, tests } = readJson(map);
        const [known, names] = [new Set(probes), tests.map(({ name }) => name)];
        return tests
          .filter(({ passed }) => passed)
          .map((test) => {
            const reached = new Set(test.reached.map((index) => probes[index]));
            return { ...test, file, text: getTestSource(test.name, names, text), known, reached };
          });
      });
  }
}

/**
 * Maps each probe to the tests that reach it. A probe that is newer than a map inherits from the
 * adjacent probes.
 */
export function mapCoveringTests({ probes }, tests) {
  const isCovering = ({ known, reached }, index) => {
    if (known.has(probes[index].key)) return reached.has(probes[index].key);
    const isKnown = ({ key }) => known.has(key);
    const neighbours = [
      probes.slice(0, index).findLast(isKnown),
      probes.slice(index).find(isKnown),
    ].filter(Boolean);
    return neighbours.length === 0 || neighbours.some(({ key }) => reached.has(key));
  };
  return new Map(
    probes.map((probe, index) => [probe, tests.filter((test) => isCovering(test, index))]),
  );
}
