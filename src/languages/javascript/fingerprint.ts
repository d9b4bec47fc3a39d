// Serializes JavaScript tokens in a form that formatting does not change.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import { isObjectKey, parseStringLiteral } from "./expressions.ts";

export function computeFingerprint(tokens: TokenList, { from, to }: Span): string {
  const parts: string[] = [];
  for (let index = from; index < to; index++) {
    const part = isFormattingToken(tokens, index) ? "" : normalizeToken(tokens, index);
    if (part) parts.push(part);
  }
  return parts.join(" ");
}

function normalizeToken(tokens: TokenList, index: number): string {
  const { kind, text } = tokens.all[index] ?? { text: "" };
  if (kind === "string") return JSON.stringify(parseStringLiteral(text.replaceAll("\r\n", "\n")));
  if (kind === "word" && isObjectKey(tokens, index)) return JSON.stringify(text);
  if (kind === "number")
    return Number.isNaN(Number(text)) ? text.toLowerCase() : String(Number(text));
  if (kind !== "text") return text;
  // Formatters reflow markup and align the columns of an `each` table.
  const open = tokens.getParent(index);
  const isReflowed = tokens.getText(open) === "<" || tokens.getText(open - 1) === "each";
  const value = isReflowed ? text.trim().replace(/\s+/g, " ") : text.replaceAll("\r\n", "\n");
  return value && JSON.stringify(value);
}

function isFormattingToken(tokens: TokenList, index: number): boolean {
  const text = tokens.getText(index);
  if (text === ";") return true;
  // In `[a, ,]` the last comma makes a hole.
  if (text === ",") return tokens.isClosing(index + 1) && !/^[,[]$/.test(tokens.getText(index - 1));
  if (text !== "(" && text !== ")") return false;
  const open = Math.min(index, tokens.getMatch(index));
  const close = tokens.getMatch(open);
  if (tokens.getText(close + 1) === "=>") return close === open + 2 && tokens.isWord(open + 1);
  const isEmptyNew = close === open + 1 && tokens.getText(open - 2) === "new";
  const wrapsValue =
    /^(?:return|=>|=)$/.test(tokens.getText(open - 1)) &&
    (tokens.isClosing(close + 1) || /^[;,]$/.test(tokens.getText(close + 1)));
  const wrapsElement = tokens.getText(open + 1) === "<" && tokens.getNext(open + 1) === close;
  // Without its parentheses, an arrow function's object literal would be a block.
  return isEmptyNew || wrapsElement || (wrapsValue && tokens.getText(open + 1) !== "{");
}
