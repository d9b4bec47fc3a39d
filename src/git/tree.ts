// `Tree`: a state of the project, as the base commit's files with some replaced, added or removed.
import { type FileVersion, isSameFileVersion } from "../system/file-version.ts";
import { decodeUtf8 } from "../system/files.ts";

export type TreeChanges = Map<string, FileVersion | undefined>;

export interface FileListing {
  get(path: string): FileVersion | undefined;
  has(path: string): boolean;
  listPaths(): readonly string[];
}

export class Tree {
  readonly #listing: FileListing;
  /** Every path that may differ from the base. */
  readonly changes: TreeChanges;

  constructor(listing: FileListing, changes: TreeChanges = new Map()) {
    this.#listing = listing;
    this.changes = changes;
  }

  get(path: string): FileVersion | undefined {
    return this.changes.has(path) ? this.changes.get(path) : this.#listing.get(path);
  }

  has(path: string): boolean {
    return this.changes.has(path) ? this.changes.get(path) !== undefined : this.#listing.has(path);
  }

  readText(path: string): string | undefined {
    const version = this.get(path);
    return version && decodeUtf8(version.read());
  }

  listPaths(): string[] {
    const basePaths = this.#listing.listPaths();
    const unchangedPaths =
      this.changes.size === 0 ? basePaths : basePaths.filter((path) => !this.changes.has(path));
    return unchangedPaths.concat([...this.changes.keys()].filter((path) => this.changes.get(path)));
  }

  withChanges(changes: Iterable<readonly [string, FileVersion | undefined]>): Tree {
    const merged = new Map(this.changes);
    for (const [path, version] of changes) merged.set(path, version);
    return new Tree(this.#listing, merged);
  }
}

const comparisonCache = new WeakMap<Tree, WeakMap<Tree, readonly string[]>>();

/** Returns the paths at which `a` and `b` may differ, without reading any file. */
export function listPossiblyChangedPaths(a: Tree, b: Tree): readonly string[] {
  if (a === b) return [];
  return comparisonCache
    .getOrInsertComputed(a, () => new WeakMap())
    .getOrInsertComputed(b, () =>
      [...new Set(a.changes.keys()).union(b.changes)]
        .filter((path) => canDiffer(a.get(path), b.get(path)))
        .sort(),
    );
}

const canDiffer = (a: FileVersion | undefined, b: FileVersion | undefined): boolean =>
  a?.id !== b?.id || a?.mode !== b?.mode;

/**
 * Returns the paths at which `a` and `b` differ. Reads only the files that `isRelevant` accepts.
 */
export function listChangedPaths(
  a: Tree,
  b: Tree,
  isRelevant: (path: string) => boolean = () => true,
): string[] {
  return listPossiblyChangedPaths(a, b).filter(
    (path) => isRelevant(path) && !isSameFileVersion(a.get(path), b.get(path)),
  );
}
