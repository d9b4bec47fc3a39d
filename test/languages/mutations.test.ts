import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { GO_SYNTAX } from "../../src/languages/go/syntax.ts";
import { JAVA_SYNTAX } from "../../src/languages/java/syntax.ts";
import { getJavaScriptSyntax } from "../../src/languages/javascript/syntax.ts";
import { canMutate, generateMutations } from "../../src/languages/mutations.ts";
import { PYTHON_SYNTAX } from "../../src/languages/python/syntax.ts";
import { RUST_SYNTAX } from "../../src/languages/rust/syntax.ts";
import { tokenize } from "../../src/syntax/lexer.ts";

const getMutations = (extension, text) => generateMutations(`a.${extension}`, text).mutations;
const applyMutation = (text, { start, end, replacement }) =>
  text.slice(0, start) + replacement + text.slice(end);
const getMutatedTexts = (extension, text, operators = /./) =>
  getMutations(extension, text).flatMap((mutation) =>
    operators.test(mutation.operator) ? [applyMutation(text, mutation)] : [],
  );
const describeMutations = (extension, text, operators = /./) =>
  getMutations(extension, text).flatMap(({ original, replacement, operator }) =>
    operators.test(operator) ? [`${original} → ${replacement}`] : [],
  );
/** Returns `text` with "§" at each probe offset. */
const markProbes = (extension, text) =>
  [...new Set(getMutations(extension, text).flatMap(({ probeOffset }) => probeOffset ?? []))]
    .sort((a, b) => b - a)
    .reduce((marked, offset) => `${marked.slice(0, offset)}§${marked.slice(offset)}`, text);
const expectProbes = (extension, marked) =>
  expect(markProbes(extension, marked.replaceAll("§", ""))).toBe(marked);
const OPERATOR_KINDS = /comparison|boundary|logic|arithmetic/;
const wrapInGo = (body) => `package a\nfunc f() {\n${body}\n}`;
const wrapInRust = (body) => `fn f() { ${body} }`;
const wrapInJava = (body) => `class A { void f() { ${body} } }`;

test("canMutate accepts only the supported extensions", () => {
  const supported = ["a.js", "a.mjs", "a.cts", "a.tsx", "a.jsx", "a.py", "a.go", "a.rs", "A.java"];
  expect(
    [...supported, "a.d.ts", "a.d.mts", "a.php", "a.json", "go", "a.constructor"].filter((path) =>
      canMutate(path),
    ),
  ).toEqual(supported);
  expect(generateMutations("a.md", "a < b")).toEqual({ mutations: [], exclusions: [] });
});

