// Failures that the branch did not cause: those on the base, and those caused by the scratch copy.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  IMPORT,
  NIGHT_TEST,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { getRunName, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const IN_CHECKOUT = '!process.cwd().includes("/copy/")';
const THROWING_TEST = bun.formatTestFile(`throw new Error("no tram");\n${bun.cases.fare}`);
const MISSING_PACKAGE_TEST = bun.formatTestFile(
  bun.cases.fare,
  `${IMPORT}\nimport "no-such-package";`,
);

scenario("a failure on the base too is a note, unless the branch hides it", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    "test/throws.test.js": THROWING_TEST.replace(IMPORT, ""),
    "test/lacks.test.js": MISSING_PACKAGE_TEST.replace(IMPORT, ""),
    "test/modified.test.js": THROWING_TEST,
    "test/shared.js": "",
  });
  project.write({
    "test/shared.js": "export {};\n",
    "test/modified.test.js": bun.formatTestFile(bun.cases.fare),
  });
  const { findings, notes } = await getVerdict(project);
  expect(summarizeFindings(notes)).toEqual([
    "already-failing test/lacks.test.js",
    `already-failing ${NIGHT_TEST}: nights cost extra`,
    "already-failing test/throws.test.js",
  ]);
  expect(summarizeFindings(findings)).toEqual(["test-neutralized test/modified.test.js"]);
});

scenario("refuses a failing test or file that the branch edited or broke", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    "test/throws.test.js": THROWING_TEST,
    "test/guarded.test.js": bun.formatTestFile(`if (fare(3) === 7) throw new Error("dear");\n`),
    "test/lacks.test.js": MISSING_PACKAGE_TEST,
    "test/shared.js": "",
  });
  project.edit(NIGHT_TEST, "toBe(5)", "toBe(6)");
  project.append("test/throws.test.js", "// Still.\n");
  project.write({ "test/shared.js": "export {};\n", "test/lacks.test.js": null });
  breakFare(project);
  const { findings } = await getVerdict(project);
  expect(summarizeFindings(findings)).toEqual([
    "base-test-broken test/lacks.test.js",
    "file-failed test/guarded.test.js",
    "file-failed test/throws.test.js",
    `regression ${FARE_TEST}: charges by the zone`,
    `test-not-passed ${NIGHT_TEST}: nights cost extra`,
  ]);
  const getRunForFile = (file) => getRunName(findings.find(({ path }) => path === file));
  expect(["test/lacks.test.js", "test/guarded.test.js", NIGHT_TEST].map(getRunForFile)).toEqual([
    "base",
    "head-suite",
    "head",
  ]);
});

scenario("after a dependency upgrade, a failure on the base needs a waiver", async (sandbox) => {
  const createManifestWithVersion = (version) => ({
    "package.json": createManifest({ dependencies: { zones: version } }),
  });
  const project = await bun.createWithFix(sandbox, {
    ...createManifestWithVersion("1.0.0"),
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    "test/x.test.js": THROWING_TEST,
  });
  project.write({ ...createManifestWithVersion("2.0.0"), "test/x.test.js": null });
  const { findings } = await getVerdict(project);
  expect(summarizeFindings(findings)).toEqual([
    `fails-after-upgrade ${NIGHT_TEST}: nights cost extra`,
    "test-neutralized test/x.test.js",
  ]);
  expect(findings[0].message).toContain("package.json");
});

scenario(
  "cannot judge a base test that fails at a later line in the checkout than in the scratch copy",
  async (sandbox) => {
    const formatCheckoutOnlyTest = (title, expected) =>
      `test("${title}", () => {\n  expect(${IN_CHECKOUT}).toBe(true);\n  expect(fare(1)).toBe(${expected});\n});\n`;
    const project = await bun.createWithFix(sandbox, {
      [FARE_TEST]: bun.formatTestFile(
        formatCheckoutOnlyTest("masked", 3) +
          formatCheckoutOnlyTest("sound", 2) +
          bun.cases.night +
          bun.formatTest("only there", `childFare(4) + ${IN_CHECKOUT}`, 4),
      ),
      "test/loads.test.js": bun.formatTestFile(
        `if (!${IN_CHECKOUT}) throw new Error("not in the checkout");\nthrow new Error("no tram");\n`,
      ),
    });
    project.env.CI = "true";
    const { findings } = await getVerdict(project);
    expect(summarizeFindings(findings)).toEqual([
      `copy-differs ${FARE_TEST}: masked`,
      "copy-differs test/loads.test.js",
    ]);
    expect(getRunName(findings[0])).toBe("head");
  },
);

scenario(
  "a single test that fails differently in the scratch copy prevents a verdict",
  async (sandbox) => {
    const masked = `test("masked", () => {\n  expect(${IN_CHECKOUT}).toBe(true);\n  expect(fare(1)).toBe(3);\n});\n`;
    const project = await bun.createWithFix(sandbox, { [FARE_TEST]: bun.formatTestFile(masked) });
    project.env.CI = "true";
    await project.expectCannotJudge("check", `copy-differs ${FARE_TEST}`);
  },
);

