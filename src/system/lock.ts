// An inter-process lock: a directory with one file, named after its holder. Renaming a directory
// onto it succeeds only while it is absent or empty, and a dead holder's file is removed by name,
// so two processes that recover concurrently cannot both acquire it.
import fs from "node:fs";
import path from "node:path";
import { registerCleanup, removeTree } from "./cleanup.ts";
import { createSystemError } from "./errors.ts";
import { listDirectory, lstat, tryIgnoringErrors } from "./files.ts";
import { createOwnerId, isOwnerDead } from "./owner-id.ts";

const POLL_MS = 25;
const HEARTBEAT_MS = 2000;
const STALE_AFTER_MS = 30_000;
const LOCK_HELD_CODES = ["ENOTEMPTY", "EEXIST", "EPERM"];

function isHolderAlive(holderFile: string): boolean {
  if (isOwnerDead(path.basename(holderFile))) return false;
  return Math.abs(Date.now() - (lstat(holderFile)?.mtimeMs ?? 0)) < STALE_AFTER_MS;
}

const removeIfEmpty = (directory: string): boolean =>
  tryIgnoringErrors([...LOCK_HELD_CODES, "ENOENT"], () => fs.rmdirSync(directory));

/**
 * Waits for the lock, calling `onWait` once if it is held. Returns the function that releases it.
 */
export async function acquireLock(
  directory: string,
  timeoutSeconds: number,
  onWait: () => void,
): Promise<() => void> {
  const ownerId = createOwnerId();
  const claimDirectory = `${directory}-${ownerId}`;
  const removeClaim = registerCleanup(() => removeTree(claimDirectory));
  fs.mkdirSync(claimDirectory);
  const deadline = Date.now() + timeoutSeconds * 1000;
  for (let hasWaited = false; ;) {
    fs.writeFileSync(path.join(claimDirectory, ownerId), "\n");
    if (tryIgnoringErrors(LOCK_HELD_CODES, () => fs.renameSync(claimDirectory, directory))) break;
    const holders = listDirectory(directory).map((entry) => path.join(directory, entry.name));
    const liveHolder = holders.find(isHolderAlive);
    if (Date.now() > deadline && (liveHolder || timeoutSeconds > 0)) {
      removeClaim();
      throw createSystemError("store-busy", {
        holder: path.basename(liveHolder ?? "").split("@")[0] ?? "",
      });
    }
    if (liveHolder) {
      if (!hasWaited) onWait();
      hasWaited = true;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    } else {
      for (const holder of holders) removeTree(holder);
      removeIfEmpty(directory);
    }
  }
  removeClaim();
  const holderFile = path.join(directory, ownerId);
  const heartbeat = setInterval(
    () => tryIgnoringErrors(["ENOENT"], () => fs.utimesSync(holderFile, new Date(), new Date())),
    HEARTBEAT_MS,
  );
  return registerCleanup(() => {
    clearInterval(heartbeat);
    removeTree(holderFile);
    removeIfEmpty(directory);
  });
}
