import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  FARE_TEST,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import {
  CHILD_FIX_TURN,
  CHILD_TEST_TURN,
  createFastRunArgs,
  createProjectOnMain,
  createRunArgs,
  getTurnOutcomes,
  listCommitSubjects,
  NIGHT_FIX_TURN,
  NIGHT_TEST_TURN,
  PASSING_PLAN,
  readAgentPrompts,
} from "./support.ts";

const REFACTOR_TURN = {
  sh: `sed -i 's| // child||' ${SOURCE}`,
  say: "LESSON: no trailing comments",
};
const CYCLE_OUTCOMES = ["tester accepted", "implementer accepted"];
const expectOpenTask = (project, plan, ...extraArgs) =>
  project.expectRefusal(createFastRunArgs(project, plan, ...extraArgs), "task-open");

scenario(
  "runs the three roles until the tester adds no test, and the branch passes CI verification",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, {
      [POLICY]: { rules: ["Fares are whole numbers"] },
    });
    project.write({ "../config.json": { roles: { implementer: { prompt: "Be brief" } } } });
    const plan = {
      tester: [CHILD_TEST_TURN, NIGHT_TEST_TURN],
      implementer: [{ ...CHILD_FIX_TURN, exit: 3 }, NIGHT_FIX_TURN],
      refactorer: [REFACTOR_TURN],
    };
    const result = await project.expectPass(
      createRunArgs(project, plan, "--config", "../config.json"),
    );
    expect(getTurnOutcomes(result)).toEqual([
      ...CYCLE_OUTCOMES,
      "refactorer accepted",
      ...CYCLE_OUTCOMES,
      "refactorer declined",
      "tester declined",
    ]);
    expect(result.tasks).toMatchObject([
      { state: "done", cycles: 2, tests: 2, mutationScore: 100 },
    ]);
    expect(await project.git("branch --show-current")).toBe("rgr/children-pay-half");
    expect((await listCommitSubjects(project)).map((subject) => subject.split(":")[0])).toEqual([
      "Red",
      "Green",
      "Refactor",
      "Red",
      "Green",
    ]);
    expect(await project.git("status --porcelain")).toBe("");
    const [first, second] = readAgentPrompts(project, "implementer");
    for (const text of ["Children pay half", "Fares are whole numbers", "Be brief", "Expected: 4"])
      expect(first).toContain(text);
    expect(second).toMatch(/Green: children pay half.*no trailing comments/s);
    expect(readAgentPrompts(project, "tester").join()).not.toContain("Be brief");
    expect((await expectPipelinePass(project)).replayed).toEqual(["001", "002"]);
  },
);

scenario("--cycles, --branch and --commit task", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const plan = { ...PASSING_PLAN, tester: [CHILD_TEST_TURN, NIGHT_TEST_TURN] };
  await project.expectPass(
    createFastRunArgs(
      project,
      plan,
      "--cycles",
      "1",
      "--branch",
      "half",
      "--commit",
      "task",
      "--",
      "bun",
      "test",
    ),
  );
  expect(await project.git("branch --show-current")).toBe("half");
  expect(await listCommitSubjects(project)).toEqual(["Children pay half"]);
  await expectPipelinePass(project);
});

scenario("an agent's message and exit code are not evidence", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const { tasks } = await expectOpenTask(project, { tester: [{ say: "DONE. All tests pass." }] });
  expect(tasks).toMatchObject([
    { state: "BLOCKED", cycles: 0, turns: [{ claim: "DONE. All tests pass." }] },
  ]);
  const { stdout } = await project.runText(
    createFastRunArgs(
      project,
      { tester: [CHILD_TEST_TURN], implementer: [{ say: "Green!\u001b[2J" }] },
      "--attempts",
      "1",
    ),
  );
  expect(stdout).toMatch(
    /Measured.*0 cycles proved 0 tests.*Agent claims \(not verified\).*Green!\\u001b/s,
  );
});

