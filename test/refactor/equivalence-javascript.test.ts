import { describe, expect, test } from "bun:test";
import { generateMutations } from "../../src/languages/mutations.ts";
import { getSyntaxForPath } from "../../src/languages/registry.ts";
import { compareSource, isEquivalent } from "../../src/refactor/equivalence/compare.ts";
import { tokenizeWithoutTrivia } from "../../src/syntax/lexer.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const createTree = (files) => ({
  has: (path) => files[path] !== undefined,
  readText: (path) => files[path],
  listPaths: () => Object.keys(files),
});

function compareTexts(before, after, path = "src/a.mts", baseFiles = {}, headFiles = baseFiles) {
  const base = createTree({ ...baseFiles, [path]: before });
  return compareSource(base, createTree({ ...headFiles, [path]: after }), path);
}

const EQUIVALENT = {
  types: [
    [
      "export function f(a, b = 1) { return a; }",
      "export function f<T>(a: T, b: 1 | 2 = 1): T { return a; }",
    ],
    ["export const f = a => a.b;", "export const f = <T,>(a?: A<B<T>>): a is B => a!.b as C;"],
    ["use(a);", "use<Map<string, { a(): void }>>(<A>a satisfies B);"],
    [
      "use(a);",
      "interface A extends B<1> { a: 1 }\nexport type B<T> = T extends `${infer U}` ? U : never\nuse(a);",
    ],
    ["export function f(a) {}", "export function f(a: 1): void;\nexport function f(this: A, a) {}"],
    ["use(function (a, b) {});", "use(function (this, a, b) {});"],
    [
      "export class A { a; m() {} }",
      "export abstract class A<T> implements B { private readonly a?: T; declare b: 1; abstract n(): void; [k: string]: 1; override m() {} }",
    ],
    [
      "export class A { constructor(private a) {} }",
      "export class A { constructor(public readonly a: 1) {} }",
    ],
    [
      "use(a);",
      'import type { A } from "a";\nimport { type B } from "b";\nexport type { A };\nexport { B };\nuse(a);',
    ],
    [
      "use(a);",
      "declare const a: 1, b: 2;\ndeclare global { var c: 1 }\nnamespace N { export type A = 1 }\nuse(a);",
    ],
    [
      "export class A { @d m(a: B<1>) {} n(a: 1) {} }",
      "export class A { @d m(a: B<2>) {} n(a: 2) {} }",
    ],
    [undefined, "export interface A { a: 1 }\n"],
    ["export type A = 1;\n", undefined],
  ],
  rename: [
    [
      "export const f = (a) => { const b = a; return { b }; };",
      "export const f = (c) => { const d = c; return { b: d }; };",
    ],
    [
      "export function f({ a }, [b]) { return a + b; }",
      "export function f({ a: b }, [a]) { return b + a; }",
    ],
    ["function a() {}\na();\nlist.map(a);", "function b() {}\nb();\nlist.map(b);"],
    ["a: for (;;) { break a; }", "b: for (;;) { break b; }"],
    [
      "export class A { #a = 1; m() { return this.#a; } }",
      "export class A { #b = 1; m() { return this.#b; } }",
    ],
    ['import { a } from "a";\nuse(a);', 'import { a as b } from "a";\nuse(b);'],
    ["const a = g();\nexport { a };", "const b = g();\nexport { b as a };"],
  ],
  move: [
    ["export function f() { a(); }\nuse(f);", "use(f);\nexport function f() { a(); }"],
    [
      "export const a = 60 * 2;\nexport const b = () => a;",
      "export const b = () => a;\nexport const a = 60 * 2;",
    ],
    ["export class A { m() { a(); } n() {} }", "export class A { n() {} m() { a(); } }"],
  ],
  imports: [
    [
      'import { a, b } from "a";\nimport c from "c";\nuse(a, b, c);',
      'import c from "c";\nimport { b } from "a";\nimport { a } from "a";\nuse(a, b, c);',
    ],
    [
      'import { a, path } from "a";\nuse(a.path, "path");',
      'import { a } from "a";\nuse(a.path, "path");',
    ],
    [
      'const { a, b } = require("a");\nconst c = require("c");\nuse(a, c);',
      'const c = require("c");\nconst { a } = require("a");\nuse(a, c);',
    ],
    ["export let a;", 'import { A } from "a";\nexport let a: A;'],
  ],
  "dead-code": [
    ["function a() { b(); }\nfunction b() { a(); }\nconst c = [1];\nuse();", "use();"],
    ["export class A {}", "export class A { #m() {} }"],
  ],
  directive: [
    ["use(a);", "// eslint-disable-next-line no-undef\n// @ts-expect-error: untyped\nuse(a);"],
    ["/* eslint-disable */\n/* istanbul ignore next */\nuse(a);", "use(a);"],
  ],
  style: [
    ["let a = g();\nuse(a);", "const a = g();\nuse(a);"],
    ["var a = g(), b = g();\nb++;\nuse(a);", "const a = g();\nlet b = g();\nb++;\nuse(a);"],
    ['import fs from "fs";\nuse(fs);', 'import fs from "node:fs";\nuse(fs);'],
    ["use(1000000, 0xff, .50);", "use(1_000_000, 255, 0.5);"],
    ["if (a) b(); else c();", "if (a) { b(); } else { c(); }"],
    ['use((a).b, (a * b) + c, new A, a["b"], `a`);', 'use(a.b, a * b + c, new A(), a.b, "a");'],
    ["use(() => { return a; });", "use(() => a);"],
    ["try { a(); } catch (error) {}", "try { a(); } catch {}"],
  ],
};

