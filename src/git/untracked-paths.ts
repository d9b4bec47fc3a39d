// Tells the untracked files that belong to the project from installed and temporary ones.
import { DEPENDENCY_DIRECTORIES } from "../runners/registry.ts";

const DEPENDENCY_ROOT = new RegExp(
  `^(.*?/)??(${DEPENDENCY_DIRECTORIES.map(RegExp.escape).join("|")})(?=/|$)|^.*/$`,
  "s",
);

/** Temporary files of editors, merges and file managers. */
const TEMPORARY_FILE =
  /(^|\/)(\.DS_Store|Thumbs\.db|\.#[^/]*|#[^/]*#|[^/]*(~|\.sw[a-p]|\.orig|\.rej))$/;

/**
 * Returns the dependency directory or the nested repository that contains `untrackedPath`, or
 * undefined. Git lists a nested repository with a trailing slash.
 */
export const findDependencyRoot = (untrackedPath: string): string | undefined =>
  DEPENDENCY_ROOT.exec(untrackedPath)?.[0];

export const isProjectFile = (untrackedPath: string): boolean =>
  !findDependencyRoot(untrackedPath) && !TEMPORARY_FILE.test(untrackedPath);
