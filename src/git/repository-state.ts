// Runs the git queries that every command needs, concurrently, so that they overlap with loading
// the command's code.
import {
  type BaseFiles,
  createGit,
  type GitStatus,
  openRepository,
  type Repository,
  readBaseFiles,
  readGitStatusAsync,
} from "./repository.ts";
import { findTrustedTip, resolveTrustedBranch, type TrustedBranch } from "./trusted-branch.ts";

export interface RepositoryState {
  repository: Repository;
  trusted: TrustedBranch | undefined;
  status: GitStatus;
  /** The files of the merge base of HEAD and the trusted branch. */
  mergeBaseFiles: BaseFiles;
}

export async function loadRepositoryState(
  directory: string,
  base: string | undefined,
): Promise<RepositoryState> {
  const git = createGit(directory);
  const [repositoryPromise, tip, status] = [
    openRepository(directory),
    findTrustedTip(git, base),
    readGitStatusAsync(git),
  ];
  // Outside a repository all three reject, and the first has the relevant error.
  for (const promise of [tip, status]) promise.catch(() => {});
  const repository = await repositoryPromise;
  const trusted = await resolveTrustedBranch(repository, await tip);
  const mergeBaseFiles = await readBaseFiles(repository, trusted?.mergeBase ?? repository.head);
  return { repository, trusted, status: await status, mergeBaseFiles };
}
