// Reads the imports, tests and assertions of a JavaScript file.

import { createLazy } from "../../syntax/memoize.ts";
import type { FileReader, Reader } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import type { TestWrapper } from "../../syntax/types.ts";
import { assertionSyntax } from "./assertion-syntax.ts";
import { findAssertions } from "./assertions.ts";
import { findStringsByKey } from "./expressions.ts";
import { findFrameworkUses } from "./frameworks.ts";
import { findImports } from "./imports.ts";
import { javaScriptRedirects } from "./redirects.ts";
import { createJavaScriptResolver } from "./resolve.ts";
import { SymbolTable } from "./symbol-table.ts";
import { findImportedWrappers, readTestDeclarations } from "./wrappers.ts";

export const javaScriptReader: Reader = {
  createFileReader,
  assertionSyntax,
  createResolver: createJavaScriptResolver,
  redirects: javaScriptRedirects,
};

function createFileReader(tokens: TokenList, wrappers: Map<string, TestWrapper>): FileReader {
  const getImports = createLazy(() => findImports(tokens));
  const getSymbolTable = createLazy(() => new SymbolTable(tokens, getImports()));
  const getDeclarations = createLazy(() =>
    readTestDeclarations(tokens, getSymbolTable(), wrappers),
  );
  return {
    getImports: () =>
      getImports().map(({ specifier, line, bindings }) => ({
        specifier,
        line,
        names: bindings.map(({ local }) => local),
      })),
    getTests: () => getDeclarations().tests,
    findImportedWrappers: (resolveWrapper) =>
      findImportedWrappers(getSymbolTable(), getDeclarations().importedCalls, resolveWrapper),
    getWrapper: (name) => getDeclarations().getExportedWrapper(name),
    getHooks: () => getDeclarations().hooks,
    getFrameworkUses: () => findFrameworkUses(tokens, getImports(), getSymbolTable),
    findStringsByKey: (keys) => findStringsByKey(tokens, keys),
    findAssertions: (span) => findAssertions(tokens, getSymbolTable(), span),
    findDefinitions: (reference, isForeign) =>
      getSymbolTable().findDefinitions(reference, isForeign),
  };
}
