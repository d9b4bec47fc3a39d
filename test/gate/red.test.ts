import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
  FARE_TEST,
  fixChild,
  IMPORT,
  listReceipts,
  NIGHT_TEST,
  RUNNERS,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

for (const runner of RUNNERS) {
  scenario(`${runner.name}: Red finds the changed test and its runner`, async (sandbox) => {
    const project = await runner.createProject(sandbox);
    project.write({
      [CHILD_TEST]: runner.formatTestFile(
        runner.cases.child + runner.formatTest("one zone", "fare(1)", 2),
      ),
    });
    const { cycle: recorded } = await project.expectPass("red");
    expect(recorded).toMatchObject({
      id: "001",
      goal: "topic",
      state: "red",
      frozen: ["package.json", CHILD_TEST],
    });
    expect(recorded.tests).toEqual([{ file: CHILD_TEST, name: "children pay half" }]);
    expect(recorded.command[0]).toBe(runner.name);
  });

  for (const [title, text, code] of [
    ["a passing test", runner.formatTestFile(runner.cases.fare), "tests-pass"],
    ["a syntax error", runner.formatTestFile("test(("), "not-a-red"],
    [
      "a missing package",
      runner.formatTestFile(runner.cases.child, 'import "not-installed";'),
      "not-a-red",
    ],
    ["a name that was never imported", runner.formatTestFile(runner.cases.child, ""), "not-a-red"],
    [
      "a skipped test",
      runner.formatTestFile(runner.cases.child.replace("test(", "test.skip(")),
      "no-tests",
    ],
    [
      "a broken hook",
      runner.formatTestFile(
        `beforeEach(() => { throw new Error("no database"); });\n${runner.cases.child}`,
        `${IMPORT}\nimport { beforeEach } from "${runner.name}:test";`,
      ),
      "not-a-red",
    ],
  ]) {
    scenario(`${runner.name}: ${title} is not a Red`, async (sandbox) => {
      const project = await runner.createProject(sandbox);
      project.write({ [CHILD_TEST]: text });
      await project.expectRefusal("red", `${code} ${CHILD_TEST}`);
      expect(listReceipts(project)).toEqual([]);
    });
  }
}

scenario("Red needs a changed test, or a named one", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    "test/zones.js": "export const ONE = 1;\n",
  });
  await project.expectRefusal("red", "no-root-test");
  await project.expectRefusal(`red --test ${SOURCE}`, `not-a-root-test ${SOURCE}`);
  await project.expectRefusal("red --test test/zones.js", "not-a-root-test test/zones.js");
  await project.expectCannotJudge("red --test test/absent.test.js", "bad-path test/absent.test.js");
  await project.expectPass(`red --test ${CHILD_TEST}`);
});

scenario(
  "source edited before Red requires --allow-source-changes, and then replays",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.edit(SOURCE, "return fare(zones); // child", 'throw new Error("to do");');
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    await project.expectRefusal("red", `source-edited-first ${SOURCE}`);
    await project.expectPass("red --allow-source-changes");
    project.edit(SOURCE, 'throw new Error("to do");', "return zones;");
    await project.expectPass("green");
    await expectPipelinePass(project);
  },
);

scenario("only one cycle is open at a time", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  await project.expectRefusal("red", "cycle-open");
});

scenario("the command must invoke a runner directly", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  await project.expectCannotJudge(["red", "--", "bun test || true"], "unknown-command");
  await project.expectCannotJudge("red -- bun test --watch", "refused-option");
  await project.expectCannotJudge("red -- bun test -u", "refused-option");
  await project.expectRefusal(
    `red --strict --test ${CHILD_TEST} -- bun test ${FARE_TEST}`,
    `not-selected ${CHILD_TEST}`,
  );
});

for (const [title, action, finding] of [
  ["edits source", `fs.appendFileSync("${SOURCE}", "\\n");`, `run-edited-files ${SOURCE}`],
  ["commits", 'Bun.spawnSync(["git", "commit", "--allow-empty", "-m", "Oops"]);', "run-moved-head"],
]) {
  scenario(`a run that ${title} is refused`, async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({
      [CHILD_TEST]: bun.formatTestFile(`import fs from "node:fs";\n${action}\n${bun.cases.child}`),
    });
    await project.expectRefusal("red", finding);
  });
}

scenario("a run that times out is not a Red", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ [CHILD_TEST]: bun.formatTestFile("await Bun.sleep(60_000);\n") });
  const { findings } = await project.expectRefusal("red --timeout 0.5", "run-incomplete");
  expect(findings[0].message).toContain("timed out");
});

scenario("--strict freezes the lockfile and the whole manifest", async (sandbox) => {
  const project = await bun.runChildRed(
    await bun.createProject(sandbox, { "package-lock.json": {} }),
    "red --strict",
  );
  fixChild(project);
  project.write({
    "package-lock.json": { packages: {} },
    "package.json": createManifest({ version: "2.0.0" }),
  });
  await project.expectRefusal("green", [
    "frozen-changed package-lock.json",
    "frozen-changed package.json",
  ]);
});
