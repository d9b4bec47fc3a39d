// Checks a pending edit against the state of the cycle, before the edit is applied.

import { Git } from "../git/git.ts";
import { POLICY_PATH } from "../store/layout.ts";
import type { Cycle } from "../store/receipts.ts";
import { createDiskTree } from "./disk.ts";
import type { PendingEdit } from "./edit.ts";
import { isDefinitelySourcePath } from "./source-paths.ts";
import { isFrozenCodeFile, isInFrozenList, type StoreView } from "./store-view.ts";

const classifyEdit = async (view: StoreView, edit: PendingEdit) =>
  (await import("./classify-edit.ts")).classifyEdit(view, edit);

export const isGitIgnored = async (root: string, file: string): Promise<boolean> =>
  (await import("../git/repository.ts")).isGitIgnored(new Git(root), file);

export async function isFreezeViolation(
  view: StoreView,
  openCycle: Cycle,
  edit: PendingEdit,
): Promise<boolean> {
  const file = edit.path;
  if (isFrozenCodeFile(openCycle, file) || openCycle.protect.includes(file)) return true;
  if (isDefinitelySourcePath(file) && !view.store.readFile(POLICY_PATH)?.includes('"tests"'))
    return false;
  const { changesTests = false, isSplit, isManifest } = await classifyEdit(view, edit);
  if (isInFrozenList(openCycle, file))
    return changesTests || !isSplit || (openCycle.strict && isManifest === true);
  return changesTests && !(await isGitIgnored(view.root, file));
}

/**
 * Returns false for a file whose code is already modified, because a Red may require reverting that
 * modification.
 */
export async function isTestFirstViolation(view: StoreView, edit: PendingEdit): Promise<boolean> {
  if (!view.requiresTestFirst() || !(await classifyEdit(view, edit)).changesSource) return false;
  const tree = createDiskTree(view.root, edit.path);
  const currentText = tree.readText(edit.path);
  if (currentText === undefined) return !(await isGitIgnored(view.root, edit.path));
  const { compareSource, isEquivalent } = await import("../refactor/equivalence/compare.ts");
  const isSameCode = (text: string | undefined): boolean =>
    text !== undefined &&
    isEquivalent(compareSource(tree, tree, edit.path, { before: currentText, after: text }));
  if (isSameCode(edit.apply(currentText))) return false;
  const git = new Git(view.root);
  return (
    git.queryLine([
      "--literal-pathspecs",
      "status",
      "--porcelain",
      "--ignored",
      "--",
      edit.path,
    ]) === "" || isSameCode(git.queryLine(["cat-file", "blob", `HEAD:${edit.path}`]))
  );
}
