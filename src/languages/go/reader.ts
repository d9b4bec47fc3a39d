// Reads the imports, tests and assertions of a Go file.

import { createLazy } from "../../syntax/memoize.ts";
import type { FileReader, Reader, SymbolDefinition, SymbolReference } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { assertionSyntax } from "./assertion-syntax.ts";
import { findGoAssertions, findTestingVariables } from "./assertions.ts";
import { findFunctionBodyStart, findGoDeclarations } from "./grammar.ts";
import { findExplicitImports, findImplicitImports, GO_TEST_FRAMEWORK_IMPORT } from "./imports.ts";
import { createGoResolver } from "./resolve.ts";
import { findGoHooks, findGoTests } from "./tests.ts";

export const goReader: Reader = {
  createFileReader,
  assertionSyntax,
  createResolver: createGoResolver,
};

/**
 * Returns the body index of the last `name := func…` that precedes the reference in an enclosing
 * block, or -1.
 */
function findClosureBody(tokens: TokenList, { name, index }: SymbolReference): number {
  const isClosureDeclaration = (declarationIndex: number): boolean =>
    declarationIndex < index &&
    /^:?=$/.test(tokens.getText(declarationIndex + 1)) &&
    tokens.getText(declarationIndex + 2) === "func" &&
    index < tokens.getEnclosingSpan(declarationIndex).to;
  const declarationIndex = tokens.findOccurrences(name).findLast(isClosureDeclaration);
  return declarationIndex === undefined
    ? -1
    : findFunctionBodyStart(tokens, { from: declarationIndex, to: index });
}

function createFileReader(tokens: TokenList): FileReader {
  const getImports = createLazy(() => findExplicitImports(tokens));
  const getDeclarations = createLazy(() => findGoDeclarations(tokens));
  const getScope = createLazy(() => ({
    testingVariables: findTestingVariables(tokens),
    packages: new Map(
      getImports().flatMap(({ specifier, names }) =>
        names.map((name) => [name, specifier] as const),
      ),
    ),
  }));
  const getTests = createLazy(() =>
    findGoTests(tokens, getDeclarations(), getScope().testingVariables),
  );
  const getExampleBodies = createLazy(
    () =>
      new Set(
        getTests().flatMap(({ test, body }) =>
          test.titles[0]?.startsWith("Example") ? [body] : [],
        ),
      ),
  );
  // Callers compare spans by identity, so each definition is created once.
  const closures = new Map<number, SymbolDefinition>();

  function findDefinitions(reference: SymbolReference, isForeign: boolean): SymbolDefinition[] {
    const open = isForeign || reference.isMember ? -1 : findClosureBody(tokens, reference);
    if (open < 0) {
      return getDeclarations()
        .filter(
          ({ name, func }) =>
            name === reference.name && (reference.isMember || func?.receiver === undefined),
        )
        .map(({ span, func }) => ({ span, isFunction: func !== undefined }));
    }
    return [closures.getOrInsert(open, { span: tokens.getInnerSpan(open), isFunction: true })];
  }

  return {
    getImports: () => [...getImports(), ...findImplicitImports(tokens)],
    getTests,
    getHooks: () => findGoHooks(tokens, getDeclarations()),
    getFrameworkUses: () =>
      getImports().flatMap(({ specifier, line }) =>
        GO_TEST_FRAMEWORK_IMPORT.test(specifier) ? [{ name: specifier, line }] : [],
      ),
    findAssertions: (span) =>
      getExampleBodies().has(span)
        ? { assertions: [{ index: span.from, strength: "real" }], references: [] }
        : findGoAssertions(tokens, getScope(), span),
    findDefinitions,
  };
}
