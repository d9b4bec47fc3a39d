// Tests that no work is lost, however a run ends.
import { expect } from "bun:test";
import fs from "node:fs";
import { CHILD_TEST, expectPipelinePass, POLICY, SOURCE } from "../support/fares.ts";
import { RGR_ARGV, scenario, waitUntil } from "../support/project.ts";
import {
  CHILD_FIX_TURN,
  CHILD_TEST_TURN,
  createFastRunArgs,
  createProjectOnMain,
  createRunArgs,
  getTurnOutcomes,
  listCommitSubjects,
  PASSING_PLAN,
  readAgentPrompts,
  setUpMockAgent,
  TASK,
} from "./support.ts";

async function startHangingRun(project, setupCommand = "true") {
  const pid = project.path("../pid");
  const hangingTurn = {
    sh: `echo '// half' >>${SOURCE}; ${setupCommand}; echo $$ >${pid}; exec sleep 60`,
  };
  const started = project.spawn([
    ...RGR_ARGV,
    ...createRunArgs(project, { tester: [CHILD_TEST_TURN], implementer: [hangingTurn] }),
  ]);
  await waitUntil(() => project.exists(pid) && project.read(pid));
  return { ...started, sleepPid: Number(project.read(pid)) };
}

const isRunning = (pid) =>
  fs.existsSync(`/proc/${pid}`) && !fs.readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");

scenario("with no terminal and no --yes it shows the plan and changes nothing", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const { exit, stderr, verdict } = await project.runJson(
    createRunArgs(project, PASSING_PLAN).filter((arg) => arg !== "--yes"),
  );
  expect({ exit, next: verdict.findings[0].next }).toEqual({ exit: 2, next: "--yes" });
  expect(stderr).toMatch(
    /The plan.*Children pay half.*rgr.children-pay-half.*mutation score of 95%/s,
  );
  expect([await project.git("status --porcelain --ignored"), await project.git("branch")]).toEqual([
    "",
    "* main",
  ]);
});

scenario(
  "in a terminal it asks for confirmation and offers to draft AGENTS.md",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const runInTerminal = (input) => {
      const args = [
        ...RGR_ARGV,
        ...createFastRunArgs(project, PASSING_PLAN).filter((arg) => arg !== "--yes"),
      ];
      return project.run(["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...args], {
        input,
      });
    };
    expect((await runInTerminal("n\n")).stdout).toContain("was not approved");
    expect((await runInTerminal("y\ny\n")).stdout).toContain("1 cycle proved 1 test");
    expect(await project.git("show HEAD:AGENTS.md")).toContain("Tests: `bun test`");
  },
);

scenario(
  "resets the trusted branch after an agent moves it, and handles an existing branch named rgr",
  async (sandbox) => {
    const origin = await createProjectOnMain(sandbox);
    await origin.git("branch --move trunk");
    await origin.git("clone --quiet . ../work");
    const project = origin.openSibling("work");
    await project.git("branch rgr");
    const start = await project.git("rev-parse trunk");
    const movesTrunk = { sh: `${CHILD_FIX_TURN.sh}; git branch --force trunk HEAD` };
    const { plan } = await project.expectPass(
      createFastRunArgs(project, { ...PASSING_PLAN, implementer: [movesTrunk] }),
    );
    expect([plan.branch, await project.git("rev-parse trunk")]).toEqual([
      "rgr-children-pay-half",
      start,
    ]);
  },
);

scenario("it starts only on a clean tree", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  project.write({ "notes.txt": "mine" });
  await project.expectCannotJudge(
    createFastRunArgs(project, PASSING_PLAN),
    "unclean-start notes.txt",
  );
  expect(project.read("notes.txt")).toBe("mine");
});

scenario(
  "Ctrl-C terminates the agent and backs up its changes, a concurrent run is locked out, and the next run resumes",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const { child, done, sleepPid } = await startHangingRun(project);
    await project.expectCannotJudge(createFastRunArgs(project, PASSING_PLAN), "store-busy");
    child.kill("SIGINT");
    expect((await done).exit).toBe(130);
    await waitUntil(() => !isRunning(sleepPid));
    expect(await project.git("status --porcelain")).toBe("");
    expect(await project.git(`show refs/rgr/undone:${SOURCE}`)).toContain("// half");
    expect(
      getTurnOutcomes(
        await project.expectPass(createFastRunArgs(project, { implementer: [CHILD_FIX_TURN] })),
      )[0],
    ).toBe("implementer accepted");
    await expectPipelinePass(project);
  },
);

