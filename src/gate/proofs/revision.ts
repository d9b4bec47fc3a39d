// `rgr revise-test --replay`: proves that an edit did not weaken a cycle's tests, and freezes them
// again.

import type { Tree } from "../../git/tree.ts";
import type { TestId } from "../../runners/report.ts";
import { getTestId } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import { type Cycle, getCurrentContract, isCycleOpen } from "../../store/receipts.ts";
import { deduplicateFindings, type Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import {
  createOwnershipPredicate,
  createReceiptTimestamp,
  getProvenTests,
} from "../cycles/cycles.ts";
import { freezeTests } from "../cycles/frozen.ts";
import { followMove } from "../cycles/renamed-trees.ts";
import { findProvenTests, getRedFiles, type RedFailures } from "../cycles/test-binding.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { isRedResult } from "../execution/failures.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration, getTestCaseName, inspectTestFile } from "../execution/test-cases.ts";
import { copyTestId } from "../execution/test-identity.ts";
import {
  createIncompleteRunFinding,
  createNotPassedFinding,
  createTestMatcher,
  getUniqueFiles,
  hasTestPassed,
  isRunComplete,
} from "../execution/test-run.ts";
import { createProofFinding } from "./findings.ts";
import {
  checkOriginalTests,
  findRewrittenTests,
  getOriginalTree,
  type RewrittenTest,
} from "./rewritten-tests.ts";
import {
  findFilesBlockedByMissingCode,
  findUnprovableTests,
  getRenamedFrozenTree,
  type RedSourceRerun,
  rerunOnRedSource,
} from "./weakened-tests.ts";

/**
 * Matches the edited tests to `cycleTests`. `unmatched` lists the cycle's tests that have no
 * counterpart.
 */
function matchTests(
  session: Session,
  cycle: Cycle,
  cycleTests: TestId[],
  rerun: RedSourceRerun,
): RedFailures & { unmatched: TestId[] } {
  const contract = getCurrentContract(cycle);
  const renamed = getRenamedFrozenTree(session, cycle);
  const frozenTree = renamed.tree;
  const { run, unloaded } = rerun;
  const wasUnloadedAtRed = (test: TestId): boolean =>
    unloaded.length > 0 &&
    contract.unloaded.some((entry) => followMove(renamed, entry).file === test.file);
  // A test with a new title and a new body can be matched only as the replacement of a removed
  // test.
  const isMatched = createTestMatcher(rerun.failing);
  const newFailingTests = run.tests.filter(
    (test) =>
      isRedResult(test) &&
      !isMatched(test) &&
      !findTestDeclaration(session, frozenTree, getTestId(test)),
  );
  const failing = [...rerun.failing];
  const unmatched: TestId[] = [];
  for (const test of rerun.weakened.filter((weakenedTest) => !wasUnloadedAtRed(weakenedTest))) {
    const replacement = run.getResult(test) ? undefined : newFailingTests.shift();
    if (replacement) failing.push(copyTestId(replacement));
    else unmatched.push(test);
  }
  const blockedFiles = findFilesBlockedByMissingCode(session, run);
  const isUnmatched = createTestMatcher(unmatched);
  const blockedTests = cycleTests
    .map((test) => followMove(renamed, test))
    .filter(
      (test) => blockedFiles.includes(test.file) && !wasUnloadedAtRed(test) && !isUnmatched(test),
    );
  return { failing: [...failing, ...blockedTests], unloaded, unmatched };
}

/**
 * While the cycle is open, the original version of a rewritten test has never passed, so the
 * rewrite cannot be validated.
 */
async function checkRewrittenTests(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  rewritten: RewrittenTest[],
): Promise<Finding[]> {
  const { head } = session;
  const original = getOriginalTree(session, cycle).tree;
  const countWeaknesses = (tree: Tree, { file, name }: TestId): number =>
    inspectTestFile(session, tree, file).find(({ test }) => getTestCaseName(test) === name)
      ?.weaknesses.length ?? 0;
  const weaker = rewritten.filter(
    (test) => isCycleOpen(cycle) || countWeaknesses(head, test) > countWeaknesses(original, test),
  );
  if (weaker.length > 0)
    return weaker.map((test) => createProofFinding("revision-too-weak", test, cycle.id));
  return removeWaivedFindings(
    session,
    (await checkOriginalTests(session, runTests, cycle, rewritten, false)).findings,
  );
}

