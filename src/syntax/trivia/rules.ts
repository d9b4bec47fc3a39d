// The interface by which a language separates trivia from code, and the implementation that most
// languages share.

import { isTrivia, type Token } from "../lexer.ts";
import { countNewlines } from "../lines.ts";
import { TokenList } from "../token-list.ts";
import type { CodeChangeCause, CodeChangeReason, TextRegion } from "../types.ts";

/** The region of a doc comment or docstring, which may be empty. */
export interface DocComment extends TextRegion {
  /** The name of the documented item. Empty for a whole file. */
  name: string;
  /** The text that runs as doctests. */
  doctests: string;
  /** The prefix and suffix required around a replacement text. */
  delimiters?: [string, string];
}

/** A part of a source text that can affect behaviour. */
export interface SignificantToken {
  text: string;
  line: number;
  /** The offset of its lexer token. Undefined for a directive that applies to the whole file. */
  start?: number;
  /** Why it is significant, if it looks like a comment or formatting. */
  reason?: CodeChangeCause;
}

export type MarkedToken = Token & Pick<SignificantToken, "reason">;

export interface TriviaRules {
  /** Returns the significant tokens of `text`, in order. */
  extractTokens(tokens: Token[], text: string): SignificantToken[];
  /** Returns the reason that `text` cannot be lexed with certainty, if any. */
  findAmbiguity?(tokens: Token[], text: string): CodeChangeReason | undefined;
  findDocComments?(tokens: Token[], text: string): DocComment[];
  /** Returns the text that runs as doctests in `document`, or "" if there is none. */
  extractDoctests?(document: string): string;
}

export interface NormalizationRules {
  isDirective(comment: Token): boolean;
  /** Whether a line break before the token at `index` affects parsing. */
  isLineBreakSignificant?(tokens: TokenList, index: number): boolean;
  /**
   * Returns the canonical form of the token at `index`: "" if a formatter may omit it, undefined if
   * it has only one form.
   */
  normalizeToken?(tokens: TokenList, index: number): string | undefined;
}

export const LINE_BREAK = "\n";

/** Directives of coverage, mutation and lint tools, which are similar in every language. */
const TOOL_DIRECTIVE =
  /^\W*(?:[\w-]+[ :-] ?(?:ignore|disable|enable|off|on)(?:[ -](?:next|line|file|start|stop|end|if|else|all)\b|:|\W*$)|no(?:lint|qa|sec|sonar|pmd|inspection)\b|l?cov_excl)|rgr-equivalent/i;

const isUnclosed = ({ text }: Token): boolean =>
  text.startsWith("/*") && !text.slice(2).endsWith("*/");

export const getTokenEndOffset = ({ start, text }: Token): number => start + text.length;

/**
 * Prefixes a directive with its position, since it may apply only on its own line or only in the
 * first column.
 */
function formatDirective({ start, text: comment }: Token, text: string): string {
  const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
  return `${before === "" ? "first" : before.trim() === "" ? "indented" : "trailing"} ${comment.trimEnd()}`;
}

/** Returns the code tokens, with the directives and significant line breaks between them. */
export function extractSignificantTokens(
  tokens: MarkedToken[],
  text: string,
  { isDirective, isLineBreakSignificant, normalizeToken }: NormalizationRules,
): SignificantToken[] {
  const tokenList = new TokenList(tokens);
  const significantTokens: SignificantToken[] = [];
  let index = 0;
  let [isNewLine, isEnded] = [false, false];
  for (const token of tokens) {
    const { line, start } = token;
    if (isTrivia(token)) {
      isNewLine ||= token.text.includes("\n");
      const isSignificant =
        token.kind === "comment" &&
        (isDirective(token) || TOOL_DIRECTIVE.test(token.text) || isUnclosed(token));
      if (isSignificant)
        significantTokens.push({
          text: formatDirective(token, text),
          line,
          start,
          reason: "directive",
        });
      continue;
    }
    const normalized = normalizeToken?.(tokenList, index);
    if (isEnded || (isNewLine && index > 0 && isLineBreakSignificant?.(tokenList, index)))
      significantTokens.push({ text: LINE_BREAK, line, start, reason: "line-break" });
    const reason =
      token.reason ?? (/^[,;()]$/.test(tokenList.getText(index)) ? "punctuation" : undefined);
    // The break is emitted where a real line break would be: after any directives that follow.
    isEnded = normalized === LINE_BREAK;
    if (normalized !== "" && !isEnded)
      significantTokens.push({ text: normalized ?? token.text, line, start, reason });
    isNewLine = false;
    index++;
  }
  return significantTokens;
}

/** Returns each match of `pattern` in `text` as a directive. */
export function findDirectives(text: string, pattern: RegExp): SignificantToken[] {
  let [line, countedOffset] = [1, 0];
  return [...text.matchAll(pattern)].map(({ 0: directive, index }) => {
    line += countNewlines(text.slice(countedOffset, index));
    countedOffset = index;
    return { text: directive, line, reason: "directive" };
  });
}

export const createAmbiguity = (
  location: { line: number } | undefined,
  reason: CodeChangeCause,
): CodeChangeReason | undefined => location && { line: location.line, reason };

/**
 * After a comma, a semicolon or the opening bracket, a comma is an array hole or a syntax error.
 */
export const isTrailingComma = (tokens: TokenList, index: number): boolean =>
  tokens.getText(index) === "," &&
  tokens.getParent(index) >= 0 &&
  tokens.isClosing(index + 1) &&
  !/^[,;]$/.test(tokens.getText(index - 1)) &&
  tokens.getParent(index) !== index - 1;

/** Whether `index` is the trailing comma of a multi-line list in angle brackets. */
export const isTypeListTrailingComma = (tokens: TokenList, index: number): boolean =>
  tokens.hasSequence(index, ",", ">") &&
  tokens.getLine(index + 1) > tokens.getLine(index) &&
  !/^[,<]$/.test(tokens.getText(index - 1));

/** Unescapes the quotes in `body`. The prefix makes the result differ from every source token. */
export const normalizeStringQuotes = (body: string): string =>
  ` ${body.replace(/\\(["'])|(\\.)/gs, "$1$2")}`;

/**
 * Appends an ordinal to each key, to distinguish items with the same name, such as one function for
 * each platform.
 */
export function disambiguateDocKeys(docs: DocComment[]): DocComment[] {
  const counts = new Map<string, number>();
  return docs.map((doc) => {
    const ordinal = (counts.get(doc.key) ?? 0) + 1;
    counts.set(doc.key, ordinal);
    return { ...doc, key: `${doc.key} ${ordinal}` };
  });
}
