// A scratch copy of the project outside the checkout. It is checked out once and then updated
// incrementally.
import fs from "node:fs";
import path from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { splitNulSeparated } from "../git/git.ts";
import { type GitStatus, LIST_IGNORED_ARGS } from "../git/repository.ts";
import { listPossiblyChangedPaths, type Tree } from "../git/tree.ts";
import type { RunnerInvocation } from "../runners/contract.ts";
import { listFailures } from "../runners/results.ts";
import { createTempPath, removeTree } from "../system/cleanup.ts";
import { computeSha256 } from "../system/file-version.ts";
import {
  ensureParentDirectories,
  getPathWithin,
  isInDirectory,
  listAncestorDirectories,
} from "../system/files.ts";
import { createGlobListMatcher } from "../system/glob.ts";
import type { Env } from "../system/process.ts";
import { claimTempDirectory } from "../system/temp-directory.ts";
import { ChangeDetector } from "./change-detector.ts";
import { checkOutIndex } from "./check-out-index.ts";
import {
  type CopyContext,
  canCopyPackages,
  copySymlink,
  copyUntrackedPath,
  writeFileVersion,
} from "./copy-files.ts";
import { createSandboxError } from "./errors.ts";
import { type ExecutionOptions, type ExecutionResult, executeTests } from "./execute.ts";
import { addGitHistory, commitFiles, removeGitHistory } from "./git-history.ts";
import { createGitTraceEnv, GitHistoryDetector, needsGitHistory } from "./git-history-detector.ts";
import { isPackageRoot, type LinkMonitor } from "./link-monitor.ts";

/**
 * A scan is deferred if the copy has more entries than this for each millisecond of the last run.
 */
const DEFERRED_SCAN = { minEntries: 500, entriesPerMs: 10 };

export interface ScratchExecutionOptions extends Omit<ExecutionOptions, "root"> {
  project: Tree;
  /**
   * No test is expected to fail, so failed tests are retried with git history in case they depend
   * on it.
   */
  retryWithGitHistory?: boolean;
}

export interface ScratchCopyOptions {
  checkout: Checkout;
  status: GitStatus;
  head: Tree;
  /** Globs of the ignored directories to symlink instead of copy. */
  share: string[];
  /** The store directory, whose untracked files are not copied. */
  store: string;
  linkMonitor: LinkMonitor;
  /** The paths that tests are known to write to, which are copied instead of linked. */
  writtenPaths: string[];
  /** Distinguishes concurrent copies, so that each has a stable path across commands. */
  slot?: number;
  /** The detector of another copy whose runs are compared with this copy's. */
  history?: GitHistoryDetector;
}

export class ScratchCopy {
  readonly root: string;
  /** The temp directory for tests. It is emptied before each run. */
  readonly tempDirectory: string;
  /** The directory for runner caches. It is kept between runs. */
  readonly cacheDirectory: string;
  readonly remove: () => void;
  readonly history: GitHistoryDetector;
  /** Set by a caller that repeats its runs if `consumeMissedChangeFlag` returns true. */
  mayDeferScans = false;
  #hasDeferredScan = false;
  #hasMissedChange = false;
  #lastCheckOutTime = 0;
  readonly #checkout: Checkout;
  readonly #copyContext: CopyContext;
  #tree: Tree;
  #changeDetector: ChangeDetector | undefined;

