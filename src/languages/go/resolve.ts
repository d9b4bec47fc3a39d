// Resolves a Go import path to the package's files, using go.mod and go.work.

import { createLazy, memoizeByKey } from "../../syntax/memoize.ts";
import type { ImportResolver } from "../../syntax/reader.ts";
import { createResolution, EXTERNAL_PACKAGE } from "../../syntax/resolution.ts";
import type { FileTree, ImportResolution } from "../../syntax/types.ts";
import {
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../system/files.ts";
import { GO_IMPLICIT_SPECIFIERS } from "./imports.ts";

/** A module path, and its directory if the module is in this project. */
type Module = [path: string, directory: string | undefined];

const isTestFile = (path: string): boolean => path.endsWith("_test.go");

/** Returns the arguments of each `name` directive, in single-line or block form. */
function parseDirectives(text: string | undefined, name: string): string[][] {
  const uses = (text ?? "")
    .replace(/\/\/.*|"/g, "")
    .matchAll(new RegExp(`^\\s*${name}\\b[ \\t]*(?:\\(([^)]*)\\)|(.+))`, "gm"));
  return [...uses]
    .flatMap(([, block, single]) => (block ?? single ?? "").match(/\S.*/g) ?? [])
    .map((line) => line.trim().split(/\s+/));
}

function findVisibleModules(files: FileTree, directory: string): Module[] {
  const findNearest = (name: string): string[] =>
    listAncestorDirectories(directory)
      .map((ancestor) => joinPath(ancestor, name))
      .filter((path) => files.has(path))
      .slice(0, 1);
  const [manifests, workspaces] = [findNearest("go.mod"), findNearest("go.work")];
  const workspaceDirectories = workspaces.flatMap((workspace) =>
    parseDirectives(files.readText(workspace), "use").map(([relativePath = ""]) =>
      joinPath(getDirname(workspace), relativePath),
    ),
  );
  const localModules = [...manifests.map(getDirname), ...workspaceDirectories].flatMap(
    (moduleDirectory) =>
      parseDirectives(files.readText(joinPath(moduleDirectory, "go.mod")), "module").map(
        ([path = ""]): Module => [path, moduleDirectory],
      ),
  );
  const replaced = [...workspaces, ...manifests].flatMap((manifest) =>
    parseDirectives(files.readText(manifest), "replace").map(([path = "", ...rest]): Module => {
      const target = rest.at(-1) ?? "";
      const moduleDirectory = joinPath(getDirname(manifest), target);
      return [
        path,
        target.startsWith(".") && !moduleDirectory.startsWith("..") ? moduleDirectory : undefined,
      ];
    }),
  );
  const required = manifests.flatMap((manifest) =>
    parseDirectives(files.readText(manifest), "require").map(
      ([path = ""]): Module => [path, undefined],
    ),
  );
  return [...localModules, ...replaced, ...required].sort(([a], [b]) => b.length - a.length);
}

export function createGoResolver(files: FileTree): ImportResolver {
  const getPackages = createLazy(() =>
    Map.groupBy(
      [...files.listPaths()].filter((path) => path.endsWith(".go")),
      getDirname,
    ),
  );
  const getTestData = createLazy(() =>
    Map.groupBy(files.listPaths(), (path) => /^(?:(.*?)\/)??testdata\//.exec(path)?.[0]),
  );
  const getModules = memoizeByKey((directory) => findVisibleModules(files, directory));
  const findTestData = (directory: string): string[] =>
    getTestData().get(`${joinPath(directory, "testdata")}/`) ?? [];

  const resolvePackageSource = (directory: string): ImportResolution => {
    const paths = (getPackages().get(directory) ?? []).filter((path) => !isTestFile(path));
    return createResolution(paths, { kind: "missing", path: joinPath(directory, "package.go") });
  };

  return (specifier, importer) => {
    const directory = getDirname(importer);
    if (specifier.startsWith(".")) {
      if (!isTestFile(importer)) return EXTERNAL_PACKAGE;
      if (specifier === GO_IMPLICIT_SPECIFIERS.source) return resolvePackageSource(directory);
      if (specifier === GO_IMPLICIT_SPECIFIERS.data)
        return createResolution(findTestData(directory));
      if (specifier === GO_IMPLICIT_SPECIFIERS.parentData)
        return createResolution(listAncestorDirectories(directory).slice(1).flatMap(findTestData));
      const siblings =
        specifier === GO_IMPLICIT_SPECIFIERS.siblings ? (getPackages().get(directory) ?? []) : [];
      return createResolution(siblings.filter((path) => isTestFile(path) && path !== importer));
    }
    const [path = "", moduleDirectory] =
      getModules(directory).find(([prefix]) => isInDirectory(prefix, specifier)) ?? [];
    return moduleDirectory === undefined
      ? EXTERNAL_PACKAGE
      : resolvePackageSource(joinPath(moduleDirectory, specifier.slice(path.length)));
  };
}
