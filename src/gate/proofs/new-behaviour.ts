// Runs head's tests on the base's source, to find those that fail without the change.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { Finding } from "../../verdict/finding.ts";
import { explainCodeChange } from "../cycles/code-changes.ts";
import { listRemainingChanges } from "../cycles/source-changes.ts";
import { findBoundTests } from "../cycles/test-binding.ts";
import { findUnloadedFiles, isRedResult } from "../execution/failures.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { checkStaleBuild } from "../execution/stale-build.ts";
import { getAssertionKind } from "../execution/test-cases.ts";
import {
  findBlockingFailure,
  getPassedTests,
  getUniqueFiles,
  hasTestPassed,
  type TestRun,
} from "../execution/test-run.ts";
import { overlayExpectedData } from "../regression/expected-data.ts";
import { findRenameFailures } from "../regression/original-base.ts";
import { createProofFinding } from "./findings.ts";
import { removeUnusedImports } from "./unused-imports.ts";

export interface RunComparison {
  invocation: RunnerInvocation;
  headRun: TestRun;
  baseRun: TestRun;
  /** Tests that pass at head, and fail on the base's source for a behavioural reason. */
  proving: TestId[];
  /** Tests that pass at head, in a file that fails to load on the base's source. */
  unloadedOnBase: TestId[];
  passingOnBoth: TestResult[];
}

export async function compareRuns(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  files: string[] | undefined,
): Promise<RunComparison> {
  const { head, base, classifier } = session;
  const headRun = await runTests({ tests: head, source: head, invocation, files, label: "head" });
  let baseSpec = {
    tests: head,
    source: overlayExpectedData(session, head, base),
    invocation,
    files,
    label: "without-change",
  };
  let baseRun = await runTests(baseSpec);
  const trimmedTests = removeUnusedImports(session, baseRun);
  if (trimmedTests) {
    baseSpec = { ...baseSpec, tests: trimmedTests };
    baseRun = await runTests(baseSpec);
  }
  const passing = getPassedTests(headRun);
  const unloaded = findUnloadedFiles(session, baseRun);
  // A test without assertions would pass as soon as the code exists.
  const hasAssertion = (test: TestResult): boolean =>
    getAssertionKind(session, head, test) === "real";
  const isRedInRun = (run: TestRun, test: TestResult): boolean => {
    const result = run.getResult(test);
    return (
      result !== undefined &&
      isRedResult(result) &&
      (result.failure?.kind !== "missing-code" || hasAssertion(test))
    );
  };
  let redTests = passing.filter((test) => isRedInRun(baseRun, test));
  // A full suite may contain flaky tests, so a test in an unchanged file must fail on every rerun.
  const changedFiles = new Set(classifier.findTestChanges(base, head));
  for (const repeat of files === undefined ? ["second", "third", "fourth"] : []) {
    const unchangedFiles = getUniqueFiles(redTests).filter((file) => !changedFiles.has(file));
    const rerun =
      unchangedFiles.length > 0
        ? await runTests({ ...baseSpec, files: unchangedFiles, repeat })
        : baseRun;
    redTests = redTests.filter((test) => changedFiles.has(test.file) || isRedInRun(rerun, test));
  }
  const bound = unloaded
    .flatMap((unloadedFile) =>
      findBoundTests(session, { ...unloadedFile, tree: head, before: base }, passing),
    )
    .filter(hasAssertion);

  const hasFailures = redTests.length + unloaded.length > 0;
  const renameFailures = hasFailures
    ? await findRenameFailures(session, runTests, invocation)
    : undefined;
  const needsChange = (test: TestId): boolean =>
    !renameFailures?.has(
      (baseRun.getResult(test) ?? findBlockingFailure(baseRun, test))?.failure?.message ?? "",
    );
  return {
    invocation,
    headRun,
    baseRun,
    proving: [...redTests, ...bound].filter(needsChange),
    unloadedOnBase: passing.filter(
      (test) => unloaded.length > 0 && findBlockingFailure(baseRun, test) && needsChange(test),
    ),
    passingOnBoth: passing.filter((test) => hasTestPassed(baseRun, test)),
  };
}

function explainMissingProof(file: string, comparisons: RunComparison[]): string {
  const comparison = comparisons.find(({ headRun }) =>
    headRun.tests.some((test) => test.file === file),
  );
  if (!comparison) return "none of its tests ran";
  const { baseRun, headRun } = comparison;
  if (!baseRun.report)
    return `the run without the change produced no test report: see ${baseRun.saveLog()}`;
  const tests = headRun.tests.filter((test) => test.file === file);
  if (tests.some((test) => test.outcome === "passed" && !hasTestPassed(baseRun, test)))
    return `it fails without the change, but the failure is not a valid Red: see ${baseRun.saveLog()}`;
  return tests.some(({ outcome }) => outcome === "expected-failure")
    ? "one of its tests is an expected failure, and no other test needs the change; if a helper declares it, pass the options inline in the test call"
    : "passes without the change";
}

/** Returns findings that explain why each of `roots` does not prove the change. */
export function createNoProofFindings(
  session: Session,
  roots: string[],
  comparisons: RunComparison[],
): Finding[] {
  const staleBuildFindings = checkStaleBuild(session, roots);
  if (staleBuildFindings.length > 0) return staleBuildFindings;
  if (roots.length > 0)
    return roots.map((file) =>
      createProofFinding("no-new-behaviour", file, explainMissingProof(file, comparisons)),
    );
  return listRemainingChanges(session).map(({ path }) =>
    createProofFinding(
      "no-new-behaviour",
      path,
      "changed, but no test changed; a refactor is tried once tests reach this file and no other finding refuses the branch",
      explainCodeChange(session, path),
    ),
  );
}
