import { expect } from "bun:test";
import { bun, CHILD_TEST, expectPipelinePass, listReceipts } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const readEvents = (project, file) =>
  project
    .read(file)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

scenario("init sets the goal and leaves nothing to commit", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  expect((await project.expectPass("init")).goal).toBe("topic");
  await project.expectPass("init --goal-id half-fares");
  expect(await project.git("status --porcelain")).toBe("");
  expect(listReceipts(await bun.runChildRed(project))[0]).toStartWith(".rgr/goals/half-fares/001");
  await project.expectCannotJudge("init --goal-id ../up", "bad-goal-id");
});

scenario("the ledger receives every journal event, including refusals", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await project.expectPass("init --ledger ../ledger.jsonl");
  await bun.runChildRed(project);
  await project.expectRefusal("green", `test-not-passed ${CHILD_TEST}`);
  const ledger = readEvents(project, "../ledger.jsonl");
  expect(ledger).toEqual(readEvents(project, ".rgr/events.jsonl"));
  expect(ledger.map(({ ok }) => ok)).toEqual([true, true, false]);
});

scenario(
  "a ledger inside the test directory is refused, since it would be frozen",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.expectCannotJudge(
      "init --ledger test/ledger.jsonl",
      "bad-path test/ledger.jsonl",
    );
    expect(project.exists("test/ledger.jsonl")).toBe(false);
  },
);

scenario(
  "receipts are committed although the project ignores JSON and snapshots",
  async (sandbox) => {
    await expectPipelinePass(
      await bun.createAtGreen(sandbox, { ".gitignore": "*.json\n!package.json\nsnapshots/\n" }),
    );
  },
);
