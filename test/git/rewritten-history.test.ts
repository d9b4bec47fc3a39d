import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  FARE_TEST,
  fixChild,
  fixNight,
  IMPORT,
  NIGHT_TEST,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const addReadme = (project) => project.write({ "README.md": "Fares\n" });

for (const [title, rewrite] of Object.entries({
  "a rebase": ["rebase --quiet main"],
  "a merge of main": ["merge --quiet --no-edit main"],
  "a squash": ["reset --soft HEAD~2", "commit --quiet --message Squashed"],
  "an amend": ["commit --quiet --amend --message Reworded"],
})) {
  scenario(`two cycles survive ${title}`, async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    await project.commit();
    await (await bun.runNightCycle(project)).commitOnMain(addReadme);
    for (const command of rewrite) await project.git(command);
    expect((await expectPipelinePass(project)).replayed).toEqual(["001", "002"]);
  });
}

for (const command of ["rebase --quiet main", "merge --quiet --no-edit main"]) {
  scenario(
    `main's edit to a frozen test file is not attributed to the branch: git ${command}`,
    async (sandbox) => {
      const project = await bun.createProject(sandbox);
      await runCycle(
        project,
        { [FARE_TEST]: bun.formatTestFile(bun.cases.fare + bun.cases.child) },
        fixChild,
      );
      await project.commitOnMain(() =>
        project.edit(
          FARE_TEST,
          `${IMPORT}\n`,
          `${IMPORT}\n\n${bun.formatTest("one zone", "fare(1)", 2)}`,
        ),
      );
      await project.git(command);
      expect((await expectPipelinePass(project)).proofs.kept).toBe(2);
      project.edit(FARE_TEST, "toBe(4)", "toBeDefined()");
      await project.expectRefusal("verify", `frozen-changed ${FARE_TEST}`);
    },
  );
}

scenario("main may be merged between Red and Green", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  await project.commitOnMain(() => {
    project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
    fixNight(project);
  });
  await project.git("merge --quiet --no-edit main");
  fixChild(project);
  await project.expectPass("green");
  await expectPipelinePass(project);
});

scenario("a revision updates the branch's test after main moves the module", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  await project.commitOnMain(() => {
    project.move(SOURCE, "src/tariff.js");
    project.edit(FARE_TEST, "fares.js", "tariff.js");
  });
  await project.git("merge --quiet --no-edit main");
  project.edit(CHILD_TEST, "fares.js", "tariff.js");
  await project.expectPass("revise-test --reason moved --replay");
  await expectPipelinePass(project);
});

scenario("unresolved conflicts cannot be judged", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  await project.commitOnMain(() => project.edit(SOURCE, "// child", "// young"));
  await project.run(["git", "merge", "main"]);
  await project.expectCannotJudge("verify", `unmerged-paths ${SOURCE}`);
});
