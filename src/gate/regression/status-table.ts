// The status table: one row for each test, test file, package and script step that the project's
// test command runs. The findings and the summary of a verdict are derived from it.

import type { FileFailure, TestId, TestOutcome, TestResult } from "../../runners/report.ts";
import { formatBaseRef } from "../../session/base.ts";
import { createSessionFinding } from "../../session/findings.ts";
import type { Session } from "../../session/session.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createTestLookup } from "../execution/test-identity.ts";
import type { BaseTestChange, StatusCounts } from "../results.ts";
import { createRegressionFinding } from "./findings.ts";

/** What a row describes. */
export interface StatusSubject {
  kind: "test" | "file" | "package" | "step";
  /** The test file, the package directory, or the manifest that declares the step. */
  file: string;
  /** The name of the test, or the command line of the step. */
  name?: string;
  line?: number;
  /** The reported result, which identifies a test across runs. */
  result?: TestResult | FileFailure;
}

interface StatusEvidence {
  /** The reason for the status. A "not-run" row with a reason becomes a note. */
  detail?: string;
  /** The outcome with the base's tests and source, and with head's. Undefined if not observed. */
  baseOutcome?: TestOutcome;
  headOutcome?: TestOutcome;
  /** The base's version of the test passes on head's source. */
  isKept?: boolean;
  isFlaky?: boolean;
  /** How the branch changed a base test, if only a run shows it. */
  change?: BaseTestChange;
}

/**
 * A row with a `finding` refuses the branch or prevents a verdict. A "failed" row must have one.
 */
export type Status = StatusEvidence &
  (
    | { status: "failed"; finding: Finding }
    | { status: "passed" | "failed-on-base" | "skipped-on-both" | "not-run"; finding?: Finding }
  );

export type StatusRow = StatusSubject & Status;

export function createRow(result: TestResult | FileFailure, status: Status): StatusRow {
  const { file } = result;
  return "name" in result
    ? { kind: "test", file, name: result.name, line: result.line, result, ...status }
    : { kind: "file", file, result, ...status };
}

/** Returns the row for a run as a whole. `cwd` is the directory of its invocation. */
export const createPackageRow = (cwd: string, status: Status): StatusRow => ({
  kind: "package",
  file: cwd || ".",
  ...status,
});

export const getRowTest = ({ result }: StatusRow): TestResult | undefined =>
  result && "name" in result ? result : undefined;

/** A refusal outranks "cannot judge", which outranks a finding that a waiver covers. */
function getSeverity({ finding }: StatusRow): number {
  if (!finding) return 0;
  return finding.waivable ? 1 : finding.cannotJudge ? 2 : 3;
}

export const hasUnwaivableFinding = (rows: StatusRow[]): boolean =>
  rows.some((row) => getSeverity(row) > 1);

function mergeRow(earlier: StatusRow, later: StatusRow): StatusRow {
  // That head skips a test does not alter what is known about it on the base.
  const keepsStatus = earlier.finding
    ? getSeverity(earlier) >= getSeverity(later)
    : !later.finding && later.status === "not-run" && earlier.status !== "passed";
  return keepsStatus ? { ...later, ...earlier } : { ...earlier, ...later };
}

const getRowId = (row: StatusRow): TestId => getRowTest(row) ?? { file: row.file, name: "\0" };
const isMergeable = ({ kind }: StatusRow): boolean => kind === "test" || kind === "file";

/**
 * Merges the rows of two runs of one suite, so that each test and file has one. The most severe
 * finding decides its status, or else `laterRows`.
 */
export function mergeRows(earlierRows: StatusRow[], laterRows: StatusRow[]): StatusRow[] {
  const indexes = new Map(
    earlierRows.flatMap((row, index) =>
      isMergeable(row) ? [[getRowId(row), index] as const] : [],
    ),
  );
  const findId = createTestLookup([...indexes.keys()]);
  const rows = [...earlierRows];
  for (const row of laterRows) {
    const id = isMergeable(row) ? findId(getRowId(row)) : undefined;
    const index = (id && indexes.get(id)) ?? rows.length;
    rows[index] = rows[index] ? mergeRow(rows[index], row) : row;
  }
  return rows;
}

function createNote(session: Session, row: StatusRow): Finding | undefined {
  if (row.status === "failed-on-base")
    return createRegressionFinding("already-failing", row, formatBaseRef(session));
  if (row.status === "not-run" && row.detail)
    return { ...createSessionFinding("not-run", row.file, row.detail), test: row.name };
  return row.isFlaky ? createRegressionFinding("unstable", row) : undefined;
}

export const judgeStatuses = (session: Session, rows: StatusRow[]): Verdict => ({
  findings: rows.flatMap(({ finding }) => finding ?? []),
  notes: rows.flatMap((row) => (row.finding ? [] : (createNote(session, row) ?? []))),
});

/** A file that loads is counted through its tests. */
export function countStatuses(rows: StatusRow[]): StatusCounts {
  const counted = rows.filter(({ kind, status }) => kind !== "file" || status !== "passed");
  const count = (status: Status["status"]): number =>
    counted.filter((row) => row.status === status).length;
  return {
    passed: count("passed"),
    failed: count("failed"),
    failedOnBase: count("failed-on-base"),
    skippedOnBoth: count("skipped-on-both"),
    notRun: count("not-run"),
  };
}
