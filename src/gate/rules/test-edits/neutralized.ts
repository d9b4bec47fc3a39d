// Finds the base's tests that still fail on head's source, and no longer fail at head.

import type { FileFailure, TestFailure, TestId, TestResult } from "../../../runners/report.ts";
import { findCopyDifference } from "../../../sandbox/copy-differences.ts";
import { formatBaseRef } from "../../../session/base.ts";
import type { Session } from "../../../session/session.ts";
import { getDirname } from "../../../system/files.ts";
import { summarizeFailure } from "../../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../../verdict/verdict.ts";
import { getActiveCycles, getProvenTests } from "../../cycles/cycles.ts";
import { findTestDeclaration, getTestCases } from "../../execution/test-cases.ts";
import {
  createTestMatcher,
  findBlockingFailure,
  getDirectFileFailures,
  getFailedTests,
  getUniqueFiles,
  hasLocationPassed,
  isRunComplete,
  type TestRun,
} from "../../execution/test-run.ts";
import { createBaseSpec } from "../../regression/base-spec.ts";
import type { ExperimentContext } from "../rule.ts";
import type { BaseForms } from "./base-forms.ts";
import { findWeakenings } from "./compare-tests.ts";
import { createTestEditFinding } from "./findings.ts";

type FailedItem = TestResult | FileFailure;

const RERUNS = ["neutralized 1", "neutralized 2"];
const UNAVAILABLE_SERVICE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|connection ?refused|unable to connect|getaddrinfo|name resolution|no such host|UnknownHost|network is unreachable/i;
/** These failures are defects of the test itself, so they say nothing about the source. */
const TEST_DEFECTS = ["undeclared-name", "syntax", "missing-snapshot"];

function findFailure(run: TestRun, item: FailedItem): TestFailure | undefined {
  if (!("name" in item)) return run.fileFailures.find(({ file }) => file === item.file)?.failure;
  const result = run.getResult(item);
  return result?.outcome === "failed" ? result.failure : findBlockingFailure(run, item)?.failure;
}

const hasFailed = (run: TestRun, item: FailedItem): boolean =>
  findFailure(run, item) !== undefined ||
  ("name" in item && run.getResult(item)?.outcome === "failed");

/** Returns what became of `item` at head, or undefined if a failure still shows there. */
function getHeadState(
  session: Session,
  headRun: TestRun,
  item: FailedItem,
): "passes" | "is skipped" | "is expected to fail" | "no longer runs" | undefined {
  const { base, head } = session;
  if (!head.has(item.file) && !isRunComplete(headRun)) return "no longer runs";
  if (!isRunComplete(headRun) || hasFailed(headRun, item)) return undefined;
  const failing = getFailedTests(headRun);
  if (!("name" in item)) {
    const outcomes = headRun.tests
      .filter(({ file }) => file === item.file)
      .map(({ outcome }) => outcome);
    if (outcomes.includes("failed")) return undefined;
    if (outcomes.length === 0) return "no longer runs";
    return outcomes.includes("passed") ? "passes" : "is skipped";
  }
  const outcome = headRun.getResult(item)?.outcome;
  if (outcome === "skipped") return "is skipped";
  if (outcome === "expected-failure") return "is expected to fail";
  if (outcome) return outcome === "passed" ? "passes" : undefined;
  const declaration = findTestDeclaration(session, base, item);
  const hasFailingDuplicate =
    declaration?.hasStaticName &&
    failing.some(
      (test) => findTestDeclaration(session, head, test)?.fingerprint === declaration.fingerprint,
    );
  return hasFailingDuplicate ? undefined : "no longer runs";
}

/** Whether this machine or the scratch copy causes the failure, so that it may pass elsewhere. */
function isCausedByEnvironment(
  { repository, base }: Session,
  { file, failure }: FailedItem,
): boolean {
  if (!failure) return false;
  const { kind, message } = failure;
  const context = { message, failingLines: [], directories: ["", getDirname(file)] };
  return (
    kind === "missing-package" ||
    (kind !== "assertion" && UNAVAILABLE_SERVICE.test(message)) ||
    findCopyDifference(repository.root, base, context) !== undefined
  );
}

