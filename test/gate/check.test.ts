import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  fixNight,
  getSortedNames,
  IMPORT,
  RUNNERS,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

for (const runner of RUNNERS) {
  scenario(
    `${runner.name}: check distinguishes the tests that prove a change from those that do not`,
    async (sandbox) => {
      const project = await runner.createWithFix(sandbox);
      project.append(CHILD_TEST, runner.formatTest("no zones", "childFare(0)", 0));
      const { proofs } = await project.expectPass("check");
      expect(proofs).toMatchObject({
        proving: [{ file: CHILD_TEST, name: "children pay half" }],
        alreadyPassing: [{ file: CHILD_TEST, name: "no zones" }],
        baseTests: [],
        kept: 1,
      });
      expect(project.exists(".rgr/goals")).toBe(false);
    },
  );

  scenario(
    `${runner.name}: check refuses a regression, even with --accept-waivers`,
    async (sandbox) => {
      const project = await runner.createWithFix(sandbox);
      breakFare(project);
      await project.expectRefusal("check --accept-waivers", `regression ${FARE_TEST}`);
    },
  );
}

scenario("check lists the change to each of the base's tests", async (sandbox) => {
  const createFareTest = (title, zones) => bun.formatTest(title, `fare(${zones})`, zones * 2);
  const project = await bun.createWithFix(sandbox, {
    [FARE_TEST]: bun.formatTestFile(
      createFareTest("same", 1) +
        createFareTest("edited", 2) +
        createFareTest("off", 3) +
        createFareTest("old title", 4) +
        createFareTest("duplicate", 1) +
        createFareTest("gone", 5),
    ),
  });
  const headTests =
    createFareTest("same", 1) +
    createFareTest("edited", 6) +
    createFareTest("off", 3).replace("test(", "test.skip(") +
    createFareTest("new title", 4);
  project.write({ [FARE_TEST]: bun.formatTestFile(headTests) });
  const { proofs, findings } = await project.expectRefusal("check", `waiver-pending ${FARE_TEST}`);
  expect(findings).toMatchObject([{ waives: "test-checks-less", test: "off" }]);
  const changes = Object.fromEntries(proofs.baseTests.map(({ name, change }) => [name, change]));
  expect(changes).toEqual({
    edited: "edited",
    off: "disabled",
    "old title": "moved",
    duplicate: "removed",
    gone: "removed",
  });
  const { stdout } = await project.runText("check --accept-waivers");
  for (const part of ["children pay half", "(disabled)", "removed"]) expect(stdout).toContain(part);
});

scenario("a new expectation in a base test needs --accept-waivers", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  breakFare(project);
  project.edit(FARE_TEST, "toBe(6)", "toBe(7)");
  await project.expectRefusal("check", `waiver-pending ${FARE_TEST}`);
  expect((await project.expectPass("check --accept-waivers")).proofs.baseTests).toMatchObject([
    { change: "expectation" },
  ]);
});

scenario("source with no test, and a test that still fails, are refused", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  fixNight(project);
  await project.expectRefusal("check", `waiver-pending ${SOURCE}`);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  await project.expectRefusal("check", `test-not-passed ${CHILD_TEST}`);
});

scenario("an unchanged test can prove a change through a changed fixture", async (sandbox) => {
  const imports = `${IMPORT}\nimport due from "./fixtures/due.json";`;
  const project = await bun.createProject(sandbox, {
    "test/fixtures/due.json": "[4]\n",
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("child", "childFare(4)", "due[0] * 2"),
      imports,
    ),
  });
  project.write({ "test/fixtures/due.json": "[2]\n" });
  fixChild(project);
  expect(
    getSortedNames((await project.expectPass("check --accept-waivers")).proofs.proving),
  ).toEqual(["child"]);
});

scenario(
  "a fix for a test that already fails on the base is proven by that test",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    });
    fixChild(project);
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
      "children pay half",
    ]);
  },
);

scenario("a test that passes only in the checkout cannot be judged", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.append(
    CHILD_TEST,
    bun.formatTest("runs in the checkout", '!process.cwd().includes("/copy/")', true),
  );
  await project.expectCannotJudge("check", `copy-differs ${CHILD_TEST}`, { env: { CI: "true" } });
});
