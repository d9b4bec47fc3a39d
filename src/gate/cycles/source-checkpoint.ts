// Records the source at the last Red, Green or Refactor, so that cycles need no commit between
// them.

import { findMergeBase } from "../../git/repository.ts";
import type { Tree } from "../../git/tree.ts";
import { CODE_FILE_PATTERN } from "../../project/path-patterns.ts";
import type { Session } from "../../session/session.ts";
import { EVIDENCE_DIRECTORY } from "../../store/layout.ts";
import { removeTree } from "../../system/cleanup.ts";
import {
  computeSha256,
  createFileVersion,
  normalizeLineEndings,
} from "../../system/file-version.ts";

/**
 * Separate from the manifest, which the hook reads before every edit. Each file is named by its
 * hash, so it is written once.
 */
const CHECKPOINT_DIRECTORY = `${EVIDENCE_DIRECTORY}/settled`;

function hashSourcePart({ head, classifier }: Session, path: string): string | undefined {
  const version = head.get(path);
  return (
    version &&
    computeSha256(
      classifier.getSplitter(path)?.getSourcePart(head.readText(path)) ??
        normalizeLineEndings(version.read()),
    )
  );
}

const listStoredHashes = ({ store }: Session): Set<string> =>
  new Set(store.listEntries(CHECKPOINT_DIRECTORY).map(({ name }) => name));

const getLastCycleId = ({ cycles }: Session): string => cycles.at(-1)?.id ?? "";

export function saveSourceCheckpoint(session: Session): void {
  const { status, classifier, local, head, store } = session;
  const dirtyPaths = [...status.changed.keys(), ...status.untracked].filter(
    (path) => head.changes.has(path) && classifier.getKind(path) === "source",
  );
  const settled = dirtyPaths.map((path) => ({ path, sha256: hashSourcePart(session, path) }));
  const pathsByHash = new Map(
    settled.flatMap(({ path, sha256 }) =>
      sha256 && CODE_FILE_PATTERN.test(path) ? [[sha256, path]] : [],
    ),
  );
  const storedHashes = listStoredHashes(session);
  for (const [hash, path] of pathsByHash)
    if (!storedHashes.has(hash))
      store.writeFile(`${CHECKPOINT_DIRECTORY}/${hash}`, head.readText(path) ?? "");
  local.updateManifest({ settled });
  local.setCheckpointCommit(session.repository.head, getLastCycleId(session));
  for (const hash of storedHashes)
    if (!pathsByHash.has(hash)) removeTree(store.resolvePath(`${CHECKPOINT_DIRECTORY}/${hash}`));
}

/** Returns HEAD as of the last checkpoint, unless the branch was rebased or merged since. */
export function findCheckpointCommit(session: Session): string | undefined {
  const { git, head } = session.repository;
  const commit = session.local.getCheckpointCommit(getLastCycleId(session));
  if (commit === undefined || commit === head) return commit;
  const isLinear =
    findMergeBase(git, commit, head) === commit &&
    git.queryLine(["rev-list", "--count", "--merges", `${commit}..${head}`]) === "0";
  return isLinear ? commit : undefined;
}

/** Returns the source files that differ from both `commit` and the last checkpoint. */
export function listSourceChangedSinceCheckpoint(
  session: Session,
  commit: string = session.repository.head,
): string[] {
  const { checkout, head, classifier, local } = session;
  const checkpointHashes = new Map(local.manifest.settled.map((file) => [file.path, file.sha256]));
  const edited = classifier.findSourceChanges(checkout.getCommitTree(commit), head);
  return edited.filter(
    (path) =>
      !checkpointHashes.has(path) || checkpointHashes.get(path) !== hashSourcePart(session, path),
  );
}

/** Returns `commit` with the uncommitted source that the last checkpoint recorded. */
export function getCheckpointTree(
  session: Session,
  commit: string = session.repository.head,
): Tree {
  const { checkout, head, store, local } = session;
  const storedHashes = listStoredHashes(session);
  return checkout
    .getCommitTree(commit)
    .withChanges(
      local.manifest.settled
        .filter(({ sha256 }) => !sha256 || storedHashes.has(sha256))
        .map(({ path, sha256 }) => [
          path,
          sha256
            ? createFileVersion(
                store.readFile(`${CHECKPOINT_DIRECTORY}/${sha256}`) ?? "",
                head.get(path)?.mode,
              )
            : undefined,
        ]),
    );
}

/** Like `listSourceChangedSinceCheckpoint`, but excludes the files whose changes are equivalent. */
export async function listCodeChangedSinceCheckpoint(session: Session): Promise<string[]> {
  const { checkout, repository } = session;
  const changedPaths = listSourceChangedSinceCheckpoint(session);
  if (changedPaths.length === 0) return [];
  const { listRemainingChanges } = await import("./source-changes.ts");
  const changesSince = [checkout.getCommitTree(repository.head), getCheckpointTree(session)].map(
    (base) => new Set(listRemainingChanges({ ...session, base }).map(({ path }) => path)),
  );
  return changedPaths.filter((path) => changesSince.every((changed) => changed.has(path)));
}
