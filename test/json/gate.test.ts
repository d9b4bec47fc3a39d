// The JSON output and the stored files of the Red-Green-Refactor commands.
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  fixNight,
  listReceipts,
  NIGHT_TEST,
  SOURCE,
} from "../support/fares.ts";
import { defineSchemaTest } from "./schema.ts";

const VERIFY = "verify --ci --replay";
const MARKDOWN = "--markdown ../summary.md";

defineSchemaTest("cycle", async (sandbox, recorder) => {
  const project = await bun.createProject(sandbox, {
    "test/data.json": [1],
    "notes.txt": "notes\n",
  });
  await recorder.recordCommand("init", project, "init --goal-id fares --ledger ../ledger.jsonl");
  await recorder.recordCommand("green without a Red", project, "green");
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.fare) });
  await recorder.recordCommand("red with a passing test", project, "red");
  project.write({
    [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    "notes.txt": null,
    "untracked.txt": "text\n",
  });
  await recorder.recordCommand("red", project, "red --strict --protect test/data.json");
  recorder.recordFile("open receipt", project, listReceipts(project)[0]);
  await recorder.recordCommand("green with a failing test", project, "green");
  project.append(CHILD_TEST, bun.cases.fare);
  await recorder.recordCommand("status with an edited frozen file", project, "status");
  await recorder.recordCommand("green with an edited frozen file", project, "green");
  await recorder.recordCommand("restore", project, "restore");
  fixChild(project);
  await recorder.recordCommand("green", project, "green");
  await recorder.recordCommand("refactor", project, "refactor");
  await recorder.recordCommand("verify", project, "verify");
  recorder.recordFile("manifest", project, ".rgr/manifest.json");
  recorder.recordFile("journal", project, ".rgr/events.jsonl");
  recorder.recordFile("ledger", project, "../ledger.jsonl");
  await project.commit();
  await recorder.recordCommand("verify --ci --replay", project, VERIFY);
  await recorder.recordCommand("verify, shard 1 of 2", project, `${VERIFY} --shard 1/2`);
  await recorder.recordCommand("verify, shard 2 of 2", project, `${VERIFY} --shard 2/2`);
  await project.git("branch --force main HEAD");
  await recorder.recordCommand("prune", project, "prune");
});

defineSchemaTest("revisions", async (sandbox, recorder) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "childFare(4)", "childFare(2 + 2)");
  await recorder.recordCommand(
    "revise-test --replay",
    project,
    "revise-test --replay --reason clearer",
  );
  recorder.recordFile("revised receipt", project, listReceipts(project)[0]);
  project.write({
    [NIGHT_TEST]: bun.formatTestFile(
      bun.formatTest("is free", "free()", 0),
      'import { free } from "../src/free.js";',
    ),
  });
  await recorder.recordCommand("red with a missing module", project, [
    "red",
    "--",
    process.execPath,
    "test",
    NIGHT_TEST,
  ]);
  await recorder.recordCommand("revise-test", project, "revise-test --reason wrong");
  recorder.recordFile(
    "superseded receipt",
    project,
    listReceipts(project).find((file) => file.includes("/002-")),
  );
  recorder.recordFile("manifest after an absolute runner path", project, ".rgr/manifest.json");
  project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  await project.expectPass("red");
  fixNight(project);
  await project.expectPass("green");
  await project.commit();
  await recorder.recordCommand("verify with review items", project, `${VERIFY} ${MARKDOWN}`);
  await recorder.recordCommand("verify --cycle", project, "verify --cycle latest");
});

defineSchemaTest("waivers", async (sandbox, recorder) => {
  const project = await bun.createProject(sandbox);
  project.edit(SOURCE, "zones * 2", "zones * 3");
  await recorder.recordCommand("refactor with a regression", project, "refactor");
  project.write({
    [FARE_TEST]: bun.formatTestFile(bun.formatTest("is a function", "typeof fare", '"function"')),
  });
  await recorder.recordCommand("check with an unproven change", project, "check");
  await recorder.recordCommand("check --advisory", project, "check --advisory");
  await recorder.recordCommand(
    "waive --test",
    project,
    `waive --test ${FARE_TEST} --reason obsolete`,
  );
  recorder.recordFile("waiver", project, listReceipts(project)[0]);
  await recorder.recordCommand("waive", project, "waive --reason untestable");
  await project.commit();
  await recorder.recordCommand("verify with waivers", project, `${VERIFY} ${MARKDOWN}`);
  await recorder.recordCommand("verify --accept-waivers", project, `${VERIFY} --accept-waivers`);
});

defineSchemaTest("check", async (sandbox, recorder) => {
  const project = await bun.createWithFix(sandbox, {
    "src/unit.js": "export const unit = 1;\n",
    "test/helper.js": "export const a = 1;\n",
  });
  project.prepend("src/unit.js", "// A comment.\n");
  project.append("test/helper.js", "export const b = 2;\n");
  project.edit(FARE_TEST, "fare(3)", "fare(1 + 2)");
  project.append(CHILD_TEST, bun.cases.fare);
  await recorder.recordCommand("check", project, `check ${MARKDOWN}`);
  project.write({
    [NIGHT_TEST]: bun.formatTestFile('test("asserts nothing", () => {\n  nightFare(1);\n});\n'),
  });
  await recorder.recordCommand("inspect-test", project, "inspect-test");
  await recorder.recordCommand(
    "inspect-test --strict-inspect",
    project,
    "inspect-test --strict-inspect",
  );
  project.prepend(SOURCE, 'throw new Error("load error");\n');
  await recorder.recordCommand("check with a load error", project, "check");
});

defineSchemaTest("setup", async (sandbox, recorder) => {
  const project = await bun.createProject(sandbox);
  await recorder.recordCommand("doctor", project, "doctor");
  await recorder.recordCommand("status without a cycle", project, "status");
  for (const host of ["github", "gitlab"]) {
    project.write({ ".gitlab-ci.yml": "stages: [test]\n" });
    const { repository = "", ...output } = await project.expectPass(`init --ci ${host}`);
    // `repository` is absent if this clone of rgr has no public remote.
    recorder.recordValue(`init --ci ${host}`, { ...output, repository });
  }
  for (const args of [
    "prompt",
    "config --sample",
    "mcp-config claude",
    "--help",
    "--version",
    "unknown",
    "red --unknown",
    "mcp",
  ])
    await recorder.recordCommand(args, project, args);
  project.write({ "../event.json": { merge_group: {} } });
  await recorder.recordCommand("approved in a merge queue", project, "approved", {
    env: { GITHUB_EVENT_PATH: "../event.json" },
  });
  await recorder.recordCommand("approved without a pull request", project, "approved");
  await recorder.recordCommand("unknown base", project, "check --base missing");
  project.write({ ".rgr/goals/topic/001-abcdef12.json": "{" });
  await recorder.recordCommand("corrupt receipt", project, "status");
  await recorder.recordCommand("doctor with a corrupt receipt", project, "doctor");
  await recorder.recordCommand("outside a repository", project.openSibling("."), "status");
});
