// Makes imports follow the declarations that moved between files.

import type { Tree } from "../../git/tree.ts";
import type { ImportBinding } from "../../syntax/rename-rules.ts";
import { containsIndex, type Span } from "../../syntax/token-list.ts";
import { listChangedSource, type RenameContext } from "./context.ts";
import type { LocatedDeclaration } from "./declaration-changes.ts";
import {
  createImportAdditions,
  createImportEdits,
  findSpecifier,
  getBindingKey,
  retargetBinding,
} from "./imports.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";
import { findOccurrences, findQualifier } from "./occurrences.ts";
import type { Pair } from "./similarity.ts";
import { editTree, getSpanText, sliceText, type TextEdit } from "./text-edits.ts";

export type Move = Pair<LocatedDeclaration>;

export interface MoveContext extends RenameContext {
  moves: Move[];
  /** The imports that each file needs after the moves. */
  additions: Map<string, ImportBinding[]>;
  doubts: Map<Move, string>;
}

const findMove = (
  { moves }: MoveContext,
  path: string | undefined,
  name: string | undefined,
): Move | undefined =>
  moves.find(
    ({ removed }) => removed.file.path === path && removed.name === name && !removed.owner,
  );

const isReferenced = (file: ModuleFile, word: string, span?: Span): boolean =>
  findOccurrences(file, word).some(
    ({ index, role }) =>
      (role === "reference" || role === "shorthand") && (!span || containsIndex(span, index)),
  );

/** Makes the file at `path` import `name` from `target`, in the form that it has at head. */
function addMemberImport(
  { head, additions }: MoveContext,
  file: ModuleFile,
  path: string,
  name: string,
  target: ModuleFile,
): void {
  const [headGraph, prefix] = [getModuleGraph(head), file.rules.memberImportPrefix];
  if (target.path === path || prefix === undefined) return;
  const headFile = headGraph.getFile(path);
  const headBindings =
    headFile
      ?.getBindings()
      .filter(
        (entry) =>
          (entry.name === "*" || (entry.name === name && entry.local === name)) &&
          headFile.resolve(entry.specifier) === target.path,
      ) ?? [];
  const isBound = headBindings.some((entry) => !entry.prefix.startsWith("export"));
  const specifier = isBound
    ? ""
    : findSpecifier(
        headGraph,
        file,
        path,
        target.path,
        file.getBindings().find((entry) => file.resolve(entry.specifier))?.specifier ?? "",
      );
  additions
    .getOrInsert(path, [])
    .push(...(isBound ? headBindings : [{ specifier, name, local: name, prefix }]));
}

/** Imports into the new file whatever the moved declaration refers to in its old one. */
export function importDependencies(context: MoveContext, move: Move, exposed: Set<string>): void {
  const { removed, added } = move;
  const [{ file }, { path }] = [removed, added.file];
  const [graph, headGraph] = [getModuleGraph(context.tree), getModuleGraph(context.head)];
  const destination = graph.getFile(path);
  const describe = (source: ModuleFile | undefined, word: string): string | undefined => {
    const binding = source?.getBindings().find(({ local }) => local === word);
    return (
      source &&
      (graph.findOrigin(source, word) ??
        (binding && `${source.resolve(binding.specifier) ?? binding.specifier} ${binding.name}`))
    );
  };
  const words = [...new Set(getSpanText(file, removed).match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))].filter(
    (word) => isReferenced(file, word, removed),
  );
  const otherMoves = context.moves.filter(
    (other) => other.added.file.path === path && other.removed.file.path !== file.path,
  );
  for (const word of words) {
    // The files whose code will share the name's scope. In each, it may be an undeclared global.
    const users = [
      ...(destination && (describe(destination, word) || isReferenced(destination, word))
        ? [destination]
        : []),
      ...otherMoves.flatMap(({ removed: other }) =>
        isReferenced(other.file, word, other) ? other.file : [],
      ),
    ];
    if (users.some((user) => describe(user, word) !== describe(file, word)))
      context.doubts.set(move, `${word} means something else in ${path}`);
    const dependency = file.declarations.find(({ name, owner }) => name === word && !owner);
    if (!dependency) continue;
    const target = findMove(context, file.path, word)?.added.file ?? file;
    if (target.path === path) continue;
    if (dependency.hasState && file.moduleId !== added.file.moduleId)
      context.doubts.set(move, `it uses the state in ${word} from another module`);
    exposed.add(`${file.path} ${word}`);
    addMemberImport(context, file, path, word, target);
  }
  for (const binding of file.getBindings()) {
    const { specifier, name, local, declaresModule } = binding;
    const isQualifier = file.getSyntax().references.some((entry) => entry.specifier === specifier);
    const isAtHead = added.file
      .getBindings()
      .some((entry) => entry.local === local && entry.name === name);
    // A wildcard or a trait is used without being named.
    const isNeeded =
      words.includes(local || (specifier.split(".")[0] ?? "")) ||
      (isAtHead && (name === "*" || isQualifier || Boolean(local)));
    if (
      !isNeeded ||
      declaresModule ||
      binding.prefix.startsWith("export") ||
      (local && describe(destination, local))
    )
      continue;
    const moduleId =
      findMove(context, file.resolve(specifier), name)?.added.file.path ?? file.resolve(specifier);
    const result =
      moduleId === undefined
        ? binding
        : moduleId !== path && retargetBinding(headGraph, file, path, binding, moduleId);
    if (result) context.additions.getOrInsert(path, []).push(result);
  }
}

