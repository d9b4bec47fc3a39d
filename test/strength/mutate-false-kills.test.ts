// A mutant counts as killed only if a test detects it with the current inputs.
import { expect } from "bun:test";
import { bun, expectPipelinePass, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createManifestFiles, runMutate, TEST_IMPORTS } from "./mutation-helpers.ts";

const DOUBLE = "export function double(a) {\n  return a * 2;\n}\n";
const createFiles = (body) => ({
  "src/a.js": DOUBLE,
  "test/a.test.js": `${TEST_IMPORTS.bun}\nimport fs from "node:fs";\nimport { double } from "../src/a.js";\ntest("runs", () => { double(1); });\n${body}\n`,
});

scenario("a test that asserts on the source text kills no mutant", async (sandbox) => {
  const project = await sandbox.createProject(createManifestFiles("bun test"));
  const sourceTextTest = `test("pins", () => expect(fs.readFileSync("src/a.js", "utf8")).toBe(${JSON.stringify(DOUBLE)}));`;
  for (const args of ["", "--cold"])
    expect(await runMutate(project, createFiles(sourceTextTest), args)).toMatchObject({
      score: 0,
      notes: [{ code: "reads-source", test: "pins" }],
    });
});

scenario("a change to a git-ignored file invalidates the cache", async (sandbox) => {
  const project = await sandbox.createProject({
    ...createManifestFiles("bun test"),
    ".gitignore": "gen/\n",
  });
  const casesTest =
    'test("cases", () => { for (const [a, b] of require("../gen/cases.json")) expect(double(a)).toBe(b); });';
  expect(
    (await runMutate(project, { ...createFiles(casesTest), "gen/cases.json": "[[3, 6]]" })).score,
  ).toBe(100);
  expect((await project.expectPass("mutate")).reused).toBeGreaterThan(0);
  expect(await runMutate(project, { "gen/cases.json": "[]" })).toMatchObject({
    score: 0,
    reused: 0,
  });
});

scenario(
  "a run that is terminated by a signal once is retried, not counted as a kill",
  async (sandbox) => {
    const project = await sandbox.createProject(createManifestFiles("bun test"));
    const markerPath = JSON.stringify(project.path("../struck"));
    const killedOnceTest = `test("struck", () => { if (double(3) !== 6 && !fs.existsSync(${markerPath})) { fs.writeFileSync(${markerPath}, ""); process.kill(process.pid, "SIGKILL"); } });`;
    expect((await runMutate(project, createFiles(killedOnceTest), "--jobs 1")).score).toBe(0);
    expect(project.read("../struck")).toBe("");
  },
);

scenario(
  "reports an empty shard, and files that cannot be mutated when a limit is set",
  async (sandbox) => {
    const project = await sandbox.createProject(createManifestFiles("bun test"));
    project.write({ ...createFiles(""), "src/b.php": "<?php\necho 1;\n" });
    expect((await project.runText("mutate --shard 9/9")).stdout).toContain("other shards have all");
    const { notes } = await project.expectPass("mutate --shard 9/9 --min-mutation 50");
    expect(notes).toMatchObject([{ code: "not-measured", detail: "src/b.php" }]);
  },
);

scenario(
  "the verdict lists the exclusions that a branch adds, with no limit set",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.edit(SOURCE, "// child", "// rgr-equivalent: trust me");
    expect((await expectPipelinePass(project)).exclusions).toEqual([
      { file: SOURCE, line: 6, reason: "trust me" },
    ]);
    expect((await project.runText("check")).stdout).toContain(`${SOURCE}:6   trust me`);
  },
);

scenario("a flaky test kills no mutant", async (sandbox) => {
  const project = await sandbox.createProject(createManifestFiles("bun test"));
  const counter = JSON.stringify(project.path("../runs"));
  const flakyTest = `test("flaky", () => { fs.appendFileSync(${counter}, "x"); const count = fs.statSync(${counter}).size; expect(count % 3 === 1).toBe(true); });`;
  expect((await runMutate(project, createFiles(flakyTest), "--jobs 1")).score).toBe(0);
});

scenario("tests that a mutant has broken for every later run kill no mutant", async (sandbox) => {
  const project = await sandbox.createProject(createManifestFiles("bun test"));
  const database = JSON.stringify(project.path("../database"));
  const statefulTest = `test("stores", () => { if (double(3) !== 6) fs.writeFileSync(${database}, ""); expect(fs.existsSync(${database})).toBe(false); });`;
  expect((await runMutate(project, createFiles(statefulTest), "--jobs 1")).score).toBe(0);
});
