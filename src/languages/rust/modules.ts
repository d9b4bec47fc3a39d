// The module tree of a project's crates: resolves paths to files and identifies test-only files.

import { createLazy, memoizeByKey } from "../../syntax/memoize.ts";
import { createResolution, EXTERNAL_PACKAGE } from "../../syntax/resolution.ts";
import type { FileTree, ImportResolution } from "../../syntax/types.ts";
import { getBasename, getDirname, isInDirectory, joinPath } from "../../system/files.ts";
import { type FileInclusion, findFileInclusions, INHERITED_MACROS_SPECIFIER } from "./imports.ts";
import { findRustItems } from "./items.ts";
import { findPackageRoot, MANIFEST } from "./package-root.ts";
import { tokenizeRust } from "./syntax.ts";

/** Relative to the package root. */
const CRATE_ROOT =
  /^(?:build|src\/(?:lib|main)|(?:src\/bin|tests|examples|benches)\/[^/]+(?:\/main)?)\.rs$/;
/** A test that includes one of these files does not make it a fixture. */
const NEVER_FIXTURE = /(?:^|\/)Cargo\.\w+$|\.md$/;

const parseInclusions = memoizeByKey((text) => {
  const tokens = tokenizeRust(text);
  return findFileInclusions(tokens, findRustItems(tokens));
});

/** A file that includes another. */
interface Owner {
  file: string;
  isTestOnly: boolean;
}

export class RustModuleTree {
  readonly #files: FileTree;
  readonly #getPaths: () => string[];
  readonly #owners = new Map<string, Owner[]>();
  readonly #getLibraries = createLazy(() => this.#findLibraries());

