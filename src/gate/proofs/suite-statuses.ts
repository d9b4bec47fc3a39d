// Builds the status table of a branch: for each suite, the base's tests on head's source and then
// the whole suite at head; and the other steps of the test scripts.

import { formatInvocation, isFileSelected, type TestCommand } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import { RgrError } from "../../verdict/error.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { getBaseTestStatuses } from "../regression/base-tests.ts";
import { getLostTestStatuses } from "../regression/original-base.ts";
import {
  createPackageRow,
  hasUnwaivableFinding,
  mergeRows,
  type StatusRow,
} from "../regression/status-table.ts";
import { checkSteps } from "../regression/steps.ts";
import type { BaseTestsOptions } from "../regression/suspects.ts";
import { findReachableChange } from "../regression/unloaded-files.ts";
import { listUnreportedFiles } from "../regression/unreported-files.ts";
import { type BranchPlan, isPackageChanged } from "./branch-plan.ts";
import { getHeadStatuses } from "./head-tests.ts";

export interface StatusTableRequest extends Pick<BaseTestsOptions, "wasProven" | "provenNames"> {
  command: TestCommand | undefined;
  plan: BranchPlan;
  /** The statuses of the changed tests, by their invocation at head. */
  changedRows: Map<RunnerInvocation, StatusRow[]>;
}

/** A package whose tests cannot reach the change may not be installed. It is then not run. */
async function getBaseTestStatusesIfRunnable(
  session: Session,
  runTests: RunTests,
  options: BaseTestsOptions,
): Promise<StatusRow[]> {
  const { invocation } = options;
  const isAffected = (): boolean =>
    isPackageChanged(session, invocation) ||
    session.classifier
      .listRootTests(session.base)
      .some(
        (file) =>
          isFileSelected(invocation, file) && findReachableChange(session, invocation, file),
      );
  try {
    const rows = await getBaseTestStatuses(session, runTests, options);
    if (!rows.some(({ finding }) => finding?.code === "base-cannot-run") || isAffected())
      return rows;
  } catch (error) {
    if (!(error instanceof RgrError && error.code === "runner-missing") || isAffected())
      throw error;
  }
  const detail = `${formatInvocation({ ...invocation, cwd: "" })} cannot run in this environment, and the branch changed nothing that it tests`;
  return [createPackageRow(invocation.cwd, { status: "not-run", detail })];
}

export async function buildStatusTable(
  session: Session,
  runTests: RunTests,
  { command, plan, changedRows, ...proof }: StatusTableRequest,
): Promise<StatusRow[]> {
  const { baseInvocations, batches, headInvocations, affectedInvocations } = plan;
  const getBaseRows =
    baseInvocations.length > 1 ? getBaseTestStatusesIfRunnable : getBaseTestStatuses;
  const invocations = new Set([
    ...baseInvocations.map(({ headInvocation }) => headInvocation),
    ...batches.map(({ invocation }) => invocation),
  ]);
  const table: StatusRow[] = [];
  for (const invocation of invocations) {
    const batch = batches.find((candidate) => candidate.invocation === invocation);
    const hasChangedSupport = batch?.runsFullSuite === true;
    const pairs = baseInvocations.filter(({ headInvocation }) => headInvocation === invocation);
    let rows: StatusRow[] = [];
    for (const pair of pairs)
      rows = mergeRows(
        rows,
        await getBaseRows(session, runTests, { ...pair, ...proof, hasChangedSupport }),
      );
    const isRunnable = !rows.some(({ kind, status }) => kind === "package" && status === "not-run");
    for (const pair of isRunnable ? pairs : [])
      rows = mergeRows(rows, await getLostTestStatuses(session, runTests, pair));
    rows = mergeRows(rows, changedRows.get(invocation) ?? []);
    // Only the whole suite at head shows a changed test that breaks another. It is the cached run
    // of the base's tests if the branch left them alone.
    const needsSuite =
      headInvocations.includes(invocation) && isRunnable && !hasUnwaivableFinding(rows);
    if (hasChangedSupport || needsSuite) {
      const baseInvocation = pairs[0]?.invocation;
      const tests = batch || affectedInvocations.includes(invocation) ? session.head : session.base;
      const selection = {
        invocation,
        baseInvocation,
        isNewSuite: !baseInvocation,
        tests,
        label: "head-suite",
      };
      rows = mergeRows(rows, await getHeadStatuses(session, runTests, selection));
    }
    table.push(...rows);
  }
  // A step may run the tests too, and would only repeat their failures.
  const stepRows = hasUnwaivableFinding(table)
    ? []
    : await checkSteps(session, runTests, command, table);
  const rows = [...plan.unselectedRows, ...table, ...stepRows];
  // A user's command selects its files on purpose.
  const isComplete = !command && table.length > 0 && !hasUnwaivableFinding(table);
  return isComplete ? [...rows, ...listUnreportedFiles(session, headInvocations, rows)] : rows;
}
