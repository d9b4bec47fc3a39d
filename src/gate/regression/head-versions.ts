// Runs head's versions of the base tests that no longer pass, to determine how to report each.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { FileFailure, TestId, TestResult } from "../../runners/report.ts";
import { formatBaseRef } from "../../session/base.ts";
import type { Session } from "../../session/session.ts";
import type { TestCase } from "../../syntax/types.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration } from "../execution/test-cases.ts";
import {
  createNotPassedFinding,
  findBlockingFailure,
  getFailedTests,
  getUniqueFiles,
  hasLocationPassed,
  hasTestPassed,
  type TestRun,
} from "../execution/test-run.ts";
import { createRegressionFinding } from "./findings.ts";
import { failsOnlyByLoadError } from "./load-errors.ts";
import { createRow, type StatusRow } from "./status-table.ts";
import type { SuspectContext, SuspectResolver } from "./suspects.ts";

/**
 * A test that also fails in `headRun` is a regression. One that the branch changed or removed gets
 * a waivable finding.
 */
function createRegressedTestFinding(
  session: Session,
  test: TestId,
  run: TestRun,
  headRun: TestRun,
): Finding {
  const result = headRun.getResult(test);
  const fileFailure = findBlockingFailure(headRun, test);
  const baseRef = formatBaseRef(session);
  if (
    !headRun.report ||
    fileFailure ||
    result?.outcome === "failed" ||
    result?.outcome === "flaky"
  ) {
    return createRegressionFinding(
      "regression",
      result ?? test,
      baseRef,
      result?.failure ?? fileFailure?.failure,
      headRun.saveLog(),
    );
  }
  const detail =
    result?.outcome === "passed"
      ? "the original test fails; the modified test passes"
      : result
        ? "it is now disabled"
        : session.base.get(test.file)?.id === session.head.get(test.file)?.id
          ? "its file is unchanged, but the branch's source or config no longer generates this case"
          : "it was removed or renamed";
  return createRegressionFinding(
    "base-test-broken",
    test,
    baseRef,
    session.head.has(test.file) ? detail : "its file was deleted",
    run.saveLog(),
  );
}

/**
 * Runs head's versions of `regressions`. If one in an unchanged file passes in isolation, it may
 * depend on test order, so the full suite runs.
 */
async function runHeadVersions(
  { base, head }: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  regressions: TestId[],
): Promise<TestRun> {
  const fullSpec = { tests: head, source: head, invocation, label: "head" };
  const isolatedRun = await runTests({ ...fullSpec, files: getUniqueFiles(regressions) });
  const unchangedFiles = new Set(
    getUniqueFiles(regressions).filter((file) => base.readText(file) === head.readText(file)),
  );
  return regressions.some(
    (test) => unchangedFiles.has(test.file) && hasTestPassed(isolatedRun, test),
  )
    ? runTests(fullSpec)
    : isolatedRun;
}

/** Returns a row for each of `regressions`, which do not pass in `run`. */
export const reportRegressions = (
  session: Session,
  regressions: TestResult[],
  run: TestRun,
  headRun: TestRun,
): StatusRow[] =>
  regressions.map((test) =>
    createRow(test, {
      status: "failed",
      finding: createRegressedTestFinding(session, test, run, headRun),
      change: hasTestPassed(headRun, test) ? "expectation" : undefined,
    }),
  );

/**
 * A suspect is kept only if its file failed to load on head's source, and its head version passes.
 */
export const resolveByHeadVersions: SuspectResolver = async (context) => {
  const { session, runTests, run, suspects, headInvocation, wasProven } = context;
  const { base, head } = session;
  if (suspects.length === 0) return [];
  const headRun = await runHeadVersions(session, runTests, headInvocation, suspects);
  const provenDeclarations = new Set<TestCase | undefined>(
    headRun.tests
      .filter(wasProven)
      .flatMap((test) => findTestDeclaration(session, head, test) ?? []),
  );
  const isEditProven = (test: TestId): boolean =>
    provenDeclarations.has(findTestDeclaration(session, head, headRun.getResult(test) ?? test));
  const { kept = [], broken = [] } = Object.groupBy(suspects, (test) =>
    hasTestPassed(headRun, test) &&
    failsOnlyByLoadError(session, run, test, base, isEditProven(test))
      ? "kept"
      : "broken",
  );
  return [
    ...kept.map((test) => createRow(test, { status: "passed", isKept: true })),
    ...reportRegressions(session, broken, run, headRun),
  ];
};

/**
 * Judges the failures of the base's tests on head's source that have no counterpart on the base: a
 * case that head's source generates, a new doctest, or an error outside the tests of a changed
 * file.
 */
export async function judgeNewFailures(
  { session, runTests, run, headInvocation }: Omit<SuspectContext, "suspects" | "absent">,
  controlRun: TestRun,
  baseTests: TestResult[],
): Promise<StatusRow[]> {
  const { base, head } = session;
  const counterparts = new Set(baseTests.map(run.getResult));
  const tests = getFailedTests(run).filter((test) => !counterparts.has(test));
  const isOnlyFailureInFile = (file: string): boolean =>
    run.tests.some((test) => test.file === file) &&
    baseTests.every(
      (test) => test.file !== file || test.outcome !== "passed" || hasTestPassed(run, test),
    );
  const fileFailures = run.fileFailures.filter(
    ({ file }) =>
      base.readText(file) !== head.readText(file) &&
      hasLocationPassed(controlRun, { file }) &&
      isOnlyFailureInFile(file),
  );
  if (tests.length + fileFailures.length === 0) return [];
  const headRun = await runTests({
    tests: head,
    source: head,
    invocation: headInvocation,
    files: getUniqueFiles([...tests, ...fileFailures]),
    label: "head",
  });
  const createBrokenRow = (item: TestResult | FileFailure, detail: string): StatusRow =>
    createRow(item, {
      status: "failed",
      finding: createRegressionFinding(
        "base-test-broken",
        item,
        formatBaseRef(session),
        detail,
        run.saveLog(),
      ),
    });
  const judgeTest = (test: TestResult): StatusRow => {
    const outcome = headRun.getResult(test)?.outcome;
    // A new entry in source often needs a new expected value in the test, and can have no Red.
    if (outcome === "passed") return createRow(test, { status: "passed", change: "expectation" });
    return outcome === "failed"
      ? createRow(test, { status: "failed", finding: createNotPassedFinding(run, test) })
      : createBrokenRow(test, "a new case of it fails, and is now disabled or removed");
  };
  return [
    ...tests.map(judgeTest),
    ...fileFailures
      .filter((item) => hasLocationPassed(headRun, item))
      .map((item) => createBrokenRow(item, "the original file fails outside its tests")),
  ];
}
