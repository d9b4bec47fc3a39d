import { expect } from "bun:test";
import { testRunnerContract } from "./contract.ts";
import { createJavascriptFixture } from "./javascript.ts";
import {
  createScenarioFactory,
  createToolLinker,
  expectCheckProof,
  formatMarkerTest,
  getFilesFrozenByRed,
  hasMarkerFile,
  isToolInstalled,
} from "./packages.ts";

const header =
  'import assert from "node:assert/strict";\nimport { beforeEach, test } from "mocha";';

const fixture = createJavascriptFixture({
  name: "mocha",
  available: isToolInstalled("mocha"),
  options: { install: createToolLinker("mocha") },
  command: ["pnpm", "exec", "mocha"],
  header,
  equal: (actual, expected) => `assert.equal(${actual}, ${expected})`,
  notPasses: ({ clampFile, it, check, becomeReady, passSecondTime }) => ({
    skip: {
      tests: clampFile(`test("clamps", function () { if (ready) this.skip(); ${check}; });`),
      source: becomeReady,
    },
    only: {
      tests: clampFile(it("clamps", "clamp(9, 5)", 5), it("other", "ready", true, "test.only")),
      source: becomeReady,
    },
    expectedFailure: null,
    retry: {
      tests: clampFile(`test("clamps", function () { this.retries(2); ${check}; });`),
      source: passSecondTime,
    },
  }),
  autoLoaded: {
    file: ".mocharc.yml",
    write: { ".mocharc.yml": "require:\n  - ./boot.js\n", "boot.js": "Math.max = Math.min;\n" },
  },
  refused: { args: ["--retries", "2"], env: { MOCHA_OPTIONS: "--dry-run" } },
});
testRunnerContract(fixture);

const it = createScenarioFactory(fixture);
const { redTest } = fixture;

it("the config's spec adds no tests to a selection, but its setup files load and its required files are frozen", {
  ".mocharc.yml": "spec: test/**/*.js\nrequire:\n  - ./boot.js\n",
  "boot.js": "globalThis.nine = 9;\n",
  "test/_hooks.js": "before(() => {\n  globalThis.five = 5;\n});\n",
}, async (project) => {
  project.write({ "test/other.test.js": formatMarkerTest(project) });
  await project.commit();
  project.write(redTest.write);
  project.edit(redTest.file, "clamp(9, 5)", "clamp(nine, five)");
  const { cycle } = await project.expectPass([
    "red",
    "--test",
    redTest.file,
    "--",
    "npx",
    "mocha",
    redTest.file,
  ]);
  expect(cycle.frozen).toContain("boot.js");
  expect(hasMarkerFile(project)).toBe(false);
});

it(
  "the config's bail, parallel and Node options do not prevent a complete report",
  {
    ".mocharc.json": { bail: true, parallel: true, "node-option": ["no-warnings"] },
    "test/a.test.js": `${header}\ntest("broken", () => assert.equal(1, 2));\n`,
  },
  async (project) => expect((await expectCheckProof(project, fixture)).kept).toBe(2),
);

it("a file that throws inside a describe does not affect the results or names of other files", {
  "test/a.test.js":
    'describe("broken", () => {\n  it("first", () => {});\n  throw new Error("no database");\n});\n',
}, async (project) => {
  expect((await expectCheckProof(project, fixture)).kept).toBe(2);
  fixture.breakAdd(project);
  expect((await project.runJson("check")).verdict.findings).toMatchObject([
    { code: "regression", test: "adds" },
  ]);
});

it("subdirectories are excluded without --recursive", {
  "package.json": { type: "module", scripts: { test: "nyc --reporter=lcov mocha -R dot test/" } },
}, async (project) => {
  await project.commitOnMain(() =>
    project.write({ "test/slow/live.test.js": formatMarkerTest(project) }),
  );
  await project.git("reset --quiet --hard main");
  await expectCheckProof(project, fixture);
  expect(hasMarkerFile(project)).toBe(false);
});

it("a retry in the config is not a pass", { ".mocharc.json": { retries: 2 } }, async (project) => {
  await getFilesFrozenByRed(project, redTest.write);
  project.edit(
    "src/calc.js",
    "Math.max(x, max)",
    "(globalThis.tried ? max : ((globalThis.tried = true), x))",
  );
  await project.expectRefusal("green", `test-not-passed ${redTest.file}`);
});
