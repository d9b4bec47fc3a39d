// Cases where many mutants in one vitest process could get different results than one process
// per mutant.

import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { createToolLinker, isToolInstalled } from "../runners/packages.ts";
import { OLDEST_NODE_DIRECTORY } from "../support/node-versions.ts";
import { scenario } from "../support/project.ts";
import { createCompileCacheEnv } from "./compile-cache.ts";
import {
  createManifestFiles,
  formatMutantResults,
  runMutate,
  TEST_IMPORTS,
} from "./mutation-helpers.ts";

const TSC = path.join(import.meta.dirname, "../../node_modules/.bin/tsc");
const CURRENT_VERSION = 5;
const SOURCE = "src/fare.js";
const FARE = "export const fare = (age) => {\n  return age < 12;\n};\n";
const createTestFile = (body, prefix = "") =>
  `${prefix}${TEST_IMPORTS.vitest}\nimport { fare } from "../src/fare.js";\n${body}\n`;
const FARES = 'test("fares", () => expect([fare(3), fare(30)]).toEqual([true, false]));';
const createFiles = (body, source = FARE) => ({
  [SOURCE]: source,
  "test/fare.test.js": createTestFile(body),
});

const MEMO_TEST = createFiles(
  'import { kept } from "memo";\ntest("fares", () => expect((kept.fare ??= fare(3))).toBe(true));',
);
const createMemoPackage = (code, extraFiles = {}) => ({
  "node_modules/memo/package.json": { type: "module", main: "index.js" },
  "node_modules/memo/index.js": code,
  "node_modules/inner/package.json": { main: "index.js" },
  ...extraFiles,
});

/**
 * `statuses` are those that `rgr mutate --cold` reports, which only `shouldRunCold` repeats.
 * `starts` is the expected number of vitest processes, if one worker must handle every mutant.
 */
const CASES = {
  "snapshots, and a killer in another file": {
    statuses: "killed killed killed killed",
    shouldRunCold: true,
    starts: 1,
    files: {
      ...createFiles('test("child", () => expect(fare(3)).toMatchInlineSnapshot(`true`));'),
      "test/near.test.js": createTestFile(
        'test("twelve", () => expect(fare(12)).toMatchSnapshot());',
      ),
      "test/__snapshots__/near.test.js.snap":
        "// Vitest Snapshot v1\n\nexports[`twelve 1`] = `false`;\n",
    },
  },
  "state on globalThis": {
    files: createFiles(
      `${FARES}\ntest("once", () => { expect(globalThis.left).toBe(undefined); globalThis.left = fare(12) || undefined; });`,
    ),
  },
  "a memo in a package": {
    install: createMemoPackage("export const kept = {};"),
    files: MEMO_TEST,
  },
  "a memo in a transitive CommonJS dependency": {
    install: createMemoPackage('import inner from "inner"; export const { kept } = inner;', {
      "node_modules/inner/index.js": 'exports.kept = require("./kept.json");\n',
      "node_modules/inner/kept.json": {},
    }),
    files: MEMO_TEST,
  },
  "a memo in an ES module that a package requires": {
    install: createMemoPackage('import inner from "inner"; export const { kept } = inner;', {
      "node_modules/inner/index.js": 'exports.kept = require("./kept.mjs").kept;\n',
      "node_modules/inner/kept.mjs": "export const kept = {};\n",
    }),
    files: MEMO_TEST,
  },
  "a memo that a package stores on a built-in module": {
    install: createMemoPackage('import os from "node:os"; export const kept = (os.kept ??= {});'),
    files: MEMO_TEST,
  },
  "a file that one mutant leaves behind": {
    statuses: "survived survived survived survived",
    files: createFiles(
      'import fs from "node:fs";\ntest("once", () => { expect(fs.existsSync("left")).toBe(false); if (fare(12)) fs.writeFileSync("left", ""); });',
    ),
  },
  "a memo that a package keeps in the temp directory": {
    install: createMemoPackage(`import fs from "node:fs"; import os from "node:os";
const file = os.tmpdir() + "/kept";
export const kept = {
  get fare() { return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : undefined; },
  set fare(value) { fs.writeFileSync(file, JSON.stringify(value ?? null)); },
};`),
    files: MEMO_TEST,
  },
  "state on process.stdout that a failing test leaves behind": {
    files: createFiles(
      'test("narrow", () => { expect(process.stdout.narrow).toBe(undefined); process.stdout.narrow = true; expect(fare(3)).toBe(true); delete process.stdout.narrow; });',
    ),
  },
  "a serializer that keeps a reference to the source": {
    settings: '{ test: { snapshotSerializers: ["./test/serializer.js"] } }',
    files: {
      ...createFiles(
        'test("child", () => { fare(3); expect({ fare }).toMatchInlineSnapshot(`child: true`); });',
      ),
      "test/serializer.js":
        'import { fare } from "../src/fare.js";\nexport default { test: (value) => value?.fare, serialize: () => "child: " + fare(3) };\n',
    },
  },
  "a test that reads the source's text": {
    notes: ["reads-source"],
    files: createFiles(
      `import text from "../src/fare.js?raw";\ntest("child", () => expect(fare(3)).toBe(true));\ntest("text", () => expect(text).toBe(${JSON.stringify(FARE)}));`,
    ),
  },
  "a type check": {
    statuses: "killed survived survived survived",
    // With the options that vitest gives it, tsc would write into the installed vitest.
    config: `const checker = process.env.TMPDIR + "/tsc";
fs.writeFileSync(checker, ${JSON.stringify(`#!/bin/sh\nexec "${TSC}" --noEmit --pretty false\n`)}, { mode: 0o777 });\n`,
    settings: "{ test: { typecheck: { enabled: true, checker } } }",
    files: {
      ...createFiles('test("runs", () => void fare(3));'),
      "tsconfig.json": {
        compilerOptions: { allowJs: true, strict: true, lib: ["es5"], types: [] },
        include: ["test/*.ts"],
      },
      "test/fare.test-d.ts":
        'import { fare } from "../src/fare.js";\ndeclare const test: any;\ntest("types", (): boolean => fare(3));\n',
    },
  },
  "an unhandled rejection": {
    statuses: "survived killed killed killed",
    files: createFiles(
      'test("fares", async () => { if (fare(12)) Promise.reject(new Error("late")); await new Promise((done) => setTimeout(done, 20)); });',
    ),
  },
  "an infinite loop": {
    statuses: "survived survived timeout survived",
    files: createFiles('test("ends", () => { while (fare(30)); });'),
  },
  "a test file that the config excludes": {
    settings: '{ test: { exclude: ["test/live.test.js", "node_modules"] } }',
    files: {
      ...createFiles('test("child", () => expect(fare(3)).toBe(true));'),
      "test/live.test.js": createTestFile(FARES),
    },
  },
  "a test that loads the source by a dynamic import": {
    files: {
      ...createFiles('test("child", () => expect(fare(3)).toBe(true));'),
      "test/far.test.js": `${TEST_IMPORTS.vitest}\nconst { fare } = await import(["..", "src", "fare.js"].join("/"));\n${FARES}\n`,
    },
  },
  "a global setup that uses the source": {
    settings: '{ test: { globalSetup: ["./test/setup.js"] } }',
    files: {
      ...createFiles('test("fares", () => { fare(3); expect(process.env.CHILD).toBe("true"); });'),
      "test/setup.js":
        'import { fare } from "../src/fare.js";\nexport default () => { process.env.CHILD = fare(3); };\n',
    },
  },
  "files that share their modules": {
    starts: 1,
    settings: '{ test: { isolate: false, pool: "threads" } }',
    files: createFiles('test("child", () => expect(fare(3)).toBe(true));'),
  },
  "a config that uses the source": {
    config: 'import { fare } from "./src/fare.js";\nprocess.env.CHILD = fare(3);\n',
    files: createFiles(
      'test("fares", () => { fare(3); expect(process.env.CHILD).toBe("true"); });',
    ),
  },
};

