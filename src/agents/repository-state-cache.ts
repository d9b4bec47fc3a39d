// Caches the repository state between commands, and queries git only for what can have changed.

import { Git } from "../git/git.ts";
import {
  type BaseFiles,
  createDiffTreeArgs,
  openRepository,
  type Repository,
  readBaseFiles,
  readGitStatusAsync,
} from "../git/repository.ts";
import { loadRepositoryState, type RepositoryState } from "../git/repository-state.ts";
import { resolveTrustedBranch } from "../git/trusted-branch.ts";

const COMMIT_ID = /^[0-9a-f]{40,64}$/;

export type StateLoader = (base: string | undefined) => Promise<RepositoryState>;

async function readCommitFiles(
  repository: Repository,
  commit: string,
  cached: BaseFiles | undefined,
): Promise<BaseFiles> {
  if (cached?.commit !== commit) return readBaseFiles(repository, commit);
  return {
    ...cached,
    diffToHead: await repository.git.readOutputAsync(createDiffTreeArgs(commit, repository.head)),
  };
}

export function createStateLoader(root: string): StateLoader {
  let cached: RepositoryState | undefined;
  return async (base) => {
    // Only a commit id is cacheable: a branch can move.
    if (base === undefined || !COMMIT_ID.test(base)) return loadRepositoryState(root, base);
    const repositoryPromise = openRepository(root);
    const status = readGitStatusAsync(new Git(root));
    // Outside a repository both promises reject, and the first has the better error.
    status.catch(() => {});
    const repository = await repositoryPromise;
    const { head, branch } = repository;
    if (
      cached?.trusted?.name === base &&
      cached.repository.head === head &&
      cached.repository.branch === branch
    )
      return { ...cached, repository, status: await status };
    // Treat `base` as a commit id, even if an agent has created a branch with that name.
    const trusted = await resolveTrustedBranch(repository, {
      ref: base,
      found: { name: base, tip: base },
    });
    const mergeBaseFiles = await readCommitFiles(
      repository,
      trusted?.mergeBase ?? head,
      cached?.mergeBaseFiles,
    );
    cached = { repository, trusted, mergeBaseFiles, status: await status };
    return cached;
  };
}
