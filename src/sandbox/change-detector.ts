// Records the state of a directory's files, to detect those that were added or changed since.
import fs from "node:fs";
import {
  getDirname,
  listAncestorDirectories,
  listParentDirectories,
  lstat,
} from "../system/files.ts";
import { isBuildDirectory } from "./copy-files.ts";

const isDirectoryFingerprint = (fingerprint: number | undefined = 0): boolean => fingerprint < 0;

// Uses ctime, which cannot be reset as mtime can. A directory's fingerprint is its negated mode.
const getStatFingerprint = (stats: fs.Stats): number =>
  stats.isDirectory() ? -stats.mode : stats.ctimeMs + stats.size;

export class ChangeDetector {
  readonly #root: string;
  readonly #fingerprints = new Map<string, number | undefined>();
  /** A directory's ctime changes when an entry is added, removed or renamed. */
  readonly #directoryTimes = new Map<string, number>();

  /** Records `files`, or else the whole tree. `detectChanges` requires the whole tree. */
  constructor(root: string, files?: string[]) {
    this.#root = root;
    if (!files)
      this.#walkTree("", (file, fingerprint) => Boolean(this.#fingerprints.set(file, fingerprint)));
    for (const file of files ?? []) this.#fingerprints.set(file, this.#readFingerprint(file));
  }

  #readFingerprint(file: string): number | undefined {
    const stats = lstat(`${this.#root}/${file}`);
    return stats && getStatFingerprint(stats);
  }

  hasChanged = (file: string): boolean =>
    this.#readFingerprint(file) !== this.#fingerprints.get(file);
  wasRecorded = (file: string): boolean => this.#fingerprints.get(file) !== undefined;

  get entryCount(): number {
    return this.#fingerprints.size;
  }

  /** Much faster than `detectChanges`, but misses a file that was changed in place. */
  hasChangedDirectory(): boolean {
    return this.#directoryTimes
      .entries()
      .some(([prefix, time]) => lstat(`${this.#root}/${prefix}`)?.ctimeMs !== time);
  }

  #walkTree(prefix: string, visit: (file: string, fingerprint: number) => boolean): void {
    this.#directoryTimes.set(prefix, fs.lstatSync(`${this.#root}/${prefix}`).ctimeMs);
    for (const name of fs.readdirSync(`${this.#root}/${prefix}`)) {
      const file = prefix + name;
      // A name that is not valid UTF-8 cannot be passed back to the file system.
      const stats = fs.lstatSync(`${this.#root}/${file}`, { throwIfNoEntry: false });
      if (!stats) continue;
      const fingerprint = getStatFingerprint(stats);
      if (isDirectoryFingerprint(fingerprint) && isBuildDirectory(file)) continue;
      if (visit(file, fingerprint) && isDirectoryFingerprint(fingerprint))
        this.#walkTree(`${file}/`, visit);
    }
  }

  /**
   * Records the current state of `file`, which rgr wrote or removed, and of its ancestor
   * directories.
   */
  recordPath(file: string): void {
    for (const entryPath of [file, ...listParentDirectories(file)]) {
      const stats = lstat(`${this.#root}/${entryPath}`);
      if (
        stats &&
        !listAncestorDirectories(stats.isDirectory() ? entryPath : getDirname(entryPath)).some(
          isBuildDirectory,
        )
      )
        this.#fingerprints.set(entryPath, getStatFingerprint(stats));
      else this.#fingerprints.delete(entryPath);
    }
    for (const directory of listAncestorDirectories(file)) {
      const prefix = directory && `${directory}/`;
      const stats =
        directory === "" || this.wasDirectory(directory)
          ? lstat(`${this.#root}/${prefix}`)
          : undefined;
      if (stats) this.#directoryTimes.set(prefix, stats.ctimeMs);
      else this.#directoryTimes.delete(prefix);
    }
  }

  /**
   * `leftovers` were added or changed. `missing` must be restored, and is sorted with directories
   * before their contents.
   */
  detectChanges(): { leftovers: string[]; missing: string[] } {
    const leftovers: string[] = [];
    const unchanged = new Set<string>();
    this.#directoryTimes.clear();
    this.#walkTree("", (file, fingerprint) => {
      if (this.#fingerprints.get(file) === fingerprint) unchanged.add(file);
      else leftovers.push(file);
      return unchanged.has(file);
    });
    const missing =
      unchanged.size === this.#fingerprints.size
        ? []
        : [...this.#fingerprints.keys()].filter((file) => !unchanged.has(file));
    return { leftovers, missing: missing.sort() };
  }

  wasDirectory(file: string): boolean {
    return isDirectoryFingerprint(this.#fingerprints.get(file));
  }
}
