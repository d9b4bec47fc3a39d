// Benchmarks the audit of a large diff against a large IntentLock, compared with `git diff` and
// `rgr --version`.
// npm run bench:audit -- [--paths 50000] [--rows 200] [--runs 7] [--runtime bun|node]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createTempDirectory, runCommand } from "../sample/terminal.js";
import {
  computeMedian,
  createStringOption,
  measureMilliseconds,
  prepareCliEntry,
} from "./shared.js";

const { values } = parseArgs({
  options: {
    paths: createStringOption("50000"),
    rows: createStringOption("200"),
    runs: createStringOption("7"),
    runtime: createStringOption("bun"),
  },
});
const createRange = (length) => Array.from({ length: Number(length) }, (_, index) => index);
const rgr = [values.runtime, prepareCliEntry(values.runtime)];
const benchDirectory = createTempDirectory("bench");
process.on("exit", () => fs.rmSync(benchDirectory, { recursive: true, force: true }));
const projectDirectory = path.join(benchDirectory, "work");
const runGit = (...args) =>
  runCommand(projectDirectory, ["git", ...args], { maxBuffer: 1 << 30 }).trim();

// Half the rows allow one directory each. The others deny by name at any depth, so no prefix can
// exclude them.
const areaCount = Math.ceil(values.rows / 2);
const authorizedChanges = createRange(values.rows).map((index) => ({
  id: `AC-${index}`,
  path:
    index < areaCount
      ? `content/area${index}/**`
      : index % 2
        ? `**/*.secret${index}`
        : `**/private${index}/**`,
  ops: index < areaCount ? ["ADD", "MODIFY"] : [],
}));

fs.mkdirSync(projectDirectory);
runGit("init", "--quiet", "--initial-branch=main");
runGit("commit", "--quiet", "--allow-empty", "--message=Start");
runGit("switch", "--quiet", "--create", "topic");
for (const index of createRange(values.paths)) {
  const directory = path.join(
    projectDirectory,
    `content/area${index % areaCount}/part${index % 19}`,
  );
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(path.join(directory, `page${index}.md`), "text\n");
}
runGit("add", "--all");
runGit("commit", "--quiet", "--message=Pages");
const lockPath = path.join(benchDirectory, "lock.json");
const lockedBase = runGit("rev-parse", "main");
fs.writeFileSync(lockPath, JSON.stringify({ version: 1, lockedBase, authorizedChanges }));
const { sha256, changes } = JSON.parse(
  runCommand(projectDirectory, [...rgr, "intent", "show", lockPath, "--json"]),
).lock;
if (changes !== Number(values.paths))
  throw new Error(`Expected ${values.paths} audited paths, got ${changes}`);

const commands = {
  "git diff": () => runGit("diff", "--no-renames", "--name-status", `${lockedBase}...HEAD`),
  "git status": () => runGit("status", "--porcelain"),
  "rgr --version": () => runCommand(projectDirectory, [...rgr, "--version"]),
  "rgr intent show": () => runCommand(projectDirectory, [...rgr, "intent", "show", lockPath]),
  "rgr verify --ci --replay": () =>
    runCommand(projectDirectory, [
      ...rgr,
      "verify",
      "--ci",
      "--replay",
      "--intent-lock",
      lockPath,
      "--expect-intent-sha256",
      sha256,
    ]),
};
const rounds = createRange(values.runs).map(() => Object.values(commands).map(measureMilliseconds));
const medians = Object.keys(commands).map((_, index) =>
  computeMedian(rounds.map((round) => round[index])),
);
const [diffMs, , startupMs] = medians;
console.log(`${values.paths} paths, ${values.rows} rows, on ${values.runtime}; medians`);
for (const [index, name] of Object.keys(commands).entries()) {
  const ratio =
    index > 2
      ? `   ${((medians[index] - startupMs) / diffMs).toFixed(2)}x the diff, after start-up`
      : "";
  console.log(`${name.padEnd(25)} ${medians[index].toFixed(0).padStart(5)} ms${ratio}`);
}
