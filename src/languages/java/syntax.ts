// Lexer rules for Java.

import type { Syntax } from "../../syntax/lexer.ts";
import {
  CLOSER_RULE,
  createNumberRule,
  createWordRule,
  OPENER_RULE,
  OPERATOR_FAST_PATH,
  SPACE_RULE,
} from "../../syntax/lexer-rules.ts";

export const JAVA_SYNTAX: Syntax = {
  modes: {
    code: [
      SPACE_RULE,
      createWordRule(/[A-Za-z_$]/, /[\p{L}_$][\p{L}\p{N}\p{M}_$]*/uy),
      OPENER_RULE,
      CLOSER_RULE,
      { kind: "comment", pattern: /\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)/y },
      { kind: "string", pattern: /"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?/sy },
      {
        kind: "string",
        pattern: /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?|'[^'\\\r\n]*(?:\\.[^'\\\r\n]*)*'?/y,
      },
      createNumberRule(/\.?\d(?:[ep][+-]|[\w.])*/iy),
      // `>` is always a single token, because `>>` may close two type argument lists.
      {
        kind: "operator",
        fastPath: OPERATOR_FAST_PATH,
        pattern: /\.\.\.|->|::|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=?|[.,;:?~@]/y,
      },
    ],
  },
};
