// The uncommitted part of the store: the manifest, the journal and the evidence files.
import fs from "node:fs";
import path from "node:path";
import {
  appendLine,
  decodeUtf8,
  listParentDirectories,
  lstat,
  readHeadAndTail,
} from "../system/files.ts";
import {
  createArraySchema,
  createEnumSchema,
  createObjectSchema,
  createStringSchema,
  type InferSchema,
  makeOptional,
  stringSchema,
} from "../system/schema.ts";
import type { StoreDirectory } from "./directory.ts";
import {
  deriveGoalId,
  EVIDENCE_DIRECTORY,
  INTENT_LOCK_COPY_PATH,
  JOURNAL_PATH,
  MANIFEST_PATH,
  STORE_FORMAT_VERSION,
} from "./layout.ts";

const LOG_BYTES_AT_EACH_END = 512 * 1024;

/** The evidence file that names the goal for which `rgr refactor` last ran. */
const REFACTORING_GOAL_FILE = "refactoring-goal";
const CHECKPOINT_COMMIT_FILE = "checkpoint-commit";
const PROVEN_REFACTOR_FILE = "proven-refactor";

const manifestSchema = createObjectSchema({
  version: createEnumSchema([STORE_FORMAT_VERSION]),
  /** The active goal of each branch; "" denotes a detached HEAD. */
  goals: createArraySchema(
    createObjectSchema({
      branch: stringSchema,
      id: createStringSchema("a goal id", (id) => deriveGoalId(id) === id),
    }),
  ),
  ledger: makeOptional(stringSchema),
  /** The directory of the last Red's runner, if its command used an absolute path. */
  programFolder: makeOptional(stringSchema),
  /**
   * Uncommitted source files as of the last Green or Refactor. An entry without `sha256` is a
   * deleted file.
   */
  settled: createArraySchema(
    createObjectSchema({ path: stringSchema, sha256: makeOptional(stringSchema) }),
  ),
});

export type Manifest = InferSchema<typeof manifestSchema>;

export class LocalState {
  readonly #store: StoreDirectory;
  #manifest: Manifest | undefined;

  constructor(store: StoreDirectory) {
    this.#store = store;
  }

  get manifest(): Manifest {
    this.#manifest ??= this.#store.readJson(MANIFEST_PATH, manifestSchema);
    return (
      this.#manifest ??
      manifestSchema({ version: STORE_FORMAT_VERSION, goals: [], settled: [] }, "")
    );
  }

  updateManifest(change: Partial<Manifest>): void {
    const after = { ...this.manifest, ...change };
    if (JSON.stringify(this.#manifest) === JSON.stringify(after)) return;
    this.#manifest = after;
    this.#store.writeJson(MANIFEST_PATH, after);
  }

  getActiveGoal(branch = ""): string | undefined {
    return this.manifest.goals.find((goal) => goal.branch === branch)?.id;
  }

  setActiveGoal(id: string, branch = ""): void {
    this.updateManifest({
      goals: [...this.manifest.goals.filter((goal) => goal.branch !== branch), { branch, id }],
    });
  }

  /** The hook allows source edits with no Red for this goal. */
  setRefactoringGoal(goal: string): void {
    this.saveEvidence(REFACTORING_GOAL_FILE, goal);
  }

  getRefactoringGoal(): string | undefined {
    return this.#store.readFile(`${EVIDENCE_DIRECTORY}/${REFACTORING_GOAL_FILE}`)?.toString();
  }

  /** `sourceHash` identifies the changed source. Only `rgr status` reads it, never a verdict. */
  setProvenRefactor(sourceHash: string): void {
    this.saveEvidence(PROVEN_REFACTOR_FILE, sourceHash);
  }

  hasProvenRefactor(sourceHash: string): boolean {
    return (
      this.#store.readFile(`${EVIDENCE_DIRECTORY}/${PROVEN_REFACTOR_FILE}`)?.toString() ===
      sourceHash
    );
  }

  /** `commit` is HEAD at the last checkpoint, and `cycleId` is the branch's last cycle then. */
  setCheckpointCommit(commit: string, cycleId: string): void {
    this.saveEvidence(CHECKPOINT_COMMIT_FILE, `${commit} ${cycleId}`);
  }

  getCheckpointCommit(cycleId: string): string | undefined {
    const text = this.#store
      .readFile(`${EVIDENCE_DIRECTORY}/${CHECKPOINT_COMMIT_FILE}`)
      ?.toString();
    const [, commit, recordedId] = /^([0-9a-f]{40,64}) (.*)$/.exec(text ?? "") ?? [];
    return recordedId === cycleId ? commit : undefined;
  }

  readIntentLockCopy(): string | undefined {
    const bytes = this.#store.readFile(INTENT_LOCK_COPY_PATH);
    return bytes && decodeUtf8(bytes);
  }

  /** Appends `event` to the journal, and to `ledger` if defined. */
  appendJournalEvent(event: object, ledger: string | undefined): void {
    const line = `${JSON.stringify({ at: new Date().toISOString(), ...event })}\n`;
    this.#store.appendLine(JOURNAL_PATH, line);
    if (ledger !== undefined) this.#appendToLedger(ledger, line);
  }

  #appendToLedger(ledger: string, line: string): void {
    const file = path.resolve(this.#store.root, ledger);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    appendLine(file, line);
  }

  /**
   * Writes to `ledger` first, so that an unwritable path fails here instead of in every later
   * command.
   */
  setLedger(ledger: string): void {
    this.#appendToLedger(ledger, "");
    this.updateManifest({ ledger });
  }

  /** Returns the path of the evidence file, relative to the project root. */
  saveEvidence(name: string, content: string | Buffer): string {
    const file = `${EVIDENCE_DIRECTORY}/${name}`;
    this.#store.writeFile(file, content);
    return file;
  }

  /**
   * Moves `file`, or a non-directory at one of its parent paths, to the evidence directory. The
   * `.kept` suffix hides a test file from runners. Returns false if there is nothing to move.
   */
  moveToEvidence(file: string, directory: string): boolean {
    const { root } = this.#store;
    const blockingPath =
      listParentDirectories(file).findLast(
        (parent) => lstat(path.join(root, parent))?.isDirectory() === false,
      ) ?? file;
    if (!lstat(path.join(root, blockingPath))) return false;
    const backupPath = this.#store.resolvePath(
      this.saveEvidence(`${directory}/${blockingPath}.kept`, ""),
    );
    fs.unlinkSync(backupPath);
    fs.renameSync(path.join(root, blockingPath), backupPath);
    return true;
  }

  saveLog(name: string, logPath: string): string {
    return this.saveEvidence(`${name}.log`, readHeadAndTail(logPath, LOG_BYTES_AT_EACH_END));
  }
}
