import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import manifest from "../package.json";

/** A directory imports only from itself and from the layers below its own. */
const LAYERS = [
  ["cli", "mcp", "hook"],
  ["commands"],
  ["output"],
  ["pair"],
  ["loop"],
  ["agents"],
  ["gate/commands"],
  ["gate/rules"],
  ["gate/proofs"],
  ["gate/regression"],
  ["gate/cycles"],
  ["gate/execution"],
  ["gate"],
  ["intent", "strength", "ci", "refactor"],
  ["session"],
  ["sandbox"],
  ["project", "store"],
  ["git"],
  ["runners"],
  ["languages"],
  ["syntax"],
  ["system"],
  ["verdict"],
];

const SOURCE_ROOT = path.join(import.meta.dirname, "../src");

const getDirectory = (file) => /^(gate\/[^/]+(?=\/)|[^/]+)/.exec(file)[0];
const getLayerIndex = (file) => LAYERS.findIndex((layer) => layer.includes(getDirectory(file)));
const isRelative = (specifier) => /^\.\.?\//.test(specifier);
const stripComments = (text) => text.replace(/^\s*(\/\/|\/?\*).*$/gm, "");

const IMPORT_STATEMENT = /^(?:import|export)\s(?:[\w\s{},*$]*\sfrom\s)?"([^"]+)"/gm;
const IMPORT_CALL = /(?<![\w"'`])(?:import|require|getBuiltinModule)\(\s*"([^"]+)"/g;

/** Matches on text, because a transpiler drops type-only imports. */
function findSpecifiers(text) {
  const code = stripComments(text);
  const matches = [...code.matchAll(IMPORT_STATEMENT), ...code.matchAll(IMPORT_CALL)];
  return matches.map(([, specifier]) => specifier);
}

/** Returns one import cycle of `graph` for each back edge. */
function findCycles(graph) {
  const visited = new Set();
  const visitFile = (file, ancestors) => {
    if (ancestors.includes(file)) return [ancestors.slice(ancestors.indexOf(file))];
    if (visited.has(file)) return [];
    visited.add(file);
    return (graph.get(file) ?? []).flatMap((target) => visitFile(target, [...ancestors, file]));
  };
  return [...graph.keys()].flatMap((file) => visitFile(file, []));
}

const EXTENSION =
  /\.\(?(?:\?:)?(?:[cm]?[jt]sx?|\[cm\]|py|go|rs|java|php)\b|["'](?:py|rs|tsx?|js)["']/;
const TOOL_NAME =
  /(?<![a-z])(?:vitest|jest|mocha|pytest|cargo|maven|mvn|python|java|rust|(?:bun|go) test|node --test)(?![a-z])/i;
const ECOSYSTEM_FILE = /node_modules|package\\?\.json|pom\\?\.xml|go\\?\.mod|pyproject|__pycache__/;

/** Returns the language extensions, runner names and manifest names in the code of `text`. */
function findToolReferences(text) {
  const code = stripComments(text)
    .replace(IMPORT_STATEMENT, "")
    .replace(IMPORT_CALL, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2");
  return [EXTENSION, TOOL_NAME, ECOSYSTEM_FILE].flatMap((pattern) => pattern.exec(code)?.[0] ?? []);
}

const sources = new Map(
  [...new Bun.Glob("**/*.{ts,js,mjs,cjs}").scanSync(SOURCE_ROOT)].map((file) => [
    file.replaceAll(path.sep, "/"),
    fs.readFileSync(path.join(SOURCE_ROOT, file), "utf8"),
  ]),
);
const imports = [...sources].flatMap(([file, text]) =>
  findSpecifiers(text).map((specifier) => ({ file, specifier })),
);
const edges = imports
  .filter(({ specifier }) => isRelative(specifier))
  .map(({ file, specifier }) => ({ file, target: path.posix.join(file, "..", specifier) }));

test("findSpecifiers finds every form of import", () => {
  const text = `import type { A } from "a";\nimport {\n  b,\n} from "b";\nexport * from "c";\nimport "d";
    type E = typeof import("e");\nconst f = require("f");\n// import("comment")`;
  expect(findSpecifiers(text)).toEqual(["a", "b", "c", "d", "e", "f"]);
});

test("findCycles finds a cycle, and accepts a shared dependency", () => {
  const createGraph = (entries) => new Map(Object.entries(entries));
  expect(findCycles(createGraph({ a: ["b", "c"], b: ["c"] }))).toEqual([]);
  expect(findCycles(createGraph({ a: ["b"], b: ["c"], c: ["b"] }))).toEqual([["b", "c"]]);
});

test.each([
  ['path.endsWith(".go")', [".go"]],
  ["/\\.(py|rs)$/.test(path)", [".(py"]],
  ['runner.name === "pytest"', ["pytest"]],
  ["isJavaScript(path)", ["Java"]],
  ['tree.has("package.json")', ["package.json"]],
  ['import { a } from "./a.ts";\n// Such as pytest.\nread("config.json")', []],
])("findToolReferences(%j) returns %j", (text, expected) => {
  expect(findToolReferences(text)).toEqual(expected);
});

test("every directory has a layer", () => {
  expect([...sources.keys()].filter((file) => getLayerIndex(file) < 0)).toEqual([]);
});

test("a directory imports only from the layers below its own", () => {
  const violations = edges.filter(({ file, target }) => {
    const startsServer = file === "cli/index.ts" && getLayerIndex(target) === 0;
    if (startsServer || getDirectory(target) === getDirectory(file)) return false;
    return getLayerIndex(target) <= getLayerIndex(file);
  });
  expect(violations.map(({ file, target }) => `${file} -> ${target}`)).toEqual([]);
});

test("there is no import cycle, type-only imports included", () => {
  const edgesByFile = Map.groupBy(edges, ({ file }) => file);
  const graph = new Map(
    [...edgesByFile].map(([file, fileEdges]) => [file, fileEdges.map(({ target }) => target)]),
  );
  expect(findCycles(graph).map((cycle) => cycle.join(" -> "))).toEqual([]);
});

test("only languages/ and runners/ name a language or a runner", () => {
  const violations = [...sources]
    .filter(([file]) => !["languages", "runners"].includes(getDirectory(file)))
    .flatMap(([file, text]) => findToolReferences(text).map((name) => `${file}: ${name}`));
  // This file reads rgr's own manifest.
  expect(violations).toEqual(["system/origin.ts: package.json"]);
});

test("a language or a runner is imported from outside its layer only through the registry", () => {
  const violations = edges.filter(
    ({ file, target }) =>
      /^(languages|runners)\/[^/]+\//.test(target) &&
      !/^(languages\/shell|runners\/(custom|junit))\//.test(target) &&
      !["languages", "runners"].includes(getDirectory(file)),
  );
  expect(violations.map(({ file, target }) => `${file} -> ${target}`)).toEqual([]);
});

test("the source imports only node: built-ins and its own files", () => {
  const external = imports.filter(
    ({ specifier }) => !isRelative(specifier) && !specifier.startsWith("node:"),
  );
  // This probe runs only inside a Bun process that the user's tests start.
  expect(external.map(({ file, specifier }) => [path.basename(file), specifier])).toEqual([
    ["bun-child.cjs", "bun:jsc"],
  ]);
});

test("only system/process.ts spawns processes", () => {
  const importers = imports.filter(({ specifier }) => specifier.endsWith("child_process"));
  expect([...new Set(importers.map(({ file }) => file))]).toEqual(["system/process.ts"]);
});

test("the package has no runtime dependency", () => {
  expect(Object.keys(manifest).filter((key) => /dependencies$/i.test(key))).toEqual([
    "devDependencies",
  ]);
});

test("dev tools are pinned exactly", () => {
  expect(
    Object.entries(manifest.devDependencies).filter(
      ([, version]) => !/^\d+\.\d+\.\d+$/.test(version),
    ),
  ).toEqual([]);
});

test("only the pinned Bun may run an install script", () => {
  expect(manifest.allowScripts).toEqual({ [`bun@${manifest.devDependencies.bun}`]: true });
});
