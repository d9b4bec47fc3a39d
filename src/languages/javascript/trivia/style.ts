// Normalizes what a JavaScript or TypeScript formatter may change: quotes, trailing commas and
// parentheses.

import type { TokenList } from "../../../syntax/token-list.ts";
import {
  isTrailingComma,
  isTypeListTrailingComma,
  normalizeStringQuotes,
} from "../../../syntax/trivia/rules.ts";
import { isMemberName, isObjectKey } from "../expressions.ts";
import { getNonMemberText, isControlHeaderEnd } from "../statements.ts";
import { isAfterOperand, isMemberList } from "./context.ts";
import { isRedundantParenthesis } from "./parentheses.ts";
import { normalizeSemicolon } from "./statements.ts";

const STRING = /^(["'])([^\\]*(?:\\.[^\\]*)*)\1$/s;
const BEFORE_AN_ARROW = /^(?:[([{,?]|=|return|default|async)$/;

function isOptionalComma(tokens: TokenList, index: number): boolean {
  if (isTypeListTrailingComma(tokens, index)) return true;
  if (!isTrailingComma(tokens, index)) return false;
  const [open, after] = [tokens.getParent(index), tokens.getText(index + 2)];
  const isRest = tokens.getText(tokens.getItems(open).at(-1)?.from ?? index) === "...";
  if (isRest && /^(?:=>?|\{|of)$/.test(after)) return false;
  if (tokens.getText(open) === "[")
    return !isAfterOperand(tokens, open) && (after !== ":" || tokens.getText(open - 1) === "?");
  if (tokens.getText(open) !== "(") return isMemberList(tokens, open);
  return (
    /^(?:=>|:)$/.test(after) ||
    (isAfterOperand(tokens, open) &&
      !/^(?:switch|catch)$/.test(getNonMemberText(tokens, open - 1)) &&
      !isControlHeaderEnd(tokens, index + 1))
  );
}

/** In a return type, as in `(a): (B) => c => d`, the parentheses make a function type. */
function isSingleParameterWrapper(tokens: TokenList, open: number): boolean {
  if (
    tokens.getMatch(open) !== open + 2 ||
    tokens.getKind(open + 1) !== "word" ||
    tokens.getText(open + 3) !== "=>"
  )
    return false;
  let first = open;
  while (tokens.getText(first - 1) === "=>")
    first = Math.min(first - 2, tokens.getMatch(first - 2));
  return (
    (BEFORE_AN_ARROW.test(tokens.getText(first - 1)) && !isMemberName(tokens, first - 1)) ||
    isObjectKey(tokens, first - 2)
  );
}

/**
 * Only quote escapes are normalized: with any other escape, "use strict" is not a directive. JSX
 * attributes have no escapes.
 */
function normalizeString(tokens: TokenList, index: number): string {
  const [text, open] = [tokens.getText(index), tokens.getParent(index)];
  if (tokens.getText(open) === "<") return text.replace(/^'([^"]*)'$/, '"$1"');
  const body = STRING.exec(text)?.[2];
  if (body === undefined) return text;
  const isName =
    /^[A-Za-z_$][\w$]*$/.test(body) && isObjectKey(tokens, index) && isMemberList(tokens, open);
  return isName ? body : normalizeStringQuotes(body);
}

export function normalizeJavaScriptToken(tokens: TokenList, index: number): string | undefined {
  const text = tokens.getText(index);
  if (tokens.getKind(index) === "string") return normalizeString(tokens, index);
  if (text === ";") return normalizeSemicolon(tokens, index);
  const isParenthesis = text === "(" || text === ")";
  const open = Math.min(index, tokens.getMatch(index));
  const isOptional = isParenthesis
    ? isSingleParameterWrapper(tokens, open) || isRedundantParenthesis(tokens, open)
    : isOptionalComma(tokens, index);
  return isOptional ? "" : undefined;
}
