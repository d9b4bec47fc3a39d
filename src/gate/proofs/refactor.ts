// The refactor proof of a branch: lifts the refusal of a change that has no Red, if the tests pin
// every line that is not equivalent.

import { withRenamedBase } from "../../refactor/renames/index.ts";
import type { TestCommand } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { PinningPlan, UnpinnedLine } from "../../strength/pinning/pin-changes.ts";
import { RgrError } from "../../verdict/error.ts";
import type { Finding } from "../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { explainCodeChange } from "../cycles/code-changes.ts";
import { compareSourceChanges, listRemainingChanges } from "../cycles/source-changes.ts";
import { type RunTests, withScratchCopy } from "../execution/run-tests.ts";
import { getPassedTests } from "../execution/test-run.ts";
import type { BranchResult } from "../results.ts";
import { planBranch } from "./branch-plan.ts";
import { compareRuns } from "./new-behaviour.ts";
import {
  createDeferredFinding,
  createPolicyFinding,
  createUnpinnedFinding,
} from "./unpinned-findings.ts";

export interface RefactorRequest {
  command: TestCommand | undefined;
  /** The code of the findings that a refactor proof lifts. */
  code: "no-red" | "no-new-behaviour";
  /** Returns the verdict without the findings that a waiver lifts. */
  resolveWaivers(verdict: Verdict): Verdict;
  earlierFindings?: Finding[];
}

type BranchVerdict = Verdict & Pick<BranchResult, "proofs" | "statuses">;

interface SuiteComparison {
  invocations: RunnerInvocation[];
  /** The tests that pass at head, and not on the base's source. */
  ignoredTests: TestId[];
  /** Those of them that fail on the base's source for a behavioural reason. */
  proving: TestId[];
}

const loadPinning = () => import("../../strength/pinning/pin-changes.ts");

const planCache = new WeakMap<object, Promise<PinningPlan>>();

function getPinningPlan(session: Session): Promise<PinningPlan> {
  const comparison = compareSourceChanges(session);
  return planCache.getOrInsertComputed(comparison, async () => {
    const changes = listRemainingChanges(session);
    try {
      return (await loadPinning()).planPinning(comparison.before, session.head, changes);
    } catch (error) {
      // Code past the mutator's limits still has the other kinds of evidence.
      if (!(error instanceof RgrError)) throw error;
      return { sides: [], unpinned: changes.map(({ path }) => ({ path, reason: "no-mutator" })) };
    }
  });
}

function explainUnpinnedLines(
  session: Session,
  [unproven]: Finding[],
  unpinned: UnpinnedLine[],
): Finding[] {
  return unpinned.flatMap((unpinnedLine) => {
    const explanation = explainCodeChange(withRenamedBase(session), unpinnedLine.path);
    const change = listRemainingChanges(session).find(({ path }) => path === unpinnedLine.path);
    return unproven
      ? createUnpinnedFinding(
          { ...unproven, detail: undefined, ...explanation },
          unpinnedLine,
          change,
        )
      : [];
  });
}

/** Returns the findings that replace `unproven` if it is known, with no test run, to stay. */
export async function findUnpinnableChanges(
  session: Session,
  unproven: Finding[],
): Promise<Finding[]> {
  if (unproven.length === 0) return [];
  if (!session.policy.pinnedNeedsWaiver) {
    const findings = explainUnpinnedLines(
      session,
      unproven,
      (await getPinningPlan(session)).unpinned,
    );
    if (findings.length === 0) return [];
    const replaced = unproven.map(
      (finding) =>
        findings.find(({ path }) => path === finding.path) ?? createDeferredFinding(finding),
    );
    return [...new Set([...replaced, ...findings])];
  }
  return unproven.map(createPolicyFinding);
}

async function compareSuites(
  session: Session,
  runTests: RunTests,
  command: TestCommand | undefined,
): Promise<SuiteComparison> {
  const invocations = planBranch(session, command, []).affectedInvocations;
  const comparison: SuiteComparison = { invocations, ignoredTests: [], proving: [] };
  for (const invocation of invocations) {
    const { headRun, passingOnBoth, proving } = await compareRuns(
      session,
      runTests,
      invocation,
      undefined,
    );
    const countedTests = new Set(passingOnBoth);
    comparison.ignoredTests.push(
      ...getPassedTests(headRun).filter((test) => !countedTests.has(test)),
    );
    comparison.proving.push(...proving);
  }
  return comparison;
}

/**
 * Runs the branch's other proofs with `runProofs`. If only the findings with `request.code` refuse
 * the branch, replaces them with one for each file that is not pinned. `pinned` lists the others.
 */
export async function proveWithRefactors(
  session: Session,
  { command, code, resolveWaivers, earlierFindings = [] }: RefactorRequest,
  runProofs: (runTests: RunTests) => Promise<BranchVerdict>,
): Promise<BranchVerdict & { pinned?: string[] }> {
  const isRefused = (findings: Finding[]): boolean =>
    resolveWaivers({ findings }).findings.length > 0;
  const getUnproven = ({ findings }: Verdict): Finding[] =>
    findings.filter((finding) => finding.code === code);
  const getOthers = ({ findings }: Verdict): Finding[] =>
    findings.filter((finding) => finding.code !== code);
  const {
    branch,
    unpinnable = [],
    suites,
  } = await withScratchCopy(session, async (runTests) => {
    const branch = await runProofs(runTests);
    if (!isRefused(getUnproven(branch))) return { branch };
    const unpinnable = await findUnpinnableChanges(session, getUnproven(branch));
    if (unpinnable.length > 0 || isRefused([...earlierFindings, ...getOthers(branch)]))
      return { branch, unpinnable };
    return { branch, suites: await compareSuites(withRenamedBase(session), runTests, command) };
  });
  const unproven = getUnproven(branch);
  const paths = listRemainingChanges(session).map(({ path }) => path);
  if (unpinnable.length > 0) return { ...branch, findings: [...getOthers(branch), ...unpinnable] };
  // A finding on a test file says why that test is not a Red, in case it was meant as one.
  const refuse = (findings: Finding[]): Finding[] => [
    ...getOthers(branch),
    ...unproven
      .filter(({ path = "" }) => findings.length > 0 && !paths.includes(path))
      .map(createDeferredFinding),
    ...findings,
  ];
  if (!suites || suites.invocations.length === 0) return branch;
  const [proving] = suites.proving;
  if (proving) {
    const detail = `behaviour changed: "${proving.name}" in ${proving.file} fails without the change`;
    return {
      ...branch,
      findings: [...getOthers(branch), ...unproven.map((finding) => ({ ...finding, detail }))],
    };
  }
  // The mutants run after the scratch copy is released, so that they reuse its path and build
  // cache.
  const { unpinned, notes } = await (await loadPinning()).runPinning(
    session,
    await getPinningPlan(session),
    suites.invocations,
    suites.ignoredTests,
  );
  return {
    ...branch,
    ...mergeVerdicts(
      { notes: branch.notes },
      { notes, findings: refuse(explainUnpinnedLines(session, unproven, unpinned)) },
    ),
    pinned: paths.filter((path) => !unpinned.some((line) => line.path === path)),
  };
}
