import type { RenameContext } from "./context.ts";
import {
  findDeclarationChanges,
  getDeclarationKey,
  getDeclarationWords,
  type LocatedDeclaration,
} from "./declaration-changes.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";
import { alignOccurrences } from "./occurrences.ts";
import { pairBySimilarity } from "./similarity.ts";

export interface NameRename {
  from: string;
  to: string;
  declaration: LocatedDeclaration;
  /** Every name that disappeared or appeared. */
  changedNames: ReadonlySet<string>;
}

export const listUsers = (
  { tree }: RenameContext,
  { declaration }: NameRename,
  word: string,
): ModuleFile[] =>
  getModuleGraph(tree)
    .findFilesWithWord(word)
    .filter(({ rules }) => rules === declaration.file.rules);

export const alignWithHead = (
  { head }: RenameContext,
  file: ModuleFile,
  rename: NameRename,
): ReturnType<typeof alignOccurrences> =>
  alignOccurrences(file, getModuleGraph(head).getFile(file.path), rename, rename.changedNames);

export function findNameRenames(context: RenameContext, isMember: boolean): NameRename[] {
  const { removed, added } = findDeclarationChanges(context);
  const changedNames = new Set([...removed, ...added].map(({ name }) => name));
  // A declaration that is both removed and added has moved.
  const selectCandidates = (
    declarations: LocatedDeclaration[],
    others: LocatedDeclaration[],
  ): LocatedDeclaration[] => {
    const otherKeys = new Set(others.map(getDeclarationKey));
    return declarations.filter(
      (entry) =>
        Boolean(entry.owner) === isMember &&
        entry.isVisible &&
        !otherKeys.has(getDeclarationKey(entry)) &&
        !entry.file.rules.reservedNamePattern.test(entry.name),
    );
  };
  const createRename = (
    declaration: LocatedDeclaration,
    { name }: LocatedDeclaration,
  ): NameRename => ({ from: declaration.name, to: name, declaration, changedNames });
  // Otherwise a deleted function and a similar new one would count as an edit.
  const hasFollowingReference = (rename: NameRename): boolean =>
    listUsers(context, rename, rename.from).some((file) =>
      alignWithHead(context, file, rename).some(
        ({ headWord, index }) =>
          headWord === rename.to &&
          (file !== rename.declaration.file || index !== rename.declaration.nameIndex),
      ),
    );
  const pairs = pairBySimilarity(
    selectCandidates(removed, added),
    selectCandidates(added, removed),
    (declaration) => getDeclarationWords(declaration, changedNames),
    (before, after, similarity) => {
      if (before.owner !== after.owner || before.file.rules !== after.file.rules) return -1;
      const isSameFile = before.file.path === after.file.path;
      if (hasFollowingReference(createRename(before, after))) return 2 + Number(isSameFile);
      return similarity === 1 && isSameFile ? 0 : -1;
    },
  );
  // The overloads and overrides of a method are one rename.
  const getKey = ({ from, to, declaration }: NameRename): string =>
    `${from} ${to} ${isMember || declaration.file.path}`;
  return [
    ...Map.groupBy(
      pairs.map((pair) => createRename(pair.removed, pair.added)),
      getKey,
    ).values(),
  ].flatMap(
    (group) => group.find(({ declaration }) => declaration.isNameObservable) ?? group.slice(0, 1),
  );
}
