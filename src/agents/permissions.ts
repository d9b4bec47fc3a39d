// Defines which files each kind of turn may change, and detects violations.

import { getTestCaseName, getTestCases, inspectTestFile } from "../gate/execution/test-cases.ts";
import { listChangedPaths, type Tree } from "../git/tree.ts";
import { getScopeWarnings } from "../intent/enforce.ts";
import { parseSourceStructure } from "../languages/structure.ts";
import type { TestId } from "../runners/report.ts";
import type { Session } from "../session/session.ts";
import { POLICY_PATH } from "../store/layout.ts";
import { createLineRange } from "../strength/gaps/line-status.ts";
import { createGlobListMatcher } from "../system/glob.ts";
import type { Finding } from "../verdict/finding.ts";
import type { Violation } from "./findings.ts";
import { createAgentFinding } from "./findings.ts";

/**
 * "tests" may edit existing tests, which a Red then validates. "new-tests" may only add tests, and
 * "one-test-file" only in one file.
 */
export type WritePermission = "tests" | "new-tests" | "one-test-file" | "source";

export interface TurnChanges {
  paths: string[];
  tests: string[];
  /** Existing tests whose code changed. */
  edited: TestId[];
  /** New source files without statements, which a compiler needs before a test can import them. */
  stubs: string[];
  violations: Finding[];
}

type AlteredTest = TestId & { isWeakened: boolean };

const SUPPRESSION_COMMENT =
  /eslint-disable|biome-ignore|@ts-(ignore|nocheck|expect-error)|# *(noqa|type: *ignore)|nolint|#!?\[allow\(|rgr-equivalent/g;

export const createViolationFindings = (violation: Violation, files: string[]): Finding[] =>
  files.map((file) => createAgentFinding("strayed", violation, { file }));

function isStub({ head }: Session, before: Tree, path: string): boolean {
  const structure = !before.has(path) && parseSourceStructure(path, head.readText(path) ?? "");
  return structure
    ? !createLineRange(1, structure.lineCount).some((line) => structure.getStatementLine(line))
    : false;
}

/**
 * Returns the tests that differ from `before`. `isWeakened` is true if a test was removed, skipped
 * or weakened.
 */
function findAlteredTests(session: Session, before: Tree, files: string[]): AlteredTest[] {
  const currentTests = files.flatMap((file) => inspectTestFile(session, session.head, file));
  return files.flatMap((file) =>
    inspectTestFile(session, before, file).flatMap(({ test, weaknesses }) => {
      const name = getTestCaseName(test);
      const successors = currentTests
        .filter((candidate) =>
          candidate.weaknesses.every((weakness) => weaknesses.includes(weakness)),
        )
        .map((candidate) => candidate.test);
      if (
        weaknesses.includes("skipped") ||
        successors.some(({ fingerprint }) => fingerprint === test.fingerprint)
      )
        return [];
      // A parent's body includes its subtests, which are compared separately.
      const isParent = successors.some((successor) =>
        getTestCaseName(successor).startsWith(`${name} > `),
      );
      return isParent
        ? []
        : {
            file,
            name,
            isWeakened: !successors.some((successor) => getTestCaseName(successor) === name),
          };
    }),
  );
}

/**
 * Returns true if `reported` is the test `declared`, or one of its rows or subtests. A placeholder
 * matches any text.
 */
function matchesDeclaredName(declared: string, reported: string): boolean {
  const prefix = declared.replace(/[%$].*/s, "");
  return (
    reported.startsWith(prefix) &&
    (prefix !== declared || /^($| > | #\d+$|[[(/]|::)/.test(reported.slice(prefix.length)))
  );
}

/**
 * Returns a finding for each edited test that does not fail in `red`: only a failure proves that
 * the edit made it stricter.
 */
export function findUnprovenTestEdits(
  edited: TestId[],
  red: { tests: TestId[]; unloaded: string[] },
): Finding[] {
  const isFailing = ({ file, name }: TestId): boolean =>
    red.unloaded.includes(file) ||
    red.tests.some((test) => test.file === file && matchesDeclaredName(name, test.name));
  return edited
    .filter((test) => !isFailing(test))
    .map((test) => createAgentFinding("strayed", "spoiled-test", test));
}

function hasNewAssertion(session: Session, before: Tree, files: string[]): boolean {
  return files.some((file) => {
    const oldFingerprints = new Set(
      getTestCases(session, before, file).map(({ fingerprint }) => fingerprint),
    );
    const added = inspectTestFile(session, session.head, file).filter(
      ({ test }) => !oldFingerprints.has(test.fingerprint),
    );
    // Assertions cannot be detected in a language without a reader.
    return (
      !session.codeIndex.parseFile(session.head, file) ||
      added.some(({ assertion }) => assertion === "real")
    );
  });
}

function findPermissionViolations(
  session: Session,
  before: Tree,
  permission: WritePermission,
  { paths, tests, stubs }: TurnChanges,
  altered: AlteredTest[],
): Finding[] {
  if (permission === "source") return createViolationFindings("touched-tests", tests);
  const source = session.classifier
    .findSourceChanges(before, session.head)
    .filter((path) => permission !== "tests" || !stubs.includes(path));
  if (source.length > 0) return createViolationFindings("touched-source", source);
  if (permission === "one-test-file" && paths.length > 1)
    return createViolationFindings("too-many-files", paths);
  const weakenedFindings = altered
    .filter((test) => test.isWeakened || permission !== "tests")
    .map((test) => createAgentFinding("strayed", "spoiled-test", test));
  return weakenedFindings.length > 0 ||
    permission === "tests" ||
    hasNewAssertion(session, before, tests)
    ? weakenedFindings
    : createViolationFindings("no-assertion", paths);
}

/** Returns the changes since `before` and their violations, ignoring `excludedPaths`. */
export async function analyzeTurnChanges(
  session: Session,
  before: Tree,
  permission: WritePermission,
  offLimits: string[] = [],
  excludedPaths: string[] = [],
): Promise<TurnChanges> {
  const { head, classifier, local } = session;
  const paths = listChangedPaths(
    before,
    head,
    (path) => (!classifier.isExempt(path) || path === POLICY_PATH) && !excludedPaths.includes(path),
  );
  const tests = classifier.findTestChanges(before, head);
  const stubs = paths.filter(
    (path) =>
      classifier.getKind(path) === "source" && head.has(path) && isStub(session, before, path),
  );
  const altered = findAlteredTests(session, before, tests);
  const edited = altered.map(({ file, name }) => ({ file, name }));
  const changes = { paths, tests, edited, stubs, violations: [] };
  if (paths.length === 0) return changes;
  const matchesOffLimits = createGlobListMatcher(offLimits);
  const isOffLimits = (path: string): boolean => path.startsWith(".rgr/") || matchesOffLimits(path);
  const countSuppressions = (tree: Tree, path: string): number =>
    tree.readText(path)?.match(SUPPRESSION_COMMENT)?.length ?? 0;
  const lockCopy = local.readIntentLockCopy();
  const violations = [
    ...createViolationFindings("off-limits", paths.filter(isOffLimits)),
    ...(lockCopy === undefined ? [] : await getScopeWarnings(session, lockCopy)).filter(
      ({ path }) => paths.includes(path ?? ""),
    ),
    ...findPermissionViolations(session, before, permission, changes, altered),
    ...createViolationFindings(
      "suppression",
      paths.filter(
        (path) =>
          classifier.getKind(path) === "source" &&
          countSuppressions(head, path) > countSuppressions(before, path),
      ),
    ),
  ];
  return { ...changes, violations };
}
