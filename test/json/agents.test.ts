// The JSON output and the stored files of the commands that run agents.
import {
  CHILD_FIX_TURN,
  CHILD_TEST_TURN,
  createProjectOnMain,
  createRunArgs,
  NIGHT_TEST_TURN,
  setUpMockAgent,
} from "../loop/support.ts";
import {
  AGENT_SCRIPT,
  FEATURE,
  MODULE_PATH,
  PASSING_SOURCE,
  PROJECT_FILES,
} from "../pair/stock-fixture.ts";
import { SOURCE } from "../support/fares.ts";
import { defineSchemaTest } from "./schema.ts";

defineSchemaTest("run", async (sandbox, recorder) => {
  const project = await createProjectOnMain(sandbox);
  const editSourceAsTester = { files: { [SOURCE]: "export {};\n" } };
  const copyRunState = { sh: `cp .rgr/run.json ../run.json && ${CHILD_FIX_TURN.sh}` };
  const plan = { tester: [editSourceAsTester, CHILD_TEST_TURN], implementer: [copyRunState] };
  await recorder.recordCommand(
    "run",
    project,
    createRunArgs(project, plan, "--off-limits", "docs/**"),
  );
  recorder.recordFile("run.json during a turn", project, "../run.json");
});

defineSchemaTest("run-backlog", async (sandbox, recorder) => {
  const project = await createProjectOnMain(sandbox, { "TODO.md": "- [ ] Nights cost extra\n" });
  const plan = { tester: [NIGHT_TEST_TURN], implementer: [{ say: "DECIDE: from what time?" }] };
  await recorder.recordCommand("run --backlog", project, [
    "run",
    "--backlog",
    "TODO.md",
    ...setUpMockAgent(project, plan),
  ]);
});

defineSchemaTest("gaps-fix", async (sandbox, recorder) => {
  const source =
    "export function pick(a, b) {\n  if (a < 0 || b < 0) return 0;\n  if (a > 9 && b > 9) return 1;\n  if (a === b) return 2;\n  return 3;\n}\n";
  const project = await createProjectOnMain(sandbox, { "src/pick.js": source });
  await recorder.recordCommand("gaps fix", project, [
    "gaps",
    "fix",
    "--max",
    "1",
    ...setUpMockAgent(project, {}),
  ]);
});

defineSchemaTest("pair", async (sandbox, recorder) => {
  const project = await sandbox.createProject(PROJECT_FILES);
  project.write({ "../script.json": AGENT_SCRIPT });
  const args = [
    "pair",
    FEATURE,
    "--green-timeout",
    "0.1",
    "--attack-rounds",
    "0",
    "--script",
    project.path("../script.json"),
  ];
  await recorder.recordCommand("pair with a timeout", project, args);
  recorder.recordFile("pair.json", project, ".rgr/pair.json");
  project.write({ [MODULE_PATH]: PASSING_SOURCE });
  await recorder.recordCommand("pair", project, args);
  recorder.recordFile("pair history", project, ".rgr/history.jsonl");
});

defineSchemaTest("tutorial", async (sandbox, recorder) => {
  const project = sandbox.createDirectory();
  // If `node` is Bun, the sample project uses `bun test`, which is several times faster here than
  // `node --test`.
  project.symlink("../bin/node", process.execPath);
  const env = { PATH: `${project.path("../bin")}:${project.env.PATH}` };
  await recorder.recordCommand("tutorial", project, "tutorial --headless --dir sample", { env });
});
