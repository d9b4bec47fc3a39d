// How `rgr red` handles a run with more than a single failing test.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  fixNight,
  getSortedNames,
  IMPORT,
  NIGHT_TEST,
  node,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const SLOW = 'test("slow", () => new Promise(() => {}), 1);\n';
const UNDECLARED = 'test("typo", () => nowhere());\n';
const REFUND = 'import { refund } from "../src/refund.js";';
const summarizeFindings = (findings) =>
  findings.map(({ code, path, test }) => [code, path, test].join(" ").trim());

scenario(
  "tolerates a timeout only alongside a valid failure, and never another invalid failure",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ [CHILD_TEST]: bun.formatTestFile(SLOW) });
    await project.expectRefusal("red", `not-a-red ${CHILD_TEST}`);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child + SLOW + UNDECLARED) });
    const { findings } = await project.expectRefusal("red", `not-a-red ${CHILD_TEST}`);
    expect(summarizeFindings(findings)).toEqual([`not-a-red ${CHILD_TEST} typo`]);
    expect(findings[0].log).toBe(".rgr/evidence/001-red.log");
    project.write({
      [CHILD_TEST]: bun.formatTestFile(SLOW),
      [NIGHT_TEST]: bun.formatTestFile(bun.formatTest("refunds", "refund(2)", 1), REFUND),
    });
    expect((await project.expectPass("red")).cycle).toMatchObject({
      tests: [],
      unloaded: [NIGHT_TEST],
    });
  },
);

scenario(
  "a failure outside the root tests is not a Red, and is a note alongside one",
  async (sandbox) => {
    const others = {
      [NIGHT_TEST]: bun.formatTestFile(bun.cases.night + UNDECLARED),
      "test/refund.test.js": bun.formatTestFile(bun.formatTest("refunds", "refund(2)", 1), REFUND),
    };
    const project = await bun.createProject(sandbox, others);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.fare) });
    expect(
      (await project.expectRefusal("red -- bun test", `tests-pass ${CHILD_TEST}`)).notes,
    ).toEqual([]);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    const { cycle: recorded, notes } = await project.expectPass("red -- bun test");
    expect(recorded).toMatchObject({ tests: [{ file: CHILD_TEST }], unloaded: [] });
    expect(summarizeFindings(notes).sort()).toEqual(
      [`${NIGHT_TEST} nights cost extra`, `${NIGHT_TEST} typo`, "test/refund.test.js"].map(
        (location) => `fails-elsewhere ${location}`,
      ),
    );
  },
);

scenario("with no command, only the root tests run, at Red and at Green", async (sandbox) => {
  const project = await bun.createProject(sandbox, { [NIGHT_TEST]: "process.exit(1);\n" });
  project.write({
    [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    [FARE_TEST]: bun.formatTestFile(bun.formatTest("one zone", "fare(1)", 2)),
  });
  expect((await project.expectPass("red")).notes).toEqual([]);
  project.write({ [SOURCE]: project.read(SOURCE).replace("zones * 2", "zones") });
  // A root test that passed at Red must still pass.
  const { findings } = await project.expectRefusal("green", `test-not-passed ${FARE_TEST}`);
  expect(findings[0].log).toBe(".rgr/evidence/001-green.log");
});

scenario("a test of missing code must assert, whether its file loads or not", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const formatFile = (body) =>
    bun.formatTestFile(body, 'import * as fares from "../src/fares.js";');
  project.write({
    [CHILD_TEST]: formatFile(
      `test("silent", () => { fares.refund(1); });\ntest("throws", () => { fares.fare(1n); });\n${bun.formatTest("refunds", "fares.refund(2)", 1)}`,
    ),
    [NIGHT_TEST]: bun.formatTestFile('test("silent", () => { refund(1); });\n', REFUND),
  });
  const { findings } = await project.expectRefusal("red", [
    `no-assertion ${CHILD_TEST}`,
    `no-assertion ${NIGHT_TEST}`,
  ]);
  expect(summarizeFindings(findings)).toEqual([
    `no-assertion ${CHILD_TEST} silent`,
    `no-assertion ${NIGHT_TEST}`,
  ]);
  expect(findings.map(({ next }) => next)).toEqual(["rgr red", "rgr red"]);
});