describe("JavaScript and TypeScript", () => {
  test.each([
    ["a<b", ["a<=b", "a>=b"]],
    ["a >= b", ["a > b", "a < b"]],
    [
      "f(a < b, c > d)",
      ["f(a <= b, c > d)", "f(a >= b, c > d)", "f(a < b, c >= d)", "f(a < b, c <= d)"],
    ],
    ["a === b", ["a !== b"]],
    ["a+-b", ["a- -b", "a+ +b"]],
    ["a*/* c */b", ["a/ /* c */b"]],
    ["a / b / /[/+]/.c", ["a * b / /[/+]/.c", "a / b * /[/+]/.c"]],
    ["`+${`-${a + b}`}`", ["`+${`-${a - b}`}`"]],
    ["a + 'px' + b", []],
    ["a = b && c && d", ["a = (b || c) && d", "a = b && c || d"]],
    ["a = b || c || d", ["a = (b || c) && d", "a = b && c || d"]],
    [
      "a = b ?? c ?? d ?? e",
      ["a = (b ?? c ?? d) && e", "a = ((b ?? c) && d) ?? e", "a = (b && c) ?? d ?? e"],
    ],
    ["a = (b || c) ?? d", ["a = (b && c) ?? d", "a = (b || c) && d"]],
    ["a()\nb && c && d", ["a()\nb && c || d"]],
  ])("operators in %j", (text, expected) =>
    expect(getMutatedTexts("ts", text, OPERATOR_KINDS)).toEqual(expected),
  );

  test.each([
    "type A<T = true> = T extends 1 ? 'a' : -1",
    "interface A { a: true; b(c: 'd'): 1 }",
    "let a: Map<string, Array<true>>, b: (c: 1) => false",
    "const a = f<true, 'b'>(c) as 'd' | 2",
    "const a = <true>b!",
    "function* f<T extends 'a'>(b?: 1): Generator<true> {}",
    "abstract class A<T = 1> extends B<true> { a?: 'b'; abstract c(): 2; 'd'() {} }",
    "declare const a = 1; enum B { C = 1 }",
    "import a, * as b from 'c' with { type: 'json' }\nexport * from 'd'\nexport { e } from 'f'",
    "const a = require('b'), c = await import('d'), e = { 'f': g['h'] }",
    "'use strict'; function f() { 'use server' }",
    "@Route('a', 1) class A { @Size(2) b; c(@Param('d') e) {} }",
    "console.log(a + 1); this.logger.warn('b'); if (c > 1) { log.debug('d') }",
    "// a < b\n/* true */ throw new TypeError('a' + b + `${c + 1}`)",
  ])("no mutants in %j", (text) => expect(describeMutations("ts", text)).toEqual([]));

  test("conditions, literals, values and statements", () => {
    expect(
      describeMutations(
        "js",
        "if (a) b(''); while (c) d = !e; function f() { return Math.log(2) }",
      ),
    ).toEqual([
      ...[
        "a → true",
        "a → false",
        "a → !(a)",
        "b(''); → {}",
        "'' → 'rgr'",
        "c → false",
        "d = !e; → {}",
        "! → ",
      ],
      ...["Math.log(2) → undefined", "2 → 3"],
    ]);
    expect(
      describeMutations("js", "const a = b == c ? 'd' : true", /condition|literal|negation/),
    ).toEqual([...["b == c → true", "b == c → false", "'d' → ''", "true → false"]]);
    expect(getMutatedTexts("js", "()=>{return!a}", /negation/)).toEqual(["()=>{return a}"]);
  });

  test("JSX text is not mutated, and embedded expressions are", () => {
    const text = `const a = <p id="b">1 + 2 && it's true {c > d && <i e={true} />}</p>`;
    expect(describeMutations("tsx", text)).toEqual(["> → >=", "> → <=", "&& → ||", "true → false"]);
  });

  test("a probe is inserted only where a statement is allowed", () => {
    expectProbes(
      "js",
      "'use strict'\n§if (a) b()\nelse if (c) d()\n§do e(); while (f)\n§g: for (;i;) { §h() }",
    );
    expectProbes(
      "js",
      "§if (a) try { §b() } catch { §c() } else d()\n§switch (e + 1) { case 1: §f(); default: §g() }",
    );
    expectProbes("js", "export function f(a = 1) { §return a }");
  });
});

describe("Python", () => {
  test.each([
    ["a = b<c", ["< → <=", "< → >="]],
    ["a = b is not c or d not in e", ["is not → is", "or → and", "not in → in"]],
    ["a = [b for b in c if b in d]", ["b in d → True", "b in d → False", "in → not in"]],
    [
      "def f(a: Literal[1], /, *b, c: int = 2, **d) -> 'E':\n  'Doc'\n  return g(*b, **d)",
      ["2 → 3", "g(*b, **d) → None"],
    ],
    ["a = f'{b + 1}' 'c'", ["f'{b + 1}' 'c' → f''"]],
    ['a = f"{", ".join(b)} {c["d"]}"', ['f"{", ".join(b)} {c["d"]}" → f""']],
    ['a = f"{f"{b["c"]}"}"', []],
    ["a = '%s' % b", ["'%s' → ''"]],
    ["self.a = b; c += d", ["self.a = b → pass", "c += d → pass", "+= → -="]],
    ["f(\n a)", ["f(\n a) → (None\n)"]],
    ["from a import *\n__all__ = ['b']\n@c(1)\nclass D(E, f=True):\n  g: 'H'", []],
    ["if TYPE_CHECKING:\n  a = 1\nif b > 1:\n  logger.info('c')\nraise ValueError('d')", []],
    ["match a:\n  case -1 | 'b':\n    pass", []],
  ])("%j", (text, expected) => expect(describeMutations("py", text)).toEqual(expected));

  test("a lazy import is not mutated", () =>
    expect(getMutations("py", "lazy from a import (b, c)\n")).toEqual([]));

  test("a probe is inserted only at the start of a line that a statement may precede", () => {
    expectProbes(
      "py",
      "§@a\ndef f(b=1):\n  'Doc'\n  §if b: c(); d()\n  elif e:\n    §g()\n  else: h()",
    );
    expectProbes("py", "§match a:\n  case 1 if b:\n    §c()");
  });
});

