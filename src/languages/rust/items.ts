// Parses the items of a Rust file, with their attributes and enclosing modules, and identifies
// test-only items.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import { containsIndex } from "../../syntax/token-list.ts";

export interface RustItem extends Span {
  /** The contents of each `#[…]`. */
  attributes: Span[];
  /** `fn`, `mod`, `use` and so on, or the name of the invoked macro. */
  keyword: string;
  keywordIndex: number;
  name: string;
  /** The index of the bracket that opens the body, or -1. */
  body: number;
  parent: RustItem | undefined;
  /** Whether the item's own attributes include a test attribute or `cfg(test)`. */
  hasCfgTest: boolean;
}

const MODIFIER = /^(?:pub|async|unsafe|default|extern)$/;
const ENDS_AT_SEMICOLON = /^(?:use|const|static|type|let)$/;
const TEST_ATTRIBUTE = /^(?:test|rstest|test_case|test_matrix|quickcheck|proptest|\w+_test)$/;

export const unquoteRustString = (literal: string): string => literal.replace(/^\w*#*"|"#*$/g, "");

/** Returns the last segment of the attribute's path: `test` for `#[tokio::test(…)]`. */
export function getAttributeName(tokens: TokenList, { from }: Span): string {
  let index = tokens.getText(from) === "::" ? from + 1 : from;
  while (tokens.getText(index + 1) === "::") index += 2;
  return tokens.getText(index);
}

export const findRustAttribute = (
  tokens: TokenList,
  { attributes }: RustItem,
  name: string,
): Span | undefined => attributes.find((attribute) => getAttributeName(tokens, attribute) === name);

/** Whether the `cfg` condition at `index` can be true only in a test build. */
function isTestOnlyCondition(tokens: TokenList, index: number): boolean {
  const word = tokens.getText(index);
  if (tokens.getText(index + 1) !== "(") return word === "test";
  const parts = tokens.getItems(index + 1).map(({ from }) => isTestOnlyCondition(tokens, from));
  return word === "any"
    ? parts.length > 0 && !parts.includes(false)
    : /^(?:cfg|all)$/.test(word) && parts.includes(true);
}

const isCfgTestAttribute = (tokens: TokenList, { from }: Span): boolean =>
  tokens.getText(from) === "cfg" && isTestOnlyCondition(tokens, from);

export const isTestFunction = (
  tokens: TokenList,
  { keyword, attributes }: Pick<RustItem, "keyword" | "attributes">,
): boolean =>
  keyword === "fn" &&
  attributes.some((attribute) => TEST_ATTRIBUTE.test(getAttributeName(tokens, attribute)));

/** Whether the module at `open`, or the file if `open` is -1, starts with `#![cfg(test)]`. */
export function hasInnerCfgTest(tokens: TokenList, open: number): boolean {
  for (
    let index = open + 1;
    tokens.hasSequence(index, "#", "!");
    index = tokens.getNext(index + 2)
  ) {
    if (isCfgTestAttribute(tokens, tokens.getInnerSpan(index + 2))) return true;
  }
  return false;
}

/** Skips modifiers such as `pub(crate)` and `extern "C"`. */
export function skipRustModifiers(tokens: TokenList, start: number): number {
  let index = start;
  const isConstFunction = (): boolean =>
    tokens.getText(index) === "const" &&
    /^(?:fn|async|unsafe|extern)$/.test(tokens.getText(index + 1));
  while (MODIFIER.test(tokens.getText(index)) || isConstFunction()) {
    index =
      tokens.hasSequence(index, "pub", "(") || tokens.getKind(index + 1) === "string"
        ? tokens.getNext(index + 1)
        : index + 1;
  }
  return index;
}

/** Returns the index after the `<…>` at `from`, or `from` if there is none. */
export function skipGenerics(tokens: TokenList, from: number): number {
  let index = from;
  for (
    let depth = 0;
    !tokens.isClosing(index) &&
    tokens.getText(index) !== ";" &&
    (depth > 0 || (index === from && tokens.getText(index) === "<"));
    index = tokens.getNext(index)
  ) {
    depth += tokens.getText(index) === "<" ? 1 : tokens.getText(index) === ">" ? -1 : 0;
  }
  return index;
}

function parseItem(
  tokens: TokenList,
  { from, to: limit }: Span,
  parent: RustItem | undefined,
): RustItem {
  const attributes: Span[] = [];
  let index = from;
  for (; tokens.hasSequence(index, "#", "["); index = tokens.getNext(index + 1))
    attributes.push(tokens.getInnerSpan(index + 1));
  let keywordIndex = skipRustModifiers(tokens, index);
  while (
    tokens.getText(keywordIndex + 1) === "::" &&
    !/^(?:use|impl)$/.test(tokens.getText(keywordIndex))
  )
    keywordIndex += 2;
  const keyword = tokens.getText(keywordIndex);
  const end = tokens.findIndex(
    { from: index, to: limit },
    (text) => text === ";" || (text === "{" && !ENDS_AT_SEMICOLON.test(keyword)),
  );
  const isMacro = tokens.getText(keywordIndex + 1) === "!" && keyword !== "impl";
  // An extern block has no name.
  const name =
    keyword === "{" ? "" : tokens.getText(keywordIndex + (keyword === "macro_rules" ? 2 : 1));
  const body =
    tokens.getText(end) === "{"
      ? end
      : isMacro && end > 0 && tokens.isClosing(end - 1)
        ? tokens.getMatch(end - 1)
        : -1;
  const hasCfgTest =
    attributes.some((attribute) => isCfgTestAttribute(tokens, attribute)) ||
    isTestFunction(tokens, { keyword, attributes }) ||
    (keyword === "mod" && body >= 0 && hasInnerCfgTest(tokens, body));
  return {
    from,
    to: end < 0 ? limit : Math.min(tokens.getNext(end), limit),
    attributes,
    keyword,
    keywordIndex,
    name,
    body,
    parent,
    hasCfgTest,
  };
}

export const isMacroCall = ({ name }: RustItem): boolean => name === "!";

/** Returns all items in source order, including those inside modules, `impl` blocks and macros. */
export function findRustItems(tokens: TokenList): RustItem[] {
  const items: RustItem[] = [];
  const visitBlock = (open: number, parent: RustItem | undefined): void => {
    const { from, to } = tokens.getInnerSpan(open);
    const inMacro = getItemAncestry(parent).some(
      (outer) => isMacroCall(outer) || outer.keyword === "macro_rules",
    );
    for (let index = from; index < to;) {
      if (tokens.hasSequence(index, "#", "!")) index = tokens.getNext(index + 2);
      else if (inMacro && !/^(?:#|pub|mod|fn|use|async)$/.test(tokens.getText(index))) {
        if (tokens.getNext(index) > index + 1) visitBlock(index, parent);
        index = tokens.getNext(index);
      } else {
        const item = parseItem(tokens, { from: index, to }, parent);
        items.push(item);
        if (
          item.body >= 0 &&
          (isMacroCall(item) || /^(?:mod|impl|macro_rules)$/.test(item.keyword))
        )
          visitBlock(item.body, item);
        index = item.to;
      }
    }
  };
  visitBlock(-1, undefined);
  return items;
}

/** Returns `item` and its ancestors, outermost first. */
export const getItemAncestry = (item: RustItem | undefined): RustItem[] =>
  item ? [...getItemAncestry(item.parent), item] : [];

export const getModulePath = (item: RustItem | undefined): string[] =>
  getItemAncestry(item).flatMap(({ keyword, name }) => (keyword === "mod" ? [name] : []));

export const findEnclosingItem = (items: RustItem[], index: number): RustItem | undefined =>
  items.findLast((item) => containsIndex(item, index));

export const isTestOnlyItem = (tokens: TokenList, item: RustItem | undefined): boolean =>
  getItemAncestry(item).some(({ hasCfgTest }) => hasCfgTest) || hasInnerCfgTest(tokens, -1);
