// Uncommitted files that a receipt must not store, and that must still stay frozen and replay.
import { expect, test } from "bun:test";
import { findFixtureReferences } from "../../src/gate/cycles/fixture-references.ts";
import {
  breakFare,
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  IMPORT,
  NIGHT_TEST,
  runCycle,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const formatFsTestFile = (title, actual, expected) =>
  bun.formatTestFile(
    bun.formatTest(title, actual, expected),
    `import fs from "node:fs";\n${IMPORT}`,
  );
const readStore = (project) =>
  project
    .list(".rgr")
    .map((file) => project.read(file))
    .join();

test.each([
  ['read("test/fixtures/a.json")', "test/fixtures/a.json", "used"],
  ['read("test/fixtures/a.json")', "test/fixtures/b.json", "unrelated"],
  ['join(root, "fixtures", "a.json")', "test/fixtures/b.json", "unrelated"],
  ['read("fixtures/" + name + ".json"); load("a")', "test/fixtures/a.json", "used"],
  ['open(f"fixtures/case{index}.json")', "test/fixtures/case1.json", "reachable"],
  ['readdirSync("test/cases")', "test/cases/one/input.txt", "used"],
  ['readdirSync("test/cases")', "test/credentials.json", "unrelated"],
  ['filepath.Glob("testdata/*.txt")', "testdata/a.txt", "used"],
  ['filepath.Glob("testdata/*.txt")', "testdata/credentials.json", "reachable"],
  ['Path(__file__).parent.glob("*.txt")', "test/a.txt", "used"],
  ["// Needs no credentials.", "test/credentials", "unrelated"],
])("for %s, %s is %s", (text, path, expected) => {
  const { isUsed, isReachable } = findFixtureReferences({ readText: () => text }, [CHILD_TEST]);
  expect(isUsed(path) ? "used" : isReachable(path) ? "reachable" : "unrelated").toBe(expected);
});

scenario("local files reach neither the store nor a report, and CI needs none", async (sandbox) => {
  const tracked = [".env.test", "config/database.yml", "test/settings.yml"];
  const untracked = ["test/credentials.json", "test/fixtures/dump.sql", "test/local.js"];
  const createFiles = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
  const project = await bun.createProject(sandbox, createFiles(tracked, "// none\n"));
  project.write(createFiles([...tracked, ...untracked], "// DUMMY\n"));
  await bun.runChildRed(project);
  project.append("test/credentials.json", "// DUMMY 2\n");
  await project.expectRefusal("restore", "frozen-changed test/credentials.json");
  expect(project.read("test/credentials.json")).toBe("// DUMMY\n// DUMMY 2\n");
  project.write({ "test/credentials.json": "// DUMMY\n" });
  fixChild(project);
  await project.expectPass("green");
  await project.expectPass("verify --replay --markdown .rgr/evidence/report.md");
  expect(readStore(project)).not.toContain("DUMMY");
  project.write({ ...createFiles(tracked, "// none\n"), ...createFiles(untracked, null) });
  await (await project.clone()).expectPass(PIPELINE_ARGS);
});

scenario("a fixture with a computed name is frozen by its hash", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const FIXTURE = "test/fixtures/case4.txt";
  const expected = 'Number(fs.readFileSync("test/fixtures/" + "case" + 4 + ".txt"))';
  project.write({
    [FIXTURE]: "4.00",
    [CHILD_TEST]: formatFsTestFile("half", "childFare(4)", expected),
  });
  await project.expectPass("red");
  expect(project.list(".rgr").map((file) => project.read(file))).not.toContain("4.00");
  project.write({ [FIXTURE]: "8" });
  await project.expectRefusal("green", `frozen-changed ${FIXTURE}`);
  project.write({ [FIXTURE]: "4.00" });
  fixChild(project);
  await project.expectPass("green");
  await (await project.clone()).expectPass(PIPELINE_ARGS);
  project.write({ [FIXTURE]: "2" });
  project.edit(SOURCE, "/ 2", "/ 4");
  await (await project.clone()).expectRefusal(PIPELINE_ARGS, `frozen-changed ${FIXTURE}`);
});

scenario("a file that git filters is not stored unfiltered", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    ".gitattributes": "*.yml filter=git-crypt\n",
  });
  project.write({ "config/keys.yml": "DUMMY" });
  await project.commit();
  await bun.runChildRed(project);
  expect(readStore(project)).not.toContain("DUMMY");
});

for (const [state, baseFiles] of [
  ["tracked", { "rates.txt": "" }],
  ["untracked", {}],
])
  scenario(`two uncommitted cycles that edit one ${state} data file replay`, async (sandbox) => {
    const project = await bun.createProject(sandbox, baseFiles);
    const formatRateTest = (name) =>
      formatFsTestFile(name, `fs.readFileSync("rates.txt", "utf8").includes("${name}")`, true);
    await runCycle(project, { [CHILD_TEST]: formatRateTest("child") }, { "rates.txt": "child" });
    await runCycle(
      project,
      { [NIGHT_TEST]: formatRateTest("night") },
      { "rates.txt": "child night" },
    );
    await (await project.clone()).expectPass(PIPELINE_ARGS);
  });

scenario(
  "two uncommitted cycles that edit a new JSON file of the source replay",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const formatRateTest = (name) =>
      bun.formatTestFile(
        bun.formatTest(name, `rates.${name}`, 1),
        'import rates from "../src/rates.js";',
      );
    await runCycle(
      project,
      { [CHILD_TEST]: formatRateTest("child") },
      {
        "src/rates.js": 'export { default } from "./table.json";\n',
        "src/table.json": { child: 1, note: "DUMMY" },
      },
    );
    await runCycle(
      project,
      { [NIGHT_TEST]: formatRateTest("night") },
      { "src/table.json": { child: 1, night: 1 } },
    );
    expect(readStore(project)).not.toContain("DUMMY");
    await (await project.clone()).expectPass(PIPELINE_ARGS);
  },
);

scenario("a withheld file does not let a load failure prove an unrelated test", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const imports = `${IMPORT}\nimport { dayFare } from "../src/day.js";`;
  const dayTest = bun.formatTest("days cost 9", "dayFare()", 9);
  await runCycle(
    project,
    {
      [FARE_TEST]: bun.formatTestFile(
        bun.cases.fare.replace("toBe(6)", "toBeDefined()") + dayTest,
        imports,
      ),
    },
    { "src/day.js": "export const dayFare = () => 9;\n" },
  );
  breakFare(project);
  tamperReceipt(project, ({ red, green }) => {
    const weakenedTest = { file: FARE_TEST, name: "charges by the zone" };
    red.tree.withheld.push("0".repeat(64));
    red.failing.push(weakenedTest);
    green.tests.push(weakenedTest);
  });
  await (await project.clone()).expectRefusal(PIPELINE_ARGS, `red-not-reproduced ${FARE_TEST}`);
});

scenario(
  "a Red that changes a base test's value in a withheld new file replays",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await bun.runChildRed(project);
    project.write({ "src/rates.json": { zone: 2 } });
    project.edit(
      SOURCE,
      "export function fare",
      'import rates from "./rates.json";\nexport function fare',
    );
    project.edit(SOURCE, "zones * 2", "zones * rates.zone");
    project.edit(SOURCE, "fare(zones); // child", "zones;");
    await project.expectPass("green");
    const fareTest = bun.formatTestFile(bun.cases.fare.replace("6", "9"));
    await runCycle(project, { [FARE_TEST]: fareTest }, { "src/rates.json": { zone: 3 } });
    await (await project.clone()).expectPass(PIPELINE_ARGS);
  },
);
