import { bun, expectPipelinePass, expectPipelineRefusal } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario(
  "a published declaration file is not source, unless source executes it",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "package.json": '{ "type": "module", "exports": { "types": "./index.d.cts" } }\n',
      "index.d.cts": "export const limit: number;\n",
      "src/limit.d.ts": "export const limit = 1;\n",
      "src/limits.ts": 'export { limit } from "./limit.d.ts";\n',
    });
    project.edit("index.d.cts", "limit", "maximum");
    await expectPipelinePass(project);
    project.edit("src/limit.d.ts", "1", "2");
    await expectPipelineRefusal(project, "no-red src/limit.d.ts");
  },
);
