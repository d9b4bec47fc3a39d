// In a compiled language, one file that uses missing code prevents every test in its package from
// running.
import * as go from "../runners/go.ts";
import { runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { REVISE_ARGS } from "../support/refunds.ts";

scenario(
  "a test that cannot compile at Red because of a sibling file must stay unchanged",
  async (sandbox) => {
    const createTests = (clamp, double) => ({
      ...go.createClampFile(
        go.formatGoTest("TestClamp", go.formatGoAssertion("Clamp(9, 5)", clamp)),
      ),
      "calc/double_test.go": go.formatGoFile(
        go.formatGoTest("TestDouble", go.formatGoAssertion(double, 4)),
      ),
    });
    const project = await runCycle(
      await sandbox.createProject(go.GO_FILES, go.GO_OPTIONS),
      createTests(5, "Clamp(9, 4)"),
      go.fixClamp,
    );
    project.append(go.SOURCE, "\nfunc Limit(x, limit int) int { return Clamp(x, limit) }\n");
    project.write(createTests("4+1", "Limit(9, 4)"));
    await project.expectRefusal(REVISE_ARGS, "revision-too-weak calc/clamp_test.go");
    project.write(createTests(5, "Limit(9, 4)"));
    await project.expectPass(REVISE_ARGS);
    await project.expectPass(PIPELINE_ARGS);
  },
  { skip: !go.isGoAvailable, seconds: 900 },
);
