// How the proofs treat a rename or a move, with real runs.
import { expect } from "bun:test";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const REVISE_ARGS = "revise-test --reason rename --replay";
const [SOURCE, TEST] = ["src/fare.js", "test/fare.test.js"];
const formatSource = (rate) => `export function getFare(zones) {\n  return zones * ${rate};\n}\n`;
const formatTest = (assertion) =>
  `import { expect, test } from "bun:test";\nimport { getFare } from "../src/fare.js";\ntest("charges by zone", () => {\n  expect(getFare(2)).${assertion};\n});\n`;
const FILES = {
  "package.json": '{ "type": "module", "scripts": { "test": "bun test" } }\n',
  [SOURCE]: formatSource(100),
  [TEST]: formatTest("toBe(200)"),
};

function renameFareToPrice(project) {
  for (const path of [SOURCE, TEST]) {
    const text = project
      .read(path)
      .replaceAll("getFare", "getPrice")
      .replace("fare.js", "price.js");
    project.write({ [path]: text });
    project.move(path, path.replace("fare", "price"));
  }
}

async function runRateCycle(sandbox) {
  const project = await sandbox.createProject(FILES);
  project.write({ [TEST]: formatTest("toBe(300)") });
  await project.expectPass("red");
  project.write({ [SOURCE]: formatSource(150) });
  await project.expectPass("green");
  return project;
}

scenario("a rename is listed, and the old tests prove nothing", async (sandbox) => {
  const project = await sandbox.createProject(FILES);
  renameFareToPrice(project);
  const { renames, proofs } = await project.expectPass("check");
  expect(renames).toEqual([
    { kind: "file", from: SOURCE, to: "src/price.js" },
    { kind: "file", from: TEST, to: "test/price.test.js" },
    { kind: "name", from: "getFare", to: "getPrice", path: "src/price.js" },
  ]);
  expect(proofs).toMatchObject({ proving: [], baseTests: [], kept: 1 });

  project.edit("src/price.js", "  return", "  if (zones > 9) return 0;\n  return");
  expect((await project.runJson("check")).exit).toBe(1);
});

scenario("a test that a move breaks has not failed on the base too", async (sandbox) => {
  const project = await sandbox.createProject({
    ...FILES,
    "test/load.test.js":
      'import { expect, test } from "bun:test";\ntest("loads", async () => {\n  expect(await import(["..", "src", "fare.js"].join("/"))).toBeDefined();\n});\n',
  });
  renameFareToPrice(project);
  await project.expectRefusal("check", "regression test/load.test.js");

  project.edit("test/load.test.js", "fare.js", "price.js");
  await project.expectRefusal("check", "waiver-pending test/load.test.js");
});

scenario("a revision may follow a rename, and may not weaken the test", async (sandbox) => {
  const project = await runRateCycle(sandbox);
  renameFareToPrice(project);
  project.edit("test/price.test.js", "toBe(300)", "toBeGreaterThan(0)");
  await project.expectRefusal(REVISE_ARGS, "revision-too-weak test/price.test.js");

  project.edit("test/price.test.js", "toBeGreaterThan(0)", "toBe(300)");
  expect((await project.expectPass(REVISE_ARGS)).notes).toEqual([]);
  await project.commit();
  await project.expectPass(PIPELINE_ARGS);
});

scenario("a revision that changes an expected value is listed", async (sandbox) => {
  const project = await runRateCycle(sandbox);
  project.write({ [TEST]: formatTest("toBe(400)"), [SOURCE]: formatSource(200) });
  const expectedNote = { code: "expectation-revised", path: TEST, test: "charges by zone" };
  expect((await project.expectPass(REVISE_ARGS)).notes).toMatchObject([expectedNote]);
  await project.commit();
  expect((await project.expectPass(PIPELINE_ARGS)).notes).toMatchObject([expectedNote]);
});

scenario("a test that fails only because a move was applied proves nothing", async (sandbox) => {
  const project = await sandbox.createProject({
    ...FILES,
    "src/load.js": 'export const loadModule = () => import([".", "fare.js"].join("/"));\n',
    "test/load.test.js":
      'import { expect, test } from "bun:test";\nimport { loadModule } from "../src/load.js";\ntest("loads", async () => {\n  expect(Object.keys(await loadModule())).toHaveLength(1);\n});\n',
  });
  renameFareToPrice(project);
  project.edit("src/load.js", "fare.js", "price.js");
  expect((await project.runJson("check")).verdict.proofs.proving).toEqual([]);
});
