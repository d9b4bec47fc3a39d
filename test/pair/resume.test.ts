// Tests that receipts and files stay consistent after withdrawing, quitting and resuming.
import { expect } from "bun:test";
import fs from "node:fs";
import { scenario } from "../support/project.ts";
import {
  AGENT_SCRIPT,
  CLAMPED_SOURCE,
  CONTRACT_REPLY,
  createStockTest,
  createWriteReply,
  FAILING_EDGE_CASE,
  FAILING_SOURCE,
  MODULE_PATH,
  PASSING_EDGE_CASE,
  PASSING_SOURCE,
  PROJECT_FILES,
  REFACTORED_SOURCE,
} from "./stock-fixture.ts";
import { listReplayedCycles, startPairSession } from "./support.ts";

async function quitDuringGreen(sandbox) {
  const project = await sandbox.createProject(PROJECT_FILES);
  const session = startPairSession(project, AGENT_SCRIPT);
  await session.advanceToGreen();
  await session.answerPrompt("code", "quit");
  await session.done;
  return project;
}

scenario(
  "an edge case that contradicts the contract can be rejected after it was made to pass",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const contradictingReply = createWriteReply(
      "test/contra.test.js",
      createStockTest("adds", "take(5, 2)", 7),
    );
    const session = startPairSession(
      project,
      { ...AGENT_SCRIPT, attack: [contradictingReply] },
      { rounds: 1 },
    );
    await session.completeGreen();
    await session.answerPrompt("failing-edge-case", "confirm");
    await session.saveFiles("edge-case-code", { [MODULE_PATH]: FAILING_SOURCE });
    expect(await session.waitForPrompt("edge-case-code")).toContain("takes from the stock");
    await session.answerPrompt("edge-case-code", "reject");
    await session.saveFiles("code", { [MODULE_PATH]: PASSING_SOURCE });
    expect((await session.done).features).toMatchObject([
      { state: "done", cycles: ["001"], edgeCases: 0 },
    ]);
    expect(project.list("test")).toEqual(["test/stock.test.js"]);
    expect(await listReplayedCycles(project)).toEqual(["001"]);
  },
);

scenario("a skip in an edge case ends the attack", async (sandbox) => {
  const session = startPairSession(
    await sandbox.createProject(PROJECT_FILES),
    { ...AGENT_SCRIPT, attack: [FAILING_EDGE_CASE, PASSING_EDGE_CASE] },
    { rounds: 2 },
  );
  await session.completeGreen();
  await session.answerPrompt("failing-edge-case", "confirm");
  await session.deleteCycleAndTests("edge-case-code");
  await session.done;
  expect(session.getAgentPrompts("attack")).toHaveLength(1);
});

scenario(
  "starting another feature keeps the test of a manually finished cycle",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const first = startPairSession(
      project,
      { ...AGENT_SCRIPT, attack: [FAILING_EDGE_CASE] },
      { rounds: 1 },
    );
    await first.completeGreen();
    await first.answerPrompt("failing-edge-case", "confirm");
    await first.answerPrompt("edge-case-code", "quit");
    await first.done;
    project.write({ [MODULE_PATH]: CLAMPED_SOURCE });
    await project.expectPass("green");
    const second = startPairSession(project, {}, { feature: "Send an email" });
    await second.answerPrompt("draft-refused", "quit");
    await second.done;
    expect(await listReplayedCycles(project)).toEqual(["001", "002"]);
  },
);

scenario("a manually recorded Green counts for the feature", async (sandbox) => {
  const project = await quitDuringGreen(sandbox);
  project.write({ [MODULE_PATH]: PASSING_SOURCE });
  await project.expectPass("green");
  const session = startPairSession(project, {}, { feature: undefined });
  expect(await session.waitForPrompt("green")).toContain("takes from the stock");
  await session.answerPrompt("green", "confirm");
  expect((await session.done).features).toMatchObject([{ state: "done", cycles: ["001"] }]);
});

