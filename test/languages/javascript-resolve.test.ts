import { expect, test } from "bun:test";
import { createImportResolver } from "../../src/languages/resolve.ts";

const TREE: Record<string, string> = {
  "package.json":
    '{ "name": "root", "main": "src/a.js", "imports": { "#lib/*": "./src/*.js", "#dep": "left-pad" } }',
  "tsconfig.json": '{ "extends": "./config/base", /* why */ }',
  "config/base.json":
    '{ "compilerOptions": { "baseUrl": "..", "paths": { "@/*": ["src/*"], "*": ["types/*"], } } }',
  "packages/b/package.json":
    '{ "name": "@my/b", "exports": { ".": { "import": "./dist/b.js" }, "./*": "./src/*.ts" } }',
  "packages/b/src/c.ts": "",
  "src/a.ts": "",
  "src/data.json": "",
  "src/m.mts": "",
  "src/ui/index.tsx": "",
};
const files = {
  has: (path: string) => path in TREE,
  readText: (path: string) => TREE[path],
  listPaths: () => Object.keys(TREE),
};

test.each([
  ["../src/a", "found src/a.ts"],
  ["../src/a.js", "found src/a.ts"],
  ["../src/m.mjs", "found src/m.mts"],
  ["../src/ui", "found src/ui/index.tsx"],
  ["../src/data.json?raw", "found src/data.json"],
  ["..", "found src/a.ts"],
  ["../src/new.ts", "missing src/new.ts"],
  ["../../outside", "package"],
  ["@/a", "found src/a.ts"],
  ["@/new", "missing src/new"],
  ["src/a", "found src/a.ts"],
  ["src/new", "missing src/new"],
  ["left-pad/sub", "package"],
  ["#lib/a", "found src/a.ts"],
  ["#dep", "package"],
  ["root", "found src/a.ts"],
  ["@my/b/c", "found packages/b/src/c.ts"],
  ["@my/b", "missing packages/b/dist/b.js"],
])("%s is %s", (specifier, expected) => {
  const resolution = createImportResolver(files)(specifier, "test/a.test.ts");
  expect(Object.values(resolution).join(" ")).toBe(expected);
});

test.each(["node:fs", "bun:test", "fs/promises", "./a"])(
  "%s is resolved without listing the tree",
  (specifier) => {
    const paths = (): never => {
      throw new Error("listed");
    };
    expect(() =>
      createImportResolver({ ...files, listPaths: paths })(specifier, "src/b.ts"),
    ).not.toThrow();
  },
);
