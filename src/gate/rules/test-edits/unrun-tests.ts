// Finds the weakened tests that only the status table shows.

import type { TestResult } from "../../../runners/report.ts";
import type { Session } from "../../../session/session.ts";
import {
  findTestCasesByName,
  findTestDeclaration,
  getTestCaseName,
  getTestCases,
} from "../../execution/test-cases.ts";
import { getUniqueFiles } from "../../execution/test-run.ts";
import { getRowTest, type StatusRow } from "../../regression/status-table.ts";
import type { Weakening } from "./compare-tests.ts";
import { profileTests } from "./pair-tests.ts";

/** Finds each test that head still declares, and runs less often or never. */
export function findUnrunTests(session: Session, rows: StatusRow[]): Weakening[] {
  const { base, head } = session;
  const listTests = (isSelected: (row: StatusRow) => boolean | undefined): TestResult[] =>
    rows
      .filter(isSelected)
      .flatMap((row) => getRowTest(row) ?? [])
      .filter(({ isDoctest }) => !isDoctest);
  const skipped = new Set(
    listTests(({ headOutcome }) => ["skipped", "expected-failure"].includes(headOutcome ?? "")),
  );
  const unrun = listTests(
    (row) =>
      row.isKept &&
      row.headOutcome !== "passed" &&
      row.headOutcome !== "failed" &&
      !row.isFlaky &&
      !row.finding,
  );
  const files = getUniqueFiles(unrun);
  const groupByName = (tests: TestResult[], tree: typeof base): Map<string, TestResult[]> =>
    Map.groupBy(
      tests.filter(({ file }) => files.includes(file)),
      (test) => {
        const declaration = findTestDeclaration(session, tree, test);
        return `${test.file} ${declaration ? getTestCaseName(declaration) : test.name}`;
      },
    );
  const passingAtHead = groupByName(
    listTests((row) => row.headOutcome === "passed" || row.headOutcome === "flaky" || row.isFlaky),
    head,
  );
  const kept = groupByName(
    listTests((row) => row.isKept),
    base,
  );
  return [...groupByName(unrun, base)].flatMap(([key, tests]): Weakening[] => {
    const [test] = tests;
    const declaration = test && findTestDeclaration(session, base, test);
    if (!test || !declaration) return [];
    const { file } = test;
    const [counterpart] = findTestCasesByName(
      getTestCases(session, head, file),
      getTestCaseName(declaration),
    );
    const passCount = passingAtHead.get(key)?.length ?? 0;
    if (!counterpart || passCount >= (kept.get(key)?.length ?? 0)) return [];
    const before = profileTests(session, base, file, [declaration]).get(declaration);
    const after = profileTests(session, head, file, [counterpart]).get(counterpart);
    // Head may report the same declaration under other names, as with another runner.
    const isSkipped =
      tests.some((result) => skipped.has(result)) ||
      (passCount === 0 &&
        (counterpart.hasStaticName ||
          !passingAtHead.keys().some((other) => other.startsWith(`${file} `) && !kept.has(other))));
    return before ? [{ kind: isSkipped ? "not-run" : "cases", file, before, after, lost: [] }] : [];
  });
}
