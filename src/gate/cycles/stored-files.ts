// Decides which files a receipt stores. Snapshots are committed under names that no reviewer reads,
// so an uncommitted file is stored only if it is source code or a test uses it.
import { readFilterNames } from "../../git/attributes.ts";
import { listPossiblyChangedPaths } from "../../git/tree.ts";
import {
  CODE_FILE_PATTERN,
  classifyTestDirectory,
  FIXTURE_DIRECTORY_PATTERN,
  isEnvFile,
} from "../../project/path-patterns.ts";
import { getToolchainValues } from "../../runners/registry.ts";
import { isSourceCode, isUncommitted } from "../../session/private-data.ts";
import type { Session } from "../../session/session.ts";
import { getCurrentContract } from "../../store/receipts.ts";
import {
  computeSha256,
  type FileVersion,
  isSameFileVersion,
  normalizeLineEndings,
} from "../../system/file-version.ts";
import { getActiveCycles } from "./cycles.ts";
import { findFixtureReferences } from "./fixture-references.ts";

export const isUntrackedEnvFile = ({ status }: Session, path: string): boolean =>
  status.untracked.has(path) && isEnvFile(path);

/** The entry of `withheld` that says that `path` is frozen by the hash of its content. */
export const hashFrozenPath = (path: string): string => computeSha256(`frozen\0${path}`);

/** The hash of an env file is slow, because the file may hold a password that can be guessed. */
export function hashFrozenContent(path: string, version: FileVersion): string {
  const bytes = normalizeLineEndings(version.read());
  return isEnvFile(path)
    ? process.getBuiltinModule("node:crypto").scryptSync(bytes, path, 32).toString("hex")
    : computeSha256(`${path}\0${computeSha256(bytes)}`);
}

/** What a receipt keeps of the files at head. */
export interface StoragePlan {
  /** The frozen files that get a snapshot. */
  frozenPaths: string[];
  /** The paths that may differ from the recorded base. */
  changedPaths: string[];
  /** Returns the version to store: head's, the last committed one, or none. */
  getStoredVersion(path: string): FileVersion | undefined;
  /** Returns the entries of `withheld`, which are none if head's version is stored. */
  getWithheldEntries(path: string, version: FileVersion): string[];
}

/** Returns a predicate for the files that `supportPaths`, or any other test of the branch, use. */
function createUsagePredicate(
  session: Session,
  supportPaths: string[],
  changedPaths: string[],
): (path: string) => boolean {
  const { head, classifier, codeIndex } = session;
  const uncommittedRoots = changedPaths.filter(
    (path) => isUncommitted(session, path) && classifier.isRootTest(head, path),
  );
  const testPaths = new Set([
    ...supportPaths,
    ...getActiveCycles(session).flatMap((cycle) =>
      getCurrentContract(cycle).frozen.map(({ path }) => path),
    ),
    ...codeIndex.getImportClosure(head, uncommittedRoots, classifier.isTest),
  ]);
  const { isUsed } = findFixtureReferences(head, [...testPaths]);
  // A language may count a whole directory of data as imported by every test beside it.
  const isFixture = (path: string): boolean =>
    FIXTURE_DIRECTORY_PATTERN.test(path) &&
    !CODE_FILE_PATTERN.test(path) &&
    getToolchainValues("getSnapshotOwner").every((getOwner) => getOwner(path) === path);
  return (path) =>
    (testPaths.has(path) && !isFixture(path)) || (classifier.isTest(path) && isUsed(path));
}

/** `supportPaths` are the cycle's root tests and their support files. */
export function planStorage(
  session: Session,
  supportPaths: string[],
  protectedPaths: string[],
): StoragePlan {
  const { head, classifier, checkout, repository, baseChoice } = session;
  const recordedBase = checkout.getCommitTree(baseChoice.forkPoint);
  const changedPaths = listPossiblyChangedPaths(recordedBase, head).filter(
    (path) => !classifier.isExempt(path),
  );
  const candidatePaths = [...new Set([...supportPaths, ...protectedPaths])];
  const isUsed = createUsagePredicate(session, supportPaths, changedPaths);
  const filterNames = readFilterNames(repository.git, [...changedPaths, ...candidatePaths]);
  // A snapshot bypasses filters, so it would hold a decrypted file or a whole LFS object.
  const isFiltered = (path: string): boolean =>
    filterNames.has(path) &&
    (/crypt/.test(filterNames.get(path) ?? "") ||
      !(CODE_FILE_PATTERN.test(path) || classifier.getSplitter(path)));
  const isStored = (path: string): boolean => {
    if (isFiltered(path)) return false;
    if (isEnvFile(path)) return isSameFileVersion(recordedBase.get(path), head.get(path));
    return (
      !isUncommitted(session, path) ||
      protectedPaths.includes(path) ||
      isSourceCode(session, path) ||
      isUsed(path)
    );
  };
  const isFrozen = (path: string): boolean =>
    (classifier.isTest(path) || protectedPaths.includes(path)) &&
    !(isUntrackedEnvFile(session, path) && !classifyTestDirectory(path));
  return {
    frozenPaths: candidatePaths.filter((path) => head.has(path) && isStored(path)).sort(),
    changedPaths,
    getStoredVersion(path) {
      if (isStored(path)) return head.get(path);
      if (isFiltered(path) || isEnvFile(path)) return undefined;
      const committed = checkout.getCommitTree(repository.head).get(path);
      return isSameFileVersion(committed, recordedBase.get(path)) ? undefined : committed;
    },
    getWithheldEntries(path, version) {
      if (isStored(path)) return [];
      return isFrozen(path)
        ? [hashFrozenPath(path), hashFrozenContent(path, version)]
        : [computeSha256(path)];
    },
  };
}
