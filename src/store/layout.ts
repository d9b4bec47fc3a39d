// Paths inside `.rgr/`, and validation of goal ids and store file names.
import { createStoreError } from "./errors.ts";

export const STORE_DIRECTORY = ".rgr";
export const GOALS_DIRECTORY = ".rgr/goals";
export const EVIDENCE_DIRECTORY = ".rgr/evidence";
export const GAP_BRIEFS_DIRECTORY = ".rgr/gaps";
export const GITIGNORE_PATH = ".rgr/.gitignore";
export const MANIFEST_PATH = ".rgr/manifest.json";
export const JOURNAL_PATH = ".rgr/events.jsonl";
export const RUN_STATE_PATH = ".rgr/run.json";
export const PROGRESS_NOTES_PATH = ".rgr/progress.md";
export const LESSONS_PATH = ".rgr/lessons.md";
export const RUN_LOCK_PATH = ".rgr/run-lock";
export const PAIR_STATE_PATH = ".rgr/pair.json";
export const PAIR_HISTORY_PATH = ".rgr/history.jsonl";
export const POLICY_PATH = ".rgr/config.json";
export const BOUNDARY_PATH = ".rgr/BOUNDARY.md";
export const INTENT_LOCK_COPY_PATH = ".rgr/intent-lock.json";
export const UNFINISHED_GOALS_PATH = ".rgr/unfinished";
export const WRITTEN_PATHS_PATH = ".rgr/written-paths";
export const WRITE_LOCK_PATH = ".rgr/lock";
export const STORE_FORMAT_VERSION = 1;

const RECEIPT_PATTERN = /^\.rgr\/goals\/([^/]+)\/(\d{3,}|waiver)-[0-9a-f]{8}\.json$/;
const AUXILIARY_FILE_PATTERN = /^\.rgr\/goals\/([^/]+)\/(\.gitattributes|snapshots\/[0-9a-f]{64})$/;
/** Fast path: most ids are ASCII, and the Unicode pattern takes a millisecond to compile. */
const ASCII_GOAL_ID = /^[a-z\d][\w.-]{0,99}$/i;

const isGoalId = (id = ""): boolean =>
  ASCII_GOAL_ID.test(id) || (id !== "" && /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u.test(id));

/** The random suffix prevents two branches with the same goal id from writing the same file. */
export function createReceiptPath(goal: string, label: string): string {
  const random = Math.floor(Math.random() * 2 ** 32).toString(16);
  return `${GOALS_DIRECTORY}/${goal}/${label}-${random.padStart(8, "0")}.json`;
}

export const getSnapshotPath = (goal: string, sha256: string): string =>
  `${GOALS_DIRECTORY}/${goal}/snapshots/${sha256}`;

/**
 * Returns the goal and the label (a cycle id or "waiver"), or undefined if `path` is not a receipt.
 */
export function parseReceiptPath(path: string): { goal: string; label: string } | undefined {
  const [, goal, label] = RECEIPT_PATTERN.exec(path) ?? [];
  return goal && label && isGoalId(goal) ? { goal, label } : undefined;
}

/** Only these files are exempt from the gate's checks; other files under `.rgr/` are not. */
export const isStoreFile = (path: string): boolean =>
  path.startsWith(GOALS_DIRECTORY) &&
  isGoalId((RECEIPT_PATTERN.exec(path) ?? AUXILIARY_FILE_PATTERN.exec(path))?.[1]);

/**
 * Whether only rgr commands may write `path`: the receipts, and the local state that the hook
 * reads.
 */
export const isProtectedStorePath = (path: string): boolean =>
  `${path}/`.startsWith(`${GOALS_DIRECTORY}/`) ||
  [MANIFEST_PATH, JOURNAL_PATH, INTENT_LOCK_COPY_PATH, GITIGNORE_PATH].includes(path);

export function deriveGoalId(branch: string | undefined): string {
  const asciiId = branch?.replace(/\/+/g, "-") ?? "";
  if (ASCII_GOAL_ID.test(asciiId)) return asciiId;
  const id = (branch ?? "").replace(/[^\p{L}\p{N}_.-]+/gu, "-").replace(/^[_.-]+/, "");
  return id.slice(0, 100) || "goal";
}

export function parseGoalId(id: string): string {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_./-]{0,99}$/u.test(id) || id.includes(".."))
    throw createStoreError("bad-goal-id", { id });
  return deriveGoalId(id);
}
