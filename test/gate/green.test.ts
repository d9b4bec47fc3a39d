import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  getSortedNames,
  node,
  RUNNERS,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

for (const runner of RUNNERS) {
  scenario(`${runner.name}: Green requires the fix, and is recorded once`, async (sandbox) => {
    const project = await runner.createAtRed(sandbox);
    await project.expectRefusal("green", `test-not-passed ${CHILD_TEST}`);
    fixChild(project);
    const { cycle } = await project.expectPass("green");
    expect(cycle).toMatchObject({
      id: "001",
      state: "green",
      tests: [{ file: CHILD_TEST, name: "children pay half" }],
    });
    await project.expectRefusal("green", "no-open-cycle");
  });
}

scenario("refuses an edited test and writes a diff", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBe(8)");
  const { findings } = await project.expectRefusal("green", `frozen-changed ${CHILD_TEST}`);
  expect(findings[0].next).toBe("rgr restore");
  expect(project.read(findings[0].detail.replace("see ", ""))).toContain(
    "+  expect(childFare(4)).toBe(8);",
  );
});

for (const [title, files] of Object.entries({
  "a deleted root test": { [CHILD_TEST]: null },
  "an edit to a test outside the cycle": { [FARE_TEST]: bun.formatTestFile("") },
  "runner config that was absent at Red": { "bunfig.toml": "[test]\n" },
})) {
  scenario(`${title} is refused`, async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    fixChild(project);
    project.write(files);
    await project.expectRefusal("green", `frozen-changed ${Object.keys(files)[0]}`);
  });
}

scenario("a protected file outside the test directory is frozen", async (sandbox) => {
  const project = await bun.runChildRed(
    await bun.createProject(sandbox, { "prices.csv": "4\n" }),
    "red --protect prices.csv",
  );
  fixChild(project);
  project.write({ "prices.csv": "8\n" });
  await project.expectRefusal("green", "frozen-changed prices.csv");
});

scenario("Green records the tests that could not load a missing module at Red", async (sandbox) => {
  const project = await node.createProject(sandbox);
  const imports = 'import { refund } from "../src/refund.js";';
  project.write({
    "test/refund.test.js": node.formatTestFile(
      node.formatTest("keeps a fee", "refund(10)", 9),
      imports,
    ),
  });
  expect((await project.expectPass("red")).cycle).toMatchObject({
    tests: [],
    unloaded: ["test/refund.test.js"],
  });
  project.write({ "src/refund.js": "export const refund = (paid) => paid - 1;\n" });
  expect(getSortedNames((await project.expectPass("green")).cycle.tests)).toEqual(["keeps a fee"]);
});

scenario(
  "refuses Green if the source exits the process before a report is written",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    project.append(SOURCE, "process.exit(0);\n");
    await project.expectRefusal("green", "run-incomplete");
  },
);

scenario("source that imports the test framework is refused", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  fixChild(project);
  project.prepend(SOURCE, 'import "bun:test";\n');
  const { findings } = await project.expectRefusal("green", `source-imports-tests ${SOURCE}`);
  expect(findings[0].line).toBe(1);
});

scenario("an unknown cycle cannot be judged", async (sandbox) => {
  await (await bun.createAtRed(sandbox)).expectCannotJudge("green --cycle 007", "unknown-cycle");
});
