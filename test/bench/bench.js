// Benchmarks each command against a baseline of unavoidable work, so that ratios compare across
// machines.
// npm run bench -- [--files 5000] [--cycles 10] [--runs 3] [--runtime bun|node]
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import { createProject, getTestPath } from "./project.js";
import {
  computeMedian,
  createStringOption,
  measureMilliseconds,
  prepareCliEntry,
} from "./shared.js";

const PRINT_100_MB =
  'for (let i = 0; i < 100; i++) await Bun.write(Bun.stdout, ("x".repeat(99) + "\\n").repeat(10_000));';

const { values } = parseArgs({
  options: {
    files: createStringOption("5000"),
    cycles: createStringOption("10"),
    runs: createStringOption("3"),
    runtime: createStringOption("bun"),
  },
});
const { runtime } = values;
const [files, cycles, runs] = [values.files, values.cycles, values.runs].map(Number);
if (!(cycles >= 1 && runs >= 1 && files >= cycles + 2)) {
  console.error(
    "--cycles and --runs must be at least 1, and --files must be at least --cycles + 2.",
  );
  process.exit(2);
}

const resolveSibling = (name) => fileURLToPath(new URL(name, import.meta.url));
const entry = prepareCliEntry(runtime);
const benchDirectory = createTempDirectory("bench");
process.on("exit", () => fs.rmSync(benchDirectory, { recursive: true, force: true }));
const [projectDirectory, copyDirectory, emptyScript] = ["work", "copy", "empty.js"].map((name) =>
  path.join(benchDirectory, name),
);
const project = createProject(projectDirectory, files);
const indexes = Array.from({ length: cycles }, (_, index) => index + 1);
const runRgr = (cwd, ...args) => runCommand(cwd, [runtime, entry, ...args]);
const samples = { red: [], green: [], replay: [], check: [] };

function recordSample(name, command, baseline) {
  samples[name].push({
    command: measureMilliseconds(command),
    baseline: measureMilliseconds(baseline),
  });
}

/** Starts the runtime, runs `git status` and runs test `index`, once each. */
function runStepBaseline(index, exitCode) {
  runCommand(projectDirectory, [runtime, emptyScript]);
  runCommand(projectDirectory, ["git", "status", "--porcelain"]);
  runCommand(projectDirectory, ["bun", "test", getTestPath(index)], { exitCode });
}

/**
 * Checks out and removes the tree once, runs each of `selections` twice, and runs the suite once.
 */
function runProofBaseline(clone, selections) {
  runCommand(clone, ["git", "checkout-index", "--all", `--prefix=${copyDirectory}/`]);
  for (const selection of [...selections, ...selections, []])
    runCommand(clone, ["bun", "test", ...selection]);
  fs.rmSync(copyDirectory, { recursive: true });
}

function timeCycle(index) {
  project.writeFailingTest(index);
  recordSample(
    "red",
    () => runRgr(projectDirectory, "red", "--test", getTestPath(index)),
    () => runStepBaseline(index, 1),
  );
  project.fixModule(index);
  recordSample(
    "green",
    () => runRgr(projectDirectory, "green"),
    () => runStepBaseline(index, 0),
  );
  project.commit();
}

function timePipeline() {
  const clone = path.join(benchDirectory, "clone");
  const tests = indexes.map(getTestPath);
  const singleTestSelections = tests.map((test) => [test]);
  const runAgainstBase = (...args) => runRgr(clone, ...args, "--base", "origin/main");
  runCommand(benchDirectory, ["git", "clone", "--quiet", projectDirectory, clone]);
  recordSample(
    "replay",
    () => runAgainstBase("verify", "--ci", "--replay"),
    () => runProofBaseline(clone, singleTestSelections),
  );
  recordSample(
    "check",
    () => runAgainstBase("check"),
    () => runProofBaseline(clone, [tests]),
  );
  fs.rmSync(clone, { recursive: true });
}

function measurePeakMegabytes() {
  const peakFile = path.join(benchDirectory, "peak");
  project.writeFailingTest(cycles + 1, PRINT_100_MB);
  runCommand(
    projectDirectory,
    [runtime, "--require", resolveSibling("peak-memory.cjs"), entry, "red"],
    { env: { ...env, RGR_BENCH_PEAK: peakFile } },
  );
  return Math.round(Number(fs.readFileSync(peakFile, "utf8")) / 1024);
}

fs.writeFileSync(emptyScript, "");
console.log(`${files} files, ${cycles} cycles, on ${runtime}; medians`);
for (const index of indexes) timeCycle(index);
for (let count = 0; count < runs; count++) timePipeline();

const formatMilliseconds = (duration) => `${duration.toFixed(0).padStart(6)} ms`;
for (const [name, pairs] of Object.entries(samples)) {
  const [command, baseline] = ["command", "baseline"].map((side) =>
    computeMedian(pairs.map((pair) => pair[side])),
  );
  console.log(
    `${name.padEnd(6)} ${formatMilliseconds(command)}   baseline ${formatMilliseconds(baseline)}   ${(command / baseline).toFixed(2)}x`,
  );
}
console.log(`peak RSS of rgr while a test prints 100 MB: ${measurePeakMegabytes()} MB`);