scenario("a base test that fails only in the scratch copy is a note", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile(bun.formatTest("runs in the checkout", IN_CHECKOUT, true)),
  });
  project.env.CI = "true";
  expect(summarizeFindings((await project.expectPass("check")).notes)).toEqual([
    `already-failing ${FARE_TEST}: runs in the checkout`,
  ]);
});

scenario(
  "a preexisting failure may remain in a file that gains a test, but not be deleted with its file",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox, {
      [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    });
    project.append(NIGHT_TEST, bun.cases.fare);
    const getNotes = async () => summarizeFindings((await project.expectPass("check")).notes);
    expect(await getNotes()).toEqual([`already-failing ${NIGHT_TEST}: nights cost extra`]);
    project.write({ [NIGHT_TEST]: null });
    expect(summarizeFindings((await getVerdict(project)).findings)).toEqual([
      `test-neutralized ${NIGHT_TEST}: nights cost extra`,
    ]);
  },
);

scenario(
  "attributes a new failure to the scratch copy only if it does not occur in the checkout",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox);
    project.env.CI = "true";
    project.write({
      [NIGHT_TEST]: bun.formatTestFile(
        bun.cases.night + bun.formatTest("runs in the checkout", IN_CHECKOUT, true),
      ),
      "test/checkout.test.js": bun.formatTestFile(
        `if (!${IN_CHECKOUT}) throw new Error("not in the checkout");\n${bun.cases.fare}`,
      ),
      "test/throws.test.js": THROWING_TEST,
    });
    expect(summarizeFindings((await getVerdict(project)).findings)).toEqual([
      "copy-differs test/checkout.test.js",
      `copy-differs ${NIGHT_TEST}: runs in the checkout`,
      "file-failed test/throws.test.js",
      `test-not-passed ${NIGHT_TEST}: nights cost extra`,
    ]);
  },
);

const [EXITS, KILLS] = ["process.exit(0);", 'process.kill(process.pid, "SIGKILL");'];

for (const [title, inCopy, inCheckout, finding] of [
  ["exits early only in the copy", EXITS, "", "copy-differs"],
  ["exits early in the checkout too", EXITS, EXITS, "run-incomplete"],
  ["is killed in the copy", KILLS, "", "run-incomplete"],
  [
    "cannot load in the copy, and is killed in the checkout",
    'throw new Error("not in the checkout");',
    KILLS,
    `file-failed ${CHILD_TEST}`,
  ],
]) {
  scenario(`a run that ${title} is reported as ${finding}`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox);
    project.env.CI = "true";
    project.append(CHILD_TEST, `if (${IN_CHECKOUT}) {${inCheckout}} else {${inCopy}}\n`);
    expect(summarizeFindings((await getVerdict(project)).findings)).toEqual([finding]);
  });
}

const createBuildStep = (directory) => (project) =>
  project.write({ [`${directory}/fares.js`]: project.read(SOURCE) });
const formatBuildTestFile = (body, directory = "dist/esm") =>
  bun.formatTestFile(body, IMPORT.replace("src", directory));

scenario("tests of ignored build output cannot prove a change to its source", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.write({ [CHILD_TEST]: formatBuildTestFile(bun.cases.child) });
  createBuildStep("dist/esm")(project);
  await project.expectCannotJudge("check", "stale-build dist/");
  project.write({
    [POLICY]: { setup: "mkdir -p dist/esm && cp src/fares.js dist/esm" },
    [CHILD_TEST]: formatBuildTestFile(bun.cases.fare),
  });
  await project.expectRefusal("check", [
    `waiver-pending ${CHILD_TEST}`,
    `waiver-pending ${SOURCE}`,
  ]);
});

scenario("a failure in ignored build output is not excused as preexisting", async (sandbox) => {
  const files = {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night, IMPORT.replace("../src/fares", "./api")),
  };
  const project = await bun.createWithFix(
    sandbox,
    { ...files, "test/api.js": 'export * from "../dist/fares.js";\n' },
    { install: createBuildStep("dist") },
  );
  await project.expectCannotJudge("check", "stale-build dist/");
});

scenario(
  "does not report a stale build if the tests import the changed source, or the build is another package's",
  async (sandbox) => {
    const formatImports = (directory) => `${IMPORT}\nimport "../${directory}/fares.js";`;
    const install = (project) =>
      ["dist", "tool/dist"].map((directory) => createBuildStep(directory)(project));
    const project = await bun.createProject(sandbox, {}, { install });
    project.append(SOURCE, "export const unused = 1;\n");
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.fare, formatImports("dist")) });
    await project.expectRefusal("check", [
      `waiver-pending ${CHILD_TEST}`,
      `waiver-pending ${SOURCE}`,
    ]);
    project.write({
      [CHILD_TEST]: formatBuildTestFile(
        `const later = () => import("../absent/fares.js");\n${bun.cases.fare}`,
        "tool/dist",
      ),
    });
    await project.expectRefusal("check", [
      `waiver-pending ${CHILD_TEST}`,
      `waiver-pending ${SOURCE}`,
    ]);
  },
);
