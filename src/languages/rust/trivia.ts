// Defines which comments are significant in Rust: those that contain doctests.

import { isTrivia, type Token } from "../../syntax/lexer.ts";
import { TokenList } from "../../syntax/token-list.ts";
import {
  type DocComment,
  disambiguateDocKeys,
  extractSignificantTokens,
  getTokenEndOffset,
  type MarkedToken,
  type TriviaRules,
} from "../../syntax/trivia/rules.ts";
import { createRustTokenNormalizer } from "./formatting.ts";
import { findEnclosingItem, findRustItems } from "./items.ts";
import { getItemKey } from "./regions.ts";

const DOC = /^(?:\/\/(?:!|\/(?!\/))|\/\*(?:!|\*(?![*/])))/;
/** These macros turn doc comments into runtime strings. */
const READS_DOCS = /\bdisplaydoc\b|\bderive\([^)]*\b(?:Display|Documented\w*)\b|\bdoc\s*=\s*\$/;
const RUNS_AS_RUST =
  /^[\s,]*$|\b(?:rust|ignore|should_panic|no_run|compile_fail|edition\d+|test_harness|standalone_crate)\b/;

/**
 * Returns the code blocks that rustdoc runs as tests: indented blocks, and fenced blocks without
 * another language.
 */
function extractRustDoctests(markdown: string): string {
  const doctestLines: string[] = [];
  let fence: { marker: string; isDoctest: boolean } | undefined;
  let mayIndent = true;
  for (const line of markdown.split(/\r?\n/)) {
    const [, marker, info = ""] = /^[\s>]*(?:[-*+] |\d+\. )?(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    const closes = fence !== undefined && marker?.startsWith(fence.marker) && info.trim() === "";
    if (marker && !fence) fence = { marker, isDoctest: RUNS_AS_RUST.test(info) };
    const isIndented: boolean = mayIndent && /^(?: {4}| ?\t)/.test(line);
    if (fence ? fence.isDoctest : isIndented) doctestLines.push(`${line}\n`);
    mayIndent = closes || isIndented || /^\s*(?:#.*)?$/.test(line);
    if (closes) fence = undefined;
  }
  return doctestLines.join("");
}

const extractCommentDoctests = (comment: string): string =>
  extractRustDoctests(comment.replace(/^[ \t]*(?:\/\/[/!]|\/\*[*!]|\*(?!\/)) ?|\*\/$/gm, ""));

/** Merges the tokens of a block comment, and consecutive doc comment lines, into one token each. */
function mergeCommentTokens(tokens: Token[], text: string): Token[] {
  const merged: Token[] = [];
  let depth = 0;
  let docIndex: number | undefined;
  for (const token of tokens) {
    const opening = text.slice(token.start, token.start + 4);
    const startsDoc = depth === 0 && token.kind === "comment" && DOC.test(opening);
    const isContinuation =
      startsDoc && docIndex !== undefined && merged[docIndex]?.text[2] === opening[2];
    if (isContinuation) merged.length = (docIndex ?? 0) + 1;
    const last = depth > 0 || isContinuation ? merged.pop() : undefined;
    merged.push(last ? { ...last, text: text.slice(last.start, getTokenEndOffset(token)) } : token);
    if (token.kind === "comment") depth += token.nesting;
    if (startsDoc) docIndex = merged.length - 1;
    else if (!isTrivia(token)) docIndex = undefined;
  }
  return merged;
}

const isDoc = ({ kind, text }: Token): boolean => kind === "comment" && DOC.test(text);

function findDocComments(tokens: Token[], text: string): DocComment[] {
  const tokenList = new TokenList(tokens);
  const items = findRustItems(tokenList);
  let next = 0;
  const docComments = mergeCommentTokens(tokens, text).flatMap((token): DocComment[] => {
    if (!isTrivia(token)) next++;
    const doctests = isDoc(token) ? extractCommentDoctests(token.text) : "";
    if (!doctests) return [];
    const item = findEnclosingItem(items, token.text[2] === "!" ? tokenList.getParent(next) : next);
    return [
      {
        key: item ? getItemKey(tokenList, item) : "",
        name: item?.name ?? "",
        start: token.start,
        end: getTokenEndOffset(token),
        doctests,
      },
    ];
  });
  return disambiguateDocKeys(docComments);
}

export const rustTriviaRules: TriviaRules = {
  extractDoctests: extractRustDoctests,
  findDocComments,
  extractTokens(tokens, text) {
    const reason = READS_DOCS.test(text) ? "read-docs" : "doctest";
    const normalized = mergeCommentTokens(tokens, text).map((token): MarkedToken => {
      const significantText =
        isDoc(token) && (reason === "doctest" ? extractCommentDoctests(token.text) : token.text);
      return significantText
        ? { ...token, kind: "text", text: `${token.text[2]}${significantText}`, nesting: 0, reason }
        : token;
    });
    return extractSignificantTokens(normalized, text, {
      isDirective: () => false,
      normalizeToken: createRustTokenNormalizer(),
    });
  },
};
