// The interface between rgr and a test runner. Paths are relative to the project root unless a
// comment says otherwise.
import type { Env, ExitStatus } from "../system/process.ts";
import type { MutantWorker } from "./mutant-worker.ts";
import type { RunnerResult, TestId } from "./report.ts";
import type { Toolchain } from "./toolchain.ts";
import type { TutorialSample } from "./tutorial-sample.ts";

/** A read-only view of one tree of the project. */
export interface ProjectFiles {
  has(path: string): boolean;
  readText(path: string): string | undefined;
  listPaths(): readonly string[];
}

/** A parsed direct invocation of a runner. */
export interface RunnerInvocation {
  runner: Runner;
  /** The working directory. */
  cwd: string;
  /** The arguments that start the runner, such as `bun test`. */
  program: string[];
  options: string[];
  /** The test selection as typed: files, directories, globs or filters, relative to `cwd`. */
  targets: string[];
  /** Files that `options` load before the tests. */
  preloadedFiles: string[];
  env: Record<string, string>;
  /** True if started through a package manager, which adds the project's binaries to PATH. */
  viaPackageManager: boolean;
  /** Excludes doctests, which prove no change and are slow. */
  skipsDoctests?: boolean;
  /** Tests whose results are not needed. Set only for a runner with `canDeselectTests`. */
  deselectedTests?: TestId[];
  /**
   * Stops at the first failure if the runner supports it. Set when the caller only needs to know
   * whether any test fails.
   */
  failFast?: boolean;
}

export interface OptionRules {
  /**
   * Options whose value may be the next argument. Options in the lists below can be omitted here if
   * they always take a value.
   */
  valueOptions: readonly string[];
  /** Options whose value is a test name pattern, and is never treated as a path. */
  patternOptions: readonly string[];
  /** Options whose value is a file that runs before the tests. */
  preloadOptions: readonly string[];
  /** Those of the options above that take a value only as `--name=value`. */
  inlineValueOptions?: readonly string[];
  /**
   * True if positional arguments are test names or build goals. They then stay in `options`, as
   * does `--`.
   */
  positionalsAreOptions?: boolean;
  /**
   * Options that only format the output or stop early. rgr removes them, because it needs its own
   * complete report.
   */
  dropped: RegExp;
  /** Refused options, each with a description of its effect. */
  refused: readonly (readonly [RegExp, string])[];
  /**
   * Environment variables that are refused when their value matches, each with a description of its
   * effect.
   */
  refusedEnv: readonly (readonly [name: string, value: RegExp, effect: string])[];
}

export interface TestSideRules {
  /** Matches the file names that make a file a root test in any directory. */
  testName: RegExp;
  /**
   * True if files that match `testName` share one scope per directory. One that declares no test is
   * then a support file, not a root test.
   */
  sharesScope?: boolean;
  /**
   * Matches files that the runner loads automatically. Each applies to the tests under the
   * directory where the match starts.
   */
  config: RegExp;
  /** Keys in those files, and in the runner's manifest sections, that name more files to load. */
  loadKeys: readonly string[];
  /**
   * The runner's sections of each manifest that it shares with the source, by file name: JSON keys,
   * TOML or INI sections, or Maven plugins and properties.
   */
  manifestKeys: Readonly<Record<string, readonly string[]>>;
  lockfiles: readonly string[];
  /** Matches the text of a source file that may contain doctests. */
  doctestPattern?: RegExp;
  /**
   * For a runner whose doctests are opt-in: matches the option that enables them, in the command or
   * the config.
   */
  doctestOptionPattern?: RegExp;
}

/** Static analysis of a tree, for a runner whose results include no file paths. */
export interface SourceOutline {
  getTests(path: string): { titles: string[]; line: number }[];
  getImports(path: string): { specifier: string; names: string[]; line: number }[];
  /** Returns the project files that `specifier` resolves to from `importer`. */
  resolveImport(specifier: string, importer: string): string[];
}

export interface RunnerJob {
  invocation: RunnerInvocation;
  /** The absolute root of the tree to run: the checkout or a scratch copy. */
  root: string;
  /** The absolute root of the checkout, where dependencies are installed. */
  checkout: string;
  /** The exact test files to run, or undefined to let the runner discover them. */
  files: string[] | undefined;
  /** The files of the tree at `root`. */
  project: ProjectFiles;
  outline: SourceOutline;
  /**
   * In a scratch copy, an absolute directory for the runner's caches, with the same lifetime as the
   * copy.
   */
  cacheDirectory: string | undefined;
  /**
   * If set, the run also measures line coverage, and writes only its coverage reports to this
   * absolute directory.
   */
  coverageDirectory: string | undefined;
  /** An empty absolute directory for reports, removed when the run ends. */
  workDirectory: string;
  /** The file that receives all output of `exec`. */
  log: string;
  env: Env;
  timeoutSeconds: number;
  /** The directory of the user's program, if the command gave its absolute path. */
  programDirectories?: string[];
  /**
   * Runs `argv` in the invocation's directory. Output is appended to `log`; standard output goes to
   * `options.stdout` if that is set. With `options.signal`, only the signal limits the time.
   */
  exec(
    argv: string[],
    options?: { cwd?: string; env?: Env; stdout?: string; log?: string; signal?: AbortSignal },
  ): Promise<ExitStatus>;
}

