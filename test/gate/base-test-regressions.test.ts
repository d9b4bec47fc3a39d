// What a verdict reports for each base test that no longer passes.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  NIGHT_TEST,
  node,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  createRunRecorder,
  getRunName,
  getVerdict,
  summarizeFindings,
} from "../support/verdicts.ts";

const formatThreeZoneTest = (title, expected = 6) => bun.formatTest(title, "fare(3)", expected);
const KILLS_PROCESS = 'process.kill(process.pid, "SIGKILL");\n';

scenario(
  "reports each broken base test with its result and the run that shows it",
  async (sandbox) => {
    const passingTest = bun.formatTest("sound", "fare(1)", 2);
    const project = await bun.createWithFix(sandbox, {
      [FARE_TEST]: bun.formatTestFile(
        passingTest +
          formatThreeZoneTest("same") +
          formatThreeZoneTest("rewritten") +
          formatThreeZoneTest("off") +
          formatThreeZoneTest("removed"),
      ),
      "test/deleted.test.js": bun.formatTestFile(formatThreeZoneTest("deleted")),
      "test/untouched.test.js": bun.formatTestFile(formatThreeZoneTest("never held", 0)),
      "test/unloaded.test.js": bun.formatTestFile(formatThreeZoneTest("unloaded")),
    });
    breakFare(project);
    project.write({
      [FARE_TEST]: bun.formatTestFile(
        passingTest +
          formatThreeZoneTest("same") +
          formatThreeZoneTest("rewritten", 7) +
          formatThreeZoneTest("off").replace("test(", "test.skip("),
      ),
      "test/deleted.test.js": null,
      "test/unloaded.test.js": bun.formatTestFile(
        `throw new Error("no tram");\n${formatThreeZoneTest("unloaded")}`,
      ),
    });
    const { findings, notes, proofs } = await getVerdict(project);
    expect(summarizeFindings(notes)).toEqual([
      "already-failing test/untouched.test.js: never held",
      `hard-coded-result ${SOURCE}`,
    ]);
    const results = findings
      .filter(({ test }) => test)
      .map((finding) => [
        finding.test,
        [finding.waives ?? finding.code, finding.detail, getRunName(finding)],
      ]);
    expect(Object.fromEntries(results)).toEqual({
      same: ["regression", expect.stringContaining("toBe"), "head"],
      unloaded: ["regression", expect.stringContaining("no tram"), "head"],
      rewritten: ["base-test-broken", "the original test fails; the modified test passes", "kept"],
      off: ["base-test-broken", "it is now disabled", "kept"],
      removed: ["base-test-broken", "it was removed or renamed", "kept"],
      deleted: ["base-test-broken", "its file was deleted", "kept"],
    });
    expect(findings.find(({ test }) => test === "same").line).toBeGreaterThan(0);
    expect(proofs.kept).toBe(1);
  },
);

scenario(
  "a test case generated only by head's source is not run in the base's version of the test",
  async (sandbox) => {
    const formatTests = (expected) =>
      bun.formatTestFile(
        `for (const zones of ZONES) test("zones " + zones, () => expect(fare(zones)).toBe(${expected}));\n`,
        'import { fare, ZONES } from "../src/fares.js";',
      );
    const project = await bun.createWithFix(sandbox, {
      [SOURCE]: `${bun.files[SOURCE]}export const ZONES = [1];\n`,
      [FARE_TEST]: formatTests(2),
    });
    project.edit(SOURCE, "[1]", "[1, 2]");
    project.write({ [FARE_TEST]: formatTests("zones * 2") });
    await project.expectPass("check");
  },
);

scenario(
  "a test that now needs a retry is a regression, unless it needs one only once",
  async (sandbox) => {
    const { formatRecordCall } = createRunRecorder(sandbox);
    const formatRetriedTest = (title, fails) =>
      `test("${title}", () => expect(childFare(4) === 4 && ${fails}).toBe(false), { retry: 1 });\n`;
    const tests = `let tries = 0;\n${formatRetriedTest("always", "tries++ === 0")}${formatRetriedTest("once", `${formatRecordCall('"once"')} === 1`)}`;
    const { findings, notes } = await getVerdict(
      await bun.createWithFix(sandbox, { [FARE_TEST]: bun.formatTestFile(tests) }),
    );
    expect(summarizeFindings([...findings, ...notes])).toEqual([
      `regression ${FARE_TEST}: always`,
      `unstable ${FARE_TEST}: once`,
    ]);
  },
);

scenario(
  "a broken base test is a regression if head's tests produce no report",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox);
    breakFare(project);
    project.append(FARE_TEST, KILLS_PROCESS);
    expect(summarizeFindings((await getVerdict(project)).findings)).toEqual([
      `regression ${FARE_TEST}: charges by the zone`,
      "run-incomplete",
    ]);
  },
);

scenario("refuses a change that terminates the run of the base's tests", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile(`if (childFare(4) === 4) ${KILLS_PROCESS}${bun.cases.fare}`),
  });
  const { findings, proofs } = await project.expectRefusal("check", "run-incomplete");
  expect([getRunName(findings[0]), proofs.kept]).toEqual(["kept", 0]);
});

