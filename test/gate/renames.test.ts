// A test may be updated for a rename in the source, but its meaning may not change.
import { expect } from "bun:test";
import { bun, CHILD_TEST, fixChild, NIGHT_TEST, runCycle, SOURCE } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  formatFaresImport,
  NAMED_IMPORT_TEST,
  NAMESPACE_IMPORT_TEST,
  REFUND_SOURCE,
  REVISE_ARGS,
  replaceInFiles,
  runRefundCycle,
} from "../support/refunds.ts";

const renameSymbol = (project, from = "refund", to = "payBack") =>
  replaceInFiles(project, [SOURCE, CHILD_TEST], from, to);
const getRefusedTests = async (project, code) =>
  (await project.expectRefusal(REVISE_ARGS, `${code} ${CHILD_TEST}`)).findings.map(
    ({ test }) => test,
  );

for (const [kind, tests] of Object.entries({
  "an imported function": NAMED_IMPORT_TEST,
  "a member": NAMESPACE_IMPORT_TEST,
})) {
  scenario(`a test of missing code follows the rename of ${kind}`, async (sandbox) => {
    const project = await runRefundCycle(sandbox, tests);
    renameSymbol(project);
    await project.expectPass(REVISE_ARGS);
    await project.expectPass(PIPELINE_ARGS);
  });
}

scenario("a rename permits no other edit to a test of missing code", async (sandbox) => {
  const formatTest = (title, body) => `test("${title}", () => {\n  ${body};\n});\n`;
  const [before, after] = [[], []];
  const edits = {
    "only the name": ["expect(refund(10)).toBe(9)", "expect(payBack(10)).toBe(9)"],
    "a number": ["expect(refund(11)).toBe(10)", "expect(payBack(12)).toBe(11)"],
    "a line more": [
      "expect(refund(13)).toBe(12)",
      "expect(payBack(13)).toBe(12); expect(fare(1)).toBe(2)",
    ],
    "a matcher": ["expect(refund(14)).toBe(13)", "expect(payBack(14)).toEqual(13)"],
    "a matcher that is also imported": [
      "expect(refund(15)).toBe(14)",
      "expect(payBack(15)).toBeGreaterThanOrEqual(14)",
    ],
    "one name into two": [
      "expect(refund(refund(4))).toBe(2)",
      "expect(payBack(fare(4) - 5)).toBe(2)",
    ],
    "a name into a constant": [
      "expect(refund(1) === FREE).toBe(true)",
      "expect(payBack(1) === 0).toBe(true)",
    ],
    "two uses renamed differently": [
      "expect(refund(0)).toBe(refund(1))",
      "expect(fare(0)).toBe(payBack(1))",
    ],
    "a helper": ["expect(refund(same(3))).toBe(2)", "expect(payBack(alike(3))).toBe(2)"],
  };
  for (const [title, [oldBody, newBody]] of Object.entries(edits)) {
    before.push(formatTest(title, oldBody));
    after.push(formatTest(title, newBody));
  }
  const formatFile = (bodies, names) =>
    bun.formatTestFile(
      bodies.join(""),
      `${formatFaresImport(names)}\nimport { alike, same } from "./same.js";`,
    );
  const helper = { "test/same.js": "export const same = (a) => a, alike = same;\n" };
  const project = await runCycle(
    await bun.createProject(sandbox, helper),
    { [CHILD_TEST]: formatFile(before, "{ FREE, fare, refund }") },
    (project) =>
      project.append(SOURCE, "export const FREE = 0, refund = (paid) => Math.max(paid - 1, 0);\n"),
  );
  renameSymbol(project);
  project.append(SOURCE, "export const toBeGreaterThanOrEqual = 0;\n");
  project.write({ [CHILD_TEST]: formatFile(after, "{ fare, payBack, toBeGreaterThanOrEqual }") });
  expect(await getRefusedTests(project, "original-fails")).toEqual(Object.keys(edits).slice(1));
});

scenario("a test may not move to a new function and leave the old one broken", async (sandbox) => {
  const second = bun.formatTest("refunds nothing", "fares.refund(0)", 0);
  const project = await runRefundCycle(sandbox, NAMESPACE_IMPORT_TEST + second);
  project.edit(CHILD_TEST, "refund(10)", "payBack(10)");
  project.edit(CHILD_TEST, "refund(0)", "refund(-1)");
  project.edit(SOURCE, "Math.max(paid - 1, 0);", "0, payBack = (paid) => paid - 1;");
  expect(await getRefusedTests(project, "original-fails")).toEqual(["keeps a fee"]);
});

scenario(
  "a test of behaviour may follow a rename and nothing else, even if its file no longer loads at Red",
  async (sandbox) => {
    const tests = bun.formatTestFile(
      bun.cases.child + bun.formatTest("and again", "childFare(6)", 6),
      formatFaresImport("{ childFare }"),
    );
    const project = await runCycle(
      await bun.createProject(sandbox),
      { [CHILD_TEST]: tests },
      fixChild,
    );
    project.append(SOURCE, "export const youthFare = childFare;\n");
    project.write({
      [CHILD_TEST]: tests
        .replaceAll("childFare", "youthFare")
        .replace("(6)).toBe(6)", "(0)).toBe(0)"),
    });
    expect(await getRefusedTests(project, "revision-too-weak")).toEqual(["and again"]);
    project.write({ [CHILD_TEST]: tests.replaceAll("childFare", "youthFare") });
    await project.expectPass(REVISE_ARGS);
  },
);

scenario(
  "a later Red may move an earlier test to a file that does not load, if its body is unchanged",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const formatMovedFile = (child) =>
      bun.formatTestFile(
        child + bun.formatTest("keeps a fee", "refund(10)", 9),
        formatFaresImport("{ childFare, refund }"),
      );
    project.write({
      [CHILD_TEST]: null,
      [NIGHT_TEST]: formatMovedFile(bun.cases.child.replace("toBe(4)", "toBeDefined()")),
    });
    await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`);
    project.write({ [NIGHT_TEST]: formatMovedFile(bun.cases.child) });
    await project.expectPass("red");
  },
);

scenario(
  "a later Red may not rewrite a test that failed only for missing code",
  async (sandbox) => {
    const project = await runRefundCycle(
      sandbox,
      NAMESPACE_IMPORT_TEST + bun.formatTest("refunds nothing", "fares.refund(0)", 0),
    );
    project.edit(CHILD_TEST, "toBe(9)", "toBeDefined()");
    project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
    expect(
      (await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`)).findings,
    ).toMatchObject([{ test: "keeps a fee" }]);
  },
);

scenario(
  "a name imported from a module that does not exist yet is a source name",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [CHILD_TEST]: bun.formatTestFile(bun.formatTest("keeps a fee", "fare(1)", 2)),
    });
    const tests = { [CHILD_TEST]: NAMED_IMPORT_TEST.replace("fares.js", "refund.js") };
    await runCycle(project, tests, { "src/refund.js": REFUND_SOURCE });
    expect((await project.expectPass("status")).cycles[0].tests).toEqual([
      { file: CHILD_TEST, name: "keeps a fee" },
    ]);
  },
);
