// The first pass: moves files, and makes imports, qualified names and package clauses follow.

import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import { getImportStem } from "../../project/path-patterns.ts";
import type { ImportBinding } from "../../syntax/rename-rules.ts";
import { createFileVersion } from "../../system/file-version.ts";
import { getBasename, getDirname } from "../../system/files.ts";
import { findMention, type PassResult, type RenameContext } from "./context.ts";
import { findUnimportedUse } from "./dead-exports.ts";
import { type FileMoves, findFileMoves } from "./find-file-moves.ts";
import {
  createImportAdditions,
  createImportEdits,
  findSpecifier,
  retargetBinding,
} from "./imports.ts";
import {
  getModuleGraph,
  getModuleId,
  getRenameRules,
  type ModuleFile,
  type ModuleGraph,
} from "./module-graph.ts";
import { createCommentEdits, findOccurrences, type Occurrence } from "./occurrences.ts";
import { createPathStringEdits } from "./path-strings.ts";
import { editTree, getSpanText, getTextRange, type TextEdit } from "./text-edits.ts";

interface MoveContext extends RenameContext {
  moves: FileMoves;
  /** Like `moves`, by module id. */
  moduleMoves: FileMoves;
  /** The inverse of `moduleMoves`. */
  originalModules: Map<string, string>;
  headGraph: ModuleGraph;
  /** By old module id. */
  doubts: Map<string, string>;
  importedModules: Set<string>;
}

const getStem = (path: string): string => getBasename(path).replace(/\.\w+$/, "");

/** Returns the new id of the module that `specifier` names, unless `specifier` still names it. */
function findNewTarget(
  context: MoveContext,
  file: ModuleFile,
  specifier: string,
): string | undefined {
  const { moves, moduleMoves, headGraph, importedModules } = context;
  const moduleId = file.resolve(specifier);
  const [newPath, resolver] = [moves.get(file.path), headGraph.getResolver(file.rules)];
  const resolveAtHead = (): string | undefined => resolver.resolve(specifier, newPath ?? file.path);
  if (moduleId === undefined) {
    const shadowing = context.originalModules.get(resolveAtHead() ?? "");
    if (shadowing)
      context.doubts.set(shadowing, `${file.path} imports another module as ${specifier}`);
    return undefined;
  }
  if (moduleId !== file.moduleId) importedModules.add(moduleId);
  const target = moduleMoves.get(moduleId);
  if (!newPath && !target && context.tree.has(moduleId)) return undefined;
  return resolveAtHead() === (target ?? moduleId) ? undefined : (target ?? moduleId);
}

function renameQualifier(
  { doubts }: MoveContext,
  file: ModuleFile,
  { local, specifier }: ImportBinding,
  newLocal: string,
): TextEdit[] {
  if (local === newLocal) return [];
  const { tokens, rules, path } = file;
  const isReference = ({ role, index }: Occurrence): boolean =>
    (role === "reference" || role === "shorthand") &&
    (!rules.moduleSeparator || tokens.getText(index + 1) === rules.moduleSeparator);
  if (findOccurrences(file, newLocal).some(isReference))
    doubts.set(file.resolve(specifier) ?? "", `${path} already uses the name ${newLocal}`);
  return findOccurrences(file, local)
    .filter(isReference)
    .map(({ start, end, role }) => ({
      start,
      end,
      text: role === "shorthand" ? `${local}: ${newLocal}` : newLocal,
    }));
}

/** A file that head deleted takes the package name from a sibling, and keeps any `_test` suffix. */
function createPackageEdits({ tree, moves, headGraph }: MoveContext, file: ModuleFile): TextEdit[] {
  const getName = (source: ModuleFile | undefined): string => {
    const span = source?.getSyntax().packageName;
    return source && span ? getSpanText(source, span) : "";
  };
  const [span, newPath] = [file.getSyntax().packageName, moves.get(file.path)];
  if (!span || !newPath || getDirname(newPath) === getDirname(file.path)) return [];
  const [from = "", to = ""] = headGraph.tree.has(newPath)
    ? [file.path, newPath]
    : (moves
        .entries()
        .find(
          ([source, target]) => getModuleId(source) === file.moduleId && headGraph.tree.has(target),
        ) ?? []);
  const [oldName, newName] = [
    getName(getModuleGraph(tree).getFile(from)),
    getName(headGraph.getFile(to)),
  ].map((name) => name.replace(/_test$/, ""));
  return [
    { ...getTextRange(file, span), text: getName(file).replace(oldName ?? "", newName ?? "") },
  ];
}

