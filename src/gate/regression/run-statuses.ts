// Gives a status to each result of a run at head. A failure is excused only if the same test fails
// in the same run on the base.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { FileFailure, TestId, TestResult } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration, isDoctestResult, isTestUnchanged } from "../execution/test-cases.ts";
import {
  type CompleteRun,
  checkUnexplainedExit,
  createFileFailedFinding,
  createNotPassedFinding,
  getDirectFileFailures,
  getFailedTests,
  getUniqueFiles,
  hasTestPassed,
  isRunComplete,
  type TestRun,
} from "../execution/test-run.ts";
import { createBaseSpec } from "./base-spec.ts";
import { findMismatchedCases } from "./flaky-tests.ts";
import { confirmPreexistingFailures } from "./preexisting-failures.ts";
import { createPackageRow, createRow, mergeRows, type StatusRow } from "./status-table.ts";
import { checkUnloadedFile, hasExecutedTests } from "./unloaded-files.ts";

export interface RunSelection {
  invocation: RunnerInvocation;
  /** Runs the same suite on the base. Defaults to `invocation`. */
  baseInvocation?: RunnerInvocation;
  /** The base's test command does not run this suite, so nothing in it fails on the base. */
  isNewSuite?: boolean;
  /** Undefined for the whole suite. */
  files?: string[];
}

function getFileRows(
  session: Session,
  { invocation, files }: RunSelection,
  run: CompleteRun,
  unchangedFailures: FileFailure[],
  baseRun: TestRun | undefined,
): StatusRow[] {
  const failsOnBase = ({ file }: FileFailure): boolean =>
    baseRun?.fileFailures.some((failure) => failure.file === file) === true &&
    (hasExecutedTests(run, file) || !hasExecutedTests(baseRun, file));
  const preexisting = unchangedFailures.filter(failsOnBase);
  const causes = getDirectFileFailures(
    run.fileFailures.filter((item) => !preexisting.includes(item)),
  );
  const failuresByFile = Map.groupBy(run.fileFailures, ({ file }) => file);
  return getUniqueFiles([...run.tests, ...run.fileFailures]).map((file) => {
    const failures = failuresByFile.get(file) ?? [];
    const [first] = failures;
    if (!first) return { kind: "file", file, status: "passed" };
    const cause = failures.find((failure) => causes.includes(failure));
    if (cause)
      return createRow(cause, { status: "failed", finding: createFileFailedFinding(run, cause) });
    if (!preexisting.includes(first)) return createRow(first, { status: "not-run" });
    const isUnloaded = !files && !hasExecutedTests(run, file);
    return createRow(first, {
      status: "failed-on-base",
      finding: isUnloaded ? checkUnloadedFile(session, invocation, run, first) : undefined,
    });
  });
}

/** `run` is the run of `selection` at head, in the checkout or in a scratch copy. */
export async function getRunStatuses(
  session: Session,
  runTests: RunTests,
  selection: RunSelection,
  run: CompleteRun,
): Promise<StatusRow[]> {
  const { base, head } = session;
  const { invocation, baseInvocation = invocation, files, isNewSuite } = selection;
  const failed = new Set(getFailedTests(run));
  const unchangedTests = [...failed].filter((test) =>
    isDoctestResult(session, head, test)
      ? base.has(test.file)
      : isTestUnchanged(session, base, head, test),
  );
  const unchangedFiles = run.fileFailures.filter(
    ({ file }) => base.has(file) && base.readText(file) === head.readText(file),
  );
  const [exitFinding] = checkUnexplainedExit(run);
  const mayExcuseExit = exitFinding !== undefined && !files;
  // With fewer files, a test that depends on those before it would fail on the base as well.
  const baseSpec = createBaseSpec(session, baseInvocation, files);
  const baseRun =
    !isNewSuite && (unchangedTests.length + unchangedFiles.length > 0 || mayExcuseExit)
      ? await runTests(baseSpec)
      : undefined;
  const counterparts = new Map(unchangedTests.map((test) => [test, baseRun?.getResult(test)]));
  const mismatched = await findMismatchedCases(
    runTests,
    baseSpec,
    [...counterparts].map(([test, counterpart]) => [counterpart, test]),
  );
  const getTestRows = (test: TestResult): StatusRow | [] => {
    const headOutcome = test.outcome;
    if (headOutcome !== "failed") {
      const status = headOutcome === "passed" || headOutcome === "flaky" ? "passed" : "not-run";
      const isNewSkip = headOutcome === "skipped" && !findTestDeclaration(session, base, test);
      const detail = isNewSkip ? "this branch adds it, and it is skipped with CI=true" : undefined;
      return createRow(test, { status, headOutcome, ...(detail && { detail }) });
    }
    // A parent that fails only through a subtest has the subtest's status.
    if (!failed.has(test)) return [];
    const counterpart = counterparts.get(test);
    const baseOutcome =
      counterpart && !mismatched.has(counterpart) ? counterpart.outcome : undefined;
    const outcomes = { headOutcome, baseOutcome };
    return baseOutcome === "failed"
      ? createRow(test, { status: "failed-on-base", ...outcomes })
      : createRow(test, {
          status: "failed",
          finding: createNotPassedFinding(run, test),
          ...outcomes,
        });
  };
  const rows = [
    ...run.tests.flatMap(getTestRows),
    ...getFileRows(session, selection, run, unchangedFiles, baseRun),
  ];
  if (exitFinding) {
    const [baseFinding] = baseRun && isRunComplete(baseRun) ? checkUnexplainedExit(baseRun) : [];
    rows.push(
      createPackageRow(
        invocation.cwd,
        baseFinding?.message === exitFinding.message
          ? { status: "failed-on-base" }
          : { status: "failed", finding: exitFinding },
      ),
    );
  }
  return confirmPreexistingFailures(session, runTests, invocation, rows);
}

/** Returns `rows`, in which each of `required` that did not pass in `run` has failed. */
export function requireTestsPass(
  rows: StatusRow[],
  run: CompleteRun,
  required: TestId[],
): StatusRow[] {
  const failedRows = required
    .filter((test) => !hasTestPassed(run, test))
    .map((test) =>
      createRow(run.getResult(test) ?? { ...test, outcome: "skipped" }, {
        status: "failed",
        finding: createNotPassedFinding(run, test),
      }),
    );
  return mergeRows(rows, failedRows);
}
