import { expect } from "bun:test";
import { bun, expectPipelinePass } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario("the scratch copy includes export-ignore files", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox, {
    ".gitattributes": "test export-ignore\ntest/** export-ignore\n.rgr export-ignore\n",
  });
  expect((await expectPipelinePass(project)).proofs.kept).toBe(1);
});
