// Indexes the project's files by path suffix.
import type { ProjectFiles } from "../../runners/contract.ts";

/** Returns the text after each slash in `name`, longest first. */
export function getPathSuffixes(name: string): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(index + 1));
}

export const prefixDirectory = (directory: string, file: string): string =>
  directory ? `${directory}/${file}` : file;
export const stripPathSuffix = (suffix: string, file: string): string =>
  file.slice(0, Math.max(file.length - suffix.length - 1, 0));

export class PathSuffixIndex {
  readonly project: ProjectFiles;
  #bySuffix: Map<string, string[]> | undefined;

  constructor(project: ProjectFiles) {
    this.project = project;
  }

  has(file: string): boolean {
    return this.project.has(file);
  }

  findBySuffix(suffix: string): string[] {
    if (!this.#bySuffix) {
      this.#bySuffix = new Map();
      for (const file of this.project.listPaths()) {
        for (const key of [file, ...getPathSuffixes(file)])
          if (!this.#bySuffix.get(key)?.push(file)) this.#bySuffix.set(key, [file]);
      }
    }
    return this.#bySuffix.get(suffix) ?? [];
  }
}
