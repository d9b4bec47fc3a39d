// Base tests that a branch neutralizes or weakens.
import { expect } from "bun:test";
import { bun, FARE_TEST, fixNight, NIGHT_TEST, runCycle, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const NEUTRALIZED = "test-neutralized";
const WEAKENED = "test-checks-less";
const failingBase = { [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) };
const formatTest = (...statements) =>
  bun.formatTestFile(`test("fares", () => {\n${statements.join("\n")}\n});\n`);
const editNight = (from, to) => (project) => project.edit(NIGHT_TEST, from, to);

async function expectCheckRefusal(project, code, detail) {
  const file = code === NEUTRALIZED ? NIGHT_TEST : FARE_TEST;
  const { findings } = await project.expectRefusal("check", `waiver-pending ${file}`);
  expect(findings).toMatchObject([{ waives: code, detail: expect.stringContaining(detail) }]);
  return findings[0];
}

for (const [name, change, detail] of [
  ["skipped", editNight('test("nights', 'test.skip("nights'), "is skipped"],
  ["expected to fail", editNight('test("nights', 'test.failing("nights'), "is expected to fail"],
  ["given the wrong result", editNight("toBe(5)", "toBe(2)"), "passes"],
  ["deleted", (project) => project.write({ [NIGHT_TEST]: null }), "no longer runs"],
  [
    "renamed out of collection",
    (project) => project.move(NIGHT_TEST, `${NIGHT_TEST}.off`),
    "no longer runs",
  ],
  [
    "run against a preloaded mock",
    (project) =>
      project.write({
        "bunfig.toml": '[test]\npreload = ["./test/setup.js"]\n',
        "test/setup.js": `import { mock } from "bun:test";
mock.module("../src/fares.js", () => ({ fare: () => 6, childFare() {}, nightFare: () => 5 }));\n`,
      }),
    "passes",
  ],
]) {
  scenario(`check refuses a failing test that is ${name}`, async (sandbox) => {
    const project = await bun.createProject(sandbox, failingBase);
    await change(project);
    await expectCheckRefusal(project, NEUTRALIZED, detail);
  });
}

scenario(
  "a failing test may be fixed in source, or edited while it still fails",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, failingBase);
    project.append(NIGHT_TEST, bun.cases.fare);
    await project.expectPass("check");
    fixNight(project);
    await project.expectPass("check");
  },
);

scenario("a Red may change the expectation of a failing test", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night.replace("toBe(5)", "toBe(9)")),
  });
  await runCycle(project, failingBase, fixNight);
  await project.expectPass("verify --ci --replay");
});

scenario("green refuses a partial fix whose other assertion is deleted", async (sandbox) => {
  const night = "expect(nightFare(1)).toBe(5);";
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: formatTest(night, "expect(childFare(4)).toBe(4);"),
  });
  project.write({ [NIGHT_TEST]: formatTest(night) });
  await project.expectPass("red");
  fixNight(project);
  await project.expectRefusal("green", `${NEUTRALIZED} ${NIGHT_TEST}`);
  await project.expectPass(`waive --test ${NIGHT_TEST} --reason obsolete`);
  await project.expectPass("green");
  const { findings } = await project.expectRefusal(
    "verify --ci --replay",
    `waiver-pending ${NIGHT_TEST}`,
  );
  expect(findings[0].waives).toBe(NEUTRALIZED);
});

scenario("a flaky test that is repaired is not neutralized", async (sandbox) => {
  const counter = JSON.stringify(`${sandbox.sandboxRoot}/runs`);
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: `import fs from "node:fs";\n${formatTest(
      `fs.appendFileSync(${counter}, "x");`,
      `const zones = fs.statSync(${counter}).size < 3 ? 0 : 1;`,
      "expect(fare(zones)).toBe(2);",
    )}`,
  });
  project.write({ [NIGHT_TEST]: formatTest("const zones = 1;", "expect(fare(zones)).toBe(2);") });
  await project.expectPass("check");
});

scenario("a test that lacks a service may be skipped under a condition only", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: formatTest('if (!process.env.DB_URL) throw new Error("connect ECONNREFUSED");'),
  });
  project.edit(NIGHT_TEST, 'test("', 'test.skipIf(!process.env.DB_URL)("');
  const { notes } = await project.expectPass("check");
  expect(notes.map(({ code }) => code)).toContain("test-may-check-less");
  project.edit(NIGHT_TEST, "skipIf(!process.env.DB_URL)", "skip");
  await expectCheckRefusal(project, NEUTRALIZED, "is skipped");
});

