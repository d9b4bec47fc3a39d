// Mutation-tests rgr itself. Each mutant runs against a few tests that cover it, so the score is a
// lower bound. Linux only.
// npm run bench:self -- [SOURCE FILE OR DIRECTORY...] [--state DIR] [--jobs 1]
//   --tests PATH   uses only this test file or directory; repeatable
//   --tries 8      the maximum number of additional test runs for a mutant; a later run resumes
//   --new          runs only new or changed tests against a survivor
//   --remap PATH   records the coverage of these tests again, as after a large source change
//   --one-in 5     samples about one mutant in N, by hash, for an estimate
//   --score, --survivors, --report FILE    print or write the stored results, and run nothing
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { distributeWork, RepositoryCopy } from "./self/copy.js";
import { CoverageMap } from "./self/coverage-map.js";
import { listFiles, readSource } from "./self/mutants.js";
import { formatScoreLine, printScores, printSurvivors, writeReport } from "./self/print.js";
import { MutantResults } from "./self/results.js";
import { tryMutant } from "./self/trial.js";

const SOURCES = ["src/intent", "src/gate"];
const TESTS = ["gate", "git", "intent", "hook", "store", "ci", "project", "sandbox", "cli"].map(
  (name) => `test/${name}`,
);

const [stringOption, booleanOption] = [{ type: "string" }, { type: "boolean" }];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    state: { ...stringOption, default: path.join(os.tmpdir(), "rgr-self-state") },
    jobs: { ...stringOption, default: "1" },
    tries: { ...stringOption, default: "8" },
    tests: { ...stringOption, multiple: true },
    remap: { ...stringOption, multiple: true, default: [] },
    "one-in": { ...stringOption, default: "1" },
    new: booleanOption,
    score: booleanOption,
    survivors: booleanOption,
    report: stringOption,
  },
});
const [jobs, tries, oneIn] = [values.jobs, values.tries, values["one-in"]].map(Number);
if (!(jobs >= 1 && tries >= 1 && oneIn >= 1))
  throw new Error("--jobs, --tries and --one-in must be at least 1");
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const repositoryRoot = path.resolve(import.meta.dirname, "../..");
const toRelativePaths = (operands) =>
  operands.map((operand) => path.relative(repositoryRoot, operand));
const isReadOnly = values.score || values.survivors || values.report;
const copies = Array.from(
  { length: isReadOnly ? 0 : jobs },
  () => new RepositoryCopy(repositoryRoot),
);
// Reading from a copy allows the repository to be edited during the run.
const root = copies[0]?.root ?? repositoryRoot;
const sources = new Map(
  listFiles(root, SOURCES, ".ts").map((file) => [file, readSource(root, file)]),
);
for (const source of sources.values())
  source.mutants = source.mutants.filter(({ key }) => Number.parseInt(key, 16) % oneIn === 0);
const selectedFiles = listFiles(
  root,
  positionals.length > 0 ? toRelativePaths(positionals) : SOURCES,
  ".ts",
);
if (!selectedFiles.every((file) => sources.has(file)))
  throw new Error(`Only ${SOURCES.join(" and ")} are measured`);

const coverage = new CoverageMap(values.state, root, [...sources.values()]);
const testFiles = listFiles(root, values.tests ? toRelativePaths(values.tests) : TESTS, ".test.ts");
const listUnmappedFiles = () => testFiles.filter((file) => !coverage.has(file));
await coverage.record(copies, listFiles(root, toRelativePaths(values.remap), ".test.ts"), true);
await coverage.record(copies, listUnmappedFiles(), false);
if (listUnmappedFiles().length > 0)
  console.error(
    `Test files without a coverage map are not counted: ${listUnmappedFiles().join(" ")}`,
  );
const tests = coverage.getTests(testFiles);
const fileResults = selectedFiles.map(
  (file) => new MutantResults(values.state, sources.get(file), tests),
);

const remainingCounts = new Map(
  fileResults.map((results) => [results, results.source.mutants.length]),
);
const queue = fileResults.flatMap((results) =>
  results.source.mutants.map((mutant) => [mutant, results]),
);
await distributeWork(copies, queue, async ([mutant, results], copy) => {
  // A concurrent run may have added results since this one started.
  results.reload();
  await tryMutant(copy, mutant, results, { tries, onlyNew: values.new });
  remainingCounts.set(results, remainingCounts.get(results) - 1);
  if (remainingCounts.get(results) > 0) return;
  const cpuSeconds = Math.round(
    copies.reduce((total, workerCopy) => total + workerCopy.cpuSeconds, 0),
  );
  console.error(
    `${formatScoreLine(results.source.file, [results])}  at ${Math.round(process.uptime())} s, ${cpuSeconds} core-seconds`,
  );
});

if (values.survivors) fileResults.forEach(printSurvivors);
if (values.report) writeReport(values.report, fileResults);
printScores(fileResults);
