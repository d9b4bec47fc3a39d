// The test side and source side of a project: finds the changes on each, and combines one tree's
// tests with another's source.

import { listChangedPaths, listPossiblyChangedPaths, type Tree } from "../git/tree.ts";
import { getTestRegionFinder } from "../languages/read.ts";
import { isFileSelected } from "../runners/command.ts";
import type { RunnerInvocation } from "../runners/contract.ts";
import { getToolchainValues, RUNNER_FILES } from "../runners/registry.ts";
import type { FileSplitter } from "../syntax/file-splitter.ts";
import type { TestCase } from "../syntax/types.ts";
import { createFileVersion, type FileVersion } from "../system/file-version.ts";
import {
  getBasename,
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../system/files.ts";
import { isGlob } from "../system/glob.ts";
import { createFileSplitter } from "./file-splitter.ts";
import { PathClassifier } from "./path-classifier.ts";
import {
  CODE_FILE_PATTERN,
  classifyTestDirectory,
  FIXTURE_DIRECTORY_PATTERN,
  isSharedScopeTestFile,
  POSSIBLE_HELPER_PATTERN,
  TEST_FILE_PATTERN,
} from "./path-patterns.ts";
import { findFilesLoadedByConfig, resolveExistingFiles } from "./runner-loads.ts";

export class FileClassifier extends PathClassifier {
  readonly #codeIndex = this.context.codeIndex;
  readonly #roots = new WeakMap<Tree, string[]>();

  isTest = (path: string): boolean => this.getKind(path) === "test";

  /** Returns undefined unless `path` has parts on both sides. */
  getSplitter(path: string): FileSplitter | undefined {
    const splitter = createFileSplitter(path);
    return splitter && !this.isTest(path) ? splitter : undefined;
  }

  /**
   * Whether `path` declares tests, directly or through a helper, as opposed to only supporting
   * them.
   */
  isRootTest(tree: Tree, path: string): boolean {
    if (
      !tree.has(path) ||
      FIXTURE_DIRECTORY_PATTERN.test(path) ||
      !RUNNER_FILES.some(({ language }) => language.test(path))
    )
      return false;
    if (TEST_FILE_PATTERN.test(path))
      return !isSharedScopeTestFile(path) || this.#declaresTests(tree, path);
    const splitter = this.getSplitter(path);
    if (splitter)
      return splitter.getTestPart(tree.readText(path)) !== "" && this.#declaresTests(tree, path);
    const isUsed = ({ wrapperName }: TestCase): boolean =>
      wrapperName === undefined || tree.readText(path)?.includes(wrapperName) === true;
    const declaresUsedTests = (helper: string): boolean =>
      this.isTest(helper) && this.#listTests(tree, helper).some(isUsed);
    return (
      this.isTest(path) &&
      (this.#declaresTests(tree, path) ||
        this.#codeIndex.listImportedFiles(tree, path).some(declaresUsedTests))
    );
  }

  #listTests(tree: Tree, path: string): TestCase[] {
    return this.#codeIndex.parseTestFile(tree, path)?.getTests() ?? [];
  }

  #declaresTests(tree: Tree, path: string): boolean {
    return this.#listTests(tree, path).some(({ wrapperName }) => wrapperName === undefined);
  }

  /** Whether `line` is test code, in a test file or in a source file's inline test module. */
  isTestLine(tree: Tree, path: string, line: number): boolean {
    if (this.isTest(path)) return true;
    const text = tree.readText(path) ?? "";
    const getLineNumber = (offset: number): number => text.slice(0, offset).split("\n").length;
    return (
      getTestRegionFinder(path)?.(text).some(
        ({ start, end }) => getLineNumber(start) <= line && line <= getLineNumber(end),
      ) ?? false
    );
  }

  listRootTests(tree: Tree): string[] {
    const canBeRoot = (path: string): boolean =>
      TEST_FILE_PATTERN.test(path) ||
      getTestRegionFinder(path) !== undefined ||
      classifyTestDirectory(path) !== undefined ||
      POSSIBLE_HELPER_PATTERN.test(path) ||
      this.isPolicyTest(path);
    return this.#roots.getOrInsertComputed(tree, () =>
      tree.listPaths().filter((path) => canBeRoot(path) && this.isRootTest(tree, path)),
    );
  }

  /**
   * Returns the root tests, plus the files that may be doctests or test programs for runners that
   * run those.
   */
  listPossibleTestFiles(tree: Tree): string[] {
    const doctestFiles = RUNNER_FILES.flatMap(({ language, testSide: { doctestPattern } }) =>
      doctestPattern
        ? tree
            .listPaths()
            .filter(
              (path) =>
                language.test(path) &&
                !FIXTURE_DIRECTORY_PATTERN.test(path) &&
                (classifyTestDirectory(path) === "test-root" ||
                  doctestPattern.test(tree.readText(path) ?? "")),
            )
        : [],
    );
    const configuredDoctestFiles = RUNNER_FILES.flatMap(
      ({ language, testSide: { doctestOptionPattern } }) =>
        this.listConfigFiles(tree)
          .filter((config) => doctestOptionPattern?.test(tree.readText(config) ?? ""))
          .flatMap((config) =>
            tree
              .listPaths()
              .filter((path) => isInDirectory(getDirname(config), path) && language.test(path)),
          ),
    );
    return [...this.listRootTests(tree), ...doctestFiles, ...configuredDoctestFiles];
  }

  /** Returns the root tests that import or mention `supportPaths`, or own them as snapshots. */
  findDependentRootTests(tree: Tree, supportPaths: string[]): string[] {
    const reached = new Set(supportPaths);
    const sharedScopeFiles =
      supportPaths.length > 0 ? tree.listPaths().filter(isSharedScopeTestFile) : [];
    for (const path of reached) {
      if (this.isRootTest(tree, path)) continue;
      const { word, files } = this.findReferenceCandidates(path);
      const usesPath = (file: string): boolean =>
        CODE_FILE_PATTERN.test(path)
          ? this.#codeIndex.listImportedFiles(tree, file).includes(path)
          : tree.readText(file)?.includes(word) === true;
      const snapshotOwners = getToolchainValues("getSnapshotOwner").map((getOwner) =>
        getOwner(path),
      );
      // In a shared scope, a file can be used without being mentioned by name.
      const siblings = sharedScopeFiles.filter(
        (file) =>
          isInDirectory(getDirname(file), path) &&
          this.#codeIndex.listImportedFiles(tree, file).includes(path),
      );
      for (const file of [
        ...snapshotOwners,
        ...siblings,
        ...files.filter((candidate) => this.isTest(candidate) && usesPath(candidate)),
      ])
        reached.add(file);
    }
    return [...reached].filter((path) => this.isRootTest(tree, path));
  }

  /** Returns all source-side paths that differ, including non-code files. */
  findSourceSideChanges(a: Tree, b: Tree): string[] {
    return listChangedPaths(a, b, (path) => !this.isTest(path) && !this.isExempt(path));
  }

  findTestChanges(a: Tree, b: Tree): string[] {
    return listChangedPaths(
      a,
      b,
      (path) => this.isTest(path) || this.getSplitter(path) !== undefined,
    ).filter((path) => this.#hasPartChanged("getTestPart", path, a, b));
  }

  /** Returns the source code paths that differ. Other source-side files need no Red. */
  findSourceChanges(a: Tree, b: Tree): string[] {
    return listChangedPaths(a, b, (path) => this.getKind(path) === "source").filter((path) =>
      this.#hasPartChanged("getSourcePart", path, a, b),
    );
  }

  /** Returns true for a file that is not split. */
  #hasPartChanged(part: "getTestPart" | "getSourcePart", path: string, a: Tree, b: Tree): boolean {
    const getPart = this.getSplitter(path)?.[part];
    return !getPart || getPart(a.readText(path)) !== getPart(b.readText(path));
  }

  /** Returns `path` with its test side from `tests` and its source side from `source`. */
  combineFile(path: string, tests: Tree, source: Tree): FileVersion | undefined {
    const splitter = this.getSplitter(path);
    if (!splitter) return this.isTest(path) ? tests.get(path) : source.get(path);
    if (source.has(path) && !this.#hasPartChanged("getTestPart", path, tests, source))
      return source.get(path);
    if (
      source.has(path) &&
      tests.has(path) &&
      !this.#hasPartChanged("getSourcePart", path, tests, source)
    )
      return tests.get(path);
    const combined = splitter.combineParts(tests.readText(path), source.readText(path));
    return combined === undefined
      ? undefined
      : createFileVersion(combined, (source.get(path) ?? tests.get(path))?.mode);
  }

  combineTrees(tests: Tree, source: Tree): Tree {
    return source.withChanges(
      listPossiblyChangedPaths(tests, source).map((path) => [
        path,
        this.combineFile(path, tests, source),
      ]),
    );
  }

  /**
   * Returns the test files in `tree` that `invocation` targets, or undefined if it leaves discovery
   * to the runner.
   */
  selectTestFiles(tree: Tree, invocation: RunnerInvocation): string[] | undefined {
    if (invocation.targets.length === 0) return undefined;
    const targetPaths = invocation.targets.map((target) => joinPath(invocation.cwd, target));
    if (targetPaths.every((path) => tree.has(path))) return targetPaths;
    const globInvocation = { ...invocation, targets: invocation.targets.filter(isGlob) };
    const isSelected = (path: string): boolean =>
      targetPaths.includes(path) ||
      this.isRootTest(tree, path) ||
      (globInvocation.targets.length > 0 &&
        isFileSelected(globInvocation, path) &&
        this.isTest(path));
    return tree.listPaths().filter((path) => isFileSelected(invocation, path) && isSelected(path));
  }

  /**
   * Returns the files that determine the behaviour of `roots` under `invocation`: the roots, their
   * test-side imports, their snapshots and the config.
   */
  findSupportFiles(tree: Tree, roots: string[], invocation: RunnerInvocation): Set<string> {
    const { config, manifestKeys } = invocation.runner.testSide;
    const paths = [invocation.cwd, ...roots];
    const configs = this.listConfigFiles(tree).filter((path) => {
      const scope =
        getBasename(path) in manifestKeys
          ? getDirname(path)
          : path.slice(0, config.exec(path)?.index ?? path.length);
      return paths.some((scopedPath) => isInDirectory(scope, scopedPath));
    });
    const loads = [
      ...configs.flatMap((path) => findFilesLoadedByConfig(this.#codeIndex, tree, path)),
      ...resolveExistingFiles(this.#codeIndex, tree, invocation.preloadedFiles),
    ];
    const snapshots = getToolchainValues("listSnapshotPaths").flatMap((listPaths) =>
      roots.flatMap(listPaths),
    );
    const entryPaths = [
      ...roots,
      ...configs,
      ...[...loads, ...snapshots].filter((path) => tree.has(path) && this.isTest(path)),
    ];
    // Where a package's tests share one scope, a sibling that declares its own tests is not
    // support.
    const isSupport = (path: string): boolean =>
      this.isTest(path) && !(TEST_FILE_PATTERN.test(path) && this.#declaresTests(tree, path));
    return this.#codeIndex.getImportClosure(tree, entryPaths, isSupport);
  }

  /**
   * Returns the manifest and lockfile paths in the ancestor directories of `roots`, whether or not
   * they exist.
   */
  listDependencyManifests(roots: string[], { runner, cwd }: RunnerInvocation): string[] {
    const directories = new Set([cwd, ...roots.map(getDirname)].flatMap(listAncestorDirectories));
    return [...directories].flatMap((directory) =>
      [...runner.manifests, ...runner.testSide.lockfiles].map((name) => joinPath(directory, name)),
    );
  }
}
