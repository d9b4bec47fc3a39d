// Freezes a cycle's files, and detects changes to them.

import { listChangedPaths, type Tree } from "../../git/tree.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import { createRedactedDiff } from "../../session/private-data.ts";
import type { Session } from "../../session/session.ts";
import { resolveCycleInvocation } from "../../session/test-commands.ts";
import {
  type Contract,
  type Cycle,
  getCurrentContract,
  isCycleOpen,
} from "../../store/receipts.ts";
import { type FileVersion, isSameFileVersion } from "../../system/file-version.ts";
import type { Finding } from "../../verdict/finding.ts";
import { getActiveCycles, getProvenTests } from "./cycles.ts";
import { createCycleFinding } from "./findings.ts";
import { findFixtureReferences } from "./fixture-references.ts";
import { planStorage } from "./stored-files.ts";
import {
  getFrozenTree,
  getNewestCycle,
  hasMergeConflict,
  isFrozenByHash,
  recordWorkingTree,
} from "./tree-records.ts";

type FreezeOptions = Pick<Cycle, "strict" | "protect">;

export interface FrozenChange {
  path: string;
  cycle: Cycle;
  /** The version that the file should have. Undefined if it should not exist. */
  expected: FileVersion | undefined;
  /**
   * True if the base made a conflicting change to the file, so there is no single version to
   * restore.
   */
  hasConflict: boolean;
  /** True if the receipt has only a hash of the file, so it cannot be restored. */
  isWithheld: boolean;
}

/** Returns the files whose entire content is frozen, on either side. They need not exist. */
function listFullyFrozenFiles(
  { classifier }: Session,
  { strict, protect }: FreezeOptions,
  roots: string[],
  invocation: RunnerInvocation | undefined,
): string[] {
  return [
    ...protect,
    ...(strict && invocation ? classifier.listDependencyManifests(roots, invocation) : []),
  ];
}

/**
 * Freezes `roots` and their support files in the working tree, and stores a snapshot of each under
 * `goal`.
 */
export function freezeTests(
  session: Session,
  goal: string,
  options: FreezeOptions,
  roots: string[],
  invocation: RunnerInvocation,
): Pick<Contract, "tree" | "tests" | "frozen"> {
  const { head, classifier, goals } = session;
  const plan = planStorage(
    session,
    [...classifier.findSupportFiles(head, roots, invocation)],
    listFullyFrozenFiles(session, options, roots, invocation),
  );
  const frozen = plan.frozenPaths.map((path) => ({
    path,
    sha256: goals.saveSnapshot(goal, head.get(path)?.read() ?? Buffer.alloc(0)),
  }));
  return { tree: recordWorkingTree(session, goal, plan), tests: roots, frozen };
}

/**
 * Returns the paths that `cycle` freezes and that differ from `reference`. The receipt's `frozen`
 * list alone is not trusted.
 */
export function findCycleFrozenChanges(
  session: Session,
  cycle: Cycle,
  reference: Tree,
): FrozenChange[] {
  const { head, classifier } = session;
  const { frozen, failing, unloaded, tree: record, tests: listedRoots } = getCurrentContract(cycle);
  const tests = [
    ...new Set([
      ...listedRoots,
      ...[...failing, ...unloaded, ...getProvenTests(cycle)].map(({ file }) => file),
    ]),
  ];
  const invocation = resolveCycleInvocation(session, cycle, reference, tests);
  const changedFullyFrozen = listFullyFrozenFiles(session, cycle, tests, invocation).filter(
    (path) => !isSameFileVersion(reference.get(path), head.get(path)),
  );
  let changed = classifier
    .findTestChanges(reference, head)
    .filter((path) => !changedFullyFrozen.includes(path));
  const listedPaths = new Set(frozen.map(({ path }) => path));
  if (changed.length > 0 && !isCycleOpen(cycle)) {
    // Head's support files count too, because the absence of a file is also frozen.
    const support = invocation
      ? [reference, head].flatMap((tree) => [
          ...classifier.findSupportFiles(tree, tests, invocation),
        ])
      : [];
    const frozenPaths = new Set([...listedPaths, ...tests, ...support]);
    // A replay catches an edit of a stored fixture, but cannot rerun one that has only a hash.
    const { isReachable } = findFixtureReferences(reference, [...frozenPaths]);
    changed = changed.filter(
      (path) => frozenPaths.has(path) || (isFrozenByHash(record, path) && isReachable(path)),
    );
  }
  // A helper stays frozen even if source has since started to import it.
  const helpers = listChangedPaths(
    reference,
    head,
    (path) =>
      listedPaths.has(path) &&
      classifier.getKind(path) === "source" &&
      !classifier.getSplitter(path),
  );
  const newestRecord = getCurrentContract(getNewestCycle(session) ?? cycle).tree;
  const createChange = (path: string, expected: FileVersion | undefined): FrozenChange => ({
    path,
    cycle,
    expected,
    hasConflict: hasMergeConflict(reference, path),
    isWithheld: isFrozenByHash(newestRecord, path),
  });
  return [
    ...[...new Set([...changedFullyFrozen, ...helpers])].map((path) =>
      createChange(path, reference.get(path)),
    ),
    ...changed.map((path) => createChange(path, classifier.combineFile(path, reference, head))),
  ];
}

/**
 * Returns the tree of the newest Red or revision. It is the reference for all cycles, because it
 * may change what an earlier cycle froze.
 */
export function getFrozenReferenceTree(session: Session): Tree | undefined {
  const newest = getNewestCycle(session);
  return newest && getFrozenTree(session, newest);
}

/** Returns each frozen path that has changed, with the last cycle that froze it. */
export function findFrozenChanges(session: Session): FrozenChange[] {
  const reference = getFrozenReferenceTree(session);
  const changes = reference
    ? getActiveCycles(session).flatMap((cycle) => findCycleFrozenChanges(session, cycle, reference))
    : [];
  return [...new Map(changes.map((change) => [change.path, change])).values()];
}

export function checkFrozenFiles(
  session: Session,
  changes = findFrozenChanges(session),
): Finding[] {
  return [...Map.groupBy(changes, ({ cycle }) => cycle)].flatMap(([cycle, cycleChanges]) => {
    const diff = createRedactedDiff(
      session,
      cycleChanges.map(({ path, expected }) => ({
        path,
        before: expected,
        after: session.head.get(path),
      })),
    );
    const diffPath = session.local.saveEvidence(`${cycle.id}-frozen.diff`, diff);
    return cycleChanges.map(({ path, hasConflict, isWithheld }) =>
      createCycleFinding(
        "frozen-changed",
        path,
        cycle.id,
        diffPath,
        hasConflict ? "merged" : isCycleOpen(cycle) ? "open" : "closed",
        isWithheld,
      ),
    );
  });
}
