// Updates the strings that hold the path of a moved file, or a relative path in a moved file.

import { listPossiblyChangedPaths } from "../../git/tree.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { RenameContext } from "./context.ts";
import { type FileMoves, findDirectoryMoves } from "./find-file-moves.ts";
import { readLosslessText } from "./module-graph.ts";
import type { TextEdit } from "./text-edits.ts";

const PATH_STRING = /(?<=["'`])[\w@.-]*[./][\w@./-]*(?=["'`])/g;

/** A string changes only if head replaced it with one that leads to the same file or directory. */
export function createPathStringEdits(
  { tree, head, getKind }: RenameContext,
  moves: FileMoves,
): Map<string, TextEdit[]> {
  const directories = findDirectoryMoves(moves);
  const existing = new Set(tree.listPaths().flatMap(listAncestorDirectories));
  const editFile = (path: string): TextEdit[] => {
    const newPath = moves.get(path) ?? path;
    const text =
      head.has(newPath) && getKind(path) !== "exempt" ? readLosslessText(tree, path) : undefined;
    if (!text) return [];
    const [strings, headStrings] = [
      new Set(text.match(PATH_STRING)),
      new Set(head.readText(newPath)?.match(PATH_STRING)),
    ];
    const addedStrings = [...headStrings.difference(strings)];
    const findReplacement = (
      value: string,
      directory: string,
      newDirectory: string,
    ): string | undefined => {
      const target = joinPath(directory, value);
      const isDirectoryMoved = directories.has(target);
      const newTargets = [moves.get(target) ?? target, isDirectoryMoved && directories.get(target)];
      return existing.has(target) &&
        (directory !== newDirectory || newTargets[0] !== target || isDirectoryMoved)
        ? addedStrings.find((candidate) => newTargets.includes(joinPath(newDirectory, candidate)))
        : undefined;
    };
    return [...text.matchAll(PATH_STRING)].flatMap(({ 0: value, index: start }) => {
      if (headStrings.has(value)) return [];
      const replacement =
        findReplacement(value, getDirname(path), getDirname(newPath)) ??
        findReplacement(value, "", "");
      return replacement ? [{ start, end: start + value.length, text: replacement }] : [];
    });
  };
  return new Map(listPossiblyChangedPaths(tree, head).map((path) => [path, editFile(path)]));
}
