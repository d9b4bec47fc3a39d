// Reads and creates files named on the command line: IntentLocks, boundaries, keys and settings.
// Most must be outside the repository.
import buffer from "node:buffer";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createSystemError } from "./errors.ts";
import { decodeUtf8, getPathWithin, lstat, writeAtomically } from "./files.ts";

const MAX_FILE_BYTES = 16 << 20;
const MAX_SYMLINKS = 40;

export function readUserFile(file: string): string {
  const createError = (problem: "absent" | "large" | "binary"): Error =>
    createSystemError("unreadable-file", { path: file, problem });
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw createError("absent");
  if (stats.size > MAX_FILE_BYTES) throw createError("large");
  const bytes = fs.readFileSync(file);
  if (bytes.includes(0) || !buffer.isUtf8(bytes)) throw createError("binary");
  return decodeUtf8(bytes);
}

/**
 * Whether `file`, or any symlink in its path, is inside `root`, where a branch could replace it.
 */
export function isResolvedThroughRoot(root: string, file: string): boolean {
  const pendingSegments = file.split(path.sep);
  let currentPath = path.parse(file).root;
  for (
    let symlinkCount = 0, name = pendingSegments.shift();
    name !== undefined && symlinkCount < MAX_SYMLINKS;
    name = pendingSegments.shift()
  ) {
    const nextPath = path.resolve(currentPath, name);
    if (!lstat(nextPath)?.isSymbolicLink()) currentPath = nextPath;
    else if (getPathWithin(root, nextPath) !== undefined) return true;
    else {
      symlinkCount++;
      const target = fs.readlinkSync(nextPath);
      if (path.isAbsolute(target)) currentPath = path.parse(target).root;
      pendingSegments.unshift(...target.split(path.sep));
    }
  }
  return getPathWithin(root, currentPath) !== undefined;
}

export function assertOutsideRepository(root: string | undefined, file: string): void {
  if (root !== undefined && isResolvedThroughRoot(root, file))
    throw createSystemError("inside-repository", { path: file });
}

/** Returns rgr's directory under `XDG_CONFIG_HOME` or `~/.config`. */
export const getUserConfigDirectory = (env: NodeJS.ProcessEnv = process.env): string =>
  path.join(env.XDG_CONFIG_HOME || path.join(os.homedir(), ".config"), "rgr");

export function createFile(file: string, content: string, mode?: number): void {
  if (lstat(file)) throw createSystemError("file-exists", { path: file });
  fs.mkdirSync(path.dirname(file), { recursive: true });
  writeAtomically(file, content, path.dirname(file), mode);
}
