import { expect, test } from "bun:test";
import fs from "node:fs";
import { createLinearBacklog } from "../../src/loop/backlog/linear.ts";
import { expectPipelinePass } from "../support/fares.ts";
import { startMockServer } from "../support/mock-server.ts";
import { scenario } from "../support/project.ts";
import {
  CHILD_FIX_TURN,
  CHILD_TEST_TURN,
  createProjectOnMain,
  NIGHT_TEST_TURN,
  NO_MUTATION_ARGS,
  readAgentPrompts,
  setUpMockAgent,
} from "./support.ts";

/** The first task halts with DECIDE after its Red, and the second completes. */
const PLAN = {
  tester: [NIGHT_TEST_TURN, CHILD_TEST_TURN],
  implementer: [{ say: "DECIDE: from when, @team?" }, CHILD_FIX_TURN],
};
const createBacklogArgs = (project, source, plan = PLAN, ...extraArgs) => [
  "run",
  "--backlog",
  source,
  ...setUpMockAgent(project, plan),
  ...NO_MUTATION_ARGS,
  ...extraArgs,
];
const getTaskStates = ({ tasks }) => tasks.map(({ title, state }) => `${state} ${title}`);

const TODO = `\ufeff# Fares

- [x] Charge by the zone
- [ ] Children pay half
  Round down.
  - [ ] also at night
* [ ] Dogs ride free
- [a](link)

\`\`\`
- [ ] only an example
\`\`\`

## Priority: high

1. [ ] Nights cost extra
`.replaceAll("\n", "\r\n");

scenario(
  "runs checklist tasks by priority, updates their states, and moves an unfinished task to a side branch",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, { "TODO.md": TODO });
    const checksAllItems = {
      ...NIGHT_TEST_TURN,
      sh: "cp TODO.md ../seen && sed -i 's/\\[ \\]/[x]/' TODO.md",
    };
    const result = await project.expectRefusal(
      createBacklogArgs(
        project,
        "TODO.md",
        { ...PLAN, tester: [checksAllItems, CHILD_TEST_TURN] },
        "--skip",
        "dogs",
      ),
      "task-open",
    );
    expect(getTaskStates(result)).toEqual(["DECIDE Nights cost extra", "done Children pay half"]);
    expect(project.read("../seen")).toBe(TODO.replace("1. [ ]", "1. [~]"));
    const stateComment =
      "(DECIDE: the implementer says: from when, @team?; its commits are on rgr/backlog-blocked)";
    expect(project.read("TODO.md")).toBe(
      TODO.replace("[ ] Children", "[x] Children").replace(
        "[ ] Nights cost extra",
        `[?] Nights cost extra ${stateComment}`,
      ),
    );
    expect(readAgentPrompts(project, "tester")[1]).toMatch(
      /Round down.*also at night.*Nights cost extra: DECIDE/s,
    );
    expect(await project.git("status --porcelain")).toBe("");
    expect(await project.git("diff --name-only HEAD rgr/backlog-blocked -- test")).toContain(
      "night",
    );
    await expectPipelinePass(project);
    expect(
      (await project.expectPass(createBacklogArgs(project, "TODO.md", {}, "--skip", "3"))).tasks,
    ).toEqual([]);
  },
);

scenario(
  "an untracked checklist stays untracked, and --iterations limits the tasks",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    project.write({ "TODO.md": "- [ ] Nights P2\n- [ ] Children P1\n" });
    const result = await project.expectPass(
      createBacklogArgs(
        project,
        "TODO.md",
        { tester: [CHILD_TEST_TURN], implementer: [CHILD_FIX_TURN] },
        "--iterations",
        "1",
        "--commit",
        "task",
      ),
    );
    expect(result.plan).toMatchObject({ titles: ["Children P1"], later: 1 });
    expect([project.read("TODO.md"), await project.git("status --porcelain")]).toEqual([
      "- [ ] Nights P2\n- [x] Children P1\n",
      "?? TODO.md",
    ]);
    await project.expectCannotJudge(
      createBacklogArgs(project, "none.md"),
      `unreadable-file ${project.path("none.md")}`,
    );
  },
);

scenario("lists and updates GitHub issues through gh", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const createIssue = (number, title, ...labels) => ({
    number,
    title,
    body: "",
    labels: labels.map((name) => ({ name })),
  });
  project.write({
    "../issues.json": [
      createIssue(9, "Nights", "P1"),
      createIssue(4, "Children"),
      createIssue(2, "Stuck", "rgr:blocked"),
      createIssue(3, "Dogs"),
    ],
    "../bin/gh": `#!/bin/sh\necho "$1 $2 $3 $4 $5" | head -1 >>${sandbox.sandboxRoot}/calls\n[ "$2" != list ] || cat ${sandbox.sandboxRoot}/issues.json\n`,
  });
  fs.chmodSync(project.path("../bin/gh"), 0o755);
  const env = { PATH: `${sandbox.sandboxRoot}/bin:${project.env.PATH}` };
  expect(
    getTaskStates(
      await project.expectRefusal(
        createBacklogArgs(project, "github:ready", PLAN, "--skip", "#3"),
        "task-open",
        { env },
      ),
    ),
  ).toEqual(["DECIDE Nights", "done Children"]);
  expect(project.read("../calls").match(/^issue (?!list).*\S/gm)).toEqual([
    "issue edit 9 --add-label=rgr:in-progress",
    "issue edit 9 --add-label=rgr:decide --remove-label=rgr:in-progress",
    "issue comment 9 --body=rgr run: DECIDE",
    "issue edit 4 --add-label=rgr:in-progress",
    "issue edit 4 --remove-label=rgr:in-progress",
    "issue close 4 --comment=rgr run: done",
  ]);
  project.write({ "../bin/gh": "#!/bin/sh\necho 'not logged in' >&2; exit 4\n" });
  await project.expectCannotJudge(createBacklogArgs(project, "github"), "backlog-failed", { env });
});