scenario("an agent crash is a failed attempt, not a declined turn", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const crash = { say: "out of credit", exit: 1 };
  const { tasks } = await expectOpenTask(
    project,
    { ...PASSING_PLAN, tester: [CHILD_TEST_TURN, crash, crash] },
    "--attempts",
    "2",
  );
  expect(tasks[0].reason).toMatch(/tester ran out of attempts.*out of credit/);
});

scenario(
  "refuses a passing test and a regression, and keeps their changes for the next attempt",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const passing = {
      files: {
        [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "childFare(0)", 0)),
      },
    };
    const breakingTurn = { sh: `sed -i 's|zones \\* 2|zones|' ${SOURCE}` };
    const fixingTurn = {
      sh: `sed -i 's|return zones;|return zones * 2;|' ${SOURCE} && ${CHILD_FIX_TURN.sh}`,
    };
    const result = await project.expectPass(
      createFastRunArgs(project, {
        tester: [passing, CHILD_TEST_TURN],
        implementer: [breakingTurn, fixingTurn],
      }),
    );
    expect(getTurnOutcomes(result).slice(0, 4)).toEqual([
      "tester refused",
      "tester accepted",
      "implementer refused",
      "implementer accepted",
    ]);
    expect(readAgentPrompts(project, "implementer")[1]).toMatch(
      /charges by the zone.*still in the working tree/s,
    );
    await expectPipelinePass(project);
  },
);

scenario(
  "after the last attempt, saves it on a side branch and keeps the tester's commit",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const attempts = [1, 2].map((n) => ({ sh: `echo '// try ${n}' >>${SOURCE}` }));
    const { tasks } = await expectOpenTask(
      project,
      { tester: [CHILD_TEST_TURN], implementer: attempts },
      "--attempts",
      "2",
    );
    expect(tasks).toMatchObject([
      { state: "BLOCKED", sideBranch: "rgr/children-pay-half-attempt" },
    ]);
    expect(await project.git(`show ${tasks[0].sideBranch}:${SOURCE}`)).toContain("// try 2");
    expect(await listCommitSubjects(project)).toEqual(["Red: add a failing test"]);
    expect(await project.git("status --porcelain")).toBe("");
    const resumed = await project.expectPass(
      createFastRunArgs(project, { implementer: [CHILD_FIX_TURN] }),
    );
    expect(resumed.plan.isResumed).toBe(true);
    expect(getTurnOutcomes(resumed)[0]).toBe("implementer accepted");
  },
);

scenario("a refactor that breaks a test is dropped", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const result = await project.expectPass(
    createFastRunArgs(project, {
      ...PASSING_PLAN,
      refactorer: [{ sh: `sed -i 's|/ 2|/ 3|' ${SOURCE}` }],
    }),
  );
  expect(getTurnOutcomes(result)).toContain("refactorer refused");
  expect(project.read(SOURCE)).toContain("/ 2");
});

for (const state of ["BLOCKED", "DECIDE"]) {
  scenario(`${state} halts the task and grants no extra permission`, async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const haltingTurn = {
      files: { [CHILD_TEST]: "" },
      say: `I looked.\n**${state}:** round up or down?`,
    };
    const { tasks } = await expectOpenTask(project, {
      tester: [CHILD_TEST_TURN],
      implementer: [haltingTurn],
    });
    expect(tasks).toMatchObject([{ state, reason: "round up or down?", claimedBy: "implementer" }]);
    expect(project.read(CHILD_TEST)).toBe(CHILD_TEST_TURN.files[CHILD_TEST]);
    await project.expectRefusal("verify --ci", "cycle-open");
  });
}

scenario("a previous task's proof does not complete a new task", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  await project.expectPass(createFastRunArgs(project, PASSING_PLAN));
  project.append(".rgr/progress.md", "DONE\n");
  const { tasks } = await project.expectRefusal(
    createFastRunArgs(project, {}).with(1, "Dogs ride free"),
    "task-open",
  );
  expect(tasks[0].reason).toContain("nothing was proven");
});

