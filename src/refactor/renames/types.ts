// What a branch renamed and moved, and the tree that results from applying it.

import type { Tree } from "../../git/tree.ts";

/** Part of the `--json` output. */
export interface Rename {
  /**
   * "file": `from` and `to` are paths. "declaration": `name` moved from the path `from` to the path
   * `to`. "name": the file at `path` declares `to` instead of `from`.
   */
  kind: "file" | "declaration" | "name";
  from: string;
  to: string;
  name?: string;
  path?: string;
  /** Why it may change behaviour. If set, its lines must be pinned. */
  doubt?: string;
}

export interface DoubtfulLines {
  /** Lines of head. */
  addedLines: number[];
  /** Lines of the renamed base. */
  removedLines: number[];
}

export interface RenamedBase {
  /** The base with `renames` applied to tests and source. It is `original` if there are none. */
  tree: Tree;
  original: Tree;
  renames: Rename[];
  /** Maps the new path of each moved file to its path in `original`. */
  originalPaths: ReadonlyMap<string, string>;
  /** The inverse of `originalPaths`. */
  newPaths: ReadonlyMap<string, string>;
  /**
   * The lines that a doubtful rename affects, by source path. They need evidence even if the file
   * is the same in `tree` and at head.
   */
  doubtfulLines: ReadonlyMap<string, DoubtfulLines>;
}
