// Computes a fingerprint of Python code that formatting does not change.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import { isLineBreak, isLineEnd, unquotePythonString } from "./statements.ts";

const BEFORE_EXPRESSION = /^(assert|return|if|elif|while|in|=|,|==)$/;

export function getPythonFingerprint(tokens: TokenList, { from, to }: Span): string {
  const parts: string[] = [];
  const indents: number[] = [];
  for (let index = from; index < to; index++) {
    const text = tokens.getText(index);
    if (isLineBreak(text)) {
      if (isDocstring(tokens, index + 1)) continue;
      // Nesting depth is significant. Indent width is not.
      while ((indents.at(-1) ?? 0) >= text.length) indents.pop();
      parts.push(`;${indents.push(text.length)}`);
    } else if (!isFormattingToken(tokens, index)) parts.push(normalizeToken(tokens, index));
  }
  return parts.join(" ");
}

function normalizeToken(tokens: TokenList, index: number): string {
  const text = tokens.getText(index);
  if (tokens.getKind(index) === "number") return text.toLowerCase();
  if (tokens.getKind(index) !== "string") return text;
  const prefix = (/^\w*/.exec(text)?.[0] ?? "").toLowerCase().replace("u", "");
  const value = unquotePythonString(text).replaceAll("\r\n", "\n");
  return (
    prefix + JSON.stringify(prefix.includes("r") ? value : value.replace(/\\(["'])|(\\.)/g, "$1$2"))
  );
}

const isDocstring = (tokens: TokenList, index: number): boolean =>
  tokens.getKind(index) === "string" &&
  /^r?["']/.test(tokens.getText(index)) &&
  isLineBreak(tokens.getText(index - 1)) &&
  isLineEnd(tokens, index + 1);

function isFormattingToken(tokens: TokenList, index: number): boolean {
  const text = tokens.getText(index);
  if (text === ",")
    return tokens.isClosing(index + 1) && !isSingleItemTuple(tokens, tokens.getParent(index));
  if (text !== "(" && text !== ")") return isDocstring(tokens, index);
  const open = Math.min(index, tokens.getMatch(index));
  const after = tokens.getMatch(open) + 1;
  const enclosesExpression =
    BEFORE_EXPRESSION.test(tokens.getText(open - 1)) &&
    (isLineEnd(tokens, after) || /^[:,]$/.test(tokens.getText(after)));
  return (
    enclosesExpression &&
    tokens.getParent(open) < 0 &&
    after > open + 2 &&
    !tokens.hasTopLevel(tokens.getInnerSpan(open), ",")
  );
}

/** `(a,)` and `x[a,]` differ from `(a)` and `x[a]`. */
function isSingleItemTuple(tokens: TokenList, open: number): boolean {
  if (
    open < 0 ||
    tokens.getText(open) === "{" ||
    tokens.split(tokens.getInnerSpan(open)).length > 1
  )
    return false;
  return (tokens.getText(open) === "[") === isCallOrSubscript(tokens, open);
}

export const isCallOrSubscript = (tokens: TokenList, open: number): boolean =>
  tokens.isClosing(open - 1) ||
  (tokens.isWord(open - 1) &&
    !/^(assert|return|in|is|not|and|or|if|else|yield)$/.test(tokens.getText(open - 1)));
