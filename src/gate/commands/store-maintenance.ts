// `rgr init`, `rgr restore` and `rgr prune`: the commands that maintain the store and run no tests.
import path from "node:path";
import { writeFileVersion } from "../../sandbox/copy-files.ts";
import { createSessionError } from "../../session/errors.ts";
import { checkStoreIgnored, type Session } from "../../session/session.ts";
import { EVIDENCE_DIRECTORY, parseGoalId } from "../../store/layout.ts";
import { getPathWithin } from "../../system/files.ts";
import { getActiveGoal } from "../cycles/cycles.ts";
import { checkFrozenFiles, findFrozenChanges } from "../cycles/frozen.ts";
import type { GateVerdict } from "../results.ts";

export function runInit(
  session: Session,
  request: { goalId: string | undefined; ledger: string | undefined },
): GateVerdict {
  const { local, repository } = session;
  const goal = request.goalId === undefined ? getActiveGoal(session) : parseGoalId(request.goalId);
  if (request.ledger !== undefined) {
    const absolutePath = path.resolve(repository.root, repository.cwd, request.ledger);
    const projectPath = getPathWithin(repository.root, absolutePath);
    if (projectPath && session.classifier.isTest(projectPath))
      throw createSessionError("bad-path", { path: projectPath, problem: "test-side" });
    local.setLedger(projectPath ?? absolutePath);
  }
  local.setActiveGoal(goal, repository.branch);
  return {
    findings: [],
    notes: checkStoreIgnored(session),
    result: { command: "init", goal, ledger: local.manifest.ledger },
  };
}

export function runRestore(session: Session): GateVerdict {
  const { local, repository } = session;
  const allChanges = findFrozenChanges(session);
  const changes = allChanges.filter(({ hasConflict, isWithheld }) => !hasConflict && !isWithheld);
  // Read every snapshot first, so that a corrupt one throws before any file is moved.
  for (const { expected } of changes) expected?.read();
  const backupDirectory = `restored-${new Date().toISOString().replace(/[:.]/g, "-")}`;
  const backedUp = changes.filter((change) => {
    const moved = local.moveToEvidence(change.path, backupDirectory);
    writeFileVersion(repository.root, change.path, change.expected);
    return moved;
  });
  const getPaths = (exists: boolean): string[] =>
    changes.filter(({ expected }) => Boolean(expected) === exists).map((change) => change.path);
  const keptIn = backedUp.length > 0 ? `${EVIDENCE_DIRECTORY}/${backupDirectory}/` : undefined;
  const unrestored = allChanges.filter((change) => !changes.includes(change));
  const findings = checkFrozenFiles(session, unrestored);
  return {
    findings,
    result: { command: "restore", restored: getPaths(true), removed: getPaths(false), keptIn },
  };
}

export function runPrune({ goals, base, cycles }: Session): GateVerdict {
  const mergedReceipts = goals
    .listReceiptPaths()
    .filter((receipt) => base.has(receipt) && !cycles.some((cycle) => cycle.path === receipt));
  goals.removeReceipts(mergedReceipts);
  return { findings: [], result: { command: "prune", removed: mergedReceipts } };
}
