// Tests repositories with several suites: which suite runs a changed test, and which suite may fail
// to start.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  fixChild,
  getSortedNames,
  node,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createRunRecorder, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const prefixPaths = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${directory}/${path}`, text]));
const FIX_FILES = {
  [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
  [SOURCE]: bun.files[SOURCE].replace("fare(zones); // child", "zones;"),
};
const createTestScript = (test) => ({ "package.json": createManifest({ scripts: { test } }) });
const CRASHING_PACKAGE = {
  ...bun.files,
  [FARE_TEST]: bun.formatTestFile(`process.kill(process.pid, "SIGKILL");\n${bun.cases.fare}`),
};
const UNINSTALLED_PACKAGE = {
  ...bun.files,
  ...createTestScript("mocha"),
  [FARE_TEST]: 'it("works", () => {});\n',
};

for (const [title, otherPackage, command, code] of [
  ["whose runner is not installed", UNINSTALLED_PACKAGE, "mocha", "runner-missing"],
  ["whose runner writes no report", CRASHING_PACKAGE, "bun test", "base-cannot-run"],
]) {
  scenario(
    `a package ${title} gets only a note if the branch does not change it`,
    async (sandbox) => {
      const project = await sandbox.createProject({
        ...prefixPaths("a", bun.files),
        ...prefixPaths("b", otherPackage),
      });
      project.write(prefixPaths("a", FIX_FILES));
      const { notes, proofs } = await project.expectPass("check");
      expect(notes).toMatchObject([
        {
          code: "not-run",
          path: "b",
          detail: expect.stringMatching(`^${command} cannot run in this environment`),
        },
      ]);
      expect(proofs.kept).toBe(1);
      project.write({ "b/README.md": "" });
      await project.expectCannotJudge("check", code);
    },
  );
}

scenario("the root suite is affected only by changes to code in its language", async (sandbox) => {
  const project = await sandbox.createProject({
    ...CRASHING_PACKAGE,
    "z/package.json": createManifest(),
    "z/a.test.js": bun.formatTestFile("", ""),
  });
  project.write({
    [POLICY]: { commands: [{ run: "bun test ./test" }, { run: "bun test", cwd: "z" }] },
  });
  project.write({ "README.md": "" });
  expect(summarizeFindings((await getVerdict(project)).notes)).toContain("not-run .");
  project.append(SOURCE, "// Trams.\n");
  await project.expectCannotJudge("check", "base-cannot-run");
});

scenario("the only suite is never skipped when it cannot run", async (sandbox) => {
  const project = await sandbox.createProject(CRASHING_PACKAGE);
  project.write({ "README.md": "" });
  await project.expectCannotJudge("check", "base-cannot-run");
});

scenario("the tests of an unchanged package must still pass", async (sandbox) => {
  const dependentPackage = {
    "package.json": createManifest(),
    [FARE_TEST]: bun.files[FARE_TEST].replace("../src", "../../a/src"),
  };
  const project = await sandbox.createProject({
    ...prefixPaths("a", bun.files),
    ...prefixPaths("b", dependentPackage),
  });
  project.write(prefixPaths("a", FIX_FILES));
  expect((await project.expectPass("check")).proofs.kept).toBe(2);
  project.edit(`a/${SOURCE}`, "zones * 2", "zones * 3");
  await project.expectRefusal("check", [`regression a/${FARE_TEST}`, `regression b/${FARE_TEST}`]);
});

scenario(
  "only the changed package is searched for a proof, or run for its changed support",
  async (sandbox) => {
    const { formatRecordCall, takeRecords } = createRunRecorder(sandbox);
    const recordingPackage = {
      ...bun.files,
      [FARE_TEST]: bun.formatTestFile(`${formatRecordCall('"other"')};\n${bun.cases.fare}`),
    };
    const failingPackage = {
      ...bun.files,
      [CHILD_TEST]: FIX_FILES[CHILD_TEST],
      "test/helper.js": "",
    };
    const project = await sandbox.createProject({
      ...prefixPaths("a", recordingPackage),
      ...prefixPaths("b", failingPackage),
    });
    project.write(prefixPaths("b", { ...FIX_FILES, "test/helper.js": "export {};\n" }));
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
      "children pay half",
    ]);
    expect(takeRecords()).toEqual(["other"]);
  },
);

scenario("the only suite covers source and support outside its directory", async (sandbox) => {
  const importFromRoot = (text) =>
    text.replace('"../src/fares.js";', '"../../src/fares.js";\nimport "../../test/helper.js";');
  const tests = {
    "package.json": createManifest(),
    [CHILD_TEST]: importFromRoot(FIX_FILES[CHILD_TEST]),
  };
  const project = await sandbox.createProject({
    [SOURCE]: bun.files[SOURCE],
    "test/helper.js": "",
    ...prefixPaths("suite", tests),
  });
  fixChild(project);
  expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
    "children pay half",
  ]);
  project.write({ "test/helper.js": 'throw new Error("no help");\n' });
  await project.expectRefusal("check", `file-failed suite/${CHILD_TEST}`);
});

scenario("a nested package's test runs in the package's directory", async (sandbox) => {
  const project = await bun.createProject(sandbox, prefixPaths("inner", bun.files));
  project.write({
    [POLICY]: { commands: [{ run: "bun test" }, { run: "bun test", cwd: "inner" }] },
  });
  project.write(prefixPaths("inner", FIX_FILES));
  project.append(
    `inner/${CHILD_TEST}`,
    bun.formatTest("runs in its package", 'process.cwd().endsWith("inner")', true),
  );
  // The outer command runs the test too, and fails.
  const { proofs } = await project.expectRefusal("check", `test-not-passed inner/${CHILD_TEST}`);
  expect(getSortedNames(proofs.alreadyPassing)).toEqual(["runs in its package"]);
});

scenario(
  "if two runners select a test, it runs with the runner that it imports",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      ...createTestScript("node --test test/*.js && bun test"),
      [FARE_TEST]: node.files[FARE_TEST],
    });
    project.write({ [POLICY]: { commands: [{ run: "npm test" }] }, ...FIX_FILES });
    // The other runner cannot load the test, so `npm test` fails.
    const { proofs } = await project.expectRefusal("check", `file-failed ${CHILD_TEST}`);
    expect(getSortedNames(proofs.proving)).toEqual(["children pay half"]);
  },
);

scenario(
  "a proven test that the suite does not select runs with its cycle's command",
  async (sandbox) => {
    const { formatRecordCall, takeRecords } = createRunRecorder(sandbox);
    const recordingTest = bun.formatTestFile(`${formatRecordCall('"fare"')};\n${bun.cases.fare}`);
    const project = await bun.createProject(sandbox, {
      ...createTestScript(`bun test ./${FARE_TEST}`),
      [FARE_TEST]: recordingTest,
    });
    await bun.runChildCycle(project, `red -- bun test ./${CHILD_TEST}`);
    const { proofs, notes } = await project.expectPass(PIPELINE_ARGS);
    expect([proofs.commands, notes]).toEqual([
      [`bun test ./${FARE_TEST}`, `bun test ./${CHILD_TEST}`],
      [],
    ]);
    expect(takeRecords()).toEqual(["fare", "fare"]);
  },
);

scenario("a proven test that the suite selects runs with the suite's command", async (sandbox) => {
  const project = await bun.runChildCycle(
    await bun.createProject(sandbox),
    `red -- bun test ./${CHILD_TEST}`,
  );
  expect((await project.expectPass(PIPELINE_ARGS)).proofs.commands).toEqual(["bun test"]);
});

for (const [title, before, after] of [
  [
    "the same targets",
    "bun test ./other && bun test ./test",
    "bun test ./other && bun test --preload ./test/due.js ./test",
  ],
  ["different targets", "bun test ./test", "bun test --preload ./test/due.js test/"],
]) {
  scenario(
    `a regressed test is rerun with head's invocation, which has ${title}`,
    async (sandbox) => {
      const project = await bun.createProject(sandbox, {
        ...createTestScript(before),
        [POLICY]: { commands: [{ run: "npm test" }] },
        "other/a.test.js": bun.formatTestFile(bun.formatTest("other", "fare(0)", 0)),
        [FARE_TEST]: bun.formatTestFile(bun.formatTest("zones", "fare(3)", "globalThis.due ?? 6")),
      });
      project.write({ ...createTestScript(after), "test/due.js": "globalThis.due = 7;\n" });
      breakFare(project);
      expect(summarizeFindings((await getVerdict(project)).findings)).toContain(
        `base-test-broken ${FARE_TEST}: zones`,
      );
    },
  );
}

scenario("changed support outside all packages runs the suites that use it", async (sandbox) => {
  const dependentTest = bun.formatTestFile(
    bun.formatTest("agrees", "expected", 2),
    'import { expected } from "../../fixtures/expected.js";',
  );
  const project = await sandbox.createProject({
    ...prefixPaths("a", { ...bun.files, [CHILD_TEST]: dependentTest }),
    ...prefixPaths("b", bun.files),
    "fixtures/expected.js": "export const expected = 2;\n",
  });
  project.edit("fixtures/expected.js", "2", "3");
  await project.expectRefusal("check", `test-not-passed a/${CHILD_TEST}`);
});
