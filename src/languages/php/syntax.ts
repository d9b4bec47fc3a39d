// Lexer rules for PHP. A file starts as inline HTML, and a bracket may stay open across inline
// HTML.

import type { Syntax } from "../../syntax/lexer.ts";
import {
  CLOSER_RULE,
  createNumberRule,
  createWordRule,
  OPENER_RULE,
  OPERATOR_FAST_PATH,
  SPACE_RULE,
} from "../../syntax/lexer-rules.ts";

export const PHP_SYNTAX: Syntax = {
  modes: {
    code: [
      { kind: "operator", pattern: /<\?=/y, switchTo: "php" },
      { kind: "space", pattern: /<\?(?:php)?(?=\s|$)/iy, switchTo: "php" },
      { kind: "text", pattern: /[^<]+|</y },
    ],
    php: [
      SPACE_RULE,
      createWordRule(/[A-Za-z_$#\\]/, /[$\\A-Za-z_\x80-\uffff][\w\\\x80-\uffff]*/y),
      { ...OPENER_RULE, firstCharacters: /[([{#]/, pattern: /[([{]|#\[/y, enter: "php" },
      CLOSER_RULE,
      { kind: "operator", pattern: /\?>/y, switchTo: "code" },
      {
        kind: "comment",
        pattern: /(?:\/\/|#)[^\r\n?]*(?:\?(?!>)[^\r\n?]*)*|\/\*[\s\S]*?(?:\*\/|$)/y,
      },
      { kind: "string", pattern: /'[^'\\]*(?:\\.[^'\\]*)*'?|`[^`\\]*(?:\\.[^`\\]*)*`?/sy },
      // A `{$…}` interpolation may contain quotes.
      {
        kind: "string",
        pattern: /"[^"\\{]*(?:(?:\\.|\{(?:\$(?:[^{}"\n]|"[^"\n]{0,80}"){1,200}\})?)[^"\\{]*)*"?/sy,
      },
      { kind: "string", pattern: /<<<[ \t]*(["']?)(\w+)\1(?=\r?\n)[\s\S]*?(?:\n[ \t]*\2\b|$)/y },
      createNumberRule(/\.?\d(?:[eE][+-]\d|\w|\.\d)*/y),
      {
        kind: "operator",
        fastPath: OPERATOR_FAST_PATH,
        pattern:
          /\.\.\.|\??->|=>|::|<=>|\+\+|--|&&|\|\||[=!]==|(?:\*\*|<<|>>|\?\?|[-+*/%&|^<>=!.])=?|[,;:?~@]/y,
      },
    ],
  },
};
