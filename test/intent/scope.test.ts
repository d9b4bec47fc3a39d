import { expect } from "bun:test";
import fs from "node:fs";
import { bun, CHILD_TEST, fixChild, listReceipts, POLICY, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createLockRow, writeLock } from "./lock-fixtures.ts";

const README = { "README.md": "# Fares\n" };

scenario(
  "an authorized diff passes verify and check, which report each row's usage",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const lock = await writeLock(project, { rows: [createLockRow("AC-3", "docs/**", "ADD")] });
    const pipeline = await project.clone();
    const { intent } = await pipeline.expectPass(lock.verify);
    expect(intent).toMatchObject({
      sha256: lock.hash,
      changes: 2,
      rows: [{ used: 1 }, { used: 1 }, { used: 0 }],
    });
    await pipeline.expectPass(lock.check);
  },
);

scenario("one verdict reports both scope and behaviour findings", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  fixChild(project);
  project.write({ "notes.md": "" });
  await (await project.clone()).expectRefusal((await writeLock(project)).verify, [
    `no-red ${SOURCE}`,
    "out-of-scope notes.md",
  ]);
});

scenario("no waiver covers scope", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ "notes.md": "" });
  await project.expectPass("waive --reason notes");
  await (await project.clone()).expectRefusal(
    `${(await writeLock(project)).verify} --accept-waivers`,
    "out-of-scope notes.md",
  );
});

scenario(
  "a rename is a DELETE and an ADD, and a change of mode or type is a MODIFY",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, { ...README, "a.txt": "", "b.txt": "" });
    project.move("README.md", "GUIDE.md");
    fs.chmodSync(project.path("a.txt"), 0o755);
    project.write({ "b.txt": null });
    project.symlink("b.txt", "a.txt");
    const pipeline = await project.clone();
    const narrow = await writeLock(project, {
      rows: [createLockRow("AC-3", "*.md", "ADD"), createLockRow("AC-4", "*.txt", "ADD", "DELETE")],
    });
    await pipeline.expectRefusal(narrow.verify, [
      "out-of-scope README.md",
      "out-of-scope a.txt",
      "out-of-scope b.txt",
    ]);
    await pipeline.expectPass(
      (
        await writeLock(project, {
          rows: [
            createLockRow("AC-3", "*.md", "ADD", "DELETE"),
            createLockRow("AC-4", "*.txt", "MODIFY"),
          ],
        })
      ).verify,
    );
  },
);

scenario(
  "a deny row overrides grants in any order, for any file name and glob interpretation",
  async (sandbox) => {
    const denied = [
      "top.pem",
      "a b/.hidden.pem",
      "line\nbreak.pem",
      "docs/cafe\u0301/menu.md",
      "app/[id]/page.md",
    ];
    const project = await bun.createAtGreen(sandbox);
    project.write(Object.fromEntries([...denied, "app/[slug]/page.md"].map((file) => [file, ""])));
    const rows = [
      createLockRow("AC-3", "**/*.pem"),
      createLockRow("AC-4", "**", "ADD"),
      createLockRow("AC-5", "docs/caf\u00e9/**"),
      createLockRow("AC-6", "app/[id]/**"),
    ];
    await (await project.clone()).expectRefusal(
      (await writeLock(project, { rows })).verify,
      denied.map((file) => `denied-path ${file}`),
    );
  },
);

scenario(
  "changes on main since the lock are excluded, but reverting them counts",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, README);
    const lock = await writeLock(project);
    await project.commitOnMain((main) =>
      main.write({ "README.md": "# Tram fares\n", "LICENSE.md": "" }),
    );
    await project.git("rebase --quiet main");
    await (await project.clone()).expectPass(lock.verify);
    project.write(README);
    await (await project.clone()).expectRefusal(lock.verify, "out-of-scope README.md");
  },
);

