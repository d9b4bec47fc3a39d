import { expect } from "bun:test";
import { bun, CHILD_TEST, expectPipelinePass, listReceipts } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario("prune removes merged receipts and keeps this branch's", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const mergedReceipts = listReceipts(project);
  expect((await project.expectPass("prune")).removed).toEqual([]);
  await project.commit();
  await project.git("branch --force main");
  await project.git("switch --quiet --create night");
  project.append(CHILD_TEST, "// no longer frozen\n");
  await bun.runNightCycle(project);
  expect((await project.expectPass("prune")).removed).toEqual(mergedReceipts);
  expect(project.exists(".rgr/goals/topic")).toBe(false);
  expect((await expectPipelinePass(project)).cycles).toMatchObject([{ goal: "night" }]);
});
