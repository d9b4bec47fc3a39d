import { expect } from "bun:test";
import path from "node:path";
import { OLDEST_NODE_DIRECTORY } from "../support/node-versions.ts";
import { testRunnerContract } from "./contract.ts";
import { createJavascriptFixture } from "./javascript.ts";
import {
  COMPILE_CACHE_ENV,
  createScenarioFactory,
  createToolLinker,
  expectCheckProof,
  formatExpectToBe,
  formatMarkerTest,
  getFilesFrozenByRed,
  hasMarkerFile,
  isToolInstalled,
} from "./packages.ts";

const createConfig = (value) => ({ "vitest.config.js": `export default ${value};\n` });
const header = 'import { beforeAll, beforeEach, expect, test, vi } from "vitest";';
const LOG = { "src/log.js": "export const log = {};\n" };

const CURRENT_VERSION = 5;

function createFixture(version, nodeDirectory) {
  const PATH = [nodeDirectory, path.dirname(process.execPath), process.env.PATH]
    .filter(Boolean)
    .join(path.delimiter);
  return createJavascriptFixture({
    name: `vitest ${version}`,
    isSmoke: version < CURRENT_VERSION,
    available: nodeDirectory !== undefined && isToolInstalled(`vitest-${version}`),
    options: {
      env: { PATH, ...COMPILE_CACHE_ENV },
      install: createToolLinker(`vitest-${version}`),
    },
    command: ["npx", "vitest", "run"],
    header,
    equal: formatExpectToBe,
    notPasses: ({ clampFile, it, check, becomeReady, passSecondTime }) => ({
      skip: {
        tests: clampFile(it("clamps", "clamp(9, 5)", 5, "test.skipIf(ready)")),
        source: becomeReady,
      },
      only: {
        tests: clampFile(it("clamps", "clamp(9, 5)", 5), it("other", "ready", true, "test.only")),
        source: becomeReady,
      },
      expectedFailure: {
        tests: clampFile(it("clamps", "clamp(9, 5)", 5, '(ready ? test["fails"] : test)')),
        source: becomeReady,
      },
      retry: {
        tests: clampFile(`test("clamps", { retry: 2 }, () => { ${check}; });`),
        source: passSecondTime,
      },
    }),
    autoLoaded: {
      file: "vitest.config.js",
      write: {
        ...createConfig('{ test: { setupFiles: ["./boot.js"] } }'),
        "boot.js": "Math.max = Math.min;\n",
      },
    },
    refused: { args: ["-u"], env: { UPDATE_SNAPSHOT: "true" } },
  });
}

for (const fixture of [
  createFixture(3, OLDEST_NODE_DIRECTORY),
  createFixture(4, ""),
  createFixture(CURRENT_VERSION, ""),
]) {
  testRunnerContract(fixture);
  const it = createScenarioFactory(fixture);
  const { redTest } = fixture;
  const createTestFile = (body) => ({
    [redTest.file]: `${header}\nimport { clamp } from "../src/calc.js";\n${body}\n`,
  });

  it(
    "a bare script does not watch, and the config's bail and coverage threshold do not apply",
    {
      "package.json": { type: "module", scripts: { test: "vitest" } },
      ...createConfig(
        "{ test: { watch: true, bail: 1, coverage: { enabled: true, thresholds: { lines: 100 } } } }",
      ),
      "test/a.test.js": `${header}\ntest("broken", () => expect(1).toBe(2));\ntest("after", () => expect(1).toBe(1));\n`,
    },
    async (project) => expect((await expectCheckProof(project, fixture)).kept).toBe(3),
  );

  it("a file whose path contains the selected one's is not run", {}, async (project) => {
    project.write({ [`old/${redTest.file}`]: formatMarkerTest(project) });
    await project.commit();
    project.write(redTest.write);
    await project.expectPass(["red", "--test", redTest.file, "--", "bunx", "vitest", redTest.file]);
    expect(hasMarkerFile(project)).toBe(false);
  });

  it(
    "a module that is missing behind an alias of the config is a Red",
    createConfig('{ resolve: { alias: { "~": new URL("src", import.meta.url).pathname } } }'),
    async (project) => {
      const { tests, code } = fixture.missingCode["a module"];
      project.write({ ...tests, ...code });
      project.edit(redTest.file, "../src/double.js", "~/double.js");
      expect((await project.expectPass("check")).proofs.proving).toEqual([
        { file: redTest.file, name: "doubles" },
      ]);
    },
  );

  it("a hook that spies on a method that does not exist yet is a Red", LOG, async (project) => {
    const hook =
      'import { log } from "../src/log.js";\nbeforeEach(() => {\n  vi.spyOn(log, "audit");\n});';
    project.write(createTestFile(`${hook}\ntest("clamps", () => expect(clamp(1, 5)).toBe(1));`));
    await project.expectPass("red");
  });

  it("a missing snapshot, a timeout, a failing beforeAll and a source syntax error are not a Red", {}, async (project) => {
    for (const body of [
      'test("clamps", () => expect(clamp(9, 5)).toMatchSnapshot());',
      'test("clamps", () => new Promise(() => expect(clamp).toBeDefined()), 20);',
      'beforeAll(() => clamp.a.b);\ntest("clamps", () => expect(clamp(9, 5)).toBe(5));',
      'import "../src/broken.ts";\ntest("clamps", () => expect(clamp(9, 5)).toBe(5));',
    ]) {
      await project.commitOnMain(() => project.write({ "src/broken.ts": "export const = ;\n" }));
      await project.git("reset --quiet --hard main");
      project.write(createTestFile(body));
      await project.expectRefusal("red", `not-a-red ${redTest.file}`);
    }
  });

  if (fixture.isSmoke) continue;

  it(
    "setup files and manual mocks are frozen",
    {
      ...createConfig('{ test: { setupFiles: "./boot" } }'),
      "boot.js": "\n",
      "src/__mocks__/calc.js": "\n",
    },
    async (project) =>
      expect(await getFilesFrozenByRed(project, redTest.write)).toEqual(
        expect.arrayContaining(["boot.js", "src/__mocks__/calc.js"]),
      ),
  );

  it(
    "a retry in the config is not a pass",
    createConfig("{ test: { retry: 2 } }"),
    async (project) => {
      project.write(redTest.write);
      project.edit(
        "src/calc.js",
        "Math.max(x, max)",
        "(globalThis.tried ? max : ((globalThis.tried = true), x))",
      );
      expect((await project.runJson("check")).verdict.findings).toMatchObject([
        { waives: "no-new-behaviour", path: "test/clamp.test.js" },
        { waives: "no-new-behaviour", path: "src/calc.js" },
      ]);
    },
  );
}
