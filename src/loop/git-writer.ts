// All git writes of the loop. Anything removed from the working tree or a branch is first saved
// under a ref.
import fs from "node:fs";
import path from "node:path";
import { Git, splitNulSeparated } from "../git/git.ts";
import { readIndexEntries } from "../git/index-entries.ts";
import { LIST_IGNORED_ARGS, readGitStatus } from "../git/repository.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import {
  ensureParentDirectories,
  isInDirectory,
  listAncestorDirectories,
  lstat,
  writeAtomically,
} from "../system/files.ts";

const UNDONE_REF = "refs/rgr/undone";
/**
 * A hook that runs the tests would reject every Red, and a formatting hook would edit frozen files.
 */
const NO_HOOKS_ARGS = [
  "-c",
  "core.hooksPath=/dev/null",
  "-c",
  "maintenance.auto=false",
  "-c",
  "gc.auto=0",
];

export class GitWriter {
  readonly root: string;
  readonly git: Git;
  /**
   * The paths that git ignored when the run started. They belong to the user, even if an agent
   * edits .gitignore.
   */
  readonly ignoredAtStart: Set<string>;
  /** Files that only the loop writes. They are never part of a turn. */
  readonly #excludedPaths: string[];
  readonly nestedRepositoriesAtStart: string[];
  branch: string;
  head: string;
  undoCount = 0;

