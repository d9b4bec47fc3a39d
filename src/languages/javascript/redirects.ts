// Detects changes that redirect a JavaScript import to other code: an alias, an import map, or a
// file with the same base name.

import fs from "node:fs";
import type { ImportRedirects } from "../../syntax/reader.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getBasename, getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import { parseObjectOrEmpty } from "../../system/schema.ts";
import { DECLARATION_FILE, EXTENSIONS } from "./extensions.ts";

const serializeImportMaps = (files: FileTree, manifest: string): string =>
  JSON.stringify(
    ["name", "main", "imports", "exports"].map(
      (key) => parseObjectOrEmpty(files.readText(manifest))[key],
    ),
  );

export const javaScriptRedirects: ImportRedirects = {
  mayRedirect({ before, head }, path) {
    if (/^[jt]sconfig.*\.json$/.test(getBasename(path))) return true;
    if (getBasename(path) === "package.json")
      return serializeImportMaps(before, path) !== serializeImportMaps(head, path);
    if (!EXTENSIONS.includes(path.slice(path.lastIndexOf(".") + 1)) || before.has(path))
      return false;
    const stem = path.replace(/(?:\/index)?\.\w+$/, "");
    return EXTENSIONS.some(
      (extension) => before.has(`${stem}.${extension}`) || before.has(`${stem}/index.${extension}`),
    );
  },

  findShadowedPackage({ root }, { specifier, importer }, resolve) {
    const replacement = resolve(specifier, importer).find((path) => !DECLARATION_FILE.test(path));
    const name = /^(?:@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0];
    if (!replacement || !name) return undefined;
    // A workspace package is only a symlink in node_modules, and does not count as installed.
    const installed = listAncestorDirectories(getDirname(importer))
      .map((directory) => joinPath(directory, "node_modules", name))
      .find(
        (path) =>
          fs.existsSync(`${root}/${path}`) &&
          fs.realpathSync(`${root}/${path}`).includes("node_modules"),
      );
    return installed ? { installed, replacement } : undefined;
  },

  // Runners differ in which extension they try first.
  listAlternativePaths: (specifier, path) =>
    !/\.\w+$/.test(getBasename(specifier)) &&
    EXTENSIONS.some((extension) => path.endsWith(`.${extension}`))
      ? EXTENSIONS.map((extension) => path.replace(/\w+$/, extension))
      : [],
};
