import { expect, test } from "bun:test";
import { getJavaScriptSyntax } from "../../src/languages/javascript/syntax.ts";
import { readCodeFile } from "../../src/languages/read.ts";
import { type TokenKind, tokenize } from "../../src/syntax/lexer.ts";

const tokenizeJsx = (text: string) => tokenize(text, getJavaScriptSyntax(true));

test.each<[string, TokenKind, string[]]>([
  ["a / b / c", "regex", []],
  ["f(a) / 2 / 3; a[0] / 1 / 2; a++ / 1 / 2; a! / 1 / 2; a.return / 1 / 2", "regex", []],
  ["x = /[/]'/g; return /b/; if (a) /c/.test(d); !/e/", "regex", ["/[/]'/g", "/b/", "/c/", "/e/"]],
  ["`a${`b${{ c: 1 }.c}`}d`", "text", ["a", "b", "d"]],
  ["`a\\${b}` + 'c\\'' + \"// d\"", "string", ["`a\\${b}`", "'c\\''", '"// d"']],
  ["x = <a b='>' c={1 > 2}>it's <B<T> /> // {d}</a>; 'e'", "text", ["it's ", " // "]],
  ["f = <T,>(a: T) => a < b; let g: <T>(a: T) => T; 'c'", "string", ["'c'"]],
  [
    "\uFEFF#!/usr/bin/env bun\r\na /* b */ // c\r\n",
    "comment",
    ["#!/usr/bin/env bun", "/* b */", "// c"],
  ],
  ["'open\nnext", "word", ["next"]],
  ["1_000n 0xFF .5 1e-3 a?.5:1", "number", ["1_000n", "0xFF", ".5", "1e-3", ".5", "1"]],
])("%j has these %s tokens", (text, kind, expected) => {
  expect(tokenizeJsx(text).flatMap((token) => (token.kind === kind ? token.text : []))).toEqual(
    expected,
  );
});

test("random input is tokenized losslessly, has correct line numbers and can be read", () => {
  const fragments = [
    ..."`'\"/\\<>{}()[]*$=.,;:!?#\n\r a1é😀\uD800",
    ..."${ /* // => </ /> test( it.each( describe( expect( assert( ).toBe( .should. mock( import require( from".split(
      " ",
    ),
    ...[
      "const a = ",
      "return ",
      "function ",
      "if (false) ",
      "() => {",
      'test("a", () => {',
      "export ",
      "class ",
    ],
  ];
  let seed = 1;
  const nextInt = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (let round = 0; round < 3000; round++) {
    const text = Array.from(
      { length: nextInt(40) },
      () => fragments[nextInt(fragments.length)],
    ).join("");
    const tokens = tokenizeJsx(text);
    expect(tokens.map((token) => token.text).join("")).toBe(text);
    expect(tokens.map((token) => token.line)).toEqual(
      tokens.map(({ start }) => text.slice(0, start).split("\n").length),
    );
    const file = readCodeFile("a.tsx", text);
    expect(() => [
      file?.inspectTests([]),
      file?.getFrameworkUses(),
      file?.findStringsByKey(["a"]),
    ]).not.toThrow();
  }
});

test.each(["(/[", "`${", "/*", "'\\", "<a ", "<a>", "(", "\\u{", "`\\", "<a></"])(
  "%j repeated takes linear time",
  (fragment) => {
    const text = fragment.repeat(100_000);
    expect(tokenizeJsx(text).reduce((length, token) => length + token.text.length, 0)).toBe(
      text.length,
    );
  },
);