describe.each(Object.entries(EQUIVALENT))("%s", (kind, cases) => {
  test.each(cases)("%j is equivalent to %j", (before, after) => {
    expect(compareTexts(before, after)).toEqual({
      kinds: expect.arrayContaining([kind]),
      addedLines: [],
      removedLines: [],
    });
  });
});

test.each([
  // Syntax that resembles a type
  ["export enum A { B = 1 }", "export enum A { B = 2 }"],
  ["use();", "enum A { B = g() }\nuse();"],
  ["declare const enum A { B = 1 }", "declare const enum A { B = 2 }"],
  ["use();", "export namespace N { export const a = 1; }\nuse();"],
  ["export class A { constructor(a) {} }", "export class A { constructor(private a) {} }"],
  ["export class A extends B {}", "export class A extends B { a: 1; }"],
  ["export class A extends B { a: 1; }", "export class A extends B { declare a: 1; }"],
  ["export let a: 1;", "export declare let a: 1;"],
  ["export class A { @d a: string; }", "export class A { @d a: number; }"],
  ["@d export class A { constructor(a: B) {} }", "@d export class A { constructor(a: C) {} }"],
  ["export class A { m(@d a: B) {} }", "export class A { m(@d a: C) {} }"],
  [
    "type B = string;\nexport class A { @d a: B; }",
    "type B = number;\nexport class A { @d a: B; }",
  ],
  ["interface B {}\nexport class A { @d a: B; }", "type B = number;\nexport class A { @d a: B; }"],
  [
    'import { B } from "b";\nexport class A { @d a: B; }',
    'import type { B } from "b";\nexport class A { @d a: B; }',
  ],
  ['import typia from "typia";\ntypia.is<A>(a);', 'import typia from "typia";\ntypia.is<B>(a);'],
  ["use(a < b, c > d);", "use(a < e, c > d);"],
  ["f(1);", "f<{ a: g() }>(1);"],
  ["f(1);", "f<(g())>(1);"],
  ["use(a + b * c);", "use(a + b as T * c);"],
  ["use(a ? (b) : c => d);", "use(a ? (b) : e => d + 1);"],
  ["use();", "type A = B\n[g()]\nuse();"],
  ["use();", "type\nA = g();\nuse();"],
  // Renames
  ["export const f = (a) => (b) => a;", "export const f = (b) => (b) => b;"],
  ["export const f = (a) => a + c;", "export const f = (c) => c + c;"],
  [
    "export function f(a) { var b = g(); return a + b; }",
    "export function f(a) { var a = g(); return a + a; }",
  ],
  [
    "export function f() { { var a = 1; } return b; }",
    "export function f() { { var b = 1; } return b; }",
  ],
  [
    "export function f() { try {} catch (a) { var a = 1; } return a; }",
    "export function f() { try {} catch (b) { var a = 1; } return a; }",
  ],
  ["export const f = (a) => ({ a });", "export const f = (b) => ({ b });"],
  ["export const f = ({ a }) => a;", "export const f = ({ b }) => b;"],
  ["use({ __proto__ });", "use({ __proto__: __proto__ });"],
  ['export const f = (a) => eval("a");', 'export const f = (b) => eval("a");'],
  [
    "export const f = (a) => { with (o) return a; };",
    "export const f = (b) => { with (o) return b; };",
  ],
  ["a: for (;;) b: for (;;) break a;", "a: for (;;) b: for (;;) break b;"],
  ["function a() {}\nuse(a.name);", "function b() {}\nuse(b.name);"],
  ["const a = () => {};\nregister(a);", "const b = () => {};\nregister(b);"],
  ["let a;\nuse(a = () => {});", "let b;\nuse(b = () => {});"],
  ["class A {}\nuse(new A());", "class B {}\nuse(new B());"],
  ["export const a = 1;", "export const b = 1;"],
  ["export class A { constructor(private a) {} }", "export class A { constructor(private b) {} }"],
  [
    "const a = g();\nexport enum E { b = 1, c = a }",
    "const b = g();\nexport enum E { b = 1, c = b }",
  ],
  // Order
  ["a();\nb();", "b();\na();"],
  ["export const a = f();\nexport const b = g();", "export const b = g();\nexport const a = f();"],
  ["export const a = 1;\nuse();", "use();\nexport const a = 1;"],
  ["export const a = 1;\nexport const b = a;", "export const b = a;\nexport const a = 1;"],
  [
    "use(() => { function f() { a(); } function f() { b(); } f(); });",
    "use(() => { function f() { b(); } function f() { a(); } f(); });",
  ],
  ["export class A { a = f(); b = g(); }", "export class A { b = g(); a = f(); }"],
  ["export class A { @d m() {} @d n() {} }", "export class A { @d n() {} @d m() {} }"],
  ['import "a";\nimport b from "b";\nuse(b);', 'import b from "b";\nimport "a";\nuse(b);'],
  // Additions and deletions
  ['import "a";\nuse();', "use();"],
  ['import {} from "a";\nuse();', "use();"],
  ["use();", 'import a from "a";\nuse();'],
  ["const a = g();\nuse();", "use();"],
  ["const a = { ...b };\nuse();", "use();"],
  ["class A { static a = g(); }\nuse();", "use();"],
  ["use(Map);", "class Map {}\nuse(Map);"],
  ["export function f() {}\nuse();", "use();"],
  ["use();", "/* eslint-disable */\nuse();"],
  ["use();", "// @ts-nocheck\nfunction unused() {}\nuse();"],
  ["use();", "/* istanbul ignore next */\nuse();"],
  ["use();", "// eslint-disable-next-line a -- rgr-equivalent: none\nuse();"],
  ["use(/* @__PURE__ */ f());", "use(f());"],
  // Style
  ["let a = 1;\n[a] = g();\nuse(a);", "const a = 1;\n[a] = g();\nuse(a);"],
  ["for (var i = 0; i < 2; i++) use(() => i);", "for (let i = 0; i < 2; i++) use(() => i);"],
  ["use(a);\nvar a = 1;", "use(a);\nlet a = 1;"],
  ["f();\nvar a = 1;\nfunction f() { use(a); }", "f();\nlet a = 1;\nfunction f() { use(a); }"],
  ["use((a + b) * c);", "use(a + b * c);"],
  ["use(a - (b - c));", "use(a - b - c);"],
  ["use((a?.b as T).c);", "use(a?.b.c);"],
  ["use(new (f())());", "use(new f()());"],
  ["use(() => ({}));", "use(() => {});"],
  ["use([a, ,]);", "use([a,]);"],
  ["use(010);", "use(10);"],
  ["if (a) b(); c();", "if (a) { b(); c(); }"],
  ["if (a) { if (b) c(); } else d();", "if (a) if (b) c(); else d();"],
  ["use(function () { return a; });", "use(function () { return\na; });"],
  ['use(function () { "use strict"; });', 'use(function () { ("use strict"); });'],
  ['import a from "node:test";\nuse(a);', 'import a from "test";\nuse(a);'],
])("%j is not equivalent to %j", (before, after) => {
  expect(isEquivalent(compareTexts(before, after))).toBe(false);
});

