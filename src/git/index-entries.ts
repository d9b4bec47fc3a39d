// Lists the index, including the files that git does not compare with the working tree: those
// outside a sparse checkout, and others marked skip-worktree or assume-unchanged.
import { parseEntryPath } from "./commit-listing.ts";
import { type Git, splitNulSeparated } from "./git.ts";

export interface IndexEntries {
  symlinks: string[];
  /** The blob id of each file whose state on disk `git status` ignores. */
  hiddenFiles: Map<string, string>;
}

export function readIndexEntries(git: Git): IndexEntries {
  const entries: IndexEntries = { symlinks: [], hiddenFiles: new Map() };
  // Format: `H 100644 <id> 0\t<path>`. The tag is `S` or lowercase for a hidden file.
  for (const line of splitNulSeparated(git.readOutput(["ls-files", "-z", "--stage", "-v"]))) {
    const path = parseEntryPath(line);
    if (line.startsWith("120000", 2)) entries.symlinks.push(path);
    if (!line.startsWith("H") && !line.startsWith("160000", 2))
      entries.hiddenFiles.set(path, line.slice(9, line.indexOf(" ", 9)));
  }
  return entries;
}

const completedClones = new WeakSet<Git>();

/**
 * Downloads the blobs of HEAD that a partial clone lacks. A diff requests them together, whereas
 * other commands connect once for each.
 */
export function fetchMissingBlobs(git: Git): void {
  if (!git.config.isPartialClone) return;
  const emptyTree = String(git.readOutput(["hash-object", "-t", "tree", "--stdin"], "")).trim();
  git.readOutput(["diff-tree", "-r", "--shortstat", emptyTree, "HEAD"]);
  completedClones.add(git);
}

/** Returns the flags that make `git grep` search outside a sparse checkout, without a download. */
export const getSparseGrepFlags = (git: Git): string[] =>
  git.config.isEnabled("core.sparsecheckout") &&
  (!git.config.isPartialClone || completedClones.has(git))
    ? ["--cached"]
    : [];
