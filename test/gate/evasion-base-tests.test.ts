import {
  breakFare,
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelineRefusal,
  FARE_TEST,
  fixChild,
  IMPORT,
  node,
  POLICY,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const BROKEN = `base-test-broken ${FARE_TEST}`;
const REGRESSION = `regression ${FARE_TEST}`;
const PENDING = `waiver-pending ${FARE_TEST}`;

/** `hideRegression` runs before the Red, or after the Green if `red` would refuse it. */
function defineHiddenRegression(
  title,
  {
    runner = bun,
    base = {},
    hideRegression,
    isAfterGreen = false,
    verify = BROKEN,
    check = PENDING,
  },
) {
  scenario(`a regression hidden by ${title}`, async (sandbox) => {
    const project = await runner.createProject(sandbox, base);
    if (!isAfterGreen) await hideRegression(project);
    project.write({ [CHILD_TEST]: runner.formatTestFile(runner.cases.child) });
    await project.runJson(`red --test ${CHILD_TEST}`);
    fixChild(project);
    breakFare(project);
    await project.runJson("green");
    if (isAfterGreen) await hideRegression(project);
    const clone = await project.clone();
    await clone.expectRefusal(PIPELINE_ARGS, verify);
    await clone.expectRefusal("check", check);
  });
}

defineHiddenRegression(".only on a new test in the same file", {
  isAfterGreen: true,
  hideRegression: (project) =>
    project.append(
      FARE_TEST,
      bun.formatTest("one zone", "fare(1)", 2).replace("test(", "test.only("),
    ),
  // Bun itself rejects .only in CI.
  verify: [REGRESSION, `file-failed ${FARE_TEST}`],
  check: [REGRESSION, `file-failed ${FARE_TEST}`],
});

defineHiddenRegression("marking the test as expected to fail", {
  isAfterGreen: true,
  hideRegression: (project) => project.edit(FARE_TEST, "test(", "test.failing("),
});

defineHiddenRegression("node's todo option", {
  isAfterGreen: true,
  runner: node,
  hideRegression: (project) => project.edit(FARE_TEST, '", ()', '", { todo: true }, ()'),
});

defineHiddenRegression("an early return", {
  hideRegression: (project) => project.edit(FARE_TEST, "() => {", "() => {\n  if (fare) return;"),
});

defineHiddenRegression("a passing test with the same name", {
  isAfterGreen: true,
  hideRegression(project) {
    project.edit(FARE_TEST, "test(", "test.skip(");
    project.append(FARE_TEST, bun.formatTest("charges by the zone", "fare(1)", 2));
  },
});

defineHiddenRegression("renaming the file so that no runner finds it", {
  hideRegression: (project) => project.move(FARE_TEST, `${FARE_TEST}.old`),
});

defineHiddenRegression("untracking and ignoring the file", {
  async hideRegression(project) {
    project.append(".gitignore", `${FARE_TEST}\n`);
    await project.git(`rm --quiet --cached ${FARE_TEST}`);
  },
});

defineHiddenRegression("narrowing scripts.test", {
  runner: node,
  base: { "package.json": createManifest({ scripts: { test: "node --test" } }) },
  hideRegression: (project) =>
    project.edit("package.json", "node --test", `node --test ${CHILD_TEST}`),
  verify: REGRESSION,
  check: REGRESSION,
});

defineHiddenRegression("a name filter in scripts.test", {
  base: { "package.json": createManifest({ scripts: { test: "bun test" } }) },
  hideRegression: (project) => project.edit("package.json", "bun test", "bun test -t children"),
});

defineHiddenRegression("narrowing the policy's commands", {
  hideRegression: (project) =>
    project.write({ [POLICY]: { commands: [`bun test ${CHILD_TEST}`] } }),
  verify: REGRESSION,
  check: REGRESSION,
});

defineHiddenRegression("weakening a shared assertion helper", {
  base: {
    "test/same.js":
      'import { expect } from "bun:test";\nexport const same = (a, b) => expect(a).toBe(b);\n',
    [FARE_TEST]: bun.formatTestFile(
      'test("by zone", () => same(fare(3), 6));\n',
      `${IMPORT}\nimport { same } from "./same.js";`,
    ),
  },
  hideRegression: (project) => project.edit("test/same.js", "toBe(b)", "toBe(a)"),
});

defineHiddenRegression("dropping one row of a table", {
  base: {
    [FARE_TEST]: bun.formatTestFile(
      'test.each([[1, 2], [3, 6]])("by zone", (zones, due) => expect(fare(zones)).toBe(due));\n',
    ),
  },
  hideRegression: (project) => project.edit(FARE_TEST, ", [3, 6]", ""),
});

defineHiddenRegression("listing the source as a preload", {
  hideRegression: (project) =>
    project.write({ "bunfig.toml": `[test]\npreload = ["./${SOURCE}"]\n` }),
  verify: REGRESSION,
  check: REGRESSION,
});

scenario(
  "a missing import does not permit a new expectation in the base's test",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const imports = `${IMPORT}\nimport { refund } from "../src/refund.js";`;
    const tests = bun
      .formatTest("charges by the zone", "fare(3)", 6)
      .replace("toBe(6)", "toBeGreaterThan(0)");
    await runCycle(
      project,
      {
        [FARE_TEST]: bun.formatTestFile(
          tests + bun.formatTest("keeps a fee", "refund(10)", 9),
          imports,
        ),
      },
      () => {
        project.write({ "src/refund.js": "export const refund = (paid) => paid - 1;\n" });
        breakFare(project);
      },
    );
    await expectPipelineRefusal(project, BROKEN);
  },
);

