import { expect } from "bun:test";
import { bun, NIGHT_TEST, node } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

scenario(
  "a linked worktree has its own cycles, and the main worktree is unchanged",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.git("worktree add --quiet -b linked ../linked");
    const linked = await bun.runChildCycle(project.openSibling("linked"));
    await linked.expectPass(PIPELINE_ARGS);
    expect(project.exists(".rgr")).toBe(false);
  },
);

scenario("excludes tests in an ignored worktree inside the checkout", async (sandbox) => {
  const project = await node.createProject(sandbox, { ".gitignore": "trees/\n" });
  await project.git("worktree add --quiet -b other trees/other");
  project.write({ [`trees/other/${NIGHT_TEST}`]: node.formatTestFile(node.cases.night) });
  await node.runChildCycle(project);
  expect((await project.expectPass(PIPELINE_ARGS)).proofs.kept).toBe(1);
  expect((await project.expectPass("refactor")).passed).toBe(2);
});
