// Converts the hunks of a token diff to line numbers.

import { getLength } from "../../syntax/diff.ts";
import type { CodeToken } from "../../syntax/equivalence/rules.ts";
import type { Span } from "../../syntax/token-list.ts";
import { isLineBreak, isSegmentStart, type TokenDiff } from "./token-diff.ts";

export interface RemainingLines {
  /** The remaining lines of the new version, in ascending order. */
  addedLines: number[];
  /** The remaining lines of the old version, in ascending order. */
  removedLines: number[];
}

/** A line break stands for the statement that follows it. */
function listTokenLines(tokens: CodeToken[], index: number): number[] {
  const token = (isLineBreak(tokens[index]) && tokens[index + 1]) || tokens[index];
  if (!token) return [];
  const { line, endLine = line } = token;
  return Array.from({ length: endLine - line + 1 }, (_, offset) => line + offset);
}

function isBalanced(tokens: CodeToken[], { from, to }: Span): boolean {
  let depth = 0;
  for (const { text } of tokens.slice(from, to))
    depth += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
  return depth === 0;
}

/** Whether `span` consists of complete statements on lines of their own. */
function isWholeStatements(tokens: CodeToken[], { from, to }: Span): boolean {
  const isBoundary = (index: number): boolean => {
    const [previous, next] = [tokens[index - 1], tokens[index]];
    if (!previous || !next || isLineBreak(previous) || isLineBreak(next)) return true;
    return (isSegmentStart(tokens, index) || next.text === "}") && previous.line !== next.line;
  };
  return isBalanced(tokens, { from, to }) && isBoundary(from) && isBoundary(to);
}

/** If `span` is list items on lines of their own, and one comma, returns it without that comma. */
function findWholeItems(tokens: CodeToken[], span: Span): Span | undefined {
  const isComma = (index: number): boolean => tokens[index]?.text === ",";
  const { from, to } = isComma(span.from)
    ? { ...span, from: span.from + 1 }
    : { ...span, to: span.to - 1 };
  const [previous, next] = [tokens[from - 1], tokens[to]];
  const isWhole =
    from < to &&
    (isComma(span.from) || isComma(to)) &&
    /^[,([{]$/.test(previous?.text ?? "") &&
    /^[,)\]}]$/.test(next?.text ?? "") &&
    previous?.line !== tokens[from]?.line &&
    tokens[to - 1]?.line !== tokens[isComma(to) ? to + 1 : to]?.line &&
    isBalanced(tokens, { from, to });
  return isWhole ? { from, to } : undefined;
}

/** Returns the lines on one side of a hunk: `span` in `tokens`. */
function listHunkLines(
  tokens: CodeToken[],
  span: Span,
  otherTokens: CodeToken[],
  otherSpan: Span,
): number[] {
  if (getLength(span) === 0) {
    if (isWholeStatements(otherTokens, otherSpan) || findWholeItems(otherTokens, otherSpan))
      return [];
    // The other side has tokens inside a statement, so that statement has changed on this side too.
    const startsStatement =
      (isSegmentStart(otherTokens, otherSpan.from) || isLineBreak(tokens[span.from - 1])) &&
      otherTokens[otherSpan.from]?.text !== "}";
    return listTokenLines(tokens, startsStatement ? span.from : span.from - 1).slice(0, 1);
  }
  const items = getLength(otherSpan) === 0 && findWholeItems(tokens, span);
  if (items) return listHunkLines(tokens, items, otherTokens, otherSpan);
  const isTerminated =
    getLength(otherSpan) === 0 && getLength(span) > 1 && isLineBreak(tokens[span.to - 1]);
  return Array.from({ length: getLength(span) - Number(isTerminated) }, (_, offset) =>
    listTokenLines(tokens, span.from + offset),
  ).flat();
}

const sortLines = (lines: number[]): number[] => [...new Set(lines)].sort((a, b) => a - b);

export const findRemainingLines = ({ before, after, hunks }: TokenDiff): RemainingLines => ({
  addedLines: sortLines(
    hunks.flatMap(({ removed, added }) => listHunkLines(after, added, before, removed)),
  ),
  removedLines: sortLines(
    hunks.flatMap(({ removed, added }) => listHunkLines(before, removed, after, added)),
  ),
});
