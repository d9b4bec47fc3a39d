// Tests that the branch proofs run every relevant test, and no other.
import { expect } from "bun:test";
import { bun, CHILD_TEST, FARE_TEST, fixChild, IMPORT, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createRunRecorder } from "../support/verdicts.ts";

/**
 * `createTrackedTest(name, body)` returns a test file that records its name and the source side
 * that it runs on.
 */
function createRunTracker(sandbox) {
  const { formatRecordCall, takeRecords } = createRunRecorder(sandbox);
  const createTrackedTest = (name, body = bun.cases.fare, imports = IMPORT) => ({
    [`test/${name}.test.js`]: bun.formatTestFile(
      `${formatRecordCall(`"${name} on " + (childFare(4) === 4 ? "head" : "base")`)};\n${body}`,
      imports,
    ),
  });
  return { createTrackedTest, takeRuns: () => takeRecords().sort() };
}

const [HEAD_TESTS_STEP, BASE_TESTS_STEP] = ["Running the changed tests", "Running the base tests"];
const getProgressSteps = async (project) => {
  const { exit, stderr } = await project.runText("check");
  expect(exit, stderr).toBe(0);
  return [HEAD_TESTS_STEP, BASE_TESTS_STEP].filter((step) => stderr.includes(step));
};

scenario(
  "a simple fix runs its test on both sources, the base's tests, and the suite at head",
  async (sandbox) => {
    const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
    const project = await bun.createWithFix(sandbox, createTrackedTest("fare"));
    project.write(createTrackedTest("child", bun.cases.child));
    expect(await getProgressSteps(project)).toEqual([HEAD_TESTS_STEP, BASE_TESTS_STEP]);
    expect(takeRuns()).toEqual([
      "child on base",
      "child on head",
      "child on head",
      "fare on head",
      "fare on head",
    ]);
  },
);

scenario("a change to a document runs only the base's tests", async (sandbox) => {
  const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
  const project = await bun.createProject(sandbox, createTrackedTest("fare"));
  project.write({ "README.md": "Fares\n" });
  expect(await getProgressSteps(project)).toEqual([BASE_TESTS_STEP]);
  expect(takeRuns()).toEqual(["fare on base"]);
});

scenario("a branch with no change runs nothing", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await project.commit();
  expect(await getProgressSteps(project)).toEqual([]);
});

scenario("a branch that changes only tests needs no control run", async (sandbox) => {
  const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
  const project = await bun.createProject(
    sandbox,
    createTrackedTest("fare", 'test.skip("later", () => {});\n'),
  );
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.fare) });
  await project.expectPass("check");
  // One run has the base's tests, and one has head's.
  expect(takeRuns()).toEqual(["fare on base", "fare on base"]);
});

scenario("only a project's first test runs, even with a user-supplied command", async (sandbox) => {
  const { [FARE_TEST]: _, ...untested } = bun.files;
  const project = await sandbox.createProject(untested);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  fixChild(project);
  expect((await project.runText("check -- bun test")).stderr).not.toContain(BASE_TESTS_STEP);
});

scenario(
  "a changed test that fails is refused without searching the suite for another proof",
  async (sandbox) => {
    const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
    const project = await bun.createWithFix(sandbox, createTrackedTest("fare"));
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.night) });
    await project.expectRefusal("check", `test-not-passed ${CHILD_TEST}`);
    expect(takeRuns()).toEqual(["fare on head"]);
  },
);

scenario(
  "the control run includes only the files in which head's source could have hidden a test",
  async (sandbox) => {
    const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
    const project = await bun.createWithFix(sandbox, {
      ...createTrackedTest("fare"),
      ...createTrackedTest("skips", 'test.skip("later", () => {});\n'),
      ...createTrackedTest("silent", ""),
      ...createTrackedTest(
        "table",
        'test.each([1])("row", (zones) => expect(fare(zones)).toBe(2));\n',
      ),
      ...createTrackedTest("fewer", `${bun.cases.fare}if (!fare) test("never", () => {});\n`),
      ...createTrackedTest("more", `${bun.cases.fare}[test][0]("unread", () => {});\n`),
      "other/left-out.test.js": createTrackedTest("left out")["test/left out.test.js"],
    });
    await project.expectPass("check -- bun test ./test");
    expect(takeRuns().filter((run) => run.endsWith("base"))).toEqual(
      ["fewer", "more", "silent", "skips", "table"].map((name) => `${name} on base`),
    );
  },
);

