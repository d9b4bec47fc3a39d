// What a module executes on import, and what can use a module without importing it by name.

import { expect, test } from "bun:test";
import { findDeletedExports } from "../../src/refactor/renames/dead-exports.ts";
import { findLoadEffectChange } from "../../src/refactor/renames/load-effects.ts";
import { detectInlineEdits, getKind } from "./rename-trees.ts";

function findEffectChange(path, files) {
  const { tree, head } = detectInlineEdits(files);
  return findLoadEffectChange(tree, { tree: head, getKind }, path);
}

const REGISTRY = 'import { formats, register } from "./registry.ts";\n';

test.each([
  ['formats.push("csv");', true],
  ['export const csv = register("csv");', true],
  ["globalThis.csv = 1;", true],
  ["Object.assign(formats, { csv: 1 });", true],
  ["function init() { formats.push(1); }\ninit();", true],
  ["@register\nclass Csv {}", true],
  ['import "./other.ts";', true],
  ["export function add(x: number): void { formats.push(x); }", false],
  ["export const add = (x: number): void => { formats.push(x); };", false],
  ["export class A { add(x) { formats.push(x); } }", false],
  ["const cache = new Map();\ncache.set(1, 2);\nObject.freeze(cache);", false],
  ["export interface A { add(x: number): void }\nexport type B = (x: number) => void;", false],
  ["if (import.meta.main) console.log(1);", false],
])("deleting the unused import of a module with %j drops an effect: %p", (code, expected) => {
  const change = findEffectChange("a.ts", {
    "a.ts": '«import { A } from "./csv.ts";|»\nexport const a = 1;',
    "csv.ts": `${REGISTRY}${code}`,
    "other.ts": `${REGISTRY}formats.push("other");`,
    "registry.ts": "export const formats = [];\nexport function register(x) { formats.push(x); }",
  });
  expect(change !== undefined).toBe(expected);
});

test.each([
  ['formats.append("csv")', true],
  ['formats["csv"] = 1', true],
  ["@register\nclass Csv:\n    pass", true],
  ["def add():\n    formats.append(1)", false],
  ['import re\nPATTERN = re.compile("a", flags=1)', false],
  ['if __name__ == "__main__":\n    print(1)', false],
])("reordering Python modules with %j reorders effects: %p", (code, expected) => {
  const module = `from registry import formats, register\n${code}`;
  const change = findEffectChange("a.py", {
    "a.py": "«from b import B\nfrom c import C|from c import C\nfrom b import B»\nprint(B, C)",
    "b.py": module,
    "c.py": module,
    "registry.py": "formats = []\ndef register(x):\n    formats.append(x)",
  });
  expect(change !== undefined).toBe(expected);
});

const EXPORTS = "«export function pad(id) { return id + 1; }|»\nexport const size = 1;";
const IMPORTER = { "src/b.js": 'import { size } from "./ids.js";\nexport const b = size;' };
const PYTHON = { "pkg/ids.py": "«def pad(x):\n    return x + 1|»\nSIZE = 1" };
const GO = "package ids\n«func Pad(x int) int { return x + 1 }|»";

test.each([
  ["an unused export", { "src/ids.js": EXPORTS, ...IMPORTER }, "dead"],
  ["an unimported file", { "«src/ids.js|»": "export default function () {}" }, "dead"],
  ["an application's Python function", PYTHON, "dead"],
  ["an internal Go function", { "internal/ids.go": GO }, "dead"],
  ["a library's Python function", { ...PYTHON, "pyproject.toml": "[build-system]" }, "public"],
  ["a library's Go function", { "ids.go": GO }, "public"],
  [
    "an entry point's export",
    { "src/ids.js": EXPORTS, "package.json": '{"main":"dist/ids.js"}' },
    "public",
  ],
  [
    "a subpath export",
    { "src/ids.js": EXPORTS, "package.json": '{"exports":{"./*":"./src/*"}}' },
    "public",
  ],
  [
    "a re-exported name",
    { "src/ids.js": EXPORTS, "src/index.js": 'export * from "./ids.js";' },
    "public",
  ],
  ["a route", { "«src/pages/ids.js|»": "export default function () {}" }, "public"],
  ["a script", { "«src/ids.js|»": "console.log(1);" }, "public"],
  [
    "a worker",
    { "«src/ids.js|»": "export const a = 1;", "b.js": 'new Worker("./src/ids.js");' },
    "public",
  ],
  [
    "a dynamically imported file",
    { "«src/ids.js|»": "export const a = 1;", "b.js": "import(name);" },
    "public",
  ],
  [
    "a namespace member",
    { "src/ids.js": EXPORTS, "b.js": 'import * as ids from "./src/ids.js";\nids[name];' },
    "public",
  ],
  [
    "an export that the base uses",
    { "src/ids.js": EXPORTS, "b.js": '«import { pad } from "./src/ids.js";\npad(1);|»' },
    "used",
  ],
])("classifies the deletion of %s", (_, files, expected) => {
  const { tree, head } = detectInlineEdits(files);
  const paths = tree.listPaths().filter((path) => path.includes("ids."));
  const result = findDeletedExports({ tree, head, getKind }, paths).get(paths[0]);
  expect(result ? (result.liveText === undefined ? "public" : "dead") : "used").toBe(expected);
});

test.each([
  ["export const pad = (id) => id + 1;", "src/pad.js", false],
  ["export const pad = (id) => id + 1;", "src/plugins/pad.js", true],
  ["console.log(process.argv, 1);", "src/pad.js", true],
])("moving the unimported file %j to %s needs evidence: %p", (code, path, expected) => {
  const { renames } = detectInlineEdits({ [`«src/ids.js|${path}»`]: code });
  expect(renames.map(({ doubt }) => doubt !== undefined)).toEqual([expected]);
});

test("a line that indexes a namespace needs evidence when one of its members is renamed", () => {
  const { doubtfulLines } = detectInlineEdits({
    "commands.js": "export function «listOrders|getOrders»() { return 1; }",
    "b.js":
      'import * as commands from "./commands.js";\nexport const find = (name) => commands[name];',
  });
  expect(doubtfulLines.get("b.js").addedLines).toEqual([2]);
});