  private constructor({
    checkout,
    head,
    share,
    linkMonitor,
    writtenPaths,
    slot,
    history = new GitHistoryDetector(),
  }: ScratchCopyOptions) {
    this.history = history;
    linkMonitor.start();
    const isShared = createGlobListMatcher(share.map((glob) => glob.replace(/\/$/, "")));
    const { root } = checkout.repository;
    const { directory, release } = claimTempDirectory(
      `rgr-${computeSha256(root).slice(0, 8)}${slot ? `-${slot}` : ""}`,
    );
    this.remove = release;
    // A copy inside the checkout would resolve the checkout's packages.
    if (getPathWithin(root, directory) !== undefined)
      throw createSandboxError("temp-inside-project", { directory: path.dirname(directory) });
    this.root = path.join(directory, "copy", path.basename(root) || "project");
    this.tempDirectory = path.join(directory, "t");
    this.cacheDirectory = path.join(directory, "cache");
    this.#copyContext = {
      checkoutRoot: root,
      copyRoot: this.root,
      isShared,
      linkMonitor,
      writtenPaths: new Set(writtenPaths.flatMap(listAncestorDirectories)),
      shouldCopyPackages: false,
    };
    this.#checkout = checkout;
    this.#tree = head;
    for (const createdPath of [this.root, this.tempDirectory, this.cacheDirectory])
      fs.mkdirSync(createdPath, { recursive: true });
  }

  static async create(options: ScratchCopyOptions): Promise<ScratchCopy> {
    const scratch = new ScratchCopy(options);
    const { checkout, status, head } = options;
    const { git, root } = checkout.repository;
    checkout.readHiddenFilesFromGit();
    const [ignored, , remainingPaths] = await Promise.all([
      git.readOutputAsync(LIST_IGNORED_ARGS),
      options.history ?? scratch.history.scanTestFiles(git),
      checkOutIndex(checkout, head, scratch.root),
    ]);
    scratch.#writeFiles(
      [...status.changed.keys(), ...status.untracked, ...remainingPaths].filter(
        (file) => !file.endsWith("/"),
      ),
    );
    const untracked = [...splitNulSeparated(ignored), ...checkout.listInstalledPaths(status)].map(
      (entry) => entry.replace(/\/$/, ""),
    );
    scratch.#copyContext.shouldCopyPackages =
      options.writtenPaths.some((file) => listAncestorDirectories(file).some(isPackageRoot)) ||
      canCopyPackages(root, untracked);
    for (const file of untracked) {
      if (isInDirectory(options.store, file) || head.has(file)) continue;
      ensureParentDirectories(scratch.root, file);
      copyUntrackedPath(scratch.#copyContext, file);
    }
    return scratch;
  }

  /** Removals come first, because a file may replace a directory or vice versa. */
  #writeFiles(files: readonly string[]): void {
    const tree = this.#tree;
    for (const file of files.toSorted((a, b) => Number(tree.has(a)) - Number(tree.has(b)))) {
      const version = tree.get(file);
      writeFileVersion(this.root, file, version);
      if (version?.mode === "120000")
        copySymlink(this.#copyContext, file, version.read().toString());
      this.#changeDetector?.recordPath(file);
    }
  }

  /**
   * Reverts the files that were added or changed since `detector` saw them. Returns their paths.
   */
  removeLeftovers(detector = this.#changeDetector): string[] {
    if (!detector) return [];
    const { leftovers, missing } = detector.detectChanges();
    if (this.#hasDeferredScan) this.#hasMissedChange ||= missing.length > 0;
    this.#hasDeferredScan = false;
    for (const file of leftovers) removeTree(path.join(this.root, file));
    for (const file of missing) {
      if (detector.wasDirectory(file))
        fs.mkdirSync(path.join(this.root, file), { recursive: true });
      else if (this.#tree.has(file)) this.#writeFiles([file]);
      else copyUntrackedPath(this.#copyContext, file);
      detector.recordPath(file);
    }
    return [...leftovers, ...missing];
  }

  get env(): Env {
    return { TMPDIR: this.tempDirectory, TMP: this.tempDirectory, TEMP: this.tempDirectory };
  }

  /**
   * Runs `invocation` on `options.project`. If the run needs `.git`, it is repeated with git
   * history, which all later runs also get.
   */
  async executeTests(
    invocation: RunnerInvocation,
    files: string[] | undefined,
    options: ScratchExecutionOptions,
  ): Promise<ExecutionResult> {
    const { history, root, cacheDirectory, env } = this;
    const runFiles = (selectedFiles: typeof files, overrides?: Partial<ExecutionOptions>) =>
      executeTests(invocation, selectedFiles, {
        ...options,
        root,
        cacheDirectory,
        env,
        ...overrides,
      });
    const isFixedByHistory = async (run: ExecutionResult): Promise<boolean> => {
      const failedFiles = listFailures(run.report).map(({ file }) => file);
      if (!options.retryWithGitHistory || failedFiles.length === 0) return false;
      const { report } = await this.#runWithHistory(options.project, () =>
        runFiles([...new Set(failedFiles)], { coverageDirectory: undefined }),
      );
      return report !== undefined && listFailures(report).length < failedFiles.length;
    };
    if (!history.isEnabled) {
      const tracePath = createTempPath("git-trace");
      this.checkOutTree(options.project);
      const run = await runFiles(files, { env: { ...env, ...createGitTraceEnv(tracePath) } });
      if (needsGitHistory(run, tracePath) || (await isFixedByHistory(run))) history.enableHistory();
      removeTree(tracePath);
      if (!history.isEnabled) {
        history.recordRunWithoutHistory();
        return run;
      }
    }
    return this.#runWithHistory(options.project, () => runFiles(files));
  }

  async #runWithHistory<T>(tree: Tree, action: () => Promise<T>): Promise<T> {
    const { repository } = this.#checkout;
    this.checkOutTree(tree);
    addGitHistory(this.root, repository, path.join(this.cacheDirectory, "git-index"));
    commitFiles(
      this.root,
      tree,
      listPossiblyChangedPaths(this.#checkout.getCommitTree(repository.head), tree),
    );
    return action().finally(() => removeGitHistory(this.root));
  }

  /** Returns true, once, if a run may have seen a file that an earlier run changed in place. */
  consumeMissedChangeFlag(): boolean {
    if (this.#hasDeferredScan) this.removeLeftovers();
    const hasMissedChange = this.#hasMissedChange;
    this.#hasMissedChange = false;
    return hasMissedChange;
  }

  /** In a large tree, a scan takes longer than a short run. A later scan finds the same changes. */
  #canDeferScan(changedPaths: readonly string[]): boolean {
    const detector = this.#changeDetector;
    if (!detector || !this.mayDeferScans || this.#hasMissedChange) return false;
    const runMs = performance.now() - this.#lastCheckOutTime;
    return (
      detector.entryCount >
        Math.max(DEFERRED_SCAN.minEntries, DEFERRED_SCAN.entriesPerMs * runMs) &&
      !detector.hasChangedDirectory() &&
      !changedPaths.some(detector.hasChanged)
    );
  }

  /** Makes the copy contain exactly `tree`, with no file left by an earlier run. */
  checkOutTree(tree: Tree): void {
    const changedPaths = listPossiblyChangedPaths(this.#tree, tree);
    if (this.#canDeferScan(changedPaths)) this.#hasDeferredScan = true;
    else this.removeLeftovers();
    this.#changeDetector ??= new ChangeDetector(this.root);
    for (const directory of [this.tempDirectory, path.dirname(this.root)]) {
      for (const leftover of fs.readdirSync(directory).map((name) => path.join(directory, name)))
        if (leftover !== this.root) removeTree(leftover);
    }
    this.#tree = tree;
    this.#writeFiles(changedPaths);
    this.#lastCheckOutTime = performance.now();
  }
}
