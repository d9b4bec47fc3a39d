// Benchmarks `rgr hook` for each kind of event, against the runtime's start-up time.
// npm run bench:hook -- [--files 5000] [--cycles 10] [--runs 31] [--runtime node|bun]
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createTempDirectory, runCommand } from "../sample/terminal.js";
import { createProject, getModulePath, getTestPath } from "./project.js";
import { computeMedian, createStringOption, installBuild, measureMilliseconds } from "./shared.js";

const { values } = parseArgs({
  options: {
    files: createStringOption("5000"),
    cycles: createStringOption("10"),
    runs: createStringOption("31"),
    runtime: createStringOption("node"),
  },
});
const [files, cycles, runs] = [values.files, values.cycles, values.runs].map(Number);
const benchDirectory = createTempDirectory("bench");
process.on("exit", () => fs.rmSync(benchDirectory, { recursive: true, force: true }));

const entry = installBuild();
const [projectDirectory, emptyScript] = ["work", "empty.js"].map((name) =>
  path.join(benchDirectory, name),
);
fs.writeFileSync(emptyScript, "");
const project = createProject(projectDirectory, files);
const runRgr = (...args) => runCommand(projectDirectory, [values.runtime, entry, ...args]);

function measureHook(title, expectsOutput, hook_event_name, file) {
  const tool_input = file && {
    file_path: path.join(projectDirectory, file),
    old_string: "answer",
    new_string: "reply",
  };
  const input = JSON.stringify({
    hook_event_name,
    cwd: projectDirectory,
    tool_name: "Edit",
    tool_input,
  });
  const startRuntime = (...args) =>
    runCommand(projectDirectory, [values.runtime, ...args], { input });
  if (Boolean(startRuntime(entry, "hook")) !== expectsOutput)
    throw new Error(`${title}: unexpected hook output`);
  const pairs = Array.from({ length: runs }, () => [
    measureMilliseconds(() => startRuntime(entry, "hook")),
    measureMilliseconds(() => startRuntime(emptyScript)),
  ]);
  const [hook, baseline] = [0, 1].map((side) => computeMedian(pairs.map((pair) => pair[side])));
  console.log(
    `${title.padEnd(40)} ${hook.toFixed(1)} ms   baseline ${baseline.toFixed(1)} ms   ${(hook / baseline).toFixed(2)}x`,
  );
}

console.log(`${files} files, ${cycles} cycles, on ${values.runtime}; medians`);
measureHook("a project without rgr", false, "PreToolUse", getModulePath(1));
runRgr("init");
measureHook("source with no Red: denied", true, "PreToolUse", getModulePath(1));
for (let index = 1; index <= cycles; index++) {
  project.writeFailingTest(index);
  runRgr("red");
  project.fixModule(index);
  runRgr("green");
}
measureHook("source after Green", false, "PreToolUse", getModulePath(1));
measureHook("Stop after Green", false, "Stop");
project.writeFailingTest(cycles + 1);
runRgr("red");
measureHook("source at Red", false, "PreToolUse", getModulePath(1));
measureHook("the frozen test: denied", true, "PreToolUse", getTestPath(cycles + 1));
measureHook("another test at Red: denied", true, "PreToolUse", getTestPath(0));
measureHook("after a shell command", false, "PostToolUse");
measureHook("Stop at Red", true, "Stop");
measureHook("start-up", true, "SessionStart");

const lockedBase = runCommand(projectDirectory, ["git", "rev-parse", "HEAD"]).trim();
const lock = JSON.stringify({
  authorizedChanges: [{ id: "AC1", ops: ["MODIFY"], path: "src/**" }],
  lockedBase,
  version: 1,
});
fs.writeFileSync(path.join(benchDirectory, "lock.json"), lock);
runRgr(
  "lock-intent",
  "--intent-lock",
  "../lock.json",
  "--expect-sha256",
  createHash("sha256").update(lock).digest("hex"),
);
measureHook("source at Red, inside a lock", false, "PreToolUse", getModulePath(1));
measureHook("outside a lock: denied", true, "PreToolUse", "README.md");
project.writeFailingTest(cycles + 1, "1;");
measureHook("after a shell edit of the frozen test", true, "PostToolUse");
