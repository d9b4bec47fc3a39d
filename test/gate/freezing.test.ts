// Which files are frozen during and after a cycle, and the next step that `rgr status` suggests.
import { expect } from "bun:test";

import { getStatus, NEXT_STEPS } from "../../src/gate/commands/status.ts";
import { checkFrozenFiles } from "../../src/gate/cycles/frozen.ts";
import {
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  fixChild,
  IMPORT,
  NIGHT_TEST,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const HELPER = "test-utils.js";
const getStatusResult = async (project) => getStatus(await openSession(project)).result;
const getNextStep = async (project) => (await getStatusResult(project)).next;
const getFrozenAdvice = async (project) =>
  checkFrozenFiles(await openSession(project)).map(
    ({ path, steps }) => `${path}: ${steps[1].when}`,
  );

scenario(
  "an open Red freezes the whole test side, and a Green only its tests' dependencies",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "test/price.js": "", "test/other.js": "" });
    project.write({
      [CHILD_TEST]: bun.formatTestFile(bun.cases.child, `${IMPORT}\nimport "./price.js";`),
    });
    await project.expectPass("red");
    project.write({
      "test/other.js": "// Edited.\n",
      "package.json": createManifest({ version: "2.0.0" }),
    });
    expect(await getFrozenAdvice(project)).toEqual(["test/other.js: If the test is wrong"]);
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.restore(["test/other.js"]));
    project.write({ "test/other.js": "" });
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.green);
    fixChild(project);
    await project.expectPass("green");
    project.write({ "test/other.js": "// Edited.\n" });
    expect(await getStatusResult(project)).toMatchObject({
      changedFrozen: [],
      next: NEXT_STEPS.verify,
    });
    project.write({ "test/price.js": "// Edited.\n" });
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.restore(["test/price.js"]));
    project.write({ "bunfig.toml": "[test]\n" });
    expect(await getFrozenAdvice(project)).toEqual(
      ["bunfig.toml", "test/price.js"].map(
        (path) => `${path}: If the edit adds the next failing test`,
      ),
    );
    expect(await getNextStep(project)).toEqual(
      NEXT_STEPS.restore(["bunfig.toml", "test/price.js"]),
    );
    project.append(FARE_TEST, bun.cases.night);
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.red);
  },
);

scenario("a helper stays frozen after source starts to import it", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const child = bun.formatTestFile(
    bun.formatTest("children pay half", "childFare(4)", "HALF"),
    `${IMPORT}\nimport { HALF } from "../${HELPER}";`,
  );
  project.write({ [CHILD_TEST]: child, [HELPER]: "export const HALF = 4;\n" });
  await project.expectPass("red");
  project.prepend(SOURCE, `import "../${HELPER}";\n`);
  project.write({ [HELPER]: "export const HALF = 8;\n" });
  expect((await project.expectPass("restore")).restored).toEqual([HELPER]);
  expect(project.read(HELPER)).toContain("4");
});

scenario(
  "compares each changed file with the last cycle that froze it, and writes that cycle's diff",
  async (sandbox) => {
    const project = await bun.runNightCycle(await bun.createAtGreen(sandbox));
    expect((await getStatusResult(project)).changedFrozen).toEqual([]);
    for (const file of [CHILD_TEST, NIGHT_TEST]) project.append(file, "// Edited.\n");
    project.write({ "bunfig.toml": "[test]\n" });
    const findings = checkFrozenFiles(await openSession(project));
    expect(findings.map(({ path, detail }) => `${path} ${detail}`).sort()).toEqual([
      "bunfig.toml see .rgr/evidence/002-frozen.diff",
      `${CHILD_TEST} see .rgr/evidence/001-frozen.diff`,
      `${NIGHT_TEST} see .rgr/evidence/002-frozen.diff`,
    ]);
    expect(project.read(".rgr/evidence/001-frozen.diff")).not.toContain(NIGHT_TEST);
  },
);

scenario(
  "a revision of an earlier cycle becomes the latest frozen state, and lists no absent file",
  async (sandbox) => {
    const project = await bun.runNightCycle(
      await bun.runChildCycle(await bun.createProject(sandbox), "red --strict"),
    );
    project.append(CHILD_TEST, "// Tidied.\n");
    const { cycles } = await project.expectPass("revise-test --reason tidy --replay");
    expect(cycles).toMatchObject([{ id: "001", frozen: ["package.json", CHILD_TEST] }]);
    expect((await getStatusResult(project)).changedFrozen).toEqual([]);
  },
);

scenario(
  "restore does not overwrite a frozen test whose conflict with the base was resolved in a merge",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    await project.commitOnMain(() => project.write({ [CHILD_TEST]: "// A colleague's\n" }));
    await project.run(["git", "merge", "main"]);
    await project.expectCannotJudge("status", `unmerged-paths ${CHILD_TEST}`);
    project.write({ [CHILD_TEST]: "// Both\n" });
    await project.commit();
    project.write({ [FARE_TEST]: null });
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.merged);
    const verdict = await project.expectRefusal("restore", `frozen-changed ${CHILD_TEST}`);
    expect(verdict).toMatchObject({ command: "restore", restored: [FARE_TEST], removed: [] });
    expect(verdict.findings[0].message).toContain("in a merge");
    expect([verdict.keptIn, project.read(CHILD_TEST)]).toEqual([undefined, "// Both\n"]);
  },
);

scenario(
  "restore moves nothing if a snapshot is damaged, and backs up each overwritten version separately",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    const editAndRestore = async (text) => {
      project.write({ [CHILD_TEST]: text });
      return (await project.expectPass("restore")).keptIn;
    };
    const directories = [await editAndRestore("first"), await editAndRestore("second")];
    expect(directories.map((directory) => project.read(`${directory}${CHILD_TEST}.kept`))).toEqual([
      "first",
      "second",
    ]);
    expect(directories[0]).toMatch(
      /^\.rgr\/evidence\/restored-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z\/$/,
    );
    const snapshot = project
      .list(".rgr/goals/topic/snapshots")
      .find((file) => project.read(file).includes("children"));
    project.write({ [snapshot]: "damaged", [CHILD_TEST]: null, "bunfig.toml": "[test]\n" });
    await project.expectCannotJudge("restore", `damaged-store ${snapshot}`);
    expect(project.exists("bunfig.toml")).toBe(true);
  },
);

scenario(
  "before any cycle, status distinguishes unchanged source, comment edits and code edits",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "test/other.js": "" });
    project.write({ "test/other.js": "// Edited.\n" });
    expect(await getStatusResult(project)).toMatchObject({
      command: "status",
      next: NEXT_STEPS.start,
    });
    project.append(SOURCE, "// Tidied.\n");
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.verify);
    fixChild(project);
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.testFirst);
    await project.expectPass("waive --reason tidy");
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.refactor);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.red);
  },
);

scenario(
  "source deleted at Green needs no refactor, and a dropped cycle requires a new Red",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "src/old.js": "export {};\n",
      "src/spare.js": "export {};\n",
    });
    await runCycle(project, { [CHILD_TEST]: bun.formatTestFile(bun.cases.child) }, (project) => {
      fixChild(project);
      project.write({ "src/old.js": null });
    });
    await project.expectPass("waive --reason tidy");
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.verify);
    project.write({ "src/spare.js": null });
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.refactor);
    await project.expectPass("revise-test --reason wrong");
    expect(await getNextStep(project)).toEqual(NEXT_STEPS.replace);
  },
);
