// Pairs the files that the branch deleted with those that it added.

import { listPossiblyChangedPaths, type Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import { TEST_FILE_PATTERN } from "../../project/path-patterns.ts";
import { getToolchainValues } from "../../runners/registry.ts";
import { getBasename, getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { RenameContext } from "./context.ts";
import { getModuleGraph, getRenameRules } from "./module-graph.ts";
import { pairBySimilarity, splitWords } from "./similarity.ts";

/** Maps the old path of each moved file to its new path. */
export type FileMoves = Map<string, string>;

/** Returns the fraction of their words that two paths share. */
function comparePaths(a: string, b: string): number {
  const [first, second] = [new Set(a.split(/\W/)), new Set(b.split(/\W/))];
  return (
    (first.intersection(second).size / first.union(second).size +
      Number(getBasename(a) === getBasename(b))) /
    2
  );
}

/**
 * Returns the old and new directories that `moves` imply, such as `a` and `b` for `a/x/y` to
 * `b/x/y`.
 */
export function findDirectoryMoves(moves: FileMoves): FileMoves {
  const directories: FileMoves = new Map();
  for (const [from, to] of moves) {
    let [source, target] = [getDirname(from), getDirname(to)];
    while (source !== target) {
      directories.getOrInsert(source, target);
      if (getBasename(source) !== getBasename(target)) break;
      [source, target] = [getDirname(source), getDirname(target)];
    }
  }
  return directories;
}

export function applyDirectoryMoves(directories: FileMoves, path: string): string {
  const source = listAncestorDirectories(path).find((directory) => directories.has(directory));
  return source === undefined
    ? path
    : joinPath(directories.get(source) ?? "", path.slice(source.length));
}

/**
 * Where a directory is one module, a file changes directory only together with all its siblings.
 */
function keepWholePackages({ tree, head }: RenameContext, moves: FileMoves): void {
  const isPackageFile = (path: string): boolean =>
    getRenameRules(path)?.hasDirectoryModules === true;
  const crossing = [...moves].filter(
    ([from, to]) => isPackageFile(from) && getDirname(from) !== getDirname(to),
  );
  if (crossing.length === 0) return;
  const [before, after] = [tree, head].map((files) =>
    Map.groupBy(files.listPaths().filter(isPackageFile), getDirname),
  );
  for (const [source, entries] of Map.groupBy(crossing, ([from]) => getDirname(from))) {
    const [target = "", ...otherTargets] = new Set(entries.map(([, to]) => getDirname(to)));
    if (otherTargets.length > 0 || after?.has(source) || before?.has(target))
      for (const [from] of entries) moves.delete(from);
    else
      for (const path of before?.get(source) ?? [])
        moves.getOrInsert(path, joinPath(target, getBasename(path)));
  }
}

/** Whether `word`, in the file at `path`, names a declaration that both trees have in one file. */
function isStableName(
  { tree, head }: RenameContext,
  files: Tree,
  path: string,
  word: string,
): boolean {
  const graph = getModuleGraph(files);
  const file = graph.getFile(path);
  const origin = file && graph.findOrigin(file, word);
  const declaresWord = (other: Tree): boolean =>
    getModuleGraph(other)
      .getFile(origin ?? "")
      ?.declarations.some(({ name }) => name === word) ?? false;
  return origin !== undefined && declaresWord(tree) && declaresWord(head);
}

/**
 * Small test files are alike in their boilerplate, so half of the tests must also remain: by title,
 * or by body apart from the names that may have been renamed.
 */
function keepsTests(context: RenameContext, from: string, to: string): boolean {
  const { tree, head, getKind } = context;
  const listKeys = (files: Tree, path: string): string[][] =>
    getModuleGraph(files)
      .getTests(path)
      .map(({ titles, fingerprint }) => [
        `title ${titles.at(-1)}`,
        fingerprint.replace(/[\p{L}_$][\p{L}\p{N}_$]*/gu, (word) =>
          isStableName(context, files, path, word) ? word : "_",
        ),
      ]);
  if (getKind(from) !== "test") return true;
  const [tests, headKeys] = [listKeys(tree, from), new Set(listKeys(head, to).flat())];
  return 2 * tests.filter((keys) => keys.some((key) => headKeys.has(key))).length >= tests.length;
}

export function findFileMoves(context: RenameContext): FileMoves {
  const { tree, head, getKind } = context;
  const changed = listPossiblyChangedPaths(tree, head);
  const deleted = changed.filter((path) => !head.has(path) && getKind(path) !== "exempt");
  const added = deleted.length > 0 ? changed.filter((path) => !tree.has(path)) : [];
  // A move cannot change a file's side, or stop the runner from selecting it.
  const canMove = (from: string, to: string): boolean =>
    getKind(from) === getKind(to) &&
    getLanguage(from) === getLanguage(to) &&
    tree.get(from)?.mode === head.get(to)?.mode &&
    TEST_FILE_PATTERN.test(from) === TEST_FILE_PATTERN.test(to);
  const isModule = (path: string): boolean =>
    getRenameRules(path) !== undefined || getKind(path) === "source";
  const getWords = (path: string): string[] => {
    const files = tree.has(path) ? tree : head;
    const file = getModuleGraph(files).getFile(path);
    // Comments are left out, because a license header makes unrelated files similar.
    return file ? file.tokens.all.map(({ text }) => text) : splitWords(files.readText(path) ?? "");
  };
  const known = new Map(
    [...(context.knownMoves ?? [])].filter(
      ([from, to]) => deleted.includes(from) && added.includes(to),
    ),
  );
  const knownPaths = new Set([...known].flat());
  const isCandidate = (path: string): boolean => isModule(path) && !knownPaths.has(path);
  const moves: FileMoves = new Map(
    pairBySimilarity(
      deleted.filter(isCandidate),
      added.filter(isCandidate),
      getWords,
      (from, to) =>
        canMove(from, to) && keepsTests(context, from, to) ? comparePaths(from, to) : -1,
    )
      .map(({ removed, added: to }) => [removed, to] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  for (const [from, to] of known) moves.set(from, to);
  keepWholePackages(context, moves);

  // Data files, empty modules and rewritten files move with their directory.
  const directories = findDirectoryMoves(moves);
  const unpaired = new Set(added).difference(new Set(moves.values()));
  for (const from of deleted.filter(
    (path) => !moves.has(path) && !getRenameRules(path)?.hasDirectoryModules,
  )) {
    const to = applyDirectoryMoves(directories, from);
    if (unpaired.has(to) && canMove(from, to) && unpaired.delete(to)) moves.set(from, to);
  }
  for (const listPaths of getToolchainValues("listSnapshotPaths"))
    for (const [from, to] of [...moves])
      listPaths(from).forEach((snapshot, index) => {
        const target = listPaths(to)[index];
        if (target && tree.has(snapshot) && !tree.has(target)) moves.set(snapshot, target);
      });
  return moves;
}
