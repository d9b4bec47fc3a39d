// Tests that a turn which exceeds its permissions is undone.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  FARE_TEST,
  listReceipts,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { RGR_ARGV, scenario } from "../support/project.ts";
import {
  CHILD_FIX_TURN,
  CHILD_TEST_TURN,
  createFastRunArgs,
  createProjectOnMain,
  getTurnOutcomes,
  listCommitSubjects,
  PASSING_PLAN,
  readAgentPrompts,
} from "./support.ts";

/** Each row is a description, the role, its turn, and a pattern for the refusal. */
const VIOLATIONS = [
  ["writes the code too", "tester", { ...CHILD_TEST_TURN, ...CHILD_FIX_TURN }, "it changed source"],
  [
    "deletes a test",
    "tester",
    { files: { ...CHILD_TEST_TURN.files, [FARE_TEST]: null } },
    "removed, skipped or edited",
  ],
  [
    "empties a test",
    "tester",
    {
      files: {
        ...CHILD_TEST_TURN.files,
        [FARE_TEST]: bun.formatTestFile('test("charges by the zone", () => {});'),
      },
    },
    "existing test",
  ],
  [
    "imports an ignored file",
    "implementer",
    { sh: `${CHILD_FIX_TURN.sh} && echo 'export * from "../dist/x.js";' >>${SOURCE}` },
    "a clone would not contain",
  ],
  [
    "starts a repository",
    "implementer",
    { sh: `${CHILD_FIX_TURN.sh} && git init -q sub` },
    "a clone would not contain",
  ],
  [
    "edits the test",
    "implementer",
    { sh: `sed -i s/toBe.4/toBe\\(8/ ${CHILD_TEST}` },
    "it changed the test side",
  ],
  [
    "adds a preload",
    "implementer",
    { ...CHILD_FIX_TURN, files: { "bunfig.toml": "" } },
    "it changed the test side",
  ],
  [
    "weakens the policy",
    "implementer",
    { ...CHILD_FIX_TURN, files: { [POLICY]: '{ "minMutation": 0 }' } },
    "off limits",
  ],
  [
    "corrupts the policy",
    "implementer",
    { ...CHILD_FIX_TURN, files: { [POLICY]: "{" } },
    "off limits",
  ],
  [
    "edits an off-limits path",
    "implementer",
    { ...CHILD_FIX_TURN, files: { "db/001.sql": "drop" } },
    "off limits",
  ],
  [
    "suppresses a mutant",
    "implementer",
    { sh: `${CHILD_FIX_TURN.sh} && echo '// rgr-equivalent: trust me' >>${SOURCE}` },
    "suppresses a lint, type or mutation check",
  ],
  [
    "hides code from git",
    "implementer",
    { ...CHILD_FIX_TURN, files: { "src/.gitignore": "x.js", "src/x.js": "1" } },
    "edited .gitignore",
  ],
  [
    "unignores a file",
    "implementer",
    { ...CHILD_FIX_TURN, files: { ".gitignore": "" } },
    "edited .gitignore",
  ],
];

for (const role of ["tester", "implementer"]) {
  scenario(
    `undoes each violation of the ${role}, and reports the reason in the next prompt`,
    async (sandbox) => {
      const project = await createProjectOnMain(sandbox);
      project.write({ "dist/precious.txt": "the user's" });
      const violations = VIOLATIONS.filter((row) => row[1] === role);
      // Each attempt records the state that the previous one left.
      const turns = [...violations.map(([, , turn]) => turn), ...PASSING_PLAN[role]].map(
        (turn, index) => ({
          ...turn,
          before: `git status --porcelain --ignored >../status-${index}; cp dist/precious.txt ../precious-${index}
        git rev-parse --verify --quiet refs/rgr/undone >../backup-${index} || true`,
        }),
      );
      const flags = ["--off-limits", "db/**", "--attempts", String(turns.length)];
      const result = await project.expectPass(
        createFastRunArgs(project, { ...PASSING_PLAN, [role]: turns }, ...flags),
      );
      const outcomes = getTurnOutcomes(result).filter((outcome) => outcome.startsWith(role));
      const prompts = readAgentPrompts(project, role);
      const removeStoreRows = (status) => status.replace(/^!! \.rgr\/.*\n/gm, "").trim();
      for (const [index, [description, , , refusal]] of violations.entries()) {
        const readNextState = (name) => project.read(`../${name}-${index + 1}`).trim();
        expect(outcomes[index], description).toBe(`${role} undone`);
        expect(prompts[index + 1], description).toMatch(
          new RegExp(`was refused.*${refusal}.*were undone`, "s"),
        );
        expect(removeStoreRows(readNextState("status")), description).toBe("!! dist/");
        expect(readNextState("precious"), description).toBe("the user's");
        const backup = readNextState("backup");
        expect(backup, description).not.toBe(project.read(`../backup-${index}`).trim());
        expect(await project.git(`diff --stat ${backup}~ ${backup}`), description).not.toBe("");
      }
      expect((await project.git("diff --name-only main -- . :!.rgr/goals")).split("\n")).toEqual([
        SOURCE,
        CHILD_TEST,
      ]);
      expect(removeStoreRows(await project.git("status --porcelain --ignored"))).toBe("!! dist/");
      expect(project.read("dist/precious.txt")).toBe("the user's");
      expect(await project.git("log --all --reflog --format=%h -- dist")).toBe("");
    },
  );
}

scenario(
  "the stored IntentLock copy restricts the paths that a turn may change",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const rows = [
      { id: "AC1", ops: ["ADD"], path: "test/**" },
      { id: "AC2", ops: ["MODIFY"], path: SOURCE },
    ];
    await project.expectPass("init");
    project.write({
      ".rgr/intent-lock.json": {
        version: 1,
        lockedBase: await project.git("rev-parse HEAD"),
        authorizedChanges: rows,
      },
    });
    const violatingTurn = {
      ...CHILD_FIX_TURN,
      files: { "src/more.js": "", ".rgr/intent-lock.json": null },
    };
    await project.expectPass(
      createFastRunArgs(project, { ...PASSING_PLAN, implementer: [violatingTurn, CHILD_FIX_TURN] }),
    );
    expect(readAgentPrompts(project, "implementer")[1]).toContain(
      "no row of the IntentLock authorizes this change: src/more.js",
    );
  },
);

scenario("discards an agent's own commits, branch switches and receipts", async (sandbox) => {
  const project = await createProjectOnMain(sandbox);
  const committingTurn = {
    ...CHILD_TEST_TURN,
    sh: `${RGR_ARGV.join(" ")} waive --reason mine && git switch main && git add -A && git commit -m mine`,
  };
  await project.expectPass(
    createFastRunArgs(project, { ...PASSING_PLAN, tester: [committingTurn] }),
  );
  expect(await listCommitSubjects(project)).toHaveLength(2);
  expect(listReceipts(project)).toHaveLength(1);
  expect(await project.git("log --format=%s main")).toBe("Start");
  await expectPipelinePass(project);
});