scenario("a lock created mid-branch checks only later changes", async (sandbox) => {
  const project = await bun.createProject(sandbox, README);
  project.write({ "early.md": "" });
  await project.commit();
  const lock = await writeLock(project, { lockedBase: await project.git("rev-parse HEAD") });
  await (await bun.runChildCycle(project)).commitOnMain((main) =>
    main.write({ "README.md": "# Tram fares\n" }),
  );
  await project.git("merge --quiet --no-edit main");
  expect((await (await project.clone()).expectPass(lock.verify)).intent.changes).toBe(2);
});

scenario("on main itself, the lock's base is the base", async (sandbox) => {
  const project = await bun.createProject(sandbox, {}, { branch: "main" });
  const lock = await writeLock(project);
  fixChild(project);
  const { base } = await (await project.clone()).expectRefusal(lock.verify, `no-red ${SOURCE}`);
  expect(base.from).toBe("lock");
});

scenario("only the store's own well-formed files are exempt", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const goal = listReceipts(project)[0].replace(/\/[^/]*$/, "");
  const unexpectedFiles = [
    POLICY,
    ".rgr/notes.md",
    `${goal}/snapshots/${"a".repeat(64)}`,
    `${goal}/notes.md`,
  ];
  project.write(Object.fromEntries(unexpectedFiles.map((file) => [file, "{}"])));
  project.append(`${goal}/.gitattributes`, "* export-ignore\n");
  await project.git("add --force .rgr/notes.md");
  const expected = [...unexpectedFiles, `${goal}/.gitattributes`].map(
    (file) => `out-of-scope ${file}`,
  );
  await (await project.clone()).expectRefusal((await writeLock(project)).verify, expected);
});

scenario("pruning old receipts needs no row", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  await project.commit();
  await project.git("branch --force main");
  await project.git("switch --quiet --create next");
  await project.expectPass("prune");
  const pipeline = await (await bun.runNightCycle(project)).clone();
  expect((await pipeline.expectPass((await writeLock(project)).verify)).intent.changes).toBe(2);
});

scenario(
  "a local lock copy produces warnings in status, red and green, and does not affect the verdict",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, README);
    const lock = await writeLock(project);
    await project.expectCannotJudge(
      `lock-intent --intent-lock ${lock.file} --expect-sha256 ${"f".repeat(64)}`,
      `lock-hash-mismatch ${lock.file}`,
    );
    await project.expectPass(`lock-intent --intent-lock ${lock.file} --expect-sha256 ${lock.hash}`);
    expect(await project.git("status --porcelain")).toBe("");
    project.write({ "README.md": null, [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    const getWarnings = async (command) =>
      (await project.expectPass(command)).notes.map(({ code, path, detail }) => [
        code,
        path,
        detail,
      ]);
    const warning = [["out-of-scope", "README.md", "DELETE"]];
    expect(await getWarnings("status")).toEqual(warning);
    expect(await getWarnings("red")).toEqual(warning);
    fixChild(project);
    expect(await getWarnings("green")).toEqual(warning);

    project.edit(".rgr/intent-lock.json", "test/**", "**");
    await project.commit();
    await project.expectRefusal(lock.verify, "out-of-scope README.md");
    project.write({ ".rgr/intent-lock.json": "{" });
    expect((await project.expectPass("status")).notes).toMatchObject([
      { code: "lock-copy-unusable" },
    ]);
  },
);

scenario("a branch with no commits gets no warning about changes on main", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const { file, hash } = await writeLock(project);
  await project.expectPass(`lock-intent --intent-lock ${file} --expect-sha256 ${hash}`);
  await project.commitOnMain((main) => main.write(README));
  await project.git("switch --quiet --create fresh main");
  expect((await project.expectPass("status")).notes).toEqual([]);
});

scenario("a file whose name is not UTF-8 is judged like any other", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  fs.writeFileSync(Buffer.from(`${project.root}/test/caf\xe9.txt`, "latin1"), "");
  expect(
    (await (await project.clone()).expectPass((await writeLock(project)).verify)).intent.changes,
  ).toBe(3);
});
