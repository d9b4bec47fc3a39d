import { expect } from "bun:test";
import fs from "node:fs";
import { breakFare, bun, CHILD_TEST, fixChild, getSortedNames } from "../support/fares.ts";
import { PIPELINE_ARGS, RGR_ARGV, scenario } from "../support/project.ts";

scenario(
  "a git hook's GIT_DIR and GIT_INDEX_FILE are hidden from tests, and the index is unchanged",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const env = { GIT_DIR: project.path(".git"), GIT_INDEX_FILE: project.path(".git/index") };
    const clean = bun.formatTest(
      "sees no hook",
      "process.env.GIT_DIR ?? process.env.GIT_INDEX_FILE",
      undefined,
    );
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child + clean) });
    const index = await project.git("ls-files --stage");
    expect(getSortedNames((await project.expectPass("red", { env })).cycle.tests)).toEqual([
      "children pay half",
    ]);
    fixChild(project);
    await project.expectPass("green", { env });
    await project.expectPass(PIPELINE_ARGS, { env });
    expect(await project.git("ls-files --stage")).toBe(index);
  },
);

scenario("rgr works as a real pre-commit hook, under git commit --all", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.write({
    ".git/hooks/pre-commit": `#!/bin/sh\nexec ${RGR_ARGV.map((arg) => `'${arg}'`).join(" ")} ${PIPELINE_ARGS}\n`,
  });
  fs.chmodSync(project.path(".git/hooks/pre-commit"), 0o755);
  await project.git("add .rgr test");
  await project.git("commit --quiet --all --message Fix");
  breakFare(project);
  const { exit, stderr } = await project.run(["git", "commit", "--all", "--message", "Break"]);
  expect(exit).toBe(1);
  expect(stderr).toContain("charges by the zone");
});
