// Converts the working tree to a record that survives rebase and squash, and a record back to a
// tree.

import { mergeFileVersions } from "../../git/diff.ts";
import { findMergeBase } from "../../git/repository.ts";
import { listChangedPaths, listPossiblyChangedPaths, type Tree } from "../../git/tree.ts";
import { isEnvFile } from "../../project/path-patterns.ts";
import { createMissingCommitError } from "../../session/base.ts";
import type { Session } from "../../session/session.ts";
import { getSnapshotHashes } from "../../store/goals.ts";
import { type Cycle, getCurrentContract, type TreeRecord } from "../../store/receipts.ts";
import { computeSha256, type FileVersion, isSameFileVersion } from "../../system/file-version.ts";
import { RgrError } from "../../verdict/error.ts";
import { getActiveCycles } from "./cycles.ts";
import {
  hashFrozenContent,
  hashFrozenPath,
  isUntrackedEnvFile,
  type StoragePlan,
} from "./stored-files.ts";

const recordedTreeCache = new WeakMap<TreeRecord, Tree>();
const rebasedTreeCache = new WeakMap<TreeRecord, Tree>();
const conflictsByTree = new WeakMap<Tree, Set<string>>();

/** Stores the snapshots of `plan` under `goal`. */
export function recordWorkingTree(session: Session, goal: string, plan: StoragePlan): TreeRecord {
  const { head, goals, baseChoice } = session;
  const record: TreeRecord = { base: baseChoice.forkPoint, files: [], deleted: [], withheld: [] };
  for (const path of plan.changedPaths) {
    const version = head.get(path);
    if (!version) {
      record.deleted.push(path);
      continue;
    }
    record.withheld.push(...plan.getWithheldEntries(path, version));
    const stored = plan.getStoredVersion(path);
    if (stored)
      record.files.push({
        path,
        mode: stored.mode,
        sha256: goals.saveSnapshot(goal, stored.read()),
      });
  }
  return record;
}

function readCommitTree({ checkout, repository }: Session, commit: string, cycle: Cycle): Tree {
  try {
    return checkout.getCommitTree(commit);
  } catch (error) {
    throw error instanceof RgrError && error.code === "git-failed"
      ? createMissingCommitError(repository, commit, cycle.path)
      : error;
  }
}

/** Returns the tree of `record` without its withheld files. */
const loadStoredTree = (session: Session, cycle: Cycle, record: TreeRecord): Tree =>
  readCommitTree(session, record.base, cycle).withChanges([
    ...record.deleted.map((path) => [path, undefined] as const),
    ...record.files.map(
      ({ path, mode, sha256 }) =>
        [path, session.goals.getSnapshot(cycle.goal, sha256, mode)] as const,
    ),
  ]);

/** Returns the cycle with the newest Red or revision. */
export const getNewestCycle = (session: Session): Cycle | undefined =>
  getActiveCycles(session)
    .toSorted((a, b) => Date.parse(getCurrentContract(a).at) - Date.parse(getCurrentContract(b).at))
    .at(-1);

/** Whether `record` freezes `path` by a hash, and so cannot restore it. */
export const isFrozenByHash = ({ withheld }: TreeRecord, path: string): boolean =>
  withheld.length > 0 && withheld.includes(hashFrozenPath(path));

/** Whether `record` leaves the content of `path` to head. */
const isTakenFromHead = (
  { classifier }: Session,
  { withheld }: TreeRecord,
  path: string,
): boolean =>
  withheld.length > 0 &&
  withheld.includes(computeSha256(path)) &&
  (isEnvFile(path) || !classifier.isTest(path));

/**
 * Returns the tree as it was recorded. A withheld file is taken from head, unless it is frozen and
 * has changed. It then has its last committed version, or is absent.
 */
export function loadRecordedTree(session: Session, cycle: Cycle, record: TreeRecord): Tree {
  const cached = recordedTreeCache.get(record);
  if (cached) return cached;
  const { head, classifier } = session;
  const storedTree = loadStoredTree(session, cycle, record);
  const resolveFrozenFile = (path: string): Tree => {
    const version = head.get(path);
    if (version && record.withheld.includes(hashFrozenContent(path, version))) return head;
    // A later Red or revision may change what this one froze.
    const newest = getNewestCycle(session) ?? cycle;
    const newestRecord = getCurrentContract(newest).tree;
    return newestRecord === record ? storedTree : loadRecordedTree(session, newest, newestRecord);
  };
  const paths = new Set([...head.changes.keys(), ...storedTree.changes.keys()]);
  const tree = storedTree.withChanges(
    [...paths].flatMap((path) => {
      // The store is identical in every copy, so that a test cannot use it to distinguish the runs.
      if (classifier.isExempt(path)) return [[path, head.get(path)] as const];
      if (isFrozenByHash(record, path)) return [[path, resolveFrozenFile(path).get(path)] as const];
      return isUntrackedEnvFile(session, path) || isTakenFromHead(session, record, path)
        ? [[path, head.get(path)] as const]
        : [];
    }),
  );
  recordedTreeCache.set(record, tree);
  return tree;
}

