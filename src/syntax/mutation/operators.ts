// The mutation operators. Each language's mutator decides where to apply them.

import type { Span, TokenList } from "../token-list.ts";
import { getTokenSpan, type MutationCollector, type MutationOperator } from "./collector.ts";

/** An operator with its replacements. */
type Swap = [symbol: string, replacements: [string, MutationOperator][]];

const createSwapPair = (a: string, b: string, operator: MutationOperator): Swap[] => [
  [a, [[b, operator]]],
  [b, [[a, operator]]],
];
const createRelationalSwap = (symbol: string, boundary: string, opposite: string): Swap => [
  symbol,
  [
    [boundary, "boundary"],
    [opposite, "comparison"],
  ],
];

const SWAPS = new Map<string, Swap[1]>([
  createRelationalSwap("<", "<=", ">="),
  createRelationalSwap("<=", "<", ">"),
  createRelationalSwap(">", ">=", "<="),
  createRelationalSwap(">=", ">", "<"),
  ...createSwapPair("==", "!=", "comparison"),
  ...createSwapPair("===", "!==", "comparison"),
  ...createSwapPair("&&", "||", "logic"),
  ...createSwapPair("&&=", "||=", "logic"),
  ...createSwapPair("and", "or", "logic"),
  ...createSwapPair("+", "-", "arithmetic"),
  ...createSwapPair("+=", "-=", "arithmetic"),
  ...createSwapPair("++", "--", "arithmetic"),
  ...createSwapPair("*", "/", "arithmetic"),
  ...createSwapPair("*=", "/=", "arithmetic"),
  ...createSwapPair("true", "false", "literal"),
  ...createSwapPair("True", "False", "literal"),
  ["??=", [["&&=", "logic"]]],
  ["%", [["*", "arithmetic"]]],
  ["%=", [["*=", "arithmetic"]]],
  ["//", [["*", "arithmetic"]]],
  ["//=", [["*=", "arithmetic"]]],
]);

const COMPARISON = /^(?:[<>]=?|[=!]==?|is|in)$/;
const LOGICAL_OPERATOR = /^(?:&&|\|\||\?\?|and|or)$/;
const SUM_TERMINATOR =
  /^(?:[,;?:]|[<>]=?|[=!]==?|:?=|&&|\|\||\?\?|=>|->|and|or|if|else|return|\n.*)$/s;
const MAX_SUM_TERMS = 60;

/**
 * Mutates a binary operator, an increment, a decrement or a boolean literal. Skips string
 * concatenation, which has no subtraction.
 */
export function swapOperator(collector: MutationCollector, span: Span): void {
  const symbol = collector.getSource(span);
  if (/^(?:\+=?|%=?|\*)$/.test(symbol) && isStringConcatenation(collector.tokens, span)) return;
  if (/^[*/]=?$/.test(symbol) && /^1(?:\.0)?$/.test(collector.tokens.getText(span.to))) return;
  if (/^[-+]=?$/.test(symbol) && collector.tokens.getText(span.to) === "0") return;
  for (const [replacement, operator] of SWAPS.get(symbol) ?? [])
    collector.addMutation(span, replacement, operator);
}

export const isStringLiteral = (tokens: TokenList, index: number): boolean =>
  tokens.getKind(index) === "string" || tokens.getText(index) === "`";

/**
 * Returns the indexes of the top-level tokens of the sum around the operator in the span. A bracket
 * counts as one token.
 */
export function findSumTerms(tokens: TokenList, { from, to }: Span): number[] {
  const terms: number[] = [];
  const isInSum = (index: number): boolean =>
    terms.length < MAX_SUM_TERMS && !SUM_TERMINATOR.test(tokens.getText(index));
  const isSameStatement = (index: number): boolean =>
    tokens.getLine(index) === tokens.getLine(index - 1) ||
    [index - 1, index].some((side) => /^[-+*%.]=?$/.test(tokens.getText(side)));
  for (
    let index = from - 1;
    index > tokens.getParent(from) && isInSum(index) && isSameStatement(index + 1);
    index = Math.min(index, tokens.getMatch(index)) - 1
  ) {
    terms.push(Math.min(index, tokens.getMatch(index)));
  }
  for (
    let index = to;
    !tokens.isClosing(index) && isInSum(index) && isSameStatement(index);
    index = tokens.getNext(index)
  )
    terms.push(index);
  return terms;
}

