// An agent's proposed edits, and all writes of `rgr pair` to the user's files.
import fs from "node:fs";
import path from "node:path";
import { findPathError } from "../agents/file-edits.ts";
import type { ResolvedReply } from "../agents/turn.ts";
import type { ChangeDetector } from "../sandbox/change-detector.ts";
import { writeFileVersion } from "../sandbox/copy-files.ts";
import { StoreDirectory } from "../store/directory.ts";
import { STORE_DIRECTORY } from "../store/layout.ts";
import { LocalState } from "../store/local-state.ts";
import { lstat, tryIgnoringErrors, writeAtomically } from "../system/files.ts";
import type { AgentContext } from "./agent-context.ts";
import { PAIR_LOG } from "./messages.ts";
import type { FileWrite } from "./state-store.ts";
import type { DisplayFile } from "./ui/pages.ts";

export interface Draft extends ResolvedReply {
  /** The state of the project's files at the time of the request. */
  changeDetector: ChangeDetector;
}

export const readFileBytes = (root: string, file: string): Buffer | undefined =>
  lstat(path.join(root, file))?.isFile() ? fs.readFileSync(path.join(root, file)) : undefined;

export const readProjectFile = (root: string, file: string): string | undefined =>
  readFileBytes(root, file)?.toString();

export const getDraftFiles = ({ texts, changeDetector }: Draft): DisplayFile[] =>
  [...texts].map(([file, text]) => ({
    path: file,
    text,
    isOverwrite: changeDetector.wasRecorded(file),
  }));

/** Returns the files of `draft` that were modified after it was requested, and logs them. */
export function reportConcurrentEdits(
  { ui }: AgentContext,
  { texts, changeDetector }: Draft,
): string[] {
  const edited = [...texts.keys()].filter((file) => changeDetector.hasChanged(file));
  if (edited.length > 0) ui.appendLog(PAIR_LOG.formatConcurrentEdit(edited));
  return edited;
}

/**
 * Writes atomically: the file may contain uncommitted work, and a partial stub would look like a
 * user edit.
 */
function replaceFile(root: string, file: string, text: string): void {
  const absolutePath = path.join(root, file);
  const mode = lstat(absolutePath)?.mode;
  fs.mkdirSync(path.dirname(absolutePath), { recursive: true });
  const writeViaRename = (): void =>
    writeAtomically(absolutePath, text, path.join(root, STORE_DIRECTORY), mode);
  // A rename from the store fails if the target is on a separate mount.
  if (!tryIgnoringErrors(["EXDEV", "EBUSY", "ENOENT"], writeViaRename))
    fs.writeFileSync(absolutePath, text);
  else if (mode !== undefined) fs.chmodSync(absolutePath, mode);
}

/** Preserves each file's line endings. */
export function writeDraft(root: string, { texts }: Draft): FileWrite[] {
  const written = [...texts].map(([file, text]) => {
    const before = readProjectFile(root, file);
    return {
      path: file,
      before,
      after: before?.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text,
    };
  });
  for (const file of written) replaceFile(root, file.path, file.after);
  return written;
}

export const preservesAllLines = (before: string, after: string): boolean =>
  before.split(/\r?\n/).every((line) => after.includes(line));

/** Writes `draft`, and first copies to the evidence directory each file that would lose lines. */
export function writeDraftWithBackup({ root, ui }: AgentContext, draft: Draft): FileWrite[] {
  const backupDirectory = `replaced-${Date.now()}`;
  for (const [file, text] of draft.texts) {
    const before = readProjectFile(root, file);
    if (before === undefined || preservesAllLines(before, text)) continue;
    const backupPath = new LocalState(new StoreDirectory(root)).saveEvidence(
      `${backupDirectory}/${file}.kept`,
      before,
    );
    ui.appendLog(PAIR_LOG.formatBackup(file, backupPath));
  }
  return writeDraft(root, draft);
}

/** Reverts the files in `written` that have not been edited since. Returns their paths. */
export function revertWrites(root: string, written: FileWrite[]): string[] {
  const normalizeNewlines = (text?: string) => text?.replaceAll("\r\n", "\n");
  const unmodified = written.filter(
    (file) =>
      !findPathError(root, file.path) &&
      normalizeNewlines(readProjectFile(root, file.path)) === normalizeNewlines(file.after),
  );
  for (const { path: file, before } of unmodified) {
    if (before === undefined) writeFileVersion(root, file, undefined);
    else replaceFile(root, file, before);
  }
  return unmodified.map((file) => file.path);
}
