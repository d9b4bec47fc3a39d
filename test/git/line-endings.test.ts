import { bun, CHILD_TEST, expectPipelinePass, fixChild, runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const toCrlf = (project, file) =>
  project.write({ [file]: project.read(file).replaceAll("\n", "\r\n") });

scenario("converting a test to CRLF is not an edit", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  toCrlf(project, CHILD_TEST);
  fixChild(project);
  await project.expectPass("green");
  await expectPipelinePass(project);
});

scenario("cycles recorded with CRLF replay with LF, and with CRLF again", async (sandbox) => {
  const project = await bun.createProject(sandbox, { ".gitattributes": "* text=auto\n" });
  await runCycle(
    project,
    { [CHILD_TEST]: bun.formatTestFile(bun.cases.child).replaceAll("\n", "\r\n") },
    fixChild,
  );
  await expectPipelinePass(project);
  await (await project.clone("--config", "core.autocrlf=true")).expectPass(PIPELINE_ARGS);
});
