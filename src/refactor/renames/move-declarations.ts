// The third pass: moves declarations between files, and makes the imports of both files and of
// their importers follow.

import type { NamedDeclaration } from "../../syntax/rename-rules.ts";
import { createFileVersion } from "../../system/file-version.ts";
import type { PassResult, RenameContext } from "./context.ts";
import {
  findDeclarationChanges,
  getDeclarationKey,
  getDeclarationWords,
  type LocatedDeclaration,
} from "./declaration-changes.ts";
import { findImportsEnd } from "./imports.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";
import { addParentModules } from "./move-files.ts";
import {
  importDependencies,
  type Move,
  type MoveContext,
  redirectUses,
  repairImports,
} from "./moved-imports.ts";
import { pairBySimilarity } from "./similarity.ts";
import {
  editTree,
  findCommentStart,
  getSpanText,
  getTextRange,
  sliceText,
  type TextEdit,
  type TextRange,
} from "./text-edits.ts";

function findMoves(context: RenameContext): Move[] {
  const { removed, added } = findDeclarationChanges(context);
  const isMovable = ({ isTopLevel }: LocatedDeclaration): boolean => isTopLevel;
  return pairBySimilarity(
    removed.filter(isMovable),
    added.filter(isMovable),
    getDeclarationWords,
    (before, after) => {
      const { rules, moduleId } = before.file;
      const canImport = rules.memberImportPrefix !== undefined || moduleId === after.file.moduleId;
      return getDeclarationKey(before) === getDeclarationKey(after) &&
        rules === after.file.rules &&
        canImport
        ? 0
        : -1;
    },
  ).sort((a, b) => a.added.from - b.added.from);
}

function getRangeWithComments(file: ModuleFile, declaration: NamedDeclaration): TextRange {
  const { end } = getTextRange(file, declaration);
  return { start: findCommentStart(file, declaration.from), end };
}

/** Returns the edit that gives `declaration` the visibility that it has in `headFile`. */
function createVisibilityEdits(
  file: ModuleFile,
  declaration: NamedDeclaration,
  headFile: ModuleFile | undefined,
): TextEdit[] {
  const counterpart = headFile?.declarations.find(
    (entry) => getDeclarationKey(entry) === getDeclarationKey(declaration),
  );
  const pattern = file.rules.visibilityPattern;
  if (!pattern || !headFile || !counterpart) return [];
  const header = { from: declaration.from, to: declaration.nameIndex };
  const [text, headText] = [
    getSpanText(file, header),
    getSpanText(headFile, { from: counterpart.from, to: counterpart.nameIndex }),
  ];
  return text !== headText && text.replace(pattern, "") === headText.replace(pattern, "")
    ? [{ ...getTextRange(file, header), text: headText }]
    : [];
}

/** Places a declaration after the one that precedes it at head, or else after the imports. */
function findInsertionOffset({ tree, moves }: MoveContext, { added }: Move): number {
  const file = getModuleGraph(tree).getFile(added.file.path);
  const remaining = file?.declarations.filter(
    (entry) =>
      entry.isTopLevel &&
      !moves.some(({ removed }) => removed.file === file && removed.from === entry.from),
  );
  const previous = added.file.declarations
    .filter(({ from }) => from < added.from)
    .flatMap(
      (entry) =>
        remaining?.findLast(
          (candidate) => getDeclarationKey(candidate) === getDeclarationKey(entry),
        ) ?? [],
    )
    .at(-1);
  return !file ? 0 : previous ? getTextRange(file, previous).end : findImportsEnd(file);
}

/** A new file starts with head's package clause. */
function createEmptyModule(file: ModuleFile): string {
  const { packageName } = file.getSyntax();
  return packageName
    ? `${getSpanText(file, { from: packageName.from - 1, to: packageName.to })}\n`
    : "";
}

/** Returns the reason why the declaration, with the source `text`, may depend on its file. */
function findLocationDoubt({ removed, added }: Move, text: string): string | undefined {
  const { file, name, hasState } = removed;
  const { locationPattern, significantPathPattern, fileDirectivePattern } = file.rules;
  const { path } = added.file;
  const listDirectives = (source: ModuleFile): string =>
    String(fileDirectivePattern && source.text.match(fileDirectivePattern));
  // An importer of the new file may no longer load the statement that modifies the value.
  const isModifiedOnLoad = new RegExp(`^${RegExp.escape(name)}[.[]`, "m").test(file.text);
  if (significantPathPattern?.test(path) && !significantPathPattern.test(file.path))
    return `the path ${path} may have a meaning to a framework or the build`;
  if (listDirectives(file) !== listDirectives(added.file))
    return `${file.path} and ${path} have different directives`;
  return hasState || isModifiedOnLoad || locationPattern.test(text)
    ? "it depends on when or where it is evaluated"
    : undefined;
}

export function moveDeclarations(renameContext: RenameContext): PassResult {
  const { head } = renameContext;
  const moves = findMoves(renameContext);
  if (moves.length === 0) return { tree: renameContext.tree, renames: [] };
  const newFiles = new Set(
    moves.map(({ added }) => added.file).filter(({ path }) => !renameContext.tree.has(path)),
  );
  const created = renameContext.tree.withChanges(
    [...newFiles].map((file) => [file.path, createFileVersion(createEmptyModule(file))]),
  );
  const tree = addParentModules(
    created,
    head,
    [...newFiles].map(({ path }) => path),
  );
  // Offsets refer to `tree`, in which a parent module may have gained a line.
  const graph = getModuleGraph(tree);
  for (const move of moves) {
    const { file, ...declaration } = move.removed;
    const current = graph.getFile(file.path) ?? file;
    move.removed = {
      ...(current.declarations[
        file.declarations.findIndex(({ nameIndex }) => nameIndex === declaration.nameIndex)
      ] ?? declaration),
      file: current,
    };
  }
  const context: MoveContext = {
    ...renameContext,
    tree,
    moves,
    additions: new Map(),
    doubts: new Map(),
  };
  const edits = new Map(
    graph
      .findFiles(moves.map(({ removed }) => removed.name))
      .map((file) => [file.path, redirectUses(context, file)]),
  );
  const exposed = new Set<string>();
  for (const move of moves) {
    const { removed, added } = move;
    const { file } = removed;
    importDependencies(context, move, exposed);
    const range = getRangeWithComments(file, removed);
    const [visibility] = createVisibilityEdits(file, removed, added.file);
    const text = visibility
      ? file.text.slice(range.start, visibility.start) +
        visibility.text +
        file.text.slice(visibility.end, range.end)
      : sliceText(file.text, range);
    const start = findInsertionOffset(context, move);
    edits.getOrInsert(file.path, []).push({ ...range, text: "" });
    edits.getOrInsert(added.file.path, []).push({ start, end: start, text: `\n\n${text}\n` });
    const doubt = findLocationDoubt(move, text);
    if (doubt) context.doubts.set(move, doubt);
  }
  for (const file of new Set(moves.map(({ removed }) => removed.file)))
    for (const declaration of file.declarations.filter(
      ({ name, owner }) => !owner && exposed.has(`${file.path} ${name}`),
    ))
      edits
        .get(file.path)
        ?.push(
          ...createVisibilityEdits(file, declaration, getModuleGraph(head).getFile(file.path)),
        );
  return {
    tree: repairImports(context, editTree(tree, edits)),
    renames: moves.map((move) => ({
      kind: "declaration",
      name: move.added.name,
      from: move.removed.file.path,
      to: move.added.file.path,
      doubt: context.doubts.get(move),
    })),
  };
}
