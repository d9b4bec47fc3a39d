// Provides the base commit, the working tree and any other commit as a `Tree`.
import fs from "node:fs";
import path from "node:path";
import {
  type ContentLoader,
  createFileVersion,
  type FileMode,
  type FileVersion,
  isSameFileVersion,
  LazyFileVersion,
} from "../system/file-version.ts";
import { getBasename, lstat } from "../system/files.ts";
import { BlobReader } from "./blob-reader.ts";
import { CommitListing, SUBMODULE_MODE } from "./commit-listing.ts";
import { ContentFilters, isLfsPointer } from "./content-filters.ts";
import { splitNulSeparated } from "./git.ts";
import { fetchMissingBlobs, type IndexEntries, readIndexEntries } from "./index-entries.ts";
import {
  type BaseFiles,
  createDiffTreeArgs,
  type GitStatus,
  type Repository,
} from "./repository.ts";
import { listPossiblyChangedPaths, Tree, type TreeChanges } from "./tree.ts";
import { findDependencyRoot, isProjectFile } from "./untracked-paths.ts";

const ABSENT_MODE = "000000";

const isAttributeFile = (file: string): boolean => getBasename(file) === ".gitattributes";

export class Checkout {
  readonly repository: Repository;
  readonly base: Tree;
  readonly #baseCommit: string;
  readonly #submodules: Set<string>;
  readonly #blobs: BlobReader;
  readonly #commits = new Map<string, Tree>();
  /** Paths whose content on disk may differ from the base. */
  readonly #changedPaths = new Set<string>();
  readonly #committedChanges: TreeChanges;
  #scanCount = 0;
  #workingTree: Tree | undefined;
  #index: IndexEntries | undefined;
  #hiddenFiles: ReadonlyMap<string, string> = new Map();
  /** The filters of each commit. Most share those of the working tree. */
  readonly #filters = new Map<Tree | undefined, ContentFilters>();
  readonly #loadFromHead: ContentLoader = (file, id) => {
    const bytes = this.#readUnmodified(file);
    return bytes && !isLfsPointer(bytes)
      ? bytes
      : this.#readCommitted(this.repository.head, file, id);
  };
  readonly #loadFromBase: ContentLoader = (file, id) =>
    (this.#changedPaths.has(file) ? undefined : this.#readUnmodified(file)) ??
    this.#readCommitted(this.#baseCommit, file, id);
  readonly #loadFromDisk: ContentLoader = (file) => this.#readDisk(file) ?? Buffer.alloc(0);

  constructor(repository: Repository, { commit, listing, diffToHead }: BaseFiles) {
    this.repository = repository;
    this.#blobs = new BlobReader(repository.git);
    const baseListing = new CommitListing(listing, this.#loadFromBase);
    this.#submodules = new Set(baseListing.submodules);
    this.base = new Tree(baseListing);
    this.#committedChanges = this.#parseDiff(diffToHead, repository.head);
    this.#commits
      .set(repository.head, this.base.withChanges(this.#committedChanges))
      .set(commit, this.base);
    this.#baseCommit = commit;
  }

  #readDisk(file: string): Buffer | undefined {
    const absolutePath = path.join(this.repository.root, file);
    const stats = lstat(absolutePath);
    if (stats?.isSymbolicLink()) return fs.readlinkSync(absolutePath, "buffer");
    return stats?.isFile() ? fs.readFileSync(absolutePath) : undefined;
  }

  #readUnmodified(file: string): Buffer | undefined {
    return this.#hiddenFiles.has(file) ? undefined : this.#readDisk(file);
  }

  #getFilters(tree: Tree): ContentFilters {
    return this.#filters.getOrInsertComputed(tree, () => {
      const { repository } = this;
      if (!listPossiblyChangedPaths(tree, this.#workingTree ?? tree).some(isAttributeFile))
        return this.#filters.getOrInsertComputed(undefined, () => new ContentFilters(repository));
      const files = tree.listPaths().filter(isAttributeFile);
      return new ContentFilters(
        repository,
        new Map(files.map((file) => [file, this.#blobs.readBlob(tree.get(file)?.id ?? "")])),
      );
    });
  }

  /** Returns the blob `id` as a checkout of `commit` would write it to `file`. */
  #readCommitted(commit: string, file: string, id: string): Buffer {
    const tree = this.getCommitTree(commit);
    const listLikelyPaths = (): string[] => [
      ...this.#changedPaths,
      ...tree.changes.keys(),
      ...this.#hiddenFiles.keys(),
    ];
    const converted =
      tree.get(file)?.mode === "120000"
        ? undefined
        : this.#getFilters(tree).convertBlob(file, id, listLikelyPaths);
    return converted ?? this.#blobs.readBlob(id);
  }

  get index(): IndexEntries {
    this.#index ??= readIndexEntries(this.repository.git);
    return this.#index;
  }

  /** From now on, reads the files that `git status` ignores from git, whatever the disk holds. */
  readHiddenFilesFromGit(): void {
    const { hiddenFiles } = this.index;
    if (this.#hiddenFiles === hiddenFiles || hiddenFiles.size === 0) return;
    this.#hiddenFiles = hiddenFiles;
    fetchMissingBlobs(this.repository.git);
    for (const id of hiddenFiles.values()) this.#blobs.schedulePrefetch(id);
  }

  /** Returns the files whose edits on disk are hidden from git, and therefore not in any tree. */
  listHiddenEdits(head: Tree): string[] {
    return [...this.#hiddenFiles.keys()].filter((file) => {
      const [bytes, version] = [this.#readDisk(file), head.get(file)];
      return (
        bytes && version && !isSameFileVersion(version, createFileVersion(bytes, version.mode))
      );
    });
  }

  getCommitTree(id: string): Tree {
    return this.#commits.getOrInsertComputed(id, () => {
      const changes = this.#parseDiff(
        this.repository.git.readOutput(createDiffTreeArgs(this.#baseCommit, id)),
        id,
      );
      for (const version of changes.values()) if (version) this.#blobs.schedulePrefetch(version.id);
      return this.base.withChanges(changes);
    });
  }

  #parseDiff(output: Buffer, commit: string): TreeChanges {
    const load: ContentLoader = (file, id) => this.#readCommitted(commit, file, id);
    const changes: TreeChanges = new Map();
    const fields = splitNulSeparated(output);
    for (let index = 0; index < fields.length; index += 2) {
      const line = fields[index] ?? "";
      // Format: `:100644 100644 <old id> <new id> M`, with SHA-1 or SHA-256 ids.
      const [mode, blobId] = [line.slice(8, 14), line.slice(line.indexOf(" ", 15) + 1, -2)];
      const file = fields[index + 1] ?? "";
      if (mode === SUBMODULE_MODE) this.#submodules.add(file);
      const isFile = mode !== SUBMODULE_MODE && mode !== ABSENT_MODE;
      changes.set(
        file,
        isFile ? new LazyFileVersion(mode as FileMode, blobId, file, load) : undefined,
      );
    }
    return changes;
  }

  #getDiskVersion(file: string, trackedMode: string | undefined): FileVersion | undefined {
    if (trackedMode === SUBMODULE_MODE) this.#submodules.add(file);
    const stats =
      trackedMode === ABSENT_MODE ? undefined : lstat(path.join(this.repository.root, file));
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
    const mode = (trackedMode ??
      (stats.isSymbolicLink() ? "120000" : stats.mode & 0o100 ? "100755" : "100644")) as FileMode;
    return new LazyFileVersion(mode, `disk ${this.#scanCount}`, file, this.#loadFromDisk);
  }

  /** Returns the working tree as of `status`. Each file is read on first use and cached. */
  getWorkingTree(status: GitStatus): Tree {
    this.#scanCount++;
    const changes: TreeChanges = new Map();
    for (const [file, version] of this.#committedChanges) {
      changes.set(
        file,
        version && new LazyFileVersion(version.mode, version.id, file, this.#loadFromHead),
      );
    }
    for (const [file, mode] of status.changed) changes.set(file, this.#getDiskVersion(file, mode));
    for (const file of status.untracked)
      if (isProjectFile(file)) changes.set(file, this.#getDiskVersion(file, undefined));
    for (const file of changes.keys()) {
      this.#changedPaths.add(file);
      const baseVersion = this.base.get(file);
      if (baseVersion) this.#blobs.schedulePrefetch(baseVersion.id);
    }
    this.#workingTree = this.base.withChanges(changes);
    return this.#workingTree;
  }

  /** Returns the submodules, and the dependency directories that are untracked but not ignored. */
  listInstalledPaths(status: GitStatus): string[] {
    const installRoots = [...status.untracked].flatMap((file) => findDependencyRoot(file) ?? []);
    return [...new Set([...this.#submodules, ...installRoots])];
  }
}
