// Maps the paths in a report to project files. All paths of one report are resolved together.
import path from "node:path";
import type { Repository } from "../../git/repository.ts";
import type { ProjectFiles } from "../../runners/contract.ts";
import type { CoverageEntry } from "../../runners/line-coverage.ts";
import { getToolchainValues } from "../../runners/registry.ts";
import {
  getBasename,
  getDirname,
  getPathWithin,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../system/files.ts";
import { combinePatterns } from "../../system/patterns.ts";
import { createForeignPathResolver } from "./foreign-roots.ts";
import {
  getPathSuffixes,
  PathSuffixIndex,
  prefixDirectory,
  stripPathSuffix,
} from "./suffix-index.ts";

/** Maps each entry to its candidate files: none, one, or several if the path is ambiguous. */
type PathMatches<Key> = Map<Key, string[]>;
type NamedEntry = Pick<CoverageEntry, "name" | "sourceRoots">;

const EXTERNAL_SOURCE = combinePatterns(getToolchainValues("externalSourcePath"));

const isAbsolute = (name: string): boolean => /^([a-z]:)?\//i.test(name);

function normalizePath(name: string): string {
  const decoded =
    name.startsWith("file://") && URL.canParse(name)
      ? decodePercentEscapes(new URL(name).pathname)
      : name;
  return path.posix
    .normalize(decoded.replaceAll("\\", "/"))
    .replace(/^\/?([a-z]):/i, (_, drive: string) => `${drive.toUpperCase()}:`);
}

const decodePercentEscapes = (text: string): string =>
  text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());

export class ReportPathMatcher {
  readonly index: PathSuffixIndex;
  readonly #roots: string[];

  constructor(project: ProjectFiles, roots: string[]) {
    this.index = new PathSuffixIndex(project);
    this.#roots = roots
      .map((root) => normalizePath(`${root}/`))
      .sort((a, b) => b.length - a.length);
  }

  #findRoot(name: string): string | undefined {
    return this.#roots.find((root) => name.startsWith(root));
  }

  /** Returns undefined if none of `names` is under a known root. */
  #resolveUnderRoots(names: string[]): string[] | undefined {
    const files = names.flatMap((name) => {
      const root = this.#findRoot(name);
      return root === undefined ? [] : name.slice(root.length);
    });
    return files.length > 0 ? files.filter((file) => this.index.has(file)) : undefined;
  }

  /**
   * Resolves relative `names` from a directory that contains all of them, and prefers the first of
   * `baseDirectories`.
   */
  #createRelativeResolver(names: string[], baseDirectories: string[]): (name: string) => string[] {
    const [baseDirectory = ""] = baseDirectories;
    if (names.every((name) => this.index.has(prefixDirectory(baseDirectory, name))))
      return (name) => [prefixDirectory(baseDirectory, name)];
    const matchedNames = names.filter((name) => this.index.findBySuffix(name).length > 0);
    const [first = ""] = matchedNames;
    const commonRoots = this.index
      .findBySuffix(first)
      .map((file) => stripPathSuffix(first, file))
      .filter((directory) =>
        matchedNames.every((name) => this.index.has(prefixDirectory(directory, name))),
      );
    return (name) => {
      const suffixMatches = this.index.findBySuffix(name);
      const files =
        commonRoots.length > 0 && suffixMatches.length > 0
          ? commonRoots.map((directory) => prefixDirectory(directory, name))
          : suffixMatches;
      const nearestFiles = baseDirectories
        .map((directory) => prefixDirectory(directory, name))
        .filter((file) => files.includes(file));
      const descendantFiles = files.filter((file) => isInDirectory(baseDirectory, file));
      const isInBaseDirectory = nearestFiles[0] === prefixDirectory(baseDirectory, name);
      if (!isInBaseDirectory && descendantFiles.length > 0) return descendantFiles;
      return nearestFiles.length > 0 ? nearestFiles.slice(0, 1) : files;
    };
  }

  matchEntries<Key extends NamedEntry>(entries: Key[], baseDirectory: string): PathMatches<Key> {
    const baseDirectories = listAncestorDirectories(baseDirectory);
    const variants = new Map(
      entries.map((entry) => [entry, this.#getPathVariants(entry, baseDirectories)]),
    );
    const allVariants = [...variants.values()].flat();
    const absolute = allVariants.filter(isAbsolute);
    // If the report was made under a known root, a path outside that root is not a project file.
    const foreign = new Set(
      this.#resolveUnderRoots(absolute)?.length
        ? []
        : absolute.filter((name) => !EXTERNAL_SOURCE.test(name)),
    );
    const resolveUnknownRootPath = createForeignPathResolver(
      this.index,
      [...foreign],
      baseDirectories,
    );
    const matches: PathMatches<Key> = new Map();
    const relative = new Map<Key, string>();
    for (const [entry, names] of variants) {
      const resolved = names
        .filter((name) => foreign.has(name))
        .map(resolveUnknownRootPath)
        .filter((files) => files !== undefined);
      const files =
        this.#resolveUnderRoots(names) ?? (resolved.length > 0 ? resolved.flat() : undefined);
      const suffix = files ? undefined : this.#findMatchingSuffix(names, foreign);
      if (suffix === undefined) matches.set(entry, [...new Set(files)]);
      else relative.set(entry, suffix);
    }
    const resolveRelative = this.#createRelativeResolver([...relative.values()], baseDirectories);
    for (const [entry, name] of relative) matches.set(entry, resolveRelative(name));
    return matches;
  }

  #getPathVariants(
    { name: rawName, sourceRoots = [] }: NamedEntry,
    baseDirectories: string[],
  ): string[] {
    const name = normalizePath(rawName);
    if (isAbsolute(name)) return [name];
    const [root] = this.#roots;
    if (name.startsWith("../")) {
      const file = baseDirectories
        .map((directory) => joinPath(directory, name))
        .find((candidate) => this.index.has(candidate));
      if (file !== undefined) return [root === undefined ? file : root + file];
    }
    return [...sourceRoots.map((base) => normalizePath(`${base}/${name}`)), name].map((variant) =>
      variant.replace(/^(\.\.\/)+/, ""),
    );
  }

  /**
   * Returns the longest suffix that matches a project file. The basename alone is not enough for an
   * absolute path.
   */
  #findMatchingSuffix(names: string[], foreign: Set<string>): string | undefined {
    const [firstName = ""] = names;
    if (names.length === 1 && !isAbsolute(firstName)) return firstName;
    return names
      .flatMap((name) =>
        foreign.has(name)
          ? getPathSuffixes(name).filter((suffix) => suffix !== getBasename(name))
          : isAbsolute(name)
            ? []
            : name,
      )
      .find((suffix) => this.index.findBySuffix(suffix).length > 0);
  }
}

/**
 * Returns the project directory that the relative paths in `report`, the absolute path of a
 * `--report` file, most likely start from.
 */
export function getReportBaseDirectory({ root, cwd }: Repository, report: string): string {
  const relativePath = getPathWithin(root, report);
  return relativePath === undefined ? cwd : getDirname(relativePath);
}
