// The conventions of an ecosystem's package manager and tools, which its runners share. A path is
// classified before its runner is known, so each convention applies to every project.
import type { FileSplitter } from "../syntax/file-splitter.ts";
import type { FileTree } from "../syntax/types.ts";
import type { Env } from "../system/process.ts";
import type { CoverageFormat } from "./line-coverage.ts";
import type { QualityRules } from "./quality-rules.ts";

/** Returns the text of `file`, or undefined if it does not exist. */
export type TextFileReader = (file: string) => string | undefined;

/** The absolute roots of the checkout and of a scratch copy. */
export interface CopyRoots {
  checkoutRoot: string;
  copyRoot: string;
}

/** Whether `command` invokes a runner in `project`. */
export type TestCommandPredicate = (
  command: { argv: string[]; cwd: string },
  project: FileTree & { listPaths(): string[] },
) => boolean;

/** Measures the processes that tests spawn, which most runners do not. */
export interface ChildProcessCoverage {
  /**
   * Measuring slows the runner's workers, so it is enabled only if a file in `pathspecs` matches
   * the extended regular expression `spawnPattern`.
   */
  spawnPattern: string;
  pathspecs: string[];
  /** Returns the variables that make a process write raw coverage to the empty `directory`. */
  prepareRun(directory: string, root: string, env: Env): Env;
  /** Converts the raw coverage of the tree at `root`, and returns the paths of the reports. */
  writeReports(
    directory: string,
    root: string,
    tree: FileTree,
    isSelected: (path: string) => boolean,
  ): string[];
}

/** One command that a package script reaches. */
export interface ScriptStep {
  /** Undefined if it runs no tests. "unknown" if rgr cannot determine which tests it runs. */
  tests: "known" | "unknown" | undefined;
  /** True if a failure of the command fails the script. */
  failsScript: boolean;
}

export interface ScriptAnalyzer {
  /** Returns the shell command line of each script of the package in `directory`, by name. */
  readScripts(project: FileTree, directory: string): Map<string, string>;
  /** `isRunner` returns true if `argv` invokes a runner, and throws if it has a refused option. */
  analyzeSteps(
    scripts: Map<string, string>,
    name: string,
    isRunner: (argv: string[]) => boolean,
  ): ScriptStep[];
}

/** One shell command line that a test script runs, after the scripts that it calls are expanded. */
export interface CommandStep {
  /** The path of the manifest that declares the step. */
  manifest: string;
  text: string;
  cwd: string;
  /** The variables that the package manager sets. */
  env: Env;
  /** The `NAME=value` arguments of the steps that call this one. */
  assignments: string[];
  /** The earlier steps that change the shell's state, such as `export`. */
  prelude: string[];
  /** True if `text` has control flow other than `&&`, and so could not be split. */
  isCompound: boolean;
  /** True for a lint or type check, which builds nothing that a later step uses. */
  isStaticCheck: boolean;
  enforcesCoverage: boolean;
  /** True if the step only runs the test scripts of other packages. */
  runsOtherPackages: boolean;
  /** Why the step must not be run. */
  skipReason: string | undefined;
}

export interface StepLister {
  /** Returns [] unless `command` runs a script. */
  listCommandSteps(
    project: FileTree & { listPaths(): string[] },
    command: { argv: string[]; cwd: string },
  ): CommandStep[];
}

/** Returns the command line for `program` and `args`, or undefined if it is not installed. */
export type ToolFinder = (program: string, args: string) => string | undefined;

/** How `rgr run` finds a project's type check and lint, and protects their settings. */
export interface StaticCheckRules {
  detect(
    project: FileTree,
    findTool: ToolFinder,
  ): Partial<Record<"typecheck" | "lint", string | false>>;
  /** Matches the names of the tools' config files. */
  configName: RegExp;
  /** Returns the tools' settings in a manifest, as JSON data. */
  extractSettings?(path: string, text: string): unknown;
  /** Matches the programs whose first argument is a script. */
  interpreter?: RegExp;
  /** Directories, other than `Toolchain.binDirectory`, that may contain the tools. */
  toolDirectories?: string[];
}

export interface Toolchain {
  /** The Debian packages that a CI image with only Node needs for the toolchain. */
  ciPackages?: string[];
  /**
   * Returns the shell lines that install a project's dependencies in CI, or [] if its root
   * directory does not use the toolchain.
   */
  getCiSteps?(readFile: TextFileReader): string[];

