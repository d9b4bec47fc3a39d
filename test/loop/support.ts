// Helpers for `rgr run` tests: a mock agent that follows a plan, on the tram fares sample.
import { spyOn } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { quoteShellArguments } from "../../src/system/shell.ts";
import { bun, CHILD_TEST, NIGHT_TEST, SOURCE } from "../support/fares.ts";
import { canRunInProcess, runInProcess } from "../support/in-process.ts";

const MOCK_AGENT_PATH = path.join(import.meta.dirname, "agent.js");

export const TASK = "Children pay half";
export const CHILD_TEST_TURN = { files: { [CHILD_TEST]: bun.formatTestFile(bun.cases.child) } };
export const NIGHT_TEST_TURN = { files: { [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) } };
export const CHILD_FIX_TURN = {
  sh: `sed -i 's|fare(zones); // child|fare(zones) / 2; // child|' ${SOURCE}`,
};
export const NIGHT_FIX_TURN = {
  sh: `sed -i 's|fare(zones); // night|fare(zones) + 3; // night|' ${SOURCE}`,
};
export const PASSING_PLAN = { tester: [CHILD_TEST_TURN], implementer: [CHILD_FIX_TURN] };

/** Like `runInProcess`, and captures the plan, which `rgr run` writes to file descriptor 2. */
async function runLoopInProcess(command) {
  const { writeSync } = fs;
  let planText = "";
  const writeSpy = spyOn(fs, "writeSync").mockImplementation((descriptor, data, ...args) => {
    if (descriptor !== 2) return writeSync(descriptor, data, ...args);
    planText += data;
    return Buffer.byteLength(data);
  });
  try {
    const result = await runInProcess(command);
    return { ...result, stderr: planText + result.stderr };
  } finally {
    writeSpy.mockRestore();
  }
}

/**
 * Makes `project` run commands with `--yes`, which do not read stdin, in the test's process. A test
 * that signals rgr or checks its process environment must pass `isSubprocess`.
 */
export function enableInProcessLoop(project) {
  const runDefault = project.runText.bind(project);
  project.runText = (args, options = {}) => {
    const command = {
      args: Array.isArray(args) ? args : args.split(" "),
      cwd: project.path(options.cwd ?? "."),
      env: { ...project.env, ...options.env },
    };
    const isInProcess =
      command.args.includes("--yes") &&
      !options.isSubprocess &&
      canRunInProcess({ ...command, args: [] });
    return isInProcess ? runLoopInProcess(command) : runDefault(args, options);
  };
  return project;
}

export const createProjectOnMain = async (sandbox, files = {}, options = {}) =>
  enableInProcessLoop(await bun.createProject(sandbox, files, { branch: "main", ...options }));
const getPlanPath = (project) => path.join(project.sandboxRoot, "plan.json");

/** Writes `plan` and returns the arguments that run the mock agent without confirmation. */
export function setUpMockAgent(project, plan) {
  project.write({ [getPlanPath(project)]: plan, [`${getPlanPath(project)}.prompts`]: "" });
  return [
    "--yes",
    "--agent-command",
    quoteShellArguments([process.execPath, MOCK_AGENT_PATH, getPlanPath(project)]),
  ];
}

export const NO_MUTATION_ARGS = ["--min-mutation", "0"];

export const createRunArgs = (project, plan, ...extraArgs) => [
  "run",
  TASK,
  ...setUpMockAgent(project, plan),
  ...extraArgs,
];

/** Like `createRunArgs`, without the slow mutation gate. */
export const createFastRunArgs = (project, plan, ...extraArgs) =>
  createRunArgs(project, plan, ...NO_MUTATION_ARGS, ...extraArgs);

export const readAgentPrompts = (project, purpose) =>
  project
    .read(`${getPlanPath(project)}.prompts`)
    .split("\n")
    .flatMap((line) => (line ? JSON.parse(line) : []))
    .filter((entry) => entry.purpose === purpose)
    .map(({ prompt }) => prompt);

export const getTurnOutcomes = ({ tasks }) =>
  tasks.flatMap(({ turns }) => turns.map(({ role, outcome }) => `${role} ${outcome}`));
export const listCommitSubjects = async (project) =>
  (await project.git("log --reverse --format=%s main..")).split("\n").filter(Boolean);
export const createAgentReply = (files, extraFields = {}) => ({
  files: Object.entries(files).map(([file, content]) => ({ path: file, mode: "rewrite", content })),
  ...extraFields,
});
