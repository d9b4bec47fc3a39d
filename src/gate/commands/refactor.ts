// `rgr refactor`: runs the full suite in the checkout, then the refactor proof.

import type { Session } from "../../session/session.ts";
import { normalizeUserCommand, withRecordedProgramDirectory } from "../../session/test-commands.ts";
import { createStep, deduplicateFindings, type Finding } from "../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { getActiveCycles, getActiveGoal } from "../cycles/cycles.ts";
import { checkFrozenFiles } from "../cycles/frozen.ts";
import { createNoRedFindings, hashSourceChanges } from "../cycles/source-changes.ts";
import {
  findCheckpointCommit,
  getCheckpointTree,
  listSourceChangedSinceCheckpoint,
  saveSourceCheckpoint,
} from "../cycles/source-checkpoint.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { judgeBranch } from "../proofs/branch.ts";
import { listEvidence } from "../proofs/evidence.ts";
import { proveWithRefactors } from "../proofs/refactor.ts";
import type { FileEvidence, GateVerdict } from "../results.ts";
import { checkOpenCycles } from "./findings.ts";
import { runRules } from "./run-rules.ts";
import { runSuite } from "./suite-check.ts";
import { hasRed } from "./verify.ts";

/** Returns `session` with the source of the last Green or Refactor as its base. */
function withCheckpointBase(session: Session, commit: string | undefined): Session {
  const checkpoint = getCheckpointTree(session, commit);
  const changedPaths = listSourceChangedSinceCheckpoint(session, commit);
  const base = session.head.withChanges(changedPaths.map((path) => [path, checkpoint.get(path)]));
  return { ...session, base };
}

/** An edit to a frozen file would be the next refusal. */
function addFrozenFilesStep(session: Session, finding: Finding): Finding {
  if (!finding.steps?.some(({ when }) => when.includes("add a test"))) return finding;
  const paths = new Set(
    getActiveCycles(session).flatMap(({ red }) => red.frozen.map(({ path }) => path)),
  );
  const step = createStep(
    `Put a new test in another file, because these are frozen: ${[...paths].join(", ")}`,
  );
  return { ...finding, steps: [step, ...finding.steps] };
}

/** Without a Red on the branch, this is the proof that `verify --ci` runs. */
async function proveRefactor(
  branchSession: Session,
  argv: string[] | undefined,
  checkpointCommit: string | undefined,
): Promise<Verdict & { evidence?: FileEvidence[] }> {
  const isAfterGreen = hasRed(branchSession);
  const session = isAfterGreen
    ? withCheckpointBase(branchSession, checkpointCommit)
    : branchSession;
  const command = argv && normalizeUserCommand(session, argv);
  const resolveWaivers = (verdict: Verdict): Verdict => ({
    ...verdict,
    findings: removeWaivedFindings(session, verdict.findings),
  });
  const unproven = createNoRedFindings(session).map((finding) =>
    isAfterGreen ? { ...finding, message: "source changed since the last Green" } : finding,
  );
  // After a Green, the suite has shown that the tests still pass, and a pinned change needs no
  // waiver.
  const isProofNeeded = isAfterGreen
    ? !session.policy.pinnedNeedsWaiver
    : session.classifier.findSourceChanges(session.base, session.head).length > 0;
  if (!isProofNeeded || session.waivers.length > 0)
    return { findings: [], evidence: listEvidence(session, []) };
  const { pinned, ...verdict } = await proveWithRefactors(
    session,
    { command, code: "no-red", resolveWaivers },
    async (runTests) =>
      mergeVerdicts(
        { findings: unproven },
        isAfterGreen ? {} : await judgeBranch(session, runTests, command, []),
      ),
  );
  const findings = verdict.findings.map((finding) =>
    isAfterGreen ? addFrozenFilesStep(session, finding) : finding,
  );
  return {
    ...resolveWaivers({ ...verdict, findings }),
    evidence: listEvidence(session, [], pinned),
  };
}

export async function runRefactor(
  session: Session,
  { argv, skipsProof }: { argv: string[] | undefined; skipsProof?: boolean },
): Promise<GateVerdict> {
  const precheck = mergeVerdicts(
    { findings: [...checkFrozenFiles(session), ...checkOpenCycles(session)] },
    await runRules(session, "refactor"),
  );
  if (precheck.findings.length > 0) return precheck;

  const suiteSession = withRecordedProgramDirectory(session);
  const { passed, ...suiteVerdict } = await runSuite(suiteSession, argv, "refactor");
  if (suiteVerdict.findings.length > 0) return mergeVerdicts(precheck, suiteVerdict);
  if (!skipsProof) session.local.setRefactoringGoal(getActiveGoal(session));
  const checkpointCommit = skipsProof ? undefined : findCheckpointCommit(session);
  const proof = skipsProof ? undefined : await proveRefactor(suiteSession, argv, checkpointCommit);
  const { findings, notes = [] } = mergeVerdicts(precheck, suiteVerdict, proof ?? {});
  const verdict = { findings, notes: deduplicateFindings(notes) };
  if (findings.length > 0) return verdict;
  saveSourceCheckpoint(session);
  if (proof && !hasRed(session)) session.local.setProvenRefactor(hashSourceChanges(session));
  const isCheckpointUnknown = proof && hasRed(session) && !checkpointCommit;
  const comparedWith = isCheckpointUnknown ? session.repository.head : undefined;
  return {
    ...verdict,
    result: { command: "refactor", passed, evidence: proof?.evidence, comparedWith },
  };
}
