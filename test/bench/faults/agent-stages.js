// `rgr run` and `rgr pair` with a scripted agent, and uncommitted user files that must survive any
// fault.
import fs from "node:fs";
import { PAIR_HISTORY_PATH } from "../../../src/store/layout.ts";
import * as stock from "../../pair/stock-fixture.ts";
import { bun, CHILD_TEST, listReceipts, SOURCE } from "../../support/fares.ts";
import { copyDirectory, describeMismatch, formatOutcome } from "./stages.js";

const { MODULE_PATH, createWriteReply } = stock;
const USER_CODE = `// Written by the user.\n${stock.PASSING_SOURCE}`;
const USER_TEST =
  'import { expect, test } from "bun:test";\n\ntest("is not committed yet", () => expect([1].length).toBe(1));\n';
const CONTRACT = stock.CONTRACT_REPLY.files[0];

const run = {
  args: "run Half --yes --min-mutation 0 --script ../script.json",
  files: bun.files,
  branch: "main",
  userFiles: { "dist/notes.txt": "Ignored, and the user's.\n" },
  script: {
    tester: [createWriteReply(CHILD_TEST, bun.formatTestFile(bun.cases.child))],
    implementer: [createWriteReply(SOURCE, bun.files[SOURCE].replace("; // child", " / 2;"))],
    refactorer: [createWriteReply(SOURCE, bun.files[SOURCE].replace("; // child", " * 0.5;"))],
  },
  /**
   * After a kill, the command may report the turn's leftover files. The user then stashes them, as
   * instructed.
   */
  async rerun(project, wasKilled) {
    const outcome = formatOutcome(await project.runJson(run.args));
    if (!wasKilled || !/unclean-start|killed-run/.test(outcome)) return outcome;
    await project.git("stash --include-untracked");
    return formatOutcome(await project.runJson(run.args));
  },
};

const pair = {
  args: "pair stock-counter --headless --refactor --green-timeout 20 --script ../script.json",
  files: stock.PROJECT_FILES,
  branch: "topic",
  userFiles: { "notes.txt": "Not committed yet.\n", [CONTRACT.path]: USER_TEST },
  script: {
    scaffold: stock.AGENT_SCRIPT.scaffold,
    contract: [createWriteReply(CONTRACT.path, USER_TEST + CONTRACT.content.replace(/.*\n/, ""))],
    attack: [stock.PASSING_EDGE_CASE],
    candidate: [createWriteReply(MODULE_PATH, stock.REFACTORED_SOURCE)],
  },
  /** Saves the user's code once there is a Red. */
  simulateUser(project) {
    const isDue =
      project.exists(MODULE_PATH) &&
      project.read(MODULE_PATH) === stock.STUB_SOURCE &&
      listReceipts(project).length > 0;
    if (isDue) project.write({ [MODULE_PATH]: USER_CODE });
    return isDue && { [MODULE_PATH]: USER_CODE };
  },
  // A finished feature cannot be resumed.
  rerun: async (project) =>
    project.exists(PAIR_HISTORY_PATH) ? "0" : formatOutcome(await project.runJson(pair.args)),
};

export async function* generateAgentStages(sandbox, only) {
  for (const [name, agentCase] of Object.entries({ run, pair }).filter(([name]) =>
    only.test(name),
  )) {
    const { args, files, branch, script, simulateUser, rerun } = agentCase;
    const [projectParent, backupDirectory] = [
      `${sandbox.sandboxRoot}/parent`,
      `${sandbox.sandboxRoot}/backup`,
    ];
    fs.rmSync(projectParent, { recursive: true, force: true });
    const project = await sandbox.createProject(files, { name: "parent/project", branch });
    project.write({ ...agentCase.userFiles, "../script.json": script });
    const main = await project.git("rev-parse main");
    copyDirectory(projectParent, backupDirectory);
    let userFiles = {};
    const reset = () => {
      copyDirectory(backupDirectory, projectParent);
      userFiles = { ...agentCase.userFiles };
    };
    async function runWithUser(work) {
      const timer = setInterval(() => Object.assign(userFiles, simulateUser?.(project)), 20);
      return work.finally(() => clearInterval(timer));
    }
    const listCandidatePaths = (file) => [
      file,
      ...project.list(".rgr/evidence").filter((backupPath) => backupPath.endsWith(`/${file}.kept`)),
    ];
    const findLostFiles = () =>
      Object.keys(userFiles).filter(
        (file) =>
          !listCandidatePaths(file).some(
            (candidatePath) =>
              project.exists(candidatePath) &&
              project.read(candidatePath).includes(userFiles[file]),
          ),
      );

    /** Returns the problems found after an interrupted run. */
    async function findProblems(wasKilled = true) {
      for (const file of listReceipts(project)) JSON.parse(project.read(file));
      const lostImmediately = findLostFiles();
      const status = await project.runJson("status");
      const secondOutcome = await runWithUser(rerun(project, wasKilled));
      return [
        status.exit === 2 && `status: ${formatOutcome(status)}`,
        describeMismatch("files lost after the fault", String(lostImmediately), ""),
        describeMismatch("the same command", secondOutcome, "0"),
        describeMismatch("files lost after the rerun", String(findLostFiles()), ""),
        describeMismatch("main", await project.git("rev-parse main"), main),
        describeMismatch(
          "verify at the end",
          formatOutcome(await project.runJson("verify --replay")),
          "0",
        ),
      ];
    }
    reset();
    const started = performance.now();
    await runWithUser(project.expectPass(args));
    yield {
      name,
      args,
      project,
      projectParent,
      milliseconds: performance.now() - started,
      findProblems,
      reset,
      runWithUser,
    };
  }
}
