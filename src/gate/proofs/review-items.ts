// Lists the changes that no proof covers, with their diffs, for a reviewer to read.

import type { Tree } from "../../git/tree.ts";
import { findFileMoves } from "../../refactor/renames/find-file-moves.ts";
import type { TestId } from "../../runners/report.ts";
import { getTestKey } from "../../runners/results.ts";
import { createRedactedDiff } from "../../session/private-data.ts";
import type { Session } from "../../session/session.ts";
import { type Contract, type Cycle, getCurrentContract } from "../../store/receipts.ts";
import { isSameFileVersion } from "../../system/file-version.ts";
import type { Finding } from "../../verdict/finding.ts";
import { getActiveCycles, getProvenTests } from "../cycles/cycles.ts";
import { getFrozenTree, rebaseRecordedTree } from "../cycles/tree-records.ts";
import { findTestDeclaration } from "../execution/test-cases.ts";
import { createTestMatcher, getUniqueFiles } from "../execution/test-run.ts";
import type { BranchResult, ReviewItem } from "../results.ts";

const MAX_DIFF_FILES = 20;

/** `getBeforeTree` returns the tree with which a path of `after` is compared. */
function createDiff(
  session: Session,
  getBeforeTree: (path: string) => Tree,
  after: Tree,
  paths: string[],
): Pick<ReviewItem, "diff" | "omitted"> {
  const getKind: Session["classifier"]["getKind"] = (path) => session.classifier.getKind(path);
  const selectedPaths = new Set(paths);
  const moves = new Map(
    [...new Set(paths.map(getBeforeTree))]
      .flatMap((tree) => [...findFileMoves({ tree, head: after, getKind })])
      .filter((move) => move.some((path) => selectedPaths.has(path))),
  );
  const originalPaths = new Map([...moves].map(([from, to]) => [to, from]));
  const changes = [...new Set(paths.map((path) => moves.get(path) ?? path))]
    .sort()
    .map((path) => {
      const originalPath = originalPaths.get(path) ?? path;
      return {
        path,
        before: getBeforeTree(originalPath).get(originalPath),
        after: after.get(path),
      };
    })
    .filter((change) => !isSameFileVersion(change.before, change.after));
  const shown = changes.slice(0, MAX_DIFF_FILES);
  const diff = shown.length > 0 ? createRedactedDiff(session, shown, ["before", "after"]) : "";
  const headers = [...moves]
    .slice(0, MAX_DIFF_FILES)
    .map(([from, to]) => `rename from ${JSON.stringify(from)}\nrename to ${JSON.stringify(to)}\n`);
  return { diff: headers.join("") + diff, omitted: changes.length - shown.length };
}

const getFrozenPaths = (...contracts: Contract[]): string[] =>
  contracts.flatMap(({ frozen }) => frozen.map(({ path }) => path));

/**
 * Returns the tree that froze `path` just before `contract` of `cycle`. It may be another cycle's,
 * whose change must not be attributed to `contract`.
 */
function getTreeBefore(
  session: Session,
  cycle: Cycle,
  { at, reason }: Contract & { reason?: string },
  path: string,
): Tree {
  const previous = session.cycles
    .filter((owner) => owner === cycle || !owner.superseded || owner.superseded.at > at)
    .flatMap((owner) => {
      // One command revises several cycles for the same reason, and each shows the edit.
      const revisions = owner.revisions.filter(
        (revision) =>
          owner === cycle ||
          (revision.reason !== reason && getFrozenPaths(revision).includes(path)),
      );
      return [owner.red, ...revisions].map((contract) => ({ owner, ...contract }));
    })
    .filter((contract) => contract.at < at)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .at(-1);
  return previous ? rebaseRecordedTree(session, previous.owner, previous.tree) : session.base;
}

/** Returns what `contract` of `cycle` changed in `paths`. */
const createContractDiff = (
  session: Session,
  cycle: Cycle,
  contract: Contract,
  paths: string[],
): ReturnType<typeof createDiff> =>
  createDiff(
    session,
    (path) => getTreeBefore(session, cycle, contract, path),
    rebaseRecordedTree(session, cycle, contract.tree),
    paths,
  );

/** Lists, for each test of `cycle`, the change by the next Red in which it failed again. */
function listLaterRedItems(session: Session, cycle: Cycle): ReviewItem[] {
  const isRecorded = createTestMatcher([...getProvenTests(cycle), ...cycle.red.failing]);
  // A revision drops from the receipt the tests that a later Red took over.
  const wasUnloaded = (test: TestId): boolean =>
    cycle.revisions.length > 0 &&
    getUniqueFiles(cycle.red.unloaded).includes(test.file) &&
    findTestDeclaration(session, rebaseRecordedTree(session, cycle, cycle.red.tree), test) !==
      undefined;
  const listedKeys = new Set<string>();
  return getActiveCycles(session)
    .filter((later) => later.red.at > cycle.red.at)
    .flatMap((later): ReviewItem[] => {
      const tests = [...getProvenTests(later), ...later.red.failing].filter(
        (test) => !listedKeys.has(getTestKey(test)) && (isRecorded(test) || wasUnloaded(test)),
      );
      if (tests.length === 0) return [];
      for (const test of tests) listedKeys.add(getTestKey(test));
      const diff = createContractDiff(session, later, later.red, getUniqueFiles(tests));
      return [{ kind: "later-red", cycle: cycle.id, ...diff }];
    });
}

function listCycleReviewItems(session: Session, cycle: Cycle): ReviewItem[] {
  const { id, red, revisions, superseded } = cycle;
  const items = revisions.map((revision, index): ReviewItem => {
    const paths = getFrozenPaths(revisions[index - 1] ?? red, revision);
    const diff = createContractDiff(session, cycle, revision, paths);
    return { kind: "revision", cycle: id, reason: revision.reason, ...diff };
  });
  if (!superseded) return [...items, ...listLaterRedItems(session, cycle)];
  const paths = getFrozenPaths(getCurrentContract(cycle));
  const diff = createDiff(session, () => getFrozenTree(session, cycle), session.head, paths);
  return [...items, { kind: "dropped", cycle: id, reason: superseded.reason, ...diff }];
}

/**
 * In `findingsAndNotes`, the entries for waived findings identify the files that a waiver covers.
 */
export function listReviewItems(
  session: Session,
  { proofs, waivers, changedSource }: BranchResult,
  findingsAndNotes: Finding[],
): ReviewItem[] {
  const { base, head } = session;
  const createBaseDiffItems = (kind: ReviewItem["kind"], paths: string[]): ReviewItem[] =>
    paths.length > 0 ? [{ kind, ...createDiff(session, () => base, head, paths) }] : [];
  const waivedPaths = findingsAndNotes.flatMap(({ waives, waivable, path }) =>
    waives && !waivable?.test && !waivable?.file && path ? [path] : [],
  );
  const waivedSource = waivedPaths.length > 0 ? waivedPaths : changedSource;
  return [
    ...createBaseDiffItems("base-tests", getUniqueFiles(proofs?.baseTests ?? [])),
    ...session.cycles.flatMap((cycle) => listCycleReviewItems(session, cycle)),
    ...waivers.map(
      ({ reason, test }): ReviewItem => ({
        kind: "waiver",
        reason,
        ...createDiff(session, () => base, head, test ? [test] : waivedSource),
      }),
    ),
    ...createBaseDiffItems("support", proofs?.changedSupport ?? []),
  ];
}
