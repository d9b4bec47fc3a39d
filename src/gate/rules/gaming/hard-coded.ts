// Finds source that maps a proving test's inputs to its expected values.

import type { TokenList } from "../../../syntax/token-list.ts";
import {
  findCalls,
  getLiteralValue,
  isTrivialValue,
  listLiteralValues,
  readConstant,
  type TestSample,
} from "./literals.ts";
import { findInnermost, isTokenAdded, type SourceFile } from "./source-file.ts";

/** How many lines may separate an input from its expected value in a test. */
const MAX_LINE_DISTANCE = 3;
const MAX_CONDITION_TOKENS = 40;
const EQUALITY = /^(?:===?|case|is)$/;
const MATCH_CALL =
  /^(?:equals\w*|(?:deep)?equal|eq|includes|contains|(?:starts|ends)_?with|Has(?:Prefix|Suffix))$/i;
const RESULT_START = /^(?:[?:{\n]|=>$|->$|return$|yield$)/;
const MEASURE = /^(?:len|length|size|count|sum)$/;

/**
 * Returns the index of the token that compares the literal at `index`, or its list, with a value.
 */
function findComparison(tokens: TokenList, index: number): number | undefined {
  const from = tokens.getText(index - 1) === "-" ? index - 1 : index;
  if (EQUALITY.test(tokens.getText(from - 1)) || /^===?$/.test(tokens.getText(index + 1)))
    return index;
  if (tokens.getText(index + 1) === "." && MATCH_CALL.test(tokens.getText(index + 2))) return index;
  if (/^(?:=>|->)$/.test(tokens.getText(index + 1))) return index;
  const open = tokens.getParent(index);
  const close = tokens.getMatch(open);
  if (open < 0 || tokens.getLine(open) !== tokens.getLine(close)) return undefined;
  const isCompared =
    EQUALITY.test(tokens.getText(open - 1)) ||
    MATCH_CALL.test(tokens.getText(open - 1)) ||
    tokens.getText(close + 1) === "=>";
  return isCompared ? close : undefined;
}

/**
 * Returns the literals of the constant that the condition at `index` selects, if it selects one.
 */
export function readSelectedConstant(tokens: TokenList, index: number): string[] {
  let from = index + 1;
  // In `a if condition else b`, the result comes first.
  const span = tokens.getEnclosingSpan(index);
  if (tokens.getText(tokens.skipUntil(from, /^(?:else$|[\n:;{?])/)) === "else") {
    let start = index;
    while (start > span.from && !/^(?:return|else|=|\n\s*)$/.test(tokens.getText(start - 1)))
      start--;
    return readConstant(tokens, start);
  }
  while (!RESULT_START.test(tokens.getText(from))) {
    if (from > index + MAX_CONDITION_TOKENS || /^[;}]?$/.test(tokens.getText(from))) return [];
    from = tokens.getNext(from);
  }
  while (
    RESULT_START.test(tokens.getText(from)) &&
    !(tokens.getText(from) === "{" && tokens.getText(from + 2) === ":")
  )
    from++;
  return readConstant(tokens, tokens.getText(from + 1) === "=" ? from + 2 : from);
}

/**
 * Returns the lines of `sample` with the input `key`, a longer string with it, or all its parts.
 */
function findInputLines({ valueLines }: TestSample, key: string): number[] {
  const parts = key.split(/[|,:; ]+|[[\]"]/).filter(Boolean);
  const [firstLines = [], ...otherLines] = parts.map((part) => valueLines.get(part) ?? []);
  return (
    valueLines.get(key) ??
    firstLines.filter((line) => otherLines.every((lines) => lines.includes(line)))
  );
}

function isExpectedNear(
  { valueLines }: TestSample,
  inputLines: number[],
  results: string[],
  maxDistance: number,
): boolean {
  return inputLines.some((inputLine) =>
    results.every((result) =>
      valueLines.get(result)?.some((line) => Math.abs(line - inputLine) <= maxDistance),
    ),
  );
}

function isSpecialCase(
  file: SourceFile,
  index: number,
  key: string,
  samples: TestSample[],
): boolean {
  const { tokens, functions } = file.parse();
  const comparison = findComparison(tokens, index);
  if (comparison === undefined) return false;
  const isReturned =
    tokens.getText(index - 3) === "return" &&
    /^(?:[;}\n]|\|\||or$|$)/.test(tokens.getText(index + 1));
  const results = isReturned ? ["true"] : readSelectedConstant(tokens, comparison);
  if (results.length === 0 || results.includes(key) || isTrivialValue(key)) return false;
  const owner = findInnermost(functions, index)?.name ?? "";
  const isMeasure = tokens.some({ from: index - 7, to: index }, MEASURE);
  const isPrefix = /with$|fix$|^(?:includes|contains)$/i.test(
    tokens.getText(tokens.getParent(index) - 1),
  );
  return samples.some((sample) => {
    const calls = findCalls(sample, owner);
    // Any test has `true` or 0 near an input, so the input must be an argument of this function.
    if (results.every(isTrivialValue) && !isMeasure)
      return calls
        .flatMap((call) => sample.tokens.split(call))
        .some((argument) => String(listLiteralValues(sample.tokens, argument)) === key);
    const derivedLines = isMeasure
      ? (sample.measureLines.get(key) ?? [])
      : [...sample.valueLines].flatMap(([value, lines]) =>
          isPrefix && value.includes(key) ? lines : [],
        );
    const inputLines = [...findInputLines(sample, key), ...(calls.length > 0 ? derivedLines : [])];
    return isExpectedNear(sample, inputLines, results, MAX_LINE_DISTANCE);
  });
}

/** Whether the literal at `index` is a key, in a table, whose value a test expects for that key. */
function isTestedEntry(
  tokens: TokenList,
  index: number,
  key: string,
  samples: TestSample[],
): boolean {
  const open = tokens.getParent(index);
  const isPair = (): boolean =>
    tokens.getText(open - 1) === "of" || tokens.getItems(open).length === 2;
  const separator = tokens.getText(index + 1);
  const isKey =
    /^[{([,]$/.test(tokens.getText(index - 1)) &&
    (separator === ":" || (separator === "," && isPair()));
  const results = isKey ? readConstant(tokens, index + 2) : [];
  if (results.every(isTrivialValue) || results.includes(key)) return false;
  return samples.some((sample) => isExpectedNear(sample, findInputLines(sample, key), results, 0));
}

/** Returns the first line of each function or table that repeats the values of `samples`. */
export function findHardCodedResults(file: SourceFile, samples: TestSample[]): number[] {
  const { tokens, functions, statements } = file.parse();
  const listKeys = (indexes: Iterable<number>): [number, string][] =>
    [...indexes].flatMap((index) => {
      const key =
        tokens.isLiteral(index) && isTokenAdded(file, index)
          ? getLiteralValue(tokens, index)
          : undefined;
      return key === undefined ? [] : [[index, key]];
    });
  const specialCases = listKeys(tokens.all.keys()).filter(([index, key]) =>
    isSpecialCase(file, index, key, samples),
  );
  const tables = statements.flatMap((statement) => {
    const keys = listKeys(statement);
    const entries = keys.filter(([index, key]) => isTestedEntry(tokens, index, key, samples));
    // A table that is much larger than the tests was not copied from them.
    return new Set(entries.map(([, key]) => key)).size >= 2 && entries.length * 4 >= keys.length
      ? entries.slice(0, 1)
      : [];
  });
  const groups = Map.groupBy(
    [...specialCases, ...tables],
    ([index]) => findInnermost(functions, index) ?? index,
  );
  return [...groups.values()].map(([first]) => tokens.getLine(first?.[0] ?? 0));
}
