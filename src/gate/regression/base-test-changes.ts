// Lists the base's tests that the branch edited, moved, disabled or removed, for the reviewer.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { TestCase } from "../../syntax/types.ts";
import { isSameFileVersion } from "../../system/file-version.ts";
import type { RunTests } from "../execution/run-tests.ts";
import {
  findTestCasesByName,
  findTestDeclaration,
  getTestCaseName,
  getTestCases,
  inspectTestFile,
} from "../execution/test-cases.ts";
import {
  type CompleteRun,
  deduplicateTests,
  findBlockingFailure,
  getPassedTests,
  getUniqueFiles,
  isRunComplete,
} from "../execution/test-run.ts";
import type { BaseTestChange, BranchProofs } from "../results.ts";
import { getRowTest, type StatusRow } from "./status-table.ts";

/** `rows` add the changes that only a test run shows. */
export function listBaseTestChanges(
  session: Session,
  changedPaths: string[],
  rows: StatusRow[],
): BranchProofs["baseTests"] {
  const { base, head, classifier } = session;
  const listObserved = (change: BaseTestChange): BranchProofs["baseTests"] =>
    rows
      .filter((row) => row.change === change)
      .map(({ file, name = "" }) => ({ file, name, change }));
  const rewritten = listObserved("expectation");
  // A test that the base has too is a duplicate, and not the destination of a move.
  const addedBodies = new Set(
    changedPaths.flatMap((file) => {
      const getKey = (test: TestCase): string => getTestCaseName(test) + test.fingerprint;
      const baseKeys = new Set(getTestCases(session, base, file).map(getKey));
      return getTestCases(session, head, file).flatMap((test) =>
        baseKeys.has(getKey(test)) ? [] : test.fingerprint,
      );
    }),
  );
  const rewrittenDeclarations = new Set(
    rows
      .flatMap((row) => (row.change === "expectation" && getRowTest(row)) || [])
      .map((test) => findTestDeclaration(session, base, test)),
  );
  const changes = changedPaths
    .filter((file) => classifier.isRootTest(base, file))
    .flatMap((file) => {
      const headCases = getTestCases(session, head, file);
      const baseCases = getTestCases(session, base, file);
      return baseCases.flatMap((test): BranchProofs["baseTests"] => {
        const name = getTestCaseName(test);
        const sameNameCases = findTestCasesByName(headCases, name);
        if (
          rewrittenDeclarations.has(test) ||
          sameNameCases.some(({ fingerprint }) => fingerprint === test.fingerprint)
        )
          return [];
        // A parent's body contains its subtests, which are reported separately.
        if (
          sameNameCases.length > 0 &&
          baseCases.some((other) => getTestCaseName(other).startsWith(`${name} > `))
        )
          return [];
        if (sameNameCases.length === 0)
          return [{ file, name, change: addedBodies.has(test.fingerprint) ? "moved" : "removed" }];
        const isSkipped = inspectTestFile(session, head, file).some(
          (inspection) =>
            sameNameCases.includes(inspection.test) && inspection.weaknesses.includes("skipped"),
        );
        return [{ file, name, change: isSkipped ? "disabled" : "edited" }];
      });
    });
  return deduplicateTests([
    ...changes,
    ...listObserved("disabled"),
    ...listObserved("removed"),
    ...rewritten,
  ]);
}

/**
 * Returns the base's tests that head no longer runs although their file is unchanged, because a
 * helper or the config excludes them.
 */
export async function findTestsDisabledBySupport(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  baseTestsRun: CompleteRun,
): Promise<TestResult[]> {
  const { base, head } = session;
  const run = await runTests({
    tests: head,
    source: head,
    invocation,
    label: "head-suite",
  });
  if (!isRunComplete(run)) return [];
  const reportedFiles = new Set(getUniqueFiles(run.tests));
  const unchangedFiles = new Set(
    getUniqueFiles(baseTestsRun.tests).filter((file) =>
      isSameFileVersion(base.get(file), head.get(file)),
    ),
  );
  const isDisabled = (test: TestId): boolean => {
    const outcome = run.getResult(test)?.outcome;
    if (outcome === "expected-failure")
      return !findTestDeclaration(session, base, test)?.expectsFailure;
    if (outcome || findBlockingFailure(run, test)) return outcome === "skipped";
    // A test with a computed name may still run under a different name.
    const declaration = findTestDeclaration(session, base, test);
    return (
      !reportedFiles.has(test.file) ||
      (declaration !== undefined && getTestCaseName(declaration) === test.name)
    );
  };
  return getPassedTests(baseTestsRun).filter(
    (test) => unchangedFiles.has(test.file) && isDisabled(test),
  );
}
