// Runs the lock's proofs in a scratch copy of head, and derives the status of each required change
// and invariant.
import path from "node:path";
import { createSandboxError } from "../sandbox/errors.ts";
import { runShellCommand } from "../sandbox/execute.ts";
import { addGitHistory } from "../sandbox/git-history.ts";
import { createScratchCopy } from "../session/scratch-copy.ts";
import type { Session } from "../session/session.ts";
import { createExecutionOptions } from "../session/test-commands.ts";
import { createTempPath } from "../system/cleanup.ts";
import { readHeadAndTail } from "../system/files.ts";
import { isSuccessExit } from "../system/process.ts";
import type { Finding } from "../verdict/finding.ts";
import { PROGRESS_MESSAGES } from "../verdict/progress.ts";
import { createIntentFinding } from "./findings.ts";
import type { IntentLock } from "./lock.ts";
import { runProofCommand } from "./proof-steps.ts";
import type { ProofResult, RequirementResult } from "./results.ts";
import { getLockRequirements } from "./statements.ts";

const readLastLine = (log: string): string | undefined =>
  readHeadAndTail(log, 4096).toString().trim().split("\n").at(-1);

async function runProofCommands(
  session: Session,
  lock: IntentLock,
): Promise<{ proofs: ProofResult[]; findings: Finding[] }> {
  const proofs: ProofResult[] = [];
  const findings: Finding[] = [];
  if (lock.proofs.length === 0) return { proofs, findings };
  const { repository, head, policy, local, progress } = session;
  const scratch = await createScratchCopy(session);
  const env = {
    ...scratch.env,
    RGR_LOCK_DIR: path.dirname(lock.file),
    RGR_LOCKED_BASE: lock.lockedBase,
  };
  const executionOptions = {
    ...createExecutionOptions(session, head),
    root: scratch.root,
    cacheDirectory: scratch.cacheDirectory,
    setup: undefined,
    env,
  };
  try {
    for (const [index, { id, proves, command }] of lock.proofs.entries()) {
      progress(PROGRESS_MESSAGES.proof(id));
      scratch.checkOutTree(head);
      addGitHistory(scratch.root, repository);
      const setupLog = createTempPath("setup");
      if (
        policy.setup &&
        !isSuccessExit(await runShellCommand(policy.setup, executionOptions, setupLog))
      ) {
        throw createSandboxError("setup-failed", {
          command: policy.setup,
          log: local.saveLog("proof-setup", setupLog),
        });
      }
      const { passed, judgedByTests, exitStatus, log } = await runProofCommand(
        command,
        executionOptions,
        session,
      );
      proofs.push({ id, passed, judgedBy: judgedByTests ? "tests" : "exit code" });
      if (!passed)
        findings.push(
          createIntentFinding(
            "proof-failed",
            { id, proves },
            exitStatus,
            readLastLine(log),
            local.saveLog(`proof-${index + 1}`, log),
          ),
        );
    }
  } finally {
    scratch.remove();
  }
  return { proofs, findings };
}

export async function runLockProofs(
  session: Session,
  lock: IntentLock,
): Promise<{ findings: Finding[]; proofs: ProofResult[]; requirements: RequirementResult[] }> {
  const { proofs, findings } = await runProofCommands(session, lock);
  const failedIds = new Set(proofs.filter(({ passed }) => !passed).map(({ id }) => id));
  const declared = new Map(getLockRequirements(lock).map(({ id, text }) => [id, text]));
  const cited = [
    ...lock.proofs.flatMap(({ proves }) => proves),
    ...lock.rows.flatMap(({ serves = [] }) => serves),
  ];
  const requirements = [...new Set([...declared.keys(), ...cited])].map((id): RequirementResult => {
    const proofIds = lock.proofs
      .filter(({ proves }) => proves.includes(id))
      .map((proof) => proof.id);
    const status =
      proofIds.length === 0
        ? "NOT_PROVEN"
        : proofIds.some((proof) => failedIds.has(proof))
          ? "FAILED"
          : "MET";
    return { id, text: declared.get(id) ?? "", status, proofs: proofIds };
  });
  const unproven = requirements.filter(
    ({ id, status }) => status === "NOT_PROVEN" && declared.has(id),
  );
  return {
    findings: [
      ...findings,
      ...unproven.map(({ id, text }) => createIntentFinding("not-proven", id, text)),
    ],
    proofs,
    requirements,
  };
}
