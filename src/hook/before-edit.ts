// Checks each file of a tool edit against the project that contains it, which may differ from the
// agent's working directory.
import fs from "node:fs";
import path from "node:path";
import { Git } from "../git/git.ts";
import { isProtectedStorePath, STORE_DIRECTORY } from "../store/layout.ts";
import { getPathWithin, lstat } from "../system/files.ts";
import { isCycleStillOpen } from "./confirm-status.ts";
import { findRepositoryRoot, resolveParentSymlinks, resolveWriteTarget } from "./disk.ts";
import type { PendingEdit, ToolEdit } from "./edit.ts";
import { isFreezeViolation, isGitIgnored, isTestFirstViolation } from "./edit-checks.ts";
import { DENIAL_MESSAGES } from "./messages.ts";
import { StoreView } from "./store-view.ts";

/**
 * Returns the paths that the edit may affect. A host may resolve `..` before or after following
 * symlinks. A write affects a symlink's target; a deletion affects the symlink.
 */
function resolveEditPaths({ file, isDeletion }: ToolEdit, cwd: string): Set<string> {
  const paths = [path.resolve(cwd, file)];
  if (file.includes("..")) paths.push(path.isAbsolute(file) ? file : `${cwd}/${file}`);
  const resolvePath = isDeletion ? resolveParentSymlinks : resolveWriteTarget;
  return new Set(paths.map((candidate) => resolvePath(candidate)));
}

function createEdit({ movedFrom, apply }: ToolEdit, file: string, cwd: string): PendingEdit {
  const sourcePath = movedFrom && path.resolve(cwd, movedFrom);
  return {
    path: file,
    apply: (before) =>
      apply(sourcePath && fs.existsSync(sourcePath) ? fs.readFileSync(sourcePath, "utf8") : before),
  };
}

async function checkIntentLock(
  { root, local }: StoreView,
  file: string,
  isDeletion = false,
): Promise<string | undefined> {
  const lockText = local.readIntentLockCopy();
  if (lockText === undefined) return undefined;
  const operation = isDeletion ? "DELETE" : lstat(path.join(root, file)) ? "MODIFY" : "ADD";
  const finding = (await import("../intent/edit-check.ts")).findLockViolation(
    new Git(root),
    lockText,
    file,
    operation,
  );
  return finding && !(await isGitIgnored(root, file)) ? DENIAL_MESSAGES.lock(finding) : undefined;
}

async function checkCycleRules(view: StoreView, edit: PendingEdit): Promise<string | undefined> {
  const openCycle = view.findOpenCycle();
  if (!openCycle)
    return (await isTestFirstViolation(view, edit))
      ? DENIAL_MESSAGES.testFirst(edit.path, view.goal ?? "")
      : undefined;
  return (await isFreezeViolation(view, openCycle, edit)) &&
    (await isCycleStillOpen(view, openCycle))
    ? DENIAL_MESSAGES.frozen(edit.path, openCycle.id)
    : undefined;
}

export async function findEditDenialReasons(edits: ToolEdit[], cwd: string): Promise<string[]> {
  const viewsByRoot = new Map<string, StoreView | undefined>();
  const reasons = new Set<string>();
  for (const edit of edits) {
    for (const absolutePath of resolveEditPaths(edit, cwd)) {
      const root = findRepositoryRoot(path.dirname(absolutePath));
      const file = root && getPathWithin(root, absolutePath);
      if (!root || !file) continue;
      // Checked first, so that it applies even if the store is unreadable.
      if (isProtectedStorePath(file) && lstat(path.join(root, STORE_DIRECTORY)))
        return [DENIAL_MESSAGES.store(file)];
      const view = viewsByRoot.getOrInsertComputed(root, StoreView.open);
      const reason =
        view &&
        ((await checkIntentLock(view, file, edit.isDeletion)) ??
          (await checkCycleRules(view, createEdit(edit, file, cwd))));
      if (reason) reasons.add(reason);
    }
  }
  return [...reasons];
}