  staticChecks?: StaticCheckRules;
  loadQualityRules?(): Promise<QualityRules>;
  /** The default name of the directory for build output. */
  outputDirectory?: string;
  /**
   * Names of directories whose content is installed or compiled, even if git does not ignore it.
   */
  dependencyDirectories?: string[];
  /** Matches the names of cache directories, which are omitted from a scratch copy. */
  cacheDirectory?: RegExp;
  /** Installed packages, which a scratch copy symlinks one by one if there are too many to copy. */
  packages?: {
    /** The name of the directory that they are installed in. */
    rootName: string;
    /** Matches the directory of one package. */
    directory: RegExp;
    /** Matches the paths inside a package, which are copied even if they are named like a cache. */
    content: RegExp;
  };
  /** The name of a file that marks a directory that cannot be moved, and is always symlinked. */
  environmentMarker?: string;
  /** Rewrites references to the checkout in the installed `file`, after it is copied. */
  relocateFile?(roots: CopyRoots, file: string): void;

  /** The directory, relative to a package, that the package manager adds to PATH. */
  binDirectory?: string;
  /** Environment variables whose paths into the checkout are redirected to the scratch copy. */
  pathVariables?: string[];
  /** Environment variables that are removed for every run. */
  removedVariables?: string[];

  /** The manifest that defines a package's test script, and the command that runs the script. */
  testScript?: {
    manifest: string;
    argv: string[];
    loadAnalyzer(): Promise<ScriptAnalyzer>;
    loadStepLister(): Promise<StepLister>;
  };
  /**
   * Splits a manifest at `keys`, from `TestSideRules.manifestKeys`. By default, keys name TOML or
   * INI sections.
   */
  splitManifest?(keys: string[], isTestCommand: TestCommandPredicate): FileSplitter;
  /** Whether the manifest of a package lists `path`, relative to the package, as an entry point. */
  isEntryPoint?(readFile: TextFileReader, path: string): boolean;
  /**
   * If `path` is a module or a route, returns the directory below which its directories are only
   * parts of its name. One called `docs`, `examples` or `spec` then does not exempt it.
   */
  findModuleRoot?(files: FileTree, path: string): string | undefined;
  /** Expands the placeholders in a path from a runner's config. */
  expandConfigPath?(value: string): string;
  /** Returns the import that is equivalent to preloading `path`, which may omit its extension. */
  toPreloadImport?(path: string): { specifier: string; importer: string };

  /** Modules that only the tests of a runner with no adapter import. */
  otherFrameworks?: string[];
  /** Matches source code that reads a variable that only a test runner sets. */
  runnerVariable?: RegExp;
  /** Matches source code that patches or loads the test framework without an import statement. */
  frameworkAccess?: RegExp;

  /** Matches the paths that are packaged into the product, even if no source references them. */
  packagedPath?: RegExp;
  /** Matches the paths that are always on the test side. */
  testOnlyPath?: RegExp;
  /** Matches, ignoring case, the paths that are test helpers unless source imports them. */
  testHelperPath?: RegExp;
  /** Matches the config files that are code, but not production code, at a package root. */
  toolConfigPath?: RegExp;
  /** Matches committed copies of the tools themselves, which are not searched or parsed. */
  vendoredPath?: RegExp;
  listSnapshotPaths?(testFile: string): string[];
  /** Returns the test file of the snapshot at `path`, or `path` if it is not a snapshot. */
  getSnapshotOwner?(path: string): string;

  /** Loads the reader of the toolchain's own coverage format. */
  loadCoverageFormat?(): Promise<CoverageFormat>;
  loadChildCoverage?(): Promise<ChildProcessCoverage>;
  /** Matches the absolute paths, in a coverage report, of dependencies and the standard library. */
  externalSourcePath?: RegExp;
  /** Matches the directories that an installer replaces as a whole when their content changes. */
  installedPackagePath?: RegExp;
  /** Matches the directories that every test run writes to. */
  testRunCachePath?: RegExp;
  /** Returns the part of a manifest's `text` that names runtime dependencies. By default, all. */
  extractRuntimeDependencies?(text: string): string;
}
