// Resolves a Python import to its file, without starting Python.

import { createLazy, memoizeByKey } from "../../syntax/memoize.ts";
import type { ImportResolver } from "../../syntax/reader.ts";
import { createResolution, EXTERNAL_PACKAGE } from "../../syntax/resolution.ts";
import type { FileTree, ImportResolution } from "../../syntax/types.ts";
import { getBasename, getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import { CONFTEST_SPECIFIER, OPTIONAL_IMPORT_SUFFIX } from "./imports.ts";

const CONFIG_FILES = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];
const DEPENDENCY_FILES = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "requirements.txt",
  "requirements-dev.txt",
  "Pipfile",
];
const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg))$/;
const TEST_PATH = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$|(^|\/)(tests?|testing)\//;

/**
 * Returns the values of the TOML or INI setting `key`: a list, or a line and its indented
 * continuation lines.
 */
function parseSettingValues(text: string, key: string): string[] {
  const setting = new RegExp(
    String.raw`^[ \t]*${key}\s*=[ \t]*(\[[^\]]*|"""[^]*?"""|.*(?:\r?\n[ \t].*)*)`,
    "gm",
  );
  return [...text.matchAll(setting)].flatMap(
    ([, value = ""]) => value.match(/[^\s"',[\]]+/g) ?? [],
  );
}

export function createPythonResolver(files: FileTree): ImportResolver {
  const getSourceDirectories = createLazy(
    () =>
      new Set(
        [...files.listPaths()].flatMap((path) =>
          path.endsWith(".py") ? listAncestorDirectories(getDirname(path)) : [],
        ),
      ),
  );
  const getDistributionRoots = createLazy(() =>
    [...files.listPaths()].filter((path) => MANIFEST.test(getBasename(path))).map(getDirname),
  );
  const readConfigs = memoizeByKey((directory) =>
    CONFIG_FILES.map((name) => files.readText(joinPath(directory, name)) ?? "").join("\n"),
  );
  const findModuleFile = (path: string): string | undefined =>
    [joinPath(path, "__init__.py"), `${path}.py`].find((file) => files.has(file));

  /**
   * The roots of absolute imports, nearest first: above the importer's packages, then in each
   * distribution of the repository.
   */
  const getImportRoots = memoizeByKey((directory) => {
    const ancestors = listAncestorDirectories(directory).filter(
      (ancestor) => ancestor === "" || !files.has(joinPath(ancestor, "__init__.py")),
    );
    const getSourceRoots = (ancestor: string): string[] => [
      ".",
      "src",
      "lib",
      ...parseSettingValues(readConfigs(ancestor), "(?:pythonpath|where)"),
    ];
    return [
      ...new Set(
        [...ancestors, ...getDistributionRoots()].flatMap((ancestor) =>
          getSourceRoots(ancestor).map((name) => joinPath(ancestor, name)),
        ),
      ),
    ];
  });

  /** Importing `a.b` also runs the package `a`. */
  function resolveFromRoot(root: string, parts: string[]): ImportResolution {
    const path = joinPath(root, ...parts);
    if (!findModuleFile(path) && !getSourceDirectories().has(path))
      return { kind: "missing", path: `${path}.py` };
    const packages = parts
      .slice(1)
      .map((_, index) => joinPath(root, ...parts.slice(0, index + 1), "__init__.py"));
    // A namespace package has no file, so the path of its absent `__init__.py` represents it.
    return {
      kind: "found",
      paths: [
        findModuleFile(path) ?? joinPath(path, "__init__.py"),
        ...packages.filter((file) => files.has(file)),
      ],
    };
  }

  function resolveAbsolute(parts: string[], directory: string, importer = ""): ImportResolution {
    const [topLevelName = ""] = parts;
    const roots = getImportRoots(directory);
    const regularRoots = roots.filter((root) => findModuleFile(joinPath(root, topLevelName)));
    const matchingRoots =
      regularRoots.length > 0
        ? regularRoots
        : roots.filter((root) => getSourceDirectories().has(joinPath(root, topLevelName)));
    const resolutions = matchingRoots.map((root) => resolveFromRoot(root, parts));
    const resolution = resolutions.find(({ kind }) => kind === "found") ?? resolutions[0];
    if (resolution) return resolution;
    // The first test of a new distribution imports it by the distribution's name.
    const isDistributionName = (ancestor: string): boolean =>
      parseSettingValues(readConfigs(ancestor), "name")[0]?.toLowerCase().replace(/\W/g, "_") ===
      topLevelName;
    // The first test of a new module is named after the module, which no dependency file lists.
    const isDependency = (ancestor: string): boolean =>
      DEPENDENCY_FILES.some((name) =>
        files.readText(joinPath(ancestor, name))?.toLowerCase().includes(topLevelName),
      );
    const isSubject =
      [`test_${topLevelName}.py`, `${topLevelName}_test.py`].includes(getBasename(importer)) &&
      !listAncestorDirectories(directory).some(isDependency);
    const packageRoot =
      listAncestorDirectories(directory).find(isDistributionName) ??
      (isSubject ? directory.replace(/(^|\/)tests?(\/.*)?$/, "") : undefined);
    return packageRoot === undefined
      ? EXTERNAL_PACKAGE
      : { kind: "missing", path: `${joinPath(packageRoot, ...parts)}.py` };
  }

  function resolveConftests(importer: string): ImportResolution {
    const paths = listAncestorDirectories(getDirname(importer)).flatMap((directory) => {
      const plugins = [
        ...parseSettingValues(readConfigs(directory), "addopts")
          .join(" ")
          .matchAll(/(?:^| )-p ?([\w.]+)(?= |$)/g),
      ];
      const loaded = plugins.map(([, name = ""]) => resolveAbsolute(name.split("."), directory));
      const implicitFiles = ["conftest.py", "__init__.py"].map((name) => joinPath(directory, name));
      return [
        ...implicitFiles,
        ...loaded.flatMap((plugin) => (plugin.kind === "found" ? plugin.paths : [])),
      ];
    });
    return createResolution(paths.filter((path) => files.has(path)));
  }

  return function resolve(specifier: string, importer: string): ImportResolution {
    // Source code may have a function named `test_connection`, for which pytest loads nothing.
    if (specifier === CONFTEST_SPECIFIER)
      return TEST_PATH.test(importer) ? resolveConftests(importer) : EXTERNAL_PACKAGE;
    if (specifier.endsWith(OPTIONAL_IMPORT_SUFFIX)) {
      const resolution = resolve(specifier.slice(0, -1), importer);
      return resolution.kind === "found" ? resolution : EXTERNAL_PACKAGE;
    }
    const [, dots = "", name = ""] = /^(\.*)(.*)$/s.exec(specifier) ?? [];
    const parts = name.split(".").filter(Boolean);
    if (!dots)
      return parts.length > 0
        ? resolveAbsolute(parts, getDirname(importer), importer)
        : EXTERNAL_PACKAGE;
    const start = listAncestorDirectories(getDirname(importer))[dots.length - 1];
    return start === undefined ? EXTERNAL_PACKAGE : resolveFromRoot(start, parts);
  };
}
