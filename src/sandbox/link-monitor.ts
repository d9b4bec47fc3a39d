// Detects writes through a scratch copy's symlinks, which reach files outside the copy.
import fs from "node:fs";
import { getToolchainValues, isCacheDirectory } from "../runners/registry.ts";
import { getBasename, tryIgnoringErrors } from "../system/files.ts";

const PACKAGE_ROOT_NAMES = getToolchainValues("packages").map(({ rootName }) => rootName);

export const isPackageRoot = (file: string): boolean =>
  PACKAGE_ROOT_NAMES.includes(getBasename(file));

interface WatchedTarget {
  absolutePath: string;
  maxEntryCount: number;
}

/** Compares timestamps with `startTime`, so that no scan is needed before the runs. */
function findWrittenPaths(file: string, target: WatchedTarget, startTime: number): string[] {
  const writtenPaths: string[] = [];
  let remainingCount = target.maxEntryCount;
  /** Returns true if the entry changed. */
  const visit = (entryPath: string, absolutePath: string): boolean => {
    const stats = fs.lstatSync(absolutePath, { throwIfNoEntry: false });
    if (!stats) return false;
    // A package manager that adds a hard link for another project changes only the ctime.
    const hasChanged =
      (stats.nlink > 1 && stats.isFile() ? stats.mtimeMs : stats.ctimeMs) > startTime;
    if (stats.isDirectory() && isCacheDirectory(entryPath)) return hasChanged;
    // Runners create and remove temporary directories next to the packages.
    let isExplained = isPackageRoot(entryPath);
    if (stats.isDirectory())
      tryIgnoringErrors(["EACCES", "EPERM", "ENOENT"], () => {
        for (const name of fs.readdirSync(absolutePath))
          if (remainingCount-- > 0 && visit(`${entryPath}/${name}`, `${absolutePath}/${name}`))
            isExplained = true;
      });
    if (hasChanged && !isExplained) writtenPaths.push(entryPath);
    return hasChanged;
  };
  visit(file, target.absolutePath);
  return writtenPaths;
}

export class LinkMonitor {
  readonly #targets = new Map<string, WatchedTarget>();
  #startTime: number | undefined;

  /** Call before a copy is created, because file times can lag the clock by milliseconds. */
  start(): void {
    this.#startTime ??= Date.now() + 1;
  }

  /** Watches `absolutePath`, which the project's path `file` refers to. */
  watchPath(file: string, absolutePath: string, maxEntryCount = Infinity): void {
    this.#targets.set(file, { absolutePath, maxEntryCount });
  }

  /** Returns the project's paths that changed since `start`, other than caches. */
  detectWrites(): string[] {
    return [...this.#targets]
      .flatMap(([file, target]) => findWrittenPaths(file, target, this.#startTime ?? Infinity))
      .sort();
  }
}
