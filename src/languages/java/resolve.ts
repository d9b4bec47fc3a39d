// Resolves a fully qualified Java class name to its file, in any module of the project.

import { createLazy } from "../../syntax/memoize.ts";
import type { ImportResolver } from "../../syntax/reader.ts";
import { EXTERNAL_PACKAGE } from "../../syntax/resolution.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getBasename, getDirname, isInDirectory } from "../../system/files.ts";
import { JAVA_IMPLICIT_PREFIX } from "./imports.ts";

const SOURCE_SET = /^(?<module>(?:.*?\/)??)src\/(?<set>[^/]+)\/(?:java|kotlin)[^/]*\//;

const isMainSource = (path: string): boolean => SOURCE_SET.exec(path)?.groups?.set === "main";
const getModule = (path: string): string => SOURCE_SET.exec(path)?.groups?.module ?? "";
const getPackage = (path: string): string => getDirname(path.replace(SOURCE_SET, ""));

/**
 * Returns the common parent of the project's packages, or all packages if that parent is top-level,
 * like `com`.
 */
function findProjectPackages(paths: string[]): string[] {
  const packages = [...new Set(paths.map(getPackage))].filter(Boolean);
  let commonPrefix = packages[0] ?? "";
  for (const name of packages)
    while (!isInDirectory(commonPrefix, name)) commonPrefix = getDirname(commonPrefix);
  return commonPrefix.includes("/") ? [commonPrefix] : packages;
}

export function createJavaResolver(files: FileTree): ImportResolver {
  const sourcePaths = [...files.listPaths()].filter((path) => /\.(java|kt)$/.test(path));
  const byClass = Map.groupBy(sourcePaths, (path) => getBasename(path).replace(/\.\w+$/, ""));
  const getProjectPackages = createLazy(() => findProjectPackages(sourcePaths));

  const findClassFiles = (parts: string[], importer: string): string[] => {
    const directory = parts.slice(0, -1).join("/");
    const isInPackage = (path: string): boolean =>
      SOURCE_SET.test(path) || directory === ""
        ? getPackage(path) === directory
        : `/${getDirname(path)}`.endsWith(`/${directory}`);
    // Main code is compiled without the tests.
    const isVisible = (path: string): boolean =>
      !isMainSource(importer) || !/(^|\/)src\/test\//.test(path);
    const matches = (byClass.get(parts.at(-1) ?? "") ?? []).filter(
      (path) => isInPackage(path) && isVisible(path),
    );
    const sameModule = matches.filter((path) => getModule(path) === getModule(importer));
    return sameModule.length > 0 ? sameModule : matches;
  };

  return (specifier, importer) => {
    const parts = specifier.replace(JAVA_IMPLICIT_PREFIX, "").split(".");
    // The name may continue after the top-level class, with a nested class or a static member.
    for (let length = parts.length; length > 0; length--) {
      const paths = findClassFiles(parts.slice(0, length), importer);
      if (paths.length > 0) return { kind: "found", paths };
    }
    const classPath = parts
      .slice(0, parts.findIndex((part) => /^[\p{Lu}*]/u.test(part)) + 1 || undefined)
      .join("/");
    if (
      specifier.startsWith(JAVA_IMPLICIT_PREFIX) ||
      !getProjectPackages().some((name) => isInDirectory(name, classPath))
    )
      return EXTERNAL_PACKAGE;
    const isPackageWildcard =
      classPath.endsWith("*") &&
      sourcePaths.some((path) => getPackage(path) === getDirname(classPath));
    if (isPackageWildcard) return { kind: "found", paths: [] };
    return {
      kind: "missing",
      path: `${getModule(importer)}src/main/java/${classPath.replace("*", "package-info")}.java`,
    };
  };
}
