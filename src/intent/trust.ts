// Authenticates a lock by a pinned hash or a trusted signer. A lock cannot authenticate itself.

import { createGitError } from "../git/errors.ts";
import type { Repository } from "../git/repository.ts";
import { assertOutsideRepository, readUserFile } from "../system/user-files.ts";
import { createIntentError } from "./errors.ts";
import { isSignatureValid, readKeyFile } from "./keys.ts";
import { type IntentLock, parseLock } from "./lock.ts";

export interface LockTrust {
  /** `file` and `keys` are absolute paths. */
  file: string;
  keys: string[];
  sha256: string | undefined;
}

/** `pinned` is true if `expected` comes from the command line, not from the lock itself. */
function assertLockHash(
  { file, sha256 }: IntentLock,
  expected: string | undefined,
  pinned: boolean,
): void {
  if (
    expected !== undefined &&
    expected
      .trim()
      .toLowerCase()
      .replace(/^sha256:/, "") !== sha256
  )
    throw createIntentError("lock-hash-mismatch", { path: file, expected, actual: sha256, pinned });
}

/** Reads a lock, and throws unless its stated hash and all its signatures match its payload. */
export function readLock(file: string): IntentLock {
  const lock = parseLock(readUserFile(file), file);
  assertLockHash(lock, lock.statedSha256, false);
  if (!lock.signatures.every((signature) => isSignatureValid(signature, lock)))
    throw createIntentError("bad-signature", { path: file, problem: "invalid" });
  return lock;
}

export function readTrustedLock({ file, keys, sha256 }: LockTrust): IntentLock {
  const lock = readLock(file);
  assertLockHash(lock, sha256, true);
  const signers = keys.map((key) => readKeyFile(key, "public"));
  if (
    signers.length > 0 &&
    !signers.some((signer) =>
      lock.signatures.some((signature) => isSignatureValid(signature, lock, signer)),
    )
  ) {
    throw createIntentError("bad-signature", {
      path: file,
      problem: lock.signatures.length > 0 ? "untrusted" : "unsigned",
    });
  }
  return lock;
}

/**
 * Compares the merge base with `lockedBase`, which also rejects the object id of an annotated tag.
 */
export const isLockedBaseAncestor = (
  { git, head }: Repository,
  { lockedBase }: IntentLock,
): boolean => git.queryLine(["merge-base", lockedBase, head]) === lockedBase;

export function assertLockedBaseIsAncestor(repository: Repository, lock: IntentLock): void {
  if (isLockedBaseAncestor(repository, lock)) return;
  throw repository.shallow
    ? createGitError("shallow-clone")
    : createIntentError("lock-not-ancestor", { path: lock.file, commit: lock.lockedBase });
}

/**
 * Returns the lock if it is authenticated, outside the repository, and based on an ancestor of
 * HEAD.
 */
export function loadEnforceableLock(repository: Repository, trust: LockTrust): IntentLock {
  for (const file of [trust.file, ...trust.keys]) assertOutsideRepository(repository.root, file);
  const lock = readTrustedLock(trust);
  assertLockedBaseIsAncestor(repository, lock);
  return lock;
}
