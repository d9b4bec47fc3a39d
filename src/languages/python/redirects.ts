// Detects a new Python module that shadows a project, standard or installed module of the same
// name.

import type { ImportRedirects } from "../../syntax/reader.ts";
import { getBasename, getDirname, isInDirectory, joinPath } from "../../system/files.ts";
import { OPTIONAL_IMPORT_SUFFIX } from "./imports.ts";
import { describeExternalModule } from "./installed.ts";

const getModuleStem = (path: string): string => path.replace(/(?:\/__init__)?\.py$/, "");

export const pythonRedirectDetector: ImportRedirects = {
  mayRedirect(change, path) {
    const { before, head } = change;
    if (!path.endsWith(".py") || before.has(path)) return false;
    const stem = getModuleStem(path);
    if (before.has(`${stem}.py`) || before.has(`${stem}/__init__.py`)) return true;
    const parentDirectory = getDirname(stem);
    const isTopLevel =
      parentDirectory === "" || !head.has(joinPath(parentDirectory, "__init__.py"));
    return (
      isTopLevel && describeExternalModule(change, getBasename(stem), parentDirectory) !== undefined
    );
  },

  findShadowedPackage(change, { specifier, importer }, resolve, otherSites) {
    const name = /^\w+/.exec(specifier)?.[0];
    if (!name || specifier.endsWith(OPTIONAL_IMPORT_SUFFIX)) return undefined;
    const [replacement = ""] = resolve(name, importer);
    if (!change.head.has(replacement) || change.before.has(replacement)) return undefined;
    // The resolver also tries directories that may not be on `sys.path`. Another import must show
    // that this one is.
    const parentDirectory = getDirname(getModuleStem(replacement));
    const isOnPath =
      isInDirectory(parentDirectory, importer) ||
      otherSites.some((other) => {
        const topLevelName = /^\w+/.exec(other.specifier)?.[0] ?? name;
        return (
          topLevelName !== name &&
          resolve(topLevelName, other.importer).some(
            (path) => getDirname(getModuleStem(path)) === parentDirectory,
          )
        );
      });
    const installed = isOnPath
      ? describeExternalModule(change, name, getDirname(importer))
      : undefined;
    return installed ? { installed, replacement } : undefined;
  },
};
