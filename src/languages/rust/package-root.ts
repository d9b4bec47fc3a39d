// Locates the Cargo package that contains a file.

import type { FileTree } from "../../syntax/types.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";

export const MANIFEST = "Cargo.toml";

export const findPackageRoot = (files: FileTree, path: string): string | undefined =>
  listAncestorDirectories(getDirname(path)).find((directory) =>
    files.has(joinPath(directory, MANIFEST)),
  );
