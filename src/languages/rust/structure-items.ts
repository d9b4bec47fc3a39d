// Finds which Rust items are executable, and the names that they declare.

import { enterFunction, enterType, skipPastSemicolon } from "../../syntax/structure/braced.ts";
import { BRACKET_KIND, createWordSet, type Outline } from "../../syntax/structure/outline.ts";
import { TokenList } from "../../syntax/token-list.ts";
import { findRustItems, hasInnerCfgTest, skipGenerics, skipRustModifiers } from "./items.ts";

const NON_EXECUTABLE_ITEMS = createWordSet("struct enum union macro_rules");
const ENDS_AT_SEMICOLON = createWordSet("use type const static crate");
const MAX_ATTRIBUTE_TOKENS = 500;

/**
 * Returns the index of the `{` or `;` that ends an item's header. A brace in generic arguments is a
 * const expression.
 */
function findHeaderEnd(tokens: TokenList, from: number): number {
  return tokens.skipUntil(
    from,
    (text, index) =>
      text === ";" ||
      (text === "{" &&
        tokens.getText(index - 1) !== "<" &&
        tokens.getText(tokens.getNext(index)) !== ">"),
  );
}

const skipUnlessClosing = (tokens: TokenList, index: number): number =>
  tokens.isClosing(index) ? index : tokens.getNext(index);

export const skipItem = (tokens: TokenList, from: number): number =>
  skipUnlessClosing(tokens, findHeaderEnd(tokens, from));

/** Skips the attributes at `from`, and also their item if it is test-only. */
export function skipAttributes(tokens: TokenList, from: number): number {
  if (tokens.getText(from + 1) === "!") {
    const isFirst = from === tokens.getParent(from) + 1;
    return isFirst && hasInnerCfgTest(tokens, from - 1)
      ? tokens.getInnerSpan(from - 1).to
      : tokens.getNext(from + 2);
  }
  let index = from;
  while (tokens.hasSequence(index, "#", "[")) index = tokens.getNext(index + 1);
  const keyword = skipRustModifiers(tokens, index);
  if (tokens.getText(keyword) !== "fn" && !tokens.some({ from, to: index }, "test")) return index;
  // Only the header is parsed, so that no body is read twice.
  const [item] = findRustItems(
    new TokenList(tokens.all.slice(from, Math.min(keyword + 1, from + MAX_ATTRIBUTE_TOKENS))),
  );
  if (!item?.hasCfgTest) return index;
  if (ENDS_AT_SEMICOLON.has(tokens.getText(keyword)) || tokens.getText(keyword) === "let")
    return skipPastSemicolon(tokens, index);
  if (/^(?:fn|impl|trait|struct|enum|mod)$/.test(tokens.getText(keyword)))
    return skipItem(tokens, index);
  // A statement, a field or a match arm.
  return skipUnlessClosing(tokens, tokens.skipUntil(index, /^[,;{]$/));
}

export function hasCfgAttribute(tokens: TokenList, from: number, to: number): boolean {
  for (
    let index = from;
    index < to && tokens.getText(index) === "#";
    index = tokens.getNext(index + 1)
  )
    if (tokens.getText(index + 2) === "cfg") return true;
  return false;
}

/**
 * Returns the last name outside generic arguments: `Cart` for `impl<T> Display for shop::Cart<T>`.
 */
function getImplementedType(tokens: TokenList, keyword: number, body: number): string {
  let name = "";
  for (
    let index = keyword + 1;
    index < body && tokens.getText(index) !== "where";
    index = Math.max(tokens.getNext(index), skipGenerics(tokens, index))
  ) {
    if (tokens.getText(index) === "+") break;
    if (tokens.isWord(index)) name = tokens.getText(index);
    else if (
      /^(?:for|impl|mut|&)$/.test(tokens.getText(index - 1)) &&
      /^[([]$/.test(tokens.getText(index))
    ) {
      name = tokens.joinText({ from: index, to: tokens.getNext(index) });
    }
  }
  return name;
}

/**
 * Declares the item at `from`, if there is one. Returns the index after its non-executable tokens.
 */
export function readRustItem(outline: Outline, from: number): number {
  const { tokens } = outline;
  const index = skipRustModifiers(tokens, from);
  const keyword = tokens.getText(index);
  const isNamed = tokens.isWord(index + 1);
  const isItemLevel =
    tokens.getParent(from) < 0 || outline.getEnclosingKind(from) === BRACKET_KIND.members;
  if (keyword === "fn" && isNamed) {
    const parameters = skipGenerics(tokens, index + 2);
    return enterFunction(
      outline,
      tokens.getText(index + 1),
      from,
      parameters,
      findHeaderEnd(tokens, parameters),
    );
  }
  if (keyword === "impl" || keyword === "trait" || keyword === "mod") {
    const body = findHeaderEnd(tokens, index);
    const name =
      keyword === "impl" ? getImplementedType(tokens, index, body) : tokens.getText(index + 1);
    return enterType(outline, name, from, body);
  }
  if (ENDS_AT_SEMICOLON.has(keyword) && (isNamed || keyword === "use")) {
    const to = skipPastSemicolon(tokens, index);
    // A static is evaluated at compile time, unless a closure initializes it lazily.
    return keyword === "static" && tokens.some({ from, to }, "||") ? from : to;
  }
  if (NON_EXECUTABLE_ITEMS.has(keyword) && (isNamed || keyword === "macro_rules"))
    return skipItem(tokens, index);
  if (!isItemLevel) return from;
  const body = findHeaderEnd(tokens, index);
  if (!tokens.hasSequence(body - 1, "!", "{")) return skipItem(tokens, index);
  outline.setBracketKind(body, BRACKET_KIND.members);
  return body + 1;
}
