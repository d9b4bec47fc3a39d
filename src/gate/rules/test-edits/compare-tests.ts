// Compares the base's tests with head's by tokens, and finds those that may check less.

import type { Tree } from "../../../git/tree.ts";
import type { Session } from "../../../session/session.ts";
import type {
  ProfiledAssertion,
  ProfiledStatement,
  TestCase,
  TestProfile,
} from "../../../syntax/types.ts";
import { getTestCases } from "../../execution/test-cases.ts";
import { listTestPairs, type TestPair } from "./pair-tests.ts";

export type WeakeningKind =
  | "skipped"
  | "not-run"
  | "focused"
  | "conditional-skip"
  | "environment-guard"
  | "tolerance"
  | "dropped"
  | "guarded"
  | "rewritten"
  | "deleted"
  | "cases"
  | "subject";

export interface Weakening {
  kind: WeakeningKind;
  file: string;
  before: TestProfile;
  /** Undefined if head has no such test. */
  after?: TestProfile;
  /** The base's assertions that head lacks. */
  lost: ProfiledAssertion[];
  /** The statement at head that weakens the test. */
  cause?: ProfiledStatement;
}

/** Returns the items that are left when each of `others` cancels one item that it matches. */
function subtractItems<T>(items: T[], others: T[], matches: (item: T, other: T) => boolean): T[] {
  const unused = [...others];
  return items.filter((item) => {
    const index = unused.findIndex((other) => matches(item, other));
    return index < 0 || !unused.splice(index, 1);
  });
}

/** No default tolerance is wider than this. */
const MAX_DEFAULT_WIDTH = 1e-5;

/** Whether `after` adds or increases a tolerance, possibly in exchange for another. */
const mayBeWider = (before: ProfiledAssertion, after: ProfiledAssertion): boolean =>
  after.tolerances
    .entries()
    .some(([name, width]) => width > (before.tolerances.get(name) ?? -Infinity));

/** A tolerance that is exchanged for one of another kind cannot be compared. */
function isWider(before: ProfiledAssertion, after: ProfiledAssertion): boolean {
  const changes = [...before.tolerances].map(([name, oldWidth]) => ({
    oldWidth,
    width: after.tolerances.get(name) ?? oldWidth,
  }));
  const narrowed = changes.filter(({ oldWidth, width }) => width < oldWidth);
  return changes.some(
    ({ oldWidth, width }) =>
      width > oldWidth &&
      narrowed.every((other) => other.oldWidth <= MAX_DEFAULT_WIDTH && width > MAX_DEFAULT_WIDTH),
  );
}

const TABLE_ROW = /^[{([].*[})\]],$/;
/** A further row makes such an assertion accept more values. */
const MEMBERSHIP_WORD = /^(?:in|any|some|includes)$|contain|oneOf|anyOf|isIn|assertIn/i;

/** Whether the assertion contains a table of cases, and only gained rows. */
function hasMoreRows(before: ProfiledAssertion, after: ProfiledAssertion): boolean {
  if (after.code.length <= before.code.length || !before.code.includes("\n")) return false;
  const splitLines = ({ code }: ProfiledAssertion): string[] => code.split(/\s*\n\s*/);
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  const removeRows = (lines: string[]): string[] => lines.filter((line) => !TABLE_ROW.test(line));
  return (
    String(removeRows(oldLines)) === String(removeRows(newLines)) &&
    new Set(oldLines).isSubsetOf(new Set(newLines)) &&
    !after.terms.some((term) => MEMBERSHIP_WORD.test(term))
  );
}

/** Whether the expected value may now come from the code under test. */
const mayBeCircular = (before: ProfiledAssertion, after: ProfiledAssertion): boolean =>
  after.sharedCallCount > before.sharedCallCount ||
  after.variables
    .entries()
    .some(([name, isComputed]) => isComputed && before.variables.get(name) === false);

