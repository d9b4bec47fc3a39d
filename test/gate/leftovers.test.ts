// A run's changes to the scratch copy are reverted before the next run.
import { expect } from "bun:test";
import { bun, CHILD_TEST, getSortedNames } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario(
  "restores a directory's mode, so that it cannot make a test fail on the base's source",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox, { "data/rates.txt": "1\n" });
    const chmodTest = `test("marks", () => {
  const fs = require("node:fs");
  const { mode } = fs.statSync("data");
  fs.chmodSync("data", 0o711);
  expect([mode & 0o777, fs.readdirSync("data")]).toEqual([0o777 & ~process.umask(), ["rates.txt"]]);
});\n`;
    project.append(CHILD_TEST, chmodTest);
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
      "children pay half",
    ]);
  },
);

const FILLER_FILES = Object.fromEntries(
  Array.from({ length: 3000 }, (_, index) => [`data/filler-${index}.txt`, ""]),
);

for (const [change, file] of [
  ["changes", "data/rates.txt"],
  ["adds", "data/new.txt"],
])
  scenario(`in a large tree, a test that ${change} a file proves nothing`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox, { ...FILLER_FILES, "data/rates.txt": "" });
    const writingTest = `test("writes", () => {
  const fs = require("node:fs");
  fs.appendFileSync("${file}", "x");
  expect(fs.readFileSync("${file}", "utf8")).toBe("x");
});\n`;
    project.append(CHILD_TEST, writingTest);
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
      "children pay half",
    ]);
  });
