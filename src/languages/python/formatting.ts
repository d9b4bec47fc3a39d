// Normalizes what a Python formatter may change: quotes, prefixes, trailing commas and redundant
// parentheses.

import type { TokenList } from "../../syntax/token-list.ts";
import { isTrailingComma, normalizeStringQuotes } from "../../syntax/trivia/rules.ts";
import { isLineEnd } from "./statements.ts";

const STRING = /^(\w*)("""|'''|"(?!"")|'(?!''))([^\\]*(?:\\.[^\\]*)*)\2$/s;
const KEYWORD =
  /^(?:and|as|assert|await|del|elif|else|except|for|from|if|in|is|lambda|not|or|raise|return|while|with|yield)$/;
const SOFT_KEYWORD = /^(?:match|case)$/;

/**
 * Matches an escaped brace, or an f-string field with no quotes, or with only simple strings and no
 * `=` or `:` that would print the quotes.
 */
const SIMPLE_FIELD = /\{\{|\{[^{}"']*\}|\{(?:[^{}"'=:#\\]|(["'])[^{}"'\\]*\1(?!["']))*\}/g;

const normalizeFieldQuotes = (body: string): string =>
  body.replace(SIMPLE_FIELD, "").includes("{")
    ? body
    : body.replace(SIMPLE_FIELD, (field) => field.replaceAll("'", '"'));

/** Matches an escaped brace, or a field that has no string, format specification or `=`. */
const PLAIN_FIELD = /\{\{|\\N\{|\{(?:[^{}[\]"'=:!]|\[[^{}[\]"'=]*\])*\}/g;

/** Formatters also change the spaces around the operators in a field. */
const normalizeFieldSpaces = (body: string): string =>
  body.replace(PLAIN_FIELD, "").includes("{")
    ? body
    : body.replace(PLAIN_FIELD, (field) =>
        field.replace(/(?<![\w ]) +(?=\w)|(?<=\w) +(?![\w ])/g, ""),
      );

/**
 * Returns undefined if the string is unterminated. Preserves the backslashes of a raw string and
 * the field text of a t-string.
 */
export function normalizePythonString(text: string): string | undefined {
  const [, rawPrefix = "", , body] = STRING.exec(text) ?? [];
  if (body === undefined) return undefined;
  const prefix = [...rawPrefix.toLowerCase().replace("u", "")].sort().join("");
  if (prefix.includes("f")) return `${prefix} ${normalizeFieldQuotes(normalizeFieldSpaces(body))}`;
  return prefix + (/[rt]/.test(prefix) ? ` ${body}` : normalizeStringQuotes(body));
}

/**
 * Whether the bracket at `open` holds a list even without a trailing comma. `(a,)` and `x[a,]`
 * differ from `(a)` and `x[a]`.
 */
function isAlwaysList(tokens: TokenList, open: number): boolean {
  const [kind, before] = [tokens.getKind(open - 1), tokens.getText(open - 1)];
  if (tokens.getText(open) === "{") return true;
  if (tokens.getText(open) === "[")
    return kind === "operator"
      ? !tokens.isClosing(open - 1) && before !== "."
      : KEYWORD.test(before);
  if (SOFT_KEYWORD.test(before)) return /^(?:[.=]|def)$/.test(tokens.getText(open - 2));
  return kind === "word" ? !KEYWORD.test(before) : tokens.isClosing(open - 1);
}

function isOptionalComma(tokens: TokenList, index: number): boolean {
  if (!isTrailingComma(tokens, index)) return false;
  const open = tokens.getParent(index);
  const findFirst = (pattern: RegExp): string =>
    tokens.getText(tokens.findIndex({ from: open + 1, to: index }, pattern));
  // Commas between a lambda's parameters do not separate items.
  return !findFirst(/^for$/) && (isAlwaysList(tokens, open) || findFirst(/^(?:,|lambda)$/) === ",");
}

function getFirstWordOfLine(tokens: TokenList, index: number): string {
  let first = index;
  while (!isLineEnd(tokens, first - 1)) first = Math.min(first - 1, tokens.getMatch(first - 1));
  return tokens.getText(first);
}

/**
 * Whether the parentheses enclose the entire value that a statement assigns, returns, tests or
 * imports. With a comma or a `for` they create a tuple or a generator.
 */
function isRedundantParenthesis(tokens: TokenList, open: number): boolean {
  const [before, after] = [tokens.getText(open - 1), tokens.getNext(open)];
  if (tokens.getParent(open) >= 0 || after === open + 2) return false;
  if (before === "import") return isLineEnd(tokens, after);
  if (
    tokens.hasTopLevel(tokens.getInnerSpan(open), /^(?:,|for|yield|:=)$/) ||
    tokens.getText(open + 1) === "*"
  )
    return false;
  if (/^(?:if|elif|while)$/.test(before))
    return isLineEnd(tokens, open - 2) && tokens.getText(after) === ":";
  if (before === "assert" && tokens.getText(after) === ",") return true;
  if (!isLineEnd(tokens, after)) return false;
  return (
    /^(?:[-+|]?=|return|assert)$/.test(before) ||
    (before === "," && getFirstWordOfLine(tokens, open) === "assert")
  );
}

export function normalizePythonToken(tokens: TokenList, index: number): string | undefined {
  if (tokens.getKind(index) === "string") return normalizePythonString(tokens.getText(index));
  // The lexer reads an ellipsis as three dots.
  const [dot, next] = [tokens.all[index], tokens.all[index + 1]];
  if (dot?.text === "." && next?.text === "." && next.start === dot.start + 1) return "..";
  const isParenthesis = /^[()]$/.test(tokens.getText(index));
  return (
    isParenthesis
      ? isRedundantParenthesis(tokens, Math.min(index, tokens.getMatch(index)))
      : isOptionalComma(tokens, index)
  )
    ? ""
    : undefined;
}
