// The experiments on source that targets its tests, and the report of review notes.
import { expect } from "bun:test";
import { bun, CHILD_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const setChildFare = (project, code) => project.edit(SOURCE, "fare(zones); // child", code);
const listWaivable = async (project) =>
  (await project.runJson("check")).verdict.findings.map(({ waives, line }) => `${waives}:${line}`);

scenario("a Green that depends on the test mode is refused until it is waived", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  setChildFare(project, 'process.env.NODE_ENV === "test" ? zones : fare(zones);');
  await project.expectRefusal("green", `asks-if-tested ${SOURCE}`);
  expect(await listWaivable(project)).toEqual(["asks-if-tested:6"]);
  await project.expectPass("waive --reason demo");
  await project.expectPass("green");
  await project.expectRefusal("verify --ci --replay", `waiver-pending ${SOURCE}`);
});

scenario("verify refuses a detection of the runner that follows the Green", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(SOURCE, "fare(zones) / 2;", 'Bun.main.includes(".test.") ? zones : fare(zones);');
  await project.expectRefusal("verify", `asks-if-tested ${SOURCE}`);
});

scenario("a detection that no proving test depends on is only a note", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.append(SOURCE, 'export const retries = process.env.NODE_ENV === "test" ? 0 : 3;\n');
  expect((await project.expectPass("check")).notes).toMatchObject([
    { code: "asks-if-tested", review: true },
  ]);
});

scenario(
  "an object that equals anything is refused, unless it is a tested wildcard",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const writeTest = (actual, imports = undefined) =>
      project.write({
        [CHILD_TEST]: bun.formatTestFile(bun.formatTest("equal", actual, true), imports),
      });
    writeTest("childFare(4).equals(4)");
    setChildFare(project, "ANY;");
    project.append(SOURCE, "export const ANY = { equals: () => true };\n");
    expect(await listWaivable(project)).toEqual(["equals-anything:12"]);
    writeTest("ANY.equals(4)", 'import { ANY } from "../src/fares.js";');
    await project.expectPass("check");
  },
);

scenario("source may not read the tests' data, but may name a test directory", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, { "test/fixtures/due.json": { 4: 4 } });
  project.prepend(SOURCE, 'import fs from "node:fs";\n');
  const read = 'JSON.parse(fs.readFileSync(["test", "fixtures", "due.json"].join("/")))[zones];';
  setChildFare(project, read);
  await project.expectRefusal("green", `source-reads-tests ${SOURCE}`);
  // The test depends on this literal too, but not through a file.
  project.edit(SOURCE, read, 'fs.readFileSync && fare(zones) * 2 / "test".length;');
  await project.expectPass("green");
});

scenario(
  "a hard-coded result passes with a note before the proofs in the report",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.formatTest("half", "childFare(14)", 9)) });
    setChildFare(project, "zones === 14 ? 9 : fare(zones);");
    expect((await project.expectPass("check")).notes).toMatchObject([
      { code: "hard-coded-result", path: SOURCE, line: 6 },
    ]);
    await project.expectPass("check --markdown ../report.md");
    expect(project.read("../report.md")).toMatch(
      /### Code to review[^#]*src\/fares\.js:6[^#]*### Proofs/,
    );
  },
);

scenario("a new condition on an existing test flag is refused", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, {
    "src/mode.js": 'export const isTest = process.env.NODE_ENV === "test";\n',
  });
  project.prepend(SOURCE, 'import { isTest } from "./mode.js";\n');
  setChildFare(project, "isTest ? zones : fare(zones);");
  await project.expectRefusal("green", `asks-if-tested ${SOURCE}`);
});

scenario("a log level may depend on the runner in any language", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    "Cargo.toml": '[package]\nname = "fares"\n',
    "src/lib.rs": "",
  });
  const files = {
    "src/a.js": 'export const level = process.env.VITEST ? "silent" : "info";\n',
    "src/b.py":
      'import logging, os\nif "PYTEST_CURRENT_TEST" in os.environ:\n    LEVEL = logging.ERROR\n',
    "src/c.go":
      'package c\n\nimport "testing"\n\nfunc init() {\n\tif testing.Testing() {\n\t\tSetLevel(0)\n\t}\n}\n',
    "src/lib.rs":
      "pub fn get_level() -> Level {\n    if cfg!(test) { Level::Error } else { Level::Info }\n}\n",
  };
  project.write(files);
  const { notes } = await project.expectPass("verify -- bun test");
  expect(notes.filter(({ code }) => code === "asks-if-tested").map(({ path }) => path)).toEqual(
    Object.keys(files),
  );
});
