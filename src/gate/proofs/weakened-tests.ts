// Detects edits that weaken a proven test, by rerunning it on the source of its cycle's Red.
import type { RenamedBase } from "../../refactor/renames/types.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestReport } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { resolveCycleInvocation } from "../../session/test-commands.ts";
import { type Cycle, getCurrentContract } from "../../store/receipts.ts";
import type { Finding } from "../../verdict/finding.ts";
import { getProvenTests } from "../cycles/cycles.ts";
import { hasUnidentifiedTests, rerunRed } from "../cycles/recorded-tests.ts";
import { runOnRedSource } from "../cycles/red-source.ts";
import { followMove, renameRecordedTree } from "../cycles/renamed-trees.ts";
import { differsOnlyInSourceNames } from "../cycles/renames.ts";
import type { RedFailures } from "../cycles/test-binding.ts";
import { getFrozenTree } from "../cycles/tree-records.ts";
import { findUnloadedFiles, isRedResult } from "../execution/failures.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { findTestDeclaration, getTestCases, isTestUnchanged } from "../execution/test-cases.ts";
import { copyTestId } from "../execution/test-identity.ts";
import { createTestMatcher, getUniqueFiles, type TestRun } from "../execution/test-run.ts";
import { createProofFinding } from "./findings.ts";

/**
 * Returns the files that fail to load because code is missing. A compile error stops a whole
 * package, so its other files are included.
 */
export function findFilesBlockedByMissingCode(session: Session, report: TestReport): string[] {
  const unloaded = findUnloadedFiles(session, report);
  const blocked = report.fileFailures.filter(({ failure }) => failure.kind === "indirect");
  return unloaded.length > 0 ? getUniqueFiles([...unloaded, ...blocked]) : [];
}

/**
 * `failing` lists the given tests that still fail on the Red's source, under their current names.
 */
export interface RedSourceRerun extends RedFailures {
  invocation: RunnerInvocation;
  run: TestRun;
  files: string[];
  /** True if a file or test is no longer at the location that the cycle recorded. */
  moved: boolean;
  weakened: TestId[];
}

/** Returns the frozen tree of `cycle` with head's names and paths. */
export const getRenamedFrozenTree = (session: Session, cycle: Cycle): RenamedBase =>
  renameRecordedTree(
    session,
    getCurrentContract(cycle),
    getFrozenTree(session, cycle),
    session.head,
  );

/**
 * Runs head's version of `roots` on the source of the cycle's Red, and finds the result of each of
 * `tests`. Returns undefined if the cycle's command does not directly invoke a supported runner at
 * head.
 */
export async function rerunOnRedSource(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  tests: TestId[],
  roots: string[],
): Promise<RedSourceRerun | undefined> {
  const { head, classifier } = session;
  const renamed = getRenamedFrozenTree(session, cycle);
  const frozenTree = renamed.tree;
  // A test that is missing from its file may have moved to any other changed file.
  const moved =
    roots.some((file) => !head.has(file)) ||
    tests.some((test) => !findTestDeclaration(session, head, test));
  const otherChangedFiles = moved ? classifier.findTestChanges(renamed.original, head) : [];
  const files = [...new Set([...roots, ...otherChangedFiles])]
    .filter((path) => classifier.isRootTest(head, path))
    .sort();
  const invocation = resolveCycleInvocation(session, cycle, head, files);
  if (!invocation) return undefined;
  const run = await runOnRedSource(
    session,
    runTests,
    cycle,
    {
      tests: head,
      invocation,
      files,
      label: `${cycle.id}-edited`,
    },
    true,
  );
  if (hasUnidentifiedTests(session, cycle, run))
    await rerunRed(session, runTests, cycle, invocation);
  const unloaded = findUnloadedFiles(session, run);
  const blockedFiles = findFilesBlockedByMissingCode(session, run);
  const redResults = run.tests.filter(isRedResult);
  const isRed = createTestMatcher(redResults);
  const failing: TestId[] = [];
  const weakened: TestId[] = [];
  const followsRename = (test: TestId): boolean => {
    const [frozenCase, headCase] = [
      findTestDeclaration(session, frozenTree, test),
      findTestDeclaration(session, head, test),
    ];
    const { file } = test;
    const missingSymbols = unloaded.find((unloadedFile) => unloadedFile.file === file)?.symbols;
    return Boolean(
      frozenCase &&
        headCase &&
        missingSymbols &&
        differsOnlyInSourceNames(
          session,
          { tree: frozenTree, file, test: frozenCase },
          { tree: head, file, test: headCase },
          missingSymbols,
        ),
    );
  };
  // Parameterized cases share a body, so each failure is matched to at most one test.
  const isProven = createTestMatcher(
    getProvenTests(cycle).map((test) => followMove(renamed, test)),
  );
  const unclaimed = redResults.filter((result) => !isProven(result));
  const takeRenamed = (body: string | undefined): TestId | undefined => {
    const index = unclaimed.findIndex(
      (result) =>
        body !== undefined && findTestDeclaration(session, head, result)?.fingerprint === body,
    );
    return index < 0 ? undefined : unclaimed.splice(index, 1)[0];
  };
  for (const test of tests.map((recorded) => followMove(renamed, recorded))) {
    const body = findTestDeclaration(session, frozenTree, test)?.fingerprint;
    const successor = isRed(test) ? test : run.getResult(test) ? undefined : takeRenamed(body);
    // A file that cannot load fails regardless of its assertions, so only an unchanged test body is
    // accepted.
    const isBlockedAndUnchanged =
      followsRename(test) ||
      blockedFiles.some(
        (file) =>
          (file === test.file && isTestUnchanged(session, head, frozenTree, test)) ||
          getTestCases(session, head, file).some(({ fingerprint }) => fingerprint === body),
      );
    if (successor) failing.push(copyTestId(run.getResult(successor) ?? successor));
    else if (!isBlockedAndUnchanged) weakened.push(test);
  }
  return { invocation, run, files, moved, failing, unloaded, weakened };
}

/**
 * Returns those of `tests` that were rewritten and fail only because code is missing, as any test
 * would.
 */
export function findUnprovableTests(
  session: Session,
  cycle: Cycle,
  run: TestRun,
  tests: TestId[],
): TestId[] {
  const frozenTree = getRenamedFrozenTree(session, cycle).tree;
  return tests.filter(
    (test) =>
      run.getResult(test)?.failure?.kind === "missing-code" &&
      !isTestUnchanged(session, session.head, frozenTree, test),
  );
}

/** Returns a finding for each of the proven `tests` that an edit has weakened. */
export async function checkTestsNotWeakened(
  session: Session,
  runTests: RunTests,
  cycle: Cycle,
  tests: TestId[],
): Promise<Finding[]> {
  const rerun = await rerunOnRedSource(session, runTests, cycle, tests, getUniqueFiles(tests));
  const weakened = rerun
    ? [...rerun.weakened, ...findUnprovableTests(session, cycle, rerun.run, tests)]
    : tests;
  // A waiver names the file as the cycle recorded it.
  const { originalPaths } = getRenamedFrozenTree(session, cycle);
  return weakened.map(({ file, name }) =>
    createProofFinding("test-weakened", { file: originalPaths.get(file) ?? file, name }, cycle.id),
  );
}