scenario("paginates a Linear team's issues and updates their states", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const pages = {
    first: { identifier: "ENG-1", title: "Children", priority: 0 },
    next: { identifier: "ENG-2", title: "Nights", priority: 2 },
  };
  const { url, requests } = await startMockServer(
    ({ url: path, headers, body: { query, variables } }) => {
      if (path !== "/graphql" || headers.authorization !== "lin_key") return { status: 401 };
      const stateTypes = variables.team === "ENG" ? ["started", "completed"] : [];
      if (query.includes("workflowStates"))
        return {
          data: {
            workflowStates: { nodes: stateTypes.map((type) => ({ id: type, type, position: 0 })) },
          },
        };
      const pageInfo = { hasNextPage: !variables.after, endCursor: "next" };
      return {
        data: query.includes("issues(")
          ? { issues: { nodes: [pages[variables.after ?? "first"]], pageInfo } }
          : { done: { success: true } },
      };
    },
  );
  const env = { LINEAR_API_URL: url, LINEAR_API_KEY: "lin_key" };
  expect(
    getTaskStates(
      await project.expectRefusal(createBacklogArgs(project, "linear:eng"), "task-open", { env }),
    ),
  ).toEqual(["DECIDE Nights", "done Children"]);
  const changes = requests
    .filter(({ body }) => body.query.startsWith("mutation"))
    .map(({ body: { variables } }) => variables);
  expect(changes.map(({ id, state = "comment" }) => `${id} ${state}`)).toEqual([
    "ENG-2 started",
    "ENG-2 comment",
    "ENG-1 started",
    "ENG-1 completed",
    "ENG-1 comment",
  ]);
  expect(changes[1].body).toMatch(/```text\n.*@team.*\n```/);
  await project.expectCannotJudge(createBacklogArgs(project, "linear:OPS"), "backlog-failed", {
    env,
  });
  await project.expectCannotJudge(createBacklogArgs(project, "linear:ENG"), "no-token", {
    env: { LINEAR_API_URL: url },
  });
});

scenario("a blocked task preserves the user's commits and new checklist items", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { "TODO.md": "- [ ] Nights\n" });
  const crashingPlan = { tester: [NIGHT_TEST_TURN], implementer: [{ exit: 1 }] };
  await project.expectRefusal(
    createBacklogArgs(project, "TODO.md", crashingPlan, "--attempts", "1"),
    "task-open",
  );
  expect(project.read("TODO.md")).toBe("- [~] Nights\n");
  project.write({ "NOTES.md": "mine" });
  await project.commit("Mine");
  project.append("TODO.md", "- [ ] Children\n");
  expect(
    getTaskStates(await project.expectRefusal(createBacklogArgs(project, "TODO.md"), "task-open")),
  ).toEqual(["DECIDE Nights"]);
  expect([project.read("NOTES.md"), project.read("TODO.md")]).toEqual([
    "mine",
    expect.stringMatching(/^- \[\?\] Nights.*\n- \[ \] Children\n$/),
  ]);
});

scenario(
  "an uncommitted checklist item is preserved when a task is moved to a side branch",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, { "TODO.md": "- [ ] Nights\n" });
    project.append("TODO.md", "- [ ] Children\n");
    expect(
      getTaskStates(
        await project.expectRefusal(createBacklogArgs(project, "TODO.md"), "task-open"),
      ),
    ).toEqual(["DECIDE Nights", "done Children"]);
    expect(project.read("TODO.md")).toEndWith("- [x] Children\n");
  },
);

test.each([
  ["started", ["ENG-1"]],
  ["completed", []],
  ["canceled", []],
])("an interrupted Linear issue in state %s yields the tasks %j", async (type, ids) => {
  const issue = { identifier: "ENG-1", title: "Children", state: { type } };
  const workflowStates = { nodes: [{ id: "s", type: "started", position: 0 }] };
  const { url } = await startMockServer(() => ({
    data: { issue, workflowStates, issues: { nodes: [] } },
  }));
  const tasks = await createLinearBacklog(
    "ENG",
    { LINEAR_API_URL: url, LINEAR_API_KEY: "lin_key" },
    "ENG-1",
  ).listTasks();
  expect(tasks.map(({ id }) => id)).toEqual(ids);
});

scenario(
  "prints a DECIDE question once, and keeps the rest of the agent's message",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, { "TODO.md": "- [ ] Nights\n- [ ] Dogs\n" });
    const longQuestion = `${"which of these, ".repeat(30)}how big?`;
    const plan = {
      tester: [{ say: "I looked around.\nDECIDE: from when?" }, { say: `DECIDE: ${longQuestion}` }],
    };
    const { stdout } = await project.runText(createBacklogArgs(project, "TODO.md", plan));
    expect(stdout).toMatch(
      /says: from when\?.*says: which of these.*Agent claims \(not verified\)\n {2}- tester: I looked around\.\n$/s,
    );
  },
);
