// Detects the renames and moves between two trees, and applies them to the older one.

import { listChangedPaths, type Tree } from "../../git/tree.ts";
import { containsIndex } from "../../syntax/token-list.ts";
import { isSameFileVersion } from "../../system/file-version.ts";
import type { RenameContext } from "./context.ts";
import { findNamespaceUses, type ProjectTree, type SourceLine } from "./implicit-uses.ts";
import { adoptHeadImports } from "./imports.ts";
import { getModuleGraph } from "./module-graph.ts";
import { moveDeclarations } from "./move-declarations.ts";
import { moveFiles } from "./move-files.ts";
import { findOccurrences, isLookup } from "./occurrences.ts";
import { renameDeclarations, renameMembers } from "./rename-names.ts";
import { editTree } from "./text-edits.ts";
import type { DoubtfulLines, Rename, RenamedBase } from "./types.ts";

/** Each pass compares the result of the previous one with head. */
const PASSES = [moveFiles, renameDeclarations, moveDeclarations, renameMembers];

/** Returns the lines of `path` that the doubtful `renames` affect. */
function findAffectedLines(tree: Tree, path: string, renames: Rename[]): number[] {
  const file = getModuleGraph(tree).getFile(path);
  if (renames.some(({ kind, to }) => kind === "file" && to === path))
    return (tree.readText(path) ?? "")
      .split("\n")
      .flatMap((line, index) => (line.trim() ? index + 1 : []));
  if (!file) return [];
  const newNames = new Set(renames.flatMap(({ kind, to }) => (kind === "name" ? to : [])));
  const spans = file.declarations.filter(
    ({ name }) =>
      newNames.has(name) || renames.some((rename) => rename.name === name && rename.to === path),
  );
  const tokens = file.tokens.all.filter(
    ({ text }, index) => newNames.has(text) || spans.some((span) => containsIndex(span, index)),
  );
  return [...new Set(tokens.filter(({ text }) => text.trim()).map(({ line }) => line))];
}

/** Returns the lines of head that may reach a renamed declaration without a reference to it. */
function findLookups(head: ProjectTree, { kind, from, to, path = "" }: Rename): SourceLine[] {
  if (kind !== "name") return [];
  const graph = getModuleGraph(head.tree);
  const isMember = graph
    .getFile(path)
    ?.declarations.some(({ name, owner }) => name === to && owner);
  const reflection = graph
    .findFilesWithWord(to)
    .filter((file) => findOccurrences(file, to).some(({ role }) => role !== "comment"))
    .flatMap(({ path, text, tokens, rules }) => {
      // A subscript reaches a top-level name only through a namespace, which is searched below.
      const textLines = (isMember ? text : text.replace(/[[\]]/g, ";")).split("\n");
      return [...new Set(tokens.all.filter((token) => token.text.trim()).map(({ line }) => line))]
        .filter((line) => rules.reflectionPattern.test(textLines[line - 1] ?? ""))
        .map((line) => ({ path, line }));
    });
  const strings = graph.findFilesWithWord(from).flatMap((file) =>
    findOccurrences(file, from)
      .filter((occurrence) => isLookup(file, occurrence))
      .map(({ index }) => ({ path: file.path, line: file.tokens.getLine(index) })),
  );
  return [...reflection, ...strings, ...findNamespaceUses(head, path)];
}

export function findRenames(context: RenameContext): RenamedBase {
  const { tree: original, head, getKind } = context;
  const renames: Rename[] = [];
  let tree = original;
  for (const runPass of PASSES) {
    const result = runPass({ ...context, tree });
    tree = result.tree;
    renames.push(...result.renames);
  }
  const rewrittenPaths = listChangedPaths(original, tree);
  const importEdits = rewrittenPaths.map((path) => {
    const [file, headFile] = [
      getModuleGraph(tree).getFile(path),
      getModuleGraph(head).getFile(path),
    ];
    return [
      path,
      file && headFile && file.text !== headFile.text ? adoptHeadImports(file, headFile) : [],
    ] as const;
  });
  tree = editTree(tree, importEdits);
  // With head's version of an equal file, two runs of the same content share one result.
  const equalPaths = rewrittenPaths.filter((path) =>
    isSameFileVersion(tree.get(path), head.get(path)),
  );
  if (equalPaths.length > 0)
    tree = tree.withChanges(equalPaths.map((path) => [path, head.get(path)]));

  const doubtful = renames.filter(({ doubt }) => doubt);
  const lookups = doubtful.flatMap((rename) => findLookups({ tree: head, getKind }, rename));
  const doubtfulPaths = [...rewrittenPaths, ...lookups.map(({ path }) => path)];
  const doubtfulLines = (doubtful.length > 0 ? [...new Set(doubtfulPaths)] : [])
    .filter((path) => getKind(path) === "source")
    .map((path): [string, DoubtfulLines] => {
      const findLines = (source: Tree): number[] =>
        rewrittenPaths.includes(path) ? findAffectedLines(source, path, doubtful) : [];
      const lookupLines = lookups.flatMap((lookup) => (lookup.path === path ? lookup.line : []));
      const addedLines = [...new Set([...findLines(head), ...lookupLines])];
      return [path, { addedLines, removedLines: findLines(tree) }];
    })
    .filter(([, { addedLines, removedLines }]) => addedLines.length + removedLines.length > 0);
  const moves = renames.filter(({ kind }) => kind === "file");
  return {
    tree,
    original,
    renames,
    originalPaths: new Map(moves.map(({ from, to }) => [to, from])),
    newPaths: new Map(moves.map(({ from, to }) => [from, to])),
    doubtfulLines: new Map(doubtfulLines),
  };
}
