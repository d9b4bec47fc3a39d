// Reads the module resolution settings in package.json and tsconfig.json. Each file is read once.

import { posix } from "node:path";
import { tokenize } from "../../syntax/lexer.ts";
import { createLazy, memoizeByKey } from "../../syntax/memoize.ts";
import { TokenList } from "../../syntax/token-list.ts";
import type { FileTree } from "../../syntax/types.ts";
import { isRecord, parseObjectOrEmpty } from "../../system/schema.ts";
import { getJavaScriptSyntax } from "./syntax.ts";

export type JsonObject = Record<string, unknown>;

interface PathAliases {
  baseUrl?: string;
  paths?: JsonObject;
  /**
   * The directory of the config that defines `paths`. They are relative to it if there is no
   * `baseUrl`.
   */
  pathsDirectory?: string;
}

export interface ProjectConfig {
  getManifest(directory: string): JsonObject;
  /** Returns the nearest directory, from `directory` upwards, that has a package.json. */
  findEnclosingPackage(directory: string): string | undefined;
  findPackageByName(name: string): string | undefined;
  getAliases(directory: string): PathAliases;
  isDirectory(path: string): boolean;
}

export function readProjectConfig(files: FileTree): ProjectConfig {
  const readJson = memoizeByKey((path) => parseJsonc(files.readText(path) ?? ""));
  const listPaths = createLazy(() =>
    [...files.listPaths()].filter((path) => !/(?:^|\/)node_modules\//.test(path)),
  );
  const findNearestFile = (directory: string, names: string[]): string | undefined =>
    names.map((name) => posix.join(directory, name)).find((path) => files.has(path)) ??
    (directory === posix.dirname(directory)
      ? undefined
      : findNearestFile(posix.dirname(directory), names));
  const getPackages = createLazy(() => {
    const manifests = listPaths().filter(
      (path) => path === "package.json" || path.endsWith("/package.json"),
    );
    // Of two packages with one name, the deeper is more likely a fixture.
    manifests.sort((a, b) => b.split("/").length - a.split("/").length);
    return new Map(manifests.map((path) => [readJson(path).name, posix.dirname(path)]));
  });

  function readAliases(config: string, visited: Set<string>): PathAliases {
    if (visited.has(config)) return {};
    visited.add(config);
    const directory = posix.dirname(config);
    const aliases: PathAliases = {};
    for (const parent of [readJson(config).extends].flat()) {
      if (typeof parent !== "string" || !parent.startsWith(".")) continue;
      const path = posix.join(directory, parent);
      const file = [path, `${path}.json`, posix.join(path, "tsconfig.json")].find((candidate) =>
        files.has(candidate),
      );
      if (file) Object.assign(aliases, readAliases(file, visited));
    }
    const options = toJsonObject(readJson(config).compilerOptions);
    if (typeof options.baseUrl === "string")
      aliases.baseUrl = posix.join(directory, options.baseUrl);
    return options.paths
      ? { ...aliases, paths: toJsonObject(options.paths), pathsDirectory: directory }
      : aliases;
  }

  return {
    getManifest: (directory) =>
      files.has(posix.join(directory, "package.json"))
        ? readJson(posix.join(directory, "package.json"))
        : {},
    findEnclosingPackage: memoizeByKey((directory) => {
      const manifest = findNearestFile(directory, ["package.json"]);
      return manifest && posix.dirname(manifest);
    }),
    findPackageByName: (name) => getPackages().get(name),
    getAliases: memoizeByKey((directory) => {
      const config = findNearestFile(directory, ["tsconfig.json", "jsconfig.json"]);
      return config ? readAliases(config, new Set()) : {};
    }),
    isDirectory: memoizeByKey((directory) =>
      listPaths().some((path) => path.startsWith(`${directory}/`)),
    ),
  };
}

export function toJsonObject(value: unknown): JsonObject {
  return isRecord(value) ? value : {};
}

function parseJsonc(text: string): JsonObject {
  const tokens = new TokenList(tokenize(text, getJavaScriptSyntax(false)));
  const jsonTokens = tokens.all.filter(
    (token, index) => token.text !== "," || !tokens.isClosing(index + 1),
  );
  // The test runner reports an invalid config.
  return parseObjectOrEmpty(jsonTokens.map((token) => token.text).join(""));
}