/**
 * Returns the recorded tree with the last committed version of each data file that it takes from
 * head, or undefined if that changes nothing.
 */
export function revertWithheldData(
  session: Session,
  cycle: Cycle,
  record: TreeRecord,
): Tree | undefined {
  const tree = loadRecordedTree(session, cycle, record);
  const storedTree = loadStoredTree(session, cycle, record);
  const paths = listChangedPaths(
    storedTree,
    tree,
    (path) => !isEnvFile(path) && isTakenFromHead(session, record, path),
  );
  return paths.length > 0
    ? tree.withChanges(paths.map((path) => [path, storedTree.get(path)]))
    : undefined;
}

/** Returns true if the base made a change to `path` that could not be merged into `rebasedTree`. */
export const hasMergeConflict = (rebasedTree: Tree, path: string): boolean =>
  conflictsByTree.get(rebasedTree)?.has(path) ?? false;

/**
 * Returns the recorded tree rebased onto the current base. On a conflict, the recorded version
 * wins.
 */
export function rebaseRecordedTree(session: Session, cycle: Cycle, record: TreeRecord): Tree {
  const { baseChoice, checkout, repository } = session;
  // `session.base` may be the renamed base.
  const { base } = checkout;
  const recorded = loadRecordedTree(session, cycle, record);
  const cached = record.base === baseChoice.commit ? recorded : rebasedTreeCache.get(record);
  if (cached) return cached;
  const ancestor = checkout.getCommitTree(
    findMergeBase(repository.git, record.base, baseChoice.commit) ?? record.base,
  );
  const conflictingPaths = new Set<string>();
  const mergeFile = (path: string): FileVersion | undefined => {
    const [ancestorVersion, recordedVersion, baseVersion] = [
      ancestor.get(path),
      recorded.get(path),
      base.get(path),
    ];
    if (
      isSameFileVersion(ancestorVersion, baseVersion) ||
      isSameFileVersion(recordedVersion, baseVersion) ||
      session.classifier.isExempt(path)
    )
      return recordedVersion;
    const merged =
      ancestorVersion &&
      recordedVersion &&
      baseVersion &&
      mergeFileVersions(ancestorVersion, recordedVersion, baseVersion);
    if (!merged) conflictingPaths.add(path);
    return merged ?? recordedVersion;
  };
  const rebasedTree = base.withChanges(
    listPossiblyChangedPaths(ancestor, recorded).map((path) => [path, mergeFile(path)]),
  );
  conflictsByTree.set(rebasedTree, conflictingPaths);
  rebasedTreeCache.set(record, rebasedTree);
  return rebasedTree;
}

/** Returns the tree of the latest Red or revision of `cycle`, rebased onto the current base. */
export const getFrozenTree = (session: Session, cycle: Cycle): Tree =>
  rebaseRecordedTree(session, cycle, getCurrentContract(cycle).tree);

function getEarlierActiveCycles({ cycles }: Session, cycle: Cycle | undefined): Cycle[] {
  const earlierCycles = cycles.slice(
    0,
    cycle && cycles.findIndex(({ path }) => path === cycle.path),
  );
  return earlierCycles.filter(({ superseded }) => !superseded);
}

/** Returns the tree of the Red before `cycle`, or the base if there is none. */
export function getPreviousRedTree(session: Session, cycle?: Cycle): Tree {
  const previous = getEarlierActiveCycles(session, cycle).at(-1);
  return previous ? rebaseRecordedTree(session, previous, previous.red.tree) : session.base;
}

/**
 * Returns `getPreviousRedTree` plus the test files revised between the two Reds, so that a renamed
 * or moved test does not count as new.
 */
export function getPreviousRevisedTree(session: Session, cycle?: Cycle): Tree {
  const earlierCycles = getEarlierActiveCycles(session, cycle);
  const isBetween = (timestamp: string): boolean =>
    earlierCycles.every(({ red }) => red.at < timestamp) && (!cycle || timestamp < cycle.red.at);
  const files = earlierCycles
    .flatMap((owner) =>
      owner.revisions.filter(({ at }) => isBetween(at)).map((revision) => ({ owner, ...revision })),
    )
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .flatMap(({ owner, tree, tests }) =>
      tests.map((path) => [path, rebaseRecordedTree(session, owner, tree).get(path)] as const),
    );
  return getPreviousRedTree(session, cycle).withChanges(files);
}

/** Reads each snapshot of the active cycles once. Throws if one is missing or damaged. */
export function validateSnapshots(session: Session): void {
  for (const [goal, cycles] of Map.groupBy(getActiveCycles(session), ({ goal }) => goal))
    for (const hash of new Set(cycles.flatMap(getSnapshotHashes)))
      session.goals.getSnapshot(goal, hash).read();
}
