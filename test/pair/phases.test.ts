// Tests the five phases without a UI.
import { expect } from "bun:test";
import { scenario } from "../support/project.ts";
import {
  AGENT_SCRIPT,
  CLAMPED_SOURCE,
  CONTRACT_REPLY,
  createStockTest,
  createWriteReply,
  FAILING_EDGE_CASE,
  FAILING_SOURCE,
  FEATURE,
  INVALID_EDGE_CASE,
  MODULE_PATH,
  PASSING_EDGE_CASE,
  PASSING_SOURCE,
  PROJECT_FILES,
  REFACTORED_SOURCE,
  STUB_SOURCE,
} from "./stock-fixture.ts";
import { listReplayedCycles, startPairSession } from "./support.ts";

scenario(
  "the five phases produce replayable receipts and write no rejected draft",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    project.write({ "notes.md": "mine\n", "src/unit.js": 'export const unit = "crate";\n' });
    const script = {
      ...AGENT_SCRIPT,
      attack: [PASSING_EDGE_CASE, INVALID_EDGE_CASE, FAILING_EDGE_CASE],
      candidate: [
        createWriteReply(MODULE_PATH, FAILING_SOURCE),
        createWriteReply(MODULE_PATH, REFACTORED_SOURCE),
      ],
    };
    const session = startPairSession(project, script, { rounds: 3, isRefactorEnabled: true });
    await session.waitForPrompt("scaffold");
    expect(project.exists(MODULE_PATH)).toBe(false);
    await session.answerPrompt("scaffold", "confirm");
    expect(await session.waitForPrompt("contract")).toContain("✗ takes from the stock");
    expect([...project.list("test"), ...project.list(".rgr/goals")]).toEqual([]);
    await session.answerPrompt("contract", "confirm");
    await session.saveFiles("code", { [MODULE_PATH]: FAILING_SOURCE });
    expect(await session.waitForPrompt("code")).toMatch(/Received: 7[\s\S]*▸ 6 +expect\(left\)/);
    await session.answerPrompt("code", () => {
      project.write({ "src/.draft": PASSING_SOURCE });
      project.move("src/.draft", MODULE_PATH);
    });
    await session.answerPrompt("green", "confirm");
    await session.answerPrompt("passing-edge-case", "confirm");
    await session.answerPrompt("failing-edge-case", "reject");
    await session.answerPrompt("failing-edge-case", "confirm");
    await session.saveFiles("edge-case-code", { [MODULE_PATH]: CLAMPED_SOURCE });
    await session.answerPrompt("green", "confirm");
    await session.saveFiles("suite-passing", { [MODULE_PATH]: PASSING_SOURCE });
    await session.saveFiles("suite-failing", { [MODULE_PATH]: CLAMPED_SOURCE });
    await session.answerPrompt("suite-passing", "request-refactoring");
    expect(await session.waitForPrompt("refactoring")).toContain("+  return Math.max");
    expect(project.read(MODULE_PATH)).toBe(CLAMPED_SOURCE);
    await session.answerPrompt("refactoring", "confirm");
    await session.answerPrompt("suite-passing", "confirm");

    expect((await session.done).features).toEqual([
      { feature: FEATURE, state: "done", cycles: ["001", "002"], edgeCases: 2, refactorings: 1 },
    ]);
    expect(session.getAgentPrompts("scaffold")[0]).toContain(`new file ${MODULE_PATH}`);
    expect(session.getAgentPrompts("attack")[2]).toContain("makes stock appear");
    expect(session.getAgentPrompts("candidate")[1]).toContain("a test fails");
    expect(project.read(MODULE_PATH)).toBe(REFACTORED_SOURCE);
    expect(project.list("test")).toEqual([
      "test/floor.test.js",
      "test/nothing.test.js",
      "test/stock.test.js",
    ]);
    expect(await project.git("rev-list --count HEAD")).toBe("1");
    expect(project.read("notes.md")).toBe("mine\n");
    expect(await listReplayedCycles(project)).toEqual(["001", "002"]);
  },
);

