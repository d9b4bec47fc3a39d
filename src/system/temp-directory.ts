// Claims a temp directory whose path is stable across runs, because build caches are keyed by path.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createTempDirectory, registerCleanup, removeTree } from "./cleanup.ts";
import { listDirectory, lstat, tryIgnoringErrors } from "./files.ts";
import { createOwnerId, isOwnerDead } from "./owner-id.ts";

const OWNER_DIRECTORY = "owner";

/**
 * Keeps the owner marker, so that the directory can be reclaimed if this process is killed while
 * clearing it.
 */
function clearDirectory(directory: string): void {
  for (const { name } of listDirectory(directory))
    if (name !== OWNER_DIRECTORY) removeTree(path.join(directory, name));
}

/**
 * Reclaims `directory` from a dead owner. Only one process can rename the owner marker, so only one
 * succeeds.
 */
function reclaimDirectory(directory: string): boolean {
  const stats = lstat(directory);
  if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  const ownerDirectory = path.join(directory, OWNER_DIRECTORY);
  const marker = listDirectory(ownerDirectory).find(({ name }) => isOwnerDead(name));
  if (
    !marker ||
    !tryIgnoringErrors(["ENOENT"], () =>
      fs.renameSync(
        path.join(ownerDirectory, marker.name),
        path.join(ownerDirectory, createOwnerId()),
      ),
    )
  )
    return false;
  clearDirectory(directory);
  return true;
}

/**
 * Returns the temp directory `name` if it is free, otherwise one with a random name. `release`
 * removes it.
 */
export function claimTempDirectory(name: string): { directory: string; release: () => void } {
  const requestedPath = path.join(fs.realpathSync(os.tmpdir()), name);
  const isNew = tryIgnoringErrors(["EEXIST"], () => fs.mkdirSync(requestedPath, { mode: 0o700 }));
  const directory =
    isNew || reclaimDirectory(requestedPath) ? requestedPath : createTempDirectory("claim");
  const release = registerCleanup(() => {
    clearDirectory(directory);
    removeTree(directory);
  });
  if (isNew) {
    fs.mkdirSync(path.join(directory, OWNER_DIRECTORY));
    fs.writeFileSync(path.join(directory, OWNER_DIRECTORY, createOwnerId()), "");
  }
  return { directory, release };
}
