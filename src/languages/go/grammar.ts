// A minimal Go parser for declarations, arguments and conditions.

import { countNewlines } from "../../syntax/lines.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";

export interface GoDeclaration {
  name: string;
  /** From the keyword or name to the end of the declaration. */
  span: Span;
  /**
   * For a function: the indices of the brackets that open its parameters and body, and its receiver
   * type.
   */
  func?: { parameters: number; body: number; receiver: string | undefined };
}

export const isMemberAccess = (tokens: TokenList, index: number): boolean =>
  tokens.getText(index - 1) === ".";

export function parseStringLiteral(tokens: TokenList, index: number): string | undefined {
  const text = tokens.getText(index);
  if (tokens.getKind(index) !== "string") return undefined;
  if (text.startsWith("`")) return text.slice(1, -1).replaceAll("\r", "");
  try {
    return JSON.parse(text);
  } catch {
    // A rune literal, or an escape sequence that JSON does not support.
    return undefined;
  }
}

/** Whether the token at `index` starts a statement, by Go's rules for semicolon insertion. */
export function isStatementStart(tokens: TokenList, index: number): boolean {
  const previous = tokens.all[index - 1];
  if (!previous || previous.text === ";" || index - 1 === tokens.getParent(index)) return true;
  const mayEnd =
    previous.kind !== "operator" || previous.nesting === -1 || /^(?:\+\+|--)$/.test(previous.text);
  return mayEnd && tokens.getLine(index) > previous.line + countNewlines(previous.text);
}

export function findBlockStatements(tokens: TokenList, open: number): Span[] {
  const { from, to } = tokens.getInnerSpan(open);
  const starts: number[] = [];
  for (let index = from; index < to; index = tokens.getNext(index))
    if (isStatementStart(tokens, index)) starts.push(index);
  return starts.map((start, position) => ({ from: start, to: starts[position + 1] ?? to }));
}

/**
 * Returns the index of the brace that opens the function body, skipping `struct{}` and
 * `interface{}` result types.
 */
export function findFunctionBodyStart(tokens: TokenList, span: Span): number {
  return tokens.findIndex(
    span,
    (text, index) => text === "{" && !/^(?:struct|interface)$/.test(tokens.getText(index - 1)),
  );
}

function parseFunctionDeclaration(tokens: TokenList, span: Span): GoDeclaration[] {
  const isMethod = tokens.getText(span.from + 1) === "(";
  const nameIndex = isMethod ? tokens.getNext(span.from + 1) : span.from + 1;
  const parameters = tokens.findIndex({ from: nameIndex, to: span.to }, "(");
  const body = findFunctionBodyStart(tokens, span);
  const receiver = isMethod ? tokens.getText(nameIndex - 2) : undefined;
  return parameters < 0 || body < 0
    ? []
    : [{ name: tokens.getText(nameIndex), span, func: { parameters, body, receiver } }];
}

export function findGoDeclarations(tokens: TokenList): GoDeclaration[] {
  return findBlockStatements(tokens, -1).flatMap((span) => {
    const keyword = tokens.getText(span.from);
    if (keyword === "func") return parseFunctionDeclaration(tokens, span);
    if (keyword !== "var") return [];
    const values =
      tokens.getText(span.from + 1) === "("
        ? findBlockStatements(tokens, span.from + 1)
        : [{ ...span, from: span.from + 1 }];
    return values.map((value) => ({ name: tokens.getText(value.from), span: value }));
  });
}

/**
 * Returns the text of a span, normalized so that gofmt does not change it. The `omitted` spans are
 * excluded.
 */
export function getGoFingerprint(
  tokens: TokenList,
  { from, to }: Span,
  omitted: Span[] = [],
): string {
  const ends = new Map(omitted.map((span) => [span.from, span.to]));
  const parts: string[] = [];
  for (let index = from; index < to; index = ends.get(index) ?? index + 1) {
    const text = tokens.getText(index);
    if (
      ends.has(index) ||
      text === "" ||
      text === ";" ||
      (text === "," && tokens.isClosing(index + 1))
    )
      continue;
    const value = parseStringLiteral(tokens, index);
    parts.push(value === undefined ? text : JSON.stringify(value));
  }
  return parts.join(" ");
}
