// Classifies a file as test side or source side. The branch's author chooses file names, so where a
// name could exempt production code from the gate, the content on the base decides.

import type { Git } from "../git/git.ts";
import type { Tree } from "../git/tree.ts";
import { getToolchainValues } from "../runners/registry.ts";
import {
  getBasename,
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../system/files.ts";
import { createGlobListMatcher } from "../system/glob.ts";
import type { CodeIndex } from "./code-index.ts";
import { isSharedManifest } from "./file-splitter.ts";
import {
  CODE_FILE_PATTERN,
  canBeTestHelper,
  classifyTestDirectory,
  DECLARATION_FILE_PATTERN,
  getImportStem,
  getTestDirectoryPath,
  IMPORTABLE_DATA_PATTERN,
  isToolingPath,
  MANIFEST_NAMES,
  RUNNER_CONFIG_PATTERN,
  TEST_FILE_PATTERN,
  TEST_HELPER_PATTERN,
  TOOL_CONFIG_PATTERN,
  VENDORED_TOOL_PATTERN,
} from "./path-patterns.ts";
import { findFilesLoadedByConfig, resolveExistingFiles } from "./runner-loads.ts";
import { WordIndex } from "./word-index.ts";

/** "other" is a source-side file that is not code. "exempt" is on neither side. */
export type FileKind = "test" | "source" | "other" | "exempt";

export interface ClassifierContext {
  git: Git;
  codeIndex: CodeIndex;
  base: Tree;
  head: Tree;
  policy: { source: string[]; tests: string[] };
  isExempt(path: string): boolean;
}

export class PathClassifier {
  protected readonly context: ClassifierContext;
  readonly #wordIndex: WordIndex;
  readonly #kinds = new Map<string, FileKind>();
  readonly #isPolicySource: (path: string) => boolean;
  /** Whether the policy's `tests` globs match `path`. */
  protected readonly isPolicyTest: (path: string) => boolean;
  readonly #runnerLoadedFiles = new Map<Tree, Set<string>>();
  readonly #configs = new WeakMap<Tree, string[]>();
  readonly #commandLoads = new Set<string>();

  constructor(context: ClassifierContext) {
    this.context = context;
    this.#wordIndex = new WordIndex(context.git, context.base, context.head);
    this.isPolicyTest = createGlobListMatcher(context.policy.tests);
    this.#isPolicySource = createGlobListMatcher(context.policy.source);
  }

  getKind(path: string): FileKind {
    return this.#kinds.getOrInsertComputed(path, () => {
      // Provisional value, so that files in an import cycle cannot classify each other as source.
      this.#kinds.set(path, "other");
      return this.#classifyPath(path);
    });
  }

  /** Whether `path` belongs to an example, a benchmark, a doc site or a tool. */
  isTooling = (path: string): boolean => isToolingPath(path) && !this.#isProductModule(path);

  isExempt = (path: string): boolean => this.context.isExempt(path);

  /**
   * Returns the word that a reference to `path` would contain, and the code files that may contain
   * that word.
   */
  findReferenceCandidates(path: string): { word: string; files: string[] } {
    const word = getImportStem(path);
    return { word, files: this.#wordIndex.findFiles(word) };
  }

  /** Registers the files that a command's options load, such as preloads. */
  registerCommandLoads(loadPaths: string[]): void {
    const { codeIndex, head } = this.context;
    for (const path of resolveExistingFiles(codeIndex, head, loadPaths)) {
      this.#commandLoads.add(path);
      this.#kinds.delete(path);
    }
  }

  /** Returns every runner config file and shared manifest in `tree`. */
  listConfigFiles(tree: Tree): string[] {
    const isConfig = (path: string): boolean =>
      RUNNER_CONFIG_PATTERN.test(path) || isSharedManifest(path);
    const { base } = this.context;
    return this.#configs.getOrInsertComputed(tree, () => {
      if (tree === base) return base.listPaths().filter(isConfig);
      const candidates = new Set([
        ...this.listConfigFiles(base),
        ...tree.changes.keys().filter(isConfig),
      ]);
      return [...candidates].filter((path) => tree.has(path));
    });
  }

  #classifyPath(path: string): FileKind {
    if (this.context.isExempt(path)) return "exempt";
    // A broad `source` glob must not override tests that are colocated with the source.
    if (this.isPolicyTest(path) || TEST_FILE_PATTERN.test(path) || RUNNER_CONFIG_PATTERN.test(path))
      return "test";
    const hasTestDirectory = classifyTestDirectory(path) !== undefined;
    const directoryKind =
      hasTestDirectory && !this.#isProductModule(path) ? classifyTestDirectory(path) : undefined;
    // A declaration file is source only if source loads it by its full name, which executes it.
    const isDeclaration = DECLARATION_FILE_PATTERN.test(path);
    if (this.#isPolicySource(path) && !isDeclaration) return "source";
    if (
      directoryKind === "test-only" ||
      (directoryKind === "test-root" && this.#isBesideManifest(getTestDirectoryPath(path)))
    )
      return "test";
    const { base, head } = this.context;
    const originTree = base.has(path) ? base : head;
    if (this.context.codeIndex.isTestOnly(originTree, path)) return "test";
    const isSupport =
      directoryKind === "test-root" ||
      directoryKind === "test-support" ||
      this.#isLikelySupport(path, originTree, directoryKind === "inside-source");
    if (isSupport && !this.#isImportedBySource(path, [originTree])) return "test";
    const isCode = CODE_FILE_PATTERN.test(path) || this.#isScript(path, originTree);
    const isTooling =
      this.isTooling(path) || (TOOL_CONFIG_PATTERN.test(path) && this.#isBesideManifest(path));
    if (isCode && !isDeclaration && (!isTooling || this.#isPublished(path))) return "source";
    return (isCode || IMPORTABLE_DATA_PATTERN.test(path)) &&
      this.#isImportedBySource(path, [base, head])
      ? "source"
      : "other";
  }

  /** Whether the names of the directories of `path` are only parts of a module's name. */
  #isProductModule(path: string): boolean {
    const { base, head } = this.context;
    return getToolchainValues("findModuleRoot").some((findModuleRoot) => {
      const root = findModuleRoot(base.has(path) ? base : head, path);
      if (root === undefined) return false;
      const shortPath = joinPath(root, getBasename(path));
      return !isToolingPath(shortPath) && classifyTestDirectory(shortPath) === undefined;
    });
  }

  #isScript(path: string, tree: Tree): boolean {
    return (
      !getBasename(path).includes(".") && tree.get(path)?.read().subarray(0, 2).toString() === "#!"
    );
  }

  #isBesideManifest(path: string): boolean {
    return (
      getDirname(path) === "" ||
      MANIFEST_NAMES.some((name) => this.context.head.has(joinPath(getDirname(path), name)))
    );
  }

  /** Whether a manifest in an ancestor directory lists `path` as an entry point. */
  #isPublished(path: string): boolean {
    const { base, head } = this.context;
    return listAncestorDirectories(getDirname(path)).some((directory) =>
      [base, head].some((tree) =>
        getToolchainValues("isEntryPoint").some((isEntryPoint) =>
          isEntryPoint(
            (file) => tree.readText(joinPath(directory, file)),
            path.slice(directory ? directory.length + 1 : 0),
          ),
        ),
      ),
    );
  }

  #isLikelySupport(path: string, originTree: Tree, isInTestDirectory: boolean): boolean {
    if (TEST_HELPER_PATTERN.test(path) || this.#getRunnerLoadedFiles(originTree).has(path))
      return true;
    const { codeIndex, base } = this.context;
    if (
      this.#commandLoads.has(path) &&
      (originTree !== base || codeIndex.usesFramework(base, path))
    )
      return true;
    if (
      isInTestDirectory &&
      (!CODE_FILE_PATTERN.test(path) || this.#sharesDirectoryWithTests(path, originTree))
    )
      return true;
    return (
      canBeTestHelper(path) &&
      !VENDORED_TOOL_PATTERN.test(path) &&
      codeIndex.usesFramework(originTree, path)
    );
  }

  #sharesDirectoryWithTests(path: string, tree: Tree): boolean {
    const directory = /^(.*?(?:^|\/)tests?)\//.exec(path)?.[1];
    return (
      directory !== undefined &&
      tree
        .listPaths()
        .some((file) => isInDirectory(directory, file) && TEST_FILE_PATTERN.test(file))
    );
  }

  #getRunnerLoadedFiles(tree: Tree): Set<string> {
    const { codeIndex } = this.context;
    return this.#runnerLoadedFiles.getOrInsertComputed(tree, () =>
      codeIndex.getImportClosure(
        tree,
        this.listConfigFiles(tree).flatMap((config) =>
          findFilesLoadedByConfig(codeIndex, tree, config),
        ),
        (imported) => codeIndex.usesFramework(tree, imported),
      ),
    );
  }

  #isImportedBySource(path: string, trees: Tree[]): boolean {
    if (!CODE_FILE_PATTERN.test(path) && !IMPORTABLE_DATA_PATTERN.test(path)) return false;
    const { word, files } = this.findReferenceCandidates(path);
    return files.some(
      (importer) =>
        !TEST_FILE_PATTERN.test(importer) &&
        trees.some(
          (tree) =>
            tree.readText(importer)?.includes(word) &&
            this.context.codeIndex.listImportedFiles(tree, importer).includes(path),
        ) &&
        this.getKind(importer) === "source",
    );
  }
}
