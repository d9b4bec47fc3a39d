// Enforces an IntentLock for a verdict, and produces scope warnings from its local copy.

import type { GitStatus } from "../git/repository.ts";
import type { Session } from "../session/session.ts";
import type { GoalStore } from "../store/goals.ts";
import { INTENT_LOCK_COPY_PATH, isStoreFile } from "../store/layout.ts";
import { RgrError } from "../verdict/error.ts";
import type { Finding } from "../verdict/finding.ts";
import {
  addUncommittedChanges,
  getCommittedChanges,
  getUncommittedPaths,
  type PathOperations,
} from "./changes.ts";
import { createIntentError } from "./errors.ts";
import { createIntentFinding } from "./findings.ts";
import { type IntentLock, parseLock } from "./lock.ts";
import { runLockProofs } from "./proofs.ts";
import type { IntentResult } from "./results.ts";
import type { ScopeAudit } from "./scope.ts";
import { auditScope } from "./scope.ts";
import { assertLockedBaseIsAncestor } from "./trust.ts";

/**
 * Store files are exempt if they are well-formed or deleted. Nothing else under `.rgr/` is exempt.
 */
function auditChanges(goals: GoalStore, lock: IntentLock, changes: PathOperations): ScopeAudit {
  const isWellFormed = goals.createFileValidator();
  return auditScope(
    lock.rows,
    changes,
    (path) => isStoreFile(path) && (changes.get(path) === "DELETE" || isWellFormed(path)),
  );
}

export function assertCleanWorkingTree(status: GitStatus): void {
  const paths = getUncommittedPaths(status);
  if (paths.length > 0) throw createIntentError("dirty-tree", { paths });
}

export async function enforceLock(
  session: Session,
  lock: IntentLock,
): Promise<{ findings: Finding[]; intent: IntentResult }> {
  const { repository, goals, trusted } = session;
  const { sha256, lockedBase } = lock;
  const {
    findings: scopeFindings,
    changes,
    rows,
  } = auditChanges(
    goals,
    lock,
    await getCommittedChanges(repository, lockedBase, trusted?.mergeBase),
  );
  const { findings, ...proofResults } = await runLockProofs(session, lock);
  return {
    findings: [...scopeFindings, ...findings],
    intent: { sha256, lockedBase, changes, rows, ...proofResults },
  };
}

/** Audits committed and uncommitted changes. */
export async function auditCurrentChanges(
  context: Pick<Session, "repository" | "goals" | "trusted"> & {
    status: GitStatus | Promise<GitStatus>;
  },
  lock: IntentLock,
): Promise<ScopeAudit> {
  const { repository, trusted } = context;
  // A branch with no commits of its own has no committed changes, even if the trusted branch
  // advanced since the lock.
  const hasNoOwnCommits = trusted?.mergeBase === repository.head && !trusted.isCurrent;
  const [changes, status] = await Promise.all([
    hasNoOwnCommits
      ? new Map()
      : getCommittedChanges(repository, lock.lockedBase, trusted?.mergeBase),
    context.status,
  ]);
  return auditChanges(context.goals, lock, addUncommittedChanges(changes, status));
}

/**
 * Returns notes on the current changes. The copy is not authoritative, so an invalid one yields a
 * note, not an error.
 */
export async function getScopeWarnings(session: Session, lockJsonText: string): Promise<Finding[]> {
  try {
    const lock = parseLock(lockJsonText, INTENT_LOCK_COPY_PATH);
    assertLockedBaseIsAncestor(session.repository, lock);
    return (await auditCurrentChanges(session, lock)).findings;
  } catch (error) {
    if (error instanceof RgrError)
      return [createIntentFinding("lock-copy-unusable", INTENT_LOCK_COPY_PATH)];
    throw error;
  }
}
