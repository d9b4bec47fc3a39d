// Resolves the suspects among edited and moved doctests. Doctests are part of the source side, so
// the base-test run uses head's versions.

import type { Tree } from "../../git/tree.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import { formatBaseRef } from "../../session/base.ts";
import type { DocComment } from "../../syntax/trivia/rules.ts";
import {
  createIncompleteRunFinding,
  createTestMatcher,
  getPassedTests,
  getUniqueFiles,
  hasTestPassed,
  isRunComplete,
} from "../execution/test-run.ts";
import { createBaseSpec } from "./base-spec.ts";
import {
  createRemovedNamePredicate,
  type EditedDoctest,
  extractIdentifiers,
  findEditedDoctests,
  getDoctestSubjects,
  listChangedDoctestFiles,
  preservesDoctests,
  readDocumentation,
  restoreBaseDoctests,
} from "./doctests.ts";
import { createRegressionFinding } from "./findings.ts";
import { findFlakyTests } from "./flaky-tests.ts";
import {
  createPackageRow,
  createRow,
  getRowTest,
  mergeRows,
  type StatusRow,
} from "./status-table.ts";
import { createRemovedRow, type SuspectContext, type SuspectResolver } from "./suspects.ts";

/** Restores `doctests` in head's source. Returns a row for each test whose result that changes. */
async function runBaseDoctests(
  { session, runTests, spec, suspects, absent }: SuspectContext,
  doctests: EditedDoctest[],
): Promise<StatusRow[]> {
  const { base, classifier } = session;
  if (doctests.length === 0) return [];
  const restoredSpec = {
    ...spec,
    source: restoreBaseDoctests(session, spec.source, doctests),
    label: "kept-examples",
  };
  const run = await runTests(restoredSpec);
  if (!isRunComplete(run)) {
    const finding = createIncompleteRunFinding(run);
    return [createPackageRow(spec.invocation.cwd, { status: "not-run", finding })];
  }
  const removed = absent.filter((test) => hasTestPassed(run, test)).map(createRemovedRow);
  const isSuspect = createTestMatcher(suspects);
  const mayRunDoctests = (file: string): boolean =>
    !classifier.isTest(file) ||
    LANGUAGES.some(
      ({ doctests }) =>
        doctests?.optInKeyword && base.readText(file)?.includes(doctests.optInKeyword),
    );
  const failing = run.tests.filter(
    (test) => test.outcome === "failed" && !isSuspect(test) && mayRunDoctests(test.file),
  );
  if (failing.length === 0) return removed;
  const controlRun = await runTests(
    createBaseSpec(session, spec.invocation, getUniqueFiles(failing)),
  );
  const regressed = failing.filter((test) => hasTestPassed(controlRun, test));
  const flakyTests = await findFlakyTests(session, runTests, restoredSpec, regressed);
  const judgeTest = (test: TestResult): StatusRow => {
    if (flakyTests.includes(test)) return createRow(test, { status: "passed", isFlaky: true });
    const finding = createRegressionFinding(
      "base-test-broken",
      test,
      formatBaseRef(session),
      "its doctest was edited or removed",
      run.saveLog(),
    );
    return createRow(test, { status: "failed", finding });
  };
  return [...removed, ...regressed.map(judgeTest)];
}

/**
 * Resolves the absent tests that pass once their doctests are restored, and reports the doctests
 * whose base version fails. A doctest is never a Red, so its new expectation is accepted if the
 * item that it documents is in `provenNames`.
 */
export const resolveEditedDoctests: SuspectResolver = async (context) => {
  const { session, invocation, run, provenNames } = context;
  const edited = findEditedDoctests(session, invocation, run);
  const rows = await runBaseDoctests(context, edited);
  if (!rows.some(({ status }) => status === "failed")) return rows;
  const unprovenRows = await runBaseDoctests(
    context,
    edited.filter((doctest) => !getDoctestSubjects(doctest).some((name) => provenNames.has(name))),
  );
  const isRefused = createTestMatcher(
    unprovenRows.flatMap((row) => (row.finding && getRowTest(row)) ?? []),
  );
  const acceptedRows = rows.flatMap((row) => {
    const test = row.finding && getRowTest(row);
    if (!test) return row;
    return isRefused(test) ? [] : createRow(test, { status: "passed", change: "expectation" });
  });
  return mergeRows(acceptedRows, unprovenRows);
};

/**
 * Returns a function that finds a test's documentation: that of the last identifier in its name, or
 * else the file-level documentation.
 */
function createDocLookup(invocation: RunnerInvocation, tree: Tree): (test: TestId) => DocComment[] {
  const byFile = new Map<string, DocComment[]>();
  return ({ file, name }) => {
    const docs = byFile.getOrInsertComputed(file, () =>
      readDocumentation(invocation, tree, file).filter(({ doctests }) => doctests),
    );
    const subject = extractIdentifiers(name).at(-1);
    const matchingDocs = docs.filter((doc) => doc.name === subject);
    return matchingDocs.length > 0 ? matchingDocs : docs.filter((doc) => doc.name === "");
  };
}

/**
 * A doctest is named after the item that it documents, so a rename or a move makes it absent.
 * Resolves the absent tests whose doctests pass in `run` at a location that had none on the base.
 */
export const resolveMovedDoctests: SuspectResolver = ({ session, invocation, run, absent }) => {
  const [getBaseDocs, getHeadDocs] = [
    createDocLookup(invocation, session.base),
    createDocLookup(invocation, session.head),
  ];
  const changedPaths = absent.length > 0 ? listChangedDoctestFiles(session, invocation) : [];
  if (!absent.some(({ file }) => changedPaths.includes(file))) return [];
  const isRemovedName = createRemovedNamePredicate(session, changedPaths);
  const addedDocs = getPassedTests(run)
    .filter((test) => changedPaths.includes(test.file))
    .flatMap((test) => {
      const baseDocs = getBaseDocs(test);
      return getHeadDocs(test).filter((doc) => !baseDocs.some(({ key }) => key === doc.key));
    });
  const removed = absent.filter((test) => {
    const docs = changedPaths.includes(test.file) ? getBaseDocs(test) : [];
    return (
      docs.length > 0 &&
      docs.every((baseDoc) =>
        addedDocs.some((headDoc) => preservesDoctests(baseDoc, headDoc, isRemovedName)),
      )
    );
  });
  return removed.map(createRemovedRow);
};
