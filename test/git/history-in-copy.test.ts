// Tests and builds that query the project's git repository.
import { expect } from "bun:test";
import fs from "node:fs";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  FARE_TEST,
  fixChild,
  getSortedNames,
  node,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const GIT_HELPER =
  'import { execSync } from "node:child_process";\nconst git = (line) => String(execSync(`git ${line}`)).trim();\n';
const formatGitTestFile = (sample, body) => sample.formatTestFile(GIT_HELPER + body);

for (const sample of [bun, node]) {
  scenario(`${sample.name}: a test that needs git history can prove a change`, async (sandbox) => {
    const project = await sample.createProject(sandbox);
    await project.git("tag v4");
    project.write({
      [CHILD_TEST]: formatGitTestFile(
        sample,
        sample.formatTest("by version", 'childFare(Number(git("describe --tags")[1]))', 4),
      ),
    });
    await project.expectPass("red");
    fixChild(project);
    await project.expectPass("green");
    expect(getSortedNames((await expectPipelinePass(project)).proofs.proving)).toEqual([
      "by version",
    ]);
  });
}

scenario(
  "the scratch copy has a clean status on both sides, so testing for that proves nothing",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const clean = bun.formatTest(
      "is clean",
      'git("status --porcelain") + git("ls-files --deleted")',
      '""',
    );
    project.write({
      [CHILD_TEST]: formatGitTestFile(bun, clean),
      "src/toll.js": "export const toll = 1;\n",
    });
    fixChild(project);
    await project.commit();
    await project.expectRefusal(
      "check",
      [CHILD_TEST, SOURCE, "src/toll.js"].map((path) => `waiver-pending ${path}`),
    );
  },
);

scenario("repeats earlier runs once git history is enabled", async (sandbox) => {
  const silentCheck = 'const has = () => require("node:fs").existsSync([".", "git"].join(""));\n';
  const project = await bun.createProject(sandbox, {
    [FARE_TEST]: formatGitTestFile(bun, bun.formatTest("old", 'git("rev-parse HEAD").length', 40)),
  });
  project.write({
    [CHILD_TEST]: bun.formatTestFile(silentCheck + bun.formatTest("sees", "has()", true)),
  });
  fixChild(project);
  await project.expectRefusal("check", [
    `waiver-pending ${CHILD_TEST}`,
    `waiver-pending ${SOURCE}`,
  ]);
});

scenario("a test's changes to git history do not outlive its run", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const tags = 'git("tag once"); git("commit --allow-empty -m More");\n';
  project.write({ [CHILD_TEST]: formatGitTestFile(bun, tags + bun.cases.child) });
  fixChild(project);
  const before = await project.git("for-each-ref");
  await project.expectPass("check");
  expect(await project.git("for-each-ref")).toBe(before);
});

scenario("the policy's setup command has git history", async (sandbox) => {
  await (
    await bun.createWithFix(sandbox, { [POLICY]: { setup: "git rev-parse HEAD" } })
  ).expectPass("check");
});

scenario("coverage and mutation runs have git history", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ [CHILD_TEST]: formatGitTestFile(bun, `git("ls-files");\n${bun.cases.child}`) });
  fixChild(project);
  expect((await project.expectPass("gaps")).gaps).toEqual([]);
  const { stdout } = await project.runText("mutate --min-mutation 100 --jobs 2");
  expect(stdout).toContain("100%");
  expect(project.read(SOURCE)).toContain("fare(zones) / 2");
});

const SILENT_GIT_HELPER = `import { spawnSync } from "node:child_process";
const git = (...args) => spawnSync("git", args, { encoding: "utf8" }).stdout.trim();\n`;

scenario("a test that ignores git errors is run with git history", async (sandbox) => {
  const lint = bun.formatTest("logs nothing", 'git("grep", "console.log", "--", "src")', '""');
  const project = await bun.createWithFix(sandbox, {
    "test/lint.test.js": bun.formatTestFile(SILENT_GIT_HELPER + lint),
  });
  project.write({ "src/loud.js": "console.log(1);\n" });
  await project.expectRefusal("check", "regression test/lint.test.js");
});

scenario("a test that skips itself without .git is run with git history", async (sandbox) => {
  const hasGitExpression = 'require("node:fs").existsSync(".git")';
  const guarded = `test.skipIf(!${hasGitExpression})("halves nothing", () => expect(childFare(4)).toBe(fare(4)));\n`;
  const project = await bun.createWithFix(sandbox, {
    "test/guarded.test.js": bun.formatTestFile(guarded),
  });
  await project.expectRefusal("check", "regression test/guarded.test.js");
});

scenario(
  "retries a failure with git history before treating it as preexisting",
  async (sandbox) => {
    const stamp = `import fs from "node:fs";\nexport const stamp = () => (fs.existsSync(".git/HEAD") ? "known" : "unknown");\n`;
    const test = bun.formatTestFile(
      `import { stamp } from "../src/stamp.js";\n${bun.formatTest("stamps", "stamp()", '"known"')}`,
    );
    const project = await bun.createWithFix(sandbox, {
      "src/stamp.js": stamp,
      "test/stamp.test.js": test,
    });
    project.edit("src/stamp.js", '"known"', '"other"');
    await project.expectRefusal("check", "regression test/stamp.test.js");
  },
);

scenario(
  "the scratch copy has the checkout's branch and remotes, and tracks only its tracked files",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.git("remote add upstream https://example.test/fares");
    const branch = await project.git("branch --show-current");
    const queryExpression =
      '[git("symbolic-ref --short HEAD"), git("remote"), git("remote get-url upstream"), git("ls-files *.env")].join()';
    const repositoryTest = bun.formatTest(
      "knows",
      queryExpression,
      JSON.stringify(`${branch},upstream,https://example.test/fares,`),
    );
    const clean = bun.formatTest(
      "is clean",
      'git("diff-index HEAD") + git("status --porcelain *.env")',
      '""',
    );
    project.write({ ".git/info/exclude": "local.env\n", "local.env": "KEY=1\n" });
    project.write({
      [CHILD_TEST]: formatGitTestFile(bun, repositoryTest + clean + bun.cases.child),
    });
    fixChild(project);
    await project.expectPass("check");
  },
);

