// Runs the base's tests on head's source, and gives each a status: every test that passed on the
// base must still pass.

import { formatInvocation } from "../../runners/command.ts";
import type { FileFailure, TestId, TestResult } from "../../runners/report.ts";
import { formatBaseRef } from "../../session/base.ts";
import type { Session } from "../../session/session.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration } from "../execution/test-cases.ts";
import {
  type CompleteRun,
  createIncompleteRunFinding,
  getFailedTests,
  getPassedTests,
  hasLocationPassed,
  hasTestPassed,
  isRunComplete,
} from "../execution/test-run.ts";
import { resolveEditedDoctests, resolveMovedDoctests } from "./base-doctests.ts";
import { createBaseSpec } from "./base-spec.ts";
import { findTestsDisabledBySupport } from "./base-test-changes.ts";
import { runControlTests } from "./control-run.ts";
import { overlayExpectedData } from "./expected-data.ts";
import { createRegressionFinding } from "./findings.ts";
import { findFlakyTests, findMismatchedCases } from "./flaky-tests.ts";
import { resolveTestsRemovedWithData } from "./generated-tests.ts";
import { judgeNewFailures, resolveByHeadVersions } from "./head-versions.ts";
import { runSkippingCompileErrors } from "./load-errors.ts";
import { confirmPreexistingFailures } from "./preexisting-failures.ts";
import { createPackageRow, createRow, mergeRows, type StatusRow } from "./status-table.ts";
import type { BaseTestsOptions, SuspectContext, SuspectResolver } from "./suspects.ts";

type BaseTestsContext = Omit<SuspectContext, "suspects" | "absent">;

/**
 * A test whose file failed to load counts as failing only if it uses one of the missing symbols.
 */
function hasObservedFailure(session: Session, run: CompleteRun, test: TestId): boolean {
  const missingSymbols = run.fileFailures.flatMap(({ file, failure }) =>
    file === test.file ? (failure.missing?.symbols ?? []) : [],
  );
  const uses = findTestDeclaration(session, session.base, test)?.identifiers;
  return (
    run.getResult(test) !== undefined ||
    missingSymbols.length === 0 ||
    missingSymbols.some((symbol) => uses?.has(symbol) ?? true)
  );
}

/** A Red and a Green cover the test's new expectation. */
const resolveProvenChanges: SuspectResolver = ({ session, run, suspects, wasProven }) =>
  suspects.filter(wasProven).map((test) =>
    createRow(test, {
      status: "passed",
      change: hasObservedFailure(session, run, test) ? "expectation" : undefined,
    }),
  );

const resolveFlakyTests: SuspectResolver = async ({ session, runTests, spec, suspects }) =>
  (await findFlakyTests(session, runTests, spec, suspects)).map((test) =>
    createRow(test, { status: "passed", isFlaky: true }),
  );

/** The last one decides every remaining suspect. */
const RESOLVERS: SuspectResolver[] = [
  resolveEditedDoctests,
  resolveProvenChanges,
  resolveMovedDoctests,
  resolveTestsRemovedWithData,
  resolveFlakyTests,
  resolveByHeadVersions,
];

/**
 * Removes the parents that fail only through a subtest, and the subtests that did not run because
 * their parent failed.
 */
function removeIndirectFailures(run: CompleteRun, suspects: TestResult[]): TestResult[] {
  const hasFailedDirectly = (test: TestResult): boolean =>
    ![undefined, "indirect"].includes(run.getResult(test)?.failure?.kind);
  const causesByFile = Map.groupBy(suspects.filter(hasFailedDirectly), ({ file }) => file);
  const isAncestorOrDescendant = (a: TestId, b: TestId): boolean =>
    a.name.startsWith(`${b.name} > `) || b.name.startsWith(`${a.name} > `);
  return suspects.filter(
    (test) =>
      hasFailedDirectly(test) ||
      !causesByFile.get(test.file)?.some((cause) => isAncestorOrDescendant(cause, test)),
  );
}

async function resolveSuspects(
  context: BaseTestsContext,
  baseTests: TestResult[],
): Promise<StatusRow[]> {
  const { run } = context;
  let suspects = removeIndirectFailures(
    run,
    baseTests.filter((test) => test.outcome === "passed" && !hasTestPassed(run, test)),
  );
  const rows: StatusRow[] = [];
  for (const resolve of RESOLVERS) {
    const absent = suspects.filter((test) => !run.getResult(test));
    const resolvedRows = await resolve({ ...context, suspects, absent });
    const resolved = new Set(resolvedRows.map(({ result }) => result));
    suspects = suspects.filter((test) => !resolved.has(test));
    rows.push(...resolvedRows);
  }
  return rows;
}

