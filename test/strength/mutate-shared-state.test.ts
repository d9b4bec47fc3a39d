// What one mutant leaves in a worker's process or files, or does to a build, must not decide
// another.
import { expect } from "bun:test";
import * as rust from "../runners/rust.ts";
import { scenario } from "../support/project.ts";
import { createManifestFiles, getMutantStatus, runMutate } from "./mutation-helpers.ts";

// The first kills each get a control run, so `warm` uses them up.
const SOURCE = `exports.warm = (n) => [n + 2, n * 3];
exports.early = (n) => n > 5;
exports.late = (n) => n * 7;
`;
const formatTestFile = (body) => `const { test } = require("node:test");
const assert = require("node:assert");
const fs = require("node:fs");
const { warm, early, late } = require("../src/a.js");
${body}
`;
const leakingTest = (enter, leave) =>
  `test("leaks", () => { assert.deepEqual(warm(4), [6, 12]); ${enter}; assert(early(6) && !early(5)); ${leave}; });`;

for (const [title, leaker, victim] of [
  [
    "a global that another file's control repairs",
    leakingTest("globalThis.flag = true", "delete globalThis.flag"),
    "assert(!globalThis.flag)",
  ],
  [
    "a lock on which the next run hangs",
    leakingTest("globalThis.flag = true", "delete globalThis.flag"),
    "while (globalThis.flag) await new Promise((done) => setTimeout(done, 20))",
  ],
  [
    "a file",
    leakingTest('fs.writeFileSync("lock", "")', 'fs.rmSync("lock")'),
    'assert(!fs.existsSync("lock"))',
  ],
])
  scenario(
    `a mutant survives although the one before it leaves ${title}`,
    async (sandbox) => {
      const project = await sandbox.createProject(
        createManifestFiles("node --test --test-concurrency=1", { type: "commonjs" }),
      );
      const files = {
        "src/a.js": SOURCE,
        "test/a.test.js": formatTestFile(leaker),
        "test/b.test.js": formatTestFile(
          `test("asserts nothing of late", async () => { late(1); ${victim}; });`,
        ),
      };
      const { mutants } = await runMutate(project, files, "--jobs 1");
      const listStatuses = (line) => [
        ...new Set(mutants.flatMap((mutant) => (mutant.line === line ? mutant.status : []))),
      ];
      expect([listStatuses(2), listStatuses(3)]).toEqual([["killed"], ["survived"]]);
    },
    { seconds: 300 },
  );

scenario(
  "a mutant is not invalid because two copies of its closure differ in type",
  async (sandbox) => {
    const project = await sandbox.createProject(
      { ...rust.CRATE, [rust.LIB]: "\n" },
      rust.CARGO_OPTIONS,
    );
    const source = `pub fn adults(ages: &[i32]) -> impl Iterator<Item = &i32> {
    ages.iter().filter(|age| **age >= 18)
}
${rust.formatTestModule(rust.formatRustTest("counts", "adults(&[30]).count()", 1))}`;
    const verdict = await runMutate(project, { [rust.LIB]: source });
    expect(["> 18", "< 18", ">= 19"].map((text) => getMutantStatus(verdict, text))).toEqual([
      "survived",
      "killed",
      "survived",
    ]);
  },
  { skip: !rust.isCargoAvailable, seconds: 900 },
);
