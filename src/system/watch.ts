// Reports file saves. Watches directories instead of files, because many editors save by renaming a
// new file over the old one.
import fs from "node:fs";
import path from "node:path";
import { joinPath, listDirectory, lstat, tryIgnoringErrors } from "./files.ts";

/** One save emits several events, and the file is incomplete until the last one. */
const DEBOUNCE_MS = 15;

/**
 * Waits until the events for this process's own writes are delivered, so that they are not mistaken
 * for the user's.
 */
export const waitForPendingWatchEvents = (): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, 4 * DEBOUNCE_MS));

export interface WatchOptions {
  /** Relative to the root. */
  directories: Iterable<string>;
  /** Whether to watch a directory that is created later. */
  shouldWatchDirectory(directory: string): boolean;
  isRelevantFile(file: string): boolean;
}

/** Returns a function that stops watching. */
export function watchDirectories(
  root: string,
  { directories, shouldWatchDirectory, isRelevantFile }: WatchOptions,
  onChange: () => void,
): () => void {
  const watchers = new Map<string, fs.FSWatcher>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function watchDirectory(directory: string): boolean {
    if (!lstat(path.join(root, directory))?.isDirectory()) return false;
    watchers.get(directory)?.close();
    // The system may run out of watch descriptors. Existing watchers keep working.
    return tryIgnoringErrors(["ENOENT", "EACCES", "ENOSPC", "EMFILE"], () => {
      const watcher = fs.watch(
        path.join(root, directory),
        (event, name) => name && handleChange(joinPath(directory, name), event === "rename"),
      );
      watchers.set(
        directory,
        watcher.on("error", () => watcher.close()),
      );
    });
  }

  function handleChange(changedPath: string, mayBeNew: boolean): void {
    if (lstat(path.join(root, changedPath))?.isDirectory()) {
      // Files may be created in a new directory before its watcher starts.
      if (mayBeNew && shouldWatchDirectory(changedPath) && watchDirectory(changedPath))
        for (const { name } of listDirectory(path.join(root, changedPath)))
          handleChange(`${changedPath}/${name}`, true);
    } else if (isRelevantFile(changedPath)) {
      clearTimeout(timer);
      timer = setTimeout(onChange, DEBOUNCE_MS);
    }
  }

  for (const directory of directories) watchDirectory(directory);
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
}
