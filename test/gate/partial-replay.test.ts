import { expect } from "bun:test";
import { bun, CHILD_TEST, expectPipelineRefusal } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const runTwoCycles = async (sandbox) => bun.runNightCycle(await bun.createAtGreen(sandbox));

scenario("a partial replay lists the replayed and skipped cycles", async (sandbox) => {
  const clone = await (await runTwoCycles(sandbox)).clone();
  expect(await clone.expectPass(`${PIPELINE_ARGS} --cycle 001`)).toMatchObject({
    replayed: ["001"],
    skipped: ["002"],
  });
  expect(await clone.expectPass(`${PIPELINE_ARGS} --from-cycle 002`)).toMatchObject({
    replayed: ["002"],
    skipped: ["001"],
  });
  expect((await clone.runText(`${PIPELINE_ARGS} --cycle latest`)).stdout).toContain(
    "Replay skipped 001",
  );
  await clone.expectCannotJudge(`${PIPELINE_ARGS} --cycle 003`, "unknown-cycle");
});

scenario("the frozen files of a skipped cycle are still checked", async (sandbox) => {
  const project = await runTwoCycles(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBeDefined()");
  await expectPipelineRefusal(project, `frozen-changed ${CHILD_TEST}`, "--cycle latest");
});
