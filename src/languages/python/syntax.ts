// Lexer rules for Python. Outside brackets, the line break and indentation before a statement form
// one token.

import type { LexerRule, Syntax } from "../../syntax/lexer.ts";
import {
  CLOSER_RULE,
  createNumberRule,
  createWordRule,
  OPENER_RULE,
  OPERATOR_FAST_PATH,
  SPACE_RULE,
} from "../../syntax/lexer-rules.ts";

const PREFIX = "(?:[rR][bBfFtT]?|[bBfFtT][rR]?|[uU])?";

const INTERPOLATED_PREFIX = "(?:[rR][fFtT]|[fFtT][rR]?)";

/**
 * Matches an f-string field that contains simple strings with the outer quote, as in
 * `f"{row["name"]}"`.
 */
function createFieldPattern(quote: string): string {
  const plain = String.raw`[^{}"'\\\n]*`;
  return String.raw`\{${plain}(?:${quote}${plain}${quote}${plain})+\}`;
}

const createStringRules = (quote: string): LexerRule[] =>
  [
    String.raw`${PREFIX}${quote}{3}(?:[^${quote}\\]+|\\[^]?|${quote}(?!${quote}{2}))*(?:${quote}{3})?`,
    String.raw`${INTERPOLATED_PREFIX}${quote}(?:[^${quote}\\\n{]+|\\\r?[^{]?|\{\{|${createFieldPattern(quote)}|\{)*${quote}?`,
    String.raw`${PREFIX}${quote}(?:[^${quote}\\\n]+|\\\r?[^]?)*${quote}?`,
  ].map((pattern) => ({
    kind: "string",
    firstCharacters: /["'A-Za-z]/,
    pattern: new RegExp(pattern, "y"),
  }));

const COMMON_RULES: LexerRule[] = [
  { kind: "comment", firstCharacters: /#/, pattern: /#[^\r\n]*/y },
  ...createStringRules('"'),
  ...createStringRules("'"),
  createWordRule(/[A-Za-z_]/, /[\p{L}_][\p{L}\p{N}\p{M}_]*/uy),
  createNumberRule(/\.?\d(?:[eE][+-]\d|[\w.])*/y),
  { ...OPENER_RULE, enter: "bracketed" },
  {
    kind: "operator",
    fastPath: { ...OPERATOR_FAST_PATH, first: /[-+*&|=!.,;:>]/ },
    pattern: /->|(?:\*\*|\/\/|<<|>>|[-+*/%@&|^<>=!:])=?|[~.,;]/y,
  },
];

export const PYTHON_SYNTAX: Syntax = {
  modes: {
    code: [
      {
        kind: "space",
        firstCharacters: /[\s\\]/,
        fastPath: { first: / /, rest: /[^\S\n]/ },
        pattern: /[^\S\n]+|\\\r?\n|\n[ \t\f]*(?=[#\r\n]|$)/y,
      },
      { kind: "operator", pattern: /\n[ \t\f]*/y },
      ...COMMON_RULES,
    ],
    bracketed: [
      { ...SPACE_RULE, firstCharacters: /[\s\\]/, pattern: /\s+|\\\r?\n/y },
      CLOSER_RULE,
      ...COMMON_RULES,
    ],
  },
};
