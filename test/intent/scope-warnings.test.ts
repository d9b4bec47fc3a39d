// Tests the scope warnings of `intent show`, the local lock copy and the hook.
import { expect } from "bun:test";
import { bun, SOURCE } from "../support/fares.ts";
import { getWriteDenial } from "../support/hook.ts";
import { scenario } from "../support/project.ts";
import { createLockProof, createLockRow, writeLock } from "./lock-fixtures.ts";

const formatLockIntentCommand = ({ file, hash }) =>
  `lock-intent --intent-lock ${file} --expect-sha256 ${hash}`;
const getOperations = ({ notes }) => notes.map(({ path, detail }) => `${detail} ${path}`).sort();

scenario("show returns every part of a lock, and omits non-string text fields", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const parts = {
    request: "Children pay half",
    doesNotCount: [{ id: "N-1", text: "a discount code" }],
    stopAndAsk: [{ id: "S-1", text: "a new zone" }],
    mostHarmfulReading: "Halve every fare",
    proofs: [createLockProof("P-1", "true", "D-1")],
  };
  const requirements = [{ id: "D-1", text: "halved" }];
  const { file, hash } = await writeLock(project, { ...parts, requiredChanges: requirements });
  expect(await project.expectPass(`intent show ${file}`)).toMatchObject({
    command: "intent show",
    notes: [],
    lock: { ...parts, requirements, sha256: hash, signers: [], changes: 0 },
  });
  await writeLock(project, { request: { ticket: 7 } });
  const { lock, notes } = await sandbox
    .createDirectory({ name: "elsewhere" })
    .expectPass(`intent show ${file}`);
  expect([lock.request, lock.mostHarmfulReading, lock.changes, notes]).toEqual([
    "",
    "",
    undefined,
    [],
  ]);
});

scenario(
  "a lock whose base is not an ancestor is shown without a diff, is not saved, and its old copy denies nothing",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.commit();
    const lock = await writeLock(project, { lockedBase: await project.git("rev-parse HEAD") });
    const expectedResult = {
      command: "lock-intent",
      file: ".rgr/intent-lock.json",
      sha256: lock.hash,
      notes: [],
    };
    expect(await project.expectPass(formatLockIntentCommand(lock))).toMatchObject(expectedResult);
    await project.git("switch --quiet --create other main");
    project.write({ "notes.md": "" });
    const shown = await project.expectPass("intent show");
    expect([shown.lock.changes, shown.notes.map(({ code }) => code)]).toEqual([
      undefined,
      ["lock-elsewhere"],
    ]);
    expect((await project.expectPass("status")).notes).toMatchObject([
      { code: "lock-copy-unusable" },
    ]);
    expect(await getWriteDenial(project, "notes.md")).toBe("");
    await project.expectCannotJudge(
      formatLockIntentCommand(lock),
      `lock-not-ancestor ${lock.file}`,
    );
  },
);

scenario("reports a shallow clone that lacks the lock's base", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const lock = await writeLock(project);
  await (await project.clone("--depth=1")).expectCannotJudge(
    formatLockIntentCommand(lock),
    "shallow-clone",
  );
});

scenario(
  "a lock inside the repository is saved with a note, and the hook reports an edit's net operation",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "db/001.sql": "" });
    const { file, hash } = await writeLock(project, {
      rows: [createLockRow("AC-3", "db/**", "ADD")],
    });
    project.move(file, "dist/lock.json");
    const { notes } = await project.expectPass(
      formatLockIntentCommand({ file: "dist/lock.json", hash }),
    );
    expect(notes).toMatchObject([{ code: "lock-inside", path: project.path("dist/lock.json") }]);
    await project.expectCannotJudge(
      `check --intent-lock dist/lock.json --expect-intent-sha256 ${hash}`,
      `inside-repository ${notes[0].path}`,
    );
    expect(await getWriteDenial(project, "db/001.sql")).toContain("MODIFY; AC-3 grants only ADD");
    project.write({ [SOURCE]: null });
    expect(await getWriteDenial(project, SOURCE)).not.toContain("IntentLock");
  },
);

scenario(
  "store files may be deleted without a row, but not replaced with arbitrary content",
  async (sandbox) => {
    const [deletedFile, corruptedFile] = ["a", "b"].map(
      (digit) => `.rgr/goals/old/snapshots/${digit.repeat(64)}`,
    );
    const project = await bun.createProject(sandbox, { [deletedFile]: "", [corruptedFile]: "" });
    const { file } = await writeLock(project);
    project.write({ [deletedFile]: null, [corruptedFile]: "smuggled" });
    expect(getOperations(await project.expectPass(`intent show ${file}`))).toEqual([
      `MODIFY ${corruptedFile}`,
    ]);
  },
);

scenario(
  "audits all changes since the lock on a branch that diverged from main before the lock's base",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ "early.md": "" });
    await project.commit();
    const { file } = await writeLock(project, { lockedBase: await project.git("rev-parse HEAD") });
    project.write({ "early.md": null });
    await project.commit();
    expect(getOperations(await project.expectPass(`intent show ${file}`))).toEqual([
      "DELETE early.md",
    ]);
  },
);
