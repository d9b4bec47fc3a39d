// Parses each version of a code file once, and resolves its imports within a tree.

import type { Tree } from "../git/tree.ts";
import { readCodeFile } from "../languages/read.ts";
import { getLanguage, hasReader, LANGUAGES } from "../languages/registry.ts";
import { createImportResolver } from "../languages/resolve.ts";
import type { SourceOutline } from "../runners/contract.ts";
import type { CodeFile, ImportResolution, TestWrapper } from "../syntax/types.ts";

type FileCache = Map<string, CodeFile | undefined>;

export class CodeIndex {
  readonly #files: FileCache = new Map();
  readonly #filesByText = new Map<string, FileCache>();
  readonly #resolvers = new WeakMap<Tree, ReturnType<typeof createImportResolver>>();
  readonly #filesWithWrappers = new WeakMap<Tree, FileCache>();
  readonly #testOnlyPredicates = new WeakMap<Tree, ((path: string) => boolean)[]>();

  parseFile(tree: Tree, path: string): CodeFile | undefined {
    const version = hasReader(path) && tree.get(path);
    if (!version || version.mode === "120000") return undefined;
    // The same text has different ids in a snapshot, in a commit and on disk.
    return this.#files.getOrInsertComputed(`${path}\0${version.id}`, () =>
      this.#filesByText
        .getOrInsertComputed(path, () => new Map())
        .getOrInsertComputed(tree.readText(path) ?? "", (text) => readCodeFile(path, text)),
    );
  }

  /** Like `parseFile`, but includes the tests that the file declares through imported wrappers. */
  parseTestFile(tree: Tree, path: string): CodeFile | undefined {
    const cache = this.#filesWithWrappers.getOrInsertComputed(tree, () => new Map());
    return cache.getOrInsertComputed(path, () => {
      // Cache the result without wrappers first, so that import cycles terminate.
      const file = this.parseFile(tree, path);
      cache.set(path, file);
      return file?.applyWrappers((specifier, name) =>
        this.#findWrapper(tree, specifier, path, name),
      );
    });
  }

  #findWrapper(
    tree: Tree,
    specifier: string,
    importer: string,
    name: string,
  ): TestWrapper | undefined {
    const { getImports, resolveImport } = this.getOutline(tree);
    const modules = new Set(resolveImport(specifier, importer));
    for (const module of modules) {
      const text = tree.readText(module) ?? "";
      const wrapper = text.includes(name)
        ? this.parseTestFile(tree, module)?.getWrapper(name)
        : undefined;
      if (wrapper) return wrapper;
      // An import that binds no name may be a re-export.
      const reExports = getLanguage(module)?.reExportPattern?.test(text)
        ? getImports(module).filter(({ names }) => names.length === 0)
        : [];
      for (const reExported of reExports.flatMap((entry) => resolveImport(entry.specifier, module)))
        modules.add(reExported);
    }
    return undefined;
  }

  resolveImport(tree: Tree, specifier: string, importer: string): ImportResolution {
    return this.#resolvers.getOrInsertComputed(tree, createImportResolver)(specifier, importer);
  }

  getOutline(tree: Tree): SourceOutline {
    return {
      getTests: (path) => this.parseFile(tree, path)?.getTests() ?? [],
      getImports: (path) => this.parseFile(tree, path)?.getImports() ?? [],
      resolveImport: (specifier, importer) => {
        const resolution = this.resolveImport(tree, specifier, importer);
        return resolution.kind === "found" ? resolution.paths : [];
      },
    };
  }

  /** Returns the project files that `path` imports. */
  listImportedFiles(tree: Tree, path: string): string[] {
    const { getImports, resolveImport } = this.getOutline(tree);
    return getImports(path).flatMap(({ specifier }) => resolveImport(specifier, path));
  }

  /**
   * Returns `entryPaths` and their transitive imports, following only files that `shouldFollow`
   * accepts.
   */
  getImportClosure(
    tree: Tree,
    entryPaths: Iterable<string>,
    shouldFollow: (path: string) => boolean = () => true,
  ): Set<string> {
    const reached = new Set(entryPaths);
    for (const path of reached) {
      for (const imported of this.listImportedFiles(tree, path))
        if (!reached.has(imported) && shouldFollow(imported)) reached.add(imported);
    }
    return reached;
  }

  isTestOnly(tree: Tree, path: string): boolean {
    return this.#testOnlyPredicates
      .getOrInsertComputed(tree, () =>
        LANGUAGES.flatMap((language) => language.createTestOnlyFilter?.(tree) ?? []),
      )
      .some((isTestOnly) => isTestOnly(path));
  }

  usesFramework(tree: Tree, path: string): boolean {
    return Boolean(this.parseFile(tree, path)?.getFrameworkUses().length);
  }
}