scenario("hints are requested only once unlocked, and contain no code", async (sandbox) => {
  const project = await sandbox.createProject(PROJECT_FILES);
  const leak = {
    ...createWriteReply(MODULE_PATH, PASSING_SOURCE),
    message: "Look at `take`, for `stock - n`.\n```js\nreturn stock - n\n```\nreturn stock - n;",
  };
  const hints = {
    "hint-where": [leak],
    "hint-approach": [{ message: "Subtract." }],
    "hint-pseudocode": [{ message: "stock less n" }],
  };
  const session = startPairSession(
    project,
    {
      ...AGENT_SCRIPT,
      ...hints,
      solution: [createWriteReply(MODULE_PATH, REFACTORED_SOURCE)],
      attack: [FAILING_EDGE_CASE],
    },
    { rounds: 1 },
  );
  await session.advanceToGreen();
  await session.waitForPrompt("code");
  for (const helpType of ["hint", "hint", "solution"])
    expect(await session.requestHelp(helpType)).toBe("Where to look\nLook at `take`, for ….");
  expect(project.read(MODULE_PATH)).toBe(STUB_SOURCE);

  // A rerun, a frozen file edit and its restore do not count as failed attempts.
  await session.answerPrompt("code", "confirm");
  await session.saveFiles("code", {
    "test/stock.test.js": createStockTest("takes from the stock", "3", 3),
  });
  await session.answerPrompt("frozen-changed", "reject");
  await session.waitForPrompt("code");
  expect(project.read("test/stock.test.js")).toBe(CONTRACT_REPLY.files[0].content);
  await session.requestHelp("hint");
  expect(session.getAgentPrompts("hint-approach")).toEqual([]);

  await session.saveFiles("code", { [MODULE_PATH]: FAILING_SOURCE });
  await session.waitForPrompt("code");
  for (const _ of [1, 2]) expect(await session.requestHelp("hint")).toStartWith("The approach");
  expect([
    ...session.getAgentPrompts("hint-pseudocode"),
    ...session.getAgentPrompts("solution"),
  ]).toEqual([]);
  await session.saveFiles("code", { [MODULE_PATH]: FAILING_SOURCE });
  await session.waitForPrompt("code");
  expect(await session.requestHelp("hint")).toStartWith("Pseudocode\nstock less n");

  await session.saveFiles("code", { [MODULE_PATH]: PASSING_SOURCE });
  await session.waitForPrompt("green");
  expect(await session.requestHelp("solution")).toContain("Math.max");
  expect(project.read(MODULE_PATH)).toBe(PASSING_SOURCE);
  await session.answerPrompt("green", "confirm");
  await session.answerPrompt("failing-edge-case", "confirm");
  await session.waitForPrompt("edge-case-code");
  expect(await session.requestHelp("solution")).toBe("");

  await session.answerPrompt("edge-case-code", "reject");
  await session.done;
  expect(project.list("test")).toEqual(["test/stock.test.js"]);
  expect(await listReplayedCycles(project)).toEqual(["001"]);
});

scenario(
  "an attack targets surviving mutants and may not edit a frozen file; Green unlocks all hints",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const appendReply = {
      files: [
        {
          path: "test/stock.test.js",
          mode: "append",
          content: 'test("x", () => expect(take(1, 1)).toBe(0));\n',
        },
      ],
    };
    const hints = Object.fromEntries(
      ["where", "approach", "pseudocode"].map((level) => [
        `hint-${level}`,
        [{ message: `${level}!` }],
      ]),
    );
    const session = startPairSession(
      project,
      { ...AGENT_SCRIPT, ...hints, attack: [appendReply, PASSING_EDGE_CASE] },
      { rounds: 3 },
    );
    await session.completeGreen(CLAMPED_SOURCE);
    await session.waitForPrompt("passing-edge-case");
    expect(await session.requestHelp("hint")).toMatch(/pseudocode![\s\S]*approach![\s\S]*where!/);
    await session.answerPrompt("passing-edge-case", "skip");
    await session.done;
    expect(session.getAgentPrompts("attack")).toEqual([
      expect.stringContaining("+   if (false) return 0;"),
      expect.stringContaining("the file already exists"),
    ]);
    expect(await listReplayedCycles(project)).toEqual(["001"]);
  },
);

