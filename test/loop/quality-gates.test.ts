import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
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
  NIGHT_FIX_TURN,
  NIGHT_TEST_TURN,
  PASSING_PLAN,
  readAgentPrompts,
} from "./support.ts";

const LINT = "! grep -rn TODO src test";
const UNTESTED_BRANCH_TURN = {
  sh: `sed -i 's|fare(zones); // child|zones > 9 ? 9 : fare(zones) / 2; // child|' ${SOURCE}`,
};
const createTestTurn = (...rows) => ({
  files: {
    [CHILD_TEST]: bun.formatTestFile(
      [
        bun.cases.child,
        ...rows.map(([zones, fare]) =>
          bun.formatTest(`${zones} zones`, `childFare(${zones})`, fare),
        ),
      ].join("\n"),
    ),
  },
});

scenario(
  "sends surviving mutants to the tester until the mutation score is reached",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const plan = {
      tester: [CHILD_TEST_TURN],
      implementer: [UNTESTED_BRANCH_TURN],
      mutation: [createTestTurn([2, 2]), createTestTurn([10, 9], [9, 9])],
    };
    const result = await project.expectPass(createRunArgs(project, plan, "--min-mutation", "80"));
    expect(getTurnOutcomes(result).slice(-2)).toEqual(["tester refused", "tester accepted"]);
    expect(readAgentPrompts(project, "mutation")[0]).toMatch(/src.fares.js:6.*\+ .*false \? 9/s);
    expect(result.tasks[0].mutationScore).toBeGreaterThanOrEqual(80);
    await expectPipelinePass(project, "--min-mutation 80");
  },
);

scenario("a score that stays low blocks the task", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const { tasks } = await project.expectRefusal(
    createRunArgs(
      project,
      { tester: [CHILD_TEST_TURN], implementer: [UNTESTED_BRANCH_TURN] },
      "--attempts",
      "1",
    ),
    "task-open",
  );
  expect(tasks[0].reason).toMatch(/the minimum is 95%/);
});

scenario("a failing test at the mutation gate opens a cycle", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const fixingTurn = { sh: `sed -i 's|zones > 9 ? 9 : ||' ${SOURCE}` };
  const plan = {
    tester: [CHILD_TEST_TURN],
    implementer: [UNTESTED_BRANCH_TURN, fixingTurn],
    mutation: [createTestTurn([20, 20])],
  };
  expect((await project.expectPass(createRunArgs(project, plan))).tasks).toMatchObject([
    { cycles: 2, mutationScore: 100 },
  ]);
  await expectPipelinePass(project);
});

scenario("the project's lint must pass, in the tests and in the source", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, {
    "package.json": createManifest({ scripts: { lint: LINT } }),
  });
  const plan = {
    tester: [{ ...CHILD_TEST_TURN, sh: `echo '// TODO' >>${CHILD_TEST}` }],
    implementer: [{ sh: `${CHILD_FIX_TURN.sh} && echo '// TODO' >>${SOURCE}` }],
    lint: [CHILD_TEST, SOURCE].map((file) => ({ sh: `sed -i /TODO/d ${file}` })),
  };
  expect(
    getTurnOutcomes(await project.expectPass(createFastRunArgs(project, plan))).slice(-2),
  ).toEqual(["tester accepted", "refactorer accepted"]);
  await expectPipelinePass(project);
});

scenario("a type check that is not fixed blocks the task", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, {
    [POLICY]: { typecheck: "! grep -Hn '/ 2' src/*" },
  });
  const { tasks } = await project.expectRefusal(
    createRunArgs(project, PASSING_PLAN, "--attempts", "1"),
    "task-open",
  );
  expect(tasks[0].reason).toContain("refactorer ran out of attempts");
  expect(readAgentPrompts(project, "lint")[0]).toContain(`${SOURCE}:6`);
});

scenario("reports an already failing check before the first turn", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { [POLICY]: { lint: "false" } });
  await project.expectCannotJudge(createRunArgs(project, PASSING_PLAN), "fails-at-start");
  expect(readAgentPrompts(project, "tester")).toEqual([]);
});

scenario(
  "the lint cannot be disabled through its script, the manifest or a new config",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, {
      "package.json": createManifest({ scripts: { lint: "sh tools/lint.sh" } }),
      "tools/lint.sh": LINT,
    });
    const violatingTurns = [
      "echo true >tools/lint.sh",
      "sed -i s/sh.tools/true\\ / package.json",
      "echo src >.eslintignore",
    ].map((sh) => ({ sh: `${CHILD_FIX_TURN.sh} && ${sh}` }));
    const plan = { ...PASSING_PLAN, implementer: [...violatingTurns, CHILD_FIX_TURN] };
    const result = await project.expectPass(createFastRunArgs(project, plan, "--attempts", "4"));
    expect(getTurnOutcomes(result).slice(1, 5)).toEqual([
      ...Array(3).fill("implementer undone"),
      "implementer accepted",
    ]);
  },
);

scenario(
  "code that the mutation gate blocked is still measured with the next task on its branch",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    await project.expectRefusal(
      createRunArgs(
        project,
        { tester: [CHILD_TEST_TURN], implementer: [UNTESTED_BRANCH_TURN] },
        "--attempts",
        "1",
      ),
      "task-open",
    );
    const next = createRunArgs(
      project,
      { tester: [NIGHT_TEST_TURN], implementer: [NIGHT_FIX_TURN] },
      "--attempts",
      "1",
    ).with(1, "Nights");
    expect((await project.expectRefusal(next, "task-open")).tasks[0].reason).toContain(
      "the minimum is 95%",
    );
  },
);
