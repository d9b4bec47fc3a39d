import { bun, expectPipelinePass, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

async function createProjectWithSubmodule(sandbox) {
  const library = await sandbox.createProject(
    { "half.js": "export const half = (n) => n / 2;\n" },
    { name: "library", branch: "main" },
  );
  const install = (project) =>
    project.git("-c protocol.file.allow=always submodule update --quiet --init");
  const project = await bun.createProject(sandbox, {}, { branch: "main", install });
  await project.git([
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    "--quiet",
    library.root,
    "vendor/library",
  ]);
  await project.commit();
  await project.git("switch --quiet --create topic");
  return project;
}

scenario("the scratch copy includes a submodule's files", async (sandbox) => {
  const project = await bun.runChildRed(await createProjectWithSubmodule(sandbox));
  project.prepend(SOURCE, 'import { half } from "../vendor/library/half.js";\n');
  project.edit(SOURCE, "fare(zones); // child", "half(fare(zones));");
  await project.expectPass("green");
  await expectPipelinePass(project);
});
