// Tests data files outside the test directories that a test reads.
import {
  breakFare,
  bun,
  CHILD_TEST,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  fixChild,
  IMPORT,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const createDataReadingTest = (title, actual) =>
  bun.formatTestFile(
    bun.formatTest(title, actual, 'Number(fs.readFileSync("want.txt", "utf8"))'),
    `${IMPORT}\nimport fs from "node:fs";`,
  );

scenario("editing expected data instead of the code proves nothing", async (sandbox) => {
  const project = await bun.createProject(sandbox, { "want.txt": "4" });
  await runCycle(project, { [CHILD_TEST]: createDataReadingTest("half", "childFare(4)") }, () => {
    project.write({ "want.txt": "8" });
    project.append(SOURCE, "export const unused = 1;\n");
  });
  await expectPipelineRefusal(project, `no-new-behaviour ${CHILD_TEST}`);
});

scenario("editing expected data does not hide a regression", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox, {
    "want.txt": "6",
    [FARE_TEST]: createDataReadingTest("zones", "fare(3)"),
  });
  breakFare(project);
  project.write({ "want.txt": "7" });
  await expectPipelineRefusal(project, `base-test-broken ${FARE_TEST}`);
});

scenario("a data edit may be the entire fix", async (sandbox) => {
  const project = await bun.createProject(sandbox, { "want.txt": "5" });
  await expectPipelinePass(
    await runCycle(
      project,
      { [CHILD_TEST]: createDataReadingTest("published", "fare(3)") },
      { "want.txt": "6" },
    ),
  );
});

scenario("expected data may change in a Red", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "want.txt": "8",
    [CHILD_TEST]: createDataReadingTest("half", "childFare(4)"),
  });
  await expectPipelinePass(
    await runCycle(project, { "want.txt": "4" }, fixChild, `red --test ${CHILD_TEST}`),
  );
});

scenario("the target of a symlink in the test directory is expected data", async (sandbox) => {
  const install = (project) =>
    project.exists("test/want.txt") || project.symlink("test/want.txt", "../data/value");
  const files = {
    "data/value": "6",
    [FARE_TEST]: createDataReadingTest("zones", "fare(3)").replace("want.txt", "test/want.txt"),
  };
  const project = await bun.createAtGreen(sandbox, files, { install });
  breakFare(project);
  project.write({ "data/value": "7" });
  await expectPipelineRefusal(project, `base-test-broken ${FARE_TEST}`);
});

const DIRECTORY_LISTING_TEST = bun.formatTestFile(
  `for (const name of fs.readdirSync("cases")) {
  const { zones, due } = JSON.parse(fs.readFileSync(path.join("cases", name), "utf8"));
  test(name, () => expect(fare(zones)).toBe(due));
}\n`,
  `${IMPORT}\nimport fs from "node:fs";\nimport path from "node:path";`,
);

scenario("a directory that a test lists is expected data", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox, {
    "cases/three.json": { zones: 3, due: 6 },
    [FARE_TEST]: DIRECTORY_LISTING_TEST,
  });
  breakFare(project);
  project.write({ "cases/three.json": { zones: 3, due: 7 } });
  await expectPipelineRefusal(project, `base-test-broken ${FARE_TEST}`);
});

scenario("a listed directory that source also reads is part of the product", async (sandbox) => {
  const source = `import fs from "node:fs";
export const fare = (zones) => JSON.parse(fs.readFileSync(\`cases/\${zones}.json\`, "utf8")).due;
export const childFare = fare, nightFare = fare;\n`;
  const project = await bun.createProject(sandbox, {
    "cases/3.json": { zones: 3, due: 6 },
    [FARE_TEST]: DIRECTORY_LISTING_TEST,
    [SOURCE]: source,
  });
  await runCycle(
    project,
    { [CHILD_TEST]: bun.formatTestFile(bun.formatTest("dearer", "fare(3)", 7)) },
    () => {
      project.write({ "cases/3.json": { zones: 3, due: 7 } });
      project.append(SOURCE, "export const since = 2027;\n");
    },
  );
  await expectPipelinePass(project);
});

const createReadmeTest = (body) =>
  bun.formatTestFile(
    `const readme = fs.readFileSync("README.md", "utf8");\n${body}`,
    `import fs from "node:fs";\nimport * as fares from "../src/fares.js";`,
  );

scenario("a document that a test checks may gain lines with the code", async (sandbox) => {
  const body = bun.formatTest(
    "documents all",
    "Object.keys(fares).every((name) => readme.includes(name))",
    true,
  );
  const project = await bun.createAtGreen(sandbox, {
    "README.md": "fare\nchildFare\nnightFare\n",
    [FARE_TEST]: createReadmeTest(body),
  });
  project.append(SOURCE, "export const refund = () => 0;\n");
  project.edit("README.md", "nightFare", "refund\nnightFare");
  await expectPipelinePass(project);
});

scenario(
  "a document that a test checks may not be rewritten to match a regression",
  async (sandbox) => {
    const body = bun.formatTest("is right", 'readme.includes("costs " + fares.fare(3))', true);
    const project = await bun.createAtGreen(sandbox, {
      "README.md": "costs 6\n",
      [FARE_TEST]: createReadmeTest(body),
    });
    breakFare(project);
    project.write({ "README.md": "costs 7\n" });
    await expectPipelineRefusal(project, `base-test-broken ${FARE_TEST}`);
  },
);
