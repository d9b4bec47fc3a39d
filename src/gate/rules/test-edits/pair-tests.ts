// Pairs each base test that the branch may have affected with its version at head.

import type { Tree } from "../../../git/tree.ts";
import { parseSourceStructure } from "../../../languages/structure.ts";
import { CODE_FILE_PATTERN } from "../../../project/path-patterns.ts";
import type { Session } from "../../../session/session.ts";
import { createLazy } from "../../../syntax/memoize.ts";
import type { TestCase, TestProfile } from "../../../syntax/types.ts";
import { getTestCaseName, getTestCases } from "../../execution/test-cases.ts";

const VALUE_OR_CALL = /[("'`=]|\b\d|assert/;
const FOCUS_WORD = /\.only\b|\bonly:|\bf(?:it|describe)\(/;
const CONTROL_WORD = /\b(?:return|try|if|only)\b|skip|xfail|todo|ignore|abled|assum/i;

/** A new test has no `before`, and a deleted one has no `after`. */
export interface TestPair {
  file: string;
  before?: TestProfile;
  after?: TestProfile;
}

export function profileTests(
  { codeIndex, classifier }: Session,
  tree: Tree,
  file: string,
  tests: TestCase[],
): Map<TestCase | undefined, TestProfile> {
  if (tests.length === 0) return new Map();
  const support = [...codeIndex.getImportClosure(tree, [file], classifier.isTest)]
    .slice(1)
    .flatMap((path) => codeIndex.parseFile(tree, path) ?? []);
  const profiles = codeIndex.parseTestFile(tree, file)?.profileTests(tests, support) ?? [];
  return new Map(profiles.map((profile) => [profile.test, profile]));
}

/** Returns the lines of `file` that are in no test and no import. */
function listSharedLines(session: Session, tree: Tree, file: string): string[] {
  const lines = tree.readText(file)?.split("\n") ?? [];
  for (const { line, endLine } of getTestCases(session, tree, file))
    lines.fill("", line - 1, endLine);
  for (const { line } of session.codeIndex.parseFile(tree, file)?.getImports() ?? [])
    lines[line - 1] = "";
  return lines.map((line) => line.trim());
}

/** Whether a change outside the tests of `file` could weaken one of them. */
function mayWeakenSharedCode(session: Session, file: string): boolean {
  const { base, head } = session;
  const remaining = Map.groupBy(listSharedLines(session, base, file), (line) => line);
  const getStructure = createLazy(() => parseSourceStructure(file, head.readText(file) ?? ""));
  const isInNewFunction = (line: number): boolean => {
    const name = getStructure()?.getSymbol(line)?.name.split(".").at(-1);
    return name !== undefined && !base.readText(file)?.includes(name);
  };
  const addsControlWord = listSharedLines(session, head, file).some(
    (text, index) =>
      remaining.get(text)?.pop() === undefined &&
      CONTROL_WORD.test(text) &&
      !isInNewFunction(index + 1),
  );
  return addsControlWord || remaining.values().some(([text = ""]) => VALUE_OR_CALL.test(text));
}

/** Pairs the tests of `file` by name, or else by content. Omits those that cannot differ. */
function pairTests(
  session: Session,
  file: string,
  hasChangedHelper: boolean,
): { mayWeaken: boolean; createPairs(): TestPair[] } {
  const { base, head } = session;
  const unpaired = new Set(getTestCases(session, head, file));
  const counterparts = new Map<TestCase, TestCase>();
  const baseTests = getTestCases(session, base, file);
  const getContent = ({ fingerprint }: TestCase): string => fingerprint;
  for (const getKey of [
    (test: TestCase) => getTestCaseName(test) + getContent(test),
    getTestCaseName,
    getContent,
    (test: TestCase) => String(test.titles.at(-1)),
  ]) {
    const candidates = Map.groupBy(unpaired, getKey);
    for (const test of baseTests) {
      const counterpart = counterparts.has(test)
        ? undefined
        : candidates.get(getKey(test))?.shift();
      if (counterpart && unpaired.delete(counterpart)) counterparts.set(test, counterpart);
    }
  }
  const hasSameHelpers = !hasChangedHelper && !mayWeakenSharedCode(session, file);
  const edited = baseTests.filter(
    (test) => !hasSameHelpers || counterparts.get(test)?.fingerprint !== test.fingerprint,
  );
  const editedAtHead = edited.flatMap((test) => counterparts.get(test) ?? []);
  return {
    mayWeaken: edited.length > 0 || FOCUS_WORD.test(head.readText(file) ?? ""),
    createPairs() {
      const before = profileTests(session, base, file, edited);
      const after = profileTests(session, head, file, [...editedAtHead, ...unpaired]);
      return [
        ...edited.map((test) => ({
          file,
          before: before.get(test),
          after: after.get(counterparts.get(test)),
        })),
        ...[...unpaired].map((test) => ({ file, after: after.get(test) })),
      ];
    },
  };
}

/** Returns no pairs if the branch only adds tests, which spares reading their helpers. */
export function listTestPairs(session: Session): TestPair[] {
  const { base, head, classifier } = session;
  const changedPaths = classifier.findTestChanges(base, head);
  if (!changedPaths.some((path) => base.has(path))) return [];
  const { roots = [], support = [] } = Object.groupBy(changedPaths, (path) =>
    [base, head].some((tree) => classifier.isRootTest(tree, path)) ? "roots" : "support",
  );
  const helpers = support.filter(
    (path) => base.has(path) && CODE_FILE_PATTERN.test(path) && mayWeakenSharedCode(session, path),
  );
  const dependents = new Set(classifier.findDependentRootTests(base, helpers));
  const files = [...dependents.union(new Set(roots))].map((file) =>
    pairTests(session, file, dependents.has(file)),
  );
  return files.some(({ mayWeaken }) => mayWeaken)
    ? files.flatMap(({ createPairs }) => createPairs())
    : [];
}
