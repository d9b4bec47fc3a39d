// Checks a single edit against the local lock copy.

import type { Git } from "../git/git.ts";
import { INTENT_LOCK_COPY_PATH } from "../store/layout.ts";
import type { Finding } from "../verdict/finding.ts";
import { type PathOperation, parseLockScope } from "./lock.ts";
import { auditScope } from "./scope.ts";

/**
 * `operation` is the edit's effect on disk. The lock applies to the net operation since
 * `lockedBase`, which needs a git query.
 */
export function findLockViolation(
  git: Git,
  lockJsonText: string,
  path: string,
  operation: PathOperation,
): Finding | undefined {
  const { rows, lockedBase } = parseLockScope(lockJsonText, INTENT_LOCK_COPY_PATH);
  const checkOperation = (branchOperation: PathOperation): Finding | undefined =>
    auditScope(rows, new Map([[path, branchOperation]])).findings[0];
  if (
    !checkOperation(operation) ||
    git.queryLine(["merge-base", "--is-ancestor", lockedBase, "HEAD"]) === undefined
  )
    return undefined;
  const existed = git.queryLine(["cat-file", "-e", `${lockedBase}:${path}`]) !== undefined;
  if (operation === "DELETE") return existed ? checkOperation(operation) : undefined;
  return checkOperation(existed ? "MODIFY" : "ADD");
}