/**
 * Without findings, `freeze` freezes the edited tests and returns the revised
 * cycle. It writes snapshots, so call it only once every revision is proven.
 */
export async function proveRevision(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  reason: string,
): Promise<Verdict & { freeze?(): Cycle }> {
  const { head } = session;
  const contract = getCurrentContract(cycle);
  const belongsToCycle = createOwnershipPredicate(session, cycle);
  const cycleTests = getProvenTests(cycle).filter(belongsToCycle);
  const rerun = await rerunOnRedSource(session, runTests, cycle, cycleTests, contract.tests);
  if (!rerun) return { findings: [createProofFinding("untrusted-command", cycle)] };
  const { invocation, run, files, moved } = rerun;
  if (!isRunComplete(run)) return { findings: [createIncompleteRunFinding(run)] };

  const { unmatched, ...failures } = matchTests(session, cycle, cycleTests, rerun);
  const failingFiles = getRedFiles(failures);
  const mustFail = (cycleTests.length > 0 || isCycleOpen(cycle)) && !cycle.allowNoTests;
  const tooWeak =
    unmatched.length === 0 && failingFiles.length === 0 && mustFail
      ? contract.tests.map((file) => ({ file }))
      : unmatched;
  if (tooWeak.length > 0)
    return {
      findings: tooWeak.map((test) => createProofFinding("revision-too-weak", test, cycle.id)),
    };

  const lacksCode =
    failures.unloaded.length + findUnprovableTests(session, cycle, run, failures.failing).length >
    0;
  const rewritten = findRewrittenTests(session, cycle, head, files, belongsToCycle);
  const refusals = lacksCode ? await checkRewrittenTests(session, runTests, cycle, rewritten) : [];
  if (refusals.length > 0) return { findings: refusals };

  const renamed = getRenamedFrozenTree(session, cycle);
  const roots = files.filter(
    (file) =>
      contract.tests.includes(renamed.originalPaths.get(file) ?? file) ||
      failingFiles.includes(file),
  );
  const freezeRevision = (green?: Cycle["green"]): Cycle => ({
    ...cycle,
    // A command that names a moved file would select no tests.
    command: { ...cycle.command, rootsOnly: cycle.command.rootsOnly || moved },
    green,
    revisions: [
      ...cycle.revisions,
      {
        at: createReceiptTimestamp(session),
        ...freezeTests(session, cycle.goal, cycle, roots, invocation),
        ...failures,
        reason,
      },
    ],
  });
  const { green } = cycle;
  if (!green) return { findings: [], freeze: freezeRevision };

  // The edited tests of a closed cycle must also pass at head.
  const headRun = await runTests({
    tests: head,
    source: head,
    invocation,
    files: failingFiles,
    label: `${cycle.id}-revised`,
  });
  if (!isRunComplete(headRun)) return { findings: [createIncompleteRunFinding(headRun)] };
  const { failing } = failures;
  const unloaded = failures.unloaded.filter(({ file }) => !getUniqueFiles(failing).includes(file));
  const { tests, findings } = findProvenTests(
    session,
    headRun,
    { cycle, contract: { failing, unloaded }, tree: head },
    belongsToCycle,
  );
  const notPassedFindings = [...tests, ...(tests.length < cycleTests.length ? cycleTests : [])]
    .map((test) => followMove(renamed, test))
    .filter((test) => !hasTestPassed(headRun, test))
    .map((test) => createNotPassedFinding(headRun, test));
  return {
    findings: deduplicateFindings([...notPassedFindings, ...findings]),
    notes: lacksCode
      ? []
      : (await checkOriginalTests(session, runTests, cycle, rewritten, true)).notes,
    freeze: () => freezeRevision({ ...green, tests }),
  };
}