/** Whether head's version of `item` has fewer checks, as opposed to other expected values. */
function hasFewerChecks(session: Session, item: FailedItem): boolean {
  const declarations =
    "name" in item
      ? [findTestDeclaration(session, session.base, item)]
      : getTestCases(session, session.base, item.file);
  return findWeakenings(session).some(
    ({ kind, before, after }) =>
      declarations.includes(before.test) &&
      kind !== "conditional-skip" &&
      (kind !== "rewritten" || (after?.assertions.length ?? 0) < before.assertions.length),
  );
}

/** Returns the tests that have a recorded Red. `check` reads no receipts. */
function listProvenTests(session: Session, { command, proving }: ExperimentContext): TestId[] {
  if (command === "check") return [];
  const recorded = getActiveCycles(session).flatMap(getProvenTests);
  const provingTests = proving.flatMap(({ tests }) => tests);
  return command === "green"
    ? [...provingTests, ...recorded]
    : provingTests.filter(createTestMatcher(recorded));
}

export async function checkNeutralizedTests(
  session: Session,
  context: ExperimentContext,
  { spec, run, headInvocation }: BaseForms,
): Promise<Verdict> {
  const { runTests, command } = context;
  const { head } = session;
  const failed = [...getFailedTests(run), ...getDirectFileFailures(run.fileFailures)].filter(
    (item) => !("isDoctest" in item && item.isDoctest),
  );
  if (failed.length === 0) return { findings: [] };
  // Naming the files would override a config that excludes them.
  const headSpec = { tests: head, source: head, invocation: headInvocation, label: "head-suite" };
  const headRun = await runTests({
    ...headSpec,
    files: command === "green" ? spec.files : undefined,
  });
  const provenTests = listProvenTests(session, context);
  const isProven = (item: FailedItem): boolean =>
    "name" in item
      ? createTestMatcher(provenTests)(item)
      : provenTests.some(({ file }) => file === item.file);
  let suspects = failed.filter((item) => {
    const state = getHeadState(session, headRun, item);
    const isChangedExpectation =
      state === "passes" && isProven(item) && !hasFewerChecks(session, item);
    return state !== undefined && !isChangedExpectation;
  });
  if (suspects.length === 0) return { findings: [] };

  // A test that passes on the base is a matter for the Regression proof.
  const hasSameSource = session.classifier.findSourceSideChanges(session.base, head).length === 0;
  const baseRun = hasSameSource
    ? run
    : await runTests(createBaseSpec(session, spec.invocation, getUniqueFiles(suspects)));
  const isMissingCode = (failure: TestFailure | undefined): boolean =>
    failure?.kind === "missing-code";
  const isRemovedWithFeature = (item: FailedItem): boolean =>
    isMissingCode(item.failure) &&
    !isMissingCode(findFailure(baseRun, item)) &&
    getHeadState(session, headRun, item) === "no longer runs";
  suspects = suspects.filter((item) => hasFailed(baseRun, item) && !isRemovedWithFeature(item));
  for (const repeat of RERUNS) {
    if (suspects.length === 0) break;
    const rerun = await runTests({ ...spec, files: getUniqueFiles(suspects), repeat });
    suspects = suspects.filter((item) => !hasLocationPassed(rerun, item));
  }

  const baseRef = formatBaseRef(session);
  return mergeVerdicts(
    ...suspects.map((item) => {
      const state = getHeadState(session, headRun, item);
      const detail = `the ${"name" in item ? "test" : "file"} ${state} at head; its version on ${baseRef} fails: ${summarizeFailure(item.failure) ?? "no message"}`;
      const isRepair = state === "passes" && TEST_DEFECTS.includes(item.failure?.kind ?? "");
      const mayRunElsewhere = state !== "no longer runs" && isCausedByEnvironment(session, item);
      return (isRepair || mayRunElsewhere) && !hasFewerChecks(session, item)
        ? { notes: [createTestEditFinding("test-may-check-less", item, baseRef, detail)] }
        : {
            findings: [
              createTestEditFinding("test-neutralized", item, baseRef, detail, run.saveLog()),
            ],
          };
    }),
  );
}
