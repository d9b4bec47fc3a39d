// Writes files into a scratch copy: versions of project files, and the checkout's installed and
// generated files.
import fs from "node:fs";
import path from "node:path";
import { getToolchainValues, isCacheDirectory, RUNNERS, TOOLCHAINS } from "../runners/registry.ts";
import type { CopyRoots } from "../runners/toolchain.ts";
import { removeTree } from "../system/cleanup.ts";
import type { FileVersion } from "../system/file-version.ts";
import {
  ensureParentDirectories,
  getDirname,
  getPathWithin,
  listAncestorDirectories,
  listDirectory,
  listParentDirectories,
  lstat,
  tryIgnoringErrors,
} from "../system/files.ts";
import { isPackageRoot, type LinkMonitor } from "./link-monitor.ts";

export interface CopyContext extends CopyRoots {
  /** Whether `file` is an ignored directory to symlink instead of copy. */
  isShared(file: string): boolean;
  /** Installed packages are either all copied or all symlinked, so that none is loaded twice. */
  shouldCopyPackages: boolean;
  linkMonitor: LinkMonitor;
  /** The paths that tests write to, and their ancestors. */
  writtenPaths: ReadonlySet<string>;
}

const BUILD_DIRECTORIES = RUNNERS.flatMap(({ buildDirectories }) => buildDirectories ?? []);
const MAX_INSTALLED_FILES_TO_COPY = 1000;
/** A symlink that leaves the checkout can lead to a directory of any size. */
const MAX_EXTERNAL_ENTRIES_TO_WATCH = 100_000;
const PACKAGE_LAYOUTS = getToolchainValues("packages");
const ENVIRONMENT_MARKERS = getToolchainValues("environmentMarker");

export const isBuildDirectory = (file: string): boolean =>
  BUILD_DIRECTORIES.some((pattern) => pattern.test(file));

/** Whether the packages installed in the `untrackedPaths` of `root` are few enough to copy. */
export function canCopyPackages(root: string, untrackedPaths: string[]): boolean {
  const directories = untrackedPaths.filter(isPackageRoot).map((file) => path.join(root, file));
  let fileCount = 0;
  for (const directory of directories) {
    for (const entry of listDirectory(directory)) {
      if (++fileCount > MAX_INSTALLED_FILES_TO_COPY) return false;
      if (entry.isDirectory()) directories.push(path.join(directory, entry.name));
    }
  }
  return true;
}

/**
 * Writes `version` to `file`, or removes `file` if `version` is undefined. Never follows a symlink.
 */
export function writeFileVersion(
  root: string,
  file: string,
  version: FileVersion | undefined,
): void {
  const parents = listParentDirectories(file);
  if (!version && !parents.every((directory) => lstat(path.join(root, directory))?.isDirectory()))
    return;
  const target = ensureParentDirectories(root, file);
  if (!version) {
    if (lstat(target)?.isDirectory() === false) fs.unlinkSync(target);
    // As git does, remove parent directories that become empty.
    for (const directory of parents)
      if (listDirectory(path.join(root, directory)).length === 0)
        fs.rmdirSync(path.join(root, directory));
    return;
  }
  removeTree(target);
  if (version.mode === "120000") fs.symlinkSync(version.read(), target);
  else
    fs.writeFileSync(target, version.read(), { mode: version.mode === "100755" ? 0o777 : 0o666 });
}

function createSymlink(target: string, linkPath: string, isDirectory: boolean): void {
  fs.symlinkSync(target, linkPath, isDirectory ? "junction" : "file");
}

/** Resolves the symlinks in the part of `file` that exists. */
function resolveRealPath(file: string): string {
  let realPath = file;
  const exists = tryIgnoringErrors(["ENOENT", "ENOTDIR", "ELOOP", "EACCES"], () => {
    realPath = fs.realpathSync(file);
  });
  const parent = path.dirname(file);
  return exists || parent === file
    ? realPath
    : path.join(resolveRealPath(parent), path.basename(file));
}

/**
 * Makes `file` a symlink to `target`, except for the parts that tests write to, which are copied.
 */
function linkUnwrittenParts(context: CopyContext, file: string, target: string): void {
  const linkPath = path.join(context.copyRoot, file);
  const stats = lstat(target);
  if (stats?.isFile() && context.writtenPaths.has(file))
    fs.copyFileSync(target, linkPath, fs.constants.COPYFILE_FICLONE);
  else if (stats?.isDirectory() && context.writtenPaths.has(file)) {
    fs.mkdirSync(linkPath);
    for (const { name } of listDirectory(target))
      linkUnwrittenParts(context, `${file}/${name}`, path.join(target, name));
  } else createSymlink(target, linkPath, stats?.isDirectory() === true);
}

