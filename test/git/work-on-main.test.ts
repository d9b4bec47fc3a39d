import { expect } from "bun:test";
import {
  breakFare,
  bun,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const ON_MAIN = { branch: "main" };

scenario(
  "work on main is judged against the goal's recorded base, which the verdict reports",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {}, ON_MAIN);
    const commit = await project.git("rev-parse HEAD");
    await (await bun.runChildCycle(project)).commit();
    const verdict = await expectPipelinePass(await bun.runNightCycle(project));
    expect(verdict).toMatchObject({ base: { commit, from: "goal" }, replayed: ["001", "002"] });
    breakFare(project);
    await expectPipelineRefusal(project, `regression ${FARE_TEST}`);
  },
);

scenario("without a goal, a commit on main is not treated as an empty diff", async (sandbox) => {
  const clone = await (await bun.createWithFix(sandbox, {}, ON_MAIN)).clone();
  await clone.expectCannotJudge(PIPELINE_ARGS, "base-is-head");
  await clone.expectCannotJudge("check", "base-is-head");
  await clone.expectPass("check --base HEAD~1");
});
