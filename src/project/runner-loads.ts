// Finds the files that a runner loads because of its config or command line, such as preloads.

import type { Tree } from "../git/tree.ts";
import { tryParseTestCommand } from "../runners/command.ts";
import type { RunnerInvocation } from "../runners/contract.ts";
import { getToolchainValues, RUNNER_FILES } from "../runners/registry.ts";
import { getBasename, getDirname, joinPath } from "../system/files.ts";
import type { CodeIndex } from "./code-index.ts";
import { createFileSplitter } from "./file-splitter.ts";

/**
 * Returns the values of `keys` in TOML, JSON or YAML `text`. Each value is a string or a list of
 * strings.
 */
function findConfigValues(text: string, keys: readonly string[]): string[] {
  const entryPattern = new RegExp(
    `(?<![\\w-])["']?(?:${keys.join("|")})["']?\\s*[:=]\\s*(\\[[^\\]]*\\]|(?:\\s*- .*)+|.*)`,
    "g",
  );
  return [...text.matchAll(entryPattern)].flatMap(([, value = ""]) =>
    [...value.matchAll(/"([^"]+)"|'([^']+)'|[^\s,[\]"']+/g)].map(
      ([bare, double, single]) => double ?? single ?? bare,
    ),
  );
}

export const TEST_SCRIPTS = getToolchainValues("testScript");

/** Returns the suites of the test script in `cwd`, or [] if it is absent or unsupported. */
export const findScriptSuites = (tree: Tree, cwd: string) =>
  TEST_SCRIPTS.flatMap(({ manifest, argv }) => {
    const command = { argv, cwd };
    const invocations = tree.has(joinPath(cwd, manifest)) && tryParseTestCommand(command, tree);
    return invocations ? invocations.map((invocation) => ({ command, invocation })) : [];
  });

export const parseTestScript = (tree: Tree, cwd: string): RunnerInvocation[] =>
  findScriptSuites(tree, cwd).map(({ invocation }) => invocation);

/** Resolves `names`, which may omit the file extension, to files in `tree`. */
export function resolveExistingFiles(codeIndex: CodeIndex, tree: Tree, names: string[]): string[] {
  return names.flatMap((name) =>
    tree.has(name)
      ? name
      : getToolchainValues("toPreloadImport").flatMap((toImport) => {
          const { specifier, importer } = toImport(name);
          return codeIndex.getOutline(tree).resolveImport(specifier, importer);
        }),
  );
}

/** Returns the files that the config file or manifest at `path` makes a runner load. */
export function findFilesLoadedByConfig(codeIndex: CodeIndex, tree: Tree, path: string): string[] {
  const directory = getDirname(path);
  const runners = RUNNER_FILES.filter(
    ({ testSide }) => testSide.config.test(path) || getBasename(path) in testSide.manifestKeys,
  );
  const keys = runners.flatMap(({ testSide }) => testSide.loadKeys);
  const text = tree.readText(path);
  if (text === undefined || keys.length === 0) return [];
  const values =
    codeIndex.parseFile(tree, path)?.findStringsByKey(keys) ??
    findConfigValues(createFileSplitter(path)?.getTestPart(text) ?? text, keys);
  const configPaths = values.map((value) =>
    joinPath(directory, runners[0]?.toolchain?.expandConfigPath?.(value) ?? value),
  );
  const scriptPaths = TEST_SCRIPTS.some(({ manifest }) => getBasename(path) === manifest)
    ? parseTestScript(tree, directory).flatMap((invocation) => invocation.preloadedFiles)
    : [];
  return resolveExistingFiles(codeIndex, tree, [...configPaths, ...scriptPaths]);
}
