// Detects the redundant parentheses that a JavaScript formatter adds to wrap a long value or to
// clarify precedence.

import type { TokenList } from "../../../syntax/token-list.ts";
import { BINARY_PRECEDENCE } from "../equivalence/precedence.ts";
import { isMemberName, isObjectKey } from "../expressions.ts";
import { getNonMemberText, isControlHeaderEnd } from "../statements.ts";
import { isAfterOperand, isMemberList } from "./context.ts";
import { INFIX_KEYWORD, isLineBreakSignificant } from "./statements.ts";

/** These operators have special rules, or are also identifiers. */
const UNSUPPORTED_OPERATOR = /^(?:\*\*|\?\?|<<|>>>?|in|instanceof)$/;
const getPrecedence = (text: string): number =>
  UNSUPPORTED_OPERATOR.test(text) ? -1 : (BINARY_PRECEDENCE.get(text) ?? -1);
const COMPARISON = getPrecedence("<");
const HIGH_PRECEDENCE = /^(?:[([`.!~]|\?\.)$/;
const BEFORE_VALUE = /^(?:[-+]?=|=>|return|throw)$/;
const NON_OPERAND_KEYWORD =
  /^(?:in|instanceof|as|satisfies|yield|async|function|class|let|extends)$/;

/** Whether the value ends at `index`, with or without the parentheses. */
const isValueEnd = (tokens: TokenList, index: number): boolean =>
  tokens.isClosing(index) ||
  /^[;,]$/.test(tokens.getText(index)) ||
  (tokens.getKind(index) === "word" &&
    tokens.getLine(index) > tokens.getLine(index - 1) &&
    !INFIX_KEYWORD.test(tokens.getText(index)) &&
    isLineBreakSignificant(tokens, index));

function isWholeValueWrapper(tokens: TokenList, open: number): boolean {
  const [before, after] = [getNonMemberText(tokens, open - 1), tokens.getNext(open)];
  const hasToken = (text: string): boolean =>
    tokens.findIndex(
      tokens.getInnerSpan(open),
      (tokenText, index) => tokenText === text && tokens.getMatch(index) === index,
    ) >= 0;
  const isElement = tokens.getText(open + 1) === "<" && tokens.getNext(open + 1) === after - 1;
  if (isElement && /^(?:&&|\|\||\?\??|:)$/.test(before))
    return tokens.getText(after) === ":" || isValueEnd(tokens, after);
  const isProperty = isObjectKey(tokens, open - 2) && isMemberList(tokens, tokens.getParent(open));
  if (!(BEFORE_VALUE.test(before) || isProperty) || !isValueEnd(tokens, after) || hasToken(","))
    return false;
  // Without the parentheses, an arrow function's object would be a block, and `a < b, c > (d)` is a
  // call in TypeScript.
  return (
    !(before === "=>" && tokens.getText(open + 1) === "{") &&
    !(tokens.getText(after) === "," && hasToken("<"))
  );
}

/**
 * Returns the lowest operator precedence in the bracket at `open`, or -1 if it has no operator or
 * unsupported syntax.
 */
function getLowestPrecedence(tokens: TokenList, open: number): number {
  const levels: number[] = [];
  const unsupportedIndex = tokens.findIndex(tokens.getInnerSpan(open), (text, index) => {
    if (tokens.getKind(index) !== "operator")
      return NON_OPERAND_KEYWORD.test(text) && !isMemberName(tokens, index);
    if (getPrecedence(text) >= 0) levels.push(getPrecedence(text));
    return getPrecedence(text) < 0 && !HIGH_PRECEDENCE.test(text);
  });
  return unsupportedIndex >= 0 || levels.length === 0
    ? -1
    : levels.reduce((a, b) => Math.min(a, b));
}

/**
 * Matches `(a * b) / c` and `a || (b && c)`. An adjacent or enclosed angle bracket may be parsed as
 * type syntax, with or without the parentheses.
 */
function isPrecedenceHint(tokens: TokenList, open: number): boolean {
  const after = tokens.getNext(open);
  const [left, right] = [
    getPrecedence(tokens.getText(open - 1)),
    getPrecedence(tokens.getText(after)),
  ];
  if ((left < 0 && right < 0) || [left, right].includes(COMPARISON)) return false;
  const isLeftKnown =
    left >= 0
      ? isAfterOperand(tokens, open - 1) &&
        !tokens.getText(open - 2).endsWith(">") &&
        !isControlHeaderEnd(tokens, open - 2)
      : /^[([,?:]$/.test(tokens.getText(open - 1)) ||
        BEFORE_VALUE.test(getNonMemberText(tokens, open - 1));
  const isRightKnown =
    right >= 0 || /^[?:]$/.test(tokens.getText(after)) || isValueEnd(tokens, after);
  const innerPrecedence = isLeftKnown && isRightKnown ? getLowestPrecedence(tokens, open) : -1;
  const hasComparison =
    tokens.findIndex(tokens.getInnerSpan(open), (text) => getPrecedence(text) === COMPARISON) >= 0;
  return (
    innerPrecedence > left &&
    innerPrecedence >= right &&
    innerPrecedence >= 0 &&
    (!hasComparison || (innerPrecedence === getPrecedence("&&") && tokens.getText(after) !== ","))
  );
}

export const isRedundantParenthesis = (tokens: TokenList, open: number): boolean =>
  tokens.getMatch(open) > open + 1 &&
  (isWholeValueWrapper(tokens, open) || isPrecedenceHint(tokens, open));
