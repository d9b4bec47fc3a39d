// The proofs that need no receipt: head's tests pass, at least one fails without the change, and
// the base's tests still pass.

import { RUNNER_CONFIG_PATTERN } from "../../project/path-patterns.ts";
import { disableDoctests } from "../../project/suites.ts";
import { withRenamedBase } from "../../refactor/renames/index.ts";
import { formatInvocation, type TestCommand } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import { getTestId } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import type { Finding } from "../../verdict/finding.ts";
import { PROGRESS_MESSAGES } from "../../verdict/progress.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { hasOnlyTriviaChanges } from "../cycles/code-changes.ts";
import { listRemainingChanges } from "../cycles/source-changes.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration, isTestUnchanged } from "../execution/test-cases.ts";
import { identifyRecordedTests } from "../execution/test-identity.ts";
import { createTestMatcher, deduplicateTests, getUniqueFiles } from "../execution/test-run.ts";
import { listBaseTestChanges } from "../regression/base-test-changes.ts";
import { countStatuses, judgeStatuses, type StatusRow } from "../regression/status-table.ts";
import type { BranchProofs, StatusCounts } from "../results.ts";
import { type BranchPlan, type ProvenCycle, planBranch } from "./branch-plan.ts";
import { getHeadStatuses } from "./head-tests.ts";
import { compareRuns, createNoProofFindings, type RunComparison } from "./new-behaviour.ts";
import { buildStatusTable } from "./suite-statuses.ts";

/** Tests that fail without the change and pass with it, and the invocation that runs them. */
export interface ProvingTests {
  invocation: RunnerInvocation;
  tests: TestId[];
}

/** What the proofs observed, for the experiments of rules. */
export interface BranchRuns {
  /** The test command from the command line. */
  testCommand: TestCommand | undefined;
  proving: ProvingTests[];
  /** The status table. */
  rows: StatusRow[];
  /** Undefined if the command did not plan the branch's proofs. */
  plan?: BranchPlan;
}

const hasFinding = (rows: Map<RunnerInvocation, StatusRow[]>): boolean =>
  [...rows.values()].flat().some(({ finding }) => finding);

/**
 * Runs the changed tests with and without the source change. `proven` is undefined if there are no
 * receipts.
 */
async function runChangedTests(
  session: Session,
  runTests: RunTests,
  plan: BranchPlan,
  proven: TestId[] | undefined,
): Promise<[Map<RunnerInvocation, StatusRow[]>, RunComparison[]]> {
  const changedRows = new Map<RunnerInvocation, StatusRow[]>();
  const comparisons: RunComparison[] = [];
  for (const { invocation, files } of plan.batches.filter((batch) => batch.files.length > 0)) {
    const required = proven?.filter(
      (test) =>
        files.includes(test.file) &&
        findTestDeclaration(session, session.head, test)?.hasStaticName,
    );
    const selection = { invocation: disableDoctests(invocation), files, label: "head" };
    changedRows.set(invocation, await getHeadStatuses(session, runTests, selection, required));
    comparisons.push(await compareRuns(session, runTests, selection.invocation, files));
  }
  // An unchanged test can also prove the change: its fixture may have changed, or it may fail on
  // the base.
  const shouldTryUnchangedTests =
    !proven && !hasFinding(changedRows) && listRemainingChanges(session).length > 0;
  for (const invocation of shouldTryUnchangedTests ? plan.affectedInvocations : []) {
    if (!comparisons.some(({ proving }) => proving.length > 0))
      comparisons.push(await compareRuns(session, runTests, invocation, undefined));
  }
  return [changedRows, comparisons];
}

