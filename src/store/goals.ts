// The committed part of the store: receipts and snapshots, in one directory per goal.
import { removeTree } from "../system/cleanup.ts";
import {
  computeSha256,
  type FileMode,
  type FileVersion,
  LazyFileVersion,
  normalizeLineEndings,
} from "../system/file-version.ts";
import type { StoreDirectory } from "./directory.ts";
import { createStoreError } from "./errors.ts";
import {
  GOALS_DIRECTORY,
  getSnapshotPath,
  parseReceiptPath,
  UNFINISHED_GOALS_PATH,
} from "./layout.ts";
import {
  type Cycle,
  cycleSchema,
  type ReceiptLocation,
  type Waiver,
  waiverSchema,
} from "./receipts.ts";

// Disables git's content conversions, so that a snapshot is checked out byte for byte.
const GITATTRIBUTES =
  "snapshots/* -text -filter -ident -working-tree-encoding -diff linguist-generated\n";

export interface Receipts {
  /** Oldest first. */
  cycles: Cycle[];
  waivers: Waiver[];
}

export type ReceiptPaths = Record<keyof Receipts, string[]>;

export const getSnapshotHashes = (cycle: Cycle): string[] =>
  [cycle.red, ...cycle.revisions]
    .flatMap(({ tree, frozen }) => [...tree.files, ...frozen])
    .map((file) => file.sha256);

const getSnapshotPaths = (cycle: Cycle): string[] =>
  getSnapshotHashes(cycle).map((hash) => getSnapshotPath(cycle.goal, hash));

export class GoalStore {
  readonly #store: StoreDirectory;
  readonly #unfinishedGoals = new Set<string>();
  readonly #snapshots = new Map<string, FileVersion>();
  /** New snapshots that no saved receipt references yet. */
  readonly #unreferencedSnapshots = new Set<string>();

  constructor(store: StoreDirectory) {
    this.#store = store;
  }

  /** Cleans up after any interrupted writer, and returns the function that releases the lock. */
  async acquireWriteLock(timeoutSeconds: number, onWait: () => void): Promise<() => void> {
    const release = await this.#store.acquireLock(timeoutSeconds, onWait);
    try {
      this.cleanUpUnfinishedGoals();
    } catch (error) {
      release();
      throw error;
    }
    return release;
  }

