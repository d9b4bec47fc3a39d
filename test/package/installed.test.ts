import { afterAll, beforeAll, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../package.json";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import { CHILD_TEST, fixChild, node } from "../support/fares.ts";
import { OLDER_NODE_DIRECTORIES } from "../support/node-versions.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createFreshClone, ROOT } from "./clone.js";

// Preparing a git URL downloads the dev tools when npm's cache is cold.
const TIMEOUT_MS = 600_000;
const NPM_MAJORS = [11, 12];
// Unpacking the dev tools is most of an install's cost, so only one test installs all of them.
const BUILD_TOOLS = ["bun"];
const TUTORIAL_SUCCESS = "2 cycles replayed in a fresh clone";
const workDirectory = createTempDirectory("installed");
const clone = path.join(workDirectory, "clone");
const tarball = path.join(workDirectory, `rgr-${version}.tgz`);
const gitUrl = `git+${pathToFileURL(clone)}`;
const localProject = path.join(workDirectory, "local");
const localRgr = path.join(localProject, "node_modules/.bin/rgr");
const npmEnv = {
  ...env,
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  npm_config_update_notifier: "false",
};

const prependPath = (directory) => ({
  ...npmEnv,
  PATH: `${directory}${path.delimiter}${env.PATH}`,
});
const getNpmEnv = (major) =>
  prependPath(path.join(workDirectory, `npm-${major}/node_modules/.bin`));
const runNpm = (cwd, args, environment = npmEnv) =>
  runCommand(cwd, ["npm", ...args], { env: environment });

function createProject(directory) {
  fs.mkdirSync(directory);
  fs.writeFileSync(path.join(directory, "package.json"), "{}");
  return directory;
}

function readFiles(directory, pattern) {
  const files = [...new Bun.Glob(pattern).scanSync(directory)].sort();
  return files.map((file) => [file, fs.readFileSync(path.join(directory, file), "utf8")]);
}

beforeAll(() => {
  createFreshClone(clone, BUILD_TOOLS);
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(clone, "node_modules"));
  runNpm(clone, ["pack", "--pack-destination", workDirectory]);
  runNpm(createProject(localProject), ["install", tarball]);
  // For this major version, getNpmEnv() resolves to the npm that is already on the PATH.
  const defaultMajor = Number.parseInt(runNpm(workDirectory, ["--version"]), 10);
  for (const major of NPM_MAJORS.filter((candidate) => candidate !== defaultMajor))
    runNpm(createProject(path.join(workDirectory, `npm-${major}`)), ["install", `npm@${major}`]);
}, TIMEOUT_MS);
afterAll(() => fs.rmSync(workDirectory, { recursive: true, force: true }));

/** Checks the installed files, and starts the command line, the MCP server and the hook. */
function expectWorkingInstall(rgr) {
  const packageRoot = path.join(fs.realpathSync(rgr), "../..");
  expect(fs.readdirSync(packageRoot)).not.toContain("node_modules");
  // The only files of src/ in the package are the probes, unchanged.
  expect(readFiles(packageRoot, "src/**")).toEqual(readFiles(clone, "src/runners/**/probes/**"));
  expect(readFiles(packageRoot, "dist/*/**")).toEqual(readFiles(clone, "dist/*/**"));
  expect(runCommand(workDirectory, [rgr, "--version"]).trim()).toBe(version);
  const request = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "prompt", arguments: { project: workDirectory } },
  };
  expect(runCommand(workDirectory, [rgr, "mcp"], { input: JSON.stringify(request) })).toContain(
    "BLOCKED",
  );
  fs.mkdirSync(path.join(clone, ".rgr"), { recursive: true });
  const event = { hook_event_name: "SessionStart", cwd: clone };
  expect(runCommand(workDirectory, [rgr, "hook"], { input: JSON.stringify(event) })).toContain(
    "rgr red",
  );
}

test("a tarball installs locally", () => expectWorkingInstall(localRgr));

for (const major of NPM_MAJORS) {
  test(
    `npm ${major}: the README's install command works in a fresh clone`,
    () => {
      const directory = createFreshClone(
        path.join(workDirectory, `readme-clone-${major}`),
        major === NPM_MAJORS.at(-1) ? undefined : BUILD_TOOLS,
      );
      const prefix = path.join(workDirectory, `readme-prefix-${major}`);
      const environment = { ...getNpmEnv(major), npm_config_prefix: prefix };
      const [command] = fs
        .readFileSync(path.join(directory, "README.md"), "utf8")
        .match(/^npm install .*$/m);
      expect(runNpm(directory, ["--version"], environment)).toStartWith(`${major}.`);
      runCommand(directory, ["sh", "-c", command], { env: environment });
      fs.rmSync(directory, { recursive: true });
      expectWorkingInstall(path.join(prefix, "bin/rgr"));
    },
    TIMEOUT_MS,
  );

  test(
    `npm ${major}: a git URL installs globally with --allow-git=root`,
    () => {
      const prefix = path.join(workDirectory, `git-prefix-${major}`);
      runNpm(
        workDirectory,
        ["install", "--global", "--prefix", prefix, "--allow-git=root", gitUrl],
        getNpmEnv(major),
      );
      expectWorkingInstall(path.join(prefix, "bin/rgr"));
    },
    TIMEOUT_MS,
  );
}

test(
  "a git URL installs locally with --allow-git=root",
  () => {
    const directory = createProject(path.join(workDirectory, "git-local"));
    // No devDependencies: the global installs cover their installation from a git URL.
    const url = `git+${pathToFileURL(createFreshClone(path.join(workDirectory, "minimal-clone"), []))}`;
    runNpm(directory, ["install", "--allow-git=root", url], getNpmEnv(NPM_MAJORS.at(-1)));
    expectWorkingInstall(path.join(directory, "node_modules/.bin/rgr"));
  },
  TIMEOUT_MS,
);

const currentNode = Bun.which("node");

test(
  "the installed package runs the tutorial",
  () => {
    const output = runCommand(workDirectory, [currentNode, localRgr, "tutorial", "--headless"]);
    expect(output).toContain(TUTORIAL_SUCCESS);
  },
  TIMEOUT_MS,
);

for (const directory of OLDER_NODE_DIRECTORIES) {
  scenario(
    `the installed package records, mutates and replays a cycle whose tests use the Node in ${directory}`,
    async (sandbox) => {
      const PATH = `${directory}${path.delimiter}${sandbox.env.PATH}`;
      const project = await node.createProject(sandbox, {}, { env: { PATH } });
      const runRgr = ({ root, env }, args) =>
        runCommand(root, [currentNode, localRgr, ...args.split(" ")], { env });
      project.write({ [CHILD_TEST]: node.formatTestFile(node.cases.child) });
      expect(runRgr(project, "red")).toContain("Red recorded");
      fixChild(project);
      expect(runRgr(project, "green")).toContain("Green recorded");
      const { mutants } = JSON.parse(runRgr(project, "--json mutate"));
      expect([...new Set(mutants.map(({ status }) => status))]).toEqual(["killed"]);
      expect(runRgr(await project.clone(), PIPELINE_ARGS)).toContain("1 cycle replayed");
    },
  );
}

test("no bundle contains a path of the build machine", () => {
  const bundles = readFiles(clone, "dist/*/index.js").map(([file, text]) => [
    file,
    text.includes(clone),
  ]);
  expect(bundles).toEqual([
    ["dist/cli/index.js", false],
    ["dist/hook/index.js", false],
  ]);
});
