// The tokens of a file, without white space and comments, addressed by index and with brackets
// matched.

import { isTrivia, type Token, type TokenKind } from "./lexer.ts";
import type { LineRange } from "./types.ts";

/** A range of token indexes: `from` is inclusive and `to` is exclusive. */
export interface Span {
  from: number;
  to: number;
}

/** The exact text of a token, a pattern for it, or a predicate. */
export type TokenMatcher = string | RegExp | TokenPredicate;
type TokenPredicate = (text: string, index: number) => boolean;

function toPredicate(matcher: TokenMatcher): TokenPredicate {
  if (typeof matcher === "function") return matcher;
  return typeof matcher === "string" ? (text) => text === matcher : (text) => matcher.test(text);
}

export class TokenList {
  readonly all: Token[];
  private readonly matches: Int32Array;
  private readonly parents: Int32Array;
  private wordIndexes: Map<string, number[]> | undefined;

  constructor(tokens: Token[]) {
    this.all = tokens.some(isTrivia) ? tokens.filter((token) => !isTrivia(token)) : tokens;
    this.matches = new Int32Array(this.all.length);
    this.parents = new Int32Array(this.all.length);
    let open = -1;
    for (let index = 0; index < this.all.length; index++) {
      const { nesting } = this.all[index] as Token;
      this.matches[index] = nesting === 1 ? this.all.length : index;
      if (nesting === -1) {
        this.matches[index] = open;
        this.matches[open] = index;
        open = this.getParent(open);
      }
      this.parents[index] = open;
      if (nesting === 1) open = index;
    }
  }

  /**
   * Returns "" if `index` is out of range or the token is literal text, so that a "(" in a template
   * is never read as a bracket.
   */
  getText(index: number): string {
    const token = this.all[index];
    return token === undefined || token.kind === "text" ? "" : token.text;
  }

  getKind(index: number): TokenKind | undefined {
    return this.all[index]?.kind;
  }

  isWord(index: number): boolean {
    return this.getKind(index) === "word";
  }

  /** Whether the token at `index` is a string or a number. */
  isLiteral(index: number): boolean {
    return this.getKind(index) === "string" || this.getKind(index) === "number";
  }

  /** Whether the consecutive tokens from `index` have exactly these `texts`. */
  hasSequence(index: number, ...texts: string[]): boolean {
    return texts.every((text, offset) => this.getText(index + offset) === text);
  }

  slice({ from, to }: Span): Token[] {
    return this.all.slice(from, to);
  }

  /** Joins the text of every token in `span`, literal text included. */
  joinText(span: Span, separator = ""): string {
    return this.slice(span)
      .map(({ text }) => text)
      .join(separator);
  }

  getLine(index: number): number {
    return (this.all[index] ?? this.all.at(-1))?.line ?? 1;
  }

  getLineRange({ from, to }: Span): LineRange {
    return { line: this.getLine(from), endLine: this.getLine(to - 1) };
  }

  /** Whether the token at `index` is a closing bracket, or `index` is past the last token. */
  isClosing(index: number): boolean {
    return index >= this.all.length || this.all[index]?.nesting === -1;
  }

  /**
   * Returns the index of the matching bracket: the token count for an unclosed bracket, and `index`
   * for a token that is not a bracket.
   */
  getMatch(index: number): number {
    return this.matches[index] ?? index;
  }

  /** Returns the index of the innermost opening bracket that encloses `index`, or -1. */
  getParent(index: number): number {
    return this.parents[index] ?? -1;
  }

  /** Returns the index of the next token at the same depth. */
  getNext(index: number): number {
    return Math.max(index, this.getMatch(index)) + 1;
  }

  /**
   * Returns the index after the bracket pair at `index` if it opens with `opener`, or else `index`.
   */
  skipBracket(index: number, opener: string): number {
    return this.getText(index) === opener ? this.getNext(index) : index;
  }

  /**
   * Returns the span between the bracket at `open` and its match, or the whole file if `open` is
   * -1.
   */
  getInnerSpan(open: number): Span {
    return { from: open + 1, to: open < 0 ? this.all.length : this.getMatch(open) };
  }

  /** Returns the contents of the innermost bracket that encloses `index`, or the whole file. */
  getEnclosingSpan(index: number): Span {
    return this.getInnerSpan(this.getParent(index));
  }

  /** Returns the index of the first top-level token of the span that matches, or -1. */
  findIndex({ from, to }: Span, matcher: TokenMatcher): number {
    const predicate = toPredicate(matcher);
    for (let index = from; index < to; index = this.getNext(index))
      if (predicate(this.getText(index), index)) return index;
    return -1;
  }

  /** Like `findIndex`, but returns `span.to` if no token matches. */
  findIndexOrEnd(span: Span, matcher: TokenMatcher): number {
    const index = this.findIndex(span, matcher);
    return index < 0 ? span.to : index;
  }

  /**
   * Returns the index of the first token from `from`, at the same depth, that matches or that
   * closes the enclosing bracket.
   */
  skipUntil(from: number, matcher: TokenMatcher): number {
    const predicate = toPredicate(matcher);
    let index = from;
    while (!this.isClosing(index) && !predicate(this.getText(index), index))
      index = this.getNext(index);
    return index;
  }

  hasTopLevel(span: Span, matcher: TokenMatcher): boolean {
    return this.findIndex(span, matcher) >= 0;
  }

  /**
   * Splits the span at each top-level `separator`. Omits empty parts unless `keepsEmpty` is set.
   */
  split({ from, to }: Span, separator = ",", keepsEmpty = false): Span[] {
    const parts: Span[] = [];
    for (let start = from; start < to;) {
      const end = this.findIndexOrEnd({ from: start, to }, separator);
      if (end > start || keepsEmpty) parts.push({ from: start, to: end });
      start = end + 1;
    }
    return parts;
  }

  /** Returns the comma-separated items in the bracket at `open`. */
  getItems(open: number): Span[] {
    return this.split(this.getInnerSpan(open));
  }

  /** Whether a token at any depth of the span matches. */
  some({ from, to }: Span, matcher: TokenMatcher): boolean {
    const predicate = toPredicate(matcher);
    for (let index = from; index < to; index++)
      if (predicate(this.getText(index), index)) return true;
    return false;
  }

  /** Returns the indexes of `word` in `span`, or in the whole file. */
  findOccurrences(word: string, span?: Span): readonly number[] {
    if (!this.wordIndexes) {
      const wordIndexes = new Map<string, number[]>();
      this.all.forEach(({ kind, text }, index) => {
        if (kind === "word") wordIndexes.getOrInsert(text, []).push(index);
      });
      this.wordIndexes = wordIndexes;
    }
    const indexes = this.wordIndexes.get(word) ?? [];
    return span ? indexes.filter((index) => containsIndex(span, index)) : indexes;
  }
}

export const listIndexes = ({ from, to }: Span): number[] =>
  Array.from({ length: Math.max(to - from, 0) }, (_, offset) => from + offset);

export function containsIndex({ from, to }: Span, index: number): boolean {
  return from <= index && index < to;
}