/** Redirects the imports and qualified names in `file` that lead to a moved declaration. */
export function redirectUses(context: MoveContext, file: ModuleFile): TextEdit[] {
  const headGraph = getModuleGraph(context.head);
  const headFile = headGraph.getFile(file.path);
  const isStillExported = ({ removed, added }: Move): boolean =>
    headGraph.findExport(removed.file.path, removed.name) === added.file.path;
  const importEdits = createImportEdits(file, headFile, (binding) => {
    const move = findMove(context, file.resolve(binding.specifier), binding.name);
    if (!move) return binding;
    if (move.added.file.path === file.path) return undefined;
    const isKept = headFile
      ?.getBindings()
      .some(({ specifier, name }) => specifier === binding.specifier && name === binding.name);
    return isKept && isStillExported(move)
      ? binding
      : retargetBinding(headGraph, file, file.path, binding, move.added.file.path);
  });
  const qualifierEdits = context.moves.flatMap(({ removed, added }) =>
    findOccurrences(file, removed.name).flatMap((occurrence): TextEdit[] => {
      const qualifier = occurrence.role === "member" && findQualifier(file, occurrence);
      if (!qualifier || qualifier.moduleId !== removed.file.path) return [];
      const [previous, target] = [sliceText(file.text, qualifier), added.file.path];
      const isKept = headFile?.text.includes(file.text.slice(qualifier.start, occurrence.end));
      if (isKept && headGraph.findExport(removed.file.path, removed.name) === target) return [];
      const binding = headFile
        ?.getBindings()
        .find(
          ({ name, specifier, declaresModule }) =>
            !name && !declaresModule && headFile.resolve(specifier) === target,
        );
      if (binding) context.additions.getOrInsert(file.path, []).push(binding);
      const isLocal = !file.getSyntax().references.some(({ start }) => start === qualifier.start);
      if (isLocal && !binding) return [];
      return [
        {
          ...qualifier,
          text:
            (isLocal && binding?.local) ||
            findSpecifier(headGraph, file, file.path, target, previous),
        },
      ];
    }),
  );
  return [...importEdits, ...qualifierEdits];
}

/** Whether the code of `file` refers to what `binding` imports. */
function usesBinding(file: ModuleFile, { specifier, local }: ImportBinding): boolean {
  if (!local && file.resolve(specifier))
    return file.getSyntax().references.some((entry) => entry.specifier === specifier);
  return isReferenced(file, local || (specifier.split(".")[0] ?? ""));
}

/** Adds the imports that the moves need, and removes those that only moved code used. */
export function repairImports(context: MoveContext, tree: Tree): Tree {
  const { head, moves, additions } = context;
  const [graph, headGraph] = [getModuleGraph(tree), getModuleGraph(head)];
  for (const { removed, added } of moves) {
    const file = graph.getFile(removed.file.path);
    if (file && !removed.owner && isReferenced(file, removed.name))
      addMemberImport(context, file, file.path, removed.name, added.file);
  }
  const edits = [...new Set([...listChangedSource(context), ...additions.keys()])].flatMap(
    (path) => {
      const [file, headFile] = [graph.getFile(path), headGraph.getFile(path)];
      if (!file) return [];
      // The re-exports by which head keeps a moved declaration available.
      const reExports = headFile
        ?.getBindings()
        .filter(
          ({ isExported, specifier, name }) =>
            isExported &&
            moves.some(
              ({ added }) =>
                added.file.path === headFile.resolve(specifier) &&
                (name === "*" || (name === added.name && !graph.findOrigin(file, name))),
            ),
        );
      const previous = getModuleGraph(context.tree).getFile(path) ?? file;
      const headKeys = new Set(headFile?.getBindings().map(getBindingKey));
      const isObsolete = (binding: ImportBinding): boolean =>
        !headKeys.has(getBindingKey(binding)) &&
        !binding.declaresModule &&
        usesBinding(previous, binding) &&
        !usesBinding(file, binding);
      const removals = createImportEdits(file, headFile, (binding) =>
        isObsolete(binding) ? undefined : binding,
      );
      return [
        [
          path,
          [
            ...removals,
            ...createImportAdditions(file, headFile, [
              ...(additions.get(path) ?? []),
              ...(reExports ?? []),
            ]),
          ],
        ] as const,
      ];
    },
  );
  return editTree(tree, edits);
}