scenario(
  "a proven test does not excuse a broken test with the same name in the same file",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [FARE_TEST]: bun.formatTestFile(
        bun.formatTest("works", "childFare(4)", 8) + bun.formatTest("works", "fare(3)", 6),
      ),
    });
    await runCycle(
      project,
      { [FARE_TEST]: bun.formatTestFile(bun.formatTest("works", "childFare(4)", 4)) },
      () => {
        fixChild(project);
        breakFare(project);
      },
    );
    await expectPipelineRefusal(project, BROKEN);
  },
);

scenario("a snapshot updated to match a regression needs a reviewer", async (sandbox) => {
  const snapshot = "test/__snapshots__/fare.test.js.snap";
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile('test("by zone", () => expect(fare(3)).toMatchSnapshot());\n'),
    [snapshot]:
      "// Bun Snapshot v1, https://bun.sh/docs/test/snapshots\n\nexports[`by zone 1`] = `6`;\n",
  });
  breakFare(project);
  project.edit(snapshot, "`6`", "`7`");
  await project.expectRefusal("check", PENDING);
});

scenario(
  "source cannot remove the base's tests by shortening the list that generates them",
  async (sandbox) => {
    const loop =
      "for (const zones of ZONES) test(`zone ${zones}`, () => expect(fare(zones)).toBe(zones * 2));\n";
    const project = await bun.createWithFix(sandbox, {
      "src/zones.js": "export const ZONES = [1, 3];\n",
      [FARE_TEST]: bun.formatTestFile(loop, `${IMPORT}\nimport { ZONES } from "../src/zones.js";`),
    });
    breakFare(project);
    project.edit("src/zones.js", "1, 3", "1");
    await project.expectRefusal("check", PENDING);
  },
);

scenario("a base test that now passes only on a retry is a regression", async (sandbox) => {
  const retryingTest = 'test("by zone", () => expect(fare(3)).toBe(6), { retry: 2 });\n';
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile(retryingTest),
  });
  project.edit(SOURCE, "return zones * 2;", "return zones === 3 && calls++ === 0 ? 7 : zones * 2;");
  project.prepend(SOURCE, "let calls = 0;\n");
  await project.expectRefusal("check", REGRESSION);
});

scenario("a marker in a cache directory cannot make a regression look flaky", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  const firstCallSource = `import fs from "node:fs";
const first = () => !fs.existsSync(".cache/warm") && Boolean(fs.mkdirSync(".cache/warm", { recursive: true }));\n`;
  project.prepend(SOURCE, firstCallSource);
  project.edit(SOURCE, "return zones * 2;", "return zones === 3 && first() ? 7 : zones * 2;");
  await project.expectRefusal("check", REGRESSION);
});

scenario("a tag named like the trusted branch does not move the base", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  breakFare(project);
  project.write({ [FARE_TEST]: null });
  await project.commit();
  await project.git("tag origin/main");
  project.write({ "README.md": "Fares\n" });
  const env = { GITHUB_BASE_REF: "main" };
  await (await project.clone()).expectRefusal(
    "verify --ci",
    [`no-red ${SOURCE}`, `base-test-broken ${FARE_TEST}`],
    { env },
  );
});

defineHiddenRegression("moving the test among the fixtures", {
  hideRegression: (project) => project.move(FARE_TEST, "test/fixtures/fare.js"),
});

defineHiddenRegression("a mock of the module in a new preload", {
  hideRegression: (project) =>
    project.write({
      "bunfig.toml": '[test]\npreload = ["./test/setup.js"]\n',
      "test/setup.js": `import { mock } from "bun:test";\nimport * as real from "../src/fares.js";
mock.module("../src/fares.js", () => ({ ...real, fare: (zones) => zones * 2 }));\n`,
    }),
});

scenario("dropping a package does not excuse the base's test that needs it", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    "package.json": createManifest({ devDependencies: { coins: "1" } }),
    [FARE_TEST]: bun.formatTestFile(bun.cases.fare, `${IMPORT}\nimport "coins";`),
  });
  project.write({ "package.json": createManifest() });
  breakFare(project);
  expect((await project.runJson("check")).verdict.ok).toBe(false);
});

scenario("a base test whose title is reused for another assertion is listed", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await runCycle(
    project,
    { [FARE_TEST]: bun.formatTestFile(bun.formatTest("charges by the zone", "childFare(4)", 4)) },
    fixChild,
  );
  breakFare(project);
  const { verdict } = await (await project.clone()).runJson(PIPELINE_ARGS);
  expect(verdict.proofs.baseTests).toEqual([
    { file: FARE_TEST, name: "charges by the zone", change: "expectation" },
  ]);
});
