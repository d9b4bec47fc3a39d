import { afterAll, beforeAll, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { version } from "../../package.json";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import { OLDER_NODE_DIRECTORIES } from "../support/node-versions.ts";
import { createFreshClone } from "./clone.js";

const workDirectory = createTempDirectory("launcher");
const clone = path.join(workDirectory, "clone");
const currentNode = Bun.which("node");

beforeAll(() => {
  createFreshClone(clone);
  fs.mkdirSync(path.join(clone, "dist/cli"), { recursive: true });
  fs.writeFileSync(path.join(clone, "dist/cli/index.js"), 'console.log("stale");');
});
afterAll(() => fs.rmSync(workDirectory, { recursive: true, force: true }));

test.each(["bun", "node"])("in a clone, %s starts the source and not an old build", (runtime) => {
  expect(runCommand(clone, [runtime, "bin/rgr.js", "--version"]).trim()).toBe(version);
  runCommand(clone, [runtime, "bin/rgr.js", "--no-such-flag"], { exitCode: 2 });
});

// A command loads only some modules, and Node's stripping fails on a few things that TypeScript
// allows.
test("Node can load every module unbuilt", () => {
  const script = `for (const file of fs.globSync("src/**/*.ts")) {
    try { new vm.SourceTextModule(require("node:module").stripTypeScriptTypes(fs.readFileSync(file, "utf8"))); }
    catch (error) { console.log(file, error.message); }
  }`;
  expect(
    runCommand(clone, [
      currentNode,
      "--no-warnings",
      "--experimental-vm-modules",
      "--eval",
      script,
    ]),
  ).toBe("");
});

test("bun run rgr needs neither an install nor Node", () => {
  const bin = path.join(workDirectory, "only-bun");
  fs.mkdirSync(bin);
  fs.symlinkSync(process.execPath, path.join(bin, "bun"));
  expect(
    runCommand(clone, [path.join(bin, "bun"), "run", "rgr", "--", "--help"], {
      env: { PATH: bin },
    }),
  ).toContain("Commands:");
});

test("bun link makes a working rgr", () => {
  const bin = path.join(workDirectory, "bun/bin");
  const directories = {
    BUN_INSTALL: path.join(workDirectory, "bun"),
    BUN_INSTALL_BIN: bin,
    BUN_INSTALL_GLOBAL_DIR: path.join(workDirectory, "global"),
  };
  runCommand(clone, ["bun", "link"], { env: { ...env, ...directories } });
  expect(runCommand(workDirectory, [path.join(bin, "rgr"), "--version"]).trim()).toBe(version);
});

function createEnvWithPrograms(name, programs) {
  const bin = path.join(workDirectory, name);
  fs.mkdirSync(bin);
  for (const [program, target] of Object.entries(programs))
    fs.symlinkSync(target, path.join(bin, program));
  // As Claude Code does, which puts the launcher itself on the PATH.
  return { PATH: `${bin}:${clone}/bin`, HOME: workDirectory };
}

const runLauncher = (env, args, cwd = workDirectory) =>
  spawnSync(path.join(clone, "bin/rgr"), args, { cwd, env, encoding: "utf8" });

test("the plugin's launcher runs the source on Node, with no warning", () => {
  const env = createEnvWithPrograms("only-node", { node: currentNode });
  expect(runLauncher(env, ["--version"])).toMatchObject({
    status: 0,
    stdout: `${version}\n`,
    stderr: "",
  });
});

test("on Bun, the plugin's launcher loads nothing of the project", () => {
  const project = fs.mkdtempSync(path.join(workDirectory, "project-"));
  const files = {
    "bunfig.toml": 'preload = ["./boot.js"]',
    "boot.js": 'console.log("loaded")',
    ".env": "RGR_DEBUG=1",
  };
  for (const [name, text] of Object.entries(files))
    fs.writeFileSync(path.join(project, name), text);
  const { stdout, stderr } = runLauncher(
    createEnvWithPrograms("bun-alone", { bun: process.execPath }),
    ["nonsense"],
    project,
  );
  expect({ stdout, stderr }).toEqual({
    stdout: expect.stringMatching(/^✗ Cannot judge/),
    stderr: "",
  });
});

function expectInstallHint(startRgr) {
  const stderr = expect.stringMatching(/^.*Install Node 26.*\n$/);
  expect(startRgr(["status"])).toMatchObject({ status: 2, stdout: "", stderr });
  expect(startRgr(["hook"])).toMatchObject({ status: 1, stdout: "", stderr });
}

test("without a runtime, bin/rgr prints one line that says what to install", () => {
  const env = createEnvWithPrograms("no-runtime", {});
  expectInstallHint((args) => runLauncher(env, args));
});

for (const [index, directory] of OLDER_NODE_DIRECTORIES.entries()) {
  const node = path.join(directory, "node");

  test(`on ${node}, both launchers print one line that says what to install`, () => {
    const env = createEnvWithPrograms(`older-node-${index}`, { node });
    expectInstallHint((args) => runLauncher(env, args));
    expectInstallHint((args) =>
      spawnSync(node, [path.join(clone, "bin/rgr.js"), ...args], { env, encoding: "utf8" }),
    );
  });

  test(`bin/rgr prefers Bun to ${node}`, () => {
    const env = createEnvWithPrograms(`older-node-and-bun-${index}`, {
      node,
      bun: process.execPath,
    });
    expect(runLauncher(env, ["--version"])).toMatchObject({
      status: 0,
      stdout: `${version}\n`,
      stderr: "",
    });
  });
}

test.each([
  ["HOME", ".cache/rgr"],
  ["CLAUDE_PLUGIN_DATA", "."],
  ["UNRELATED", undefined],
])("with only %s set, the compile cache is never in the temp directory", (variable, cachePath) => {
  const [directory, tempDirectory] = ["cache-", "temp-"].map((prefix) =>
    fs.mkdtempSync(path.join(workDirectory, prefix)),
  );
  const { PATH } = createEnvWithPrograms(`cache-${variable}`, { node: currentNode });
  expect(
    runLauncher({ PATH, TMPDIR: tempDirectory, [variable]: directory }, ["--version"]).status,
  ).toBe(0);
  expect(fs.readdirSync(tempDirectory)).toEqual([]);
  expect(fs.readdirSync(path.join(directory, cachePath ?? "."))).toHaveLength(cachePath ? 1 : 0);
});

test.each([".claude-plugin", ".codex-plugin"])("%s has the package's version", (directory) => {
  expect(
    JSON.parse(fs.readFileSync(path.join(clone, directory, "plugin.json"), "utf8")).version,
  ).toBe(version);
});

test("the plugin's launcher works through a link", () => {
  fs.symlinkSync(path.join(clone, "bin/rgr"), path.join(workDirectory, "linked"));
  expect(runCommand(workDirectory, [path.join(workDirectory, "linked"), "--version"]).trim()).toBe(
    version,
  );
});
