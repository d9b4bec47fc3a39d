// Lints the jobs that `init --ci` writes, and runs their scripts as the CI hosts would.
import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { toPublicUrl } from "../../src/ci/origin.ts";
import { detectCiSetup } from "../../src/runners/ci-setup.ts";
import { getHostExecutable, HOSTS_DIRECTORY } from "../hosts/hosts.ts";
import { createFreshClone } from "../package/clone.js";
import { fixChild, node, SOURCE } from "../support/fares.ts";
import { OLDEST_NODE_DIRECTORY } from "../support/node-versions.ts";
import { scenario } from "../support/project.ts";
import { startMockGithub, startMockGitlab } from "./mock-hosts.ts";

const WORKFLOW = ".github/workflows/rgr.yml";
const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(npm_config_(?!local)|NODE_EXTRA)/i.test(name)),
);

/** The project's own Node, which is too old for rgr if an older one is installed. */
const PROJECT_NODE = OLDEST_NODE_DIRECTORY ? `${OLDEST_NODE_DIRECTORY}/node` : Bun.which("node");
const PROJECT_NODE_VERSION = String(Bun.spawnSync([PROJECT_NODE, "--version"]).stdout).trim();

/** Writes a download mirror whose only release runs `PROJECT_NODE`, and returns its variables. */
async function createNodeMirror(sandbox) {
  const mirror = sandbox.createDirectory({ name: "mirror" });
  const platform = `${process.platform}-${process.arch}`;
  mirror.write({
    "index.tab": `version\tdate\tfiles\n${PROJECT_NODE_VERSION}\t-\t${platform}\n`,
    "node/bin/node": `#!/bin/sh\nexec "${PROJECT_NODE}" "$@"\n`,
    [`${PROJECT_NODE_VERSION}/README`]: "",
  });
  fs.chmodSync(mirror.path("node/bin/node"), 0o755);
  for (const name of ["lib/node_modules", "include", "share/man"])
    fs.mkdirSync(mirror.path(`node/${name}`), { recursive: true });
  const archive = `${PROJECT_NODE_VERSION}/node-${PROJECT_NODE_VERSION}-${platform}.tar.gz`;
  await mirror.run(["tar", "-czf", archive, "node"]);
  return { N_NODE_MIRROR: `file://${mirror.root}`, N_USE_XZ: "0" };
}

/**
 * Creates a pull request with a waiver, checked out at its merge with an advanced main, and the
 * clone of rgr that wrote its job.
 */
async function createPullRequest(sandbox, host) {
  const versionFile = JSON.stringify(path.join(sandbox.sandboxRoot, "node-version"));
  const files = {
    ".nvmrc": `${PROJECT_NODE_VERSION}\n`,
    "test/version.test.js": `import fs from "node:fs";\nimport { test } from "node:test";\nimport "../src/fares.js";\ntest("records", () => fs.writeFileSync(${versionFile}, process.version));\n`,
  };
  const project = await node.createProject(sandbox, files, { branch: "main" });
  // No devDependencies: test/package covers their installation.
  const rgr = project.openSibling(createFreshClone(path.join(sandbox.sandboxRoot, "rgr"), []));
  const { stdout } = await project.run([
    process.execPath,
    rgr.path("src/cli/index.ts"),
    "init",
    "--ci",
    host,
  ]);
  expect(stdout).toContain("RGR_REPOSITORY");
  await project.commit();
  await project.git("switch --quiet --create topic");
  fixChild(project);
  await project.expectPass("waive --reason tidy");
  await project.commitOnMain(() => project.write({ "src/other.js": "export const other = 1;\n" }));
  const clone = await project.clone();
  await clone.git("switch --quiet --detach origin/main");
  await clone.git("merge --quiet --no-edit origin/topic");
  const env = {
    ...NPM_ENV,
    npm_config_audit: "false",
    npm_config_prefer_offline: "true",
    npm_config_update_notifier: "false",
    RGR_REPOSITORY: `file://${rgr.root}`,
  };
  return {
    clone,
    env,
    head: await project.git("rev-parse HEAD"),
    pinned: await rgr.git("rev-parse HEAD"),
  };
}

const runBash = (clone, script, env) => clone.run(["bash", "-e", "-c", script], { env });

