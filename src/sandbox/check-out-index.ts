// Fills a new scratch copy with the tracked files.
import fs from "node:fs";
import path from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { splitNulSeparated } from "../git/git.ts";
import type { Tree } from "../git/tree.ts";
import { ensureParentDirectories, lstat } from "../system/files.ts";

const LIST_UNFILTERED_ARGS = ["ls-files", "-z", "--", ":(attr:!filter)"];
const LIST_FILTERED_ARGS = ["ls-files", "-z", "--", ":(exclude,attr:!filter)"];

/**
 * Writes the files of the index to `copyRoot`, and returns the paths that must still be written
 * from `head`.
 */
export async function checkOutIndex(
  checkout: Checkout,
  head: Tree,
  copyRoot: string,
): Promise<string[]> {
  const { git, root } = checkout.repository;
  const listings = Promise.all([
    git.readOutputAsync(LIST_FILTERED_ARGS),
    git.readOutputAsync(LIST_UNFILTERED_ARGS),
  ]);
  const { symlinks, hiddenFiles } = checkout.index;
  // The unfiltered paths stay bytes, because a name need not be UTF-8.
  const [filteredOutput, unfilteredOutput] = await listings;
  const filteredPaths = new Set(splitNulSeparated(filteredOutput));
  await git.readOutputAsync(
    [
      ...["-c", "checkout.workers=0", "checkout-index", "--force", `--prefix=${copyRoot}/`],
      ...(hiddenFiles.size > 0 ? ["--ignore-skip-worktree-bits"] : []),
      ...["-z", "--stdin"],
    ],
    unfilteredOutput,
  );
  // A filter can be slow or download content, and the checkout already has its output.
  const remainingPaths = [...symlinks];
  for (const file of filteredPaths) {
    const sourcePath = path.join(root, file);
    if (head.changes.has(file) || hiddenFiles.has(file) || !lstat(sourcePath)?.isFile())
      remainingPaths.push(file);
    else
      fs.copyFileSync(
        sourcePath,
        ensureParentDirectories(copyRoot, file),
        fs.constants.COPYFILE_FICLONE,
      );
  }
  return remainingPaths;
}
