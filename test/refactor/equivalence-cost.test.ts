import { expect, test } from "bun:test";
import { compareSource, isEquivalent } from "../../src/refactor/equivalence/compare.ts";
import { selectVersion } from "./equivalence-cases.ts";

test.each([
  ["py", "_LIMIT = 1\ndef _get(n): return n\ndef f():\n  «a|b» = _get(_LIMIT)\n  return «a|b»\n"],
  [
    "go",
    "package a\nconst limit = 1\nfunc (t T) get() {}\nfunc F(«a|b» T) { «a|b».get(); g(limit) }\n",
  ],
  [
    "java",
    "class A { private int get() { return 1; } int f(int «a|b») { return «a|b» + get(); } }",
  ],
])("reads no other .%s file to compare a renamed local", (extension, text) => {
  const [path, otherPath] = [`a.${extension}`, `b.${extension}`];
  const readPaths = [];
  const [before, after] = [0, 1].map((side) => ({
    has: (file) => file === path || file === otherPath,
    listPaths: () => [path, otherPath],
    readText(file) {
      readPaths.push(file);
      return file === path ? selectVersion(text, side) : undefined;
    },
  }));
  expect(isEquivalent(compareSource(before, after, path))).toBe(true);
  expect(readPaths).not.toContain(otherPath);
});
