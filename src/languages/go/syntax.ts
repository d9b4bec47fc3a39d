// Lexer rules for Go.

import type { Syntax } from "../../syntax/lexer.ts";
import {
  CLOSER_RULE,
  createNumberRule,
  createWordRule,
  OPENER_RULE,
  OPERATOR_FAST_PATH,
  SPACE_RULE,
} from "../../syntax/lexer-rules.ts";

export const GO_SYNTAX: Syntax = {
  modes: {
    code: [
      SPACE_RULE,
      createWordRule(/[A-Za-z_]/, /[\p{L}_][\p{L}\p{Nd}_]*/uy),
      OPENER_RULE,
      CLOSER_RULE,
      // The output comment of an Example function is its assertion, so it is not trivia.
      {
        kind: "text",
        firstCharacters: /\//,
        pattern:
          /\/\/[ \t]*(?:unordered )?output:.*(?:\r?\n[ \t]*\/\/.*)*|\/\*\s*(?:unordered )?output:[\s\S]*?(?:\*\/|$)/iy,
      },
      { kind: "comment", firstCharacters: /\//, pattern: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y },
      {
        kind: "string",
        firstCharacters: /["'`]/,
        pattern: /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`]*`?/y,
      },
      createNumberRule(/\.?\d(?:[ep][+-]|[\w.])*/iy),
      {
        kind: "operator",
        fastPath: { ...OPERATOR_FAST_PATH, first: /[-+*&|=!.,;:>]/ },
        pattern: /\.\.\.|<-|\+\+|--|&&|\|\||(?:<<|>>|&\^|[-+*/%&|^<>=!:])=?|[.,;~]/y,
      },
    ],
  },
};