for (const [title, condition, kept] of [
  ["on either source", "true", 0],
  ["on its own source", "childFare(4) === 8", 1],
]) {
  scenario(`cannot judge if the base's tests produce no report ${title}`, async (sandbox) => {
    const tests = bun.formatTestFile(
      `if (${condition}) ${KILLS_PROCESS}${bun.cases.fare}test.skip("later", () => {});\n`,
    );
    const project = await bun.createWithFix(sandbox, { [FARE_TEST]: tests });
    const { findings, proofs } = await project.expectCannotJudge("check", "base-cannot-run");
    expect([findings[0].detail, getRunName(findings[0]), proofs.kept]).toEqual([
      "bun test",
      "base",
      kept,
    ]);
  });
}

const NESTED = node.formatTestFile(`test("outer", async (t) => {
  await t.test("inner", () => assert.equal(fare(3), 6));
});
test("parent", async (t) => {
  assert.equal(fare(3), 6);
  await t.test("unreached", () => assert.ok(fare));
});
test("parent too", { skip: fare(3) !== 6 }, () => assert.ok(fare));
test("out", { skip: fare(3) !== 6 }, () => assert.ok(fare));
`);

scenario("reports only the innermost failed test of a test and its subtests", async (sandbox) => {
  const project = await node.createProject(sandbox, { [FARE_TEST]: NESTED });
  breakFare(project);
  const { findings } = await getVerdict(project);
  expect(findings.flatMap(({ test }) => test ?? []).sort()).toEqual([
    "out",
    "outer > inner",
    "parent",
    "parent too",
  ]);
});

scenario(
  "an edited subtest is listed without its parent, and a removed parent with its subtests",
  async (sandbox) => {
    const formatParentTest = (title, zones) =>
      `test("${title}", async (t) => {\n  await t.test("in ${title}", () => assert.ok(fare(${zones})));\n});\n`;
    const same = node.formatTest("same", "fare(0)", 0);
    const project = await node.createProject(sandbox, {
      [FARE_TEST]: node.formatTestFile(
        same + formatParentTest("kept", 1) + formatParentTest("gone", 2),
      ),
    });
    project.write({ [FARE_TEST]: node.formatTestFile(same + formatParentTest("kept", 3)) });
    const { baseTests } = (await project.expectPass("check")).proofs;
    expect(baseTests.map(({ name, change }) => `${name}: ${change}`).sort()).toEqual([
      "gone > in gone: removed",
      "gone: removed",
      "kept > in kept: edited",
    ]);
  },
);

const formatImport = (names, file = "fares") => `import { ${names} } from "../src/${file}.js";`;

scenario(
  "a proven test is a changed expectation only if its base version used the removed code",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "src/old.js": "export const old = () => 1;\n",
      [NIGHT_TEST]: bun.formatTestFile(
        bun.formatTest("used it", "nightFare(1)", 2) + bun.formatTest("stood by", "fare(1)", 2),
        formatImport("fare, nightFare"),
      ),
      "test/module.test.js": bun.formatTestFile(
        bun.formatTest("lost its module", "old()", 1),
        formatImport("old", "old"),
      ),
    });
    const tests = {
      [NIGHT_TEST]: bun.formatTestFile(
        bun.formatTest("used it", "late(1)", 2) + bun.formatTest("stood by", "late(2)", 4),
        formatImport("late"),
      ),
      "test/module.test.js": bun.formatTestFile(
        bun.formatTest("lost its module", "late(3)", 6),
        formatImport("late"),
      ),
    };
    project.edit(FARE_TEST, ", nightFare", "");
    await project.commit();
    await project.git("branch --force main");
    await runCycle(project, tests, {
      // Another body, so that `late` is new code and not a rename.
      [SOURCE]: bun.files[SOURCE].replace(
        /export function nightFare[^}]*\}/,
        "export const late = (count) => count + count;",
      ),
      "src/old.js": null,
    });
    const { proofs } = await project.expectPass(PIPELINE_ARGS);
    expect(Object.fromEntries(proofs.baseTests.map(({ name, change }) => [name, change]))).toEqual({
      "used it": "expectation",
      "stood by": "edited",
      "lost its module": "expectation",
    });
  },
);

scenario(
  "a Red in a table test covers its other rows, and no other test in the file",
  async (sandbox) => {
    const formatTableTest = (rows) =>
      `test.each(${rows})("child %i", (zones, due) => {\n  expect(childFare(zones)).toBe(due);\n});\n`;
    const project = await bun.createProject(sandbox, {
      [FARE_TEST]: bun.formatTestFile(formatTableTest("[[0, 0]]") + formatThreeZoneTest("plain")),
    });
    const tests = bun.formatTestFile(
      formatTableTest("[[0, 0], [4, 4]]") + bun.formatTest("plain", "fare(1)", 2),
      formatImport("childFare, fare"),
    );
    await runCycle(project, { [FARE_TEST]: tests }, () => {
      fixChild(project);
      project.edit(SOURCE, "export function nightFare", "function nightFare");
    });
    expect(summarizeFindings((await getVerdict(project, PIPELINE_ARGS)).findings)).toEqual([
      `base-test-broken ${FARE_TEST}: plain`,
    ]);
  },
);

scenario("a proven test must still pass in the shard that replays no cycle", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const tests = bun.formatTestFile(
    `const maybe = globalThis.off ? "skip" : "";\n${bun.cases.child.replace("test(", "test.skipIf(maybe)(")}`,
  );
  await runCycle(project, { [CHILD_TEST]: tests }, fixChild);
  project.append(SOURCE, "globalThis.off = true;\n");
  await project.expectRefusal(`${PIPELINE_ARGS} --shard 1/2`, `test-not-passed ${CHILD_TEST}`);
});
