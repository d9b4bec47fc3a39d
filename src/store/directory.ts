// Access to the `.rgr/` directory. A branch can commit anything there, so symlinks in it are never
// followed.
import fs from "node:fs";
import path from "node:path";
import { removeTree } from "../system/cleanup.ts";
import type { FileVersion } from "../system/file-version.ts";
import {
  appendLine,
  decodeUtf8,
  listDirectory,
  listParentDirectories,
  lstat,
  writeAtomically,
} from "../system/files.ts";
import { acquireLock } from "../system/lock.ts";
import { createOwnerId, isOwnerDead } from "../system/owner-id.ts";
import { isRecord, parseJsonWithSchema, type Schema } from "../system/schema.ts";
import { createStoreError } from "./errors.ts";
import {
  GITIGNORE_PATH,
  STORE_DIRECTORY,
  STORE_FORMAT_VERSION,
  WRITE_LOCK_PATH,
} from "./layout.ts";

// The file ignores itself, so it is never committed and applies on every branch. The negated rules
// override the project's ignore rules.
const GITIGNORE = "/*\n!/config.json\n!/goals/\n!/goals/**\n";

export class StoreDirectory {
  readonly root: string;
  readonly #directory: string;
  readonly #checkedPaths = new Set<string>();
  /** Committed files that a sparse checkout leaves out. */
  readonly #absentFiles = new Map<string, FileVersion>();

  constructor(root: string) {
    this.root = root;
    this.#directory = path.join(root, STORE_DIRECTORY);
  }

  get exists(): boolean {
    return lstat(this.#directory) !== undefined;
  }

  /** Returns the absolute path of `file`. Throws if a parent exists and is not a real directory. */
  resolvePath(file: string): string {
    for (const directory of listParentDirectories(file).reverse()) {
      if (this.#checkedPaths.has(directory)) continue;
      const stats = lstat(path.join(this.root, directory));
      if (stats && !stats.isDirectory())
        throw createStoreError("damaged-store", {
          path: directory,
          problem: "it is not a directory",
        });
      if (stats) this.#checkedPaths.add(directory);
    }
    return path.join(this.root, file);
  }

  /** Makes the committed `version` of `file` readable if a sparse checkout leaves it out. */
  addCommittedFile(file: string, version: FileVersion | undefined): void {
    if (version && !lstat(path.join(this.root, file))) this.#absentFiles.set(file, version);
  }

  listEntries(directory: string): Pick<fs.Dirent, "name" | "isFile">[] {
    const entries = new Map<string, Pick<fs.Dirent, "name" | "isFile">>();
    for (const file of this.#absentFiles.keys()) {
      if (!file.startsWith(`${directory}/`)) continue;
      const [name = "", child] = file.slice(directory.length + 1).split("/");
      entries.set(name, { name, isFile: () => child === undefined });
    }
    for (const entry of listDirectory(path.dirname(this.resolvePath(`${directory}/-`))))
      entries.set(entry.name, entry);
    return [...entries.values()];
  }

  #resolveRegularFile(file: string): string | undefined {
    const absolutePath = this.resolvePath(file);
    const stats = lstat(absolutePath);
    if (stats && !stats.isFile())
      throw createStoreError("damaged-store", { path: file, problem: "it is not a regular file" });
    return stats && absolutePath;
  }

  hasFile(file: string): boolean {
    return this.#resolveRegularFile(file) !== undefined || this.#absentFiles.has(file);
  }

  readFile(file: string): Buffer | undefined {
    const absolutePath = this.#resolveRegularFile(file);
    return absolutePath === undefined
      ? this.#absentFiles.get(file)?.read()
      : fs.readFileSync(absolutePath);
  }

  readJson<T>(file: string, schema: Schema<T>): T | undefined {
    const bytes = this.readFile(file);
    const versionedSchema: Schema<T> = (value, jsonPath) => {
      if (isRecord(value) && Number(value.version) > STORE_FORMAT_VERSION)
        throw createStoreError("newer-store", { path: file });
      return schema(value, jsonPath);
    };
    return (
      bytes &&
      parseJsonWithSchema(decodeUtf8(bytes), versionedSchema, (problem) =>
        createStoreError("damaged-store", { path: file, problem }),
      )
    );
  }

  /**
   * No ignore rule covers the temporary file yet, so it is written in a directory named `.git`,
   * which git never lists.
   */
  #writeGitignore(file: string): void {
    const stagingDirectory = path.join(this.#directory, `draft-${createOwnerId()}`);
    try {
      fs.mkdirSync(path.join(stagingDirectory, ".git"), { recursive: true });
      writeAtomically(file, GITIGNORE, path.join(stagingDirectory, ".git"));
    } finally {
      removeTree(stagingDirectory);
    }
  }

  /** Removes the temporary files and lock claims of killed processes. */
  #removeAbandonedFiles(): void {
    for (const { name } of this.listEntries(STORE_DIRECTORY))
      if (isOwnerDead(name)) removeTree(path.join(this.#directory, name));
  }

  #prepareWrite(file: string): string {
    const absolutePath = this.resolvePath(file);
    fs.mkdirSync(path.dirname(absolutePath), { recursive: true });
    if (this.#checkedPaths.has(GITIGNORE_PATH)) return absolutePath;
    if (!this.hasFile(GITIGNORE_PATH)) this.#writeGitignore(this.resolvePath(GITIGNORE_PATH));
    this.#removeAbandonedFiles();
    this.#checkedPaths.add(GITIGNORE_PATH);
    return absolutePath;
  }

  writeFile(file: string, content: string | Buffer): void {
    writeAtomically(this.#prepareWrite(file), content, this.#directory);
  }

  writeJson(file: string, value: object): void {
    this.writeFile(file, `${JSON.stringify(value, null, 2)}\n`);
  }

  removeFile(file: string): void {
    this.#absentFiles.delete(file);
    fs.rmSync(this.resolvePath(file), { force: true });
  }

  appendLine(file: string, line: string): void {
    this.#resolveRegularFile(file);
    appendLine(this.#prepareWrite(file), line);
  }

  /** Returns the release function. */
  acquireLock(
    timeoutSeconds: number,
    onWait: () => void,
    name = WRITE_LOCK_PATH,
  ): Promise<() => void> {
    return acquireLock(this.#prepareWrite(name), timeoutSeconds, onWait);
  }
}
