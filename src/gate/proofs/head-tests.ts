// Runs tests on a scratch copy of head, and gives each a status. A failure that does not occur in
// the checkout is attributed to the copy.
import type { Tree } from "../../git/tree.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { RunTests } from "../execution/run-tests.ts";
import {
  createIncompleteRunFinding,
  getUniqueFiles,
  hasLocationPassed,
  isRunComplete,
} from "../execution/test-run.ts";
import { COMPARE_WITH_CHECKOUT_STEP, createRegressionFinding } from "../regression/findings.ts";
import { findFlakyTests } from "../regression/flaky-tests.ts";
import { getRunStatuses, type RunSelection, requireTestsPass } from "../regression/run-statuses.ts";
import {
  createPackageRow,
  createRow,
  getRowTest,
  type StatusRow,
} from "../regression/status-table.ts";

/**
 * The `required` tests must pass. Any other test may fail only if the branch did not cause the
 * failure. `selection.tests` is a tree whose tests of this suite are the same as head's.
 */
export async function getHeadStatuses(
  session: Session,
  runTests: RunTests,
  selection: RunSelection & { label: string; tests?: Tree },
  required: TestId[] = [],
): Promise<StatusRow[]> {
  const { head } = session;
  const { invocation, baseInvocation, files, label, tests = head } = selection;
  const spec = { invocation, files, label, tests, source: head };
  const run = await runTests(spec);
  if (!isRunComplete(run)) {
    const failsOnlyInCopy =
      run.exitStatus.kind === "exited" &&
      runTests.inCheckout &&
      isRunComplete(await runTests.inCheckout(selection));
    const finding = failsOnlyInCopy
      ? createRegressionFinding("copy-differs", { file: "" }, run.saveLog())
      : createIncompleteRunFinding(run);
    return [createPackageRow(invocation.cwd, { status: "not-run", finding })];
  }
  const runRows = await getRunStatuses(session, runTests, selection, run);
  const suspects = runRows.flatMap((row) =>
    row.status === "failed" && row.baseOutcome === "passed" ? (getRowTest(row) ?? []) : [],
  );
  const flakyTests = await findFlakyTests(session, runTests, spec, suspects, baseInvocation);
  const rows = requireTestsPass(
    runRows.map((row) => {
      const test = flakyTests.find((flakyTest) => flakyTest === row.result);
      return test ? createRow(test, { status: "passed", isFlaky: true }) : row;
    }),
    run,
    required,
  );
  const copyFailures = rows.filter(
    ({ finding, file }) =>
      ["test-not-passed", "file-failed"].includes(finding?.code ?? "") && head.has(file),
  );
  if (copyFailures.length === 0) return rows;
  if (!runTests.inCheckout) {
    for (const { finding } of copyFailures) finding?.steps?.push(COMPARE_WITH_CHECKOUT_STEP);
    return rows;
  }
  const checkoutRun = await runTests.inCheckout({
    invocation,
    files: getUniqueFiles(copyFailures),
  });
  // The rerun has fewer files, so it cannot show a failure that another file causes.
  const failsAlone = async (row: StatusRow): Promise<boolean> =>
    !hasLocationPassed(
      await runTests({ ...spec, files: getUniqueFiles(copyFailures), label: "head" }),
      row.result ?? row,
    );
  for (const row of copyFailures) {
    if (hasLocationPassed(checkoutRun, row.result ?? row) && (await failsAlone(row)))
      row.finding = createRegressionFinding("copy-differs", row, run.saveLog());
  }
  return rows;
}
