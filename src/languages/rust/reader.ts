// Reads the imports, tests and assertions of a Rust file.

import { createLazy } from "../../syntax/memoize.ts";
import type { FileReader, Reader, SymbolDefinition } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import type { FrameworkUse } from "../../syntax/types.ts";
import { assertionSyntax } from "./assertion-syntax.ts";
import { findRustAssertions } from "./assertions.ts";
import { findRustImports } from "./imports.ts";
import { findEnclosingItem, findRustItems, isTestOnlyItem, type RustItem } from "./items.ts";
import { RustModuleTree } from "./modules.ts";
import { findRustTestRegions, insertRustTestRegion } from "./regions.ts";
import { findRustTests } from "./tests.ts";

export const rustReader: Reader = {
  createFileReader,
  assertionSyntax,
  createResolver: (files) => new RustModuleTree(files).resolve,
  findTestRegions: findRustTestRegions,
  addRegion: insertRustTestRegion,
};

/** Finds code that detects a test build or shadows an assertion macro. */
function findFrameworkUses(tokens: TokenList, items: RustItem[]): FrameworkUse[] {
  const findUses = (
    word: string,
    name: string,
    isUse: (index: number) => boolean | undefined,
  ): FrameworkUse[] =>
    tokens
      .findOccurrences(word)
      .filter(isUse)
      .map((index) => ({ name, line: tokens.getLine(index) }));
  const isProductionCode = (index: number): boolean =>
    !isTestOnlyItem(tokens, findEnclosingItem(items, index));
  return [
    ...findUses("cfg", "cfg(test)", (index) => {
      const open = tokens.getText(index + 1) === "!" ? index + 2 : index + 1;
      return (
        tokens.getText(open) === "(" &&
        tokens.some(tokens.getInnerSpan(open), "test") &&
        isProductionCode(index)
      );
    }),
    // A derive or a lint is harmless here, but `path` or another condition replaces code.
    ...findUses("cfg_attr", "cfg_attr(test)", (index) => {
      const [condition, ...attributes] = tokens.getItems(index + 1);
      const replacesCode = attributes.some(({ from }) =>
        /^(?:path|cfg|cfg_attr)$/.test(tokens.getText(from)),
      );
      return condition && tokens.some(condition, "test") && replacesCode && isProductionCode(index);
    }),
    ...["assert", "assert_eq", "assert_ne"].flatMap((name) =>
      findUses(
        name,
        `${name}!`,
        (index) =>
          tokens.getText(index - 2) === "macro_rules" || tokens.getText(index - 1) === "as",
      ),
    ),
  ];
}

function findHelpers(tokens: TokenList, items: RustItem[]): Map<string, SymbolDefinition[]> {
  // In a file with a test module, the other functions are code under test, whose assertions do not
  // count for a test.
  const hasTestModule = items.some(
    ({ keyword, hasCfgTest, body }) => keyword === "mod" && hasCfgTest && body >= 0,
  );
  const helpers = new Map<string, SymbolDefinition[]>();
  for (const item of items) {
    const isCallable = /^(?:fn|macro_rules)$/.test(item.keyword) && item.body >= 0;
    if (isCallable && (!hasTestModule || isTestOnlyItem(tokens, item)))
      helpers
        .getOrInsert(item.name, [])
        .push({ span: tokens.getInnerSpan(item.body), isFunction: true });
  }
  return helpers;
}

function createFileReader(tokens: TokenList): FileReader {
  const getItems = createLazy(() => findRustItems(tokens));
  const getHelpers = createLazy(() => findHelpers(tokens, getItems()));
  return {
    getImports: () => findRustImports(tokens, getItems()),
    getTests: () => findRustTests(tokens, getItems()),
    getDeclaredNames: () =>
      getItems().flatMap((item) =>
        item.name && item.keyword !== "use" && !isTestOnlyItem(tokens, item) ? [item.name] : [],
      ),
    getHooks: () => [],
    getFrameworkUses: () => findFrameworkUses(tokens, getItems()),
    findAssertions: (span) => findRustAssertions(tokens, span),
    findDefinitions: ({ name }) => getHelpers().get(name) ?? [],
  };
}