const GUARDED_SOURCE = `export function fare(zones) {
  if (zones < 0) throw new RangeError("zones must be positive");
  return zones > 5 ? 10 : zones * 2;
}
export const childFare = 0;
export const nightFare = 0;
`;
const [LOW, HIGH, INVALID] = [
  "expect(fare(3)).toBe(6);",
  "expect(fare(9)).toBe(10);",
  'expect(() => fare(-1)).toThrow("positive");',
];
const passingBase = { [SOURCE]: GUARDED_SOURCE, [FARE_TEST]: formatTest(LOW, HIGH, INVALID) };
const formatTable = (rows) =>
  bun.formatTestFile(
    `test.each(${rows})("%i zones", (zones, due) => {\n  expect(fare(zones)).toBe(due);\n});
test("invalid", () => {\n${INVALID}\n});\n`,
  );

for (const [name, text, detail] of [
  ["a dropped assertion", formatTest(LOW, INVALID), "expect(fare(9)).toBe(10)"],
  [
    "a vaguer matcher",
    formatTest(LOW, "expect(fare(9)).toBeDefined();", INVALID),
    "src/fares.js:3",
  ],
  ["a dropped message", formatTest(LOW, HIGH, "expect(() => fare(-1)).toThrow();"), "positive"],
  [
    "a caught failure",
    formatTest(LOW, `try { ${HIGH} } catch (error) { console.log(error); }`, INVALID),
    "caught",
  ],
  ["an early return", formatTest(LOW, "if (fare) return;", HIGH, INVALID), "conditional"],
  ["a deleted test", bun.formatTestFile(bun.cases.fare), "deleted"],
  ["a skip", passingBase[FARE_TEST].replace('test("', 'test.skipIf(true)("'), "skip"],
]) {
  scenario(`check refuses ${name} in a passing test`, async (sandbox) => {
    const project = await bun.createProject(sandbox, passingBase);
    project.write({ [FARE_TEST]: text });
    expect(await expectCheckRefusal(project, WEAKENED, detail)).toMatchObject({ test: "fares" });
  });
}

scenario("a test may become a table", async (sandbox) => {
  const project = await bun.createProject(sandbox, passingBase);
  project.write({ [FARE_TEST]: formatTable("[[3, 6], [9, 10]]") });
  await project.expectPass("check");
});

scenario("check refuses a table that loses a case", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    ...passingBase,
    [FARE_TEST]: formatTable("[[3, 6], [9, 10]]"),
  });
  project.write({ [FARE_TEST]: formatTable("[[3, 6]]") });
  await expectCheckRefusal(project, WEAKENED, "fewer cases");
});

scenario("check refuses a config that deselects a passing test", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "test/unit/fare.test.js": bun.formatTestFile(bun.cases.fare).replace("../", "../../"),
  });
  project.write({ "bunfig.toml": '[test]\nroot = "test/unit"\n' });
  await expectCheckRefusal(project, WEAKENED, "no longer runs");
});

scenario("red refuses a skipped base test before any test runs", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({
    [FARE_TEST]: bun.formatTestFile(
      bun.cases.fare.replace("test(", "test.skip(") + bun.cases.child,
    ),
  });
  await project.expectRefusal("red", `${WEAKENED} ${FARE_TEST}`);
});

scenario("red reports a dropped assertion before it freezes the file", async (sandbox) => {
  const project = await bun.createProject(sandbox, passingBase);
  project.write({
    [FARE_TEST]: formatTest(LOW, INVALID),
    [NIGHT_TEST]: formatTest("expect(nightFare).toBe(5);"),
  });
  const { notes } = await project.expectPass("red");
  expect(notes).toContainEqual(
    expect.objectContaining({ code: "test-may-check-less", path: FARE_TEST }),
  );
});

scenario("a table that is deleted with its behaviour is refused only once", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    ...passingBase,
    [FARE_TEST]: formatTable("[[3, 6], [9, 10]]"),
  });
  project.write({ [FARE_TEST]: bun.formatTestFile(`test("invalid", () => {\n${INVALID}\n});\n`) });
  project.edit(SOURCE, "zones > 5 ? 10 : ", "");
  const { findings } = (await project.runJson("check")).verdict;
  expect(findings.filter(({ test }) => test)).toMatchObject([{ waives: "base-test-broken" }]);
});
