import { expect, test } from "bun:test";
import { createGlobMatcher, expandBraces } from "../../src/system/glob.ts";

test.each([
  ["*.js", ["a.js", ".hidden.js"], ["src/a.js", "a.jsx", "aXjs"]],
  ["src/**", ["src/a", "src/a/b.js"], ["src", "srcs/a"]],
  ["**/*.csv", ["a.csv", "a/b/c.csv", "line\nbreak.csv"], ["a.csv/b"]],
  ["a/**/**/b", ["a/b", "a/x/y/b"], ["a/xb"]],
  ["v?.txt", ["v1.txt"], ["v🚋.txt", "v.txt", "v/.txt"]],
  ["[a-c].js", ["b.js"], ["d.js"]],
  ["a[!x]b", ["ayb"], ["axb", "a/b"]],
  ["app/[id]", ["app/[id]", "app/[id]/page.js"], ["app/x"]],
  ["lib", ["lib", "lib/a.js"], ["library"]],
  ["a\\*(b)+*", ["a*(b)+c"], ["ax(b)+c"]],
  ["open[", ["open["], ["open"]],
])("the glob %s", (pattern, matching, nonMatching) => {
  expect([...matching, ...nonMatching].filter(createGlobMatcher(pattern))).toEqual(matching);
});

test("braces expand as in a shell", () => {
  expect(expandBraces("{a,b}.{js,ts}")).toEqual(["a.js", "a.ts", "b.js", "b.ts"]);
  expect(expandBraces("a.{,m}js")).toEqual(["a.js", "a.mjs"]);
  expect(expandBraces("{a}")).toEqual(["{a}"]);
});

test("a glob with many stars does not backtrack exponentially", () => {
  const [name, directories] = ["a".repeat(80), "a/".repeat(80)];
  expect([name, `${name}b`].map(createGlobMatcher(`${"*a".repeat(30)}*b`))).toEqual([false, true]);
  expect(
    [`${directories}c`, `${directories}b`].map(createGlobMatcher(`${"**/*a*/".repeat(30)}b`)),
  ).toEqual([false, true]);
});

test("a pattern above the limits matches only itself", () => {
  const [long, branching] = [`*${"a".repeat(100_000)}`, "{a,b}".repeat(11)];
  expect([long, long.slice(1)].map(createGlobMatcher(long))).toEqual([true, false]);
  expect(expandBraces(branching)).toEqual([branching]);
});
