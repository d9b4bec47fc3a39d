// Finds test wrappers: project functions that declare a test. Each call of a wrapper is read as a
// test.

import { containsIndex, type Span, type TokenList } from "../../syntax/token-list.ts";
import type { TestWrapper, WrapperResolver } from "../../syntax/types.ts";
import { parseChainAsCall } from "./declaration-calls.ts";
import { splitListItems } from "./expressions.ts";
import { computeFingerprint } from "./fingerprint.ts";
import { EXPECTS_FAILURE } from "./framework-names.ts";
import { findWrapperSwitches } from "./modifier-switches.ts";
import type { LocalSymbol, SymbolTable } from "./symbol-table.ts";
import type { JavaScriptTest } from "./tests.ts";
import {
  findTestDeclarations,
  formatWrappedTitle,
  getTitleSource,
  type TestDeclarations,
} from "./tests.ts";
import { skipTypeArguments } from "./type-syntax.ts";

/** The maximum number of wrappers in one file that may call each other in a chain. */
const MAX_WRAPPER_DEPTH = 4;

function getParameters(tokens: TokenList, { index, span }: LocalSymbol): Span[] {
  // The span of a function declaration is its body. The span of an assigned function includes its
  // header.
  const header = tokens.getText(span.from) === "{" ? { from: index + 1, to: span.from } : span;
  const open = tokens.findIndex(
    { ...header, from: skipTypeArguments(tokens, header.from) },
    (text) => text === "(" || text === "=>",
  );
  return tokens.getText(open) === "("
    ? splitListItems(tokens, open)
    : [{ from: open - 1, to: open }];
}

/** Returns `title` as template text if it is a template literal or an identifier, or else "". */
function getTitleTemplate(tokens: TokenList, title: Span): string {
  if (title.to === title.from + 1 && tokens.isWord(title.from))
    return `\${${tokens.getText(title.from)}}`;
  return tokens.getText(title.from) === "`" ? getTitleSource(tokens, title) : "";
}

/**
 * A function is a wrapper if all its tests have one title, derived from a parameter. With several
 * titles it is a shared suite.
 */
function parseWrapper(
  tokens: TokenList,
  symbolTable: SymbolTable,
  symbol: LocalSymbol,
  innerTests: JavaScriptTest[],
): TestWrapper | undefined {
  const [template, ...others] = new Set(
    innerTests.map(({ title, call }) => formatWrappedTitle(call, getTitleTemplate(tokens, title))),
  );
  if (!template || others.length > 0) return undefined;
  const parameters = getParameters(tokens, symbol);
  const placeholders = parameters.map(({ from }) => `\${${tokens.getText(from)}}`);
  const titleIndex = placeholders.findIndex((placeholder) => template.includes(placeholder));
  const [before = "", after, ...extraParts] =
    titleIndex < 0 ? [] : template.split(placeholders[titleIndex] ?? "");
  if (after === undefined || extraParts.length > 0) return undefined;

  const { isFailing, switches, forwardedArguments } = findWrapperSwitches(tokens, symbolTable, {
    span: symbol.span,
    parameters,
    tests: innerTests,
  });
  const hasOnlySwitch = switches.some(({ flag }) => flag === "only");
  return {
    titleIndex,
    titleAffixes: [before, after],
    flags: [
      ...(isFailing ? ["failing"] : []),
      ...(innerTests.some(({ only }) => only) && !hasOnlySwitch ? ["only"] : []),
      ...(innerTests.every(({ skipped }) => skipped) ? ["skip"] : []),
    ],
    switches,
    forwardedArguments,
    fingerprint: [
      computeFingerprint(tokens, symbol.span),
      ...innerTests.map(({ test }) => test.fingerprint),
    ].join(" "),
    isAlias: false,
  };
}

/**
 * Parses `export const slow = test.extend(…)`. In the defining file, `SymbolTable` expands such an
 * alias.
 */
function parseAliasWrapper({ alias, span }: LocalSymbol): TestWrapper | undefined {
  const call = alias && parseChainAsCall(alias, span.from, span.to);
  if (call?.kind !== "test") return undefined;
  const flags = call.modifiers
    .map(({ name }) => name)
    .filter((name) => /^(?:only|skip|todo)$/.test(name) || EXPECTS_FAILURE.test(name));
  return {
    titleIndex: 0,
    titleAffixes: ["", ""],
    flags,
    switches: [],
    fingerprint: "",
    isAlias: true,
  };
}