scenario(
  "after a kill, the next run reports the leftover process, commits and changes, then resumes",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const { child, done, sleepPid } = await startHangingRun(project, "git commit -qam unjudged");
    child.kill("SIGKILL");
    await done;
    for (const cause of ["is still running", "the gate has not validated"]) {
      const [{ message, next }] = (
        await project.expectCannotJudge(createFastRunArgs(project, PASSING_PLAN), "killed-run")
      ).findings;
      expect(message).toContain(cause);
      await project.run(["bash", "-c", next]);
      await waitUntil(() => !isRunning(sleepPid));
    }
    const [finding] = (
      await project.expectCannotJudge(
        createFastRunArgs(project, PASSING_PLAN),
        `unclean-start ${SOURCE}`,
      )
    ).findings;
    expect(finding.message).toContain("was killed");
    await project.git(finding.next.slice("git ".length));
    expect(
      (await project.expectPass(createFastRunArgs(project, { implementer: [CHILD_FIX_TURN] })))
        .tasks[0].cycles,
    ).toBe(1);
  },
);

scenario("validates the changes of an agent that times out", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const result = await project.expectPass(
    createFastRunArgs(
      project,
      { ...PASSING_PLAN, implementer: [{ sh: `${CHILD_FIX_TURN.sh}; sleep 60` }] },
      "--timeout",
      "3",
    ),
  );
  expect(getTurnOutcomes(result)[1]).toBe("implementer accepted");
});

scenario("restores .rgr/ after an agent deletes it", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const plan = {
    tester: [{ ...CHILD_TEST_TURN, say: "LESSON: kept" }],
    implementer: [{ sh: `${CHILD_FIX_TURN.sh} && rm -r .rgr` }],
  };
  await project.expectPass(createFastRunArgs(project, plan));
  expect(project.read(".rgr/lessons.md")).toContain("kept");
  expect(await project.git("status --porcelain")).toBe("");
  await expectPipelinePass(project);
});

scenario(
  "commits without a git identity, and skips hooks that would reject a Red",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    project.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
    fs.chmodSync(project.path(".git/hooks/pre-commit"), 0o755);
    await project.git("config user.useConfigOnly true");
    await project.expectPass(createFastRunArgs(project, PASSING_PLAN), {
      env: { GIT_CONFIG_GLOBAL: "/dev/null" },
    });
    expect(await listCommitSubjects(project)).toHaveLength(2);
  },
);

scenario("API keys are passed to the agent, but not to tests or logs", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const guard = 'if (process.env.OPENAI_API_KEY) throw new Error("leak");\n';
  const tester = {
    files: { [CHILD_TEST]: guard + CHILD_TEST_TURN.files[CHILD_TEST] },
    sh: 'echo "LESSON: key $OPENAI_API_KEY"',
  };
  const { stdout, stderr, exit } = await project.runText(
    createFastRunArgs(project, { ...PASSING_PLAN, tester: [tester] }),
    {
      isSubprocess: true,
      env: { OPENAI_API_KEY: "sk-very-secret" },
    },
  );
  expect(exit).toBe(0);
  expect(readAgentPrompts(project, "implementer")[0]).toContain("key [key]");
  expect(stdout + stderr + project.list(".rgr").map((file) => project.read(file))).not.toContain(
    "very-secret",
  );
});