function defineComparisonTest(version, node, title) {
  const {
    files,
    install = {},
    config = "",
    settings = "{}",
    starts,
    notes = [],
    statuses = "killed survived killed survived",
    shouldRunCold,
  } = CASES[title];
  const tool = `vitest-${version}`;
  const runScenario = async (sandbox) => {
    const log = path.join(sandbox.sandboxRoot, "starts");
    const createLogStatement = (word) =>
      `import fs from "node:fs";\nfs.appendFileSync(${JSON.stringify(log)}, ${word} + "\\n");\n`;
    const findLogEntries = (pattern) => fs.readFileSync(log, "utf8").match(pattern) ?? [];
    const PATH = [node, sandbox.env.PATH].filter(Boolean).join(path.delimiter);
    const project = await sandbox.createProject(
      {
        ...createManifestFiles("vitest"),
        "vitest.config.js": `${createLogStatement('"start"')}${config}export default ${settings};\n`,
      },
      { env: { PATH, ...createCompileCacheEnv(tool) }, install: createToolLinker(tool) },
    );
    const verdict = await runMutate(project, { ...install, ...files }, "--jobs 1");
    if (starts) expect(findLogEntries(/start/g).length).toBe(starts);
    expect(verdict.notes.map(({ code }) => code)).toEqual(notes);
    expect(verdict.mutants.map(({ status }) => status).join(" ")).toBe(statuses);
    if (shouldRunCold && version === CURRENT_VERSION)
      expect(formatMutantResults(verdict)).toEqual(
        formatMutantResults(await project.expectPass("mutate --cold")),
      );
  };
  const skip = node === undefined || !isToolInstalled(tool);
  scenario(`vitest ${version}: a worker agrees with cold runs despite ${title}`, runScenario, {
    skip,
    seconds: 900,
  });
}

for (const title of Object.keys(CASES)) defineComparisonTest(CURRENT_VERSION, "", title);
for (const title of ["snapshots, and a killer in another file", "a memo in a package"])
  defineComparisonTest(4, OLDEST_NODE_DIRECTORY, title);
