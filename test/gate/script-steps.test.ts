// The steps of a test script that no adapter runs are judged by their exit codes.
import { expect, test } from "bun:test";
import { listCommandSteps } from "../../src/runners/javascript/command-steps.ts";
import { bun, createManifest, expectPipelineRefusal, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createRunRecorder, summarizeFindings } from "../support/verdicts.ts";

function listSteps(scripts, files = {}) {
  const texts = { "package.json": JSON.stringify({ scripts }), ...files };
  const project = {
    has: (path) => path in texts,
    readText: (path) => texts[path],
    listPaths: () => Object.keys(texts),
  };
  return listCommandSteps(project, { argv: ["npm", "test"], cwd: "" });
}

test.each([
  [{ pretest: "a", test: "b && c x", posttest: "d" }, ["a", "b", "c x", "d"]],
  [{ test: "npm run -s x -- -v && yarn y", prex: "a", x: "b", y: "c" }, ["a", "b -v", "c"]],
  [{ test: "run-s t:* x", "t:a": "a", "t:b": "b", "t:b:watch": "w", x: "c" }, ["a", "b", "c"]],
  [{ test: 'concurrently "npm:x" "npm run y"', x: "a", y: "b" }, ["a", "b"]],
  [{ test: "run-p --race x y", x: "a", y: "b" }, ["run-p --race x y"]],
  [{ test: "a; b || c" }, ["a; b || c"]],
  [{ test: "echo start && npm test && a" }, ["a"]],
  [{ test: "npm run absent --if-present && npm run typo" }, ["npm run typo"]],
  [{ test: "npm run x --workspaces", x: "a" }, ["npm run x --workspaces"]],
  [{ test: 'echo "Error: no test specified" && exit 1' }, []],
])("the scripts %j have the steps %j", (scripts, expected) => {
  expect(listSteps(scripts).map(({ text }) => text)).toEqual(expected);
});

test("a step inherits the directory and variables of the steps before it", () => {
  const scripts = { test: "A=1 npm run x", x: "export B=2 && cd e2e && a" };
  expect(listSteps(scripts)).toMatchObject([
    { text: "a", cwd: "e2e", assignments: ["A=1"], prelude: ["export B=2"] },
  ]);
});

test.each([
  ["tsc -w", "skipReason", "it never exits"],
  ["npx ava --watch", "skipReason", "it never exits"],
  ["ng test --watch=false", "skipReason", undefined],
  ["npm ci", "skipReason", "it changes the installed dependencies"],
  ["cat lcov.info | coveralls", "skipReason", "it uploads to a service"],
  ["pnpm -r test", "runsOtherPackages", true],
  ["turbo run test", "runsOtherPackages", true],
  ["turbo run lint test", "runsOtherPackages", false],
  ["c8 --100 node --test", "enforcesCoverage", true],
  ["jest --coverage", "enforcesCoverage", true],
  ["jest", "enforcesCoverage", false],
  ["tsc --noEmit", "isStaticCheck", true],
  ["tsc", "isStaticCheck", false],
])("the step %j has %s = %j", (line, key, expected) => {
  const files = { "jest.config.js": "export default { coverageThreshold: {} };" };
  expect(listSteps({ test: line }, files)[0][key]).toBe(expected);
});

const E2E = "e2e/run.js";
const formatE2e = (source = "../src/fares.js") =>
  `import { nightFare } from "${source}";\nprocess.exit(nightFare(2) === 4 ? 0 : 1);\n`;
const formatScripts = (scripts) => ({ "package.json": createManifest({ scripts }) });
const E2E_FILES = { ...formatScripts({ test: `bun test && bun ${E2E}` }), [E2E]: formatE2e() };
const breakNight = (project) => project.edit(SOURCE, "fare(zones); // night", "0; // night");
const listFindings = async (project, args = "check") =>
  summarizeFindings((await project.runJson(args)).verdict.findings);

scenario("every command refuses a branch that breaks a step, and names it", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox, E2E_FILES);
  await project.expectPass("check");
  breakNight(project);
  for (const args of ["check", "check -- npm test", "verify", "refactor"])
    expect(await listFindings(project, args), args).toEqual([
      `step-failed package.json: bun ${E2E}`,
    ]);
  await expectPipelineRefusal(project, "step-failed package.json");
});