/** Returns the rows of the tests and files that pass neither on the base nor on head's source. */
function getNeverPassingRows(
  { session, run }: BaseTestsContext,
  controlRun: CompleteRun,
  baseTests: TestResult[],
): StatusRow[] {
  const { base, head } = session;
  const createFileRow = (fileFailure: FileFailure): StatusRow => {
    const { file, failure } = fileFailure;
    // Otherwise, removing a dependency would excuse every test that needs it.
    if (failure.kind !== "missing-package" || base.readText(file) === head.readText(file))
      return createRow(fileFailure, { status: "failed-on-base", baseOutcome: "failed" });
    const finding = createRegressionFinding(
      "base-test-broken",
      { file },
      formatBaseRef(session),
      "it needs a package that is not installed",
      controlRun.saveLog(),
    );
    return createRow(fileFailure, { status: "failed", finding });
  };
  const tests = baseTests.filter((test) => test.outcome !== "passed" && !hasTestPassed(run, test));
  const getStatus = ({ outcome }: TestResult): "passed" | "failed-on-base" | "skipped-on-both" =>
    outcome === "flaky" ? "passed" : outcome === "failed" ? "failed-on-base" : "skipped-on-both";
  return [
    ...[
      ...getFailedTests({ tests, fileFailures: [] }),
      ...tests.filter(({ outcome }) => outcome !== "failed"),
    ].map((test) => createRow(test, { status: getStatus(test), baseOutcome: test.outcome })),
    ...new Map(controlRun.fileFailures.map((item) => [item.file, item]))
      .values()
      .filter((item) => !hasLocationPassed(run, item))
      .map(createFileRow),
  ];
}

/** Returns the base's results. A case with a stable name matches only that name. */
async function listBaseTests(
  { session, runTests, invocation, run }: BaseTestsContext,
  controlRun: CompleteRun,
): Promise<TestResult[]> {
  const { base, head } = session;
  // If `run` is reused as the control run, it also contains the doctests of new files.
  const tests = controlRun.tests.filter(({ file }) => base.has(file) || !head.has(file));
  const mismatched = await findMismatchedCases(
    runTests,
    createBaseSpec(session, invocation),
    tests.map((test) => [test, run.getResult(test)]),
  );
  return tests.map((test) => (mismatched.has(test) ? { ...test } : test));
}

export async function getBaseTestStatuses(
  session: Session,
  runTests: RunTests,
  options: BaseTestsOptions,
): Promise<StatusRow[]> {
  const { invocation, headInvocation, hasChangedSupport } = options;
  const { base, head } = session;
  const baseRef = formatBaseRef(session);
  const { spec, run } = await runSkippingCompileErrors(session, runTests, {
    tests: base,
    source: overlayExpectedData(session, base, head),
    invocation,
    label: "kept",
  });
  const keptRows = getPassedTests(run).map((test) =>
    createRow(test, { status: "passed", isKept: true }),
  );
  const controlRun = await (isRunComplete(run)
    ? runControlTests(session, runTests, invocation, run)
    : runTests(createBaseSpec(session, invocation)));
  if (!isRunComplete(run) || !isRunComplete(controlRun)) {
    const finding = isRunComplete(controlRun)
      ? createIncompleteRunFinding(
          run,
          `running the tests of ${baseRef} against the changed source`,
        )
      : createRegressionFinding(
          "base-cannot-run",
          baseRef,
          formatInvocation(invocation),
          controlRun.exitStatus,
          controlRun.saveLog(),
        );
    return [...keptRows, createPackageRow(invocation.cwd, { status: "not-run", finding })];
  }
  const context = { ...options, session, runTests, spec, run };
  const baseTests = await listBaseTests(context, controlRun);
  const neverPassingRows = getNeverPassingRows(context, controlRun, baseTests);
  const rows = mergeRows(keptRows, [
    ...(await confirmPreexistingFailures(session, runTests, headInvocation, neverPassingRows)),
    ...(await resolveSuspects(context, baseTests)),
    ...(await judgeNewFailures(context, controlRun, baseTests)),
  ]);
  const disabledTests = hasChangedSupport
    ? await findTestsDisabledBySupport(session, runTests, headInvocation, run)
    : [];
  return mergeRows(
    rows,
    disabledTests.map((test) => createRow(test, { status: "not-run", change: "disabled" })),
  );
}
