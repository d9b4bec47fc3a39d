// The results of resolving an import.

import type { ImportResolution } from "./types.ts";

/** The import refers to something outside the project. */
export const EXTERNAL_PACKAGE: ImportResolution = { kind: "package" };

/** Returns `fallback` if `paths` is empty. */
export const createResolution = (
  paths: string[],
  fallback: ImportResolution = EXTERNAL_PACKAGE,
): ImportResolution => (paths.length > 0 ? { kind: "found", paths } : fallback);
