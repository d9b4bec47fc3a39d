// Restores the state that git cannot revert after an agent's turn: the store, branches and ignored
// files.
import fs from "node:fs";
import path from "node:path";
import { isEnvFile } from "../../project/path-patterns.ts";
import { DEPENDENCY_DIRECTORIES, isCacheDirectory } from "../../runners/registry.ts";
import { GOALS_DIRECTORY } from "../../store/layout.ts";
import { LocalState } from "../../store/local-state.ts";
import { ensureParentDirectories, getBasename, lstat } from "../../system/files.ts";
import { createGlobListMatcher } from "../../system/glob.ts";
import type { RunContext } from "../run-context.ts";

const MAX_FILES = 200;
const MAX_FILE_BYTES = 1 << 20;

/** Any test run creates such a directory, so neither its creation nor its removal is reported. */
export const isBytecodeCache = (file: string): boolean =>
  isCacheDirectory(file) && DEPENDENCY_DIRECTORIES.includes(getBasename(file));

/**
 * Returns a function that restores the snapshot and returns the user files that were changed or
 * removed.
 */
export function snapshotProtectedState({
  gitWriter,
  runStore,
  excludedPaths,
  offLimits,
  trustedBranch,
}: RunContext): () => string[] {
  const { root } = gitWriter;
  const matchesOffLimits = createGlobListMatcher(offLimits);
  // Other ignored files may change legitimately, for example if one of the user's programs writes
  // them.
  const isProtected = (file: string): boolean =>
    excludedPaths.includes(file) || isEnvFile(file) || matchesOffLimits(file);
  const getStats = (file: string) => lstat(path.join(root, file));
  const ignored = [...gitWriter.ignoredAtStart].filter(getStats);
  const smallFiles = ignored.filter((file) => {
    const stats = getStats(file);
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES;
  });
  const backupPaths = [...new Set([...smallFiles.filter(isProtected), ...smallFiles])].slice(
    0,
    MAX_FILES,
  );
  const backups = [...new Set([...excludedPaths, ...backupPaths])].map((file) => ({
    file,
    bytes: fs.readFileSync(path.join(root, file)),
    mode: fs.statSync(path.join(root, file)).mode,
  }));
  const restoreStore = runStore.snapshotLocalFiles();
  const restoreBranches = gitWriter.snapshotTrustedBranches(trustedBranch);
  return () => {
    restoreStore();
    gitWriter.restoreHead();
    restoreBranches();
    gitWriter.revertDirectory(GOALS_DIRECTORY);
    const touched = backups.filter(
      ({ file, bytes }) =>
        !getStats(file)?.isFile() ||
        (isProtected(file) && !fs.readFileSync(path.join(root, file)).equals(bytes)),
    );
    for (const { file, bytes, mode } of touched) {
      new LocalState(runStore.store).moveToEvidence(file, `undone-${Date.now()}`);
      fs.writeFileSync(ensureParentDirectories(root, file), bytes, { mode });
    }
    const deleted = ignored.filter((file) => !getStats(file) && !isBytecodeCache(file));
    return [...touched.map(({ file }) => file), ...deleted];
  };
}