export interface MutantWorkerFactory {
  /** Matches the source files that the runner loads or builds. */
  sourcePattern: RegExp;
  /** True if runs share a process, and so its globals and the state of installed packages. */
  sharesState?: boolean;
  /**
   * True if the worker supports `warmUpFile`, for tests that rely on what any earlier one sets up.
   */
  canWarmUp?: boolean;
  /** Resolves to undefined if the build fails or the project's configuration is not supported. */
  open(job: RunnerJob, journal: string): Promise<MutantWorker | undefined>;
}

export interface Runner {
  name: string;
  /** Installation instructions, shown when the runner fails to start. */
  installHint: string;

  /** The file names that mark a package root. */
  manifests: readonly string[];
  /** Matches the files that the runner could run. */
  language: RegExp;
  /** Modules that only this runner's tests import. */
  frameworks: readonly string[];
  /** The command to use for a package that configures none. */
  defaultCommand: readonly string[];
  options: OptionRules;
  testSide: TestSideRules;
  toolchain?: Toolchain;
  /**
   * True if any number of tests can be deselected cheaply: see `RunnerInvocation.deselectedTests`.
   */
  canDeselectTests?: boolean;
  /** An expression in the runner's language that evaluates to the path of the running test file. */
  currentTestFileExpression?: string;
  /** True if its coverage reports list only lines, and not which functions were called. */
  lacksCallCounts?: boolean;
  /**
   * True if each test file always gets fresh module instances, so it cannot observe side effects of
   * another.
   */
  isolatesFiles?: boolean;
  /**
   * Matches git-ignored build directories. They are not copied to a scratch copy, which keeps its
   * own between runs.
   */
  buildDirectories?: RegExp;
  /**
   * Whether changing `path` from `before` to `after` changes the installed dependencies. Omitted by
   * a runner that fetches dependencies itself, from the manifests of the tree that it runs.
   */
  changesDependencies?(
    path: string,
    before: string | undefined,
    after: string | undefined,
  ): boolean;
  /**
   * Returns the directory in which to run the default command for the package in `directory`, such
   * as a workspace root.
   */
  findPackageRoot?(project: ProjectFiles, directory: string): string;
  /**
   * Returns the command to use instead of `defaultCommand` in `directory`, for `testFile` or else
   * for all tests.
   */
  findCommand?(project: ProjectFiles, directory: string, testFile?: string): string[] | undefined;
  /** Whether a command with `options` leaves out `file`, whatever its targets. */
  excludesFile?(options: string[], file: string): boolean;
  /** Resolves to undefined if the runner is not installed in `cwd`. */
  loadTutorialSample?(cwd: string): Promise<TutorialSample | undefined>;
  /** Whether the package in `directory` appears to use this runner. */
  detect(project: ProjectFiles, directory: string): boolean;
  /**
   * Splits `argv` into program and arguments. Returns undefined if it is not a direct invocation of
   * this runner.
   */
  parseArgv(argv: string[], cwd: string): { program: string[]; args: string[] } | undefined;
  /**
   * Whether `target`, as typed, selects the test file `path`. Both are relative to the invocation's
   * directory.
   */
  matchesTarget(target: string, path: string): boolean;
  run(job: RunnerJob): Promise<RunnerResult>;
  /**
   * For a runner that needs no test script to enforce a coverage threshold, which `run` ignores.
   */
  coverageThreshold?: {
    /**
     * Returns the file that sets the threshold that `args` enforce in `cwd`, if they enforce one.
     */
    findConfig(project: ProjectFiles, cwd: string, args: string[]): string | undefined;
    /** Returns the command that starts the runner with no reporter of rgr's. */
    resolveProgram(job: RunnerJob): Promise<{ argv: string[]; env: Env }>;
  };
  /** Set if the runner can test many mutants on one build. */
  mutantWorker?: MutantWorkerFactory;
}

/**
 * A runner's file name conventions. Also defined for tools that are runners only when a policy
 * configures them.
 */
export type RunnerFiles = Pick<Runner, "manifests" | "language" | "testSide" | "toolchain">;
