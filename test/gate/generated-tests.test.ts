// Tests generated from files or entries outside the test directories, and removed with them.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  IMPORT,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const formatGeneratedTests = (rows) =>
  bun.formatTestFile(
    `for (const zones of ${rows}) test(\`zones \${zones}\`, () => expect(fare(Number(zones))).toBe(zones * 2));\n`,
    `import fs from "node:fs";\n${IMPORT}`,
  );
const FROM_FILES = {
  [FARE_TEST]: formatGeneratedTests('fs.readdirSync("examples")'),
  "examples/2": "",
  "examples/3": "",
};
const FROM_ENTRIES = {
  [FARE_TEST]: formatGeneratedTests('fs.readFileSync("zones.txt", "utf8").split(",")'),
  "zones.txt": "2,3",
};

for (const [title, base, removal] of [
  ["a file", FROM_FILES, { "examples/3": null }],
  ["an entry", FROM_ENTRIES, { "zones.txt": "2" }],
]) {
  scenario(
    `a test that would still pass may be removed with ${title}, and is listed`,
    async (sandbox) => {
      const project = await bun.createProject(sandbox, base);
      project.write(removal);
      expect((await expectPipelinePass(project)).proofs.baseTests).toEqual([
        { file: FARE_TEST, name: "zones 3", change: "removed" },
      ]);
    },
  );

  scenario(`a test that would fail may not be removed with ${title}`, async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, base);
    project.write(removal);
    breakFare(project);
    await expectPipelineRefusal(project, `base-test-broken ${FARE_TEST}`);
  });
}

scenario(
  "data that the source reads is on the source side, so tests generated from it must be kept",
  async (sandbox) => {
    const source = `${bun.files[SOURCE]}export const ZONES = "zones.txt";\n`;
    const project = await bun.createProject(sandbox, { ...FROM_ENTRIES, [SOURCE]: source });
    project.write({ "zones.txt": "2" });
    await expectPipelineRefusal(project, `base-test-broken ${FARE_TEST}`);
  },
);
