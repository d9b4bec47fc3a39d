import { expect } from "bun:test";
import {
  bun,
  expectPipelinePass,
  expectPipelineRefusal,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createShopProject, SHIPPING, SHOP } from "./shop-fixture.ts";

const TOO_MANY = `too-many-gaps ${SOURCE}`;

scenario("gaps enforces a separate limit for each severity", async (sandbox) => {
  const project = await createShopProject(sandbox);
  await project.expectRefusal("gaps --max-critical 0", `too-many-gaps ${SHOP}`);
  await project.expectPass("gaps --max-critical 1 --max-high 0");
  for (const flags of ["--max-critical -1", "--max-high 1.5", "--max-high many"])
    await project.expectCannotJudge(`gaps ${flags}`, "usage");
  await project.expectCannotJudge("check --min-mutation 101", "usage");
});

scenario(
  "a valid cycle does not exempt a large uncovered change from the limit",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    expect((await expectPipelinePass(project, "--max-critical 0")).gaps.gaps).toEqual([]);
    project.append(SOURCE, SHIPPING);
    await expectPipelinePass(project);
    await expectPipelineRefusal(project, TOO_MANY, "--max-critical 0");
    await project.expectRefusal("check --max-critical 0 --accept-waivers", TOO_MANY);
    await project.expectPass(`${PIPELINE_ARGS} --max-critical 0 --shard 2/2`);
    await project.expectPass("waive --reason hardware");
    await expectPipelineRefusal(project, `waiver-pending ${SOURCE}`, "--max-critical 0");
    await expectPipelinePass(project, "--max-critical 0 --accept-waivers");
  },
);

scenario(
  "the limits come from the base's policy, which the branch cannot loosen",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, { [POLICY]: { maxCritical: 0 } });
    project.append(SOURCE, SHIPPING);
    project.write({ [POLICY]: { maxCritical: 9 } });
    await expectPipelineRefusal(project, `quality-lowered ${POLICY}`);
    await project.expectPass(["waive", "--reason", "Loosen the limit"]);
    const listWaivedCodes = async (flags) =>
      (await expectPipelinePass(project, flags)).notes.map(({ waives }) => waives);
    expect(await listWaivedCodes("--accept-waivers")).toContain("too-many-gaps");
    await project.expectRefusal("gaps", TOO_MANY);
    const waivedCodes = await listWaivedCodes("--accept-waivers --max-critical 1");
    expect(waivedCodes).not.toContain("too-many-gaps");
  },
);

scenario(
  "a change that is covered but not asserted on fails the mutation limit",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, { [POLICY]: { minMutation: 90 } });
    expect((await expectPipelinePass(project)).mutation.score).toBe(100);
    project.edit(SOURCE, "fare(zones) / 2;", "zones > 99 ? 0 : fare(zones) / 2;");
    const { exit, verdict } = await (await project.clone()).runJson(PIPELINE_ARGS);
    expect({ exit, codes: verdict.findings.map(({ code }) => code) }).toEqual({
      exit: 1,
      codes: expect.arrayContaining(["mutation-score"]),
    });
    await project.expectPass("check --min-mutation 10");
  },
);

scenario("a branch that changes no source needs no coverage", async (sandbox) => {
  const project = await sandbox.createProject({ "README.md": "" });
  project.write({ "README.md": "Fares\n" });
  await expectPipelinePass(project, "--max-critical 0 --min-mutation 100");
});
