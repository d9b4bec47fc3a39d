// Excuses tests that also fail in a scratch copy of the base, unless that copy does not represent
// the base accurately.
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { FileFailure, TestFailure, TestResult } from "../../runners/report.ts";
import { findCopyDifference } from "../../sandbox/copy-differences.ts";
import type { Session } from "../../session/session.ts";
import { getDirname } from "../../system/files.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { checkStaleBuild } from "../execution/stale-build.ts";
import { getUniqueFiles, type TestRun } from "../execution/test-run.ts";
import { createRegressionFinding } from "./findings.ts";
import { createPackageRow, type StatusRow } from "./status-table.ts";
import { findReachableChange } from "./unloaded-files.ts";

type FailedItem = TestResult | FileFailure;

function findFailure(run: TestRun, item: FailedItem): TestFailure | undefined {
  const testFailure = "name" in item ? run.getResult(item)?.failure : undefined;
  return testFailure ?? run.fileFailures.find(({ file }) => file === item.file)?.failure;
}

/**
 * Messages contain times and ports, so failures are compared by kind and by line in the test file.
 */
const getFailureSignature = (failure: TestFailure | undefined, file: string): string =>
  `${failure?.kind} ${failure?.frames.findLast(({ path }) => path === file)?.line}`;

/**
 * Reports `item` if its failure points to the copy, and the test could have caught a regression.
 */
function checkSignsOfCopy(
  session: Session,
  invocation: RunnerInvocation,
  item: FailedItem,
): Finding[] {
  const { head, repository } = session;
  const { file, failure } = item;
  if (!failure || !head.has(file)) return [];
  const difference = findCopyDifference(repository.root, head, {
    message: failure.message,
    failingLines: failure.frames.flatMap(
      ({ path, line }) => head.readText(path)?.split("\n")[line - 1] ?? [],
    ),
    directories: [invocation.cwd, getDirname(file)],
  });
  return difference && findReachableChange(session, invocation, file)
    ? [createRegressionFinding("copy-suspected", item, difference)]
    : [];
}

/**
 * A test that needs something no copy has, such as the checkout's path, fails in the copies of both
 * sides and would hide a regression.
 */
async function findFailuresMaskedByCopy(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  failed: FailedItem[],
): Promise<Finding[]> {
  const { base, head } = session;
  const files = getUniqueFiles(failed).filter((file) => head.has(file));
  if (files.length === 0) return [];
  await runTests({
    tests: base,
    source: base,
    invocation,
    files,
    label: "base",
    retryWithGitHistory: true,
  });
  const spec = { tests: head, source: head, invocation, files };
  if (!runTests.inCheckout)
    return failed.flatMap((item) => checkSignsOfCopy(session, invocation, item));
  const checkoutRun = await runTests.inCheckout(spec);
  const failing = failed.filter((item) => findFailure(checkoutRun, item));
  if (failing.length === 0) return [];
  const copyRun = await runTests({ ...spec, label: "head" });
  const failsDifferently = (item: FailedItem): boolean =>
    findFailure(copyRun, item) !== undefined &&
    getFailureSignature(findFailure(copyRun, item), item.file) !==
      getFailureSignature(findFailure(checkoutRun, item), item.file);
  return failing
    .filter(failsDifferently)
    .map((item) => createRegressionFinding("copy-differs", item, copyRun.saveLog()));
}

/** Adds a finding to each "failed-on-base" row of `rows` whose failure may not be preexisting. */
export async function confirmPreexistingFailures(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  rows: StatusRow[],
): Promise<StatusRow[]> {
  const { base, head, classifier } = session;
  const isExcused = ({ status }: StatusRow): boolean => status === "failed-on-base";
  if (!rows.some(isExcused)) return rows;
  const failed = rows.filter(isExcused).flatMap(({ result }) => result ?? []);
  const staleBuildRows = checkStaleBuild(session, getUniqueFiles(failed)).map((finding) =>
    createPackageRow(invocation.cwd, { status: "not-run", finding }),
  );
  // Every copy uses head's installed packages, so an upgrade that breaks a test also breaks it on
  // the base.
  const upgrade = classifier
    .findSourceSideChanges(base, head)
    .find((path) =>
      invocation.runner.changesDependencies?.(path, base.readText(path), head.readText(path)),
    );
  const copyFindings =
    upgrade || staleBuildRows.length > 0
      ? []
      : await findFailuresMaskedByCopy(session, runTests, invocation, failed);
  const findFinding = (row: StatusRow): Finding | undefined =>
    upgrade && (!row.result || head.has(row.file))
      ? createRegressionFinding("fails-after-upgrade", row, upgrade)
      : copyFindings.find(({ path, test }) => path === row.file && test === row.name);
  return [
    ...rows.map((row) => {
      const finding = isExcused(row) && findFinding(row);
      return finding && !(finding.waivable && row.finding) ? { ...row, finding } : row;
    }),
    ...staleBuildRows,
  ];
}
