import { expect } from "bun:test";
import fs from "node:fs";
import {
  breakFare,
  bun,
  CHILD_TEST,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  getSortedNames,
  RUNNERS,
  revertChildFix,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

for (const runner of RUNNERS) {
  scenario(
    `${runner.name}: two cycles replay in a fresh clone, and leave no files`,
    async (sandbox) => {
      const clone = await (await runner.runNightCycle(await runner.createAtGreen(sandbox))).clone();
      const verdict = await clone.expectPass(PIPELINE_ARGS);
      expect(verdict).toMatchObject({
        replayed: ["001", "002"],
        skipped: [],
        changedSource: [SOURCE],
        proofs: { kept: 1 },
      });
      expect(getSortedNames(verdict.proofs.proving)).toEqual([
        "children pay half",
        "nights cost extra",
      ]);
      expect(await clone.git("status --porcelain")).toBe("");
      expect(fs.readdirSync(sandbox.tempDirectory)).toEqual([]);
    },
  );

  scenario(`${runner.name}: refuses a fix that is reverted after Green`, async (sandbox) => {
    const project = await runner.createAtGreen(sandbox);
    revertChildFix(project);
    await project.expectRefusal("verify", `test-not-passed ${CHILD_TEST}`);
    await expectPipelineRefusal(project, `test-not-passed ${CHILD_TEST}`);
  });
}

scenario("an open cycle is refused", async (sandbox) => {
  await expectPipelineRefusal(await bun.createAtRed(sandbox), "cycle-open");
});

scenario("only --ci requires a Red for changed source", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  await project.expectPass("verify");
  await project.expectRefusal("verify --ci", `no-red ${SOURCE}`);
});

scenario(
  "a base expectation changed through Red and Green is listed, and needs no waiver",
  async (sandbox) => {
    const project = await runCycle(
      await bun.createProject(sandbox),
      { [FARE_TEST]: bun.formatTestFile(bun.formatTest("charges by the zone", "fare(3)", 7)) },
      breakFare,
    );
    const { proofs } = await expectPipelinePass(project);
    expect(proofs.baseTests).toEqual([
      { file: FARE_TEST, name: "charges by the zone", change: "expectation" },
    ]);
  },
);

scenario("a later Red may not weaken an earlier cycle's test", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.write({
    [CHILD_TEST]: bun.formatTestFile(
      bun.cases.child.replace("toBe(4)", "toBeDefined()") + bun.cases.night,
    ),
  });
  await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`);
});

scenario(
  "committed receipts contain no absolute path and no unrelated untracked file",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ "notes.txt": "private jottings\n" });
    await bun.runChildCycle(project, [
      "red",
      "--",
      process.execPath,
      "test",
      project.path(CHILD_TEST),
    ]);
    await project.git("add .rgr");
    const files = (await project.git("ls-files .rgr")).split("\n");
    expect(files.filter((file) => !file.startsWith(".rgr/goals/topic/"))).toEqual([]);
    const stored = files.map((file) => project.read(file)).join("\n");
    for (const secret of [sandbox.sandboxRoot, process.execPath, "jottings", "notes.txt"])
      expect(stored).not.toContain(secret);
  },
);