scenario("bad input is refused before anything changes", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { [POLICY]: {} });
  for (const args of [
    [],
    [TASK, "--focus", "lint"],
    ["--focus", "speed"],
    [TASK, "--cycles", "0"],
    [TASK, "--skip", "1"],
    [TASK, "--all"],
    ["--focus", "lint", "--severity", "high"],
    ["--focus", "coverage", "--min-mutation", "0"],
    [TASK, "--commit", "never"],
    [TASK, "--branch", "a..b"],
    [TASK, "--model", "a/b"],
    ["--backlog", "linear"],
  ])
    await project.expectCannotJudge(
      ["run", ...args, ...setUpMockAgent(project, PASSING_PLAN)],
      "usage",
    );
  await project.expectCannotJudge(["run", TASK, "--yes", "--agent", "hal"], "bad-agent");
  await project.expectCannotJudge(
    ["run", TASK, "--yes", "--model", "hal/9000"],
    "unknown-provider",
  );
  await project.expectCannotJudge(["run", TASK, "--yes", "--model", "openai/any"], "no-key");
  project.write({ [POLICY]: { rules: Array(11).fill("a rule") } });
  await project.commit();
  await project.expectCannotJudge(createFastRunArgs(project, PASSING_PLAN), `bad-policy ${POLICY}`);
  const nonRepository = sandbox.createDirectory({ name: "stranger" });
  nonRepository.write({ "code.js": "" });
  await nonRepository.expectCannotJudge(
    createFastRunArgs(nonRepository, PASSING_PLAN),
    `not-a-repository ${nonRepository.root}`,
  );
  expect([await project.git("branch"), nonRepository.exists(".git")]).toEqual(["* main", false]);
});

scenario("restores the user's ignored files, or reports them", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { ".gitignore": ".env\ndist/\nlocal.db\n" });
  project.write({ ".env": "MINE=1", "local.db": "rows", "dist/a.js": "" });
  const plan = {
    tester: [{ ...CHILD_TEST_TURN, sh: "echo THEIRS=1 >.env" }],
    implementer: [{ sh: `git clean -qfdx && ${CHILD_FIX_TURN.sh}` }],
  };
  expect(
    (await project.expectPass(createFastRunArgs(project, plan))).tasks[0].touched.sort(),
  ).toEqual([".env", "dist", "local.db"]);
  expect([project.read(".env"), project.read("local.db")]).toEqual(["MINE=1", "rows"]);
});

scenario("a value of .env that an agent copies is not committed or logged", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { ".gitignore": ".env\n" });
  project.write({ ".env": "DB_PASSWORD=DUMMY_password\n" });
  const tester = [{ ...CHILD_TEST_TURN, sh: "tee test/copy.txt <.env" }, CHILD_TEST_TURN];
  await project.expectPass(createFastRunArgs(project, { ...PASSING_PLAN, tester }));
  const storeText = project
    .list(".rgr")
    .map((file) => project.read(file))
    .join();
  expect(storeText).toContain("DB_PASSWORD=[key]");
  expect(storeText + (await project.git("log --all --reflog --patch"))).not.toContain("DUMMY");
});

scenario("an API key that an agent writes to a file is never committed", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const plan = {
    ...PASSING_PLAN,
    implementer: [
      { sh: `${CHILD_FIX_TURN.sh} && echo "// $OPENAI_API_KEY" >>${SOURCE}` },
      CHILD_FIX_TURN,
    ],
  };
  await project.expectPass(createFastRunArgs(project, plan), {
    isSubprocess: true,
    env: { OPENAI_API_KEY: "sk-very-secret" },
  });
  expect(await project.git("log --all --reflog --patch")).not.toContain("very-secret");
});

scenario(
  "restores an edited .env, regardless of how many ignored files sort before it",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, {
      ".gitignore": ".env\n*.log\n",
      "web/README.md": "",
    });
    project.write({
      "web/.env": "MINE=1",
      ...Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`${index}.log`, ""])),
    });
    await project.expectRefusal(
      createFastRunArgs(project, {
        tester: [{ sh: "echo THEIRS=1 >web/.env", say: "BLOCKED: no" }],
      }),
      "task-open",
    );
    expect(project.read("web/.env")).toBe("MINE=1");
  },
);

scenario("--branch rejects an existing branch that points to another commit", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { "TODO.md": "- [ ] Children\n" });
  await project.git("switch --quiet --create earlier");
  project.write({ "TODO.md": "- [x] Children\n" });
  await project.commit();
  await project.git("switch --quiet main");
  const createArgs = (branch) => [
    "run",
    "--backlog",
    "TODO.md",
    "--branch",
    branch,
    ...setUpMockAgent(project, {}),
  ];
  expect(
    (await project.expectCannotJudge(createArgs("earlier"), "usage")).findings[0].message,
  ).toContain("switch to it first");
  await project.git("branch here");
  await project.expectRefusal(createArgs("here"), "task-open");
});
