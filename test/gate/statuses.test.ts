// The status table: which failures are excused, and what a passing verdict counts.
import { expect } from "bun:test";
import { bun, CHILD_TEST, FARE_TEST, IMPORT, NIGHT_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createRunRecorder, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const RATES = "src/rates.js";
const formatRates = (rates) => `export const RATES = { ${rates} };\n`;
const formatRateTests = (title = "name", matcher = "toBeGreaterThan(0)") =>
  bun.formatTestFile(
    `for (const name in RATES) test(${title}, () => expect(RATES[name]).${matcher});\n`,
    'import { RATES } from "../src/rates.js";',
  );
const getFindings = async (project, args) =>
  summarizeFindings((await getVerdict(project, args)).findings);

scenario("a failing case is excused only by the same case on the base", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [RATES]: formatRates("adult: 1, child: -1"),
    [FARE_TEST]: formatRateTests(),
  });
  await project.expectPass("check");
  project.write({ [RATES]: formatRates("adult: 1, senior: -1") });
  for (const args of ["check", "verify"])
    expect(await getFindings(project, args)).toEqual([`test-not-passed ${FARE_TEST}: senior`]);
});

scenario("a failing case with a random name is excused by its index", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [RATES]: formatRates("adult: 1, child: -1"),
    [FARE_TEST]: formatRateTests("crypto.randomUUID()"),
  });
  for (const args of ["check", "verify"])
    expect((await project.expectPass(args)).statuses.failedOnBase).toBe(1);
  project.write({ [RATES]: formatRates("adult: -1, child: 1") });
  await project.expectRefusal("check", `regression ${FARE_TEST}`);
  await project.expectRefusal("verify", `test-not-passed ${FARE_TEST}`);
});

scenario("another case does not stand in for one that the source removed", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [RATES]: formatRates("adult: 1, child: 1"),
    [FARE_TEST]: formatRateTests(),
  });
  project.write({ [RATES]: formatRates("adult: 1, senior: 1") });
  expect(await getFindings(project)).toEqual([`base-test-broken ${FARE_TEST}: child`]);
});

scenario("a new case that fails the base's test is not hidden by an edit", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [RATES]: formatRates("adult: 1"),
    [FARE_TEST]: formatRateTests(),
  });
  project.write({ [RATES]: formatRates("adult: 1, child: -1"), [FARE_TEST]: null });
  expect(await getFindings(project)).toEqual([`base-test-broken ${FARE_TEST}: child`]);
  project.write({ [FARE_TEST]: formatRateTests("name", "not.toBe(0)") });
  expect((await project.expectPass("check")).proofs.baseTests).toEqual([
    { file: FARE_TEST, name: "child", change: "expectation" },
  ]);
});

scenario("a new test that is skipped is named, and an old one only counted", async (sandbox) => {
  const formatSkipped = (title) => `test.skipIf(!!process.env.CI)("${title}", () => {});\n`;
  const project = await bun.createWithFix(sandbox, {
    "test/old.test.js": bun.formatTestFile(formatSkipped("old")),
  });
  project.write({ "test/new.test.js": bun.formatTestFile(formatSkipped("new")) });
  for (const args of ["check", "verify"])
    expect(summarizeFindings((await project.expectPass(args)).notes), args).toEqual([
      "not-run test/new.test.js: new",
    ]);
});

scenario("a hook of the base's tests that now fails cannot be deleted", async (sandbox) => {
  const hook = "afterAll(() => expect(childFare(4)).toBe(8));\n";
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile(hook + bun.cases.fare),
  });
  project.edit(FARE_TEST, hook, "");
  expect(await getFindings(project)).toEqual([`base-test-broken ${FARE_TEST}`]);
});

