// Review notes go to the tester before a task ends.
import { expect } from "bun:test";
import { bun, CHILD_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createFastRunArgs, createProjectOnMain, readAgentPrompts } from "./support.ts";

const createTestTurn = (zones, fare, path = `test/zones-${zones}.test.js`) => ({
  files: {
    [path]: bun.formatTestFile(bun.formatTest(`${zones} zones`, `childFare(${zones})`, fare)),
  },
});
const createSpecialCaseTurn = (zones, fare) => ({
  sh: `sed -i 's|fare(zones); // child|zones === ${zones} ? ${fare} : &|' ${SOURCE}`,
});
const START = {
  tester: [createTestTurn(14, 9, CHILD_TEST)],
  implementer: [createSpecialCaseTurn(14, 9)],
};

scenario("a hard-coded result gets a test with other inputs, and a new cycle", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const generalFix = { sh: `sed -i 's|zones === 14.*|zones - 5;|' ${SOURCE}` };
  const plan = {
    ...START,
    implementer: [...START.implementer, generalFix],
    "other-inputs": [createTestTurn(20, 15)],
  };
  const { tasks } = await project.expectPass(createFastRunArgs(project, plan));
  expect(tasks[0].cycles).toBe(2);
  expect(readAgentPrompts(project, "other-inputs")).toEqual([
    expect.stringContaining(`${SOURCE}:6`),
  ]);
});

scenario("the task ends if the further test passes, and not without one", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const plan = { ...START, "other-inputs": [{}, createTestTurn(20, 40)] };
  await project.expectPass(createFastRunArgs(project, plan));
  expect(readAgentPrompts(project, "other-inputs")).toHaveLength(2);
  expect(project.exists("test/zones-20.test.js")).toBe(true);
});

scenario("a lookup table that grows with each test ends after three rounds", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const zoneCounts = [20, 30, 40];
  const plan = {
    ...START,
    implementer: [14, ...zoneCounts].map((zones) => createSpecialCaseTurn(zones, 9)),
    "other-inputs": zoneCounts.map((zones) => createTestTurn(zones, 9)),
  };
  const { tasks } = await project.expectPass(createFastRunArgs(project, plan));
  expect(tasks[0].cycles).toBe(4);
});
