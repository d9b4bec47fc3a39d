import { expect } from "bun:test";
import { fixChild, RUNNERS, runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

for (const runner of RUNNERS) {
  scenario(
    `${runner.name}: supports brackets, quotes, spaces and non-ASCII characters in paths`,
    async (sandbox) => {
      const file = "test/[id] it's 運賃.test.js";
      const project = await runner.createProject(sandbox, {}, { name: "my project (ü)" });
      await runCycle(project, { [file]: runner.formatTestFile(runner.cases.child) }, fixChild);
      expect((await project.expectPass(PIPELINE_ARGS)).proofs.proving).toEqual([
        { file, name: "children pay half" },
      ]);
    },
  );
}