  constructor(root: string, excludedPaths: string[] = []) {
    const identity = ["AUTHOR", "COMMITTER"].flatMap((role) =>
      new Git(root).queryLine(["var", `GIT_${role}_IDENT`]) === undefined
        ? [
            [`GIT_${role}_NAME`, "rgr"],
            [`GIT_${role}_EMAIL`, "rgr@localhost"],
          ]
        : [],
    );
    this.root = root;
    this.git = new Git(root, Object.fromEntries(identity));
    this.#excludedPaths = excludedPaths;
    this.ignoredAtStart = new Set(this.listIgnoredPaths());
    this.nestedRepositoriesAtStart = this.#listPaths([
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
    ]).filter((file) => file.endsWith("/"));
    this.branch = this.git.queryLine(["branch", "--show-current"]) ?? "";
    this.head = this.resolveRef("HEAD") ?? "";
  }

  #runGit(args: string[], input?: string): string {
    return String(this.git.readOutput([...NO_HOOKS_ARGS, ...args], input)).trim();
  }

  #listPaths(args: string[]): string[] {
    return splitNulSeparated(this.git.readOutput(args));
  }

  /** Returns undefined if `ref` does not exist. */
  resolveRef(ref: string): string | undefined {
    return this.git.queryLine(["rev-parse", "--verify", "--quiet", ref]);
  }

  listIgnoredPaths(): string[] {
    const entries = this.#listPaths(LIST_IGNORED_ARGS);
    // Git also lists a directory whose contents are all ignored, although a new file in it would
    // not be.
    const sorted = entries
      .sort()
      .filter((entry, index) => !(entry.endsWith("/") && entries[index + 1]?.startsWith(entry)));
    return sorted
      .map((entry) => entry.replace(/\/$/, ""))
      .filter((entry) => !/^\.rgr(\/|$)/.test(entry));
  }

  wasIgnored = (file: string): boolean =>
    listAncestorDirectories(file).some((ancestor) => this.ignoredAtStart.has(ancestor));

  listChangedPaths(): string[] {
    const { changed, untracked } = readGitStatus(this.git);
    return [...changed.keys(), ...[...untracked].filter(isProjectFile)].filter(
      (file) => !this.#excludedPaths.includes(file),
    );
  }

  switchBranch(branch: string): void {
    const exists = this.resolveRef(`refs/heads/${branch}`);
    this.#runGit(["switch", "--quiet", exists ? "--no-guess" : "--create", branch]);
    this.branch = branch;
    this.head = this.#runGit(["rev-parse", "HEAD"]);
  }

  /** Returns `name`, with a numeric suffix if that branch exists. */
  findUnusedBranchName(name: string): string {
    const branches = this.#runGit([
      "for-each-ref",
      "--format=%(refname:lstrip=2)",
      "refs/heads/",
    ]).split("\n");
    // A branch name cannot be a path prefix of another branch name.
    const stem = branches.some((branch) => name.startsWith(`${branch}/`))
      ? name.replaceAll("/", "-")
      : name;
    for (let suffix = 1; ; suffix++) {
      const candidate = suffix === 1 ? stem : `${stem}-${suffix}`;
      if (!branches.some((branch) => isInDirectory(candidate, branch))) return candidate;
    }
  }

  /**
   * Reverts an agent's commits, staging and branch switches. Its edits remain as working tree
   * changes.
   */
  restoreHead(): void {
    this.#runGit(["symbolic-ref", "HEAD", `refs/heads/${this.branch}`]);
    this.#runGit(["reset", "--quiet", this.head, "--"]);
  }

  /**
   * Returns a function that resets the trusted branches to their current tips. Git skips one that
   * is checked out elsewhere.
   */
  snapshotTrustedBranches(trusted = "main"): () => void {
    const refs = [trusted, "main", "master"].map((name) => `refs/heads/${name}`);
    const readTips = (): string[] =>
      this.#runGit(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", ...refs]).split(
        "\n",
      );
    const before = new Set(readTips().filter(Boolean));
    return () => {
      for (const row of before.difference(new Set(readTips()))) {
        const [name = "", tip = ""] = row.split(" ");
        const movedTip = this.resolveRef(`refs/heads/${name}`);
        if (name === this.branch) continue;
        const isReset =
          this.git.queryLine([...NO_HOOKS_ARGS, "branch", "--force", name, tip]) !== undefined;
        if (isReset && movedTip) this.#saveBackupRef(movedTip, `commits on ${name}`);
      }
    };
  }

  /** Keeps the local edits of files marked assume-unchanged, which git would discard. */
  #resetHard(commit: string): void {
    const hiddenEdits = [...readIndexEntries(this.git).hiddenFiles].flatMap(([file, id]) => {
      const absolutePath = path.join(this.root, file);
      const stats = lstat(absolutePath);
      return stats?.isFile() && this.#runGit(["hash-object", "--", file]) !== id
        ? [{ file, bytes: fs.readFileSync(absolutePath), mode: stats.mode }]
        : [];
    });
    this.#runGit(["reset", "--quiet", "--hard", commit, "--"]);
    for (const { file, bytes, mode } of hiddenEdits) {
      const absolutePath = ensureParentDirectories(this.root, file);
      writeAtomically(absolutePath, bytes, path.dirname(absolutePath), mode);
    }
  }

  #saveBackupRef(commit: string, message: string): void {
    this.#runGit(["update-ref", "--create-reflog", "-m", message, UNDONE_REF, commit]);
    this.undoCount++;
  }

  #stagePaths(paths: string[]): void {
    const unignoredPaths = paths.filter((file) => !this.wasIgnored(file));
    if (unignoredPaths.length > 0)
      this.#runGit(
        ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
        `${unignoredPaths.join("\0")}\0`,
      );
  }

  #createCommit(paths: string[], options: string[], message?: string): void {
    this.#stagePaths(paths);
    this.#runGit(
      ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", ...options],
      message,
    );
    this.head = this.#runGit(["rev-parse", "HEAD"]);
  }

  commitChanges(message: string, paths = this.listChangedPaths()): void {
    this.#createCommit(paths, ["--file=-"], message);
  }

  amendCommit(paths: string[]): void {
    this.#createCommit(paths, ["--amend", "--no-edit"]);
  }

  /**
   * Discards all working tree changes. Returns their backup commit, or undefined if there were
   * none.
   */
  undoChanges(message: string): string | undefined {
    let backupCommit: string | undefined;
    // A second pass handles the files that were hidden by an edited .gitignore.
    for (let pass = 0; pass < 2; pass++) {
      const paths = this.listChangedPaths().filter((file) => !this.wasIgnored(file));
      if (paths.length === 0) break;
      this.#stagePaths(paths);
      const commit = this.#runGit(
        ["commit-tree", this.#runGit(["write-tree"]), "-p", this.head],
        message,
      );
      this.#saveBackupRef(commit, message);
      this.#resetHard("HEAD");
      backupCommit ??= commit;
      if (!paths.some((file) => file.endsWith(".gitignore"))) break;
    }
    return backupCommit;
  }

  /** Creates a branch at `commit` and returns its name. */
  createSideBranch(commit: string, purpose: string): string {
    const name = this.findUnusedBranchName(`${this.branch}-${purpose}`);
    this.#runGit(["branch", name, commit]);
    return name;
  }

  /**
   * Squashes the commits after `since`. The branch is updated atomically, so a kill cannot lose
   * work.
   */
  squashCommits(since: string, message: string): void {
    const signArgs =
      this.git.queryLine(["config", "--type=bool", "commit.gpgSign"]) === "true"
        ? ["--gpg-sign"]
        : [];
    const commit = this.#runGit(
      ["commit-tree", ...signArgs, "-p", since, `${this.head}^{tree}`],
      `${message}\n`,
    );
    this.#runGit(["update-ref", "-m", `squash: ${message}`, "HEAD", commit, this.head]);
    this.head = commit;
  }

  /**
   * Moves the commits after `since` to a side branch and returns its name. Preserves the excluded
   * files.
   */
  moveCommitsToSideBranch(since: string): string | undefined {
    const changed = this.#listPaths(["diff-tree", "-r", "-z", "--name-only", since, this.head]);
    if (changed.every((file) => this.#excludedPaths.includes(file))) return undefined;
    const name = this.createSideBranch(this.head, "blocked");
    const files = this.#excludedPaths.map((file) => path.join(this.root, file));
    const contents = new Map(files.map((file) => [file, fs.readFileSync(file)]));
    this.#resetHard(since);
    for (const [file, bytes] of contents)
      writeAtomically(file, bytes, path.dirname(file), lstat(file)?.mode);
    this.head = since;
    return name;
  }

  isAncestorOfHead = (commit: string): boolean =>
    this.git.queryLine(["merge-base", "--is-ancestor", commit, this.head]) !== undefined;

  /**
   * Restores the tracked files under `directory`, and removes untracked files that git does not
   * ignore.
   */
  revertDirectory(directory: string): void {
    // Checking only `directory` first usually avoids a scan of the whole tree.
    if (!this.#runGit(["status", "--porcelain", "--untracked-files=all", "--", directory])) return;
    const paths = this.listChangedPaths().filter((file) => file.startsWith(`${directory}/`));
    if (paths.length === 0) return;
    this.#stagePaths(paths);
    this.#runGit(["restore", "--source=HEAD", "--staged", "--worktree", "--", directory]);
  }
}
