// A minimal JavaScript parser that finds the boundaries of expressions, member chains and
// functions.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import { skipAngleBrackets, skipSignature, skipTypeArguments } from "./type-syntax.ts";

/** One name in `a.b(c).d`, with the index of the opening bracket or backtick of each call on it. */
export interface ChainLink {
  name: string;
  calls: number[];
}

export interface MemberChain {
  links: ChainLink[];
  end: number;
}

const ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  b: "\b",
  f: "\f",
  v: "\v",
  0: "\0",
};

export function isMemberName(tokens: TokenList, index: number): boolean {
  return tokens.getText(index - 1) === "." || tokens.getText(index - 1) === "?.";
}

export function isObjectKey(tokens: TokenList, index: number): boolean {
  return (
    tokens.getText(index + 1) === ":" &&
    tokens.getText(tokens.getParent(index)) === "{" &&
    /^[{,]$/.test(tokens.getText(index - 1))
  );
}

export function isDeclaredVariable(tokens: TokenList, index: number): boolean {
  return /^(?:const|let|var)$/.test(tokens.getText(index - 1));
}

export function parseStringLiteral(literal: string): string {
  const escapes = /\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|\r?\n|(.))/gs;
  return literal
    .slice(1, -1)
    .replace(escapes, (match, braced?: string, unit?: string, byte?: string, letter?: string) => {
      const digits = braced ?? unit ?? byte;
      if (digits === undefined) return letter === undefined ? "" : (ESCAPES[letter] ?? letter);
      const codePoint = Number.parseInt(digits, 16);
      return codePoint > 0x10ffff ? match : String.fromCodePoint(codePoint);
    });
}

/** Returns the text of the token at `index`, or its value if it is a string literal. */
export function getWordOrString(tokens: TokenList, index: number): string {
  return tokens.getKind(index) === "string"
    ? parseStringLiteral(tokens.getText(index))
    : tokens.getText(index);
}

/**
 * Returns the value of a string literal or of literals joined by `+`, or undefined for any other
 * expression.
 */
export function evaluateStringConstant(
  tokens: TokenList,
  span: Span | undefined,
): string | undefined {
  if (!span) return undefined;
  let value = "";
  for (let index = span.from; tokens.getKind(index) === "string"; index += 2) {
    value += parseStringLiteral(tokens.getText(index));
    if (index + 1 === span.to) return value;
    if (tokens.getText(index + 1) !== "+") break;
  }
  return undefined;
}

/** Whether a line break before the token at `index` acts as a semicolon. */
export function hasImplicitSemicolonBefore(tokens: TokenList, index: number): boolean {
  if (tokens.getLine(index) === tokens.getLine(index - 1) || tokens.getKind(index) === "operator")
    return false;
  if (/^(?:instanceof|in|as|satisfies)$/.test(tokens.getText(index))) return false;
  return (
    tokens.getKind(index - 1) !== "operator" ||
    tokens.isClosing(index - 1) ||
    /^(?:\+\+|--|!)$/.test(tokens.getText(index - 1))
  );
}

export function getExpressionSpan(tokens: TokenList, from: number): Span {
  let to = from;
  while (
    !tokens.isClosing(to) &&
    !/^(?:[,;]|else)$/.test(tokens.getText(to)) &&
    !(to > from && hasImplicitSemicolonBefore(tokens, to))
  ) {
    const typeArgumentsEnd = skipTypeArguments(tokens, to);
    to =
      typeArgumentsEnd > to && tokens.getText(typeArgumentsEnd) === "("
        ? typeArgumentsEnd
        : tokens.getNext(to);
  }
  return { from, to: Math.min(to, tokens.all.length) };
}

/** Returns the arguments, elements or properties in the bracket at `open`. */
export function splitListItems(tokens: TokenList, open: number | undefined): Span[] {
  const items: Span[] = [];
  if (open === undefined) return items;
  const { from, to } = tokens.getInnerSpan(open);
  for (let start = from, index = from; start < to;) {
    index = Math.max(
      getExpressionSpan(tokens, index).to,
      tokens.getText(index) === "," ? index : index + 1,
    );
    if (index < to && tokens.getText(index) !== ",") continue;
    if (index > start) items.push({ from: start, to: index });
    start = ++index;
  }
  return items;
}