const IMPORTS_WITH_HELPER = `${IMPORT}\nimport "./helper.js";`;

for (const [title, base, support, isShared, expectedSupport] of [
  ["a new helper of the new test", {}, { "test/helper.js": "" }, false, []],
  [
    "a changed existing helper",
    { "test/helper.js": "" },
    { "test/helper.js": "export {};\n" },
    true,
    ["test/helper.js"],
  ],
  [
    "a new helper that the new test does not import",
    {},
    { "test/helper.js": "", "test/other.js": "" },
    true,
    [],
  ],
  ["new data", {}, { "test/helper.js": 'import "./due.json";\n', "test/due.json": "1" }, true, []],
  [
    "a new config",
    {},
    { "test/helper.js": 'import "../jest.config.js";\n', "jest.config.js": "" },
    true,
    ["jest.config.js"],
  ],
]) {
  scenario(
    `with ${title}, head's other tests run ${isShared ? "even after" : "only without"} a refusal`,
    async (sandbox) => {
      const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
      const project = await bun.createWithFix(sandbox, {
        ...createTrackedTest("fare"),
        ...base,
        "test/old.test.js": bun.formatTestFile(bun.cases.fare),
      });
      project.write({
        ...support,
        [CHILD_TEST]: bun.formatTestFile(bun.cases.child, IMPORTS_WITH_HELPER),
        "test/old.test.js": null,
      });
      expect((await project.expectPass("check")).proofs.changedSupport).toEqual(expectedSupport);
      expect(takeRuns()).toEqual(["fare on head", "fare on head"]);
      project.append(CHILD_TEST, bun.cases.night);
      await project.expectRefusal("check", `test-not-passed ${CHILD_TEST}`);
      expect(takeRuns()).toEqual(Array(isShared ? 2 : 1).fill("fare on head"));
    },
  );
}

scenario(
  "a change to support alone runs head's suite, and no comparison with the base's source",
  async (sandbox) => {
    const { createTrackedTest, takeRuns } = createRunTracker(sandbox);
    const project = await bun.createProject(sandbox, {
      ...createTrackedTest("fare"),
      "test/helper.js": "",
    });
    project.write({ "test/helper.js": "export {};\n" });
    expect(await getProgressSteps(project)).toEqual([HEAD_TESTS_STEP, BASE_TESTS_STEP]);
    expect(takeRuns()).toEqual(["fare on base", "fare on base"]);
  },
);

scenario("a test that imports no runner is run by the command that selects it", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.write({ [CHILD_TEST]: `${IMPORT}\n${bun.cases.child}` });
  expect((await project.expectPass("check -- bun test")).notes).toEqual([]);
});

scenario("a changed test that the command does not select gets a note", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.write({ "other/more.test.js": bun.formatTestFile(bun.cases.night) });
  const { notes } = await project.expectPass("check -- bun test ./test");
  expect(notes).toMatchObject([
    { code: "not-run", path: "other/more.test.js", detail: "the test command does not select it" },
  ]);
});

scenario(
  "changed tests with no supported runner cannot be judged, and a project without tests needs a waiver",
  async (sandbox) => {
    const project = await sandbox.createProject({ [SOURCE]: bun.files[SOURCE] });
    fixChild(project);
    await project.expectRefusal("check", `waiver-pending ${SOURCE}`);
    project.write({ [CHILD_TEST]: 'it("is for nobody", () => {});\n' });
    await project.expectCannotJudge("check", "no-runner");
  },
);
