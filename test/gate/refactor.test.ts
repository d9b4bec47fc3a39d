import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  FARE_TEST,
  fixChild,
  NIGHT_TEST,
  RUNNERS,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

for (const runner of RUNNERS) {
  scenario(`${runner.name}: a refactor runs the whole suite`, async (sandbox) => {
    const project = await runner.createAtGreen(sandbox);
    project.edit(SOURCE, "zones * 2", "zones + zones");
    expect((await project.expectPass("refactor")).passed).toBe(2);
    project.edit(SOURCE, "zones + zones", "zones + 4");
    await project.expectRefusal("refactor", `test-not-passed ${FARE_TEST}`);
  });
}

scenario("a refactor requires Green and unchanged frozen files", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  await project.expectRefusal("refactor", "cycle-open");
  fixChild(project);
  await project.expectPass("green");
  project.append(CHILD_TEST, "// tidied\n");
  await project.expectRefusal("refactor", `frozen-changed ${CHILD_TEST}`);
});

scenario("source edited after Green must pass a refactor before the next Red", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(SOURCE, "zones * 2", "zones + zones");
  project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  await project.expectRefusal("red", `source-edited-first ${SOURCE}`);
  project.write({ [NIGHT_TEST]: null });
  await project.expectPass("refactor");
  await expectPipelinePass(await bun.runNightCycle(project));
});
