import { expect } from "bun:test";
import fs from "node:fs";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  fixChild,
  IMPORT,
  runCycle,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const EXECUTABLE_TEST = bun.formatTestFile(
  bun.formatTest("runs", 'Bun.spawnSync(["sh", "-c", "./bin/fare"]).stdout.toString()', '"4\\n"'),
);

scenario("setting an executable bit is a change that a Red can prove", async (sandbox) => {
  const project = await bun.createProject(sandbox, { "bin/fare": "#!/bin/sh\necho 4\n" });
  await runCycle(project, { [CHILD_TEST]: EXECUTABLE_TEST }, () =>
    fs.chmodSync(project.path("bin/fare"), 0o755),
  );
  expect((await expectPipelinePass(project)).changedSource).toEqual(["bin/fare"]);
});

scenario("a symlink added at Red is replayed as a symlink", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.symlink("test/lib", "../src");
  await runCycle(
    project,
    { [CHILD_TEST]: bun.formatTestFile(bun.cases.child, IMPORT.replace("../src", "./lib")) },
    fixChild,
  );
  await expectPipelinePass(project);
});

scenario("a file may become a directory", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, { notes: "one\n" });
  project.write({ notes: null, "notes/one.md": "one\n" });
  fixChild(project);
  await project.expectPass("green");
  await expectPipelinePass(project);
});