  #listPaths(directory: string): string[] {
    return this.#store.listEntries(directory).map((entry) => `${directory}/${entry.name}`);
  }

  listGoalIds(): string[] {
    return this.#store
      .listEntries(GOALS_DIRECTORY)
      .flatMap((entry) => (entry.isFile() ? [] : entry.name));
  }

  /** Returns the path of every receipt, without reading or validating it. */
  listReceiptPaths(): string[] {
    return this.listGoalIds()
      .flatMap((name) => this.#listPaths(`${GOALS_DIRECTORY}/${name}`))
      .filter(parseReceiptPath);
  }

  /** Returns the receipt paths of `goal`, with cycles sorted by id. */
  listGoalReceipts(goal: string): ReceiptPaths {
    const receipts = this.#listPaths(`${GOALS_DIRECTORY}/${goal}`).flatMap((file) => {
      const label = parseReceiptPath(file)?.label;
      return label ? [{ file, id: Number(label) }] : [];
    });
    const cycles = receipts.filter(({ id }) => id >= 0).sort((a, b) => a.id - b.id);
    return {
      cycles: cycles.map(({ file }) => file),
      waivers: receipts.filter(({ id }) => Number.isNaN(id)).map(({ file }) => file),
    };
  }

  readReceipts(paths: string[]): Receipts {
    const cycles: Cycle[] = [];
    const waivers: Waiver[] = [];
    for (const file of paths) {
      const { goal = "", label = "" } = parseReceiptPath(file) ?? {};
      if (label === "waiver") {
        const waiver = this.#store.readJson(file, waiverSchema);
        if (waiver) waivers.push({ ...waiver, goal, path: file });
      } else {
        const cycle = this.#store.readJson(file, cycleSchema);
        if (cycle) cycles.push({ ...cycle, goal, path: file, id: label });
      }
    }
    cycles.sort((a, b) => Date.parse(a.red.at) - Date.parse(b.red.at));
    waivers.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    return { cycles, waivers };
  }

  #findReferencedSnapshots(receiptPaths: string[]): Set<string> {
    return new Set(this.readReceipts(receiptPaths).cycles.flatMap(getSnapshotPaths));
  }

  saveReceipt(entry: Cycle | Waiver): void {
    const { goal, path: file, id: _, ...receipt }: ReceiptLocation & { id?: string } = entry;
    const attributesPath = `${GOALS_DIRECTORY}/${goal}/.gitattributes`;
    if (!this.#store.hasFile(attributesPath)) {
      this.#markUnfinished(goal);
      this.#store.writeFile(attributesPath, GITATTRIBUTES);
    }
    this.#store.writeJson(file, receipt);
    if ("red" in entry)
      for (const snapshot of getSnapshotPaths(entry)) this.#unreferencedSnapshots.delete(snapshot);
    if (this.#unfinishedGoals.size > 0 && this.#unreferencedSnapshots.size === 0)
      this.#clearUnfinished();
  }

  /** Stores `bytes` as a snapshot of `goal` and returns their SHA-256. */
  saveSnapshot(goal: string, bytes: Buffer): string {
    const hash = computeSha256(bytes);
    const file = getSnapshotPath(goal, hash);
    if (!this.#store.hasFile(file)) {
      this.#markUnfinished(goal);
      this.#unreferencedSnapshots.add(file);
      this.#store.writeFile(file, bytes);
    }
    return hash;
  }

  /** Cached, because later receipts reference most of the same snapshots. */
  getSnapshot(goal: string, hash: string, mode: FileMode = "100644"): FileVersion {
    const file = getSnapshotPath(goal, hash);
    const loadSnapshot = (): Buffer => {
      const bytes = this.#store.readFile(file);
      if (bytes && computeSha256(bytes) === hash) return bytes;
      throw createStoreError("damaged-store", {
        path: file,
        problem: bytes ? "its content does not match its hash" : "it is missing",
      });
    };
    return this.#snapshots.getOrInsertComputed(
      mode + file,
      () => new LazyFileVersion(mode, hash, file, loadSnapshot),
    );
  }

  /**
   * Returns a predicate for whether a file named like a store file is valid: a receipt, a
   * referenced snapshot, or `.gitattributes`.
   */
  createFileValidator(): (file: string) => boolean {
    let referencedPaths: Set<string> | undefined;
    return (file) => {
      const bytes = this.#store.readFile(file);
      if (!bytes) return false;
      // Reading a damaged receipt throws.
      if (parseReceiptPath(file)) return Object.values(this.readReceipts([file])).flat().length > 0;
      if (file.endsWith(".gitattributes"))
        return normalizeLineEndings(bytes).toString() === GITATTRIBUTES;
      referencedPaths ??= this.#findReferencedSnapshots(this.listReceiptPaths());
      return referencedPaths.has(file) && file.endsWith(computeSha256(bytes));
    };
  }

  /**
   * Removes the receipts at `paths`, and the snapshots that no remaining receipt of their goals
   * references.
   */
  removeReceipts(paths: string[]): void {
    const pathsToRemove = new Set(paths).intersection(new Set(this.listReceiptPaths()));
    for (const file of pathsToRemove) this.#markUnfinished(parseReceiptPath(file)?.goal ?? "");
    for (const file of pathsToRemove) this.#store.removeFile(file);
    this.cleanUpUnfinishedGoals();
  }

  /**
   * Records that `goal` is about to contain unreferenced snapshots, which an IntentLock would
   * refuse if they remained.
   */
  #markUnfinished(goal: string): void {
    if (!this.#unfinishedGoals.has(goal))
      this.#store.appendLine(UNFINISHED_GOALS_PATH, `${goal}\n`);
    this.#unfinishedGoals.add(goal);
  }

  #clearUnfinished(): void {
    if (this.#store.hasFile(UNFINISHED_GOALS_PATH)) this.#store.removeFile(UNFINISHED_GOALS_PATH);
    this.#unfinishedGoals.clear();
    this.#unreferencedSnapshots.clear();
  }

  /**
   * Removes unreferenced snapshots from each goal that this or an earlier process marked as
   * unfinished.
   */
  cleanUpUnfinishedGoals(): void {
    const unfinishedGoals = this.#store.readFile(UNFINISHED_GOALS_PATH)?.toString().split(/\r?\n/);
    if (!unfinishedGoals) return;
    for (const goal of this.listGoalIds().filter((name) => unfinishedGoals.includes(name))) {
      const directory = `${GOALS_DIRECTORY}/${goal}`;
      const receiptPaths = this.#listPaths(directory).filter(parseReceiptPath);
      const referencedPaths = this.#findReferencedSnapshots(receiptPaths);
      for (const file of this.#listPaths(`${directory}/snapshots`))
        if (!referencedPaths.has(file)) this.#store.removeFile(file);
      if (receiptPaths.length === 0) removeTree(this.#store.resolvePath(directory));
    }
    this.#clearUnfinished();
  }
}
