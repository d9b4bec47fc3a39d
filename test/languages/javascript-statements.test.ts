import { expect, test } from "bun:test";
import { generateMutations } from "../../src/languages/mutations.ts";
import { parseSourceStructure } from "../../src/languages/structure.ts";

test.each([
  "@Dec<Foo>()",
  "export @ns.Dec<Foo, Bar<Baz>>(1)",
  "declare const\n  onExit: (code: number) => void,\n  load: () => void;",
  "export = function parse(text: string): Tree;",
  'export type * from "./types";',
  "export as namespace Library;",
  'import legacy = require("legacy");',
  "declare global { interface Window { limit: 1 } }",
])("%j has no mutant and no executable line", (prefix) => {
  const text = `${prefix}\nclass Cart {}\n`;
  expect(generateMutations("a.ts", text).mutations).toEqual([]);
  const structure = parseSourceStructure("a.ts", text);
  const statementLines = prefix
    .split("\n")
    .map((_, index) => structure.getStatementLine(index + 1));
  expect(statementLines.filter(Boolean)).toEqual([]);
});

test("a decorator with type arguments does not hide the mutants of its member", () => {
  const text = "class Cart {\n  @Dec<Foo>()\n  total = a + b;\n}\n";
  const { mutations } = generateMutations("a.ts", text);
  expect(mutations.map(({ original, replacement }) => [original, replacement])).toEqual([
    ["+", "-"],
  ]);
});