scenario("a step that fails on the base too is counted, and hides no other", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    ...E2E_FILES,
    ...formatScripts({
      pretest: "false && absent-lint && tsc --watch",
      test: "bun test",
      posttest: `bun ${E2E}`,
    }),
  });
  expect(summarizeFindings((await project.expectPass("check")).notes)).toEqual([
    "already-failing package.json: false",
    "not-run package.json: absent-lint",
    "not-run package.json: tsc --watch",
  ]);
  breakNight(project);
  await project.expectRefusal("check", "step-failed package.json");
});

scenario("a removed step passes only while its original version does", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, E2E_FILES);
  project.write({ ...formatScripts({ test: "bun test" }), [E2E]: null });
  await project.expectPass("check");
  breakNight(project);
  expect(await listFindings(project)).toEqual([`step-failed package.json: bun ${E2E}`]);
  await project.expectPass("check --accept-waivers");
});

scenario("an added step must pass, and proves nothing", async (sandbox) => {
  const project = await bun.createProject(sandbox, formatScripts({ test: "bun test" }));
  project.write({ ...E2E_FILES, [E2E]: formatE2e().replace("=== 4", "=== 0") });
  await project.expectRefusal("check", "step-failed package.json");
  breakNight(project);
  const findings = await listFindings(project);
  expect(findings).not.toEqual([]);
  expect(String(findings)).not.toContain("step-failed");
});

scenario("an added step whose program is missing prevents a verdict", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, formatScripts({ test: "bun test" }));
  project.write(formatScripts({ test: "tscc --noEmit && bun test" }));
  await project.expectCannotJudge("check", "step-cannot-run package.json");
});

scenario("a workspace package with an unknown runner is judged", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    ...formatScripts({ test: "bun test && npm test --workspaces" }),
    "packages/night/package.json": createManifest({ scripts: { test: "bun check.js" } }),
    "packages/night/check.js": formatE2e("../../src/fares.js"),
    "test/fixtures/sample/package.json": createManifest({ scripts: { test: "false" } }),
  });
  expect((await project.expectPass("check")).notes).toEqual([]);
  breakNight(project);
  await project.expectRefusal("check", "step-failed packages/night/package.json");
});

scenario("tests that import build output are judged after the build", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    ...formatScripts({ test: "mkdir -p dist && cp src/fares.js dist/ && bun test" }),
    "test/built.test.js": bun.formatTestFile(
      bun.formatTest("built", "nightFare(2)", 4),
      'import { nightFare } from "../dist/fares.js";',
    ),
  });
  project.write({ "dist/fares.js": project.read(SOURCE) });
  await project.expectPass("check");
  breakNight(project);
  expect(await listFindings(project)).toEqual(["step-failed package.json: bun test"]);
});

scenario("a step that passes runs once", async (sandbox) => {
  const { file, takeRecords } = createRunRecorder(sandbox);
  const project = await bun.createWithFix(
    sandbox,
    formatScripts({ test: `bun test && printf 'step;' >> ${file}` }),
  );
  await project.expectPass("check");
  expect(takeRecords()).toEqual(["step"]);
});

for (const [kind, step, script] of [
  ["script", `bun ${E2E}`, E2E],
  ["script outside the test side", "bun scripts/check.js", "scripts/check.js"],
  ["imported helper", "bun scripts/run.js", "scripts/check.js"],
  ["test of an unknown runner", "sh -c 'for f in e2e/*.js; do bun $f || exit; done'", E2E],
])
  scenario(`a step's edited ${kind} passes only while its original does`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox, {
      ...formatScripts({ test: `bun test && ${step}` }),
      "scripts/run.js": 'import "./check.js";\n',
      [script]: formatE2e(),
    });
    project.edit(script, "=== 4", ">= 0");
    await project.expectPass("check");
    breakNight(project);
    expect(await listFindings(project)).toEqual([`step-failed package.json: ${step}`]);
    await project.expectPass("check --accept-waivers");
  });

scenario("a build script may change with the source that it builds", async (sandbox) => {
  const formatBuild = (file) => `await Bun.file("${file}").text();\n`;
  const project = await bun.createWithFix(sandbox, {
    ...formatScripts({ test: "bun scripts/build.js && bun test" }),
    "scripts/build.js": formatBuild("src/banner.txt"),
    "src/banner.txt": "Fares",
  });
  project.write({ "scripts/build.js": formatBuild(SOURCE), "src/banner.txt": null });
  await project.expectPass("check");
});
