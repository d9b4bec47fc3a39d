import { expect } from "bun:test";
import fs from "node:fs";
import { bun } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createLockRow, writeLock } from "./lock-fixtures.ts";

async function generateKeyPair(project, name) {
  return project.expectPass(`intent keygen --out ${project.path(`../keys/${name}.pem`)}`);
}

scenario("a lock requires a hash or a key, and a hash requires a lock", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const { file, hash } = await writeLock(project);
  await project.expectCannotJudge(`${PIPELINE_ARGS} --intent-lock ${file}`, "usage");
  await project.expectCannotJudge(`check --expect-intent-sha256 ${hash}`, "usage");
});

scenario("the hash covers the whole payload, but not its formatting", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const lock = await writeLock(project, { note: "for the reviewer" });
  const pipeline = await project.clone();
  const reordered = Object.fromEntries(
    Object.entries(JSON.parse(project.read(lock.file))).reverse(),
  );
  project.write({
    [lock.file]: `\ufeff${JSON.stringify({ ...reordered, payloadSha256: lock.hash }, null, "\t").replaceAll("\n", "\r\n")}`,
  });
  await pipeline.expectPass(lock.verify.replace(lock.hash, lock.hash.toUpperCase()));
  project.write({ [lock.file]: { ...reordered, note: "edited" } });
  await pipeline.expectCannotJudge(lock.verify, `lock-hash-mismatch ${lock.file}`);
  project.write({ [lock.file]: { ...reordered, payloadSha256: "0".repeat(64) } });
  await pipeline.expectCannotJudge(lock.verify, `lock-hash-mismatch ${lock.file}`);
});

for (const [title, fields, problem] of [
  ["a ref name as its base", { lockedBase: "main" }, /lockedBase/],
  ["an abbreviated base", { lockedBase: "abc1234" }, /lockedBase/],
  ["an unknown operation", { rows: [createLockRow("AC-3", "docs/**", "RENAME")] }, /RENAME/],
  [
    "a repeated row id",
    { rows: [createLockRow("AC-1", "docs/**", "ADD")] },
    /duplicate row id "AC-1"/,
  ],
  ["a row with no ops", { rows: [{ id: "AC-3", path: "docs/**" }] }, /ops/],
  ["a path that could never match", { rows: [createLockRow("AC-3", "/docs/**")] }, /path/],
  ["another version", { version: 2 }, /version/],
]) {
  scenario(`a lock with ${title} is refused, though its hash is right`, async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const lock = await writeLock(project, fields);
    expect(
      (await project.expectCannotJudge(lock.verify, `bad-lock ${lock.file}`)).findings[0].message,
    ).toMatch(problem);
  });
}

scenario(
  "a duplicate key is refused, though the last one gives the right hash",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const lock = await writeLock(project);
    project.edit(lock.file, '"version"', '"authorizedChanges": [],\n"version"');
    expect(
      (await project.expectCannotJudge(lock.verify, `bad-lock ${lock.file}`)).findings[0].message,
    ).toMatch(/duplicate key/);
  },
);

scenario(
  "a base that is not an ancestor, is absent or is a tag's id is refused",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.git("tag --annotate --message Start v1");
    for (const lockedBase of [
      await project.git("commit-tree -m Other main^{tree}"),
      "1".repeat(40),
      await project.git("rev-parse v1"),
    ]) {
      const lock = await writeLock(project, { lockedBase });
      await project.expectCannotJudge(lock.verify, `lock-not-ancestor ${lock.file}`);
    }
  },
);

scenario("uncommitted work is refused, tracked or not", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const pipeline = await project.clone();
  pipeline.write({ "extra.txt": "" });
  await pipeline.expectCannotJudge((await writeLock(project)).check, "dirty-tree extra.txt");
});

scenario("rejects a lock whose path resolves through the repository", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const lock = await writeLock(project);
  project.write({ "dist/lock.json": project.read(lock.file) });
  project.symlink("dist/out", project.path("../locks"));
  project.symlink("../to-inside.json", project.path("dist/lock.json"));
  project.symlink("../through", project.path("dist/out"));
  for (const file of [
    "dist/lock.json",
    "dist/out/lock.json",
    "../to-inside.json",
    "../through/lock.json",
  ]) {
    await project.expectCannotJudge(
      lock.verify.replace(lock.file, file),
      `inside-repository ${project.path(file)}`,
    );
  }
  project.symlink("../to-outside.json", lock.file);
  await project.expectPass(lock.verify.replace(lock.file, "../to-outside.json"));
});

scenario("a trusted signature can replace a pinned hash", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const [approver, untrustedSigner] = [
    await generateKeyPair(project, "approver"),
    await generateKeyPair(project, "untrusted"),
  ];
  expect(fs.statSync(approver.privateKey).mode & 0o777).toBe(0o600);
  const lock = await writeLock(project);
  const pipeline = await project.clone();
  const verifyWithKey = `${PIPELINE_ARGS} --intent-lock ${lock.file} --intent-key ${approver.publicKey}`;
  await pipeline.expectCannotJudge(verifyWithKey, `bad-signature ${lock.file}`);
  await project.expectPass(`intent sign ${lock.file} --key ${untrustedSigner.privateKey}`);
  await pipeline.expectCannotJudge(verifyWithKey, `bad-signature ${lock.file}`);
  await project.expectPass(`intent sign ${lock.file} --key ${approver.privateKey}`);
  await pipeline.expectPass(verifyWithKey);
  await pipeline.expectPass(lock.verify);

  const { payloadSha256: _, ...signed } = JSON.parse(project.read(lock.file));
  project.write({
    [lock.file]: { ...signed, authorizedChanges: [createLockRow("AC-1", "**", "ADD", "MODIFY")] },
  });
  await pipeline.expectCannotJudge(verifyWithKey, `bad-signature ${lock.file}`);
});

scenario(
  "keys are kept out of the repository, never overwritten, and of the right kind",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const { privateKey, publicKey } = await generateKeyPair(project, "approver");
    await project.expectCannotJudge(
      `intent keygen --out ${privateKey}`,
      `file-exists ${publicKey}`,
    );
    await project.expectCannotJudge(
      "intent keygen --out key.pem",
      `inside-repository ${project.path("key.pem")}`,
    );
    const { file } = await writeLock(project);
    await project.expectCannotJudge(
      `intent sign ${file} --key ${publicKey}`,
      `bad-key ${publicKey}`,
    );
    await project.expectCannotJudge(
      `check --intent-lock ${file} --intent-key ${privateKey}`,
      `bad-key ${privateKey}`,
    );
    project.write({ "dist/key.pem": project.read(publicKey) });
    await project.expectCannotJudge(
      `check --intent-lock ${file} --intent-key dist/key.pem`,
      `inside-repository ${project.path("dist/key.pem")}`,
    );
  },
);
