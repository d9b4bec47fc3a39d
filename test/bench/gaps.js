// Benchmarks `rgr gaps` on a large generated report, against a baseline. `--peer` also times
// another tool, in the project. npm run bench:gaps -- [--files 5000] [--changed 500] [--runtime
// bun|node] [--peer COMMAND]
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import {
  computeMedian,
  createStringOption,
  measureMilliseconds,
  prepareCliEntry,
} from "./shared.js";

const FUNCTION_COUNT = 125;
const { values } = parseArgs({
  options: {
    files: createStringOption("5000"),
    changed: createStringOption("500"),
    runs: createStringOption("3"),
    runtime: createStringOption("bun"),
    peer: createStringOption(""),
  },
});
const [files, changed, runs] = [values.files, values.changed, values.runs].map(Number);
const projectDirectory = createTempDirectory("bench");
process.on("exit", () => fs.rmSync(projectDirectory, { recursive: true, force: true }));

const createRange = (length) => Array.from({ length }, (_, index) => index);
const getModulePath = (index) => `src/group${index % 50}/module${index}.ts`;
const formatFunction = (
  index,
  step,
) => `export function step${index}(value: number, limit: number): number {
  let result = value + ${index};
  if (result > limit && limit > 0) {
    result = limit - ${step};
  }
  for (const extra of [1, 2]) result += extra;
  result = Math.round(result);
  return result;
}
`;
/** The branch changes one line in every fifth function. */
const createModuleParts = (isChanged) =>
  createRange(FUNCTION_COUNT).map((index) =>
    formatFunction(index, isChanged && index % 5 === 0 ? 2 : 1),
  );
const hits = createRange(FUNCTION_COUNT * 9).map(
  (line) => `DA:${line + 1},${Math.floor(line / 9) % 2 === 0 || line % 9 === 0 ? 3 : 0}\n`,
);

function writeFile(file, parts) {
  fs.mkdirSync(path.dirname(path.join(projectDirectory, file)), { recursive: true });
  fs.writeFileSync(path.join(projectDirectory, file), parts.join(""));
}

function commitModules(count, isChanged) {
  const parts = createModuleParts(isChanged);
  for (const index of createRange(count))
    writeFile(getModulePath(index), [...parts, `// Module ${index}\n`]);
  runCommand(projectDirectory, ["git", "add", "--all"]);
  runCommand(projectDirectory, [
    "git",
    "-c",
    "gc.auto=0",
    "-c",
    "maintenance.auto=false",
    "commit",
    "--quiet",
    "--message",
    "Step",
  ]);
}

writeFile("package.json", [
  JSON.stringify({ name: "bench", scripts: { test: "vitest" }, devDependencies: { vitest: "4" } }),
]);
writeFile(".gitignore", ["coverage\npeak\n"]);
runCommand(projectDirectory, ["git", "init", "--quiet", "--initial-branch", "main"]);
commitModules(files, false);
runCommand(projectDirectory, ["git", "switch", "--quiet", "--create", "work"]);
commitModules(changed, true);
const record = hits.join("");
writeFile(
  "coverage/lcov.info",
  createRange(files).map((index) => `SF:${getModulePath(index)}\n${record}end_of_record\n`),
);

const peakFile = path.join(projectDirectory, "peak");
const preloadPath = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));
const options = { env: { ...env, RGR_BENCH_PEAK: peakFile }, maxBuffer: 1 << 30 };
const commands = {
  rgr: [
    values.runtime,
    "--require",
    preloadPath,
    prepareCliEntry(values.runtime),
    "gaps",
    "--json",
    "--report",
    "coverage/lcov.info",
  ],
  baseline: [
    "sh",
    "-c",
    `${values.runtime} -e 0; git status --porcelain; git diff -U0 main; wc -l coverage/lcov.info`,
  ],
  ...(values.peer && { peer: ["sh", "-c", values.peer] }),
};
const times = Object.entries(commands).map(([name, argv]) => [
  name,
  computeMedian(
    createRange(runs).map(() =>
      measureMilliseconds(() => runCommand(projectDirectory, argv, options)),
    ),
  ),
]);
const toMegabytes = (bytes) => Math.round(bytes / 2 ** 20);
console.log(
  `${files} files, ${changed} changed, a report of ${toMegabytes(fs.statSync(path.join(projectDirectory, "coverage/lcov.info")).size)} MB`,
);
for (const [name, duration] of times)
  console.log(
    `${name.padEnd(6)} ${duration.toFixed(0).padStart(6)} ms   rgr takes ${(times[0][1] / duration).toFixed(2)}x`,
  );
console.log(
  `peak RSS of rgr on ${values.runtime}: ${toMegabytes(Number(fs.readFileSync(peakFile, "utf8")) * 1024)} MB`,
);
