// Prepares a directory for a run: a repository, a clean working tree and a dedicated branch.
import fs from "node:fs";
import path from "node:path";
import { isMissingHistoryError } from "../git/errors.ts";
import { Git } from "../git/git.ts";
import { openRepository } from "../git/repository.ts";
import { DEPENDENCY_DIRECTORIES, TOOLCHAINS } from "../runners/registry.ts";
import { listDirectory, writeAtomically } from "../system/files.ts";
import { isProcessRunning } from "../system/owner-id.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import { createLoopError } from "./errors.ts";
import { GitWriter } from "./git-writer.ts";
import { COMMIT_SUBJECTS } from "./results.ts";
import type { RunStore } from "./run-store.ts";

const DEFAULT_GITIGNORE = [
  ...DEPENDENCY_DIRECTORIES,
  ...TOOLCHAINS.flatMap(({ outputDirectory }) => outputDirectory ?? []),
]
  .map((directory) => `${directory}/\n`)
  .concat(".env\n.DS_Store\n")
  .join("");

/**
 * Allows notes, such as a kata's rules, and files left by a run that was killed in
 * `initRepository`.
 */
function containsOnlyNotes(directory: string): boolean {
  const isGeneratedGitignore = (name: string): boolean =>
    name === ".gitignore" &&
    fs.readFileSync(path.join(directory, name), "utf8") === DEFAULT_GITIGNORE;
  return listDirectory(directory).every(
    ({ name }) => /^\.(git|DS_Store)$|\.(md|txt)$/i.test(name) || isGeneratedGitignore(name),
  );
}

/**
 * Returns the repository root. `isNew` is true if there is no commit and `directory` contains only
 * notes.
 */
export async function locateProject(directory: string): Promise<{ root: string; isNew: boolean }> {
  try {
    return { root: (await openRepository(directory)).root, isNew: false };
  } catch (error) {
    if (isMissingHistoryError(error) && fs.existsSync(directory) && containsOnlyNotes(directory))
      return { root: fs.realpathSync(directory), isNew: true };
    throw error;
  }
}

export function initRepository(root: string): void {
  const git = new Git(root);
  git.readOutput(["init", "--quiet", "--initial-branch=main"]);
  const gitDirectory = String(git.readOutput(["rev-parse", "--absolute-git-dir"])).trimEnd();
  writeAtomically(path.join(root, ".gitignore"), DEFAULT_GITIGNORE, gitDirectory);
  new GitWriter(root).commitChanges(COMMIT_SUBJECTS.start);
}

/** The backlog file may have changes: the first task state update commits them. */
export function assertCleanWorkingTree(gitWriter: GitWriter, runStore: RunStore): void {
  const state = runStore.readState();
  const wasKilled = state?.inTurn === true;
  const pid = state?.agentPid && isProcessRunning(state.agentPid) ? state.agentPid : undefined;
  const since =
    state?.branch === gitWriter.branch && state.head !== gitWriter.head && !state.isExplained
      ? state.head
      : undefined;
  if (wasKilled && (pid || since)) {
    // Report this only once: the process id may have been reused, and the commits may be the
    // user's.
    runStore.saveState({ ...state, agentPid: undefined, isExplained: pid === undefined });
    throw createLoopError("killed-run", { pid, since });
  }
  const paths = gitWriter.listChangedPaths();
  if (paths.length > 0) throw createLoopError("unclean-start", { paths, wasKilled });
}

export function createBranchName(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["task"];
  return `rgr/${words.slice(0, 5).join("-").slice(0, 40)}`;
}

/**
 * The plan is based on the checked-out files, so the branch `name` must be new or point to HEAD.
 */
export function validateBranchName(
  name: string,
  root: string,
  gitWriter: GitWriter | undefined,
): string {
  const ref = `refs/heads/${name}`;
  if (name.startsWith("-") || new Git(root).queryLine(["check-ref-format", ref]) === undefined)
    throw createUsageError(`invalid branch name "${name}"`, "run");
  const tip = gitWriter?.resolveRef(ref);
  if (tip && tip !== gitWriter?.head)
    throw createUsageError(
      `branch "${name}" points to a different commit than HEAD: switch to it first`,
      "run",
    );
  return name;
}
