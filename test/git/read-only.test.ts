import { expect } from "bun:test";
import fs from "node:fs";
import { bun, CHILD_TEST } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

scenario("no command writes to .git", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const getModificationTimes = () =>
    [".git", ...project.list(".git")].map(
      (file) => `${file} ${fs.statSync(project.path(file)).mtimeMs}`,
    );
  const before = getModificationTimes();
  await bun.runChildCycle(project);
  project.append(CHILD_TEST, "// tidied\n");
  for (const args of [
    "revise-test --reason tidy --replay",
    "refactor",
    PIPELINE_ARGS,
    "check",
    "doctor",
    "prune",
  ])
    await project.expectPass(args);
  expect(getModificationTimes()).toEqual(before);
});
