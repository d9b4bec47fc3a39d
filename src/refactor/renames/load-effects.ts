// Finds the project modules whose load-time effects a change to a file's imports drops or reorders.

import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import type { ImportBinding } from "../../syntax/rename-rules.ts";
import { listImporters, type ProjectTree } from "./implicit-uses.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";
import { findOccurrences } from "./occurrences.ts";

interface LoadEffect {
  path: string;
  line: number;
  /** False for an initializer that calls project code, which usually only builds a value. */
  isCertain: boolean;
}

const REGISTRATION = /regist|route|subscribe|install|(?:^|\.)(?:add|push|append|set|use|on)$/i;

/** Returns the operations that may change state outside `file` when it is imported. */
export function findLoadEffects(file: ModuleFile): LoadEffect[] {
  const { tokens, path, rules, declarations } = file;
  return (rules.loading?.findLoadTimeOperations(tokens) ?? []).flatMap((operation) => {
    const name = tokens.getText(operation.from);
    const binding = file
      .getBindings()
      .find(({ local, specifier }) => (local || specifier.split(".")[0]) === name);
    const isLocal = !binding && declarations.some((entry) => entry.name === name && !entry.owner);
    if (isLocal && (operation.to > operation.from + 1 || tokens.getText(operation.to) !== "("))
      return [];
    const isProjectCode = isLocal || (binding && file.resolve(binding.specifier)) !== undefined;
    if (operation.isInDeclaration && !isProjectCode) return [];
    const isCertain = !operation.isInDeclaration || REGISTRATION.test(tokens.joinText(operation));
    return { path, line: tokens.getLine(operation.from), isCertain };
  });
}

const listLoadingBindings = (file: ModuleFile | undefined): ImportBinding[] =>
  (file?.getSyntax().imports ?? [])
    .flatMap(({ bindings, isNested }) => (isNested ? [] : bindings))
    .filter(({ prefix }) => !/\b(?:type|lazy)\b/.test(prefix));

const listImportedPaths = (file: ModuleFile | undefined): string[] => [
  ...new Set(listLoadingBindings(file).flatMap(({ specifier }) => file?.resolve(specifier) ?? [])),
];

/** Returns `paths` and the modules that they import, in the order of execution. */
function listLoadOrder(tree: Tree, paths: string[], visited: Set<string>): ModuleFile[] {
  return paths.flatMap((path) => {
    const file = visited.has(path) ? undefined : getModuleGraph(tree).getFile(path);
    if (!file) return [];
    return [...listLoadOrder(tree, listImportedPaths(file), visited.add(path)), file];
  });
}

function isBindingUsed(file: ModuleFile, { local, specifier, prefix }: ImportBinding): boolean {
  if (prefix.startsWith("export")) return true;
  return local
    ? findOccurrences(file, local).some(({ role }) => role !== "comment")
    : file.getSyntax().references.some((reference) => reference.specifier === specifier);
}

/** Describes the first effect that the imports of `path` drop or reorder, if there is one. */
export function findLoadEffectChange(
  before: Tree,
  head: ProjectTree,
  path: string,
): string | undefined {
  if (getLanguage(path)?.isCompiled) return undefined;
  const [previous, current] = [before, head.tree].map((tree) => getModuleGraph(tree).getFile(path));
  if (!previous || !current) return undefined;
  if (String(listImportedPaths(previous)) === String(listImportedPaths(current))) return undefined;
  const listLoaded = (tree: Tree, paths: string[]): ModuleFile[] =>
    listLoadOrder(tree, paths, new Set([path]));
  const loadedBefore = listLoaded(before, listImportedPaths(previous));
  const headOrder = listLoaded(head.tree, listImportedPaths(current)).map((file) => file.path);
  const usedPaths = listLoadingBindings(previous)
    .filter((binding) => isBindingUsed(previous, binding))
    .flatMap(({ specifier }) => previous.resolve(specifier) ?? []);
  const loadedForUse = new Set(listLoaded(before, usedPaths));

  for (const file of loadedBefore) {
    // The lines of a deleted module are judged in that module.
    if (headOrder.includes(file.path) || !head.tree.has(file.path)) continue;
    const effects = findLoadEffects(file);
    if (effects.length === 0) continue;
    const isUnused = !loadedForUse.has(file);
    const isOrphaned = listImporters(head, file.path).length === 0;
    const lost = effects.find(({ isCertain }) =>
      isCertain ? isUnused || isOrphaned : isUnused && isOrphaned,
    );
    if (lost) return `it no longer loads ${lost.path}, whose line ${lost.line} runs on import`;
  }
  const effects = loadedBefore
    .filter((file) => headOrder.includes(file.path))
    .flatMap((file) => findLoadEffects(file).find(({ isCertain }) => isCertain) ?? []);
  for (const [index, first] of effects.entries()) {
    const second = effects[index + 1];
    if (second && headOrder.indexOf(second.path) < headOrder.indexOf(first.path))
      return `${second.path}:${second.line} now runs on import before ${first.path}:${first.line}`;
  }
  return undefined;
}
