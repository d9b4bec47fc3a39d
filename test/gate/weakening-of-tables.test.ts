// The rows of a table test share one body, and each row is a separate test.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  fixChild,
  fixNight,
  getSortedNames,
  NIGHT_TEST,
  runCycle,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { REVISE_ARGS } from "../support/refunds.ts";

const [SHORT, LONG] = [
  ["short", 2],
  ["long", 6],
];
const createTableTest = (rows, title = "half") => ({
  [CHILD_TEST]: bun.formatTestFile(
    `const ROWS = ${JSON.stringify(rows)};\ntest.each(ROWS)("${title} %s", (_, zones) => {\n  expect(childFare(zones)).toBe(zones);\n});\n`,
  ),
});

scenario(
  "a table may be renamed, but no row can replace a weakened or removed row",
  async (sandbox) => {
    const project = await runCycle(
      await bun.createProject(sandbox),
      createTableTest([SHORT, LONG]),
      fixChild,
    );
    project.write(createTableTest([["short", 0], LONG, ["longer", 8]]));
    expect(
      (await project.expectRefusal(REVISE_ARGS, `revision-too-weak ${CHILD_TEST}`)).findings,
    ).toMatchObject([{ test: "half short" }]);
    project.write(createTableTest([LONG]));
    expect(
      (await project.expectRefusal(REVISE_ARGS, `revision-too-weak ${CHILD_TEST}`)).findings,
    ).toMatchObject([{ test: "half short" }]);
    project.write(createTableTest([SHORT, LONG], "halves"));
    expect(getSortedNames((await project.expectPass(REVISE_ARGS)).cycles[0].tests)).toEqual([
      "halves long",
      "halves short",
    ]);
  },
);

scenario("a later Red may not drop a proven row", async (sandbox) => {
  const project = await runCycle(
    await bun.createProject(sandbox),
    createTableTest([SHORT, LONG]),
    fixChild,
  );
  project.write({ ...createTableTest([LONG]), [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  await runCycle(project, {}, fixNight);
  expect(
    (await project.expectRefusal(PIPELINE_ARGS, `test-weakened ${CHILD_TEST}`)).findings,
  ).toMatchObject([{ test: "half short" }]);
});

scenario(
  "a later Red may retitle a proven table, if each row still fails under its new title",
  async (sandbox) => {
    const project = await runCycle(
      await bun.createProject(sandbox),
      createTableTest([SHORT, LONG]),
      fixChild,
    );
    project.write({
      ...createTableTest([LONG], "halves"),
      [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    });
    expect(
      (await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`)).findings,
    ).toHaveLength(1);
    project.write(createTableTest([SHORT, LONG], "halves"));
    await project.expectPass("red");
  },
);
