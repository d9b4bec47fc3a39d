// Which tests prove a branch's change, and the reasons reported for those that do not.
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
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { getVerdict, summarizeFindings } from "../support/verdicts.ts";

const getReasons = ({ findings }) =>
  Object.fromEntries(findings.map(({ path, detail }) => [path, detail]));
const ON_BASE = "childFare(4) === 8";

scenario("reports why each changed test file is not a proof", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  fixChild(project);
  project.write({
    "test/passes.test.js": bun.formatTestFile(`${bun.cases.fare}test.skip("later", () => {});\n`),
    "test/empty.test.js": bun.formatTestFile(""),
    "test/skips.test.js": bun.formatTestFile(
      bun.cases.child.replace("test(", `test.skipIf(${ON_BASE})(`),
    ),
  });
  const verdict = await getVerdict(project);
  expect(verdict.findings.map(({ waives }) => waives)).toEqual(Array(4).fill("no-new-behaviour"));
  expect(getReasons(verdict)).toEqual({
    [SOURCE]: expect.stringContaining("a mutant survives"),
    "test/passes.test.js": "passes without the change",
    "test/empty.test.js": "none of its tests ran",
    "test/skips.test.js": expect.stringMatching(/not a valid Red.*without-change\.log$/),
  });
});

scenario("a run that is killed on the base's source proves nothing", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.append(CHILD_TEST, `if (${ON_BASE}) process.kill(process.pid, "SIGKILL");\n`);
  expect(getReasons(await getVerdict(project))).toEqual({
    [CHILD_TEST]: expect.stringContaining("produced no test report"),
    [SOURCE]: expect.stringContaining("no test passes both at head and on the base"),
  });
});

scenario("reports the changed source if no test changed", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  fixChild(project);
  const { findings, proofs } = await getVerdict(project);
  expect(findings).toMatchObject([
    {
      waives: "no-new-behaviour",
      path: SOURCE,
      detail: expect.stringContaining("no test executes this line"),
    },
  ]);
  expect(proofs).toMatchObject({
    proving: [],
    alreadyPassing: [],
    kept: 1,
    commands: ["bun test"],
  });
});

scenario(
  "a test of code that does not exist yet must assert, and one that throws need not",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({
      [NIGHT_TEST]: bun.formatTestFile(
        bun.formatTest("imports it", "refund()", 1),
        IMPORT.replace("{", "{ refund,"),
      ),
    });
    project.edit(SOURCE, "fare(zones); // night", "1; // night");
    project.append(SOURCE, "export const refund = () => 1;\n");
    const tests = `${bun.formatTest("asserts", "fares.refund()", 1)}test("only calls", () => { fares.refund(); });
test("throws", () => { "x".repeat(1 - fares.nightFare(1)); });\n`;
    project.write({
      [CHILD_TEST]: bun.formatTestFile(tests, 'import * as fares from "../src/fares.js";'),
    });
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
      "asserts",
      "imports it",
      "throws",
    ]);
  },
);

scenario("only new or edited tests are listed as already passing", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.child + bun.formatTest("untouched", "fare(0)", 0)),
  });
  fixChild(project);
  project.append(FARE_TEST, bun.formatTest("new", "fare(1)", 2));
  const { proofs } = await project.expectPass("check");
  expect([getSortedNames(proofs.proving), getSortedNames(proofs.alreadyPassing)]).toEqual([
    ["children pay half"],
    ["new"],
  ]);
});

scenario("with receipts, only the recorded tests can prove the change", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
  });
  project.edit(SOURCE, "zones * 2", "zones * 9");
  await runCycle(
    project,
    { "test/zone.test.js": bun.formatTestFile(bun.formatTest("one zone", "fare(1)", 2)) },
    bun.files,
    "red --allow-source-changes",
  );
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  fixChild(project);
  fixNight(project);
  const { findings, proofs } = await getVerdict(project, PIPELINE_ARGS);
  expect(summarizeFindings(findings)).toEqual(["no-new-behaviour test/zone.test.js"]);
  expect(getSortedNames(proofs.proving)).toEqual(["children pay half"]);
});

scenario(
  "a base test that cannot load without the change is a proof only through a Red",
  async (sandbox) => {
    const formatTests = (imports, extraTests = "") =>
      bun.formatTestFile(bun.cases.fare + extraTests, imports);
    const project = await bun.createProject(sandbox);
    await runCycle(
      project,
      {
        [FARE_TEST]: formatTests(
          IMPORT.replace("{", "{ refund,"),
          bun.formatTest("refunds", "refund()", 1),
        ),
      },
      () => project.append(SOURCE, "export const refund = () => 1;\n"),
    );
    expect(getSortedNames((await project.expectPass(PIPELINE_ARGS)).proofs.proving)).toEqual([
      "refunds",
    ]);
  },
);

scenario(
  "a test that a Red proved counts, though its file no longer loads on the base",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "childFare(4)", 8)),
    });
    await bun.runChildCycle(project);
    const tests = bun.formatTestFile(
      bun.cases.child + bun.formatTest("refunds", "refund()", 1),
      IMPORT.replace("{", "{ refund,"),
    );
    await runCycle(project, { [CHILD_TEST]: tests }, () =>
      project.append(SOURCE, "export const refund = () => 1;\n"),
    );
    expect(getSortedNames((await project.expectPass(PIPELINE_ARGS)).proofs.proving)).toEqual([
      "children pay half",
      "refunds",
    ]);
  },
);
