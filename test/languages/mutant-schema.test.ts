// Which code a mutant's switch copies. Mutants without a switch get a build of their own.
import { expect, test } from "bun:test";
import { SchemaWriter } from "../../src/languages/mutant-schema.ts";
import { generateMutations } from "../../src/languages/mutations.ts";

function getCopiedCode(file, text, original) {
  const mutation = generateMutations(file, text).mutations.find(
    (other) => other.original === original,
  );
  const site = SchemaWriter.open(file, text).findSite(mutation);
  return site && text.slice(site.start, site.end);
}

const inGo = (body) => `package a\nfunc f() (n int, err error) {\n${body}\n}\n`;
const inJava = (members) => `class A { ${members} }`;

test.each([
  ["an initializer, not its declaration", "a.js", "const a = b + 7;", "b + 7"],
  ["an arrow's body, so that it keeps its name", "a.js", "const f = () => b + 7;", "b + 7"],
  ["one literal of a table", "a.js", "use({ a: [7, 8] });", "7"],
  ["a loop's condition", "a.js", "while (a < 7) a++;", "a < 7"],
  [
    "a statement with its clauses",
    "a.py",
    "if a > 7:\n    b()\nelse:\n    c()\nd()\n",
    "if a > 7:\n    b()\nelse:\n    c()",
  ],
  [
    "nothing that has a `global`",
    "a.py",
    "def f():\n    if a > 7:\n        global b\n        b = a\n",
    undefined,
  ],
  ["a declaration with its scope", "a.go", inGo("a := 7\nreturn a, nil"), "a := 7\nreturn a, nil"],
  [
    "nothing that would shadow a result",
    "a.go",
    inGo("a, err := g(7)\ndefer func() { use(err) }()\nreturn a, nil"),
    undefined,
  ],
  ["nothing in a constant", "a.go", "package a\nconst a = 7\n", undefined],
  ["a `let` with its scope", "a.rs", "fn f() -> i32 { g(); let a = 7; a }", "let a = 7; a"],
  [
    "a constant that no initializer can read early",
    "A.java",
    inJava("static final int B = 7;"),
    "7",
  ],
  [
    "no constant after an initializer",
    "A.java",
    inJava("static A a = new A(); static final int B = 7;"),
    undefined,
  ],
  [
    "a pattern variable's scope",
    "A.java",
    inJava("void f() { if (!(g(7) instanceof B b)) return; h(b); }"),
    "if (!(g(7) instanceof B b)) return; h(b);",
  ],
])("a switch copies %s", (_title, file, text, expected) => {
  expect(getCopiedCode(file, text, "7")).toBe(expected);
});
