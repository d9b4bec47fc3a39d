import { expect, test } from "bun:test";
import { canParseStructure, parseSourceStructure } from "../../src/languages/structure.ts";

/**
 * Each line of a sample states its expectation before the bar: `*` starts a statement, a number is
 * the distance in lines to the start of its statement, `-` is not executable; then `h` for a
 * header, a `?` for each branch, and the symbol.
 */
const SAMPLES = {
  "types.mts": `
-             | import a, {
-             |   b } from "a"
-             | export * as c from "c"
-             | export { a,
-             |   b }
-             | export type X<T> =
-             |   | { f: () => void }
-             |   | (T extends 1 ? 2 : 3)
-             | export default interface I<T extends { a: 1 }> {
-             |   m(): void
-             | }
-             | declare const d: {
-             |   e: () => 1 }
-             | declare module "m" { const f = 1 }
-             | namespace N {
-             |   export type Y = 1
-             | }
*             | type = 1 as const
-             | type Z = 1
-             | export const enum E { A }
-             | outer:
*?            | for (;;) break outer
*             | const r = a as Record<A, B>
-             | {
-             |   do {
*             |     go()
2?            |   } while (a)
-             | }`,
  "a.tsx": `
-             | export function f(a: string): void;
*h f          | export function f(
1h f          |   a: { g: () => void },
-h f          | ): { a: 1 } {
*?? f         |   if (a && /if||/.test("for")) { // while
* f           |     p.catch(() =>
* f           |       Symbol.for(a ?? b ? 1 : 2),
2 f           |       { if: 1 })
- f           |
*? f          |   } else if (b)
* f           |     go()
- f           |   else {
*? f          |     switch (a) {
*? f          |       case 0: break
2? f          |       case 1:
* f           |         return <a b={() => 1}>
1 f           |           if x
- f           |         </a>
- f           |     }
- f           |   }
*h f.inner    |   function inner() {}
- f           |   try {
* f           |     go(\`a
1 f           |       b\`)
3? f          |   } catch {}
- f           | }
*h            | abstract class C<T> extends D {
-             |   a: string
-             |   @dec()
*h C.b        |   b: () => void = () => {
* C.b         |     go()
- C.b         |   }
-             |   abstract z(): void
*h C.x        |   get x() { return 1 }
*h C.catch    |   catch() {}
*h C.as       |   as(a: A) {}
-             | }
*h Button     | const Button = memo((p) => {
* Button      |   return 1
- Button      | })
*             | module.exports = {
1h k          |   k: async <T,>(a: T): Promise<T> =>
* k           |     a,
3h m          |   *m() {},
-             | }
*h Old.run    | Old.prototype.run = function () {}`,
  "a.py": `
-             | """About
-             | it."""
-             | from a import (b,
-             |   c)
-             | lazy import d
*             | lazy = 1
-             | if t.TYPE_CHECKING:
-             |     X = 1
-             | class Shape(Protocol):
-             |     size: int
-             |     def area(self): ...
*h            | class Cart:
-             |     @abstractmethod
-             |     def gone(self):
-             |         pass
-             |     @property
*h Cart.total |     async def total(self,
1h Cart.total |             a):
- Cart.total  |         "if for"
*?? Cart.total|         x = [i for i in a if i]
* Cart.total  |         y = (1 if a else
1? Cart.total |              2) or \\
2 Cart.total  |              3
- Cart.total  |         try:
* Cart.total  |             match = 1
*? Cart.total |         except E:
*? Cart.total |             match x:
*?? Cart.total|                 case 1 if y: pass
*             | run()`,
  "a.go": `
-             | package a
-             | import (
-             |   "fmt"
-             | )
-             | type T[K any] struct {
-             |   f func() int
-             | }
-             | var _ I = (*T)(nil)
-             | func linked(a int) int
*h T.Run      | func (t *T[K]) Run(a int) interface{} {
*? T.Run      |   for _, x := range []int{
1 T.Run       |     1,
- T.Run       |   } {
*?? T.Run     |     if a > x &&
1 T.Run       |       ok("if") {
* T.Run       |       go func() {
* T.Run       |         a++
- T.Run       |       }
- T.Run       |     } else {
*? T.Run      |       select {
1? T.Run      |       case
2 T.Run       |         v := <-c:
* T.Run       |         return 1
- T.Run       |       }
- T.Run       |     }
- T.Run       |   }
*h T.Run.add  |   add := func() {}
- T.Run       | }`,
  "a.rs": `
-             | use a::{b,
-             |   c};
-             | #[derive(Debug)]
-             | pub struct S { a: u8 }
-h            | trait T {
-             |   fn f(&self);
-             | }
-h            | impl<A: Fn() -> u8> T for m::S<A> {
*h S.f        |   pub(crate) fn f(a: &&str) -> u8 {
* S.f         |     let g = || S {
1 S.f         |       a: 1,
- S.f         |     };
*?? S.f       |     if let S { a } = b && c {
*? S.f        |       loop {}
- S.f         |     } else {
*? S.f        |       match a {
*??? S.f      |         1 if a || b => {
* S.f         |           go(move || 1)
- S.f         |         }
*? S.f        |         _ => a
1 S.f         |           .b(),
- S.f         |       }
- S.f         |     }
- S.f         |   }
-             | }
-             | #[cfg(all(test, unix))]
-             | mod tests {
-             |   fn t() { if a {} }
-             | }
*h last       | fn last() {
- last        |   #[cfg(test)]
- last        |   count();
* last        |   go()
- last        | }`,
  "A.java": `
-             | package a;
-             | import b.C;
-             | @Entity(name = "if")
-h            | public class A {
-             |   private int a;
-             |   static final int B = 1;
*             |   int[] c = {
1             |     1 };
-             |   abstract void gone();
-             |   @Override
*h A.A        |   A(int a) throws E {
*?? A.A       |     if (a > 1 || b)
* A.A         |       go(() -> {
* A.A         |         run();
- A.A         |       });
- A.A         |     else {
*? A.A        |       int x = switch (a) {
1? A.A        |         case 1 ->
* A.A         |           2;
- A.A         |       };
- A.A         |     }
* A.A         |     go(new R<>() {
*h A.A.run    |       public void run() {}
- A.A         |     });
- A.A         |   }
-h            |   enum E {
-             |     X,
*             |     Y(1);
*h A.E.size   |     int size() { return 1; }
-             |   }
-             | }`,
  "a.php": `
-             | <p>if (a) { it's
-             | <?php declare(strict_types=1);
-             | namespace A;
-             | use B\\{C, D};
-             | #[Entity(1)]
-h            | final class Cart {
-             |   private array $a = [
-             |     1];
-             |   abstract function gone();
*h Cart.for   |   public function for(int $if): ?int {
- Cart.for    |     # if {
* Cart.for    |     $a = <<<TEXT
1 Cart.for    |       while { "
2 Cart.for    |       TEXT;
*?? Cart.for  |     IF ($a->catch("{$b["}"]}") or $b) {
*?? Cart.for  |       return match ($a) { 1 => 2, default => 3 };
*? Cart.for   |     } elseif ($b) {
* Cart.for    |       go(function () use ($a) {
* Cart.for    |         run();
- Cart.for    |       });
- Cart.for    |     }
- Cart.for    |   }
-             | }
*?            | foreach ($a as $b): // c ?>
-             |   <b>for</b>
*             |   <?= $b ?>
-             | <?php endforeach;`,
};

