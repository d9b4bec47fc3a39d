// Runs the full suite, and reports the failures that the branch is responsible for.

import { withRenamedBase } from "../../refactor/renames/index.ts";
import { isFileSelected } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import { normalizeUserCommand, requireHeadInvocations } from "../../session/test-commands.ts";
import { deduplicateFindings } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { getActiveCycles, getProvenTests } from "../cycles/cycles.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { runGuardedInCheckout } from "../execution/guarded-run.ts";
import { type RunTests, withScratchCopy } from "../execution/run-tests.ts";
import type { TestRun } from "../execution/test-run.ts";
import {
  type CompleteRun,
  createIncompleteRunFinding,
  isRunComplete,
} from "../execution/test-run.ts";
import { getRunStatuses, requireTestsPass } from "../regression/run-statuses.ts";
import { judgeStatuses, type StatusRow } from "../regression/status-table.ts";
import { checkSteps } from "../regression/steps.ts";
import { listUnreportedFiles } from "../regression/unreported-files.ts";
import { createCommandFinding } from "./findings.ts";

/** `passed` is the number of tests that passed. */
type SuiteVerdict = Verdict & { passed: number; rows: StatusRow[] };

/** Returns the statuses of a full-suite run, in which the proven tests must pass. */
async function getSuiteStatuses(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  run: CompleteRun,
): Promise<StatusRow[]> {
  const rows = await getRunStatuses(session, runTests, { invocation }, run);
  const hasNameFilter = invocation.options.some((option) =>
    invocation.runner.options.patternOptions.includes(option.split("=")[0] ?? ""),
  );
  const proven = hasNameFilter
    ? []
    : getActiveCycles(session).flatMap((cycle) => (cycle.green ? getProvenTests(cycle) : []));
  // A later Red may have renamed a proven test, so only tests that appear in the report are
  // checked.
  const required = proven.filter(
    (test) => isFileSelected(invocation, test.file) && run.getResult(test),
  );
  return requireTestsPass(rows, run, required);
}

function judgeSuite(session: Session, rows: StatusRow[]): SuiteVerdict {
  const { findings, notes } = judgeStatuses(session, rows);
  return {
    findings: deduplicateFindings(removeWaivedFindings(session, findings)),
    notes,
    passed: rows.filter(({ headOutcome }) => headOutcome === "passed").length,
    rows,
  };
}

/** Runs every suite in the checkout, and the test script's other steps in a scratch copy. */
export async function runSuite(
  session: Session,
  argv: string[] | undefined,
  label: string,
): Promise<SuiteVerdict> {
  const invocations = requireHeadInvocations(session, argv);
  const suite = await checkSuites(session, invocations, (invocation, index) =>
    runGuardedInCheckout(
      session,
      { invocation, label: index === 0 ? label : `${label}-${index + 1}` },
      () => undefined,
    ),
  );
  if (suite.findings.length > 0) return suite;
  const command = argv && normalizeUserCommand(session, argv);
  const stepRows = await withScratchCopy(session, (runTests) =>
    checkSteps(withRenamedBase(session), runTests, command, suite.rows),
  );
  const rows = [...suite.rows, ...stepRows];
  return judgeSuite(
    session,
    command ? rows : [...rows, ...listUnreportedFiles(session, invocations, rows)],
  );
}

/** Runs each of `invocations` through `runInvocation`, which can refuse instead, and judges it. */
export async function checkSuites(
  session: Session,
  invocations: RunnerInvocation[],
  runInvocation: (
    invocation: RunnerInvocation,
    index: number,
  ) => Promise<Verdict | { run: TestRun }>,
): Promise<SuiteVerdict> {
  let verdict = judgeSuite(session, []);
  for (const [index, invocation] of invocations.entries()) {
    const outcome = await runInvocation(invocation, index);
    if ("findings" in outcome) return { ...verdict, ...outcome };
    const { run } = outcome;
    if (!isRunComplete(run)) return { ...verdict, findings: [createIncompleteRunFinding(run)] };
    const rows = await withScratchCopy(session, (runTests) =>
      getSuiteStatuses(session, runTests, invocation, run),
    );
    verdict = judgeSuite(session, [...verdict.rows, ...rows]);
    if (verdict.passed + verdict.findings.length === 0 && index === invocations.length - 1)
      verdict.findings = [createCommandFinding("no-tests", undefined, run.saveLog())];
  }
  return verdict;
}
