// Tests whose names differ between runs, because a title holds a random value or one from source.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  fixNight,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { REVISE_ARGS } from "../support/refunds.ts";

const UUID = "crypto.randomUUID()";
const formatTest = (title, actual, expected) =>
  `test(${title}, () => {\n  expect(${actual}).toBe(${expected});\n});\n`;

for (const [title, tests] of Object.entries({
  "a UUID in a template": formatTest(`\`child \${${UUID}}\``, "childFare(4)", 4),
  "a random title in a variable": `const title = ${UUID};\n${formatTest("title", "childFare(4)", 4)}`,
  "a value from source": formatTest('"pays " + childFare(4)', "childFare(4)", 4),
  "a UUID in each row": `for (const zones of [0, 4, 6])\n${formatTest(`zones + " " + ${UUID}`, "childFare(zones)", "zones")}`,
})) {
  scenario(`a test named with ${title} proves a change`, async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await runCycle(project, { [CHILD_TEST]: bun.formatTestFile(tests) }, fixChild);
    project.append(CHILD_TEST, "// Tidied.\n");
    await project.expectPass(REVISE_ARGS);
    await runCycle(
      project,
      { [CHILD_TEST]: bun.formatTestFile(tests + bun.cases.night) },
      fixNight,
    );
    for (const args of ["check", PIPELINE_ARGS, `${PIPELINE_ARGS} --shard 1/3`])
      expect((await project.expectPass(args)).notes).toEqual([]);
  });
}

scenario("a test with a random name can be bound by missing code", async (sandbox) => {
  const tests = bun.formatTestFile(
    formatTest(`"late " + ${UUID}`, "late()", 1),
    'import { late } from "../src/late.js";',
  );
  const project = await runCycle(
    await bun.createProject(sandbox),
    { [CHILD_TEST]: tests },
    { "src/late.js": "export const late = () => 1;\n" },
  );
  await project.expectPass(PIPELINE_ARGS);
});

scenario("Green needs the failing case of a table, not another one", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [SOURCE]: `${bun.files[SOURCE]}export const ZONES = [0, 4];\n`,
  });
  project.write({
    [CHILD_TEST]: bun.formatTestFile(
      `for (const zones of ZONES)\n${formatTest('"zones " + zones', "childFare(zones)", "zones * 2 - (zones === 4) * 4")}`,
      'import { childFare, ZONES } from "../src/fares.js";',
    ),
  });
  await project.expectPass("red");
  for (const zones of ["[0]", "[0, 5]"]) {
    project.write({ [SOURCE]: `${bun.files[SOURCE]}export const ZONES = ${zones};\n` });
    await project.expectRefusal("green", `test-not-passed ${CHILD_TEST}`);
  }
});

scenario("a base test with a random name is kept or broken, and never flaky", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile(formatTest(`"fare " + ${UUID}`, "fare(3)", 6)),
  });
  expect(await project.expectPass("check")).toMatchObject({ notes: [], proofs: { baseTests: [] } });
  breakFare(project);
  await project.expectRefusal("check", `regression ${FARE_TEST}`);
});
