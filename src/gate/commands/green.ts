// `rgr green`: runs the Red's command on the unchanged frozen tests, and checks that the same tests
// pass.
import { isFileSelected } from "../../runners/command.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import {
  resolveCycleInvocation,
  withRecordedProgramDirectory,
} from "../../session/test-commands.ts";
import { type Cycle, getCurrentContract, isCycleOpen } from "../../store/receipts.ts";
import { isSuccessExit } from "../../system/process.ts";
import { deduplicateFindings, type Finding } from "../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { createReceiptTimestamp, findCycle, summarizeCycle } from "../cycles/cycles.ts";
import { checkFrozenFiles } from "../cycles/frozen.ts";
import { hasUnidentifiedTests, rerunRed } from "../cycles/recorded-tests.ts";
import { saveSourceCheckpoint } from "../cycles/source-checkpoint.ts";
import { findProvenTests, getRedFiles } from "../cycles/test-binding.ts";
import { getFrozenTree } from "../cycles/tree-records.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { runGuardedInCheckout } from "../execution/guarded-run.ts";
import { withScratchCopy } from "../execution/run-tests.ts";
import {
  type CompleteRun,
  createFailureFindings,
  createIncompleteRunFinding,
  createNotPassedFinding,
  createTestMatcher,
  hasTestPassed,
  isRunComplete,
  type TestRun,
} from "../execution/test-run.ts";
import { createProofFinding } from "../proofs/findings.ts";
import type { RunSelection } from "../regression/run-statuses.ts";
import type { GateVerdict } from "../results.ts";
import { createCommandFinding } from "./findings.ts";
import { runExperiments, runRules } from "./run-rules.ts";

interface GreenOutcome extends Verdict {
  tests: TestId[];
}

function judgeGreen(session: Session, cycle: Cycle, run: TestRun): GreenOutcome {
  run.saveLog();
  if (!isRunComplete(run)) return { tests: [], findings: [createIncompleteRunFinding(run)] };
  const { tests, findings } = findProvenTests(session, run, {
    cycle,
    contract: getCurrentContract(cycle),
    tree: session.head,
  });
  const notPassedFindings = tests
    .filter((test) => !hasTestPassed(run, test))
    .map((test) => createNotPassedFinding(run, test));
  return {
    tests,
    findings: deduplicateFindings([
      ...notPassedFindings,
      ...createFailureFindings(run),
      ...findings,
    ]),
  };
}

/** An unchanged test that also fails on the base does not block the Green. */
async function removePreexistingFailures(
  session: Session,
  selection: RunSelection,
  run: CompleteRun,
  { tests, findings }: GreenOutcome,
): Promise<GreenOutcome> {
  const [{ getRunStatuses }, { getRowTest, judgeStatuses }] = await Promise.all([
    import("../regression/run-statuses.ts"),
    import("../regression/status-table.ts"),
  ]);
  const rows = await withScratchCopy(session, (runTests) =>
    getRunStatuses(session, runTests, selection, run),
  );
  const verdict = judgeStatuses(session, rows);
  const isPreexisting = createTestMatcher(
    rows.flatMap((row) => (row.status === "failed-on-base" && getRowTest(row)) || []),
  );
  // A Green speaks only for its cycle, so other files need not load.
  const runFindings = verdict.findings.filter(({ code }) => code !== "tests-not-loaded");
  const stillApplies = ({ code, path = "", test = "" }: Finding): boolean =>
    code !== "file-failed" && !isPreexisting({ file: path, name: test });
  const proven = tests.filter((test) => !isPreexisting(test));
  const unreportedFindings = proven
    .filter((test) => !run.getResult(test))
    .map((test) => createNotPassedFinding(run, test));
  return {
    tests: proven,
    notes: verdict.notes,
    findings: deduplicateFindings([
      ...findings.filter(stillApplies),
      ...unreportedFindings,
      ...removeWaivedFindings(session, runFindings),
    ]),
  };
}

export async function runGreen(
  session: Session,
  request: { cycle: string | undefined },
): Promise<GateVerdict> {
  const { cycles, goals } = session;
  const cycle =
    request.cycle === undefined ? cycles.find(isCycleOpen) : findCycle(session, request.cycle);
  if (!cycle || !isCycleOpen(cycle))
    return { findings: [createCommandFinding("no-open-cycle", cycle?.id)] };
  const contract = getCurrentContract(cycle);
  const precheck = mergeVerdicts(
    { findings: checkFrozenFiles(session) },
    await runRules(session, "green"),
  );
  if (precheck.findings.length > 0) return precheck;
  const invocation = resolveCycleInvocation(
    session,
    cycle,
    getFrozenTree(session, cycle),
    contract.tests,
  );
  if (!invocation)
    return {
      ...precheck,
      findings: [createProofFinding("untrusted-command", cycle)],
    };

  const runSession = withRecordedProgramDirectory(session);
  const failedAtRed = getRedFiles(contract);
  const roots = contract.tests.filter(
    (file) => failedAtRed.includes(file) || isFileSelected(invocation, file),
  );
  const files = cycle.command.rootsOnly && roots.length > 0 ? roots : undefined;
  const guardedRun = await runGuardedInCheckout(
    runSession,
    { invocation, files, label: `${cycle.id}-green` },
    (run) => judgeGreen(session, cycle, run),
  );
  if ("findings" in guardedRun) return mergeVerdicts(precheck, guardedRun);
  const { run } = guardedRun;
  let { outcome } = guardedRun;
  if (hasUnidentifiedTests(session, cycle, run)) {
    await withScratchCopy(runSession, (runTests) =>
      rerunRed(runSession, runTests, cycle, invocation),
    );
    outcome = judgeGreen(session, cycle, run);
  }
  const mayHavePreexistingFailures =
    isRunComplete(run) &&
    !isSuccessExit(run.exitStatus) &&
    outcome.tests.some((test) => hasTestPassed(run, test));
  const { tests, ...runVerdict } = mayHavePreexistingFailures
    ? await removePreexistingFailures(runSession, { invocation, files }, run, outcome)
    : outcome;
  if (runVerdict.findings.length > 0) return mergeVerdicts(precheck, runVerdict);
  const runs = { testCommand: undefined, proving: [{ invocation, tests }], rows: [] };
  const experiments = await withScratchCopy(runSession, (runTests) =>
    runExperiments(runSession, { ...runs, command: "green", runTests }),
  );
  const verdict = mergeVerdicts(precheck, runVerdict, experiments);
  if (verdict.findings.length > 0) return verdict;

  const closedCycle: Cycle = { ...cycle, green: { at: createReceiptTimestamp(session), tests } };
  saveSourceCheckpoint(session);
  goals.saveReceipt(closedCycle);
  return { ...verdict, result: { command: "green", cycle: summarizeCycle(closedCycle) } };
}
