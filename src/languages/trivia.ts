// Distinguishes trivia (comments, documentation, formatting) from text that a program or tool acts
// on. Ambiguous text counts as code.

import { type Token, tokenize } from "../syntax/lexer.ts";
import { getLineNumber } from "../syntax/lines.ts";
import { guardStackOverflow } from "../syntax/nesting-limit.ts";
import {
  createAmbiguity,
  type DocComment,
  type SignificantToken,
  type TriviaRules,
} from "../syntax/trivia/rules.ts";
import type { CodeChangeReason } from "../syntax/types.ts";
import { getLanguage, getLanguagePath, getSyntaxForPath } from "./registry.ts";

interface SignificantSource {
  /** The source text, with LF line endings. */
  text: string;
  lexed: Token[];
  tokens: SignificantToken[];
  ambiguity: CodeChangeReason | undefined;
}

/** Languages disagree on whether these end a line, and so on where a comment ends. */
const AMBIGUOUS_LINE_BREAK = /[\r\u0085\u2028\u2029]/;
/** Invalid UTF-8 decodes to this character. */
const REPLACEMENT_CHARACTER = "\ufffd";

/** An unclosed bracket or element indicates a lexing error. */
function findUnclosedBracket(tokens: Token[]): Token | undefined {
  const open: Token[] = [];
  for (const token of tokens) {
    if (token.nesting > 0) open.push(token);
    else if (token.nesting < 0) open.pop();
  }
  return open.at(-1);
}

function readWithRules<T>(
  path: string,
  text: string,
  read: (rules: TriviaRules, tokens: Token[]) => T,
): T | undefined {
  const languagePath = getLanguagePath(path, text);
  const rules = getLanguage(languagePath)?.loadTrivia?.();
  const syntax = getSyntaxForPath(languagePath);
  return rules && syntax && guardStackOverflow(path, () => read(rules, tokenize(text, syntax)));
}

function parseSignificantSource(path: string, rawText: string): SignificantSource | undefined {
  const text = rawText.replaceAll("\r\n", "\n");
  return readWithRules(path, text, (rules, tokens) => {
    const significantTokens = rules.extractTokens(tokens, text);
    const breakOffset = text.search(AMBIGUOUS_LINE_BREAK);
    const unreadable = significantTokens.find((token) =>
      token.text.includes(REPLACEMENT_CHARACTER),
    );
    return {
      text,
      lexed: tokens,
      tokens: significantTokens,
      ambiguity:
        breakOffset >= 0
          ? { reason: "unusual-line-break", line: getLineNumber(text, breakOffset) }
          : (createAmbiguity(unreadable, "encoding") ??
            createAmbiguity(findUnclosedBracket(tokens), "brackets") ??
            rules.findAmbiguity?.(tokens, text)),
    };
  });
}

const MAX_CACHED_PATHS = 32;
const MAX_CACHED_VERSIONS = 4;
/** By path, then by text. Several proofs compare the same two versions of each changed file. */
const sourceCache = new Map<string, Map<string, SignificantSource | undefined>>();

export function readSignificantTokens(path: string, text: string): SignificantSource | undefined {
  if (sourceCache.size > MAX_CACHED_PATHS) sourceCache.clear();
  const versions = sourceCache.getOrInsertComputed(path, () => new Map());
  if (versions.size > MAX_CACHED_VERSIONS) versions.clear();
  return versions.getOrInsertComputed(text, () => parseSignificantSource(path, text));
}

/** Returns the first index at which the two lists differ, or -1. */
export function findFirstDifference(
  previous: SignificantToken[],
  current: SignificantToken[],
): number {
  const differenceIndex = previous.findIndex((token, index) => token.text !== current[index]?.text);
  return differenceIndex < 0 && current.length > previous.length
    ? previous.length
    : differenceIndex;
}

export function isTriviaOnlyChange(path: string, before: string, after: string): boolean {
  const [previous, current] = [
    readSignificantTokens(path, before),
    readSignificantTokens(path, after),
  ];
  return (
    previous !== undefined &&
    current !== undefined &&
    !previous.ambiguity &&
    !current.ambiguity &&
    findFirstDifference(previous.tokens, current.tokens) < 0
  );
}

/**
 * Returns the line and reason of the first change that is not trivia, or undefined. A change to
 * plain code takes precedence.
 */
export function findCodeChangeReason(
  path: string,
  before: string,
  after: string,
): CodeChangeReason | undefined {
  const [previous, current] = [
    readSignificantTokens(path, before),
    readSignificantTokens(path, after),
  ];
  const getCodeTokens = ({ tokens }: SignificantSource): SignificantToken[] =>
    tokens.filter(({ reason }) => !reason);
  if (!previous || !current) return undefined;
  const editIndex = findFirstDifference(getCodeTokens(previous), getCodeTokens(current));
  if (editIndex >= 0)
    return {
      reason: "code",
      line: (getCodeTokens(current)[editIndex] ?? current.tokens.at(-1))?.line ?? 1,
    };
  if (current.ambiguity) return current.ambiguity;
  if (previous.ambiguity) return { ...previous.ambiguity, isOld: true };
  const differenceIndex = findFirstDifference(previous.tokens, current.tokens);
  const [removed, added] = [previous.tokens[differenceIndex], current.tokens[differenceIndex]];
  const isOld =
    !added?.reason ||
    (removed?.reason !== undefined && added.text === previous.tokens[differenceIndex + 1]?.text);
  const cause = isOld ? removed : added;
  return cause?.reason && { reason: cause.reason, line: cause.line, isOld };
}

/** Returns the doc comments in source order, for a language that runs doctests. */
export const findDocComments = (path: string, text: string): DocComment[] =>
  readWithRules(path, text, (rules, tokens) => rules.findDocComments?.(tokens, text)) ?? [];