function summarizeProofs(
  session: Session,
  plan: BranchPlan,
  comparisons: RunComparison[],
  proving: TestId[],
  rows: StatusRow[],
): BranchProofs {
  const { base, head } = session;
  const changedPaths = new Set(plan.changed);
  const isNewOrEdited = (test: TestResult): boolean =>
    changedPaths.has(test.file) && !test.isDoctest && !isTestUnchanged(session, base, head, test);
  return {
    proving: deduplicateTests(proving.map(getTestId)),
    alreadyPassing: deduplicateTests(
      comparisons
        .flatMap(({ passingOnBoth }) => passingOnBoth.filter(isNewOrEdited))
        .map(getTestId),
    ),
    baseTests: listBaseTestChanges(session, plan.changed, rows),
    kept: rows.filter(({ isKept }) => isKept).length,
    changedSupport: plan.support.filter(
      (path) => base.has(path) || RUNNER_CONFIG_PATTERN.test(path),
    ),
    commands: [
      ...new Set(
        [...plan.baseInvocations, ...plan.batches].map(({ invocation }) =>
          formatInvocation(invocation),
        ),
      ),
    ],
  };
}

/** If `cycles` is given, only their tests can prove the change. Otherwise any changed test can. */
export async function judgeBranch(
  originalSession: Session,
  runTests: RunTests,
  command: TestCommand | undefined,
  cycles?: ProvenCycle[],
): Promise<Verdict & { proofs: BranchProofs; statuses: StatusCounts; runs: BranchRuns }> {
  const session = withRenamedBase(originalSession);
  const { head, progress } = session;
  const plan = planBranch(session, command, cycles ?? []);
  const proven = cycles?.flatMap(({ tests }) => tests);

  if (plan.batches.length > 0) progress(PROGRESS_MESSAGES.changedTests());
  const [changedRows, comparisons] = await runChangedTests(session, runTests, plan, proven);
  // Another shard may replay a cycle, in which case its tests are known only by name.
  identifyRecordedTests(
    proven ?? [],
    comparisons.flatMap(({ headRun }) => headRun.tests),
  );
  const isProven = createTestMatcher(proven);
  const findings: Finding[] = [];
  const provingByInvocation = comparisons
    .map(({ invocation, proving, unloadedOnBase }) => ({
      invocation,
      tests: [...proving, ...unloadedOnBase.filter(isProven)],
    }))
    .filter(({ tests }) => tests.length > 0);
  const proving = provingByInvocation.flatMap(({ tests }) => tests);
  // A later Red may have renamed a proven test. In that case any test that fails without the change
  // is accepted.
  const acceptsAnyTest =
    !proven || proven.some((test) => !findTestDeclaration(session, head, test));
  const needsProof = listRemainingChanges(session).length > 0 && proven?.length !== 0;
  if (
    needsProof &&
    !hasFinding(changedRows) &&
    !proving.some((test) => acceptsAnyTest || isProven(test))
  ) {
    const candidateRoots = proven
      ? getUniqueFiles(proven)
      : plan.roots.filter(
          (file) => session.classifier.getSplitter(file) || !hasOnlyTriviaChanges(session, file),
        );
    findings.push(...createNoProofFindings(session, candidateRoots, comparisons));
  }

  if (plan.baseInvocations.length > 0) progress(PROGRESS_MESSAGES.baseTests());
  // A changed expectation is excused only if the test fails on the base's source, because a Red can
  // also be produced by breaking the code.
  const wasProven = createTestMatcher(proving.filter(isProven));
  const provenNames = new Set(
    proving
      .filter((test) => !proven || isProven(test))
      .flatMap((test) => [...(findTestDeclaration(session, head, test)?.identifiers ?? [])]),
  );
  const request = { command, plan, changedRows, provenNames, wasProven };
  const rows = await buildStatusTable(session, runTests, request);
  // A test that fails at head may be the one that was meant to prove the change.
  const failsAtHead = rows.some(({ finding }) =>
    ["test-not-passed", "file-failed"].includes(finding?.code ?? ""),
  );
  return {
    ...mergeVerdicts(judgeStatuses(session, rows), { findings: failsAtHead ? [] : findings }),
    proofs: summarizeProofs(session, plan, comparisons, proving, rows),
    statuses: countStatuses(rows),
    runs: { testCommand: command, proving: provingByInvocation, rows, plan },
  };
}