export function readTestDeclarations(
  tokens: TokenList,
  symbolTable: SymbolTable,
  imported: Map<string, TestWrapper>,
): TestDeclarations & { getExportedWrapper(name: string): TestWrapper | undefined } {
  const wrappers = new Map<LocalSymbol, TestWrapper>();
  const getWrapper = (index: number): TestWrapper | undefined => {
    if (wrappers.size + imported.size === 0) return undefined;
    const local = symbolTable.resolveName(index);
    return local ? wrappers.get(local) : imported.get(tokens.getText(index));
  };
  const scanDeclarations = (): TestDeclarations =>
    findTestDeclarations(tokens, symbolTable, getWrapper);
  let declarations = scanDeclarations();
  const serializeWrappers = (): string => JSON.stringify([...wrappers.values()]);
  for (let depth = 0; depth < MAX_WRAPPER_DEPTH; depth++) {
    const previousWrappers = serializeWrappers();
    const templated = declarations.tests.filter(
      ({ title }) => getTitleTemplate(tokens, title) !== "",
    );
    for (const [, symbol] of templated.length > 0 ? symbolTable.iterateSymbols() : []) {
      const isInside = ({ title }: JavaScriptTest): boolean =>
        containsIndex(symbol.span, title.from);
      const wrapper =
        symbol.isFunction &&
        templated.some(isInside) &&
        parseWrapper(tokens, symbolTable, symbol, declarations.tests.filter(isInside));
      if (wrapper) wrappers.set(symbol, wrapper);
    }
    if (serializeWrappers() === previousWrappers) break;
    declarations = scanDeclarations();
  }
  const getExportedWrapper = (name: string): TestWrapper | undefined =>
    [...symbolTable.iterateSymbols()].flatMap(([symbolName, symbol]) =>
      symbolName === name ? (wrappers.get(symbol) ?? parseAliasWrapper(symbol) ?? []) : [],
    )[0];
  return {
    ...declarations,
    tests: removeWrapperDeclarations(
      tokens,
      [...wrappers.keys(), ...findExportOnlyFunctions(tokens, symbolTable)],
      declarations.tests,
    ),
    getExportedWrapper,
  };
}

/**
 * Returns the exported functions that the file never calls. Their tests belong to the files that
 * import them.
 */
function findExportOnlyFunctions(tokens: TokenList, symbolTable: SymbolTable): LocalSymbol[] {
  const isExported = ({ index }: LocalSymbol): boolean =>
    tokens.getText(index - (tokens.getText(index - 2) === "async" ? 3 : 2)) === "export";
  return [...symbolTable.iterateSymbols()].flatMap(([name, symbol]) =>
    symbol.isFunction && isExported(symbol) && tokens.findOccurrences(name).length === 1
      ? symbol
      : [],
  );
}

/**
 * Keeps the declaration inside a wrapper only if it may represent calls that cannot be resolved in
 * this file.
 */
function removeWrapperDeclarations(
  tokens: TokenList,
  wrappers: LocalSymbol[],
  tests: JavaScriptTest[],
): JavaScriptTest[] {
  return tests.flatMap((declared) => {
    const symbol = wrappers.find(({ span }) => containsIndex(span, declared.title.from));
    if (!symbol) return declared;
    const name = tokens.getText(symbol.index);
    const uses = tokens.findOccurrences(name).filter((index) => index !== symbol.index);
    if (
      uses.some(
        (index) =>
          tokens.getText(tokens.getParent(index)) === "(" &&
          /^[,)]$/.test(tokens.getText(index + 1)),
      )
    )
      return declared;
    declared.test.wrapperName = name;
    return tests.some(({ body }) => uses.includes(body.from)) ? [] : declared;
  });
}

export function findImportedWrappers(
  symbolTable: SymbolTable,
  calledNames: Set<string>,
  resolveWrapper: WrapperResolver,
): Map<string, TestWrapper> {
  const wrappers = new Map<string, TestWrapper>();
  for (const local of calledNames) {
    const { specifier = "", path = [] } = symbolTable.imported.get(local) ?? {};
    // A default export is usually imported under its own name.
    const wrapper = resolveWrapper(specifier, path.at(-1) ?? local);
    if (wrapper) wrappers.set(local, wrapper);
  }
  return wrappers;
}
