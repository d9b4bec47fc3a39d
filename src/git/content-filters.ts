// Converts a commit's blobs as a checkout does: smudge filters such as LFS, `ident`, line endings
// and `working-tree-encoding`.

import fs from "node:fs";
import { createTempDirectory, createTempPath } from "../system/cleanup.ts";
import { ensureParentDirectories, isSafePath } from "../system/files.ts";
import { isSuccessExit } from "../system/process.ts";
import { createGitError } from "./errors.ts";
import { Git, splitNulSeparated } from "./git.ts";
import type { Repository } from "./repository.ts";

const ATTRIBUTE_NAMES = ["filter", "ident", "eol", "working-tree-encoding", "text"];
const LFS_POINTER = "version https://git-lfs.github.com/spec/";
/** A filter may download content. All files share this time, and each adds an allowance. */
const TIMEOUT_MS = 30_000;
const ALLOWANCE_MS_PER_FILE = 500;
/** A download must not wait for a password, and a skipped one would leave a pointer. */
const FILTER_ENV = { GIT_TERMINAL_PROMPT: "0", GIT_LFS_SKIP_SMUDGE: "0" };

export const isLfsPointer = (bytes: Buffer): boolean =>
  bytes.toString("latin1", 0, LFS_POINTER.length) === LFS_POINTER;

/** The specified attributes of one path. */
type Attributes = Record<string, string | undefined>;

export class ContentFilters {
  readonly #repository: Repository;
  readonly #git: Git;
  readonly #attributes = new Map<string, Attributes>();
  #remainingMs = TIMEOUT_MS;

  /**
   * `attributeFiles` holds the content of each `.gitattributes` of a commit. If it is undefined,
   * the working tree's files apply.
   */
  constructor(repository: Repository, attributeFiles?: Map<string, Buffer>) {
    this.#repository = repository;
    this.#git = attributeFiles
      ? createGitWithAttributes(repository, attributeFiles)
      : new Git(repository.root, FILTER_ENV);
  }

  #loadAttributes(paths: string[]): void {
    for (const path of paths) this.#attributes.set(path, {});
    const fields = splitNulSeparated(
      this.#git.readOutput(
        ["check-attr", "-z", "--stdin", ...ATTRIBUTE_NAMES],
        `${paths.join("\0")}\0`,
      ),
    );
    for (let index = 0; index < fields.length; index += 3) {
      const [path = "", name = "", value] = fields.slice(index, index + 3);
      if (value !== "unspecified") this.#attributes.getOrInsert(path, {})[name] = value;
    }
  }

  #isConverted({ text, eol, ...attributes }: Attributes): boolean {
    const { config } = this.#repository.git;
    return (
      Object.values(attributes).some((value) => value !== "unset") ||
      (text !== "unset" &&
        (eol === "crlf" || config.isEnabled("core.autocrlf") || config.get("core.eol") === "crlf"))
    );
  }

  /**
   * Returns the blob `id` as it would be checked out at `path`, or undefined if it is checked out
   * as stored. The attributes of `listLikelyPaths()` are loaded in the same call to git.
   */
  convertBlob(path: string, id: string, listLikelyPaths: () => string[]): Buffer | undefined {
    if (!this.#attributes.has(path))
      this.#loadAttributes([path, ...listLikelyPaths()].filter((p) => !this.#attributes.has(p)));
    const attributes = this.#attributes.get(path) ?? {};
    if (!this.#isConverted(attributes)) return undefined;
    const { config } = this.#repository.git;
    const driver = `filter.${attributes.filter}`;
    // Git returns the stored content if a filter that is not required fails.
    const requiredArgs =
      config.get(`${driver}.smudge`) || config.get(`${driver}.process`)
        ? ["-c", `${driver}.required=true`]
        : [];
    this.#remainingMs += ALLOWANCE_MS_PER_FILE;
    const startTime = performance.now();
    const { exitStatus, stdout, stderr } = this.#git.tryRunWithTimeout(
      [...requiredArgs, "cat-file", "--filters", `--path=${path}`, id],
      Math.max(Math.ceil(this.#remainingMs), ALLOWANCE_MS_PER_FILE),
    );
    this.#remainingMs -= performance.now() - startTime;
    if (isSuccessExit(exitStatus) && !(attributes.filter && isLfsPointer(stdout))) return stdout;
    throw createGitError("content-unavailable", {
      path,
      filter: attributes.filter,
      cause:
        exitStatus.kind === "timed-out"
          ? `it took longer than ${TIMEOUT_MS / 1000} s`
          : (/^.*(error|fatal).*/im.exec(stderr)?.[0] ?? "it returned an LFS pointer"),
    });
  }
}

/** Returns a `Git` for `repository` whose working tree holds only `attributeFiles`. */
function createGitWithAttributes({ git }: Repository, attributeFiles: Map<string, Buffer>): Git {
  const directory = createTempDirectory("attributes");
  for (const [file, content] of attributeFiles)
    if (isSafePath(file)) fs.writeFileSync(ensureParentDirectories(directory, file), content);
  return new Git(directory, {
    ...FILTER_ENV,
    GIT_DIR: String(git.readOutput(["rev-parse", "--absolute-git-dir"])).trimEnd(),
    GIT_WORK_TREE: directory,
    // Git reads a missing `.gitattributes` from the index.
    GIT_INDEX_FILE: createTempPath("index"),
  });
}
