// Benchmarks every command on two projects that differ tenfold in one dimension, to show how it
// scales. `--sizes` replaces the two default sizes.
// npm run bench:growth -- [--axis files|cycles|tests] [--sizes N,N] [--runtime bun|node] [--mcp]
//   [--keep DIR]
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import { createProject, getModulePath, getTestPath } from "./project.js";
import { computeMedian, prepareCliEntry } from "./shared.js";

const DEFAULT_SIZES = { files: 200, cycles: 2, tests: 1 };
const SIZES = { files: [5000, 50_000], cycles: [10, 100], tests: [1000, 10_000] };
const ROUNDS = 3;

const { values } = parseArgs({
  options: {
    axis: { type: "string", default: "files" },
    runtime: { type: "string", default: "bun" },
    sizes: { type: "string" },
    mcp: { type: "boolean" },
    keep: { type: "string" },
  },
});
const { axis, runtime } = values;
if (!SIZES[axis]) throw new Error(`--axis must be files, cycles or tests, got "${axis}"`);
const sizes = values.sizes?.split(",").map(Number) ?? SIZES[axis];
const entry = prepareCliEntry(runtime);
const benchDirectory = values.keep ?? createTempDirectory("bench");
if (!values.keep)
  process.on("exit", () => fs.rmSync(benchDirectory, { recursive: true, force: true }));
const peakFile = path.join(benchDirectory, "peak");

function runCli(cwd, name, flags) {
  const preload = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));
  const args = Object.entries(flags).flatMap(([flag, value]) =>
    value === true ? [`--${flag}`] : [`--${flag}`, value],
  );
  runCommand(cwd, [runtime, "--require", preload, entry, name, ...args], {
    env: { ...env, RGR_BENCH_PEAK: peakFile },
  });
  return Math.round(Number(fs.readFileSync(peakFile, "utf8")) / 1024);
}

/** Uses one server for all calls, as a host does. */
function createMcpClient() {
  const server = spawn(runtime, [entry, "mcp"], { env, stdio: ["pipe", "pipe", "inherit"] });
  const replies = readline.createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const callCommand = async (project, name, flags) => {
    const params = { name, arguments: { project, ...flags } };
    server.stdin.write(
      `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`,
    );
    const { result } = JSON.parse((await replies.next()).value);
    if (result.isError) throw new Error(result.content[0].text);
  };
  return { callCommand, close: () => server.stdin.end() };
}

async function measureCommands(size, callCommand) {
  const { files, cycles, tests } = { ...DEFAULT_SIZES, [axis]: size };
  const projectDirectory = path.join(benchDirectory, `${axis}-${size}`);
  const project = createProject(projectDirectory, files);
  const samples = new Map();
  const recordSample = async (label, action) => {
    const start = performance.now();
    const megabytes = await action();
    samples.set(label, [
      ...(samples.get(label) ?? []),
      { ms: performance.now() - start, megabytes },
    ]);
  };
  const measureCommand = (name, flags = {}, label = name) =>
    recordSample(label, () => callCommand(projectDirectory, name, flags));

  for (let index = 1; index <= cycles; index++) {
    project.writeFailingTest(index, "", tests);
    await recordSample(
      "(a failing test file)",
      () =>
        void runCommand(projectDirectory, ["bun", "test", getTestPath(index)], {
          stdio: "ignore",
          exitCode: 1,
        }),
    );
    await measureCommand("red");
    project.fixModule(index);
    await measureCommand("green");
    project.commit();
  }
  for (let round = 0; round < ROUNDS; round++) {
    await recordSample(
      "(git status)",
      () => void runCommand(projectDirectory, ["git", "status", "--porcelain"]),
    );
    await recordSample(
      "(a passing test file)",
      () =>
        void runCommand(projectDirectory, ["bun", "test", getTestPath(cycles)], {
          stdio: "ignore",
        }),
    );
    await recordSample(
      "(the suite)",
      () => void runCommand(projectDirectory, ["bun", "test"], { stdio: "ignore" }),
    );
    for (const name of ["status", "inspect-test", "restore", "prune", "refactor", "verify"])
      await measureCommand(name);
  }
  await measureCommand("verify", { ci: true, replay: true }, "verify --replay");
  for (const name of ["check", "doctor", "gaps", "audit", "mutate"]) await measureCommand(name);
  fs.appendFileSync(path.join(projectDirectory, getTestPath(cycles)), "\n// Checked.\n");
  await measureCommand(
    "revise-test",
    { reason: "A comment", replay: true },
    "revise-test --replay",
  );
  fs.appendFileSync(path.join(projectDirectory, getModulePath(0)), "export const unused = 1;\n");
  await measureCommand("waive", { reason: "An unused export" });
  // Only the last cycles ran with the full number of earlier cycles.
  return new Map([...samples].map(([label, labelSamples]) => [label, labelSamples.slice(-ROUNDS)]));
}

const client = values.mcp ? createMcpClient() : undefined;
const results = [];
try {
  for (const size of sizes)
    results.push(await measureCommands(size, client?.callCommand ?? runCli));
} finally {
  client?.close();
}
console.log(
  `${sizes.join(" and ")} ${axis}, on ${runtime}, through ${client ? "MCP" : "the command line"}`,
);
for (const label of results[0].keys()) {
  const [small, large] = results.map((result) =>
    computeMedian(result.get(label).map(({ ms }) => ms)),
  );
  const peaks = results.flatMap((result) => result.get(label).at(-1).megabytes ?? []);
  const times = [small, large].map((ms) => `${ms.toFixed(0).padStart(6)} ms`).join(" ");
  console.log(
    `${label.padEnd(21)} ${times} ${(large / small).toFixed(1).padStart(6)}x   ${peaks.map((mb) => `${mb} MB`).join(", ")}`,
  );
}