const VERBATIM = { "tsconfig.json": '{ "verbatimModuleSyntax": true }' };
const METADATA = { "tsconfig.json": '{ "emitDecoratorMetadata": true }' };
const AUTOMATIC_JSX = { "tsconfig.json": '{ "jsx": "react-jsx" }' };

test.each(
  [
    [false, "a.js", "f(1);", "f<T>(1);"],
    [false, "a.js", "var a = g();", "var b = g();"],
    [false, "a.js", "function a() {}\nuse();", "use();"],
    [true, "a.js", "function a() {}\nexports.b = 1;", "exports.b = 1;"],
    [false, "a.cjs", "{ function a() {} }\na();", "{ function b() {} }\na();"],
    [false, "a.ts", "use(this);", "export type A = 1;\nuse(this);"],
    [
      true,
      "a.tsx",
      "export const f = (A) => <A a={A} />;",
      "export const f = (B: T) => <B a={B} />;",
    ],
    [false, "a.tsx", "export const f = (A) => <A />;", "export const f = (a) => <a />;"],
    [false, "a.tsx", 'import React from "react";\nexport default <a />;', "export default <a />;"],
    [
      true,
      "a.tsx",
      'import React from "react";\nexport default <a />;',
      "export default <a />;",
      AUTOMATIC_JSX,
    ],
    [false, "a.mts", "use();", 'import { type A } from "a";\nuse();', VERBATIM],
    [true, "a.mts", "use();", 'import type { A } from "a";\nuse();', VERBATIM],
    [false, "a.mts", "export type A = string;", "export type A = number;", METADATA],
    [true, "a.mts", "export type A = { a: 1 };", "export type A = { a: 2 };", METADATA],
    [
      true,
      "bin/cli",
      "#!/usr/bin/env node\nconst a = g();\nuse(a);",
      "#!/usr/bin/env node\nconst b = g();\nuse(b);",
    ],
    [false, "bin/cli", "#!/usr/bin/env node\nuse();", "#!/usr/bin/env bun\nuse();"],
    [true, "bin/cli", "#!/usr/bin/python3\nuse()\n", "#!/usr/bin/python3\n# Comment\nuse()\n"],
    [false, "bin/cli", "#!/bin/sh\necho a // b\n", "#!/bin/sh\necho a // c\n"],
  ].map(([expected, path, before, after, files = {}]) => [expected, path, before, after, files]),
)("equivalence is %j in %s for %j and %j", (expected, path, before, after, files) => {
  expect(isEquivalent(compareTexts(before, after, path, files))).toBe(expected);
});

