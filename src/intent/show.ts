// `rgr intent show`: describes a lock and which of its rows the current changes use or violate.

import { type Repository, readGitStatusAsync } from "../git/repository.ts";
import { findTrustedTip, resolveTrustedBranch } from "../git/trusted-branch.ts";
import { StoreDirectory } from "../store/directory.ts";
import { GoalStore } from "../store/goals.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { auditCurrentChanges } from "./enforce.ts";
import { createIntentFinding } from "./findings.ts";
import { getKeyFingerprint } from "./keys.ts";
import type { IntentLock } from "./lock.ts";
import type { IntentCommandResult, LockView } from "./results.ts";
import type { ScopeAudit } from "./scope.ts";
import { auditScope } from "./scope.ts";
import { getLockRequirements, getLockStatements } from "./statements.ts";
import { isLockedBaseAncestor, readLock } from "./trust.ts";

async function auditCheckout(
  repository: Repository,
  lock: IntentLock,
  base: string | undefined,
): Promise<ScopeAudit> {
  const status = readGitStatusAsync(repository.git);
  const trusted = await resolveTrustedBranch(
    repository,
    await findTrustedTip(repository.git, base),
  );
  return auditCurrentChanges(
    { repository, status, trusted, goals: new GoalStore(new StoreDirectory(repository.root)) },
    lock,
  );
}

export async function showLock(
  repository: Repository | undefined,
  file: string,
  base: string | undefined,
): Promise<Verdict<IntentCommandResult>> {
  const lock = readLock(file);
  const { sha256, lockedBase, payload, proofs } = lock;
  const isApplicable = repository !== undefined && isLockedBaseAncestor(repository, lock);
  const scope = isApplicable
    ? await auditCheckout(repository, lock, base)
    : auditScope(lock.rows, new Map());
  const getPayloadText = (key: string): string =>
    typeof payload[key] === "string" ? payload[key] : "";
  const view: LockView = {
    sha256,
    lockedBase,
    signers: lock.signatures.map(({ publicKey }) => getKeyFingerprint(publicKey)),
    request: getPayloadText("request"),
    requirements: getLockRequirements(lock),
    doesNotCount: getLockStatements(lock, "N"),
    stopAndAsk: getLockStatements(lock, "S"),
    mostHarmfulReading: getPayloadText("mostHarmfulReading"),
    proofs,
    rows: scope.rows,
    changes: isApplicable ? scope.changes : undefined,
  };
  const notes =
    repository && !isApplicable
      ? [createIntentFinding("lock-elsewhere", lockedBase)]
      : scope.findings;
  return { findings: [], notes, result: { command: "intent show", lock: view } };
}
