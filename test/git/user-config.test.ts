import { expect } from "bun:test";
import { bun, CHILD_TEST, expectPipelinePass } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const UNUSUAL_CONFIG = `[color]\nui = always\n[diff]\nexternal = false\nnoprefix = true\nrenames = copies\nrelative = true\ninterHunkContext = 50
[status]\nshowUntrackedFiles = no\nshort = true\nbranch = true\n[grep]\nlineNumber = true\n[merge]\nconflictStyle = diff3\n`;

scenario(
  "the user's diff and status config affects neither the verdict nor the evidence",
  async (sandbox) => {
    const project = await bun.createProject(
      sandbox,
      {},
      { env: { GIT_DIFF_OPTS: "--unified=0", GIT_EXTERNAL_DIFF: "false" } },
    );
    project.append(sandbox.env.GIT_CONFIG_GLOBAL, UNUSUAL_CONFIG);
    await expectPipelinePass(await bun.runChildCycle(project));
    project.append(CHILD_TEST, "// diff --git a/x b/x\n");
    await project.expectRefusal("verify", `frozen-changed ${CHILD_TEST}`);
    const diff = project.read(".rgr/evidence/001-frozen.diff");
    expect(diff).toContain("\n+// diff --git a/x b/x\n");
    expect(diff).not.toContain("\u001b");
  },
);
