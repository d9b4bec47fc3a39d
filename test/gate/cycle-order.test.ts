// Tests the lookup, numbering and ordering of a branch's cycles.
import { expect, test } from "bun:test";
import {
  createReceiptTimestamp,
  findCycle,
  getActiveGoal,
  getUnreplacedCycles,
  summarizeCycle,
} from "../../src/gate/cycles/cycles.ts";
import { bun, CHILD_TEST, listReceipts } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { catchRgrError, openSession } from "../support/session.ts";

const createTimestamp = (day) => `2999-01-0${day}T00:00:00.000Z`;
const createContract = (day, overrides = {}) => ({
  at: createTimestamp(day),
  frozen: [],
  failing: [],
  unloaded: [],
  ...overrides,
});
const createCycle = (id, day, overrides = {}) => ({
  id,
  goal: "fares",
  command: {},
  red: createContract(day),
  revisions: [],
  ...overrides,
});
const createSupersededFields = (day) => ({
  superseded: { at: createTimestamp(day), reason: "wrong" },
});

test("finds a cycle by number, by goal and id, or as the latest active cycle", async () => {
  const cycles = [
    createCycle("001", 1),
    createCycle("002", 2),
    createCycle("002", 3, { goal: "night" }),
    createCycle("003", 4, createSupersededFields(5)),
  ];
  const findCycleIndex = (name) => cycles.indexOf(findCycle({ cycles }, name));
  expect(["1", "001", "2", "fares/002", "night/002", "3", "latest"].map(findCycleIndex)).toEqual([
    0, 0, 2, 1, 2, 3, 2,
  ]);
  const allSuperseded = ["001", "002", "003"].map((id) =>
    createCycle(id, 1, createSupersededFields(2)),
  );
  expect(findCycle({ cycles: allSuperseded }, "latest").id).toBe("003");
  expect(await catchRgrError(() => findCycle({ cycles: allSuperseded }, "night/001"))).toEqual({
    errorCode: "unknown-cycle",
    id: "night/001",
    known: ["001", "002", "003"],
  });
});

test("a superseded cycle is unreplaced until there is a later active Red", () => {
  const getUnreplacedIds = (...cycles) => getUnreplacedCycles({ cycles }).map(({ id }) => id);
  expect(getUnreplacedIds(createCycle("001", 1, createSupersededFields(2)))).toEqual(["001"]);
  expect(
    getUnreplacedIds(createCycle("001", 1, createSupersededFields(2)), createCycle("002", 3)),
  ).toEqual([]);
  expect(
    getUnreplacedIds(createCycle("001", 1, createSupersededFields(3)), createCycle("002", 3)),
  ).toEqual([]);
  expect(
    getUnreplacedIds(createCycle("001", 1, createSupersededFields(4)), createCycle("002", 3)),
  ).toEqual(["001"]);
});

test("a new timestamp follows every Red, revision and superseded cycle, even if the clock is behind", () => {
  for (const last of [
    createCycle("002", 3),
    createCycle("002", 2, createSupersededFields(3)),
    createCycle("002", 2, { revisions: [createContract(3)] }),
  ])
    expect(createReceiptTimestamp({ cycles: [last, createCycle("001", 1)] })).toBe(
      "2999-01-03T00:00:00.001Z",
    );
});

test("a summary has the state, the unloaded files, and each revision's reason and replay flag", () => {
  const revisions = [createContract(2, { reason: "tidied", unloaded: [{ file: CHILD_TEST }] })];
  const expectedRevision = { reason: "tidied", replayed: true };
  const summarizeWith = (overrides) =>
    summarizeCycle(createCycle("001", 1, { revisions, ...overrides }));
  expect(summarizeWith({})).toMatchObject({
    state: "red",
    unloaded: [CHILD_TEST],
    revisions: [expectedRevision],
  });
  const tests = [{ file: CHILD_TEST, name: "named now" }];
  expect(summarizeWith({ green: { tests } })).toMatchObject({
    state: "green",
    unloaded: [],
    tests,
  });
  expect(summarizeWith(createSupersededFields(3))).toMatchObject({
    state: "superseded",
    revisions: [expectedRevision, { reason: "wrong", replayed: false }],
  });
});

scenario("a cycle's number follows the merged cycles of its own goal only", async (sandbox) => {
  const earlier = await bun.createAtGreen(sandbox, {}, { name: "earlier" });
  const receipt = earlier.read(listReceipts(earlier)[0]);
  const project = await bun.createProject(sandbox, {
    ".rgr/goals/half/004-00000000.json": receipt,
    ".rgr/goals/half/waiver-00000000.json": "{}",
    ".rgr/goals/other/007-00000000.json": receipt,
  });
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  expect((await project.expectPass("red --goal-id half")).cycle).toMatchObject({
    goal: "half",
    id: "005",
  });
  expect(JSON.parse(project.read(".rgr/manifest.json")).goals).toEqual([
    { branch: "topic", id: "half" },
  ]);
});

scenario(
  "the active goal is the selected one, else the last cycle's, else the branch's",
  async (sandbox) => {
    const project = await sandbox.createProject({ "README.md": "" });
    const cycles = ["a", "b", "c"].map((goal) => createCycle("001", 1, { goal }));
    const session = await openSession(project);
    expect([getActiveGoal(session), getActiveGoal({ ...session, cycles })]).toEqual(["topic", "c"]);
    await project.expectPass("init --goal-id half");
    expect(getActiveGoal({ ...(await openSession(project)), cycles })).toBe("half");
  },
);