scenario(
  "a draft that violates its phase's permissions is never written to the checkout",
  async (sandbox) => {
    const project = await sandbox.createProject({
      ...PROJECT_FILES,
      ".rgr/config.json": { rules: ["No classes"] },
    });
    const overwritingReply = {
      files: [
        ...createWriteReply(MODULE_PATH, STUB_SOURCE).files,
        ...createWriteReply("src/unit.js", "gone").files,
      ],
    };
    const contract = [
      { files: [...CONTRACT_REPLY.files, ...createWriteReply(MODULE_PATH, PASSING_SOURCE).files] },
      createWriteReply("../outside.test.js", "x"),
      createWriteReply("test/stock.test.js", createStockTest("passes", "3", 3)),
      createWriteReply("test/stock.test.js", "test(("),
      CONTRACT_REPLY,
    ];
    const session = startPairSession(
      project,
      { scaffold: [CONTRACT_REPLY, overwritingReply], contract },
      { settings: { docComments: false } },
    );
    await session.answerPrompt("scaffold", "confirm");
    expect(await session.waitForPrompt("draft-refused")).toContain("already pass");
    expect([project.read(MODULE_PATH), project.read("src/unit.js"), project.list("test")]).toEqual([
      STUB_SOURCE,
      PROJECT_FILES["src/unit.js"],
      [],
    ]);
    await session.answerPrompt("draft-refused", "reject");
    await session.answerPrompt("contract", "confirm");
    await session.deleteCycleAndTests("code");
    expect((await session.done).features[0].state).toBe("dropped");
    expect(session.getLog()).toMatch(
      /changed the test side.*src\/unit.js already exists.*changed source.*not a normalized relative path.*syntax error/s,
    );
    expect(session.getAgentPrompts("scaffold")[0]).toMatch(/no doc comments.*No classes/s);
    expect(await project.git("status --porcelain")).toBe("");
  },
);

scenario(
  "a refactoring is not written if it is rejected or the file was edited concurrently",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const session = startPairSession(
      project,
      {
        ...AGENT_SCRIPT,
        candidate: [
          createWriteReply(MODULE_PATH, REFACTORED_SOURCE),
          createWriteReply(MODULE_PATH, REFACTORED_SOURCE),
        ],
      },
      { isRefactorEnabled: true },
    );
    await session.completeGreen();
    await session.answerPrompt("suite-passing", "request-refactoring");
    await session.answerPrompt("refactoring", "reject");
    await session.answerPrompt("suite-passing", "request-refactoring");
    await session.waitForPrompt("refactoring");
    expect(project.read(MODULE_PATH)).toBe(PASSING_SOURCE);
    project.write({ [MODULE_PATH]: CLAMPED_SOURCE });
    await session.answerPrompt("refactoring", "confirm");
    await session.answerPrompt("suite-passing", "quit");
    await session.done;
    expect(project.read(MODULE_PATH)).toBe(CLAMPED_SOURCE);
    expect(session.getLog()).toContain("changed after the draft was requested");
  },
);

scenario(
  "a restart resumes the open cycle, and /new withdraws it and uses the feature history",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const first = startPairSession(project, AGENT_SCRIPT);
    await first.advanceToGreen();
    await first.answerPrompt("code", "quit");
    expect((await first.done).features[0].state).toBe("open");

    const report = createWriteReply(
      "test/report.test.js",
      'import { expect, test } from "bun:test";\nimport { report } from "../src/stockReport.js";\ntest("reports", () => expect(report(1)).toBe("1"));\n',
    );
    const second = startPairSession(
      project,
      { attack: [FAILING_EDGE_CASE], contract: [report] },
      { feature: undefined, rounds: 1, waitsForNextFeature: true },
    );
    await second.saveFiles("code", { [MODULE_PATH]: PASSING_SOURCE });
    await second.answerPrompt("green", "confirm");
    await second.answerPrompt("failing-edge-case", "confirm");
    await second.answerPrompt("edge-case-code", { feature: "Add a stock report" });
    await second.answerPrompt("contract", "confirm");
    await second.saveFiles("code", { "src/stockReport.js": "export const report = String;\n" });
    await second.answerPrompt("green", "confirm");
    await second.answerPrompt("finished", { feature: "Send an email" });
    await second.answerPrompt("draft-refused", "skip");
    await second.answerPrompt("finished", "confirm");

    expect((await second.done).features.map(({ state }) => state)).toEqual([
      "done",
      "done",
      "dropped",
    ]);
    expect(
      second.getAgentPrompts("scaffold").map((prompt) => prompt.includes("its names: take")),
    ).toEqual([true, false]);
    expect(project.list("test")).toEqual(["test/report.test.js", "test/stock.test.js"]);
    expect(await listReplayedCycles(project)).toEqual(["001", "002"]);
  },
);

scenario("a manually recorded Red is resumed and never withdrawn", async (sandbox) => {
  const project = await sandbox.createProject({ ...PROJECT_FILES, [MODULE_PATH]: FAILING_SOURCE });
  project.write({ "test/stock.test.js": CONTRACT_REPLY.files[0].content });
  await project.expectPass("red");
  const session = startPairSession(project, {}, { feature: undefined });
  await session.answerPrompt("code", "skip");
  await session.saveFiles("code", { [MODULE_PATH]: PASSING_SOURCE });
  await session.answerPrompt("green", "confirm");
  await session.done;
  expect(await listReplayedCycles(project)).toEqual(["001"]);
});
