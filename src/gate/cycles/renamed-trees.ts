// Applies the renames and moves of later work to a tree that a cycle recorded.

import type { Tree } from "../../git/tree.ts";
import { findFileMoves } from "../../refactor/renames/find-file-moves.ts";
import { findRenames } from "../../refactor/renames/find-renames.ts";
import type { RenamedBase } from "../../refactor/renames/types.ts";
import type { Session } from "../../session/session.ts";
import type { Contract } from "../../store/receipts.ts";
import { getActiveCycles } from "./cycles.ts";
import { loadRecordedTree } from "./tree-records.ts";

const resultsByTarget = new WeakMap<Tree, WeakMap<Tree, RenamedBase>>();

/**
 * A file may have grown beyond recognition since `contract`, so its moves are followed through each
 * tree that was recorded after it.
 */
function traceFileMoves(
  session: Session,
  contract: Contract,
  tree: Tree,
  target: Tree,
): Map<string, string> {
  const laterTrees = getActiveCycles(session)
    .flatMap((cycle) => [cycle.red, ...cycle.revisions].map((entry) => ({ cycle, ...entry })))
    .filter(({ at }) => at > contract.at)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .map((entry) => loadRecordedTree(session, entry.cycle, entry.tree));
  const targetIndex = laterTrees.indexOf(target);
  const trees = [
    tree,
    ...(targetIndex < 0 ? laterTrees : laterTrees.slice(0, targetIndex)),
    target,
  ];
  const getKind: Session["classifier"]["getKind"] = (path) => session.classifier.getKind(path);
  const originalPaths = new Map<string, string>();
  for (const [index, head] of trees.slice(1).entries())
    for (const [from, to] of findFileMoves({ tree: trees[index] ?? tree, head, getKind }))
      originalPaths.set(to, originalPaths.get(from) ?? from);
  return new Map(
    originalPaths
      .entries()
      .filter(([to]) => target.has(to))
      .map(([to, from]) => [from, to]),
  );
}

/** Returns `tree`, which `contract` recorded, with the names and paths of the later `target`. */
export function renameRecordedTree(
  session: Session,
  contract: Contract,
  tree: Tree,
  target: Tree,
): RenamedBase {
  return resultsByTarget
    .getOrInsertComputed(target, () => new WeakMap())
    .getOrInsertComputed(tree, () =>
      findRenames({
        tree,
        head: target,
        getKind: (path) => session.classifier.getKind(path),
        knownMoves: traceFileMoves(session, contract, tree, target),
      }),
    );
}

/** Returns `location` itself unless its file moved. */
export function followMove<Location extends { file: string }>(
  { newPaths }: RenamedBase,
  location: Location,
): Location {
  const file = newPaths.get(location.file);
  return file === undefined ? location : { ...location, file };
}