describe("Go", () => {
  test.each([
    ["a := <-b; c := a<d", ["< → <=", "< → >="]],
    ["var a string; b := a + c; d := e + f.String(); g := len(a) + h", ["+ → -"]],
    ["var a *T; b := map[K][]*T{}; c := [2]*T{}; d := *a * e[i] * g", ["* → /", "* → /"]],
    ["if a := f(); a {\n}", ["a → true || (a)", "a → false && (a)", "a → !(a)"]],
    ["for range a {\nb(c)\n}", ["b(c) → if false { b(c) }"]],
    [
      "a := func() (int, T, error) { return g() }",
      ["return g() → if true { return 0, *new(T), nil }; return g()"],
    ],
    ['a := make([]T, n, 8); log.Printf("b"); panic("c"); type D struct { E int `f` }', []],
    ["switch a {\ncase 1, 2:\n}", []],
  ])("%j", (body, expected) => expect(describeMutations("go", wrapInGo(body))).toEqual(expected));

  test("probes", () =>
    expectProbes(
      "go",
      wrapInGo("§if a {\n§b()\n} else if c {\n}\n§L:\nfor d {\n§switch {\ncase e > g:\n§h()\n}\n}"),
    ));
});

describe("Rust", () => {
  test.each([
    ["let a: Vec<&'b T> = c::<Vec<T>>(d<=e);", ["<= → <", "<= → >"]],
    ["let a = f(|| b, |c| *c || d);", ["|| → &&"]],
    ["let a = b + &c; let d = e.to_string() + g; let h = i >> j.0;", []],
    ["if let Some(1) = a && b {}", []],
    ["let a = b as usize <= c;", []],
    ["match a { 1 => b, _ => c + d }", ["+ → -"]],
    ["a += b;", ["a += b; → if false { a += b; }", "+= → -="]],
    ['debug!("a"); let b = Vec::with_capacity(1); let c = d.expect("e"); let g = [h; 2];', []],
    ["fn g() -> Option<T> { let a = || { return b }; c }", ["c → None"]],
  ])("%j", (body, expected) => expect(describeMutations("rs", wrapInRust(body))).toEqual(expected));

  test("inline tests are not mutated", () => {
    const text =
      '#[doc = "a"] const B: u8 = 255;\n#[test] fn c() { d(1); }\n#[cfg(test)] mod tests { fn e() { f(2); } }';
    expect(describeMutations("rs", text)).toEqual(["255 → 254"]);
  });

  test("probes", () =>
    expectProbes(
      "rs",
      "const fn a() -> u8 { 1 }\nfn b() { §#[allow(c)] let d = 1; §match d + 2 { _ => { §e(); } } }",
    ));
});

describe("Java", () => {
  test.each([
    [
      "Map<K, List<? extends V>> a = new HashMap<>(16); boolean b = c<d; int e = f >> g;",
      ["< → <=", "< → >="],
    ],
    ["String a = b; String c = a + d; int e = a.length() + g;", ["+ → -"]],
    ["while (a) b();", ["a → false && (a)", "b(); → {}"]],
    ['try { a(); } catch (IOException e) { LOG.error("b"); }', ["a(); → { if (false) a(); }"]],
    ['int a; a = b; if (c instanceof D d && e) throw new IllegalStateException("f");', []],
    ['@SuppressWarnings("a") class B { int c() { return d; } }', ["d → 0"]],
  ])("%j", (body, expected) =>
    expect(describeMutations("java", wrapInJava(body))).toEqual(expected),
  );

  test("probes", () =>
    expectProbes(
      "java",
      "class A { int a = 1; A() { super(1); §if (b) c(); else d(); §switch (e) { case 1 -> f(2); } } }",
    ));
});

describe("exclusions", () => {
  const readExclusions = (extension, text) => {
    const { mutations, exclusions } = generateMutations(`a.${extension}`, text);
    return { lines: [...new Set(mutations.map(({ line }) => line))], exclusions };
  };

  test.each([
    ["js", "//"],
    ["py", "#"],
  ])(
    "a comment excludes its own line, or the next if it is on a line by itself: %s",
    (extension, commentPrefix) => {
      expect(
        readExclusions(
          extension,
          `a = 1 ${commentPrefix} rgr-equivalent: same\nb = 2\n${commentPrefix} rgr-equivalent: cache\nc = 3\nd = 4`,
        ),
      ).toEqual({
        lines: [2, 5],
        exclusions: [
          { line: 1, excludedLine: 1, reason: "same" },
          { line: 3, excludedLine: 4, reason: "cache" },
        ],
      });
    },
  );

  test("a comment in markup", () => {
    const { exclusions } = readExclusions(
      "jsx",
      "<p>\n  {/* rgr-equivalent: same */}\n  {a + b}\n</p>",
    );
    expect(exclusions).toEqual([{ line: 2, excludedLine: 3, reason: "same" }]);
  });

  test.each([
    "a = 1 // rgr-equivalent:",
    "a = 1 /* rgr-equivalent: */",
    "a = '// rgr-equivalent: same'",
  ])("%j excludes nothing", (text) => {
    expect(readExclusions("js", text)).toEqual({ lines: [1], exclusions: [] });
  });
});

