// Computes the path operations of a branch that an IntentLock must authorize.
import { splitNulSeparated } from "../git/git.ts";
import { findMergeBase, type GitStatus, type Repository } from "../git/repository.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import type { PathOperation } from "./lock.ts";

export type PathOperations = Map<string, PathOperation>;

async function getChangesSince({ git, head }: Repository, commit: string): Promise<PathOperations> {
  const listing = splitNulSeparated(
    await git.readOutputAsync([
      "diff-tree",
      "-r",
      "-z",
      "--no-renames",
      "--name-status",
      "--ignore-submodules=none",
      commit,
      head,
    ]),
  );
  const changes: PathOperations = new Map();
  for (let index = 0; index < listing.length; index += 2) {
    changes.set(
      listing[index + 1] ?? "",
      listing[index] === "A" ? "ADD" : listing[index] === "D" ? "DELETE" : "MODIFY",
    );
  }
  return changes;
}

/**
 * Returns HEAD's changes since `lockedBase`, excluding those from the trusted branch, which HEAD
 * diverged from at `forkPoint`.
 */
export async function getCommittedChanges(
  repository: Repository,
  lockedBase: string,
  forkPoint = repository.head,
): Promise<PathOperations> {
  const commonAncestor =
    forkPoint === repository.head
      ? forkPoint
      : findMergeBase(repository.git, lockedBase, forkPoint);
  if (commonAncestor === forkPoint) return getChangesSince(repository, lockedBase);
  // Diff against `forkPoint`, so that reverting a change of the trusted branch counts too.
  if (commonAncestor === lockedBase) return getChangesSince(repository, forkPoint);
  const [sinceLock, sinceFork] = await Promise.all([
    getChangesSince(repository, lockedBase),
    getChangesSince(repository, forkPoint),
  ]);
  return new Map([...sinceLock].filter(([path]) => sinceFork.has(path)));
}

export const getUncommittedPaths = ({ changed, untracked }: GitStatus): string[] => [
  ...changed.keys(),
  ...[...untracked].filter(isProjectFile),
];

/** Adds the uncommitted changes in `status` to `changes`, in place. */
export function addUncommittedChanges(changes: PathOperations, status: GitStatus): PathOperations {
  for (const path of new Set(getUncommittedPaths(status))) {
    const existed = changes.has(path)
      ? changes.get(path) !== "ADD"
      : status.changed.has(path) && !status.added.has(path);
    const exists = status.untracked.has(path) || status.changed.get(path) !== "000000";
    if (existed || exists) changes.set(path, !existed ? "ADD" : exists ? "MODIFY" : "DELETE");
    else changes.delete(path);
  }
  return changes;
}
