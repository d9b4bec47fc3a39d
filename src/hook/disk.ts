// Reads the working tree and git state directly from disk, because listing a repository with git is
// too slow for a hook.
import fs from "node:fs";
import path from "node:path";
import { Git } from "../git/git.ts";
import { Tree } from "../git/tree.ts";
import { type FileVersion, LazyFileVersion } from "../system/file-version.ts";
import {
  getDirname,
  joinPath,
  listAncestorDirectories,
  listDirectory,
  lstat,
  readHeadAndTail,
} from "../system/files.ts";

const MAX_SYMLINKS = 40;

/** Returns the root of the working tree that contains `absolutePath`, or undefined. */
export function findRepositoryRoot(absolutePath: string): string | undefined {
  if (lstat(path.join(absolutePath, ".git"))) return absolutePath;
  return path.dirname(absolutePath) === absolutePath
    ? undefined
    : findRepositoryRoot(path.dirname(absolutePath));
}

function resolveGitPath(root: string, name: string): string {
  const gitPath = path.join(root, ".git");
  if (fs.statSync(gitPath).isDirectory()) return path.join(gitPath, name);
  return path.resolve(root, fs.readFileSync(gitPath, "utf8").slice("gitdir:".length).trim(), name);
}

/**
 * Whether HEAD has moved only by ordinary commits (no merge, rebase or switch) since work was
 * recorded on `base` at `time`. Reads the reflog, and returns false if there is none.
 */
export function hasOnlyCommitsSince(root: string, time: string, base: string): boolean {
  const reflogPath = resolveGitPath(root, "logs/HEAD");
  const modifiedMs = lstat(reflogPath)?.mtimeMs;
  if (
    modifiedMs === undefined ||
    ["MERGE_HEAD", "AUTO_MERGE"].some((name) => lstat(resolveGitPath(root, name)))
  )
    return false;
  if (modifiedMs < Date.parse(time)) return true;
  const entries = readHeadAndTail(reflogPath, 8192).toString().trimEnd().split("\n");
  const [, commit, seconds] =
    / (\w+) .*> (\d+) /.exec(entries.findLast((entry) => !/\tcommit:/.test(entry)) ?? "") ?? [];
  return commit === base || (Number(seconds) + 1) * 1000 <= Date.parse(time);
}

export function readCurrentBranch(root: string): string | undefined {
  const branch = /^ref: refs\/heads\/(.*)/.exec(
    fs.readFileSync(resolveGitPath(root, "HEAD"), "utf8"),
  )?.[1];
  // With the reftable format, the HEAD file contains this placeholder.
  return branch === ".invalid"
    ? new Git(root).queryLine(["branch", "--show-current"]) || undefined
    : branch;
}

/**
 * Returns the real path that a write to the absolute path `file` affects, even if the file or its
 * parents do not exist.
 */
export function resolveWriteTarget(file: string, symlinkCount = 0): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const linkPath = resolveParentSymlinks(file, symlinkCount);
  const isDanglingSymlink = symlinkCount < MAX_SYMLINKS && lstat(linkPath)?.isSymbolicLink();
  return isDanglingSymlink
    ? resolveWriteTarget(
        path.resolve(path.dirname(linkPath), fs.readlinkSync(linkPath)),
        symlinkCount + 1,
      )
    : linkPath;
}

/** Like `resolveWriteTarget`, but does not follow a symlink in the last path segment. */
export const resolveParentSymlinks = (file: string, symlinkCount = 0): string =>
  path.join(resolveWriteTarget(path.dirname(file), symlinkCount), path.basename(file));

/** The tree can read any file, but lists only the files in the ancestor directories of `file`. */
export function createDiskTree(root: string, file: string): Tree {
  const getVersion = (name: string): FileVersion | undefined => {
    const absolutePath = path.join(root, name);
    return lstat(absolutePath)?.isFile()
      ? new LazyFileVersion("100644", "disk", absolutePath, (filePath) => fs.readFileSync(filePath))
      : undefined;
  };
  let nearbyPaths: string[] | undefined;
  const listPaths = (): string[] =>
    (nearbyPaths ??= listAncestorDirectories(getDirname(file)).flatMap((directory) =>
      listDirectory(path.join(root, directory)).flatMap((entry) =>
        entry.isFile() ? joinPath(directory, entry.name) : [],
      ),
    ));
  return new Tree({
    get: getVersion,
    has: (name) => getVersion(name) !== undefined,
    listPaths,
  });
}
