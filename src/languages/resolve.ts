// Resolves an import to a file, by the rules of the importer's language.

import type { ImportResolver, Reader, TreeChange } from "../syntax/reader.ts";
import { EXTERNAL_PACKAGE } from "../syntax/resolution.ts";
import type { FileTree, ImportResolution } from "../syntax/types.ts";
import { getLanguage, LANGUAGES } from "./registry.ts";

export function createImportResolver(
  files: FileTree,
): (specifier: string, importer: string) => ImportResolution {
  const resolvers = new Map<Reader, ImportResolver>();
  return (specifier, importer) => {
    const reader = getLanguage(importer)?.loadReader?.();
    if (!reader) return EXTERNAL_PACKAGE;
    const resolve = resolvers.getOrInsertComputed(reader, () => reader.createResolver(files));
    return resolve(specifier, importer);
  };
}

/** Whether the change at `path` can make an import resolve to a different file. */
export function mayRedirectImport(change: TreeChange, path: string): boolean {
  const language =
    getLanguage(path) ??
    LANGUAGES.find(({ resolverConfigPattern }) => resolverConfigPattern?.test(path));
  return language?.loadReader?.().redirects?.mayRedirect(change, path) ?? false;
}
