import { expect } from "bun:test";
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

const createManifest = (fields = {}) => ({
  "package.json": { devDependencies: { jest: "*" }, ...fields },
});

const fixture = createJavascriptFixture({
  name: "jest",
  available: isToolInstalled("jest"),
  options: { env: COMPILE_CACHE_ENV, install: createToolLinker("jest") },
  command: ["yarn", "jest"],
  commonJs: true,
  files: createManifest(),
  header: "",
  equal: formatExpectToBe,
  notPasses: ({ clampFile, it, becomeReady, passSecondTime }) => ({
    skip: {
      tests: clampFile(it("clamps", "clamp(9, 5)", 5, "(ready ? test.skip : test)")),
      source: becomeReady,
    },
    only: {
      tests: clampFile(
        it("clamps", "clamp(9, 5)", 5),
        it("other", "clamp(5, 5)", 5, "(ready ? test.only : test)"),
      ),
      source: becomeReady,
    },
    expectedFailure: {
      tests: clampFile(it("clamps", "clamp(9, 5)", 5, '(ready ? test["failing"] : test)')),
      source: becomeReady,
    },
    retry: {
      tests: clampFile("jest.retryTimes(2);", it("clamps", "clamp(9, 5)", 5)),
      source: passSecondTime,
    },
  }),
  autoLoaded: {
    file: "jest.config.js",
    write: {
      "jest.config.js": 'module.exports = { setupFiles: ["./boot.js"] };\n',
      "boot.js": "Math.max = Math.min;\n",
    },
  },
  refused: { args: ["--update-snapshot"], env: { JEST_JASMINE: "1" } },
});
testRunnerContract(fixture);

const it = createScenarioFactory(fixture);
const { redTest } = fixture;

it(
  "the config's bail and coverage threshold do not apply",
  {
    ...createManifest({
      scripts: { test: "jest --bail 1 -i && eslint ." },
      jest: { bail: 1, collectCoverage: true, coverageThreshold: { global: { functions: 100 } } },
    }),
    "test/a.test.js": `// ${"The largest file runs first. ".repeat(20)}\ntest("broken", () => expect(1).toBe(2));\n`,
  },
  async (project) => expect((await expectCheckProof(project, fixture)).kept).toBe(2),
);

it("a file whose path matches the selected one's is not run", {}, async (project) => {
  project.write({ [`old/${redTest.file}`]: formatMarkerTest(project) });
  await project.commit();
  project.write(redTest.write);
  await project.expectPass(["red", "--test", redTest.file, "--", "pnpm", "jest", redTest.file]);
  expect(hasMarkerFile(project)).toBe(false);
});

it(
  "setup files, Babel's config and manual mocks are frozen",
  {
    ...createManifest({ jest: { setupFilesAfterEnv: ["<rootDir>/boot.js"] } }),
    "boot.js": "\n",
    ".babelrc": {},
    "lib/__mocks__/left-pad.js": "\n",
  },
  async (project) =>
    expect(await getFilesFrozenByRed(project, redTest.write)).toEqual(
      expect.arrayContaining(["boot.js", ".babelrc", "lib/__mocks__/left-pad.js"]),
    ),
);

it("a mock that jest applies automatically cannot be added after Green", {}, async (project) => {
  await getFilesFrozenByRed(project, redTest.write);
  fixture.fix(project);
  await project.expectPass("green");
  project.write({ "__mocks__/left-pad.js": "\n" });
  await project.expectRefusal("verify", "frozen-changed __mocks__/left-pad.js");
});

it(
  "a module that is missing behind moduleNameMapper is a Red",
  createManifest({ jest: { moduleNameMapper: { "^@/(.*)$": "<rootDir>/src/$1" } } }),
  async (project) => {
    const { tests, code } = fixture.missingCode["a module"];
    project.write({ ...tests, ...code });
    project.edit(redTest.file, "../src/double.js", "@/double");
    expect((await project.expectPass("check")).proofs.proving).toEqual([
      { file: redTest.file, name: "doubles" },
    ]);
  },
);

it("a missing snapshot, a timeout and a hook that fails after an await are not a Red", {}, async (project) => {
  for (const body of [
    'test("clamps", () => expect(clamp(9, 5)).toMatchSnapshot());',
    'test("clamps", () => new Promise(() => expect(clamp).toBeDefined()), 20);',
    'beforeAll(async () => {\n  await null;\n  clamp.a.b;\n});\ntest("clamps", () => expect(clamp(9, 5)).toBe(5));',
  ]) {
    project.write({ [redTest.file]: `const { clamp } = require("../src/calc.js");\n${body}\n` });
    await project.expectRefusal("red", `not-a-red ${redTest.file}`);
  }
});

it("under ts-jest a missing export or parameter is a Red, and a type error in the test itself is not", {
  ...createManifest({ jest: { preset: "ts-jest" } }),
  "tsconfig.json": {
    compilerOptions: { types: [], lib: ["es5"], skipLibCheck: true, esModuleInterop: true },
  },
  "src/text.ts": "export const pad = (text: string) => text;\n",
}, async (project) => {
  const writeTest = (name, actual) =>
    project.write({
      "test/text.test.ts": `import { ${name} } from "../src/text";\ndeclare const test: any, expect: any;\ntest("pads", () => expect(${actual}).toBe("a "));\n`,
    });
  writeTest("pad", "pad(nothing)");
  await project.expectRefusal("red", "not-a-red test/text.test.ts");
  writeTest("pad", 'pad("a", 2)');
  await project.expectPass("red");
  writeTest("widen", 'widen("a")');
  project.append("src/text.ts", 'export const widen = (text: string) => text + " ";\n');
  expect((await project.expectPass("check")).proofs.proving).toEqual([
    { file: "test/text.test.ts", name: "pads" },
  ]);
});

it(
  "a test that parses the process's arguments sees none of rgr's",
  {
    "test/argv.test.js":
      'test("has no arguments", () => expect(process.argv.slice(2)).toEqual([]));\n',
  },
  async (project) => expect((await expectCheckProof(project, fixture)).kept).toBe(3),
);
