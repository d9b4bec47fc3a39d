// The lexer rules and fast paths that most languages share.

import type { LexerFastPath, LexerRule } from "./lexer.ts";

const WORD_FAST_PATH: LexerFastPath = { first: /[A-Za-z_]/, rest: /\w/, unless: /["'#$\\]/ };
export const OPERATOR_FAST_PATH: LexerFastPath = {
  first: /[-+*&|=!.,;:?>]/,
  unless: /[-+*&|^=.:?<>\d]/,
};

export const SPACE_RULE: LexerRule = {
  kind: "space",
  firstCharacters: /\s/,
  fastPath: { first: /\s/, rest: /\s/ },
  pattern: /\s+/y,
};

export const OPENER_RULE: LexerRule = {
  kind: "operator",
  firstCharacters: /[([{]/,
  fastPath: { first: /[([{]/ },
  pattern: /[([{]/y,
  enter: "code",
};

export const CLOSER_RULE: LexerRule = {
  kind: "operator",
  firstCharacters: /[)\]}]/,
  fastPath: { first: /[)\]}]/ },
  pattern: /[)\]}]/y,
  leave: true,
};

export const createWordRule = (firstCharacters: RegExp, pattern: RegExp): LexerRule => ({
  kind: "word",
  firstCharacters,
  fastPath: WORD_FAST_PATH,
  pattern,
});

export const createNumberRule = (pattern: RegExp): LexerRule => ({
  kind: "number",
  firstCharacters: /[\d.]/,
  pattern,
});
