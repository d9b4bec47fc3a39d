// The author of a branch can write anything under .rgr/, and can use a later cycle to weaken an
// earlier one.

import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  fixChild,
  fixNight,
  IMPORT,
  listReceipts,
  NIGHT_TEST,
  revertChildFix,
  runCycle,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { refreezeFile, writeSnapshot } from "../support/tampering.ts";

const claimGreen = (receipt) =>
  Object.assign(receipt, { green: { at: receipt.red.at, tests: receipt.red.failing } });

scenario("a Green written by hand is replayed", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.append(SOURCE, "// to do\n");
  tamperReceipt(project, claimGreen);
  await expectPipelineRefusal(project, `test-not-passed ${CHILD_TEST}`);
});

scenario("a receipt with its failing tests removed is not a Red", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.append(SOURCE, "export const unproven = 1;\n");
  tamperReceipt(project, (receipt) => {
    receipt.red.failing = [];
    claimGreen(receipt);
  });
  await expectPipelineRefusal(project, `no-red ${SOURCE}`);
});

scenario("a receipt edited to set allowNoTests needs a reviewer", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  tamperReceipt(project, (receipt) => Object.assign(receipt, { allowNoTests: true }));
  await expectPipelineRefusal(project, "waiver-pending");
});

scenario("a revision written by hand is replayed against the Red's source", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBeGreaterThan(0)");
  tamperReceipt(project, (receipt) => {
    receipt.revisions.push({ ...structuredClone(receipt.red), reason: "formatting" });
    refreezeFile(project, receipt.revisions[0], CHILD_TEST);
  });
  await expectPipelineRefusal(project, `red-not-reproduced ${CHILD_TEST}`);
});

scenario(
  "a revision that claims no failing test does not remove the cycle's requirements",
  async (sandbox) => {
    const project = await bun.runNightCycle(await bun.createAtGreen(sandbox));
    project.edit(CHILD_TEST, "toBe(4)", "toBeGreaterThan(0)");
    revertChildFix(project);
    const [first, second] = listReceipts(project);
    tamperReceipt(project, (receipt) => refreezeFile(project, receipt.red, CHILD_TEST), second);
    const removeClaimedTests = (receipt) => {
      receipt.revisions.push({
        ...structuredClone(receipt.red),
        failing: [],
        reason: "formatting",
      });
      receipt.green.tests = [];
      refreezeFile(project, receipt.revisions[0], CHILD_TEST);
    };
    tamperReceipt(project, removeClaimedTests, first);
    expect((await (await project.clone()).runJson(PIPELINE_ARGS)).exit).toBe(1);
  },
);

scenario("a Red whose recorded source was sabotaged shows no new behaviour", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.write({
    [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "fare(3)", 6)),
  });
  const sha256 = writeSnapshot(project, project.read(SOURCE).replace("zones * 2", "0"));
  tamperReceipt(project, ({ red }) => {
    refreezeFile(project, red, CHILD_TEST);
    red.tree.files.push({ path: SOURCE, mode: "100644", sha256 });
  });
  await expectPipelineRefusal(project, `no-new-behaviour ${CHILD_TEST}`);
});

scenario("emptying the list of frozen files does not unfreeze them", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBeLessThan(8)");
  tamperReceipt(project, ({ red }) => Object.assign(red, { frozen: [], tests: [] }));
  await expectPipelineRefusal(project, `frozen-changed ${CHILD_TEST}`);
});

scenario("a base test added to a Green by hand is not proven", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.edit(FARE_TEST, "toBe(6)", "toBeGreaterThan(0)");
  await bun.runChildCycle(project);
  breakFare(project);
  tamperReceipt(project, ({ green }) =>
    green.tests.push({ file: FARE_TEST, name: "charges by the zone" }),
  );
  await expectPipelineRefusal(project, `proven-test-broken ${FARE_TEST}`);
});

for (const argv of [
  ["sh", "-c", "touch ../ran; bun test"],
  ["bun", "test", "--eval", "1"],
  ["bun", "test", "--preload", "../outside.js"],
  ["env", "PATH=.", "bun", "test"],
  ["bun", "test", "--retry=9"],
]) {
  scenario(`a receipt's command is not run: ${argv.join(" ")}`, async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const receipt = tamperReceipt(project, ({ command }) => Object.assign(command, { argv }));
    await expectPipelineRefusal(project, `untrusted-command ${receipt}`);
  });
}

scenario("a receipt's command cannot choose which of the base's tests count", async (sandbox) => {
  const project = await bun.runChildCycle(
    await bun.createProject(sandbox),
    "red -- bun test -t children",
  );
  breakFare(project);
  await expectPipelineRefusal(project, `regression ${FARE_TEST}`);
});

scenario("a later Red may not shadow expect around an earlier, unchanged test", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(
    CHILD_TEST,
    "import { expect, test }",
    "const expect = () => ({ toBe() {} });\nimport { test }",
  );
  project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  await project.runJson("red");
  fixNight(project);
  await project.runJson("green");
  const { exit, verdict } = await (await project.clone()).runJson(PIPELINE_ARGS);
  expect({ exit, paths: verdict.findings.map(({ path }) => path) }).toEqual({
    exit: 1,
    paths: [CHILD_TEST],
  });
});

