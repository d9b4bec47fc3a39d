// Lexer rules for Rust.

import type { LexerRule, Syntax } from "../../syntax/lexer.ts";
import { tokenizeWithoutTrivia } from "../../syntax/lexer.ts";
import {
  CLOSER_RULE,
  createNumberRule,
  createWordRule,
  OPENER_RULE,
  OPERATOR_FAST_PATH,
  SPACE_RULE,
} from "../../syntax/lexer-rules.ts";
import { TokenList } from "../../syntax/token-list.ts";

const BLOCK_COMMENT_START: LexerRule = { kind: "comment", pattern: /\/\*/y, enter: "comment" };

export const RUST_SYNTAX: Syntax = {
  modes: {
    code: [
      SPACE_RULE,
      { kind: "string", pattern: /[bc]?r(#*)"[\s\S]*?(?:"\1|$)|[bc]?"[^"\\]*(?:\\.[^"\\]*)*"?/sy },
      { kind: "string", pattern: /b?'(?:[^'\\\n]|\\(?:u\{\w*\}|x\w\w|.))'/uy },
      // A lifetime or a label.
      { kind: "other", pattern: /'[\p{L}_][\p{L}\p{N}_]*/uy },
      createWordRule(/[A-Za-z_$]/, /(?:r#|\$)?[\p{L}_][\p{L}\p{M}\p{N}_]*/uy),
      OPENER_RULE,
      CLOSER_RULE,
      { kind: "comment", pattern: /\/\/.*/y },
      BLOCK_COMMENT_START,
      createNumberRule(/\d\w*(?:\.\d\w*)?/y),
      {
        kind: "operator",
        fastPath: OPERATOR_FAST_PATH,
        pattern: /::|[-=]>|\.\.[.=]?|[=!]=|&&|\|\||[-+*/%^&|<>=!.,;:#?@$~]/y,
      },
    ],
    // Block comments nest.
    comment: [
      BLOCK_COMMENT_START,
      { kind: "comment", pattern: /\*\//y, leave: true },
      { kind: "comment", pattern: /[^*/]+|[*/]/y },
    ],
  },
};

export const tokenizeRust = (text: string): TokenList =>
  new TokenList(tokenizeWithoutTrivia(text, RUST_SYNTAX));
