// Files that git does not compare with the working tree are taken from HEAD.
import { expect } from "bun:test";
import { GitWriter } from "../../src/loop/git-writer.ts";
import {
  breakFare,
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { summarizeFindings } from "../support/verdicts.ts";

const OUTSIDE_TEST = "other/fare.test.js";

for (const patterns of ["src test", "--sparse-index src test", "--no-cone /* !/other/ !/.rgr/"]) {
  scenario(
    `a sparse checkout of ${patterns} is judged with the files outside it`,
    async (sandbox) => {
      const project = await bun.createProject(sandbox, {
        [FARE_TEST]: bun.formatTestFile(bun.formatTest("loads", "typeof fare", '"function"')),
        [OUTSIDE_TEST]: bun.formatTestFile(bun.cases.fare),
      });
      await project.git(`sparse-checkout set ${patterns}`);
      await runCycle(project, { [CHILD_TEST]: bun.formatTestFile(bun.cases.child) }, fixChild);
      await project.git("add --sparse --all");
      await project.git("commit --quiet --message Work");
      await project.git("sparse-checkout reapply");
      expect([project.exists(OUTSIDE_TEST), project.list(".rgr/goals")]).toEqual([false, []]);
      expect((await project.expectPass(PIPELINE_ARGS)).replayed).toHaveLength(1);
      breakFare(project);
      await project.expectRefusal("check", `regression ${OUTSIDE_TEST}`);
    },
  );
}

for (const flag of ["--skip-worktree", "--assume-unchanged"]) {
  scenario(`an edit that ${flag} hides is named and not judged`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox);
    await project.commit();
    await project.git(`update-index ${flag} ${SOURCE} ${FARE_TEST}`);
    breakFare(project);
    project.write({ [FARE_TEST]: null });
    const { notes } = await project.expectPass("check");
    expect(summarizeFindings(notes)).toEqual([`hidden-edit ${SOURCE}`]);
  });
}

scenario("undoing a turn keeps an edit that --assume-unchanged hides", async (sandbox) => {
  const project = await sandbox.createProject({ "local.conf": "shared\n", "a.txt": "1\n" });
  await project.git("update-index --assume-unchanged local.conf");
  await project.git("config user.name Tester");
  await project.git("config user.email tester@example.test");
  project.write({ "local.conf": "mine\n", "a.txt": "2\n" });
  new GitWriter(project.root).undoChanges("undo");
  expect([project.read("local.conf"), project.read("a.txt")]).toEqual(["mine\n", "1\n"]);
});