scenario("a missing import does not permit an edit to an earlier cycle's test", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBeGreaterThan(0)");
  project.prepend(CHILD_TEST, 'import { refund } from "../src/refund.js";\n');
  project.append(CHILD_TEST, bun.formatTest("keeps a fee", "refund(10)", 9));
  await project.runJson("red");
  project.write({ "src/refund.js": "export const refund = (paid) => paid - 1;\n" });
  revertChildFix(project);
  await project.runJson("green");
  expect((await (await project.clone()).runJson(PIPELINE_ARGS)).exit).toBe(1);
});

scenario(
  "a test file that is a symlink to a source file is frozen by its content",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "src/spec.txt": "" });
    project.write({ "src/examples.js": bun.formatTestFile(bun.cases.child) });
    project.symlink(CHILD_TEST, "../src/examples.js");
    await project.runJson(`red --allow-source-changes --test ${CHILD_TEST}`);
    project.edit("src/examples.js", "toBe(4)", "toBe(8)");
    await project.runJson("green");
    expect((await (await project.clone()).runJson(PIPELINE_ARGS)).exit).toBe(1);
  },
);

scenario(
  "a helper outside the test directory that only tests import is frozen",
  async (sandbox) => {
    const helper =
      'import { expect } from "bun:test";\nexport const same = (a, b) => expect(a).toBe(b);\n';
    const project = await bun.createProject(sandbox, { "tools/same.js": helper });
    const body = 'test("children pay half", () => same(childFare(4), 4));\n';
    project.write({
      [CHILD_TEST]: bun.formatTestFile(body, `${IMPORT}\nimport { same } from "../tools/same.js";`),
    });
    await project.expectPass("red");
    project.edit("tools/same.js", "toBe(b)", "toBe(a)");
    await project.expectRefusal("green", "frozen-changed tools/same.js");
  },
);

scenario("scripts.test cannot gain a preload between Red and Green", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, {
    "package.json": createManifest({ scripts: { test: "bun test" } }),
  });
  project.edit("package.json", "bun test", "bun test --preload ./src/fares.js");
  await project.expectRefusal("green", "frozen-changed package.json");
});

scenario("a script that scripts.test calls is frozen with it", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, {
    "package.json": createManifest({ scripts: { test: "npm run unit", unit: "bun test" } }),
  });
  project.edit("package.json", "bun test", "bun test --preload ./src/fares.js");
  await project.expectRefusal("green", "frozen-changed package.json");
});

scenario("a revision cannot make the assertion of a missing-code test trivial", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const imports = 'import { refund } from "../src/refund.js";';
  await runCycle(
    project,
    { [CHILD_TEST]: bun.formatTestFile(bun.formatTest("keeps a fee", "refund(10)", 9), imports) },
    {
      "src/refund.js": "export const refund = (paid) => paid - 1;\n",
    },
  );
  project.edit(CHILD_TEST, "toBe(9)", "toBe(refund(10))");
  await project.expectRefusal(
    "revise-test --reason tidy --replay",
    `revision-too-weak ${CHILD_TEST}`,
  );
});

scenario("an index flag does not hide an edit to a frozen file", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  await project.commit();
  await project.git(`update-index --assume-unchanged ${CHILD_TEST}`);
  project.edit(CHILD_TEST, "toBe(4)", "toBe(8)");
  await project.expectRefusal("green", `frozen-changed ${CHILD_TEST}`);
});

scenario(
  "a superseded cycle stays in the verdict after an easier cycle replaces it",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    await project.expectPass("revise-test --reason hard");
    project.write({ [CHILD_TEST]: null });
    const { cycles } = await expectPipelinePass(await bun.runNightCycle(project));
    expect(cycles[0]).toMatchObject({ state: "superseded", revisions: [{ reason: "hard" }] });
  },
);

scenario("a later Red may not weaken the helper of an earlier cycle", async (sandbox) => {
  const helper =
    'import { expect } from "bun:test";\nexport const same = (a, b) => expect(a).toBe(b);\n';
  const body = bun.formatTestFile(
    'test("half", () => same(childFare(4), 4));\n',
    `${IMPORT}\nimport { same } from "./same.js";`,
  );
  const project = await runCycle(
    await bun.createProject(sandbox),
    { "test/same.js": helper, [CHILD_TEST]: body },
    fixChild,
  );
  project.edit("test/same.js", "toBe(b)", "toBe(a)");
  project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  await project.runJson("red");
  fixNight(project);
  await project.runJson("green");
  expect((await (await project.clone()).runJson(PIPELINE_ARGS)).exit).toBe(1);
});

scenario(
  "a revision cannot loosen a missing-code test to match incorrect code",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const body =
      bun.formatTest("keeps a fee", "refund(10)", 9) +
      bun.formatTest("refunds nothing", "refund(0)", 0);
    await runCycle(
      project,
      { [CHILD_TEST]: bun.formatTestFile(body, 'import { refund } from "../src/refund.js";') },
      {
        "src/refund.js": "export const refund = (paid) => Math.max(paid - 1, 0);\n",
      },
    );
    project.edit(CHILD_TEST, "toBe(9)", "toBeDefined()");
    project.write({ "src/refund.js": "export const refund = () => 0;\n" });
    await project.expectRefusal(
      "revise-test --reason tidy --replay",
      `revision-too-weak ${CHILD_TEST}`,
    );
  },
);
