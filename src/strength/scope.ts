// Selects the source lines to measure: those that the branch added or changed, or all of them.

import { listPossiblyChangedPaths } from "../git/tree.ts";
import { findChangedLines } from "../project/changed-lines.ts";
import type { Session } from "../session/session.ts";

/** Maps a path to its selected lines in ascending order, or to undefined for all lines. */
export type LineScope = Map<string, number[] | undefined>;

/** The scope includes inline test modules, as in Rust. */
export function getLineScope(session: Session, all: boolean): LineScope {
  const { base, head, classifier } = session;
  const isSource = (path: string): boolean =>
    head.has(path) && classifier.getKind(path) === "source" && head.get(path)?.mode !== "120000";
  const paths = (all ? head.listPaths().sort() : listPossiblyChangedPaths(base, head)).filter(
    isSource,
  );
  if (all || paths.length === 0) return new Map(paths.map((path) => [path, undefined]));
  const changed = findChangedLines(session, paths);
  return new Map(
    paths.flatMap((path) =>
      changed.has(path) && changed.get(path)?.length !== 0 ? [[path, changed.get(path)]] : [],
    ),
  );
}