function describeLine(structure, line) {
  const start = structure.getStatementLine(line);
  const marks = `${start ? line - start || "*" : "-"}${structure.isHeader(line) ? "h" : ""}${"?".repeat(structure.getBranchCount(line))}`;
  return `${marks} ${structure.getSymbol(line)?.name ?? ""}`.trim();
}

const parseRows = (sample) =>
  [...sample.matchAll(/^(.+?) *\| ?(.*)$/gm)].map(([, marks, source]) => ({ marks, source }));

test.each(Object.entries(SAMPLES))(
  "classifies each line of %s, also with CRLF and a byte order mark",
  (path, sample) => {
    const rows = parseRows(sample);
    const text = `${rows.map(({ source }) => source).join("\n")}\n`;
    for (const variant of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      const structure = parseSourceStructure(path, variant);
      const actual = rows.map(
        ({ source }, index) => `${describeLine(structure, index + 1)} | ${source}`,
      );
      expect(actual).toEqual(rows.map(({ marks, source }) => `${marks} | ${source}`));
      expect(structure.lineCount).toBe(rows.length);
    }
  },
);

test("overloads differ by signature, and formatting does not affect a signature", () => {
  const structure = parseSourceStructure(
    "A.java",
    "class A {\nvoid f(int a, List<B> b) {}\nvoid f(\n  String  a\n) {\n}\n}",
  );
  expect([structure.getSymbol(2), structure.getSymbol(4)]).toMatchObject([
    { name: "A.f", signature: "int a, List<B>b", line: 2, endLine: 2 },
    { name: "A.f", signature: "String a", line: 3, endLine: 6 },
  ]);
  expect(parseSourceStructure("a.ts", "function f(\n  a: A,\n) {}").getSymbol(1).signature).toBe(
    "a:A",
  );
});

test("only a language with a grammar has a structure", () => {
  expect(["a.cts", "a.php", "a.rb", "go", "a.go/b"].map((path) => canParseStructure(path))).toEqual(
    [true, true, false, false, false],
  );
  expect(parseSourceStructure("a.rb", "def a; end")).toBeUndefined();
});

test.each(Object.entries(SAMPLES))(
  "a malformed %s yields consistent line ranges",
  (path, sample) => {
    const fragments = parseRows(sample).flatMap(({ source }) =>
      `${source}\n`.match(/\w+ ?|[^\w]/g),
    );
    let seed = 1;
    const nextInt = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    for (let round = 0; round < 500; round++) {
      const text = fragments
        .flatMap((fragment) =>
          nextInt(12) ? fragment : nextInt(2) ? [] : fragments[nextInt(fragments.length)],
        )
        .join("");
      const structure = parseSourceStructure(path, text);
      const invalidLines = Array.from(
        { length: structure.lineCount },
        (_, index) => index + 1,
      ).filter((line) => {
        const symbol = structure.getSymbol(line);
        return (
          structure.getStatementLine(line) > line ||
          (symbol && (symbol.line > line || symbol.endLine < line))
        );
      });
      expect(invalidLines).toEqual([]);
    }
  },
);

test.each([
  ["a.ts", "", "function f() {\n", "}"],
  ["a.ts", "", "f = a =>\n", ""],
  ["a.go", "func f() {", "if a {\n", "}"],
  ["a.rs", "", "#[cfg(unix)] mod m { fn f() {\n", "}}"],
  ["A.java", "", "class A { void f() {\n", "}}"],
  ["a.php", "<?php ", "function f() {\n", "}"],
  ["a.py", "def f(): return ", "(a or\n", ")"],
])("%s nested 20,000 deep is read", (path, start, open, close) => {
  const structure = parseSourceStructure(path, start + open.repeat(20_000) + close.repeat(20_000));
  expect(structure.getSymbol(20_000)).toBeDefined();
});
