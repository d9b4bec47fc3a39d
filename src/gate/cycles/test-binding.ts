// A test file that fails to load because code is missing reports no test names. This determines
// which of its tests the Red covers ("binds").

import { listPossiblyChangedPaths, type Tree } from "../../git/tree.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import { getTestKey } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import type { Contract, Cycle } from "../../store/receipts.ts";
import type { TestCase } from "../../syntax/types.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { UnloadedFile } from "../execution/failures.ts";
import {
  findTestCasesByName,
  findTestDeclaration,
  getAssertionKind,
  getTestCaseName,
  getTestCases,
} from "../execution/test-cases.ts";
import { copyTestId } from "../execution/test-identity.ts";
import { type CompleteRun, getFailedTests, getUniqueFiles } from "../execution/test-run.ts";
import { createCycleFinding } from "./findings.ts";
import { getSourceImports } from "./renames.ts";
import { getPreviousRevisedTree } from "./tree-records.ts";

export type RedFailures = Pick<Contract, "failing" | "unloaded">;

export const getRedFiles = ({ failing, unloaded }: RedFailures): string[] =>
  getUniqueFiles([...failing, ...unloaded]);

export interface LoadFailure extends UnloadedFile {
  /** `tree` is the tree in which the file failed to load; `before` is the previous test side. */
  tree: Tree;
  before: Tree;
}

/**
 * Returns a predicate that accepts new tests, and existing tests that use the missing code. Other
 * tests in the file are not bound: otherwise one missing import would permit any edit to them.
 */
export function createBindingPredicate(
  session: Session,
  { file, symbols, tree, before }: LoadFailure,
): (test: TestCase) => boolean {
  const getImportBindings = (sourceTree: Tree): string[][] =>
    getSourceImports(session, sourceTree, file).flatMap(({ specifier, names }) =>
      names.map((name) => [specifier, name]),
    );
  const previousBindings = new Set(getImportBindings(before).map(String));
  const addedBindings = getImportBindings(tree).filter(
    (binding) => !previousBindings.has(String(binding)),
  );
  const missingNames = [...symbols, ...addedBindings.map(([, name]) => name ?? "")];
  const previousCases = getTestCases(session, before, file);
  return (test) =>
    findTestCasesByName(previousCases, getTestCaseName(test)).length === 0 ||
    missingNames.some((name) => test.identifiers.has(name));
}

/**
 * The tests in a new source file cannot run until its module is declared. That failure proves
 * nothing unless they use a new name.
 */
function lacksOnlyModuleDeclaration(
  { codeIndex, classifier, base, head }: Session,
  { file, symbols, tree }: LoadFailure,
): boolean {
  const split = classifier.getSplitter(file);
  if (
    !split ||
    base.has(file) ||
    symbols.length > 0 ||
    !codeIndex.parseFile(tree, file)?.getDeclaredNames()
  )
    return false;
  const getDeclaredNames = (sourceTree: Tree, path: string): string[] =>
    codeIndex.parseFile(sourceTree, path)?.getDeclaredNames() ?? [];
  const usedNames = new Set(split.getTestPart(tree.readText(file)).split(/\W+/));
  return !listPossiblyChangedPaths(base, head).some((path) =>
    getDeclaredNames(head, path).some(
      (name) => usedNames.has(name) && !getDeclaredNames(base, path).includes(name),
    ),
  );
}

export function findBoundTests(
  session: Session,
  loadFailure: LoadFailure,
  results: TestResult[],
): TestResult[] {
  if (lacksOnlyModuleDeclaration(session, loadFailure)) return [];
  const isBound = createBindingPredicate(session, loadFailure);
  return results.filter((result) => {
    if (result.file !== loadFailure.file || result.outcome !== "passed") return false;
    const declaration = findTestDeclaration(session, loadFailure.tree, result);
    return declaration
      ? isBound(declaration)
      : !loadFailure.before.has(loadFailure.file) ||
          getTestCases(session, loadFailure.tree, loadFailure.file).every((test) => test.isWrapped);
  });
}

/**
 * Returns the tests that would pass as soon as the code exists. A self-comparison is accepted if
 * another of `tests` has a real assertion.
 */
export function findTestsWithoutAssertions(
  session: Session,
  tree: Tree,
  tests: TestResult[],
): TestResult[] {
  const assertions = tests.map((test) => getAssertionKind(session, tree, test));
  return tests.filter((_, index) => assertions[index] === "none" || !assertions.includes("real"));
}

/**
 * Returns the tests that a passing `run` proves for `contract`: those that failed by name and those
 * bound by its missing code. `belongsToCycle` filters out the tests of other cycles.
 */
export function findProvenTests(
  session: Session,
  run: CompleteRun,
  { cycle, contract, tree }: { cycle: Cycle; contract: RedFailures; tree: Tree },
  belongsToCycle: (test: TestId) => boolean = () => true,
): { tests: TestId[]; findings: Finding[] } {
  const tests = new Map(
    contract.failing.filter(belongsToCycle).map((test) => [getTestKey(test), test]),
  );
  const findings: Finding[] = [];
  const explainedFiles = getUniqueFiles([
    ...run.fileFailures,
    ...getFailedTests(run),
    ...contract.failing,
  ]);
  const boundTestsByFile = contract.unloaded.map((loadFailure) =>
    findBoundTests(
      session,
      { ...loadFailure, tree, before: getPreviousRevisedTree(session, cycle) },
      run.tests,
    ),
  );
  if (boundTestsByFile.flat().length === 0) {
    for (const { file } of contract.unloaded)
      if (!explainedFiles.includes(file)) findings.push(createCycleFinding("nothing-bound", file));
  }
  for (const bound of boundTestsByFile.map((fileTests) => fileTests.filter(belongsToCycle))) {
    findings.push(
      ...findTestsWithoutAssertions(session, tree, bound).map((test) =>
        createCycleFinding("no-assertion", test, true),
      ),
    );
    for (const test of bound) tests.set(getTestKey(test), copyTestId(test));
  }
  return { tests: [...tests.values()], findings };
}
