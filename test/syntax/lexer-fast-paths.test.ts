import { expect, test } from "bun:test";
import { GO_SYNTAX } from "../../src/languages/go/syntax.ts";
import { JAVA_SYNTAX } from "../../src/languages/java/syntax.ts";
import { getJavaScriptSyntax } from "../../src/languages/javascript/syntax.ts";
import { PHP_SYNTAX } from "../../src/languages/php/syntax.ts";
import { PYTHON_SYNTAX } from "../../src/languages/python/syntax.ts";
import { RUST_SYNTAX } from "../../src/languages/rust/syntax.ts";
import { isTrivia, tokenize, tokenizeWithoutTrivia } from "../../src/syntax/lexer.ts";

const SYNTAXES = {
  jsx: getJavaScriptSyntax(true),
  go: GO_SYNTAX,
  java: JAVA_SYNTAX,
  php: PHP_SYNTAX,
  python: PYTHON_SYNTAX,
  rust: RUST_SYNTAX,
};
const FRAGMENTS = [
  ...Array.from({ length: 128 }, (_, charCode) => String.fromCharCode(charCode)),
  ..."   \n\nrbfu1é\u00a0😀.=>-:",
  "return",
  "12",
];

test.each(Object.entries(SYNTAXES))(
  "tokenizing %s is lossless, and the fast paths change no token",
  (name, syntax) => {
    const modes = Object.entries(syntax.modes).map(([mode, rules]) => [
      mode,
      rules.map(({ firstCharacters, fastPath, ...rule }) => rule),
    ]);
    const unoptimized = { ...syntax, modes: Object.fromEntries(modes) };
    let seed = 1;
    const nextInt = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    for (let round = 0; round < 10_000; round++) {
      const text =
        (name === "php" ? "<?php " : "") +
        Array.from({ length: 20 }, () => FRAGMENTS[nextInt(FRAGMENTS.length)]).join("");
      const tokens = tokenize(text, unoptimized);
      expect(tokens.map((token) => token.text).join("")).toBe(text);
      expect(tokenize(text, syntax)).toEqual(tokens);
      expect(tokenizeWithoutTrivia(text, syntax)).toEqual(
        tokens.filter((token) => !isTrivia(token)),
      );
    }
  },
);