/**
 * Creates the symlink `file` in the scratch copy. A target inside the checkout is redirected into
 * the copy, and any other is watched.
 */
export function copySymlink(context: CopyContext, file: string, linkTarget: string): void {
  const { checkoutRoot, copyRoot, linkMonitor, writtenPaths } = context;
  const originalTarget = path.resolve(checkoutRoot, getDirname(file), linkTarget);
  const linkPath = path.join(copyRoot, file);
  removeTree(linkPath);
  let relativeTarget = getPathWithin(checkoutRoot, originalTarget);
  if (relativeTarget === undefined) {
    // The target may name the checkout through another symlink.
    const realTarget = resolveRealPath(originalTarget);
    relativeTarget = getPathWithin(checkoutRoot, realTarget);
    const stats = lstat(realTarget);
    // rgr itself writes to both roots, and a device changes whenever it is used.
    const isWatchable =
      relativeTarget === undefined &&
      (stats?.isFile() || stats?.isDirectory()) &&
      [checkoutRoot, copyRoot].every((root) => getPathWithin(realTarget, root) === undefined);
    if (isWatchable) linkMonitor.watchPath(file, realTarget, MAX_EXTERNAL_ENTRIES_TO_WATCH);
    if (isWatchable && writtenPaths.has(file)) {
      linkUnwrittenParts(context, file, realTarget);
      return;
    }
  }
  const target =
    relativeTarget === undefined ? originalTarget : path.join(copyRoot, relativeTarget);
  const isTargetUnchanged = path.resolve(path.dirname(linkPath), linkTarget) === target;
  createSymlink(
    isTargetUnchanged ? linkTarget : target,
    linkPath,
    process.platform === "win32" && lstat(originalTarget)?.isDirectory() === true,
  );
}

function isLinkedWorktree(directory: string): boolean {
  const gitPath = path.join(directory, ".git");
  return (
    lstat(gitPath)?.isFile() === true &&
    /[\\/]worktrees[\\/][^\\/]+\s*$/.test(fs.readFileSync(gitPath, "utf8"))
  );
}

/**
 * Copies the untracked path `file`, so that a test's writes stay in the scratch copy. If there are
 * too many installed packages to copy, each is symlinked separately, so that links to workspace
 * packages can still point into the copy.
 */
export function copyUntrackedPath(
  context: CopyContext,
  file: string,
  stats: fs.Stats | fs.Dirent | undefined = lstat(path.join(context.checkoutRoot, file)),
): void {
  const sourcePath = path.join(context.checkoutRoot, file);
  const destinationPath = path.join(context.copyRoot, file);
  if (
    !stats ||
    (isCacheDirectory(file) && !PACKAGE_LAYOUTS.some(({ content }) => content.test(file)))
  )
    return;
  if (stats.isSymbolicLink()) copySymlink(context, file, fs.readlinkSync(sourcePath));
  else if (stats.isFile()) {
    fs.copyFileSync(sourcePath, destinationPath, fs.constants.COPYFILE_FICLONE);
    for (const toolchain of TOOLCHAINS) toolchain.relocateFile?.(context, file);
  } else if (stats.isDirectory()) {
    if (isBuildDirectory(file)) return;
    const isLinkedPackage =
      !context.shouldCopyPackages && PACKAGE_LAYOUTS.some(({ directory }) => directory.test(file));
    const isEnvironment = ENVIRONMENT_MARKERS.some((name) => lstat(path.join(sourcePath, name)));
    if (isLinkedPackage || isEnvironment || context.isShared(file)) {
      // A linked package runs from its real path, from which it can write next to itself.
      const watchedPath = listAncestorDirectories(file).findLast(isPackageRoot) ?? file;
      context.linkMonitor.watchPath(watchedPath, path.join(context.checkoutRoot, watchedPath));
      if (lstat(destinationPath)) return;
      if (isEnvironment) createSymlink(sourcePath, destinationPath, true);
      else linkUnwrittenParts(context, file, sourcePath);
    } else if (!isLinkedWorktree(sourcePath)) {
      fs.mkdirSync(destinationPath, { recursive: true });
      for (const entry of listDirectory(sourcePath))
        copyUntrackedPath(context, `${file}/${entry.name}`, entry);
    }
  }
}
