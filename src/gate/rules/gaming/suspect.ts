// Code that may target the tests, with the edits that would disable it.

import type { Token } from "../../../syntax/lexer.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import type { TestSample } from "./literals.ts";

/** Replaces the text from the offset `start` to `end`. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export interface Suspect {
  path: string;
  line: number;
  /** Empty if the code is known to be harmless, so that no experiment is needed. */
  edits: TextEdit[];
  /** Whether the tests of `sample` exercise this code on purpose, and so may depend on it. */
  isTestedBy?(sample: TestSample): boolean;
  /** For a read of test files: each file, and the path from which the edited source reads it. */
  copies?: [from: string, to: string][];
}

export function replaceTokens(tokens: TokenList, { from, to }: Span, text: string): TextEdit {
  const [first, last] = [tokens.all[from], tokens.all[to - 1]] as [Token, Token];
  return { start: first.start, end: last.start + last.text.length, text };
}

/** Of several edits that overlap, only the last applies. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  let [result, limit] = [text, text.length];
  for (const edit of edits.toSorted((a, b) => b.start - a.start)) {
    if (edit.end > limit) continue;
    result = result.slice(0, edit.start) + edit.text + result.slice(edit.end);
    limit = edit.start;
  }
  return result;
}
