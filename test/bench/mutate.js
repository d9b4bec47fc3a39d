// Benchmarks `rgr mutate` against the runner's peer, on the lines of a repository that differ from
// a base. Needs Linux. `--cold N` also compares about N statuses with `--cold`.
// npm run bench:mutate -- REPOSITORY --base REF --runner NAME [--runtime bun|node] [--cold N]
//   [--peer-shards N] [-- TEST COMMAND]
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { RUNNERS } from "./mutation/peers.js";
import { createStringOption, prepareCliEntry } from "./shared.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    base: createStringOption("HEAD~1"),
    runner: createStringOption("vitest"),
    runtime: createStringOption("node"),
    cold: createStringOption("0"),
    "peer-shards": createStringOption("1"),
  },
});
if (!RUNNERS[values.runner])
  throw new Error(`--runner must be one of ${Object.keys(RUNNERS)}, got "${values.runner}"`);
const [repository = ".", ...userCommand] = positionals;
const [defaultCommand, peer] = RUNNERS[values.runner];
const [cwd, command] = [
  path.resolve(repository),
  userCommand.length > 0 ? userCommand : defaultCommand,
];
const { base, runtime } = values;
const jobs = os.availableParallelism();
const outputDirectory = fs.mkdtempSync(path.join(os.tmpdir(), "rgr-bench-"));
process.on("exit", () => fs.rmSync(outputDirectory, { recursive: true }));

function measureCommand(argv) {
  const timesFile = path.join(outputDirectory, "times.json");
  const args = [path.join(import.meta.dirname, "mutation/measure.py"), timesFile, ...argv];
  const output = spawnSync("python3", args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  return { ...output, ...JSON.parse(fs.readFileSync(timesFile, "utf8")) };
}

const entry = prepareCliEntry(runtime);
function runRgr(...options) {
  const args = ["--no-cache", "--json", "--base", base, "--jobs", String(jobs), ...options];
  const run = measureCommand([runtime, entry, "mutate", ...args, "--", ...command]);
  const { mutants } = JSON.parse(run.stdout);
  if (!mutants?.length) throw new Error(`rgr tested no mutant\n${run.stdout}`);
  return { ...run, mutants, count: mutants.length };
}

const readDiff = (...args) =>
  execFileSync("git", ["diff", "--no-ext-diff", "--no-color", base, ...args], {
    cwd,
    encoding: "utf8",
  });

const listChangedRanges = (file) =>
  [...readDiff("-U0", "--", file).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)]
    .filter(([, , count]) => count !== "0")
    .map(([, start, count = 1]) => ({
      file,
      start: Number(start),
      end: Number(start) + Number(count) - 1,
    }));

function runPeer(files) {
  const cleanups = [];
  const writeProjectFile = (name, edit) => {
    const file = path.join(cwd, name);
    const text = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
    cleanups.push(() => (text === undefined ? fs.rmSync(file) : fs.writeFileSync(file, text)));
    fs.writeFileSync(file, edit(text ?? ""));
  };
  const { argv, outputPath, countMutants } = peer.prepare({
    ...{ cwd, base, command, jobs, outputDirectory, writeProjectFile },
    ranges: files.flatMap(listChangedRanges),
    diff: readDiff("--", ...files),
    peerShardCount: values["peer-shards"],
  });
  if (outputPath && !fs.existsSync(path.join(cwd, outputPath)))
    cleanups.push(() => fs.rmSync(path.join(cwd, outputPath), { recursive: true, force: true }));
  const run = measureCommand(argv);
  try {
    return { ...run, count: countMutants() };
  } catch (cause) {
    throw new Error(`${peer.name} wrote no report\n${`${run.stdout}${run.stderr}`.slice(-2000)}`, {
      cause,
    });
  } finally {
    for (const cleanUp of cleanups) cleanUp();
  }
}

function printRow(name, { count, wall, cpu }) {
  const formatTime = (seconds) =>
    `${seconds.toFixed(1)} s, ${((1000 * seconds) / count).toFixed(0)} ms each`;
  console.log(
    `${name.padEnd(14)}${count} mutants   wall ${formatTime(wall)}   CPU ${formatTime(cpu)}`,
  );
}

const own = runRgr();
printRow("rgr", own);
const other = runPeer([...new Set(own.mutants.map(({ file }) => file))]);
printRow(peer.name, other);
const formatSpeedup = (kind) => (other[kind] / other.count / (own[kind] / own.count)).toFixed(1);
console.log(
  `For each mutant, rgr is ${formatSpeedup("wall")}x as fast, with ${formatSpeedup("cpu")}x less CPU`,
);

if (values.cold !== "0") {
  const cold = runRgr("--cold", "--shard", `1/${Math.ceil(own.count / Number(values.cold))}`);
  const getKey = ({ file, line, column, original, replacement }) =>
    `${file}:${line}:${column} ${original} -> ${replacement}`;
  // A cold run has no probes, so it cannot tell that no test reaches a mutant.
  const statuses = new Map(
    own.mutants.map((mutant) => [getKey(mutant), mutant.status.replace("no-coverage", "survived")]),
  );
  const mismatches = cold.mutants.filter(
    (mutant) => statuses.get(getKey(mutant)) !== mutant.status,
  );
  console.log(`${mismatches.length} of ${cold.count} statuses differ from --cold`);
  for (const mutant of mismatches)
    console.log(`  ${getKey(mutant)}: ${statuses.get(getKey(mutant))}, cold ${mutant.status}`);
  process.exitCode = mismatches.length > 0 ? 1 : 0;
}