describe("generated programs", () => {
  /** Seeded programs: `E` stands for an expression and `S` for a statement. */
  const COMMON = ["E+E", "E - E", "E*E", "(E<E)", "(E >= E)", "f(E,\nE)", "(-E)", "a[E]"];
  const BRACES = [...COMMON, "(E&&E&&E)", "(E ||\nE)", "!E"];
  const LANGUAGES = [
    [
      "tsx",
      getJavaScriptSyntax(true),
      "function f() {\nS\nS\n}",
      [...BRACES, "(E ?? E ?? E)", "(E?E:E)", "`(${E}`", "(<p>({E}</p>)", "/[(]/"],
      ["if (E) S\nelse S", "return E", "g(E)", "x = E;"],
    ],
    [
      "py",
      PYTHON_SYNTAX,
      "def f():\n  S\n  S",
      [...COMMON, "(E and E)", "(not E)", "(E is\nnot E)", "(E if E else E)", "'''(\n'''"],
      ["if E: g(E)", "return E", "x.y = E"],
    ],
    ["go", GO_SYNTAX, wrapInGo("S\nS"), [...BRACES, "`(\n`"], ["if E {\nS\n}", "g(E)", "x = E"]],
    [
      "rs",
      RUST_SYNTAX,
      "fn f() -> bool { S\nE }",
      [...BRACES, 'r#"("\n"#'],
      ["if E {\nS\n}", "g(E);", "return E;"],
    ],
    [
      "java",
      JAVA_SYNTAX,
      wrapInJava("S\nS"),
      [...BRACES, "(E?E:E)"],
      ["if (E) S\nelse S", "g(E);", "return E;"],
    ],
  ];

  describe.each(LANGUAGES)("%s", (extension, syntax, template, expressions, statements) => {
    let seed = 7;
    const nextInt = (count) => {
      seed = (seed * 48271) % 2147483647;
      return seed % count;
    };
    const pickItem = (list) => list[nextInt(list.length)];
    const expandTemplate = (text, depth) =>
      text.replace(/[ES]/g, (placeholder) => {
        if (placeholder === "S")
          return expandTemplate(depth > 0 ? pickItem(statements) : statements.at(-1), depth - 1);
        return depth > 0
          ? expandTemplate(pickItem(expressions), depth - 1)
          : pickItem(["a", "1", "20", '")"', '""', "true"]);
      });
    const programs = Array.from({ length: 40 }, () => expandTemplate(template, 4));
    const getBracketImbalance = (text) =>
      tokenize(text, syntax).reduce(
        (sum, { nesting, kind }) => sum + nesting + (kind === "other" ? 100 : 0),
        0,
      );

    test("mutants differ, keep their lines and lex with balanced brackets", () => {
      const transpiler = new Bun.Transpiler({ loader: "tsx" });
      for (const text of programs) {
        const texts = getMutatedTexts(extension, text);
        expect(texts.length).toBeGreaterThan(0);
        expect(new Set([text, ...texts]).size).toBe(texts.length + 1);
        expect(
          texts.filter(
            (mutant) =>
              getBracketImbalance(mutant) !== 0 ||
              mutant.split("\n").length !== text.split("\n").length,
          ),
        ).toEqual([]);
        if (extension === "tsx") for (const mutant of texts) transpiler.scanImports(mutant);
      }
    });

    test("CRLF and a byte order mark change nothing", () => {
      const summarizeMutations = (text) =>
        getMutations(extension, text).map(({ line, replacement }) => [
          line,
          replacement.replaceAll("\r", ""),
        ]);
      for (const text of programs)
        expect(summarizeMutations(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(
          summarizeMutations(text),
        );
    });

    test("malformed code yields mutations with correct offsets", () => {
      for (const text of programs.flatMap((program) => Array(10).fill(program))) {
        const broken = text.slice(0, nextInt(text.length)) + text.slice(nextInt(text.length));
        for (const { start, end, original } of getMutations(extension, broken))
          expect(broken.slice(start, end)).toBe(original);
      }
    });
  });

  test("every mutant of the mutators themselves parses", () => {
    const directory = path.join(import.meta.dirname, "../../src");
    const transpiler = new Bun.Transpiler({ loader: "ts" });
    for (const file of [
      "syntax/mutation/collector.ts",
      "languages/javascript/type-syntax.ts",
      "languages/javascript/mutation/logical-operators.ts",
    ]) {
      const texts = getMutatedTexts("ts", fs.readFileSync(path.join(directory, file), "utf8"));
      expect(texts.length).toBeGreaterThan(20);
      for (const text of texts) transpiler.scanImports(text);
    }
  });
});

test("a union of any length is a type", () => {
  expect(getMutations("ts", `type Icon = ${'"a" | '.repeat(3000)}"b";`)).toEqual([]);
});