scenario(
  "resumes the feature on a new branch; a skip needs confirmation and backs up an edited test",
  async (sandbox) => {
    const project = await quitDuringGreen(sandbox);
    await project.git("switch -c other");
    const session = startPairSession(project, {}, { feature: undefined });
    await session.answerPrompt("code", "skip");
    await session.answerPrompt("withdraw", "reject");
    await session.saveFiles("code", {
      "test/stock.test.js": `${CONTRACT_REPLY.files[0].content}// mine\n`,
    });
    await session.deleteCycleAndTests("frozen-changed");
    expect((await session.done).features).toMatchObject([
      { feature: "Create a stock counter", state: "dropped" },
    ]);
    expect(session.getLog()).toContain("Your edit is kept");
    expect(await project.git("status --porcelain")).toBe("");
  },
);

scenario(
  "after a restart the solution is still available, and a feature with a failing suite stays open",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const first = startPairSession(project, AGENT_SCRIPT, { isRefactorEnabled: true });
    await first.completeGreen();
    await first.answerPrompt("suite-passing", "quit");
    await first.done;
    const second = startPairSession(
      project,
      { solution: [createWriteReply(MODULE_PATH, REFACTORED_SOURCE)] },
      { isRefactorEnabled: true },
    );
    await second.waitForPrompt("suite-passing");
    expect(await second.requestHelp("solution")).toContain("Math.max");
    await second.saveFiles("suite-passing", { [MODULE_PATH]: FAILING_SOURCE });
    await second.answerPrompt("suite-failing", "skip");
    expect(await second.done).toMatchObject({
      findings: [{ code: "test-not-passed" }],
      features: [{ state: "open" }],
    });
  },
);

scenario(
  "switching features while the suite fails leaves the first feature open",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const session = startPairSession(project, AGENT_SCRIPT, { isRefactorEnabled: true });
    await session.completeGreen();
    await session.saveFiles("suite-passing", { [MODULE_PATH]: FAILING_SOURCE });
    await session.answerPrompt("suite-failing", { feature: "Send an email" });
    await session.answerPrompt("draft-refused", "skip");
    expect((await session.done).features).toMatchObject([
      { state: "open", cycles: ["001"] },
      { state: "dropped" },
    ]);
    expect(session.getLog()).toContain("is unfinished");
    expect(project.exists(".rgr/history.jsonl")).toBe(false);
  },
);

scenario("does not overwrite an edit that preserves the file's size and mtime", async (sandbox) => {
  const project = await sandbox.createProject(PROJECT_FILES);
  const session = startPairSession(
    project,
    { ...AGENT_SCRIPT, candidate: [createWriteReply(MODULE_PATH, REFACTORED_SOURCE)] },
    { isRefactorEnabled: true },
  );
  const saveBackdated = (code) => {
    project.write({ [MODULE_PATH]: code });
    fs.utimesSync(project.path(MODULE_PATH), 1000, 1000);
  };
  await session.advanceToGreen();
  await session.answerPrompt("code", () => saveBackdated(PASSING_SOURCE));
  await session.answerPrompt("green", "confirm");
  await session.answerPrompt("suite-passing", "request-refactoring");
  await session.waitForPrompt("refactoring");
  saveBackdated(FAILING_SOURCE);
  await session.answerPrompt("refactoring", "confirm");
  await session.answerPrompt("suite-failing", "quit");
  await session.done;
  expect(project.read(MODULE_PATH)).toBe(FAILING_SOURCE);
});

scenario("ignores a committed .rgr/pair.json", async (sandbox) => {
  const project = await quitDuringGreen(sandbox);
  const savedState = JSON.parse(project.read(".rgr/pair.json"));
  await project.git("clean -fdxq");
  const unproven = [
    { path: "src/unit.js", before: "planted\n", after: PROJECT_FILES["src/unit.js"] },
  ];
  project.write({ ".rgr/pair.json": { ...savedState, phase: "red", unproven } });
  await project.commit();
  const session = startPairSession(project, AGENT_SCRIPT);
  await session.answerPrompt("scaffold", "quit");
  await session.done;
  expect(project.read("src/unit.js")).toBe(PROJECT_FILES["src/unit.js"]);
});
