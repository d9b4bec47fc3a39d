// Runs tests in the checkout or a scratch copy, and converts a run's failures to findings.

import type { Tree } from "../../git/tree.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type {
  FileFailure,
  StackFrame,
  TestFailure,
  TestId,
  TestReport,
  TestResult,
} from "../../runners/report.ts";
import { getTestKey } from "../../runners/results.ts";
import { createSandboxError } from "../../sandbox/errors.ts";
import { type ExecutionResult, executeTests } from "../../sandbox/execute.ts";
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import { createSessionFinding } from "../../session/findings.ts";
import type { Session } from "../../session/session.ts";
import { createExecutionOptions } from "../../session/test-commands.ts";
import { lstat } from "../../system/files.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { Finding, TestLocation } from "../../verdict/finding.ts";
import { findLoadErrorLocation } from "./error-location.ts";
import { refineReport } from "./failures.ts";
import { createExecutionFinding } from "./findings.ts";
import { createTestLookup, registerTestResults } from "./test-identity.ts";

/** `tests` and `fileFailures` are those of `report`, and are empty if the run is incomplete. */
export interface TestRun extends ExecutionResult, TestReport {
  /** Returns the counterpart of `test`, whose name may differ: see test-identity.ts. */
  getResult(test: TestId): TestResult | undefined;
  /**
   * Saves the runner's output in the evidence directory on the first call, and returns its path.
   */
  saveLog(): string;
  findErrorLocation(failure: TestFailure): StackFrame | undefined;
}

export type CompleteRun = TestRun & { report: TestReport };

export const isRunComplete = (run: TestRun): run is CompleteRun => run.report !== undefined;
export const hasTestPassed = (run: TestRun, test: TestId): boolean =>
  run.getResult(test)?.outcome === "passed";

export const getUniqueFiles = (items: { file: string }[]): string[] =>
  [...new Set(items.map(({ file }) => file))].sort();

/** Keeps the last entry for each test, at the position of the first. */
export const deduplicateTests = <Test extends TestId>(tests: Test[]): Test[] => [
  ...new Map(tests.map((test) => [getTestKey(test), test])).values(),
];

/** Returns a predicate for the tests that have a counterpart in `tests`. */
export function createTestMatcher(tests: TestId[] = []): (test: TestId) => boolean {
  const findTest = createTestLookup(tests);
  return (test) => findTest(test) !== undefined;
}

/** Returns the failure of the file of `test`, if `run` has no result for the test itself. */
export const findBlockingFailure = (run: TestRun, test: TestId): FileFailure | undefined =>
  run.getResult(test) ? undefined : run.fileFailures.find(({ file }) => file === test.file);

export function attachReport(
  run: Omit<TestRun, "getResult" | keyof TestReport>,
  report: TestReport | undefined,
): TestRun {
  const { tests = [], fileFailures = [] } = report ?? {};
  return {
    ...run,
    report,
    tests,
    fileFailures,
    getResult: createTestLookup(tests),
  };
}

export interface TestRunRequest {
  tree: Tree;
  invocation: RunnerInvocation;
  /** The test files to run. Defaults to all files that `invocation` selects. */
  files?: string[];
  /** The name of the run's log in the evidence directory. */
  label: string;
  /** Where the tests run. Defaults to the checkout. */
  scratchCopy?: ScratchCopy;
  retryWithGitHistory?: boolean;
  onProcessExit?(): void;
}

export function createLogSaver({ local }: Session, label: string, logPath: string): () => string {
  let savedPath: string | undefined;
  return () => (savedPath ??= local.saveLog(label, logPath));
}