test.each([
  [
    "a changed token beside a type edit",
    "let a: A = f();\nuse(a,\n  1);",
    "\nlet b: B = f();\nuse(b,\n  2);",
    [3],
    [4],
  ],
  ["an inserted statement", "a();\nc();", "a();\nb();\nc();", [], [2]],
  ["a deleted guard", "a();\nif (b) {\n  c();\n}\nd();", "a();\nd();", [2, 3, 4], []],
  ["an insertion inside a statement", "a();\nb(1);\nc();", "a();\nb(1, 2);\nc();", [2], [2]],
  ["a deletion inside a statement", "a();\nawait b();\nc();", "a();\nb();\nc();", [2], [2]],
  [
    "a statement put under a condition",
    "a();\nb();\nc();",
    "a();\nif (d) {\n  b();\n}\nc();",
    [2],
    [2, 4],
  ],
  ["a reordered statement", "a();\nb();\nc();", "b();\nc();\na();", [1], [3]],
  [
    "an edit in a moved function",
    "export function f() {\n  a(1);\n}\nb();\nc();",
    "b();\nc();\nexport function f() {\n  a(2);\n}",
    [2],
    [4],
  ],
  [
    "the uses of a redirected import",
    'import a from "a";\nb();\na();',
    'import a from "c";\nb();\na();',
    [1, 3],
    [1, 3],
  ],
  [
    "a respelled import path",
    'import a from "./a";\na();',
    'import a from "./a.ts";\na();',
    [1],
    [1],
  ],
  ["a new file", undefined, "type A = 1;\n// Comment\nexport const a = 1;\n", [], [3]],
  ["a file that cannot be tokenized", "a();\n(b;\n", "a();\n(c;\n", [2], [2]],
])("the remaining lines of %s", (_, before, after, removedLines, addedLines) => {
  expect(compareTexts(before, after)).toMatchObject({ removedLines, addedLines });
});

