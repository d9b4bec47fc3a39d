// `rgr red`: checks that the new tests fail for a behavioural reason, and freezes them.

import { listChangedPaths } from "../../git/tree.ts";
import { isFileSelected } from "../../runners/command.ts";
import { checkStoreIgnored, type Session } from "../../session/session.ts";
import { createReceiptPath, parseGoalId, STORE_FORMAT_VERSION } from "../../store/layout.ts";
import { type Cycle, isCycleOpen } from "../../store/receipts.ts";
import type { Finding } from "../../verdict/finding.ts";
import { mergeVerdicts } from "../../verdict/verdict.ts";
import {
  createOwnershipPredicate,
  createReceiptTimestamp,
  getActiveCycles,
  getActiveGoal,
  getNextCycleId,
  getProvenTests,
  summarizeCycle,
} from "../cycles/cycles.ts";
import { freezeTests } from "../cycles/frozen.ts";
import {
  listCodeChangedSinceCheckpoint,
  saveSourceCheckpoint,
} from "../cycles/source-checkpoint.ts";
import { createBindingPredicate, type RedFailures } from "../cycles/test-binding.ts";
import { getFrozenTree, getPreviousRevisedTree } from "../cycles/tree-records.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { runGuardedInCheckout } from "../execution/guarded-run.ts";
import { findTestDeclaration, isTestUnchanged } from "../execution/test-cases.ts";
import { createTestMatcher, getUniqueFiles } from "../execution/test-run.ts";
import type { GateVerdict } from "../results.ts";
import { createCommandFinding } from "./findings.ts";
import { judgeRed } from "./red-judgement.ts";
import { planRed, type RedRequest } from "./red-plan.ts";
import { runRules } from "./run-rules.ts";

/**
 * Refuses an edit that weakens a proven test and that this Red does not show failing. CI would
 * otherwise be the first to report it.
 */
async function checkEarlierTestsNotWeakened(
  session: Session,
  { failing, unloaded }: RedFailures,
): Promise<Finding[]> {
  const { head } = session;
  const provenFiles = new Set(getUniqueFiles(getActiveCycles(session).flatMap(getProvenTests)));
  const before = getPreviousRevisedTree(session);
  const editedFiles = new Set(listChangedPaths(before, head, (path) => provenFiles.has(path)));
  if (editedFiles.size === 0) return [];

  const isFailing = createTestMatcher(failing);
  const bindingPredicates = new Map(
    unloaded.map((unloadedFile) => [
      unloadedFile.file,
      createBindingPredicate(session, { ...unloadedFile, tree: head, before }),
    ]),
  );
  const findings: Finding[] = [];
  for (const cycle of getActiveCycles(session)) {
    const belongsToCycle = createOwnershipPredicate(session, cycle);
    const suspects = getProvenTests(cycle).filter((test) => {
      if (!editedFiles.has(test.file) || !belongsToCycle(test) || isFailing(test)) return false;
      const declaration = findTestDeclaration(session, head, test);
      if (declaration && bindingPredicates.get(test.file)?.(declaration)) return false;
      return !isTestUnchanged(session, head, getFrozenTree(session, cycle), test);
    });
    if (suspects.length === 0) continue;
    const [{ withScratchCopy }, { checkTestsNotWeakened }] = await Promise.all([
      import("../execution/run-tests.ts"),
      import("../proofs/weakened-tests.ts"),
    ]);
    findings.push(
      ...(await withScratchCopy(session, (runTests) =>
        checkTestsNotWeakened(session, runTests, cycle, suspects),
      )),
    );
  }
  return removeWaivedFindings(session, findings);
}

export async function runRed(session: Session, request: RedRequest): Promise<GateVerdict> {
  const { cycles, local, goals, repository } = session;
  const goal = request.goalId === undefined ? getActiveGoal(session) : parseGoalId(request.goalId);
  const openCycle = cycles.find(isCycleOpen);
  if (openCycle) return { findings: [createCommandFinding("cycle-open", openCycle.id)] };
  const plan = planRed(session, request);
  if ("findings" in plan) return plan;
  const { invocation, command, protect } = plan;
  const prematureEdits = request.allowSourceChanges
    ? []
    : (await listCodeChangedSinceCheckpoint(session)).filter((path) => !protect.includes(path));
  if (prematureEdits.length > 0)
    return mergeVerdicts(plan, {
      findings: prematureEdits.map((path) => createCommandFinding("source-edited-first", path)),
    });

  const ruleVerdict = await runRules(session, "red");
  if (ruleVerdict.findings.length > 0) return mergeVerdicts(plan, ruleVerdict);

  const id = getNextCycleId(session, goal);
  const candidateTests = [...plan.roots, ...plan.dependents];
  const files =
    command.rootsOnly && candidateTests.length > 0
      ? candidateTests.filter((file) => isFileSelected(invocation, file))
      : undefined;
  const guardedRun = await runGuardedInCheckout(
    session,
    { invocation, files, label: `${id}-red` },
    (run) => judgeRed(session, plan, run, request.allowNoTests),
    // Warms the cache that `freezeTests` reads.
    () => session.classifier.findSupportFiles(session.head, plan.roots, invocation),
  );
  if ("findings" in guardedRun) return mergeVerdicts(plan, ruleVerdict, guardedRun);
  const { roots, failing, unloaded } = guardedRun.outcome;
  const verdict = mergeVerdicts(plan, ruleVerdict, guardedRun.outcome);
  if (verdict.findings.length > 0) return verdict;
  const weakened = await checkEarlierTestsNotWeakened(session, guardedRun.outcome);
  if (weakened.length > 0) return { ...verdict, findings: weakened };

  const freezeOptions = { strict: request.strict, allowNoTests: request.allowNoTests, protect };
  const contract = {
    at: createReceiptTimestamp(session),
    ...freezeTests(session, goal, freezeOptions, roots, invocation),
    failing,
    unloaded,
  };

  const cycle: Cycle = {
    version: STORE_FORMAT_VERSION,
    command,
    ...freezeOptions,
    red: contract,
    green: undefined,
    revisions: [],
    superseded: undefined,
    id,
    goal,
    path: createReceiptPath(goal, id),
  };
  local.setActiveGoal(goal, repository.branch);
  local.updateManifest({ programFolder: session.programDirectories[0] });
  saveSourceCheckpoint(session);
  goals.saveReceipt(cycle);
  return {
    ...mergeVerdicts(verdict, { notes: cycles.length === 0 ? checkStoreIgnored(session) : [] }),
    result: { command: "red", cycle: summarizeCycle(cycle) },
  };
}
