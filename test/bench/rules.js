// Compares the CPU time of `rgr check` with and without the rules against cheats, on a branch that
// starts no experiment. Runs on Bun, which reports the CPU time of a child and its descendants.
// npm run bench:rules -- [--files 20,10000] [--runs 15] [--repo DIR]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import { createProject } from "./project.js";
import { computeMedian, createStringOption } from "./shared.js";

const ROOT = path.resolve(import.meta.dirname, "../..");
const RULE_IMPORT = /import\("\.\/(?:test-gaming|lowered-quality|\w+ed-tests)\.ts"\),/g;

const { values } = parseArgs({
  options: {
    files: createStringOption("20,10000"),
    runs: createStringOption("15"),
    repo: { type: "string" },
  },
});
const directory = createTempDirectory("rules");
process.on("exit", () => fs.rmSync(directory, { recursive: true, force: true }));

/** Returns the launcher of a build, in the layout of an installed package. */
function buildPackage(name, editRegistry) {
  const root = path.join(directory, name);
  for (const entry of ["src", "bin", ".ci/build.js", "package.json"])
    fs.cpSync(path.join(ROOT, entry), path.join(root, entry), { recursive: true });
  const registry = path.join(root, "src/gate/rules/registry.ts");
  fs.writeFileSync(registry, editRegistry(fs.readFileSync(registry, "utf8")));
  runCommand(root, [process.execPath, ".ci/build.js"]);
  fs.rmSync(path.join(root, "src/cli"), { recursive: true });
  return path.join(root, "bin/rgr.js");
}

function measureCpuMilliseconds(launcher, cwd) {
  const { exitCode, stdout, resourceUsage } = Bun.spawnSync(
    ["node", launcher, "check", "--base", "HEAD~1"],
    { cwd, env: { ...env, CLAUDE_PLUGIN_DATA: path.join(directory, "compile-cache") } },
  );
  if (exitCode !== 0) throw new Error(`rgr check exited with ${exitCode} in ${cwd}: ${stdout}`);
  return Number(resourceUsage.cpuTime.total) / 1000;
}

/** The last commit adds a test file, adds a test to an existing file, and fixes a module. */
function createBranch(fileCount) {
  const cwd = path.join(directory, `project-${fileCount}`);
  const project = createProject(cwd, fileCount);
  project.writeFailingTest(0, "", 2);
  project.writeFailingTest(1);
  project.fixModule(1);
  project.commit();
  return cwd;
}

const launchers = [
  buildPackage("with-rules", (text) => text),
  buildPackage("without-rules", (text) => text.replace(RULE_IMPORT, "")),
];
const repositories = values.repo
  ? [values.repo]
  : values.files.split(",").map(Number).map(createBranch);
for (const cwd of repositories) {
  const measureRound = () => launchers.map((launcher) => measureCpuMilliseconds(launcher, cwd));
  measureRound();
  const rounds = Array.from({ length: Number(values.runs) }, measureRound);
  const [withRules, withoutRules] = [0, 1].map((index) =>
    Math.round(computeMedian(rounds.map((round) => round[index]))),
  );
  const ratio = computeMedian(rounds.map(([first, second]) => first / second));
  console.log(
    `${path.basename(cwd)}: ${withRules} ms with the rules, ${withoutRules} ms without, median ratio ${ratio.toFixed(3)}`,
  );
}
