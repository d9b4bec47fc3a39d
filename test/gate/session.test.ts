// Which policy a command uses, and which receipts are active.
import { expect } from "bun:test";
import { checkPolicyDiffers } from "../../src/session/session.ts";
import { bun, fixChild, listReceipts, POLICY } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

/** Returns the effective timeout and the policy notes for a cycle step, `check` and `verify`. */
async function getPolicySummaries(project) {
  const sessions = await Promise.all(
    ["cycle", "check", "verify"].map((purpose) => openSession(project, { purpose })),
  );
  return sessions.map((session) =>
    [
      session.timeoutSeconds,
      ...checkPolicyDiffers(session).map(({ message }) =>
        /uncommitted|policy on main;/.exec(message),
      ),
    ].join(" "),
  );
}

scenario(
  "a step uses the checkout's policy, verify the base's, and check the checkout's until it is committed",
  async (sandbox) => {
    const project = await sandbox.createProject({ "README.md": "" });
    await project.commit();
    expect(await getPolicySummaries(project)).toEqual(["600", "600", "600"]);
    project.write({ [POLICY]: { timeout: 5 } });
    expect(await getPolicySummaries(project)).toEqual([
      "5",
      "5 uncommitted",
      "600 policy on main;",
    ]);
    await project.commit();
    expect(await getPolicySummaries(project)).toEqual([
      "5",
      "600 policy on main;",
      "600 policy on main;",
    ]);
    project.write({ [POLICY]: { timeout: 6 } });
    expect(await getPolicySummaries(project)).toEqual([
      "6",
      "6 uncommitted",
      "600 policy on main;",
    ]);
    const session = await openSession(project, { timeout: 7 });
    expect([
      session.timeoutSeconds,
      session.classifier.getKind(POLICY),
      session.classifier.getKind("README.md"),
    ]).toEqual([7, "exempt", "other"]);
  },
);

scenario(
  "a Red pushed from main is active only on main, until its Green is pushed too",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox, {}, { branch: "main" });
    const pushToMain = async () => {
      await project.commit();
      await project.git("update-ref refs/remotes/origin/main HEAD");
    };
    const countCycles = async () =>
      (await openSession(project, { base: "origin/main" })).cycles.length;
    await pushToMain();
    expect(await countCycles()).toBe(1);
    await project.git("switch --quiet --create other");
    await project.expectPass("init --goal-id main");
    expect(await countCycles()).toBe(0);
    await project.git("switch --quiet main");
    expect((await project.expectPass("prune")).removed).toEqual([]);
    fixChild(project);
    await project.expectPass("green");
    await project.git("switch --quiet other");
    expect(await countCycles()).toBe(1);
    await project.git("switch --quiet main");
    await pushToMain();
    expect(await countCycles()).toBe(0);
    const removed = listReceipts(project);
    expect(await project.expectPass("prune")).toMatchObject({ command: "prune", removed });
  },
);

scenario(
  "loads a language whether its files are on the base or only on the branch",
  async (sandbox) => {
    const project = await sandbox.createProject({
      "a_test.go": 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n',
    });
    project.write({ "test_a.py": "def test_a():\n    assert a()\n", "README.md": "" });
    const { files } = await project.expectPass("inspect-test a_test.go test_a.py");
    expect(files.map(({ tests }) => tests.length)).toEqual([1, 1]);
  },
);