scenario("a test that needs another file is not excused by failing alone", async (sandbox) => {
  // The order of files is unspecified, so the test waits for the other file only if it was first.
  const { formatRecordCall, takeRecords } = createRunRecorder(sandbox);
  const names = ["one", "two"];
  const formatOrderProbe = (name) => bun.formatTestFile(`${formatRecordCall(`"${name}"`)};\n`);
  const project = await bun.createProject(
    sandbox,
    Object.fromEntries(names.map((name) => [`test/${name}.test.js`, formatOrderProbe(name)])),
  );
  await project.run([process.execPath, "test"]);
  const [first, last] = takeRecords().map((name) => `test/${name}.test.js`);
  await project.commitOnMain(() =>
    project.write({
      [first]: bun.formatTestFile(bun.formatTest("prepares", "globalThis.zones = 4", 4)),
      [last]: bun.formatTestFile(bun.formatTest("depends", "childFare(globalThis.zones)", 8)),
    }),
  );
  await project.git("merge --quiet main");
  await bun.runChildCycle(project);
  expect(await getFindings(project)).toEqual([`regression ${last}: depends`]);
  expect(await getFindings(project, "verify")).toEqual([`test-not-passed ${last}: depends`]);
});

scenario("a failing file that the branch adds to the test script is refused", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    "package.json": { type: "module", scripts: { test: "bun test fare" } },
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
  });
  project.edit("package.json", "bun test fare", "bun test");
  await project.expectRefusal("check", `test-not-passed ${NIGHT_TEST}`);
});

scenario(
  "cannot judge if a file that reaches the change loads on neither side",
  async (sandbox) => {
    const formatUnloadable = (imports) =>
      bun.formatTestFile(bun.cases.fare, `${imports}\nimport "no-such-package";`);
    const project = await bun.createWithFix(sandbox, {
      "src/api.js": 'export * from "./fares.js";\n',
      "src/other.js": "export const fare = 1;\n",
      "test/api.test.js": formatUnloadable(IMPORT.replace("fares", "api")),
      "test/other.test.js": formatUnloadable('import { fare } from "../src/other.js";'),
    });
    for (const args of ["check", "verify"]) {
      const { findings } = await project.expectCannotJudge(
        args,
        "tests-not-loaded test/api.test.js",
      );
      expect(findings[0].message).toContain(SOURCE);
      expect(findings[0].detail).toContain("no-such-package");
    }
    const { notes } = await project.expectCannotJudge("doctor", [
      "tests-not-loaded test/api.test.js",
      "tests-not-loaded test/other.test.js",
    ]);
    expect(notes).toEqual([]);
    const { statuses } = await project.expectPass("check -- bun test fare child other");
    expect(statuses).toMatchObject({ passed: 2, failedOnBase: 1 });
  },
);

scenario("doctor names a failing test, and a file that waits for a Red's code", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
  });
  project.write({
    [CHILD_TEST]: bun.formatTestFile(bun.cases.child, IMPORT.replace("fares", "children")),
  });
  await project.expectPass("red");
  const { notes, checks } = await project.expectPass("doctor");
  expect(summarizeFindings(notes)).toEqual([
    `file-failed ${CHILD_TEST}`,
    `test-not-passed ${NIGHT_TEST}: nights cost extra`,
  ]);
  expect(checks.at(-1).detail).toBe(
    "1 of 2 tests pass in the scratch copy, not counting 1 failing test file",
  );
});

scenario("the first lines of a passing verdict say what it does not cover", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(`${bun.cases.night}test.skip("later", () => {});\n`),
  });
  const unprovenFiles = ["config/zones.yaml", "templates/mail.md", "templates/page.html"];
  const changedFiles = [...unprovenFiles, "README.md", "docs/fares.svg", "notes/plan.md"];
  project.write(Object.fromEntries(changedFiles.map((file) => [file, "changed\n"])));
  project.append(FARE_TEST, 'test.skip("new", () => {});\n');
  const title =
    "Check passed: no source changed; 1 failed on the base too, 1 skipped on both sides, 1 not run, 3 changed files with no proof";
  const list = `Changed, and not covered by any proof:\n  - ${unprovenFiles.join("\n  - ")}\n`;
  expect((await project.runText("check --markdown ../report.md")).stdout).toStartWith(
    `✓ ${title}\n${list}`,
  );
  const [heading, block] = project.read("../report.md").split("\n\n");
  expect([heading, block]).toEqual([`## ✅ rgr: ${title}`, expect.stringContaining(list)]);
  expect(await project.expectPass("check")).toMatchObject({
    unprovenFiles,
    statuses: { passed: 1, failed: 0, failedOnBase: 1, skippedOnBoth: 1, notRun: 1 },
  });
});