scenario(
  "each existing test that fails after a helper change becomes a root test",
  async (sandbox) => {
    const formatPriceTest = (expression) =>
      bun.formatTestFile(
        bun.formatTest("costs", expression, "PRICE"),
        `${IMPORT}\nimport { PRICE } from "./price.js";`,
      );
    const createPriceHelper = (euros) => ({ "test/price.js": `export const PRICE = ${euros};\n` });
    const project = await bun.createProject(sandbox, {
      ...createPriceHelper(8),
      [CHILD_TEST]: formatPriceTest("childFare(4)"),
      [NIGHT_TEST]: formatPriceTest("fare(PRICE / 2)"),
    });
    project.write(createPriceHelper("4 + 4"));
    await project.expectRefusal("red", [`tests-pass ${CHILD_TEST}`, `tests-pass ${NIGHT_TEST}`]);
    project.write(createPriceHelper(4));
    expect((await project.expectPass("red")).cycle.frozen).toEqual([
      "package.json",
      CHILD_TEST,
      "test/price.js",
    ]);
  },
);

scenario(
  "an existing dependent of a changed helper does not invalidate a root test's Red",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "test/price.js": "",
      [NIGHT_TEST]: bun.formatTestFile(UNDECLARED, 'import "./price.js";'),
    });
    project.write({
      "test/price.js": "export const PRICE = 4;\n",
      [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    });
    expect(await project.expectPass("red")).toMatchObject({
      command: "red",
      cycle: { tests: [{ file: CHILD_TEST }] },
    });
  },
);

scenario("--allow-no-tests accepts any failure, but not a passing run", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.fare) });
  await project.expectRefusal("red --allow-no-tests", `tests-pass ${CHILD_TEST}`);
  project.write({ [CHILD_TEST]: bun.formatTestFile('process.kill(process.pid, "SIGKILL");\n') });
  await project.expectRefusal("red --allow-no-tests", "run-incomplete");
  project.write({ [CHILD_TEST]: bun.formatTestFile(UNDECLARED) });
  expect((await project.expectPass("red --allow-no-tests")).cycle.tests).toEqual([]);
  expect(project.read(".rgr/evidence/001-red.log")).toContain("nowhere");
});

scenario(
  "--allow-no-tests accepts an empty run, and runs all tests if there is no root test",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.expectRefusal("red --allow-no-tests", "tests-pass");
    project.write({ [CHILD_TEST]: bun.formatTestFile("") });
    await project.expectPass("red --allow-no-tests");
  },
);

scenario("a suite that fails only through its test is not noted", async (sandbox) => {
  const nested = `test("nights", async (t) => { await t.${node.cases.night}});\n`;
  const project = await node.createProject(sandbox, { [NIGHT_TEST]: node.formatTestFile(nested) });
  project.write({ [CHILD_TEST]: node.formatTestFile(node.cases.child) });
  expect((await project.expectPass("red -- node --test")).notes).toHaveLength(1);
});

scenario(
  "the first Red warns if git ignores its receipt, and a protected file may be edited before Red",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { ".gitignore": ".rgr/\n" });
    project.write({
      [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
      "src/prices.js": "export const HALF = 4;\n",
    });
    expect(
      summarizeFindings((await project.expectPass("red --protect src/prices.js")).notes),
    ).toEqual(["store-ignored"]);
    await project.expectPass("revise-test --reason again");
    expect((await project.expectPass("red")).notes).toEqual([]);
  },
);

scenario(
  "a later Red may not weaken a proven test, but may record it as failing again",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.write({
      [CHILD_TEST]: bun.formatTestFile(
        bun.cases.child.replace("toBe(4)", "toBeGreaterThan(0)") + bun.cases.night,
      ),
    });
    const { findings } = await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`);
    expect(summarizeFindings(findings)).toEqual([`test-weakened ${CHILD_TEST} children pay half`]);
    project.write({
      [CHILD_TEST]: bun.formatTestFile(
        bun.formatTest("children pay half", "childFare(4)", 8) + bun.cases.night,
      ),
    });
    expect(getSortedNames((await project.expectPass("red")).cycle.tests)).toEqual([
      "children pay half",
      "nights cost extra",
    ]);
  },
);

scenario(
  "a later Red covers a proven test changed to use missing code, but not the file's other tests",
  async (sandbox) => {
    const project = await runCycle(
      await bun.createProject(sandbox),
      { [CHILD_TEST]: bun.formatTestFile(bun.cases.child + bun.cases.night) },
      (project) => {
        fixChild(project);
        fixNight(project);
      },
    );
    const createMissingCodeTests = (night) => ({
      [CHILD_TEST]: bun.formatTestFile(
        bun.formatTest("children pay half", "refund(4)", 4) + night,
        `${IMPORT}\n${REFUND}`,
      ),
    });
    project.write(createMissingCodeTests(""));
    const { findings } = await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`);
    expect(summarizeFindings(findings)).toEqual([`test-weakened ${CHILD_TEST} nights cost extra`]);
    project.write(createMissingCodeTests(bun.cases.night));
    await project.expectPass("red");
  },
);