export async function executeTestRun(
  session: Session,
  { tree, invocation, files, label, scratchCopy, ...extraOptions }: TestRunRequest,
): Promise<TestRun> {
  const { policy, classifier, repository } = session;
  const selectedFiles = files ?? classifier.selectTestFiles(tree, invocation);
  const options = { ...createExecutionOptions(session, tree), ...extraOptions };
  // A sparse checkout lacks some of the tree's files.
  const isCheckedOut = (file: string): boolean =>
    !tree.has(file) || lstat(`${repository.root}/${file}`) !== undefined;
  const run = await (scratchCopy
    ? scratchCopy.executeTests(invocation, selectedFiles, options)
    : executeTests(invocation, selectedFiles?.filter(isCheckedOut), {
        ...options,
        root: repository.root,
      }));
  const saveLog = createLogSaver(session, label, run.log);
  if (run.setupFailed)
    throw createSandboxError("setup-failed", { command: policy.setup ?? "", log: saveLog() });
  const report = run.report && refineReport(session, tree, run.report);
  registerTestResults(session, tree, report?.tests ?? []);
  return attachReport(
    {
      ...run,
      saveLog,
      findErrorLocation: (failure) => findLoadErrorLocation(session, tree, run.log, failure),
    },
    report,
  );
}

export const createIncompleteRunFinding = (run: TestRun, purpose?: string): Finding =>
  createSessionFinding("run-incomplete", run.exitStatus, run.saveLog(), purpose);

export const createFileFailedFinding = (
  run: TestRun,
  { file, failure }: FileFailure,
  purpose?: string,
): Finding =>
  createSessionFinding(
    "file-failed",
    file,
    failure,
    run.saveLog(),
    purpose,
    run.findErrorLocation(failure),
  );

export function createNotPassedFinding(run: CompleteRun, test: TestId, purpose?: string): Finding {
  const result = run.getResult(test);
  const fileFailure = findBlockingFailure(run, test);
  if (fileFailure) return createFileFailedFinding(run, fileFailure, purpose);
  return createExecutionFinding(
    "test-not-passed",
    result ?? test,
    result?.outcome ?? "absent",
    result?.failure,
    run.saveLog(),
    purpose,
  );
}

/** Returns the failed tests, excluding those that failed only through a subtest. */
export function getFailedTests({ tests }: TestReport): TestResult[] {
  const failed = tests.filter(({ outcome }) => outcome === "failed");
  const directFailures = failed.filter(({ failure }) => failure?.kind !== "indirect");
  const explainedFiles = new Set(getUniqueFiles(directFailures));
  return failed.filter(
    (test) => test.failure?.kind !== "indirect" || !explainedFiles.has(test.file),
  );
}

/** Returns a finding if the runner's exit code is non-zero and the report contains no failure. */
export function checkUnexplainedExit(run: CompleteRun): Finding[] {
  const isExplained = run.fileFailures.length > 0 || getFailedTests(run).length > 0;
  return isSuccessExit(run.exitStatus) || isExplained || run.exitStatus.kind !== "exited"
    ? []
    : [createExecutionFinding("runner-failed", run.exitStatus.code, run.saveLog())];
}

/** Returns true if the test that `location` names passed in `run`, or else if its file loaded. */
export const hasLocationPassed = (run: TestRun, { file, name }: TestLocation): boolean =>
  name === undefined
    ? isRunComplete(run) && run.fileFailures.every((fileFailure) => fileFailure.file !== file)
    : hasTestPassed(run, { file, name });

/**
 * Returns the files that failed directly and not through another file, or all of `failures` if
 * there are none.
 */
export function getDirectFileFailures(failures: FileFailure[]): FileFailure[] {
  const directFailures = failures.filter(({ failure }) => failure.kind !== "indirect");
  return directFailures.length > 0 ? directFailures : failures;
}

export function createFailureFindings(run: CompleteRun, purpose?: string): Finding[] {
  return [
    ...getDirectFileFailures(run.fileFailures).map((fileFailure) =>
      createFileFailedFinding(run, fileFailure, purpose),
    ),
    ...getFailedTests(run).map((test) => createNotPassedFinding(run, test, purpose)),
    ...checkUnexplainedExit(run),
  ];
}

export const getPassedTests = ({ tests }: TestReport): TestResult[] =>
  tests.filter(({ outcome }) => outcome === "passed");
