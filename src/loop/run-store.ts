// The loop's files under `.rgr/`: the current task, and the progress notes and lessons for later
// prompts.
import fs from "node:fs";
import path from "node:path";
import { StoreDirectory } from "../store/directory.ts";
import {
  INTENT_LOCK_COPY_PATH,
  JOURNAL_PATH,
  LESSONS_PATH,
  MANIFEST_PATH,
  PROGRESS_NOTES_PATH,
  RUN_LOCK_PATH,
  RUN_STATE_PATH,
  STORE_DIRECTORY,
  STORE_FORMAT_VERSION,
} from "../store/layout.ts";
import { removeTree } from "../system/cleanup.ts";
import { lstat } from "../system/files.ts";
import {
  booleanSchema,
  createEnumSchema,
  createObjectSchema,
  createSchema,
  createStringSchema,
  type InferSchema,
  makeOptional,
  stringSchema,
} from "../system/schema.ts";

const MAX_PROMPT_LINES = 30;
const PROTECTED_FILES = [
  MANIFEST_PATH,
  JOURNAL_PATH,
  INTENT_LOCK_COPY_PATH,
  RUN_STATE_PATH,
  PROGRESS_NOTES_PATH,
  LESSONS_PATH,
  `${STORE_DIRECTORY}/.gitignore`,
];

const commitIdSchema = createStringSchema("a commit id", (value) => /^[0-9a-f]+$/.test(value));
const runStateSchema = createObjectSchema({
  version: createEnumSchema([STORE_FORMAT_VERSION]),
  id: stringSchema,
  task: stringSchema,
  branch: stringSchema,
  /** The commit before the task's first turn. */
  start: commitIdSchema,
  /** The commit before all changes on this branch that have not passed the mutation gate. */
  unmeasured: commitIdSchema,
  /** The loop made every commit after `own`, up to `head`. */
  own: commitIdSchema,
  head: commitIdSchema,
  /** `inTurn` and `agentPid` remain set if the run is killed. */
  inTurn: booleanSchema,
  agentPid: makeOptional(
    createSchema<number>("a process id", (value) => Number.isInteger(value) && Number(value) > 1),
  ),
  /** True once the commits left by a killed run have been reported to the user. */
  isExplained: makeOptional(booleanSchema),
  /**
   * True if the task was proven at `head`. The run may have been killed before it reported that.
   */
  isProven: makeOptional(booleanSchema),
});
export type RunState = Omit<InferSchema<typeof runStateSchema>, "version">;

const formatNote = (text: string): string => `- ${text.replace(/\s+/g, " ").slice(0, 300)}`;

export class RunStore {
  readonly root: string;
  #unlock: (() => void) | undefined;

  constructor(root: string) {
    this.root = root;
  }

  /**
   * Returns a new instance each time, since an agent may have removed the directories that the last
   * one checked.
   */
  get store(): StoreDirectory {
    return new StoreDirectory(this.root);
  }

  /** Locks out concurrent runs. Reacquires the lock if an agent removed it. */
  async acquireLock(): Promise<void> {
    if (this.#unlock && lstat(path.join(this.root, RUN_LOCK_PATH))) return;
    this.releaseLock();
    this.#unlock = await this.store.acquireLock(0, () => {}, RUN_LOCK_PATH);
  }

  releaseLock(): void {
    this.#unlock?.();
    this.#unlock = undefined;
  }

  readState(): RunState | undefined {
    return this.store.readJson(RUN_STATE_PATH, runStateSchema);
  }

  saveState(state: RunState | undefined): void {
    if (state) this.store.writeJson(RUN_STATE_PATH, { ...state, version: STORE_FORMAT_VERSION });
    else removeTree(this.store.resolvePath(RUN_STATE_PATH));
  }

  #readLines(file: string): string[] {
    return String(this.store.readFile(file) ?? "")
      .split(/\r?\n/)
      .filter((line) => line.trim() !== "");
  }

  readProgress = (): string[] => this.#readLines(PROGRESS_NOTES_PATH).slice(-MAX_PROMPT_LINES);
  readLessons = (): string[] => this.#readLines(LESSONS_PATH).slice(-MAX_PROMPT_LINES);

  appendProgress(note: string): void {
    this.store.appendLine(PROGRESS_NOTES_PATH, `${formatNote(note)}\n`);
  }

  appendLesson(lesson: string): void {
    const line = formatNote(lesson);
    if (!this.#readLines(LESSONS_PATH).includes(line))
      this.store.appendLine(LESSONS_PATH, `${line}\n`);
  }

  /** Returns the last 4,000 characters of the log `file`, or "" if it does not exist. */
  readLogTail(file: string | undefined): string {
    return String((file && this.store.readFile(file)) ?? "").slice(-4000);
  }

  /** Returns a function that restores the store's local files to their current content. */
  snapshotLocalFiles(): () => void {
    const backups = PROTECTED_FILES.map((file) => [file, this.store.readFile(file)] as const);
    return () => {
      if (lstat(path.join(this.root, STORE_DIRECTORY))?.isDirectory() === false)
        fs.unlinkSync(path.join(this.root, STORE_DIRECTORY));
      for (const [file, bytes] of backups) {
        const isFile = lstat(path.join(this.root, file))?.isFile();
        if (!bytes || !isFile) removeTree(path.join(this.root, file));
        if (bytes && !this.store.readFile(file)?.equals(bytes)) this.store.writeFile(file, bytes);
      }
    };
  }
}