function rewriteFile(
  context: MoveContext,
  file: ModuleFile,
): { edits: TextEdit[]; additions: ImportBinding[] } {
  const { moves, headGraph, doubts, getKind } = context;
  const path = moves.get(file.path) ?? file.path;
  const headFile = headGraph.getFile(path);
  const { references, implicitBindings = [] } = file.getSyntax();
  const edits = references.flatMap(({ start, end, specifier, isAmbiguous }): TextEdit[] => {
    const target = findNewTarget(context, file, specifier);
    if (!target) return [];
    if (!isAmbiguous || !headFile?.text.includes(file.text.slice(start - 1, end + 1)))
      return [{ start, end, text: findSpecifier(headGraph, file, path, target, specifier) }];
    if (getKind(path) === "source")
      doubts.set(file.resolve(specifier) ?? "", `a string in ${path} still names it`);
    return [];
  });
  const mapBinding = (binding: ImportBinding): ImportBinding | undefined => {
    const target = findNewTarget(context, file, binding.specifier);
    if (!target) return binding;
    let result = retargetBinding(headGraph, file, path, binding, target);
    if (!result || binding.name || !binding.local) return result;
    if (file.rules.isNamedByFile) result = { ...result, local: getStem(target) };
    edits.push(...renameQualifier(context, file, binding, result.local));
    edits.push(...createCommentEdits(file, headFile?.text ?? "", binding.local, result.local));
    // The module's new parent declares it, and the paths that led through this one were rewritten.
    const isAtHead = headFile
      ?.getBindings()
      .some(({ specifier }) => headFile.resolve(specifier) === target);
    return binding.declaresModule && !isAtHead ? undefined : result;
  };
  edits.push(
    ...createImportEdits(file, headFile, mapBinding),
    ...createPackageEdits(context, file),
  );
  return { edits, additions: implicitBindings.flatMap((binding) => mapBinding(binding) ?? []) };
}

/**
 * Adds the parent modules of each of `paths`, and the statements by which they declare it at head.
 */
export function addParentModules(initialTree: Tree, head: Tree, paths: Iterable<string>): Tree {
  let tree = initialTree;
  const children = new Set(paths);
  for (const child of children) {
    const parents = getRenameRules(child)?.listParentModules?.(child) ?? [];
    for (const headFile of parents.flatMap(
      (parent) => getModuleGraph(head).getFile(parent) ?? [],
    )) {
      if (!tree.has(headFile.path)) {
        tree = tree.withChanges([[headFile.path, createFileVersion("")]]);
        children.add(headFile.path);
      }
      const bindings = headFile
        .getBindings()
        .filter(
          ({ declaresModule, specifier }) =>
            declaresModule && headFile.resolve(specifier) === child,
        );
      const file = bindings.length > 0 ? getModuleGraph(tree).getFile(headFile.path) : undefined;
      const missing = bindings.filter(
        ({ local }) =>
          !file?.getBindings().some((entry) => entry.declaresModule && entry.local === local),
      );
      if (file)
        tree = editTree(tree, [[file.path, createImportAdditions(file, headFile, missing)]]);
    }
  }
  return tree;
}

function findDoubt(context: MoveContext, from: string, to: string): string | undefined {
  const { tree, doubts, importedModules, getKind } = context;
  const file = getModuleGraph(tree).getFile(from);
  if (getKind(from) !== "source") return undefined;
  const { locationPattern, significantPathPattern, isNamedByFile } = file?.rules ?? {};
  if ([from, to].some((path) => significantPathPattern?.test(path)))
    return "its path may have a meaning to a framework or the build";
  if (file && locationPattern?.test(file.text)) return "it depends on its own name or location";
  const isUnimported = !getLanguage(from)?.isCompiled && !importedModules.has(from);
  const headFile = context.headGraph.getFile(to);
  const mayBeLoadedByPath = (): boolean =>
    !file ||
    !headFile ||
    Boolean(
      findUnimportedUse(context, file) ??
        findUnimportedUse({ tree: context.head, getKind }, headFile),
    );
  if (isUnimported && mayBeLoadedByPath())
    return "no file imports it, so it may be loaded by its path";
  const name = isNamedByFile ? getStem(from) : getBasename(from);
  const mention = findMention(context, name === getBasename(to) ? from : name);
  return doubts.get(getModuleId(from)) ?? (mention && `${mention} still names it`);
}

export function moveFiles(renameContext: RenameContext): PassResult {
  const { tree, head } = renameContext;
  const moves = findFileMoves(renameContext);
  if (moves.size === 0) return { tree, renames: [] };
  const moduleMoves = new Map([...moves].map(([from, to]) => [getModuleId(from), getModuleId(to)]));
  const context: MoveContext = {
    ...renameContext,
    moves,
    moduleMoves,
    originalModules: new Map([...moduleMoves].map(([from, to]) => [to, from])),
    headGraph: getModuleGraph(head),
    doubts: new Map(),
    importedModules: new Set(),
  };
  const edits = createPathStringEdits(context, moves);
  const additions = new Map<string, ImportBinding[]>();
  const changedPaths = edits.keys().filter(getRenameRules);
  for (const file of getModuleGraph(tree).findFiles([
    ...[...moves].flat().map(getImportStem),
    ...changedPaths,
  ])) {
    const rewrite = rewriteFile(context, file);
    edits.set(file.path, [...rewrite.edits, ...(edits.get(file.path) ?? [])]);
    if (rewrite.additions.length > 0)
      additions.set(moves.get(file.path) ?? file.path, rewrite.additions);
  }
  const edited = editTree(tree, edits);
  const moved = edited.withChanges(
    [...moves].flatMap(([from, to]) => [
      [from, undefined] as const,
      [to, edited.get(from)] as const,
    ]),
  );
  const additionEdits = [...additions].map(([path, bindings]) => {
    const file = getModuleGraph(moved).getFile(path);
    return [
      path,
      file ? createImportAdditions(file, context.headGraph.getFile(path), bindings) : [],
    ] as const;
  });
  return {
    tree: addParentModules(editTree(moved, additionEdits), head, moves.values()),
    renames: [...moves].map(([from, to]) => ({
      kind: "file",
      from,
      to,
      doubt: findDoubt(context, from, to),
    })),
  };
}