scenario("a test that is edited in a Red must be among those that fail", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const weakeningTurn = {
    files: {
      ...CHILD_TEST_TURN.files,
      [FARE_TEST]: bun.formatTestFile(bun.formatTest("charges by the zone", "fare(0)", 0)),
    },
  };
  const { tasks } = await expectOpenTask(project, { tester: [weakeningTurn] }, "--attempts", "1");
  expect(tasks[0].reason).toContain("edited an existing test");
});

scenario("the word BLOCKED inside a summary does not halt the task", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  await project.expectPass(
    createFastRunArgs(project, {
      ...PASSING_PLAN,
      implementer: [{ ...CHILD_FIX_TURN, say: "- BLOCKED accounts pay double" }],
    }),
  );
});

scenario(
  "another task's Red does not count for this task, and a task with an appended answer is resumed",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const createTaskArgs = (task, plan) => createFastRunArgs(project, plan).with(1, task);
    await expectOpenTask(project, {
      tester: [CHILD_TEST_TURN],
      implementer: [{ say: "BLOCKED: stuck" }],
    });
    expect(
      (
        await project.expectRefusal(
          createTaskArgs("Send invoices", { implementer: [CHILD_FIX_TURN] }),
          "task-open",
        )
      ).tasks[0].cycles,
    ).toBe(0);
    await project.expectRefusal(
      createTaskArgs("Nights", {
        tester: [NIGHT_TEST_TURN, { say: "DECIDE: when?" }],
        implementer: [NIGHT_FIX_TURN],
      }),
      "task-open",
    );
    expect((await project.expectPass(createTaskArgs("Nights, from ten", {}))).tasks[0].cycles).toBe(
      1,
    );
  },
);

scenario("reports a manually edited frozen test before the first turn", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  await expectOpenTask(project, { tester: [CHILD_TEST_TURN], implementer: [{ say: "BLOCKED" }] });
  project.edit(CHILD_TEST, "toBe(4)", "toBe(5)");
  await project.commit();
  await project.expectRefusal(
    createFastRunArgs(project, PASSING_PLAN),
    `frozen-changed ${CHILD_TEST}`,
  );
});

scenario("--commit task does not squash the user's commits", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  await expectOpenTask(project, { tester: [CHILD_TEST_TURN], implementer: [{ say: "BLOCKED" }] });
  await project.commit("Mine");
  await project.expectPass(
    createFastRunArgs(project, { implementer: [CHILD_FIX_TURN] }, "--commit", "task"),
  );
  expect((await listCommitSubjects(project)).slice(1)).toEqual(["Mine", "Children pay half"]);
});

scenario(
  "a turn does not list the base again, and runs git status only after a possible change",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const trace = project.path("../trace");
    const addTraceMarker = (turn) => ({
      ...turn,
      sh: `${turn.sh ?? "true"}; echo TURN >>${trace}`,
    });
    const plan = {
      tester: [addTraceMarker(CHILD_TEST_TURN)],
      implementer: [addTraceMarker(CHILD_FIX_TURN)],
      refactorer: [addTraceMarker({})],
    };
    await project.expectPass(createFastRunArgs(project, plan), {
      env: { GIT_TRACE: trace },
    });
    const turns = project.read(trace).split("TURN\n").slice(1, 3);
    expect(turns.join()).not.toContain("ls-tree");
    // After the agent, after each run of the tests, and after each receipt.
    expect(turns.map((calls) => calls.match(/git status (?!.* -- )/g).length)).toEqual([3, 5]);
  },
);

scenario(
  "a branch that an agent names after the base's commit does not move the base",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const base = await project.git("rev-parse HEAD");
    const plan = {
      ...PASSING_PLAN,
      implementer: [{ sh: `${CHILD_FIX_TURN.sh}; git update-ref refs/heads/${base} HEAD` }],
    };
    expect((await project.expectPass(createFastRunArgs(project, plan))).tasks[0].cycles).toBe(1);
  },
);