  constructor(files: FileTree) {
    this.#files = files;
    this.#getPaths = createLazy(() =>
      [...files.listPaths()].filter(
        (path) => path.endsWith(".rs") || getBasename(path) === MANIFEST,
      ),
    );
  }

  resolve = (specifier: string, importer: string): ImportResolution => {
    if (specifier === INHERITED_MACROS_SPECIFIER) return this.#resolveMacroFiles(importer);
    if (specifier.includes(" ")) {
      const [path = ""] = this.#getCandidatePaths(specifier, importer);
      return this.#resolveFile(path);
    }
    const segments = specifier.split("::");
    const [first = ""] = segments;
    const isLocal =
      /^(?:crate|self|super)$/.test(first) || this.#findChildModule(importer, first) !== undefined;
    let file = isLocal ? importer : this.#getLibraries().get(first);
    if (file === undefined) return EXTERNAL_PACKAGE;
    // The segments after the last one that resolves to a file name items and inline modules.
    for (const segment of isLocal ? segments : segments.slice(1)) {
      const next = this.#resolveSegment(file, segment);
      if (next === undefined) break;
      file = next;
    }
    return this.#resolveFile(file);
  };

  /** Whether `path` belongs to at least one crate, and only in test builds. */
  isTestOnly = (path: string, visited: string[] = []): boolean => {
    const packageRoot = findPackageRoot(this.#files, path);
    if (packageRoot === undefined || NEVER_FIXTURE.test(path) || visited.includes(path))
      return false;
    if (path.endsWith(".rs") && this.#isCrateRoot(path))
      return isInDirectory(joinPath(packageRoot, "tests"), path);
    const owners = this.#findOwners(path);
    return (
      owners.length > 0 &&
      owners.every(
        ({ file, isTestOnly }) => isTestOnly || this.isTestOnly(file, [...visited, path]),
      )
    );
  };

  #resolveFile(path: string): ImportResolution {
    return this.#files.has(path) ? { kind: "found", paths: [path] } : { kind: "missing", path };
  }

  #resolveSegment(file: string, segment: string): string | undefined {
    if (segment === "crate") return this.#getAncestors(file).at(-1) ?? file;
    if (segment === "super") return this.#getAncestors(file)[0];
    return segment === "self" ? file : this.#findChildModule(file, segment);
  }

  #findChildModule(file: string, name: string): string | undefined {
    return this.#getCandidatePaths(`mod ${name.replace("r#", "")}`, file).find(
      (candidate) => candidate !== file && this.#files.has(candidate),
    );
  }

  #getAncestors(file: string): string[] {
    const chain = new Set([file]);
    for (const descendant of chain) {
      const [owner] = this.#isCrateRoot(descendant) ? [] : this.#findOwners(descendant);
      if (owner) chain.add(owner.file);
    }
    return [...chain].slice(1);
  }

  /**
   * Resolves the `#[macro_use]` modules, whose macros are in scope in `importer` without a `use`.
   */
  #resolveMacroFiles(importer: string): ImportResolution {
    const paths = this.#getAncestors(importer).flatMap((ancestor) =>
      this.#getInclusions(ancestor).flatMap(({ specifier, exportsMacros }) =>
        exportsMacros
          ? this.#getCandidatePaths(specifier, ancestor).filter((candidate) =>
              this.#files.has(candidate),
            )
          : [],
      ),
    );
    return createResolution(paths);
  }

  /** Returns the path that `specifier` refers to if it exists, or else every path that it could. */
  #getCandidatePaths(specifier: string, importer: string): string[] {
    const [, kind, name = ""] = /^(\w+) (.*)$/s.exec(specifier) ?? [];
    const importerDirectory = getDirname(importer);
    if (kind !== "mod")
      return [
        joinPath(
          kind === "file" ? importerDirectory : (findPackageRoot(this.#files, importer) ?? ""),
          name,
        ),
      ];
    const directory =
      getBasename(importer) === "mod.rs" || this.#isCrateRoot(importer)
        ? importerDirectory
        : importer.replace(/\.rs$/, "");
    // A file loaded by `#[path]`, or a helper in `tests/`, has its submodules in the other
    // directory.
    const directories = [
      directory,
      directory === importerDirectory ? importer.replace(/\.rs$/, "") : importerDirectory,
    ];
    const names = name.endsWith(".rs") ? [name] : [`${name}.rs`, `${name}/mod.rs`];
    const candidatePaths = directories.flatMap((candidate) =>
      names.map((fileName) => joinPath(candidate, fileName)),
    );
    const existingPath = candidatePaths.find((candidate) => this.#files.has(candidate));
    return existingPath ? [existingPath] : candidatePaths;
  }

  #findOwners(path: string): Owner[] {
    const cachedOwners = this.#owners.get(path);
    if (cachedOwners) return cachedOwners;
    const packageRoot = findPackageRoot(this.#files, path) ?? "";
    const name = getBasename(path);
    const module = name === "mod.rs" ? getBasename(getDirname(path)) : name.replace(/\.rs$/, "");
    const mayInclude = (text = ""): boolean =>
      text.includes(`${module};`) || text.includes(`${name}"`);
    const owners = this.#getPaths()
      .filter(
        (file) =>
          file !== path &&
          file.endsWith(".rs") &&
          isInDirectory(packageRoot, file) &&
          mayInclude(this.#files.readText(file)),
      )
      .flatMap((file) =>
        this.#getInclusions(file)
          .filter(({ specifier }) => this.#getCandidatePaths(specifier, file).includes(path))
          .map(({ isTestOnly }) => ({ file, isTestOnly })),
      );
    this.#owners.set(path, owners);
    return owners;
  }

  #getInclusions(file: string): FileInclusion[] {
    return parseInclusions(this.#files.readText(file) ?? "");
  }

  #isCrateRoot(path: string): boolean {
    const packageRoot = findPackageRoot(this.#files, path) ?? "";
    const relative = path.slice(packageRoot ? packageRoot.length + 1 : 0);
    return (
      CRATE_ROOT.test(relative) ||
      this.#files.readText(joinPath(packageRoot, MANIFEST))?.includes(`"${relative}"`) === true
    );
  }

  #findLibraries(): Map<string, string> {
    const libraries = new Map<string, string>();
    for (const manifest of this.#getPaths().filter((path) => getBasename(path) === MANIFEST)) {
      const readManifestValue = (section: string, key: string): string | undefined =>
        new RegExp(`^\\[${section}\\].*\\s(?:(?!\\[).*\\s)*?${key}\\s*=\\s*["']([^"']+)`, "m").exec(
          this.#files.readText(manifest) ?? "",
        )?.[1];
      const name =
        readManifestValue("lib", "name") ??
        readManifestValue("package", "name")?.replaceAll("-", "_");
      if (name)
        libraries.set(
          name,
          joinPath(getDirname(manifest), readManifestValue("lib", "path") ?? "src/lib.rs"),
        );
    }
    return libraries;
  }
}
