import { expect, test } from "bun:test";
import { readCodeFile } from "../../src/languages/read.ts";
import type { CodeFile } from "../../src/syntax/types.ts";

const readTestFile = (text: string) => readCodeFile("a.tsx", text) as CodeFile;

test("returns undefined for an unsupported language", () => {
  expect(readCodeFile("a.rb", "")).toBeUndefined();
});

test.each<[string, string[]]>([
  [
    'import a, { b as c, type D } from "x"; import * as e from "y"; import "z"',
    ["x a c", "y e", "z"],
  ],
  ['import type A from "x"; import { type B } from "y"; export type { C } from "z"', []],
  ['type A = typeof import("x"); let b: import("y").B; import type C = require("z")', []],
  ['import type from "x"; import a = require("y")', ["x type", "y a"]],
  [
    'export * from "x"; export * as a from "y"; export { b } from "z"; export { c }',
    ["x", "y", "z"],
  ],
  [
    'const { a, b: c } = require("x"), d = require("y").d; const { e } = await import(`z`)',
    ["x a c", "y d", "z e"],
  ],
  [
    'import defer * as a from "x"; import source b from "y"; import source from "z"',
    ["x a", "y b", "z source"],
  ],
  ['const a = await import.defer("x"); import.source("y"); import.meta.resolve("z")', ["x a", "y"]],
  ['require("bun:" + "t\\x65st"); import(name); a.require("x"); // import "y"', ["bun:test"]],
])("imports of %j", (text, expected) => {
  const imports = readTestFile(text).getImports();
  expect(imports.map(({ specifier, names }) => [specifier, ...names].join(" "))).toEqual(expected);
});

// "?" marks a test without a static name, and "!" a test that expects failure.
test.each<[string, string[]]>([
  [
    'describe("a", () => { it("b", f)\n context("c", function () { specify("d", f) }) })',
    ["a>b", "a>c>d"],
  ],
  ['test("a", async (t) => { await t.test("b", () => {}); re.test("c") })', ["a", "a>b"]],
  ['/a/.test("b"); re.test(x); class A { test(a, b) {} } function it(a, b) {}', []],
  [
    'for (const a of b) test("a", f); if (c) { test("b", f) } function g() { test("c", f) }',
    ["a?", "b?", "c?"],
  ],
  ['if (a)\n test("a", f)\n b && test("b", f); test(`c ${d}`, f)', ["a?", "b?", "c ${d}?"]],
  ['describe("a", () => { if (b) return; it("c", f) })', ["a>c?"]],
  ['describe.each([1])("a %i", () => { it("b", f) }); test.each`a`("c", f)', ["a %i>b?", "c?"]],
  ['test.skipIf(a).concurrent("a", f); xit("b", f); test.todo("c")', ["a", "b", "c"]],
  [
    'const t = test.failing; t("a", f); it.fails("b", f); test("c", { expectFailure: true }, f)',
    ["a!", "b!", "c!"],
  ],
  [
    'import { test as a } from "vitest"; import * as b from "bun:test"; a("a", f); b.it("b", f)',
    ["a", "b"],
  ],
  ['const a = require("node:test"); a("a", f); a.describe("b", () => a.it("c", f))', ["a", "b>c"]],
  ['const a = ok ? test : test.skip; a("a", f); const b = test.extend({}); b("b", f)', ["a", "b"]],
])("tests of %j", (text, expected) => {
  const tests = readTestFile(text).getTests();
  expect(
    tests.map(
      (t) => t.titles.join(">") + (t.hasStaticName ? "" : "?") + (t.expectsFailure ? "!" : ""),
    ),
  ).toEqual(expected);
});

test("tests and hooks have line ranges", () => {
  const file = readTestFile('beforeEach(() => {\n});\ntest\n.skip("a", () => {\nuse(b);\n});');
  expect(file.getHooks()).toEqual([{ line: 1, endLine: 2 }]);
  expect(file.getTests()).toMatchObject([
    { line: 3, endLine: 6, identifiers: new Set(["use", "b"]) },
  ]);
});

test.each<[string, string, boolean]>([
  [
    "test('a', t => { f({ 'b': 1.50 }, 'c') })",
    'test("z", (t) => {\n// why\nf({ b: 1.5, }, "c",);\n},);',
    true,
  ],
  ['test("a", () => f(<b>c d</b>))', 'test("a", () => f(<b>\n  c\n  d\n</b>))', true],
  ['test("a", () => f(1))', 'test("a", () => f(2))', false],
  ['test("a", () => f("b c"))', 'test("a", () => f("b  c"))', false],
  ['test("a", f)', 'test.failing("a", f)', false],
  ['test.each([1])("a", f)', 'test.each([2])("a", f)', false],
  ['describe("a", () => it("b", f))', 'describe.skip("a", () => it("b", f))', false],
])("%j and %j have the same fingerprint: %p", (a, b, isEqual) => {
  expect(
    readTestFile(a).getTests()[0]?.fingerprint === readTestFile(b).getTests()[0]?.fingerprint,
  ).toBe(isEqual);
});

test.each<[string, string[]]>([
  [
    'import "vitest/config"; require("node:test"); import type { A } from "jest"',
    ["vitest/config", "node:test"],
  ],
  [
    'Bun.jest(a); process.getBuiltinModule("node:test"); globalThis.expect.extend({})',
    ["Bun.jest", "node:test", "expect.extend"],
  ],
  ['mock.module("a"); jest.mock("a"); vi.mock("a")', ["mock.module", "jest.mock", "vi.mock"]],
  ['import a from "node:assert"; a.equal = f; (a as any).ok = f', ["assert.equal", "assert.ok"]],
  ['import a from "node:assert"; a.equal(1, b); if (import.meta.vitest) {}', []],
  ['const mock = make(); mock.module("a"); import "expect-type"', []],
])("framework uses of %j", (text, expected) => {
  const uses = readTestFile(text).getFrameworkUses();
  expect(uses.map(({ name }) => name)).toEqual(expected);
});

test("finds the strings of a config file by key", () => {
  const file = readTestFile(
    'export default { test: { setup: ["a", resolve(dir, "b")], other: "x" }, "preload": "c" }',
  );
  expect(file.findStringsByKey(["setup", "preload"])).toEqual(["a", "b", "c"]);
});
