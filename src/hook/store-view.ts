// Reads the state of the active goal from the store alone. It does not run git, so it supports
// warnings but never a verdict.

import { SINGLE_SIDE_CODE_PATTERN } from "../languages/other-languages.ts";
import { StoreDirectory } from "../store/directory.ts";
import { GoalStore, type ReceiptPaths } from "../store/goals.ts";
import { deriveGoalId, getSnapshotPath } from "../store/layout.ts";
import { LocalState } from "../store/local-state.ts";
import { type Cycle, getCurrentContract, isCycleOpen } from "../store/receipts.ts";
import { normalizeLineEndings } from "../system/file-version.ts";
import { createDiskTree, hasOnlyCommitsSince, readCurrentBranch } from "./disk.ts";

const MAX_GOALS_TO_SEARCH = 20;

export class StoreView {
  readonly root: string;
  readonly store: StoreDirectory;
  readonly local: LocalState;
  /** Undefined if no goal is active on this branch. */
  readonly goal: string | undefined;
  readonly #goals: GoalStore;
  readonly #receiptsByGoal = new Map<string, ReceiptPaths>();
  readonly #cyclesByPath = new Map<string, Cycle | undefined>();

  private constructor(store: StoreDirectory) {
    this.root = store.root;
    this.store = store;
    this.local = new LocalState(store);
    this.#goals = new GoalStore(store);
    const branch = readCurrentBranch(this.root);
    this.goal =
      this.local.getActiveGoal(branch) ??
      this.#listCandidateGoals(branch).find((goal) => this.findOpenCycle(goal));
  }

  /** Returns undefined if `root` is undefined or has no store. */
  static open(root: string | undefined): StoreView | undefined {
    const store = root === undefined ? undefined : new StoreDirectory(root);
    return store?.exists ? new StoreView(store) : undefined;
  }

  /** An open Red carries over to a new branch or a clone, where its goal was never activated. */
  #listCandidateGoals(branch: string | undefined): string[] {
    const lastGoal = this.local.manifest.goals.at(-1)?.id;
    const goalIds = lastGoal === undefined ? this.#goals.listGoalIds() : [lastGoal];
    return [deriveGoalId(branch), ...(goalIds.length <= MAX_GOALS_TO_SEARCH ? goalIds : [])];
  }

  #getReceipts(goal: string | undefined): ReceiptPaths {
    if (goal === undefined) return { cycles: [], waivers: [] };
    return this.#receiptsByGoal.getOrInsertComputed(goal, () => this.#goals.listGoalReceipts(goal));
  }

  /** Yields the cycles that are not superseded, newest first. Receipts are read lazily. */
  *iterateActiveCycles(goal = this.goal): Generator<Cycle, undefined> {
    for (const path of this.#getReceipts(goal).cycles.toReversed()) {
      const cycle = this.#cyclesByPath.getOrInsertComputed(
        path,
        () => this.#goals.readReceipts([path]).cycles[0],
      );
      if (cycle && !cycle.superseded) yield cycle;
    }
  }

  findOpenCycle(goal = this.goal): Cycle | undefined {
    const newest = this.iterateActiveCycles(goal).next().value;
    return newest && isCycleOpen(newest) ? newest : undefined;
  }

  hasWaiver(): boolean {
    return this.#goals.readReceipts(this.#getReceipts(this.goal).waivers).waivers.length > 0;
  }

  /** Returns true if a goal is active, and no cycle, waiver or refactor permits a source change. */
  requiresTestFirst(): boolean {
    return (
      this.goal !== undefined &&
      !this.iterateActiveCycles().next().value &&
      !this.hasWaiver() &&
      this.local.getRefactoringGoal() !== this.goal
    );
  }

  /**
   * After a merge, rebase or branch switch, `cycle` may already be on the base, and the base may
   * have changed its frozen files.
   */
  hasOnlyCommitsSince(cycle: Cycle): boolean {
    const { at, tree } = getCurrentContract(cycle);
    return hasOnlyCommitsSince(this.root, at, tree.base);
  }

  /**
   * Returns the frozen files of `cycles` that differ from their snapshots. `isCertain` is true if
   * only an edit can explain the difference.
   */
  findChangedFrozenFiles(cycles: Cycle[]): { paths: string[]; isCertain: boolean } {
    const sortedCycles = cycles.toSorted(
      (a, b) => Date.parse(getCurrentContract(a).at) - Date.parse(getCurrentContract(b).at),
    );
    const frozen = new Map(
      sortedCycles.flatMap((cycle) =>
        getCurrentContract(cycle).frozen.map(({ path, sha256 }) => [path, sha256]),
      ),
    );
    const tree = createDiskTree(this.root, "");
    const paths = [...frozen.keys()].filter((path) => {
      const current = tree.get(path)?.read();
      const snapshot = this.store.readFile(
        getSnapshotPath(this.goal ?? "", frozen.get(path) ?? ""),
      );
      return (
        !current ||
        !snapshot ||
        !normalizeLineEndings(current).equals(normalizeLineEndings(snapshot))
      );
    });
    const newest = sortedCycles.at(-1);
    const isCertain =
      !newest ||
      paths.length === 0 ||
      (paths.every((path) => isFrozenCodeFile(newest, path)) && this.hasOnlyCommitsSince(newest));
    return { paths, isCertain };
  }
}

export const isInFrozenList = (cycle: Cycle, path: string): boolean =>
  getCurrentContract(cycle).frozen.some((file) => file.path === path);

export const isFrozenCodeFile = (cycle: Cycle, path: string): boolean =>
  SINGLE_SIDE_CODE_PATTERN.test(path) && isInFrozenList(cycle, path);
