// The lexer rules for JavaScript and TypeScript.

import type { LexerContext, LexerRule, Syntax, Token } from "../../syntax/lexer.ts";
import {
  CLOSER_RULE,
  createNumberRule,
  createWordRule,
  OPENER_RULE,
  OPERATOR_FAST_PATH,
  SPACE_RULE,
} from "../../syntax/lexer-rules.ts";

const BEFORE_OPERAND = new Set(
  "return typeof instanceof in of new delete void throw case default do else yield await".split(
    " ",
  ),
);
const syntaxes = new Map<boolean, Syntax>();

export const getJavaScriptSyntax = (jsx: boolean): Syntax =>
  syntaxes.getOrInsertComputed(jsx, () => ({ modes: createModes(jsx), canOperandFollow }));

function createModes(jsx: boolean): Syntax["modes"] {
  const comment: LexerRule = {
    kind: "comment",
    firstCharacters: /[/#]/,
    pattern: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|#!.*/y,
  };
  const brace: LexerRule = { kind: "operator", pattern: /\{/y, enter: "code" };
  const typeArguments: LexerRule = { kind: "operator", pattern: /</y, enter: "typeArguments" };
  const element: LexerRule = {
    kind: "operator",
    // Type parameters are not a JSX element: `<T,>`, `<T extends U>`, `<T>(value: T)`.
    firstCharacters: /</,
    pattern:
      /<(?=[A-Za-z_$>]|[^\s\0-\x7f])(?!const\s|\w+\s*(?:[,=]|extends\s)|[A-Z]\w*>\(\s*(?:\w+\??:|\)\s*(?:=>|:)|\.\.\.\w))/y,
    operandOnly: true,
    enter: "tag",
  };
  return {
    code: [
      SPACE_RULE,
      createWordRule(
        /[A-Za-z_$#\\]/,
        /#?(?:[A-Za-z_$]|[^\s\0-\x7f]|\\u\{\w+\}|\\u)[\w$]*(?:(?:[^\s\0-\x7f]|\\u\{\w+\}|\\u)[\w$]*)*/y,
      ),
      OPENER_RULE,
      CLOSER_RULE,
      comment,
      {
        kind: "string",
        firstCharacters: /["']/,
        pattern:
          /"[^"\\\r\n]*(?:\\(?:\r\n|.)[^"\\\r\n]*)*"?|'[^'\\\r\n]*(?:\\(?:\r\n|.)[^'\\\r\n]*)*'?/sy,
      },
      createNumberRule(/0[box][\da-f_]+n?|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?[\d_]+)?n?/iy),
      {
        kind: "string",
        firstCharacters: /`/,
        pattern: /`[^`\\$]*(?:(?:\\.|\$(?!\{))[^`\\$]*)*`/sy,
      },
      { kind: "operator", firstCharacters: /`/, pattern: /`/y, enter: "template" },
      {
        kind: "regex",
        firstCharacters: /\//,
        pattern: /\/(?:[^/\\[\r\n]+|\\.|\[(?:[^\]\\\r\n]+|\\.)*\]?)*(?:\/\w*)?/y,
        operandOnly: true,
      },
      ...(jsx ? [element] : []),
      {
        kind: "operator",
        fastPath: OPERATOR_FAST_PATH,
        pattern:
          /\.\.\.|=>|\?\.(?!\d)|\+\+|--|[=!]==|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^<>=!])=?|[.,;:?~@]/y,
      },
    ],
    template: [
      { kind: "operator", pattern: /`/y, leave: true },
      { kind: "operator", pattern: /\$\{/y, enter: "code" },
      { kind: "text", pattern: /(?:[^`\\$]+|\\.|\$(?!\{))+/sy },
    ],
    tag: [
      SPACE_RULE,
      comment,
      brace,
      typeArguments,
      { kind: "word", pattern: /[\w$][\w$-]*/y },
      { kind: "string", pattern: /"[^"]*"?|'[^']*'?/y },
      { kind: "operator", pattern: /\/>/y, leave: true },
      { kind: "operator", pattern: />/y, switchTo: "children" },
      { kind: "operator", pattern: /[=.:]/y },
    ],
    typeArguments: [
      SPACE_RULE,
      typeArguments,
      { kind: "operator", pattern: />/y, leave: true },
      { kind: "other", pattern: /=>|[\w$]+/y },
    ],
    children: [
      brace,
      { kind: "operator", pattern: /<\/[^<>]*>?/y, leave: true },
      { kind: "operator", pattern: /</y, enter: "tag" },
      { kind: "text", pattern: /[^<{]+/y },
    ],
  };
}

function canOperandFollow(
  { kind, text, line, nesting }: Token,
  { previous, beforeOpener, expectsOperand }: LexerContext,
): boolean {
  if (kind === "word")
    return BEFORE_OPERAND.has(text) && previous?.text !== "." && previous?.text !== "?.";
  if (kind !== "operator") return false;
  if (text === ")")
    return (
      beforeOpener?.text === "if" || beforeOpener?.text === "while" || beforeOpener?.text === "for"
    );
  if (nesting === -1) return text === "}";
  // Distinguishes TypeScript's `a! / b` from `!/b/.test(a)`.
  if (text === "!") return expectsOperand || previous?.line !== line;
  return text !== "++" && text !== "--";
}
