// Tests which base commit is chosen when HEAD is on the trusted branch.
import { expect } from "bun:test";
import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { catchRgrError, openSession } from "../support/session.ts";

const createWaiverFile = (goal, day, base) => ({
  [`.rgr/goals/${goal}/waiver-0000000${day}.json`]: {
    version: 1,
    at: `2020-01-0${day}T00:00:00.000Z`,
    base,
    reason: "tidy",
  },
});
const getBaseChoice = (project, purpose, options = {}) =>
  catchRgrError(async () => (await openSession(project, { purpose, ...options })).baseChoice);

/** Returns the base chosen for a cycle step, for `verify` and for `check`. */
async function describeBases(project, base = "main") {
  const choices = await Promise.all(
    ["cycle", "verify", "check"].map((purpose) => getBaseChoice(project, purpose, { base })),
  );
  return choices.map(({ errorCode, from, name }) => errorCode ?? `${from} ${name}`);
}

const createProjectOnMain = (sandbox) =>
  sandbox.createProject({ "README.md": "" }, { branch: "main" });

async function commitGoal(project, goal = "main", day = 1) {
  const commit = await project.git("rev-parse HEAD");
  project.write(createWaiverFile(goal, day, commit));
  await project.commit();
  return commit;
}

scenario(
  "on main, uses the goal's recorded base, except that check judges only uncommitted work",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    expect(await describeBases(project)).toEqual(["head main", "base-is-head", "base-is-head"]);
    project.write({ "README.md": "Fares" });
    expect(await describeBases(project)).toEqual(["head main", "head main", "head main"]);
    const commit = await commitGoal(project);
    expect(await describeBases(project)).toEqual(["goal main", "goal main", "goal main"]);
    project.write(createWaiverFile("main", 2, commit));
    expect(await describeBases(project)).toEqual(["goal main", "goal main", "head main"]);
  },
);

scenario(
  "on a branch with no commit yet, uncommitted work is judged against main",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    await commitGoal(project, "topic");
    await project.git("switch --quiet --create topic");
    expect(await describeBases(project)).toEqual(["branch main", "goal topic", "goal topic"]);
    project.write({ "README.md": "Fares" });
    expect(await describeBases(project)).toEqual(["branch main", "branch main", "branch main"]);
  },
);

scenario(
  "on main with a remote, verify detects new work only from a new receipt",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const commit = await commitGoal(project);
    await project.git("update-ref refs/remotes/origin/main HEAD");
    project.write({ "README.md": "Fares" });
    expect(await describeBases(project, "origin/main")).toEqual([
      "head origin/main",
      "goal main",
      "head origin/main",
    ]);
    project.write(createWaiverFile("main", 2, commit));
    expect(await describeBases(project, "origin/main")).toEqual([
      "head origin/main",
      "head origin/main",
      "head origin/main",
    ]);
  },
);

scenario(
  "a verdict uses the newest goal's base, a cycle step uses the active goal's, and an IntentLock overrides both",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const [first, second] = [
      await commitGoal(project, "main", 1),
      await commitGoal(project, "fares", 2),
    ];
    await commitGoal(project, "zones", 3);
    await commitGoal(project, "fares", 4);
    const forkPoint = await project.git("rev-parse HEAD");
    expect(await getBaseChoice(project, "verify")).toEqual({
      commit: second,
      name: "fares",
      from: "goal",
      forkPoint,
    });
    expect(await getBaseChoice(project, "cycle")).toEqual({
      commit: first,
      name: "main",
      from: "goal",
      forkPoint,
    });
    await project.expectPass("init --goal-id fares");
    expect((await getBaseChoice(project, "cycle")).commit).toBe(second);
    const locked = await getBaseChoice(project, "verify", { getLockedBase: () => first });
    expect(locked).toEqual({ commit: first, name: "lockedBase", from: "lock", forkPoint });
  },
);

scenario("a waiver recorded before a goal's first Red defines the goal's base", async (sandbox) => {
  const project = await bun.createProject(sandbox, {}, { branch: "main" });
  const commit = await commitGoal(project);
  await (await bun.runChildRed(project)).commit();
  expect((await getBaseChoice(project, "verify")).commit).toBe(commit);
});

scenario(
  "reports a recorded base that is missing from the history, or shallow-clone if the clone is shallow",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const shallowClone = await project.clone("--depth=1");
    expect(await getBaseChoice(shallowClone, "verify")).toEqual({ errorCode: "shallow-clone" });
    const commit = "a".repeat(40);
    const [receipt] = Object.keys(createWaiverFile("main", 1, commit));
    for (const repository of [project, shallowClone])
      repository.write(createWaiverFile("main", 1, commit));
    expect(await getBaseChoice(project, "verify")).toEqual({
      errorCode: "missing-commit",
      commit,
      receipt,
    });
    expect(await getBaseChoice(shallowClone, "cycle")).toEqual({ errorCode: "shallow-clone" });
  },
);

scenario("without a trusted branch, records cycles but cannot give a verdict", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  await project.git("branch --move trunk");
  expect((await project.expectPass("status")).base).toMatchObject({ name: "HEAD", from: "head" });
  const commit = await commitGoal(project, "trunk");
  expect((await project.expectPass("status")).base).toEqual({
    commit,
    name: "trunk",
    from: "goal",
  });
  await project.expectCannotJudge("verify --ci", "unknown-base");
});