function isStringConcatenation(tokens: TokenList, span: Span): boolean {
  return findSumTerms(tokens, span).some(
    (index) =>
      isStringLiteral(tokens, index) &&
      !/^\.(?:length|len|size)$/.test(
        tokens.getText(tokens.getNext(index)) + tokens.getText(tokens.getNext(index) + 1),
      ),
  );
}

/** Increments a decimal literal, except that 1 becomes 0. */
export function mutateNumber(collector: MutationCollector, index: number): void {
  const [, integerPart, suffix] =
    /^(0|[1-9][\d_]{0,10})((?:\.\d+)?(?:[nlLfFdD]|_?[iuf](?:\d+|size))?)$/.exec(
      collector.tokens.getText(index),
    ) ?? [];
  if (integerPart === undefined) return;
  const value = Number(integerPart.replaceAll("_", ""));
  // The maximum of a type plus one would not compile, nor would a division by zero.
  const isTypeMaximum = value > 100 && Number.isInteger(Math.log2(value + 1));
  const shouldDecrement =
    isTypeMaximum || (value === 1 && !/^[/%]=?$/.test(collector.tokens.getText(index - 1)));
  collector.addMutation(
    getTokenSpan(index),
    `${shouldDecrement ? value - 1 : value + 1}${suffix}`,
    "literal",
  );
}

/** Replaces a string with "", and an empty string with "rgr". */
export function mutateString(collector: MutationCollector, span: Span): void {
  const [, prefix, quotes, remainder] =
    /^(\w*#*)("""|'''|["'`])(.*)$/s.exec(collector.getSource(span)) ?? [];
  if (quotes === undefined || remainder === undefined) return;
  const quote = quotes.slice(0, 1);
  const isEmpty = remainder.startsWith(quotes) && /^#*$/.test(remainder.slice(quotes.length));
  collector.addMutation(
    span,
    `${prefix?.replace(/#+/, "")}${quote}${isEmpty ? "rgr" : ""}${quote}`,
    "literal",
  );
}

/** `!a` becomes `a`. */
export function removeNegation(collector: MutationCollector, index: number): void {
  if (collector.tokens.getText(index - 1) !== collector.tokens.getText(index))
    collector.addMutation(getTokenSpan(index), "", "negation");
}

export interface ConditionFormat {
  formatConstant(value: boolean, source: string): string;
  formatNegation(source: string): string;
}

export const PLAIN_CONDITIONS: ConditionFormat = {
  formatConstant: String,
  formatNegation: (source) => `!(${source})`,
};

/**
 * For compilers that reject unused names or unreachable code: the condition is kept but never
 * evaluated.
 */
export const SHORT_CIRCUIT_CONDITIONS: ConditionFormat = {
  ...PLAIN_CONDITIONS,
  formatConstant: (value, source) => `${value ? "true ||" : "false &&"} (${source})`,
};

/**
 * A loop condition is only replaced with false: an infinite loop gives no information about the
 * tests.
 */
export function mutateCondition(
  collector: MutationCollector,
  span: Span,
  { formatConstant, formatNegation }: ConditionFormat,
  isLoop = false,
): void {
  const { tokens } = collector;
  const source = collector.getSource(span);
  if (/^(?:true|false|\d)$/i.test(source)) return;
  for (const value of isLoop ? [false] : [true, false])
    collector.addMutation(span, formatConstant(value, source), "condition");
  const isNegatedAlready =
    !tokens.hasTopLevel(span, LOGICAL_OPERATOR) &&
    (tokens.hasTopLevel(span, COMPARISON) || /^(?:!|not)$/.test(tokens.getText(span.from)));
  if (!isLoop && !isNegatedAlready) collector.addMutation(span, formatNegation(source), "negation");
}

/** Whether the token at `index` is a key and not a value: `{"a": 1}` or `b["a"]`. */
export function isKeyLiteral(tokens: TokenList, index: number): boolean {
  const [before, after] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  if (after === ":")
    return /^[{,]$/.test(before) && tokens.getText(tokens.getParent(index)) === "{";
  return (
    tokens.getKind(index) === "string" &&
    before === "[" &&
    after === "]" &&
    /[\w)\]]$/.test(tokens.getText(index - 2)) &&
    !/^(?:return|in)$/.test(tokens.getText(index - 2))
  );
}
