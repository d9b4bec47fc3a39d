import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  fixChild,
  listReceipts,
  tamperReceipt,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

for (const [title, corruptReceipt] of Object.entries({
  "a merge conflict": (project, file) => project.prepend(file, "<<<<<<< ours\n"),
  "an empty file": (project, file) => project.write({ [file]: "" }),
  "a path that leaves the project": (project) =>
    tamperReceipt(project, ({ red }) => red.tree.deleted.push("../outside")),
  "a path into .git": (project) =>
    tamperReceipt(project, ({ red }) => Object.assign(red.tree.files[0], { path: ".git/config" })),
  "an option in place of a commit": (project) =>
    tamperReceipt(project, ({ red }) => Object.assign(red.tree, { base: "--all" })),
})) {
  scenario(`a receipt with ${title} is reported and not modified`, async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    const [file] = listReceipts(project);
    corruptReceipt(project, file);
    const damaged = project.read(file);
    await project.expectCannotJudge("green", `damaged-store ${file}`);
    await project.expectCannotJudge(PIPELINE_ARGS, `damaged-store ${file}`);
    expect(project.read(file)).toBe(damaged);
  });
}

scenario(
  "a snapshot that does not match its hash is neither replayed nor restored",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const [snapshot] = project.list(".rgr/goals/topic/snapshots");
    project.append(snapshot, "// more\n");
    await project.expectCannotJudge(PIPELINE_ARGS, `damaged-store ${snapshot}`);
    project.write({ [CHILD_TEST]: "// mine\n" });
    await project.expectCannotJudge("restore", `damaged-store ${snapshot}`);
    expect(project.read(CHILD_TEST)).toBe("// mine\n");
  },
);

scenario("the suggested command for a damaged manifest preserves all cycles", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.write({ ".rgr/manifest.json": "{" });
  const { findings } = await project.expectCannotJudge(
    "status",
    "damaged-store .rgr/manifest.json",
  );
  await project.run(["sh", "-c", findings[0].next]);
  fixChild(project);
  await project.expectPass("green");
  await expectPipelinePass(project);
});

scenario("a receipt from a newer version is reported as newer-store", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  const file = tamperReceipt(project, (receipt) => Object.assign(receipt, { version: 99 }));
  await project.expectCannotJudge("status", `newer-store ${file}`);
});

scenario("rgr does not write through a store directory that is a symlink", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ "../elsewhere/keep": "", [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  project.symlink(".rgr/evidence", project.path("../elsewhere"));
  await project.expectCannotJudge("red", "damaged-store .rgr/evidence");
  expect(project.list("../elsewhere")).toEqual(["../elsewhere/keep"]);
});
