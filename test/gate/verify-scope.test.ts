// What `verify` and `check` report, and which proofs each mode runs.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  fixChild,
  revertChildFix,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { NAMED_IMPORT_TEST } from "../support/refunds.ts";

scenario(
  "verify and check report comment-only changes and always-true equality; only verify lists cycles",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, {
      "src/zones.js": "export const most = 4;\n",
    });
    project.append("src/zones.js", "// For now.\n");
    project.append(SOURCE, "export const any = { equals: () => true };\n");
    const shared = {
      changedSource: [SOURCE, "src/zones.js"],
      commentsOnly: ["src/zones.js"],
      notes: [{ code: "equals-anything" }],
    };
    expect(await project.expectPass("check")).toMatchObject({
      ...shared,
      command: "check",
      cycles: [],
    });
    const verdict = await project.expectPass("verify");
    expect(verdict).toMatchObject({
      ...shared,
      command: "verify",
      cycles: [{ id: "001" }],
      passed: 2,
    });
    expect(Object.keys(verdict.base).sort()).toEqual(["commit", "from", "name"]);
    expect(verdict.shard).toBeUndefined();
  },
);

scenario("on the trusted branch, a verdict requires a change or a receipt", async (sandbox) => {
  const project = await bun.createProject(sandbox, {}, { branch: "main" });
  project.write({ "notes.txt": "unrelated\n" });
  for (const args of ["check", "verify --ci", "verify --replay"])
    await project.expectCannotJudge(args, "base-is-head");
  expect((await project.expectPass("verify")).passed).toBe(1);
  project.append(FARE_TEST, "// Tidied.\n");
  await project.expectPass("verify --ci");
  project.append(SOURCE, "// Tidied.\n");
  await project.expectPass("verify --ci");
});

scenario("verify runs a suite only if there is a test file or a command", async (sandbox) => {
  const project = await sandbox.createProject({
    "package.json": createManifest(),
    [SOURCE]: "export const fare = 2;\n",
  });
  expect((await project.expectPass("verify")).passed).toBeUndefined();
  expect((await project.runJson("verify -- bun test")).exit).toBe(1);
});

scenario(
  "a waiver resolves a finding locally, and needs a reviewer's approval in the pipeline",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.prepend(SOURCE, 'import "bun:test";\n');
    expect(
      (await project.expectRefusal("verify", `source-imports-tests ${SOURCE}`)).passed,
    ).toBeUndefined();
    await project.expectPass("waive --reason plugin");
    expect(await project.expectPass("verify")).toMatchObject({
      notes: [],
      waivers: [{ reason: "plugin" }],
      passed: 2,
    });
    expect((await project.expectPass("verify --accept-waivers")).notes).toMatchObject([
      { code: "waiver-accepted" },
    ]);
    expect((await project.expectRefusal("verify --ci", `waiver-pending ${SOURCE}`)).passed).toBe(2);
  },
);

scenario(
  "an open Red counts as a Red, and a dropped Red is reported with its reason and never replayed",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    fixChild(project);
    await project.expectRefusal("verify --ci", "cycle-open");
    await project.expectPass("revise-test --reason wrong");
    revertChildFix(project);
    expect((await project.expectRefusal("verify --ci", "not-replaced")).findings).toMatchObject([
      { detail: "wrong" },
    ]);
    await bun.runChildCycle(project);
    expect(await project.expectPass(`${PIPELINE_ARGS} --cycle 1`)).toMatchObject({
      replayed: [],
      skipped: ["002"],
    });
  },
);

scenario(
  "a cycle with no tests is not replayed, but the base's tests still run",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "src/refund.js": "export const refund = (;\n",
    });
    const tests = { [CHILD_TEST]: NAMED_IMPORT_TEST.replace("fares.js", "refund.js") };
    await runCycle(
      project,
      tests,
      { "src/refund.js": "export const refund = (paid) => paid - 1;\n" },
      "red --allow-no-tests",
    );
    const verdict = await project.expectRefusal(PIPELINE_ARGS, "waiver-pending");
    expect(verdict).toMatchObject({
      findings: [{ waives: "unproven-cycle" }],
      proofs: { kept: 1 },
    });
    expect((await project.runText(PIPELINE_ARGS)).stderr).not.toContain("Replaying");
  },
);

scenario(
  "a cycle with no tests does not permit a changed expectation in a base test",
  async (sandbox) => {
    const tests = {
      [FARE_TEST]: bun.formatTestFile(bun.formatTest("charges by the zone", "fare(3)", 9)),
    };
    const tripleFare = (project) => project.edit(SOURCE, "zones * 2", "zones * 3");
    const project = await runCycle(
      await bun.createProject(sandbox),
      tests,
      tripleFare,
      "red --allow-no-tests",
    );
    await project.expectRefusal(
      `${PIPELINE_ARGS} --accept-waivers`,
      `base-test-broken ${FARE_TEST}`,
    );
  },
);

scenario(
  "assigns the branch's proofs to the first shard, and then one cycle to each shard",
  async (sandbox) => {
    const project = await bun.runNightCycle(await bun.createAtGreen(sandbox));
    const runShard = async (shard) => {
      const verdict = await project.expectPass(`${PIPELINE_ARGS} --shard ${shard}`);
      return [verdict.replayed, "proofs" in verdict, verdict.shard.count];
    };
    expect(await runShard("1/3")).toEqual([[], true, 3]);
    expect(await runShard("2/3")).toEqual([["001"], false, 3]);
    expect(await runShard("1/2")).toEqual([["002"], true, 2]);
  },
);

scenario(
  "a later Red's changed expectation applies even if its cycle is skipped",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const tests = {
      [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "childFare(4)", 2)),
    };
    await runCycle(project, tests, (project) => project.edit(SOURCE, "/ 2", "/ 4"));
    expect(await project.expectPass(`${PIPELINE_ARGS} --cycle 1`)).toMatchObject({
      replayed: ["001"],
      skipped: ["002"],
    });
    expect(await project.expectPass("verify --cycle 1")).toMatchObject({
      replayed: ["001"],
      skipped: ["002"],
    });
  },
);

scenario("every snapshot is checked, even with no replay", async (sandbox) => {
  const project = await bun.runNightCycle(await bun.createAtGreen(sandbox));
  for (const snapshot of project.list(".rgr/goals/topic/snapshots")) {
    const text = project.read(snapshot);
    project.append(snapshot, "// More.\n");
    await project.expectCannotJudge("verify", `damaged-store ${snapshot}`);
    project.write({ [snapshot]: text });
  }
});

scenario(
  "changed source with no cycle needs a Red only with --ci, and a waiver in check",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.edit(SOURCE, "fare(zones); // child", "zones * 2; // child");
    await project.expectPass("verify");
    await project.expectPass("verify --replay");
    await project.expectRefusal("check", `waiver-pending ${SOURCE}`);
  },
);