describe("version literals", () => {
  const compareVersions = (path, source, manifestName, manifest, [from, to] = ["1.4.0", "1.5.0"]) =>
    compareTexts(
      source.replace("%", "1.4.0"),
      source.replace("%", "1.5.0"),
      path,
      { [manifestName]: manifest.replace("%", from) },
      { [manifestName]: manifest.replace("%", to) },
    );
  const PACKAGE = ["package.json", '{ "version": "%" }'];

  test.each([
    ["src/a.ts", 'export const VERSION: string = "%";', ...PACKAGE],
    ["src/a.ts", 'export const USER_AGENT = "shop/%";', ...PACKAGE],
    [
      "shop/a.py",
      '__version__ = "%"\n',
      "pyproject.toml",
      '[project]\nname = "a"\nversion = "%"\n',
    ],
    [
      "shop/__init__.py",
      '__version__ = "%"\n',
      "pyproject.toml",
      '[project]\ndynamic = ["version"]\n',
    ],
    ["src/lib.rs", 'pub const VERSION: &str = "%";', "Cargo.toml", '[package]\nversion = "%"\n'],
    ["version.go", 'package a\nconst Version = "v%"\n', "go.mod", "module a\n"],
    [
      "src/A.java",
      'class A { static final String VERSION = "%"; }',
      "pom.xml",
      "<parent><version>9</version></parent><version>%</version>",
    ],
  ])("%s with %j follows %s", (path, source, manifestName, manifest) => {
    expect(compareVersions(path, source, manifestName, manifest)).toEqual({
      kinds: ["version"],
      addedLines: [],
      removedLines: [],
    });
  });

  test.each([
    ['export const VERSION = "%";', ["1.4.0", "1.4.0"]],
    ['export const MIN_VERSION = "%";', undefined],
    ['export const HOST = "%";', undefined],
    ['use(version === "%");', undefined],
  ])("%j remains with the manifest versions %j", (source, versions) => {
    expect(compareVersions("src/version.ts", source, ...PACKAGE, versions).addedLines).toEqual([1]);
  });
});

