// Maps the tests that a runner reports to their declarations in the code.

import type { Tree } from "../../git/tree.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import { joinTitles } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import type { TestCase, TestInspection } from "../../syntax/types.ts";

type LocatedTest = TestId & { line?: number };

const casesByNameCache = new WeakMap<TestCase[], Map<string, TestCase[]>>();
/** Keyed by tree, because a test's assertions depend on its helpers. */
const inspectionCache = new WeakMap<Tree, Map<string, TestInspection[]>>();

export const getTestCases = ({ codeIndex }: Session, tree: Tree, file: string): TestCase[] =>
  codeIndex.parseTestFile(tree, file)?.getTests() ?? [];

export const getTestCaseName = (test: TestCase): string => joinTitles(test.titles);

export function findTestCasesByName(cases: TestCase[], name: string): TestCase[] {
  const index = casesByNameCache.getOrInsertComputed(cases, () =>
    Map.groupBy(cases, getTestCaseName),
  );
  return index.get(name) ?? [];
}

/**
 * Returns true if the title of `test` has placeholders, such as `adds %i` or `case ${n}`, and could
 * expand to `name`.
 */
function matchesTitleTemplate(
  test: Pick<TestCase, "titles" | "hasStaticName">,
  name: string,
): boolean {
  let offset = 0;
  for (const part of joinTitles(test.titles).split(/%[\w#$]|\$\{[^}]*\}|\$[\w.]+/)) {
    offset = name.indexOf(part, offset);
    if (offset < 0) return false;
    offset += part.length;
  }
  return !test.hasStaticName;
}

/** Returns true if a title of `test` is an expression, such as `"case " + id`, that fits `name`. */
function matchesTitleExpression(test: TestCase, name: string): boolean {
  const titles = test.titles.map((title) => {
    const strings = Array.from(title.matchAll(/(["'])(.*?)\1/g), (match) => match[2]);
    return strings.length > 0 && /\+|^[\w.]+\(/.test(title) ? `%s${strings.join("%s")}%s` : title;
  });
  return matchesTitleTemplate({ titles, hasStaticName: test.hasStaticName }, name);
}

/** Among matching title templates, the longest is the most specific. */
const pickLongestTitle = (tests: TestCase[]): TestCase | undefined =>
  tests.sort((a, b) => getTestCaseName(b).length - getTestCaseName(a).length)[0];

export function findTestDeclaration(
  session: Session,
  tree: Tree,
  { file, name, line }: LocatedTest,
): TestCase | undefined {
  const cases = getTestCases(session, tree, file);
  const [, baseName = name, occurrence = "1"] = /^(.*) #(\d+)$/s.exec(name) ?? [];
  // A parameterized case may have a suffix after the test name, as in `test_add[1-2]`.
  const nameVariants = [name, baseName, baseName.replace(/\[.*\]$/s, "")];
  const sameNameCases =
    nameVariants
      .map((variant) => findTestCasesByName(cases, variant))
      .find((list) => list.length > 0) ?? [];
  if (sameNameCases.length === 1) return sameNameCases[0];
  const containsLine = (test: TestCase): boolean =>
    !test.isWrapped && line !== undefined && test.line <= line && line <= test.endLine;
  const enclosingCase = (sameNameCases.length > 0 ? sameNameCases : cases).findLast(containsLine);
  const exactMatch =
    sameNameCases.length > 0 ? (enclosingCase ?? sameNameCases[Number(occurrence) - 1]) : undefined;
  if (exactMatch) return exactMatch;
  if (enclosingCase && matchesTitleTemplate(enclosingCase, name)) return enclosingCase;
  return (
    pickLongestTitle(cases.filter((test) => test.isWrapped && matchesTitleTemplate(test, name))) ??
    enclosingCase ??
    cases.find((test) => matchesTitleTemplate(test, name)) ??
    cases.find((test) => matchesTitleExpression(test, name))
  );
}

/** If the runner does not mark doctests, they are the tests of the files on the source side. */
export const isDoctestResult = (
  { classifier }: Session,
  tree: Tree,
  { file, isDoctest }: TestResult,
): boolean =>
  isDoctest ?? (tree.has(file) && !classifier.isTest(file) && !classifier.getSplitter(file));

export function inspectTestFile(
  { codeIndex, classifier }: Session,
  tree: Tree,
  file: string,
): TestInspection[] {
  return inspectionCache.getOrInsert(tree, new Map()).getOrInsertComputed(file, () => {
    const codeFile = codeIndex.parseTestFile(tree, file);
    if (!codeFile?.getTests().length) return [];
    const supportFiles = [...codeIndex.getImportClosure(tree, [file], classifier.isTest)]
      .slice(1)
      .flatMap((path) => codeIndex.parseFile(tree, path) ?? []);
    return codeFile.inspectTests(supportFiles);
  });
}

/**
 * Classifies the assertions of `test`. A test declared by a helper gets "real" if the file or any
 * of its helpers has a real assertion.
 */
export function getAssertionKind(
  session: Session,
  tree: Tree,
  test: LocatedTest,
): TestInspection["assertion"] {
  const declaration = findTestDeclaration(session, tree, test);
  if (declaration)
    return (
      inspectTestFile(session, tree, test.file).find(({ test }) => test === declaration)
        ?.assertion ?? "none"
    );
  return hasRealAssertion(session, tree, test.file) ? "real" : "none";
}

/**
 * Returns true if any test declared in `file` or its helpers has a real assertion, or if the file
 * cannot be parsed.
 */
export function hasRealAssertion(session: Session, tree: Tree, file: string): boolean {
  const { codeIndex, classifier } = session;
  if (!codeIndex.parseFile(tree, file)) return true;
  const files = [...codeIndex.getImportClosure(tree, [file], classifier.isTest)];
  return files.some((path) =>
    inspectTestFile(session, tree, path).some(({ assertion }) => assertion === "real"),
  );
}

/** Returns true if `tree` declares `test` with the same body as `otherTree` does. */
export function isTestUnchanged(
  session: Session,
  tree: Tree,
  otherTree: Tree,
  test: LocatedTest,
): boolean {
  const declaration = findTestDeclaration(session, otherTree, test);
  if (!declaration)
    return tree.has(test.file) && tree.readText(test.file) === otherTree.readText(test.file);
  return findTestCasesByName(
    getTestCases(session, tree, test.file),
    getTestCaseName(declaration),
  ).some(({ fingerprint }) => fingerprint === declaration.fingerprint);
}
