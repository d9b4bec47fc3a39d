// Reads a Go coverage profile: one block of statements per line, repeated for each test binary.

import { getBasename, getDirname, joinPath, readLines } from "../../system/files.ts";
import type { ProjectFiles } from "../contract.ts";
import {
  type CoverageEntry,
  type CoverageFormat,
  createCoverageEntry,
  LineCoverage,
  MalformedReportError,
} from "../line-coverage.ts";
import { readModulePath } from "./packages.ts";

const BLOCK = /^(.+):(\d+)\.(\d+),(\d+)\.(\d+) (\d+) (\d+)\s*$/;

function readGoProfile(file: string): CoverageEntry[] {
  const files = new Map<string, LineCoverage>();
  for (const text of readLines(file)) {
    if (/^(mode: \w+)?\s*$/.test(text)) continue;
    const [, name, first, column = "", last, lastColumn, statements, count] =
      BLOCK.exec(text) ?? [];
    if (!name) throw new MalformedReportError("a line is truncated or is not a Go profile block");
    const lines = files.get(name) ?? new LineCoverage();
    files.set(name, lines);
    if (statements === "0") continue;
    // A block that ends at column 1 contains nothing on that line.
    const end = Math.max(Number(first), Number(last) - Number(lastColumn === "1"));
    for (let line = Number(first); line <= end; line++) lines.addLine(line, count !== "0");
    // A block may start on a covered line, as the body of an `if` does.
    lines.addBranch(Number(first), column, count !== "0");
  }
  return [...files].map(([name, lines]) => createCoverageEntry(name, lines));
}

const listModuleDirectories = (project: ProjectFiles): string[] =>
  project
    .listPaths()
    .filter((file) => getBasename(file) === "go.mod")
    .map(getDirname);

export const GO_PROFILE_FORMAT: CoverageFormat = {
  pattern: /^\s*mode: \w+/,
  read: readGoProfile,
  // An import path outside the project's modules belongs to a dependency, and matches no file.
  createNameResolver(project, baseDirectory) {
    const modules = listModuleDirectories(project).map((directory) => ({
      directory,
      prefix: `${readModulePath(project, directory)}/`,
    }));
    return (name) => {
      if (modules.length === 0 || /^(\.|_?\/|[a-z]:)/i.test(name)) return undefined;
      const matches = modules
        .filter(({ prefix }) => name.startsWith(prefix))
        .map(({ directory, prefix }) => ({
          directory,
          file: joinPath(directory, name.slice(prefix.length)),
        }))
        .filter(({ file }) => project.has(file));
      const baseMatch = matches.find(({ directory }) => directory === baseDirectory);
      return baseMatch ? [baseMatch.file] : [...new Set(matches.map(({ file }) => file))];
    };
  },
  explainMismatch: (project) =>
    listModuleDirectories(project).length === 0
      ? "a Go profile identifies files by module path, and this project has no go.mod"
      : undefined,
};
