// Normalizes the trailing commas that rustfmt may add or remove.

import type { TokenList } from "../../syntax/token-list.ts";
import {
  isTrailingComma,
  isTypeListTrailingComma,
  type NormalizationRules,
} from "../../syntax/trivia/rules.ts";

const KEYWORD =
  /^(?:as|become|box|break|const|dyn|else|for|if|impl|in|let|match|move|mut|pub|ref|return|static|unsafe|where|while|yeet|yield)$/;

const isName = (tokens: TokenList, index: number): boolean =>
  tokens.isWord(index) && !KEYWORD.test(tokens.getText(index));

/**
 * Whether the bracket at `open` is the input of a macro or an attribute, which receives its tokens
 * verbatim.
 */
export const isTokenTreeStart = (tokens: TokenList, open: number): boolean =>
  tokens.getText(tokens.getText(open - 1) === "!" ? open - 2 : open - 1) === "#" ||
  tokens.getText(open - 2) === "macro" ||
  tokens.getText(open - 3) === "macro_rules" ||
  (tokens.getText(open - 1) === "!" &&
    tokens.isWord(open - 2) &&
    !/^(?:if|while|return)$/.test(tokens.getText(open - 2)));

/** `(a,)` is a tuple. A comma in `<A, B>` or `|a, b|` does not separate items. */
function mayMakeTuple(tokens: TokenList, comma: number): boolean {
  const open = tokens.getParent(comma);
  if (tokens.getText(open) !== "(" || isName(tokens, open - 1)) return false;
  const isParameter = tokens.isWord(open + 1) && tokens.getText(open + 2) === ":";
  return (
    !isParameter &&
    tokens.getText(tokens.findIndex({ from: open + 1, to: comma }, /^[,<|]$/)) !== ","
  );
}

/** The returned function is stateful: call it for every token, in order. */
export function createRustTokenNormalizer(): NormalizationRules["normalizeToken"] {
  let macroEnd = -1;
  let whereClauseParent: number | undefined;
  return (tokens, index) => {
    if (index < macroEnd) return undefined;
    if (tokens.getMatch(index) > index && isTokenTreeStart(tokens, index))
      macroEnd = tokens.getMatch(index);
    if (tokens.getText(index) === "where") whereClauseParent = tokens.getParent(index);
    else if (/^[{;]$/.test(tokens.getText(index)) && tokens.getParent(index) === whereClauseParent)
      whereClauseParent = undefined;
    const endsWhereClause =
      tokens.hasSequence(index, ",", "{") && tokens.getParent(index) === whereClauseParent;
    return endsWhereClause ||
      isTypeListTrailingComma(tokens, index) ||
      (isTrailingComma(tokens, index) && !mayMakeTuple(tokens, index))
      ? ""
      : undefined;
  };
}
