// Derives the CI steps that install a project's dependencies from the files in its root directory.
import { NODE_VERSION_FILES } from "./javascript/install.ts";
import { TOOLCHAINS } from "./registry.ts";
import type { TextFileReader } from "./toolchain.ts";

export interface CiSetup {
  /** Debian packages to install on an image that has only Node. */
  packages: string[];
  lines: string[];
  nodeVersionFile: string | undefined;
}

export function detectCiSetup(readFile: TextFileReader): CiSetup {
  const setups = TOOLCHAINS.map(({ ciPackages = [], getCiSteps }) => ({
    ciPackages,
    lines: getCiSteps?.(readFile) ?? [],
  }));
  return {
    packages: setups.flatMap(({ ciPackages, lines }) => (lines.length > 0 ? ciPackages : [])),
    lines: setups.flatMap(({ lines }) => lines),
    nodeVersionFile: NODE_VERSION_FILES.find((file) => readFile(file) !== undefined),
  };
}