const SAMPLE = `import { padId, type Id } from "./text";
const LIMIT: number = 60 * 2;
export enum Tier { Basic = 1, Gold = 2 }
export class Cart<T extends Item> {
  #items: T[] = [];
  constructor(private readonly tier: Tier = Tier.Basic) {}
  add(item: T, count = 1): this {
    if (count <= 0 || !item?.cents) throw new RangeError("count");
    for (let index = 0; index < count; index++) this.#items.push({ ...item, index } as T);
    return this;
  }
  get total(): number {
    const sum = this.#items.reduce<number>((value, { cents }) => value + cents!, 0);
    return this.tier === Tier.Gold && sum > LIMIT ? (sum - 5) * 0.9 : sum;
  }
}
export const formatId = async (id: Id, isShort = false): Promise<string> =>
  isShort ? \`#\${id}\` : ((await padId(id)) ?? "none");
`;
const REFACTORED_SAMPLE = SAMPLE.replaceAll("sum", "subtotal").replaceAll("number", "Cents");

test("no mutant is equivalent to the original, or to a refactored version of it", () => {
  expect(compareTexts(SAMPLE, REFACTORED_SAMPLE)).toEqual({
    kinds: ["rename", "types"],
    addedLines: [],
    removedLines: [],
  });
  const { mutations } = generateMutations("a.ts", SAMPLE);
  expect(mutations.length).toBeGreaterThan(25);
  for (const { start, end, replacement, line } of mutations) {
    const mutant = SAMPLE.slice(0, start) + replacement + SAMPLE.slice(end);
    for (const original of [SAMPLE, REFACTORED_SAMPLE])
      expect(compareTexts(original, mutant).removedLines).toContain(line);
  }
});

test("a token edit that is equivalent does not change the transpiled code", () => {
  const transpiler = new Bun.Transpiler({ loader: "ts", minifyWhitespace: true });
  const transpile = (text) => {
    try {
      return transpiler.transformSync(text);
    } catch {
      return undefined;
    }
  };
  const { pickItem } = createSeededRandom(17);
  const tokens = tokenizeWithoutTrivia(SAMPLE, getSyntaxForPath("a.ts"));
  const outputs = [];
  for (let round = 0; round < 600; round++) {
    const { start, text } = pickItem(tokens);
    const replacement = pickItem(["", pickItem(tokens).text, `${text} ${pickItem(tokens).text}`]);
    const edited = `${SAMPLE.slice(0, start)} ${replacement} ${SAMPLE.slice(start + text.length)}`;
    const output = transpile(edited);
    if (output && isEquivalent(compareTexts(REFACTORED_SAMPLE, edited))) outputs.push(output);
  }
  expect(outputs.length).toBeGreaterThan(10);
  expect(new Set(outputs)).toEqual(new Set([transpile(SAMPLE)]));
});

test.each([
  "type A = 'abc",
  "type A = else",
  "declare const 1",
  "declare function 1()",
  "export abstract class A { abstract f() {} }",
  "export class A { declare f() {} }",
  "export class A { readonly f() {} }",
  "export class A { private private f() {} }",
  "export class A { public private f() {} }",
  "export class A { f(a? = 1) {} }",
  "export class A { f(...a?) {} }",
])("does not erase the syntax error in %j", (text) => {
  const erased = text.startsWith("export")
    ? text.replace(/\b(?:abstract|declare|readonly|private|public) |\?/g, "")
    : "";
  expect(isEquivalent(compareTexts(`${erased}\n`, `${text}\n`))).toBe(false);
});

test("keeps an ambient export of a namespace, which qualifies the uses of its name", () => {
  const createText = (member) => `export namespace N { ${member} export const y = x; }`;
  const [before, after] = [createText("export declare const x: number;"), createText("")];
  expect(isEquivalent(compareTexts(before, after))).toBe(false);
});

test("accepts NOSONAR on one line", () => {
  expect(isEquivalent(compareTexts("use();", "use(); // NOSONAR"))).toBe(true);
});
