// Matches the tests of different runs. A name can hold a seed, a time or a value from source, so a
// name that the other run lacks is matched through its declaration and its index among the cases.

import type { Tree } from "../../git/tree.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import { getTestKey } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import {
  findTestDeclaration,
  getTestCaseName,
  getTestCases,
  isDoctestResult,
} from "./test-cases.ts";

/** The names that one declaration generated in one run. `key` identifies it in other runs. */
interface CaseGroup {
  key: string;
  names: string[];
}

/** `name` is the test's name in the run of `group`. */
interface GeneratedCase {
  group: CaseGroup;
  name: string;
}

/** Each resolver returns undefined if only the test's exact name identifies it. */
const caseResolvers = new WeakMap<TestId, () => GeneratedCase | undefined>();
const pairingCache = new WeakMap<CaseGroup, WeakMap<CaseGroup, Map<string, string>>>();

const getCase = (test: TestId): GeneratedCase | undefined => caseResolvers.get(test)?.();
const splitWords = (name: string): string[] => name.split(/\b/);

export const hasGeneratedName = (test: TestId): boolean => getCase(test) !== undefined;

function groupCases(session: Session, tree: Tree, tests: TestResult[]): Map<string, CaseGroup> {
  const file = tests[0]?.file ?? "";
  const lines = tree.readText(file)?.split("\n") ?? [];
  const declarations = Map.groupBy(getTestCases(session, tree, file), getTestCaseName);
  const getDeclarationKey = (test: TestResult): string | undefined => {
    // A doctest is named after the item that it documents.
    if (isDoctestResult(session, tree, test)) return undefined;
    const declaration = findTestDeclaration(session, tree, test);
    if (!declaration)
      return test.line ? lines[test.line - 1]?.trim() : String(test.name.split(" > ").slice(0, -1));
    const title = getTestCaseName(declaration);
    return declaration.hasStaticName && title === test.name.replace(/ #\d+$/, "")
      ? undefined
      : `${title}\0${declarations.get(title)?.indexOf(declaration)}`;
  };
  const groups = new Map<string, CaseGroup>();
  for (const [key, cases] of Map.groupBy(tests, getDeclarationKey)) {
    if (key === undefined) continue;
    const group = { key, names: cases.map(({ name }) => name) };
    for (const name of group.names) groups.set(name, group);
  }
  return groups;
}

/** Registers the results of a run of `tree`. A file is parsed only once a name has no match. */
export function registerTestResults(session: Session, tree: Tree, results: TestResult[]): void {
  for (const tests of Map.groupBy(results, ({ file }) => file).values()) {
    let groups: Map<string, CaseGroup> | undefined;
    for (const test of tests)
      caseResolvers.set(test, () => {
        groups ??= groupCases(session, tree, tests);
        const group = groups.get(test.name);
        return group && { group, name: test.name };
      });
  }
}

/** Like `getTestId`, but the copy still matches the same test in other runs. */
export function copyTestId(test: TestId): TestId {
  const copy = { file: test.file, name: test.name };
  const resolver = caseResolvers.get(test);
  if (resolver) caseResolvers.set(copy, resolver);
  return copy;
}

/**
 * Maps each name of `from` to the same name in `to`, and the remaining names in order. If `to` has
 * fewer cases, it is unknown which are missing, so the remaining names have no counterpart.
 */
function pairCases(from: CaseGroup, to: CaseGroup): Map<string, string> {
  return pairingCache.getOrInsert(from, new WeakMap()).getOrInsertComputed(to, () => {
    const [fromNames, toNames] = [new Set(from.names), new Set(to.names)];
    const unpaired = to.names.length < from.names.length ? [] : [...toNames.difference(fromNames)];
    return new Map(
      from.names.flatMap((name) => {
        const counterpart = toNames.has(name) ? name : unpaired.shift();
        return counterpart === undefined ? [] : [[name, counterpart] as const];
      }),
    );
  });
}

/** Returns a function that finds the counterpart of a test among `tests`. */
export function createTestLookup<Test extends TestId>(
  tests: readonly Test[],
): (test: TestId) => Test | undefined {
  const testsByKey = new Map(tests.map((test) => [getTestKey(test), test]));
  let testsByFile: Map<string, Test[]> | undefined;
  const casesByFile = new Map<string, Map<CaseGroup, Map<string, Test>>>();
  const indexCases = (file: string): Map<CaseGroup, Map<string, Test>> => {
    testsByFile ??= Map.groupBy(tests, (test) => test.file);
    const index = new Map<CaseGroup, Map<string, Test>>();
    for (const test of testsByFile.get(file) ?? []) {
      const generated = getCase(test);
      if (generated) index.getOrInsert(generated.group, new Map()).set(generated.name, test);
    }
    return index;
  };
  return (test) => {
    const sameName = testsByKey.get(getTestKey(test));
    if (sameName) return sameName;
    const index = casesByFile.getOrInsertComputed(test.file, indexCases);
    const own = index.size > 0 ? getCase(test) : undefined;
    return index
      .entries()
      .map(([group, cases]) =>
        group.key === own?.group.key
          ? cases.get(pairCases(own.group, group).get(own.name) ?? "\0")
          : undefined,
      )
      .find(Boolean);
  };
}

/** Returns the parts in which `a` and `b` differ, without their common first and last words. */
function getNameDifference(a: string, b = ""): string {
  const [left, right] = [splitWords(a), splitWords(b)];
  for (const index of [0, -1])
    while (left.length > 0 && left.at(index) === right.at(index))
      for (const words of [left, right]) words.splice(index, 1);
  return `${left.join("")}\0${right.join("")}`;
}

/**
 * Returns true if `counterpart` could be another case of the same table rather than `test` itself.
 * It is not if every case's name changed in the same way, as when a title holds a constant.
 */
export function mayBeOtherCase(test: TestId, counterpart: TestId): boolean {
  if (test.name === counterpart.name) return false;
  const [from = [], to = []] = [test, counterpart].map((item) => getCase(item)?.group.names);
  const difference = getNameDifference(test.name, counterpart.name);
  return (
    from.length !== to.length ||
    from.some((name, index) => getNameDifference(name, to[index]) !== difference)
  );
}

/**
 * A receipt holds only names. Identifies each of `recorded` with one of `results`, which are from
 * another run of the same tests, so that it matches in all runs. The first call for a test decides.
 */
export function identifyRecordedTests(recorded: TestId[], results: TestResult[]): void {
  const resultsByKey = new Map(results.map((result) => [getTestKey(result), result]));
  const testsByKey = Map.groupBy(recorded, getTestKey);
  const unclaimed = new Set(results.filter((result) => !testsByKey.has(getTestKey(result))));
  const claimMostSimilar = ({ file, name }: TestId): TestResult | undefined => {
    const words = new Set(splitWords(name));
    const getScore = (result: TestResult): number =>
      (result.failure ? words.size + 1 : 0) +
      words.intersection(new Set(splitWords(result.name))).size;
    const [best] = [...unclaimed]
      .filter((result) => result.file === file && hasGeneratedName(result))
      .sort((a, b) => getScore(b) - getScore(a));
    if (best) unclaimed.delete(best);
    return best;
  };
  for (const [key, sameTests] of testsByKey) {
    const tests = sameTests.filter((test) => !caseResolvers.has(test));
    const sameName = resultsByKey.get(key);
    const result = tests[0] && (sameName ?? claimMostSimilar(tests[0]));
    if (!result) continue;
    // A table's case that has the same name in two runs is identified by that name alone.
    const resolve = (): GeneratedCase | undefined =>
      sameName && getCase(result)?.group.names.length !== 1 ? undefined : getCase(result);
    for (const test of tests) caseResolvers.set(test, resolve);
  }
}
