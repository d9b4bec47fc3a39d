import { expect } from "bun:test";
import {
  bun,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  IMPORT,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const createFileReadingTest = (file, expected) =>
  bun.formatTestFile(
    bun.formatTest("reads", `fs.readFileSync("${file}", "utf8").includes("${expected}")`, true),
    `import fs from "node:fs";\n${IMPORT}`,
  );

scenario(
  "a branch that changes only comments needs no Red, and the base's tests still run",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.edit(SOURCE, "// child", "/* Half is to come. */");
    expect(await expectPipelinePass(project)).toMatchObject({
      commentsOnly: [SOURCE],
      proofs: { kept: 1 },
    });
    expect((await project.runText("check")).stdout).toContain(
      "Check passed: only comments and formatting changed",
    );
    expect((await project.expectPass("status")).next.command).toContain("rgr verify");
  },
);

scenario("a branch that only runs a formatter needs no Red", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "src/zones.js": "export const named = zone => ({ 'name': 'Zone ' + zone })\n",
  });
  project.write({
    "src/zones.js": 'export const named = (zone) => ({\n  name: "Zone " + zone,\n});\n',
  });
  expect(await expectPipelinePass(project)).toMatchObject({ commentsOnly: ["src/zones.js"] });
});

scenario("a code change among formatting changes is reported with its line", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "src/zones.js": "export const [least, most] = [1, 4]\n",
  });
  project.write({ "src/zones.js": "export const [least, most] = [\n  1,\n  5,\n];\n" });
  project.append(FARE_TEST, "\n// Tidied.\n");
  expect((await expectPipelineRefusal(project, "no-red src/zones.js")).findings).toMatchObject([
    { line: 3 },
  ]);
  expect(
    (await project.expectRefusal("check", "waiver-pending src/zones.js")).findings,
  ).toMatchObject([{ line: 3 }]);
});

scenario(
  "a directive comment or a significant line break counts as a code change",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "src/zones.js": "export const most = () => 4;\n",
      "src/old.js": "// Nothing.\n",
    });
    project.prepend("src/zones.js", "// @ts-check\n");
    project.edit(SOURCE, "return fare(zones); // child", "return // child\n  fare(zones);");
    project.append("src/old.js", "// Still nothing.\n");
    const { findings } = await expectPipelineRefusal(project, [
      `no-red ${SOURCE}`,
      "no-red src/zones.js",
    ]);
    expect(findings.at(-1)).toMatchObject({
      line: 1,
      detail: expect.stringContaining("line 1 has a changed directive comment"),
    });
    await project.expectRefusal("check", [
      `waiver-pending ${SOURCE}`,
      "waiver-pending src/zones.js",
    ]);
  },
);

scenario("removing a comment that a base test needs is a regression", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [FARE_TEST]: createFileReadingTest(SOURCE, "// night"),
  });
  project.edit(SOURCE, " // night", "");
  await expectPipelineRefusal(project, `regression ${FARE_TEST}`);
});

scenario(
  "a comment-only change does not make the product's data count as expected values",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "zones.txt": "north\n",
      [FARE_TEST]: createFileReadingTest("zones.txt", "north"),
    });
    project.write({ "zones.txt": "south\n" });
    project.append(SOURCE, "// Tidied.\n");
    await expectPipelineRefusal(project, `regression ${FARE_TEST}`);
  },
);

scenario(
  "a comment edit on an uncovered line does not fail the mutation or gap thresholds",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.edit(SOURCE, "// child", "// Half is to come.");
    await project.expectPass("check --min-mutation 100 --max-high 0");
  },
);
