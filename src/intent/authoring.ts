// Implements `rgr intent draft`, `intent keygen`, `intent sign` and `lock-intent`.
import fs from "node:fs";
import path from "node:path";
import type { Repository } from "../git/repository.ts";
import { StoreDirectory } from "../store/directory.ts";
import { BOUNDARY_PATH, INTENT_LOCK_COPY_PATH } from "../store/layout.ts";
import { createSystemError } from "../system/errors.ts";
import { lstat, writeAtomically } from "../system/files.ts";
import {
  assertOutsideRepository,
  createFile,
  getUserConfigDirectory,
  isResolvedThroughRoot,
} from "../system/user-files.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { createBoundaryDraft } from "./boundary-template.ts";
import { resolveStartCommit } from "./compile.ts";
import { createIntentFinding } from "./findings.ts";
import { createLockSignature, generatePemKeyPair, getKeyFingerprint, readKeyFile } from "./keys.ts";
import { serializeLock } from "./lock.ts";
import type { IntentCommandResult } from "./results.ts";
import { assertLockedBaseIsAncestor, type LockTrust, readLock, readTrustedLock } from "./trust.ts";

const getDefaultKeyPath = (): string => path.join(getUserConfigDirectory(), "intent-key.pem");

export async function draftBoundary(
  repository: Repository,
  { request, out, base }: { request: string; out?: string; base?: string },
): Promise<Verdict<IntentCommandResult>> {
  const content = createBoundaryDraft(request, await resolveStartCommit(repository, base));
  const store = new StoreDirectory(repository.root);
  // Git ignores the default path, so the draft neither dirties the working tree nor needs an AC
  // row.
  const file = out ?? store.resolvePath(BOUNDARY_PATH);
  if (out) createFile(file, content);
  else if (store.hasFile(BOUNDARY_PATH)) throw createSystemError("file-exists", { path: file });
  else store.writeFile(BOUNDARY_PATH, content);
  return { findings: [], result: { command: "intent draft", file } };
}

export function generateKeyFiles(
  root: string | undefined,
  out = getDefaultKeyPath(),
): Verdict<IntentCommandResult> {
  const publicKey = `${out.replace(/\.pem$/, "")}.pub.pem`;
  assertOutsideRepository(root, out);
  if (lstat(publicKey)) throw createSystemError("file-exists", { path: publicKey });
  const { privatePem, publicPem } = generatePemKeyPair();
  createFile(out, privatePem, 0o600);
  createFile(publicKey, publicPem);
  return {
    findings: [],
    result: {
      command: "intent keygen",
      privateKey: out,
      publicKey,
      fingerprint: getKeyFingerprint(publicPem),
    },
  };
}

export function signLock(
  file: string,
  keyFile = getDefaultKeyPath(),
): Verdict<IntentCommandResult> {
  const lock = readLock(file);
  const signature = createLockSignature(readKeyFile(keyFile, "private"), lock);
  const fingerprint = getKeyFingerprint(signature.publicKey);
  const otherSignatures = lock.signatures.filter(
    ({ publicKey }) => getKeyFingerprint(publicKey) !== fingerprint,
  );
  const realPath = fs.realpathSync(file);
  writeAtomically(
    realPath,
    serializeLock(lock, [...otherSignatures, signature]),
    path.dirname(realPath),
  );
  return {
    findings: [],
    result: { command: "intent sign", file, sha256: lock.sha256, fingerprint },
  };
}

export function saveLockCopy(
  repository: Repository,
  trust: LockTrust,
): Verdict<IntentCommandResult> {
  const lock = readTrustedLock(trust);
  assertLockedBaseIsAncestor(repository, lock);
  new StoreDirectory(repository.root).writeFile(
    INTENT_LOCK_COPY_PATH,
    serializeLock(lock, lock.signatures),
  );
  const notes = isResolvedThroughRoot(repository.root, trust.file)
    ? [createIntentFinding("lock-inside", trust.file)]
    : [];
  return {
    findings: [],
    notes,
    result: { command: "lock-intent", file: INTENT_LOCK_COPY_PATH, sha256: lock.sha256 },
  };
}
