// File system helpers, and helpers for git-style paths: relative to the root, with forward slashes.
import fs from "node:fs";
import path from "node:path";
import { removeTree } from "./cleanup.ts";
import { createOwnerId } from "./owner-id.ts";

const decoder = new TextDecoder();

export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

export function lstat(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

/**
 * Returns true if `action` succeeds, and false if it throws one of `errorCodes`. Rethrows other
 * errors.
 */
export function tryIgnoringErrors(errorCodes: string[], action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (errorCodes.includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

/** Returns an empty array if `directory` does not exist or is removed concurrently. */
export function listDirectory(directory: string): fs.Dirent[] {
  let entries: fs.Dirent[] = [];
  tryIgnoringErrors(["ENOENT", "ENOTDIR"], () => {
    if (lstat(directory)?.isDirectory())
      entries = fs.readdirSync(directory, { withFileTypes: true });
  });
  return entries;
}

/** Returns every file under the absolute path `directory`. Does not follow symlinks. */
export function listFilesRecursively(
  directory: string,
  shouldEnter: (directory: string) => boolean = () => true,
): string[] {
  return listDirectory(directory).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    if (entry.isFile()) return file;
    return entry.isDirectory() && shouldEnter(file) ? listFilesRecursively(file, shouldEnter) : [];
  });
}

/**
 * Returns `file` relative to `root` ("" for `root` itself), or undefined if it is outside `root`.
 */
export function getPathWithin(root: string, file: string): string | undefined {
  const relative = path.relative(root, file).replaceAll(path.sep, "/");
  return relative === ".." || relative.startsWith("../") || path.isAbsolute(relative)
    ? undefined
    : relative;
}

export const getDirname = (file: string): string =>
  file.slice(0, Math.max(file.lastIndexOf("/"), 0));
export const getBasename = (file: string): string => file.slice(file.lastIndexOf("/") + 1);
export const isInDirectory = (directory: string, file: string): boolean =>
  directory === "" || file === directory || file.startsWith(`${directory}/`);

export function joinPath(...parts: string[]): string {
  return path.posix.join(".", ...parts).replace(/^\.$|^\.\/$|\/$/, "");
}

/** Returns `directory` and its ancestors, nearest first, ending with "" for the root. */
export function listAncestorDirectories(directory: string): string[] {
  return directory === "" ? [""] : [directory, ...listAncestorDirectories(getDirname(directory))];
}

/** Returns the directories that contain `file`, nearest first, without the root. */
export const listParentDirectories = (file: string): string[] =>
  listAncestorDirectories(getDirname(file)).slice(0, -1);

/** Whether the untrusted path `file` stays inside the working tree. */
export function isSafePath(file: string): boolean {
  const parts = file.split(/[\\/]/);
  return (
    !/^[a-z]:|\0/i.test(file) &&
    parts.every((part) => !["", ".", "..", ".git"].includes(part.toLowerCase()))
  );
}

/**
 * Makes each parent of `file` a real directory, so that a write cannot follow a symlink out of
 * `root`. Returns the absolute path.
 */
export function ensureParentDirectories(root: string, file: string): string {
  for (const directory of listParentDirectories(file).reverse()) {
    const absolutePath = path.join(root, directory);
    if (lstat(absolutePath)?.isDirectory()) continue;
    removeTree(absolutePath);
    fs.mkdirSync(absolutePath);
  }
  return path.join(root, file);
}

/**
 * Writes a temporary file and renames it to `file`. `stagingDirectory` must be on the same file
 * system.
 */
export function writeAtomically(
  file: string,
  content: string | Buffer,
  stagingDirectory: string,
  mode?: number,
): void {
  const tempFile = path.join(stagingDirectory, `draft-${createOwnerId()}`);
  try {
    fs.writeFileSync(tempFile, content, { flag: "wx", mode });
    fs.renameSync(tempFile, file);
  } catch (error) {
    removeTree(tempFile);
    throw error;
  }
}

export function readBytes(file: string, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const descriptor = fs.openSync(file, "r");
  fs.readSync(descriptor, bytes, 0, length, offset);
  fs.closeSync(descriptor);
  return bytes;
}

/** Inserts a newline first if the last line of `file` is incomplete. */
export function appendLine(file: string, line: string): void {
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size;
  const isIncomplete = size && !readBytes(file, size - 1, 1).includes("\n");
  fs.appendFileSync(file, isIncomplete ? `\n${line}` : line);
}

/** Yields `file` in chunks, so that memory use is independent of its size. */
export function* readChunks(file: string): Generator<string> {
  const descriptor = fs.openSync(file, "r");
  const buffer = Buffer.allocUnsafe(1 << 16);
  const streamDecoder = new TextDecoder();
  try {
    for (
      let size = fs.readSync(descriptor, buffer);
      size > 0;
      size = fs.readSync(descriptor, buffer)
    ) {
      yield streamDecoder.decode(buffer.subarray(0, size), { stream: true });
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Yields the lines of `file`, truncating those longer than about `limit` characters. */
export function* readLines(file: string, limit = 1 << 20): Generator<string> {
  let line = "";
  for (const chunk of readChunks(file)) {
    const [first = "", ...remainingLines] = chunk.split("\n");
    if (line.length < limit) line += first;
    for (const nextLine of remainingLines) {
      yield line;
      line = nextLine;
    }
  }
  if (line) yield line;
}

/** Returns the first and last `limit` bytes of `file`. */
export function readHeadAndTail(file: string, limit: number): Buffer {
  const { size } = fs.statSync(file);
  if (size <= 2 * limit) return fs.readFileSync(file);
  return Buffer.concat([
    readBytes(file, 0, limit),
    Buffer.from("\n[…]\n"),
    readBytes(file, size - limit, limit),
  ]);
}
