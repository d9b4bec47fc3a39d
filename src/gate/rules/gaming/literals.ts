// Reads literal values from source and from tests, in any language.

import { getSyntaxForPath } from "../../../languages/registry.ts";
import { tokenizeWithoutTrivia } from "../../../syntax/lexer.ts";
import { listIndexes, type Span, TokenList } from "../../../syntax/token-list.ts";

/** The proving tests of one file, with the file's shared code. */
export interface TestSample {
  path: string;
  tokens: TokenList;
  /** The lines on which each literal value occurs. */
  valueLines: Map<string, number[]>;
  /** The lines of the strings and lists that have each length, or sum. */
  measureLines: Map<string, number[]>;
}

const BOOLEAN = /^(?:true|false)$/i;
const CONSTANT_WORD =
  /^(?:true|false|null|nil|undefined|new|[A-Z]\w*|string|int\d*|float\d+|byte|map)$/;
const EXPRESSION_END = /^(?:[;,:\n]|(?:if|else|case|default)$)/;

/** Returns the value of a string, number or boolean, without quotes or a type suffix. */
export function getLiteralValue(tokens: TokenList, index: number): string | undefined {
  const [kind, text] = [tokens.getKind(index), tokens.getText(index)];
  if (kind === "string") return text.replace(/^\w*#*("""|'''|["'`])(.*?)\1#*$/s, "$2");
  if (kind !== "number") return BOOLEAN.test(text) ? text.toLowerCase() : undefined;
  const value = Number(
    text.replaceAll("_", "").replace(/(?<!^0x.*)(?:[iuf](?:\d+|size)|[nlfd])$/i, ""),
  );
  return Number.isNaN(value) ? text : String(value);
}

export const listLiteralValues = (tokens: TokenList, span: Span): string[] =>
  listIndexes(span).flatMap((index) => getLiteralValue(tokens, index) ?? []);

/** Whether `value` is so common that source and tests share it by chance. */
export const isTrivialValue = (value: string): boolean =>
  /^(?:[012]|true|false|\W?|\\\w)$/.test(value);

/** Returns the expression that starts at `from`, up to the end of its line, item or statement. */
export function getExpressionSpan(tokens: TokenList, from: number): Span {
  const isEnd = (text: string, index: number): boolean =>
    (EXPRESSION_END.test(text) && text !== "::") ||
    (index > from && tokens.getLine(index) > tokens.getLine(index - 1) && tokens.isWord(index));
  return { from, to: tokens.skipUntil(from, isEnd) };
}

function isVariable(tokens: TokenList, index: number): boolean {
  const [previous = "", text = "", next = ""] = [-1, 0, 1].map((offset) =>
    tokens.getText(index + offset),
  );
  const isKey = /^[({,]$/.test(previous) && /^[:=]$/.test(next);
  const isType =
    next === "{" && tokens.all[index + 1]?.start === (tokens.all[index]?.start ?? 0) + text.length;
  const isCallee = /^(?:[(!]|::)$/.test(next);
  return (
    tokens.isWord(index) &&
    !CONSTANT_WORD.test(text) &&
    previous !== "." &&
    !(isKey || isType || isCallee)
  );
}

/** Returns the words of `span` that are variables, and not keys, members, callees or constants. */
export const listVariables = (tokens: TokenList, span: Span): string[] =>
  listIndexes(span).flatMap((index) => (isVariable(tokens, index) ? [tokens.getText(index)] : []));

/**
 * Returns the literals of the expression at `from`, or none if it has a variable or is an error.
 */
export function readConstant(tokens: TokenList, from: number): string[] {
  const span = getExpressionSpan(tokens, from);
  const isError = tokens.some(
    span,
    (text, index) => tokens.isWord(index) && /^err|Err|Exception/.test(text),
  );
  return isError || listVariables(tokens, span).length > 0 ? [] : listLiteralValues(tokens, span);
}

function listMeasures(tokens: TokenList, index: number): number[] {
  if (tokens.getKind(index) === "string") return [getLiteralValue(tokens, index)?.length ?? 0];
  if (tokens.all[index]?.nesting !== 1) return [];
  const items = tokens.getItems(index);
  const sum = items.reduce((total, { from }) => total + Number(tokens.getText(from)), 0);
  return items.length > 1 ? [items.length, sum] : [];
}

export function createTestSample(
  path: string,
  text: string,
  includesLine: (line: number) => boolean,
): TestSample | undefined {
  const syntax = getSyntaxForPath(path);
  if (!syntax) return undefined;
  const tokens = new TokenList(
    tokenizeWithoutTrivia(text, syntax).filter(({ line }) => includesLine(line)),
  );
  const sample: TestSample = { path, tokens, valueLines: new Map(), measureLines: new Map() };
  for (const [index, { line }] of tokens.all.entries()) {
    const value = getLiteralValue(tokens, index);
    if (value !== undefined) sample.valueLines.getOrInsert(value, []).push(line);
    for (const measure of listMeasures(tokens, index))
      sample.measureLines.getOrInsert(String(measure), []).push(line);
  }
  return sample;
}

export const hasTestValue = (samples: TestSample[], value: string): boolean =>
  samples.some(({ valueLines }) => valueLines.has(value));

/** Returns the argument lists with which `sample` calls the function `name`. */
export const findCalls = ({ tokens }: TestSample, name: string): Span[] =>
  tokens
    .findOccurrences(name)
    .flatMap((index) =>
      tokens.getText(index + 1) === "(" ? [tokens.getInnerSpan(index + 1)] : [],
    );
