// Sends SIGKILL at the start and end of a run, when there is no open turn for the next run to undo.
import { expect } from "bun:test";
import fs from "node:fs";
import { runUntilKilled } from "../store/run-until-killed.ts";
import { bun, expectPipelinePass, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import {
  CHILD_TEST_TURN,
  createAgentReply,
  createProjectOnMain,
  listCommitSubjects,
} from "./support.ts";

const SCRIPT = {
  tester: [createAgentReply(CHILD_TEST_TURN.files)],
  implementer: [createAgentReply({ [SOURCE]: bun.files[SOURCE].replace("; // child", " / 2;") })],
};
const RUN_FLAGS = "--yes --min-mutation 0 --script ../script.json";

async function createScriptedProject(sandbox, files = {}, name = "project") {
  const project = await createProjectOnMain(sandbox, files, { name });
  project.write({ "../script.json": SCRIPT });
  return project;
}

/** Kills rgr as soon as git has updated HEAD `updateCount` times. */
function killAfterHeadUpdates(project, args, updateCount) {
  const git = Bun.which("git");
  project.write({
    "../moves": "",
    "../bin/git": `#!/bin/sh
before=$(${git} rev-parse HEAD); ${git} "$@"; code=$?
[ "$before" = "$(${git} rev-parse HEAD)" ] || { echo >>../moves; [ $(wc -l <../moves) -ne ${updateCount} ] || kill -9 $PPID; }
exit $code\n`,
  });
  fs.chmodSync(project.path("../bin/git"), 0o755);
  return project.runText(args, {
    isSubprocess: true,
    env: { PATH: `${project.path("../bin")}:${project.env.PATH}` },
  });
}

scenario(
  "a run that is killed between its verdict and its report is reported as done when rerun",
  async (sandbox) => {
    const project = await createScriptedProject(sandbox);
    expect((await runUntilKilled(project, `run Half ${RUN_FLAGS}`, "run-lock/")).signal).toBe(
      "SIGKILL",
    );
    expect(project.read(".rgr/progress.md")).toContain("Half: proven");
    const head = await project.git("rev-parse HEAD");
    expect((await project.expectPass(`run Half ${RUN_FLAGS} --commit task`)).tasks).toMatchObject([
      { state: "done", cycles: 1 },
    ]);
    expect(await project.git("rev-parse HEAD")).toBe(head);
  },
);

scenario(
  "a finished task's state does not apply to another task, or after a new commit",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    project.write({ "../script.json": SCRIPT });
    await project.expectPass(`run Half ${RUN_FLAGS}`);
    const finishedState = project.read(".rgr/run.json");
    await project.expectRefusal(`run Half for dogs ${RUN_FLAGS}`, "task-open");
    project.write({ ".rgr/run.json": finishedState });
    await project.commit("Mine");
    await project.expectRefusal(`run Half ${RUN_FLAGS}`, "task-open");
  },
);

for (const [source, firstUpdate] of [
  ["Half", 3],
  ["--backlog TODO.md", 4],
]) {
  scenario(
    `run ${source}: a kill at any step of the squash leaves one commit with all the work`,
    async (sandbox) => {
      const args = `run ${source} ${RUN_FLAGS} --commit task`;
      for (let updateCount = firstUpdate; ; updateCount++) {
        const project = await createScriptedProject(
          sandbox,
          { "TODO.md": "- [ ] Half\n" },
          `killed-${updateCount}`,
        );
        if ((await killAfterHeadUpdates(project, args, updateCount)).signal !== "SIGKILL") {
          expect([updateCount > firstUpdate, await listCommitSubjects(project)]).toEqual([
            true,
            ["Half"],
          ]);
          return;
        }
        await project.expectPass(args);
        const taskSubjects = (await listCommitSubjects(project)).filter(
          (subject) => subject !== "Mark as done: Half",
        );
        expect([await project.git("status --porcelain"), taskSubjects]).toEqual(["", ["Half"]]);
        expect(project.read("TODO.md")).toContain(source === "Half" ? "[ ]" : "[x]");
        await expectPipelinePass(project);
      }
    },
  );
}

scenario(
  "a run that is killed during git init initializes the repository when rerun",
  async (sandbox) => {
    const project = sandbox.createDirectory({ name: "kata" });
    project.write({ "../script.json": { tester: [{ message: "BLOCKED: started" }] } });
    await runUntilKilled(project, `run Half ${RUN_FLAGS}`, "kata/\\.gitignore$");
    await project.expectRefusal(`run Half ${RUN_FLAGS}`, "task-open");
    expect(await project.git("show main:.gitignore")).toEndWith(".DS_Store");

    const partialProject = sandbox.createDirectory({ name: "written" });
    partialProject.write({ ".gitignore": project.read(".gitignore") });
    await partialProject.git("init --quiet --initial-branch=main");
    await partialProject.expectRefusal(`run Half ${RUN_FLAGS}`, "task-open");
  },
);
