// Lists the declarations that disappeared from a source file, and those that appeared.

import type { NamedDeclaration } from "../../syntax/rename-rules.ts";
import { listChangedSource, type RenameContext } from "./context.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";

export interface LocatedDeclaration extends NamedDeclaration {
  file: ModuleFile;
}

export const getDeclarationKey = ({ owner, name }: NamedDeclaration): string =>
  `${owner ?? ""} ${name}`;

export function findDeclarationChanges(context: RenameContext): {
  removed: LocatedDeclaration[];
  added: LocatedDeclaration[];
} {
  const [graph, headGraph] = [getModuleGraph(context.tree), getModuleGraph(context.head)];
  const listMissing = (
    file: ModuleFile | undefined,
    other: ModuleFile | undefined,
  ): LocatedDeclaration[] => {
    const keys = new Set(other?.declarations.map(getDeclarationKey));
    return (
      file?.declarations
        .filter((entry) => !keys.has(getDeclarationKey(entry)))
        .map((entry) => ({ ...entry, file })) ?? []
    );
  };
  const paths = listChangedSource(context);
  const removed = paths.flatMap((path) =>
    context.tree.has(path) ? listMissing(graph.getFile(path), headGraph.getFile(path)) : [],
  );
  const added =
    removed.length > 0
      ? paths.flatMap((path) => listMissing(headGraph.getFile(path), graph.getFile(path)))
      : [];
  return { removed, added };
}

/** The words in `ignored` are replaced by one placeholder, so that renames do not count. */
export const getDeclarationWords = (
  declaration: LocatedDeclaration,
  ignored?: ReadonlySet<string>,
): string[] =>
  declaration.file.tokens.slice(declaration).map(({ text }) => (ignored?.has(text) ? "" : text));
