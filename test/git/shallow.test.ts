import { bun } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

scenario(
  "a shallow clone cannot be judged until the suggested command has run",
  async (sandbox) => {
    const clone = await (await bun.createAtGreen(sandbox)).clone("--depth=1");
    await clone.expectCannotJudge("check", "shallow-clone");
    const { findings } = await clone.expectCannotJudge(PIPELINE_ARGS, "shallow-clone");
    await clone.run(["sh", "-c", findings[0].next]);
    await clone.expectPass(PIPELINE_ARGS);
  },
);

scenario("a shallow clone that contains the base can be judged", async (sandbox) => {
  const clone = await (await bun.createAtGreen(sandbox)).clone("--depth=2", "--no-single-branch");
  await clone.expectPass(PIPELINE_ARGS);
});