const isPreserved = (before: ProfiledAssertion, after: ProfiledAssertion): boolean =>
  (before.key === after.key || hasMoreRows(before, after)) &&
  after.canFail &&
  !mayBeWider(before, after) &&
  !mayBeCircular(before, after) &&
  (before.isLoose || !after.isLoose) &&
  after.guards.every((guard) => before.guards.includes(guard));

const ENVIRONMENT_ACCESS = /^(?:env|environ|[gG]etenv|LookupEnv|\w+EnvironmentVariable|"?CI)$/;

/** A skip that depends on a variable can be active in any pipeline, unlike one for a platform. */
export const readsEnvironment = ({ terms }: ProfiledStatement): boolean =>
  terms.some((term) => ENVIRONMENT_ACCESS.test(term));

/** Returns a statement of `after` that is not in `before`, if `after` has more of them. */
const findAddedStatement = (
  before: ProfiledStatement[],
  after: ProfiledStatement[],
): ProfiledStatement | undefined =>
  after.length > before.length ? subtractItems(after, before, hasSameTerms)[0] : undefined;

const hasSameTerms = (a: ProfiledStatement, b: ProfiledStatement): boolean =>
  String(a.terms) === String(b.terms);

const listAssertions = (profile: TestProfile | undefined): ProfiledAssertion[] =>
  profile && !profile.isSkipped ? profile.assertions.filter(({ canFail }) => canFail) : [];

/** Whether another file that imports the same code has the same test at head. */
function hasDuplicate(session: Session, file: string, test: TestCase): boolean {
  const { base, head, classifier, codeIndex } = session;
  const imports = codeIndex.listImportedFiles(base, file);
  return classifier
    .listRootTests(head)
    .some(
      (other) =>
        other !== file &&
        head.readText(other)?.includes(test.titles.at(-1) ?? "") &&
        getTestCases(session, head, other).some(
          ({ fingerprint }) => fingerprint === test.fingerprint,
        ) &&
        new Set(codeIndex.listImportedFiles(head, other)).isSupersetOf(
          new Set(imports).difference(new Set([file, other])),
        ),
    );
}

/** What the branch's changed tests gained, which may replace what another test lost. */
interface Additions {
  assertionsByKey: Map<string, ProfiledAssertion[]>;
  /** The tests that have a new assertion. */
  tests: TestProfile[];
}

/** Whether each call and literal of `profile`, other than its title, is in a test that gained. */
const hasMovedSetup = (profile: TestProfile, { tests }: Additions): boolean =>
  (["calls", "literals"] as const).every((part) =>
    profile[part].every(
      (term) =>
        profile.test.titles.includes(term.replace(/^"/, "")) ||
        tests.some((other) => other[part].includes(term)),
    ),
  );

function classifyLoss(
  { before, after }: Required<TestPair>,
  lost: ProfiledAssertion[],
  additions: Additions,
): Pick<Weakening, "kind" | "cause"> {
  const added = subtractItems(listAssertions(after), listAssertions(before), (item, other) =>
    isPreserved(other, item),
  );
  const widened = added.find((item) =>
    lost.some((old) => old.key === item.key && isWider(old, item)),
  );
  if (widened) return { kind: "tolerance", cause: widened };
  const bypass = added
    .filter(({ key }) =>
      lost.some((old) => old.key === key && !old.bypasses.some(readsEnvironment)),
    )
    .flatMap(({ bypasses }) => bypasses)
    .find(readsEnvironment);
  if (bypass) return { kind: "environment-guard", cause: bypass };
  // A loop or an edited condition may be a conversion to a table, which only a mutant shows.
  const guarded = added.find((item) =>
    lost.some(
      ({ key, conditionCount }) => key === item.key && item.conditionCount > conditionCount,
    ),
  );
  if (guarded) return { kind: "guarded", cause: guarded };
  const subjects = new Set(lost.flatMap(({ subjects }) => subjects));
  const mayHaveMoved = additions.tests.some((test) =>
    test.assertions.some((other) => other.subjects.some((name) => subjects.has(name))),
  );
  return { kind: added.length > 0 || mayHaveMoved ? "rewritten" : "dropped", cause: added[0] };
}

function findWeakening(
  session: Session,
  { file, before, after }: TestPair,
  additions: Additions,
): Weakening[] {
  if (
    after?.isFocused &&
    !before?.isFocused &&
    getTestCases(session, session.base, file).length > Number(before !== undefined)
  )
    return [{ kind: "focused", file, before: before ?? after, after, lost: [] }];
  if (!before || before.isSkipped) return [];
  const isAddedElsewhere = (assertion: ProfiledAssertion): boolean =>
    additions.assertionsByKey.get(assertion.key)?.some((other) => isPreserved(assertion, other)) ===
    true;
  const isDuplicate = (assertion: ProfiledAssertion): boolean =>
    listAssertions(after).some((other) => isPreserved(assertion, other));
  const lost = subtractItems(listAssertions(before), listAssertions(after), isPreserved).filter(
    (assertion) => !isAddedElsewhere(assertion),
  );
  const weakening = { file, before, after, lost };
  if (!after) {
    // Unrelated tests share assertions such as `got != want`, so those alone do not show a move.
    const unmoved =
      lost.length > 0 || hasMovedSetup(before, additions) ? lost : listAssertions(before);
    return unmoved.length > 0 && !hasDuplicate(session, file, before.test)
      ? [{ ...weakening, lost: unmoved, kind: "deleted" }]
      : [];
  }
  if (after.isSkipped) return [{ ...weakening, kind: "skipped" }];
  const weakenings: Weakening[] = [];
  const skip =
    findAddedStatement(
      before.skips.filter(readsEnvironment),
      after.skips.filter(readsEnvironment),
    ) ?? findAddedStatement(before.skips, after.skips);
  if (skip) weakenings.push({ ...weakening, kind: "conditional-skip", cause: skip });
  if (lost.length > 0) {
    const loss = classifyLoss({ file, before, after }, lost, additions);
    // The same assertion may follow a different action, which only a mutant shows.
    const kind = loss.kind === "dropped" && lost.every(isDuplicate) ? "rewritten" : loss.kind;
    return [...weakenings, { ...weakening, ...loss, kind }];
  }
  const isSubject = (name: string): boolean =>
    before.assertions.some(({ terms }) => terms.includes(name)) && before.calls.includes(name);
  const mock = subtractItems(after.mocks, before.mocks, hasSameTerms).find(({ terms }) =>
    terms.some((term) => isSubject(term.replace(/^".*?(\w*)$/s, "$1"))),
  );
  const hasLostCall =
    before.test.fingerprint !== after.test.fingerprint &&
    before.calls.some(
      (name) => ![after, ...additions.tests].some(({ calls }) => calls.includes(name)),
    );
  if (mock || (hasLostCall && after.calls.every((name) => before.calls.includes(name))))
    return [...weakenings, { ...weakening, kind: "subject", cause: mock }];
  const isTable = before.hasLoop || !before.test.hasStaticName;
  return isTable && after.literals.length < before.literals.length
    ? [...weakenings, { ...weakening, kind: "cases" }]
    : weakenings;
}

const weakeningCache = new WeakMap<Tree, WeakMap<Tree, Weakening[]>>();

function compareTests(session: Session): Weakening[] {
  const pairs = listTestPairs(session);
  const gains = pairs.map(({ before, after }) => ({
    after,
    added: subtractItems(listAssertions(after), listAssertions(before), (item, other) =>
      isPreserved(other, item),
    ),
  }));
  const additions = {
    assertionsByKey: Map.groupBy(
      gains.flatMap(({ added }) => added),
      ({ key }) => key,
    ),
    tests: gains.flatMap(({ after, added }) => (added.length > 0 && after) || []),
  };
  return pairs.flatMap((pair) => findWeakening(session, pair, additions));
}

/** Runs no test. `session.base` must be the renamed base. */
export const findWeakenings = (session: Session): Weakening[] =>
  weakeningCache
    .getOrInsertComputed(session.head, () => new WeakMap())
    .getOrInsertComputed(session.base, () => compareTests(session));