export function parseMemberChain(tokens: TokenList, from: number): MemberChain {
  let link: ChainLink = { name: tokens.getText(from), calls: [] };
  const links = [link];
  for (let end = tokens.getNext(from); ;) {
    const typeArgumentsEnd = skipTypeArguments(tokens, end);
    const open = tokens.getText(end) === "?." ? end + 1 : typeArgumentsEnd;
    const isDot = isMemberName(tokens, end + 1) && tokens.getKind(end + 1) === "word";
    if (tokens.getText(open) === "(" || tokens.getText(open).startsWith("`")) {
      link.calls.push(open);
      end = tokens.getNext(open);
    } else if (
      isDot ||
      (tokens.getText(end) === "[" &&
        tokens.getKind(end + 1) === "string" &&
        tokens.getText(end + 2) === "]")
    ) {
      link = { name: getWordOrString(tokens, end + 1), calls: [] };
      links.push(link);
      end += isDot ? 2 : 3;
    } else if (tokens.getText(end) === "!" && tokens.getLine(end) === tokens.getLine(end - 1))
      end++;
    else return { links, end: Math.min(end, tokens.all.length) };
  }
}

export function formatDottedName(links: ChainLink[]): string {
  return links.map((link) => link.name).join(".");
}

export interface FunctionParts {
  firstParameter: string;
  /**
   * The index of the body's opening brace, or of the first token of an arrow function's expression.
   */
  body: number;
}

/** Returns the name ("" if anonymous), parameter list and body of the `function` at `keyword`. */
export function parseFunctionHeader(
  tokens: TokenList,
  keyword: number,
): { name: string; open: number; body: number } {
  const index = tokens.getText(keyword + 1) === "*" ? keyword + 2 : keyword + 1;
  const name = tokens.getKind(index) === "word" ? tokens.getText(index) : "";
  const open = skipAngleBrackets(tokens, name ? index + 1 : index);
  return { name, open, body: skipSignature(tokens, open) };
}

/** Parses the function or arrow function that starts at `from`, if there is one. */
export function parseFunction(tokens: TokenList, from: number): FunctionParts | undefined {
  const index =
    tokens.getText(from) === "async" && tokens.getText(from + 1) !== "=>" ? from + 1 : from;
  if (tokens.getText(index + 1) === "=>" && tokens.getKind(index) === "word")
    return { firstParameter: tokens.getText(index), body: index + 2 };
  const isArrow = tokens.getText(index) !== "function";
  const open = isArrow ? skipAngleBrackets(tokens, index) : parseFunctionHeader(tokens, index).open;
  const body = findFunctionBody(tokens, open, isArrow ? "=>" : "{");
  return body === undefined
    ? undefined
    : { firstParameter: tokens.getText(open + 1), body: isArrow ? body + 1 : body };
}

/** Returns the index of `marker` if it follows the signature whose parameter list is at `open`. */
export function findFunctionBody(
  tokens: TokenList,
  open: number,
  marker: "{" | "=>",
): number | undefined {
  if (tokens.getText(open) !== "(") return undefined;
  const index = skipSignature(tokens, open);
  return tokens.getText(index) === marker ? index : undefined;
}

export function findStringsByKey(tokens: TokenList, keys: readonly string[]): string[] {
  const strings: string[] = [];
  for (let index = 0; index < tokens.all.length; index++) {
    const hasValue = isObjectKey(tokens, index) || tokens.getText(index + 1) === "=";
    if (!hasValue || !keys.includes(getWordOrString(tokens, index))) continue;
    const { from, to } = getExpressionSpan(tokens, index + 2);
    for (index = from; index < to; index++) {
      if (tokens.getKind(index) !== "string" || isObjectKey(tokens, index)) continue;
      let value = getWordOrString(tokens, index);
      for (
        ;
        tokens.getText(index + 1) === "+" && tokens.getKind(index + 2) === "string";
        index += 2
      )
        value += getWordOrString(tokens, index + 2);
      strings.push(value);
    }
  }
  return strings;
}
