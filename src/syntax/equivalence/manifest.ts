// Reads a setting of the package that contains a source file.

import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { SourceFile } from "./rules.ts";

/** Returns the text of the nearest file named `name` in the directory of `path` or above it. */
export const readNearestManifest = ({ files, path }: SourceFile, name: string): string =>
  listAncestorDirectories(getDirname(path))
    .map((directory) => files.readText(joinPath(directory, name)))
    .find((text) => text !== undefined) ?? "";