scenario(
  "GitHub: the job installs the pinned rgr, and refuses a waiver until the label is added",
  async (sandbox) => {
    const { clone, env, head, pinned } = await createPullRequest(sandbox, "github");
    if (HOSTS_DIRECTORY)
      expect(await clone.run([getHostExecutable("actionlint"), WORKFLOW])).toMatchObject({
        exit: 0,
        stdout: "",
      });
    const job = Bun.YAML.parse(clone.read(WORKFLOW)).jobs.rgr;
    expect(job.env.RGR_VERSION).toBe(pinned);
    expect(job.steps.find(({ uses }) => uses?.includes("checkout")).with["fetch-depth"]).toBe(0);
    const [install, ...laterSteps] = job.steps.flatMap(({ run }) => run ?? []);
    const files = Object.fromEntries(
      ["ENV", "PATH", "STEP_SUMMARY"].map((name) => [`GITHUB_${name}`, clone.path(`../${name}`)]),
    );
    clone.write({ "../ENV": "", "../PATH": "" });
    const runStep = (script, extraEnv) => {
      const exported = Object.fromEntries(
        clone
          .read("../ENV")
          .split("\n")
          .filter(Boolean)
          .map((pair) => pair.split("=")),
      );
      const PATH = clone.read("../PATH").replaceAll("\n", ":") + clone.env.PATH;
      return runBash(clone, script, {
        ...env,
        ...files,
        ...exported,
        PATH,
        RUNNER_TEMP: sandbox.tempDirectory,
        RGR_VERSION: pinned,
        ...extraEnv,
      });
    };
    expect((await runStep(install, { RGR_REPOSITORY: "" })).stderr).toContain(
      "Set the variable RGR_REPOSITORY",
    );
    expect(install).toContain("--allow-git=root");
    expect(await runStep(install)).toMatchObject({ exit: 0 });
    expect(
      job.steps.filter(({ uses }) => uses?.includes("setup-node")).map((step) => step.with),
    ).toEqual([{ "node-version": 26 }, { "node-version-file": ".nvmrc" }]);
    // The effect of the second setup-node.
    clone.write({ "../PATH": `${path.dirname(PROJECT_NODE)}\n` });
    const runRemainingSteps = async (events) => {
      const hostEnv = await startMockGithub(clone, head, events);
      expect((await runStep(laterSteps[0], hostEnv)).exit).toBe(0);
      return runStep(laterSteps[1], hostEnv);
    };
    const refused = await runRemainingSteps([["author", true, `rgr-ok-${head}`]]);
    expect(refused).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining(`::error file=${SOURCE},line=6,title=rgr waiver-pending::`),
    });
    expect(clone.read("../STEP_SUMMARY")).toContain("+  return fare(zones) / 2;");
    expect((await runRemainingSteps([["maintainer", true, `rgr-ok-${head}`]])).exit).toBe(0);
    expect(clone.read("../node-version")).toBe(PROJECT_NODE_VERSION);
  },
  { seconds: 900 },
);

scenario(
  "GitLab: the job checks a merged result against the target branch, and accepts the label",
  async (sandbox) => {
    const { clone, env, head, pinned } = await createPullRequest(sandbox, "gitlab");
    const [{ local }] = Bun.YAML.parse(clone.read(".gitlab-ci.yml")).include;
    const { script, variables } = Bun.YAML.parse(clone.read(local)).rgr;
    expect(variables).toEqual({ GIT_DEPTH: "0", RGR_VERSION: pinned });
    const outcome = await runBash(clone, script.join("\n"), {
      ...variables,
      ...env,
      ...(await createNodeMirror(sandbox)),
      ...(await startMockGitlab(clone, head, [["maintainer", true, `rgr-ok-${head}`]])),
      CI_MERGE_REQUEST_DIFF_BASE_SHA: await clone.git("merge-base origin/main origin/topic"),
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: await clone.git("rev-parse origin/main"),
    });
    expect(outcome).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining("1 source file changed"),
    });
    expect(clone.read(".rgr/evidence/verdict.md")).toContain("Reason: tidy");
    expect(clone.read("../node-version")).toBe(PROJECT_NODE_VERSION);
  },
  { seconds: 900 },
);

scenario("init --ci overwrites no file and starts no goal", async (sandbox) => {
  const project = await node.createProject(sandbox, {
    ".gitlab-ci.yml": "build:\n  script: make\n",
  });
  expect(await project.expectPass("init --ci gitlab")).toMatchObject({
    files: [".gitlab/rgr.yml"],
    include: ".gitlab/rgr.yml",
  });
  expect(project.read(".gitlab-ci.yml")).toBe("build:\n  script: make\n");
  await project.expectPass("init --ci github");
  await project.expectPass("init --ci github");
  project.append(WORKFLOW, "# edited\n");
  await project.expectCannotJudge("init --ci github", `job-exists ${WORKFLOW}`);
  await project.expectCannotJudge("init --ci jenkins", "usage");
  expect(project.exists(".rgr")).toBe(false);
});

test.each([
  [{ "package.json": "{}", "package-lock.json": "" }, "npm ci"],
  [{ "package.json": "{}", "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile"],
  [{ "package.json": "{}", "bun.lock": "" }, "bun install --frozen-lockfile"],
  [
    { "pyproject.toml": "[project]\n", "requirements-dev.txt": "" },
    "pip install pytest -r requirements-dev.txt -e .",
  ],
  [
    { "pyproject.toml": '[project]\n[project.optional-dependencies]\ndocs = []\ntest = ["a"]\n' },
    'pip install pytest -e ".[test]"',
  ],
  [{ "go.mod": "" }, "go mod download"],
])("%j is installed with %s", (files, line) => {
  expect(detectCiSetup((file) => files[file]).lines.at(-1)).toBe(line);
});

test.each(["pnpm-lock.yaml", "yarn.lock"])(
  "%s installs Corepack, which Node 26 lacks",
  (lockfile) => {
    const { lines } = detectCiSetup((file) => (file === lockfile ? "" : undefined));
    expect(lines.slice(0, -1)).toEqual([
      "npm install --global --force corepack",
      "corepack enable",
    ]);
  },
);

test.each([
  ["https://user:secret@example.com/team/rgr.git", "https://example.com/team/rgr.git"],
  ["git@example.com:team/rgr.git", "https://example.com/team/rgr.git"],
  ["ssh://git@example.com:2222/team/rgr", "https://example.com/team/rgr"],
  ["https://example.com/a'b", undefined],
  ["/home/someone/rgr", undefined],
])("the remote %s is published as %s", (remote, url) => {
  expect(toPublicUrl(remote)).toBe(url);
});

scenario("init --ci handles files with CRLF and a byte order mark", async (sandbox) => {
  const project = await node.createProject(sandbox, {
    ".gitlab-ci.yml": "\ufeffstages: [build]\r\n",
  });
  await project.expectPass("init --ci gitlab");
  const job = project.read(".gitlab/rgr.yml");
  expect(job).toContain("stage: .post");
  project.write({ ".gitlab/rgr.yml": job.replaceAll("\n", "\r\n") });
  await project.expectPass("init --ci gitlab");
});
