// The language-independent types that describe a source file to the rest of rgr.

/** A project's files by their path from its root, with forward slashes. */
export interface FileTree {
  has(path: string): boolean;
  readText(path: string): string | undefined;
  listPaths(): Iterable<string>;
}

export interface Import {
  specifier: string;
  line: number;
  /** The local names that it binds. */
  names: string[];
}

export type ImportResolution =
  | { kind: "found"; paths: string[] }
  /** The specifier names a project module that does not exist. `path` is its expected location. */
  | { kind: "missing"; path: string }
  | { kind: "package" };

export interface LineRange {
  line: number;
  endLine: number;
}

/** A range of a text, by offsets. `key` identifies it across versions of the text. */
export interface TextRegion {
  start: number;
  end: number;
  key: string;
}

export type TestWeakness =
  | "no-assertion"
  | "tautology"
  | "only-truthy"
  | "only-snapshot"
  | "only-mock-echo"
  | "only"
  | "skipped";

export interface TestCase extends LineRange {
  /** The suite titles, then the test's title, as in the source. */
  titles: string[];
  /**
   * Its titles are literals and it is declared once, unconditionally, so a run must report exactly
   * this name.
   */
  hasStaticName: boolean;
  /** The runner reports a pass when its body fails. */
  expectsFailure: boolean;
  /**
   * The test's content without its title. Equal for two tests that differ only in formatting,
   * comments or quote style.
   */
  fingerprint: string;
  /** Every identifier in its body. */
  identifiers: Set<string>;
  /** A wrapper declares it, so the line that a runner reports may be the wrapper's. */
  isWrapped?: boolean;
  /**
   * Set if this is the declaration inside the named wrapper, which represents tests declared
   * elsewhere.
   */
  wrapperName?: string;
}

/** The wrapper argument, or the key in it, by which a call enables a modifier. */
export interface ModifierSwitch {
  flag: string;
  argumentIndex: number;
  key: string | undefined;
}

/**
 * A project-defined way to declare one test: a function that receives the title, or an alias of the
 * framework's function.
 */
export interface TestWrapper {
  /** The index of the title argument. */
  titleIndex: number;
  /** The prefix and suffix that it adds to the title. */
  titleAffixes: [string, string];
  /** The modifiers that it applies, such as "only". */
  flags: string[];
  switches: ModifierSwitch[];
  /**
   * The indexes of the arguments that may be runner options. Undefined for an alias, which forwards
   * all.
   */
  forwardedArguments?: number[];
  fingerprint: string;
  /** It has no code of its own. */
  isAlias: boolean;
}

/** Returns the wrapper that the module `specifier` exports as `name`. */
export type WrapperResolver = (specifier: string, name: string) => TestWrapper | undefined;

export interface TestInspection {
  test: TestCase;
  /**
   * "self-comparison": it only asserts that a call equals the same call, which is valid for a
   * singleton but proves little.
   */
  assertion: "real" | "self-comparison" | "none";
  weaknesses: TestWeakness[];
}

export interface ProfiledStatement {
  path: string;
  line: number;
  code: string;
  /** Its tokens without punctuation. A string is a `"` and its content. */
  terms: string[];
}

export interface ProfiledAssertion extends ProfiledStatement {
  /** Equal for assertions that differ only in formatting, equality idiom or tolerance. */
  key: string;
  /** The conditions, loops, callbacks, handlers and early exits on which its effect depends. */
  guards: string[];
  /** How many of `guards` are neither loops nor callbacks. */
  conditionCount: number;
  /** The conditions that bypass it and do nothing else, with the terms of their variables. */
  bypasses: ProfiledStatement[];
  /** It uses an equality that accepts more than the strict one. */
  isLoose: boolean;
  /** Maps each of its variables to whether a call computes the value. */
  variables: Map<string, boolean>;
  /** The number of functions from which more than one of its operands derive. */
  sharedCallCount: number;
  canFail: boolean;
  /** The names in it, other than those of the framework. */
  subjects: string[];
  /** The width of each tolerance, by parameter. A greater width accepts more results. */
  tolerances: Map<string, number>;
}

/** What a test and the helpers that it reaches contain. */
export interface TestProfile {
  test: TestCase;
  /** It is unconditionally skipped or expected to fail. */
  isSkipped: boolean;
  isFocused: boolean;
  assertions: ProfiledAssertion[];
  /** The statements that may skip it, with the terms of their conditions. */
  skips: ProfiledStatement[];
  mocks: ProfiledStatement[];
  calls: string[];
  literals: string[];
  hasLoop: boolean;
}

export interface FrameworkUse {
  /** The name to show in a message, such as that of a module or of a function. */
  name: string;
  line: number;
}

/** Each result is computed on first use. */
export interface CodeFile {
  /** Imports that exist at run time: type-only ones are left out. */
  getImports(): Import[];
  getTests(): TestCase[];
  /** Returns the file as read with the wrappers that it imports, or this file if it calls none. */
  applyWrappers(resolveWrapper: WrapperResolver): CodeFile;
  getWrapper(name: string): TestWrapper | undefined;
  /** Returns the line ranges of the setup and teardown hooks. */
  getHooks(): LineRange[];

  getFrameworkUses(): FrameworkUse[];
  /**
   * Returns the strings that a config file assigns to any of `keys`, at any depth, including in
   * arrays and calls.
   */
  findStringsByKey(keys: readonly string[]): string[];
  /** Returns the names that its non-test code declares, for a language with inline tests. */
  getDeclaredNames(): string[] | undefined;
  /**
   * Classifies each test's assertions. `support` lists the imported test-side files, whose
   * functions may contain assertions.
   */
  inspectTests(support: CodeFile[]): TestInspection[];
  /** Returns a profile for each of `tests`, which are from `getTests`. */
  profileTests(tests: TestCase[], support: CodeFile[]): TestProfile[];
}

/** Why a change counts as a code change. All kinds but "code" look like comments or formatting. */
export type CodeChangeCause =
  | "code"
  | "directive"
  | "doctest"
  | "read-docs"
  | "line-break"
  | "indentation"
  | "punctuation"
  | "unusual-line-break"
  | "unusual-indentation"
  | "encoding"
  | "brackets"
  | "html-comment"
  | "slash"
  | "f-string"
  | "escape";

export interface CodeChangeReason {
  reason: CodeChangeCause;
  line: number;
  /** `line` refers to the text before the change. */
  isOld?: boolean;
}

export interface CodeSymbol extends LineRange {
  /** Qualified by the enclosing classes and named functions: `Cart.total`. */
  name: string;
  /** The normalized parameter list, which distinguishes overloads. */
  signature: string;
  /** The first line of the body, or undefined if the body is empty. */
  bodyLine: number | undefined;
  /** Conditionally compiled, so a coverage report may omit it. */
  isConditional: boolean;
}

export interface SourceStructure {
  /**
   * Returns the innermost function that contains `line`. An anonymous function belongs to its
   * enclosing function or declaration, if any.
   */
  getSymbol(line: number): CodeSymbol | undefined;
  /**
   * Returns the first line of the innermost statement that contains `line`. Returns undefined for a
   * non-executable line: a blank, a comment, a type, an import or re-export, closing brackets, a
   * signature with no body, or an inline test module.
   */
  getStatementLine(line: number): number | undefined;
  /**
   * Whether `line` is in a function or class header, which a report may count as covered once it is
   * declared.
   */
  isHeader(line: number): boolean;
  getBranchCount(line: number): number;
  lineCount: number;
}
