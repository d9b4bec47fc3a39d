import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario("reports no-commit, and suggests a command that fixes it", async (sandbox) => {
  const project = sandbox.createDirectory();
  await project.git("init --quiet --initial-branch=main");
  project.write(bun.files);
  await project.expectCannotJudge("red", "no-commit");
  const { findings } = await project.expectCannotJudge("check", "no-commit");
  await project.run(["sh", "-c", findings[0].next]);
  await bun.runChildCycle(project);
});
