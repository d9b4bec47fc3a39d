// Watches for saves of code, manifests and the test side, and ignores test run output.

import { isGitIgnored } from "../git/repository.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import { CODE_FILE_PATTERN, MANIFEST_NAMES } from "../project/path-patterns.ts";
import type { Session } from "../session/session.ts";
import { STORE_DIRECTORY } from "../store/layout.ts";
import {
  getBasename,
  getDirname,
  isInDirectory,
  listAncestorDirectories,
} from "../system/files.ts";
import { watchDirectories } from "../system/watch.ts";

/** Returns a function that stops watching. */
export function watchFileSaves(
  { repository, head, classifier }: Session,
  onSave: () => void,
): () => void {
  const ignored = new Map<string, boolean>();
  const isProjectPath = (path: string): boolean => {
    if (
      isInDirectory(STORE_DIRECTORY, path) ||
      getBasename(path) === ".git" ||
      !isProjectFile(path)
    )
      return false;
    return (
      head.has(path) || !ignored.getOrInsertComputed(path, () => isGitIgnored(repository.git, path))
    );
  };
  const isRelevant = (path: string): boolean =>
    CODE_FILE_PATTERN.test(path) ||
    MANIFEST_NAMES.includes(getBasename(path)) ||
    (head.has(path) && classifier.getKind(path) !== "other");
  const projectPaths = head.listPaths().filter((path) => !isInDirectory(STORE_DIRECTORY, path));
  const directories = new Set([
    "",
    ...projectPaths.map(getDirname).flatMap(listAncestorDirectories),
  ]);
  return watchDirectories(
    repository.root,
    {
      directories,
      shouldWatchDirectory: isProjectPath,
      isRelevantFile: (path) => isRelevant(path) && isProjectPath(path),
    },
    onSave,
  );
}