scenario("a push from the copy reaches neither the checkout nor its remotes", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await project.git("init --quiet --bare ../remote");
  await project.git(`remote add origin ${project.path("../remote")}`);
  project.write({ "../config": "[clone]\n\tdefaultRemoteName = upstream\n" });
  const pushes =
    'git("tag pushed");\nfor (const to of ["", "origin pushed", "upstream"]) try { git(`push ${to}`); } catch {}\n';
  project.write({ [CHILD_TEST]: formatGitTestFile(bun, pushes + bun.cases.child) });
  fixChild(project);
  await project.expectPass("check", { env: { GIT_CONFIG_GLOBAL: project.path("../config") } });
  expect([await project.git("tag"), await project.git("-C ../remote tag")]).toEqual(["", ""]);
});

scenario(
  "mutants run with the baseline's history setting, even if their output mentions git",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const hasGitExpression = 'require("node:fs").existsSync([".", "git"].join(""))';
    const gitErrorTest =
      'test("halves", () => { if (childFare(4) !== 4) throw new Error("not a git repository"); });\n';
    const source = `${project.read(SOURCE).replace("; // child", " / 2;")}export const unchecked = (a) => a > 1 && a < 9;\n`;
    project.write({
      [SOURCE]: source,
      [CHILD_TEST]: bun.formatTestFile(
        `${gitErrorTest}test("runs", () => { require("../${SOURCE}").unchecked(2); expect(${hasGitExpression}).toBe(false); });\n`,
      ),
    });
    const { stdout } = await project.runText("mutate --jobs 1");
    expect(stdout).toContain("a >= 1");
  },
);

const createGitChildTest = () => ({
  [CHILD_TEST]: formatGitTestFile(bun, `git("ls-files");\n${bun.cases.child}`),
});

scenario("a symlink may become a directory, and a directory a symlink", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "zones/north.txt": "1\n",
    "lines/red.txt": "2\n",
  });
  fs.symlinkSync("zones", project.path("areas"));
  await project.commit();
  await project.git("rm --quiet -r areas lines");
  fs.symlinkSync("zones", project.path("lines"));
  project.write({ "areas/south.txt": "3\n", ...createGitChildTest() });
  fixChild(project);
  await project.expectPass("check --base HEAD");
});

scenario(
  "the user's git config neither prevents adding history nor runs hooks",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const config = `[core]\nhooksPath = ${project.path("../hooks")}\nautocrlf = input\nsafecrlf = true\n[protocol "file"]\nallow = never\n`;
    project.write({ "../config": config, "../hooks/reference-transaction": "#!/bin/sh\nexit 1\n" });
    fs.chmodSync(project.path("../hooks/reference-transaction"), 0o755);
    project.write({ "notes.txt": "a\r\n", ...createGitChildTest() });
    fixChild(project);
    await project.expectPass("check", { env: { GIT_CONFIG_GLOBAL: project.path("../config") } });
  },
);

scenario(
  "code that a subprocess ran only because history was missing is not counted as covered",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const gitCall = 'const { exitCode } = Bun.spawnSync(["git", "rev-parse", "HEAD"]);\n';
    project.write({
      "src/cli.js": `${gitCall}function fallback() {\n  console.log("none");\n}\nif (exitCode !== 0) {\n  fallback();\n}\n`,
      [CHILD_TEST]: bun.formatTestFile(
        bun.formatTest("starts", 'Bun.spawnSync(["bun", "src/cli.js"]).exitCode', 0),
      ),
    });
    expect(JSON.stringify((await project.expectPass("gaps")).gaps)).toContain("fallback");
  },
);

scenario(
  "check, gaps and mutate retry with history a failure that does not mention git",
  async (sandbox) => {
    const stamp =
      'import fs from "node:fs";\nexport const isStamped = () => fs.existsSync(".git/HEAD");\n';
    const formatHistoryDependentFile = (body) =>
      bun.formatTestFile(
        `import { isStamped } from "../src/stamp.js";\nif (!isStamped()) throw new Error("No");\n${body}`,
      );
    const project = await bun.createProject(sandbox, {
      "src/stamp.js": stamp,
      [FARE_TEST]: formatHistoryDependentFile(bun.formatTest("charges", "fare(1)", 2)),
    });
    project.append(SOURCE, "// Tidied.\n");
    expect((await project.expectPass("check")).notes).toEqual([]);
    project.write({ [CHILD_TEST]: formatHistoryDependentFile(bun.cases.child) });
    fixChild(project);
    expect((await project.expectPass("gaps")).gaps).toEqual([]);
    await project.expectPass("mutate --min-mutation 100");
  },
);

scenario("adds history from a partial clone with missing blobs", async (sandbox) => {
  const origin = await bun.createProject(sandbox, {
    "big/map.txt": "north\n",
    [FARE_TEST]: formatGitTestFile(bun, `git("log");\n${bun.formatTest("old", "fare(1)", 2)}`),
  });
  await origin.git("config uploadpack.allowFilter true");
  const project = sandbox.createDirectory({ name: "partial" });
  await project.git(`clone --quiet --filter=blob:none --sparse file://${origin.root} .`);
  await project.git("sparse-checkout set src test");
  project.write({ "big/new.txt": "south\n", [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  fixChild(project);
  await project.expectPass("check --base HEAD");
});
