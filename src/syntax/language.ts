// The interface that each language implements. Its data is always loaded. Its code is behind the
// `load` methods, so that a command evaluates only the parts of the languages that it uses.

import type { EquivalenceRules } from "./equivalence/rules.ts";
import type { Instrumenter } from "./instrumenter.ts";
import type { Syntax } from "./lexer.ts";
import type { Mutator } from "./mutation/collector.ts";
import type { Reader } from "./reader.ts";
import type { RenameRules } from "./rename-rules.ts";
import type { StructureGrammar } from "./structure/outline.ts";
import type { SuspectPatterns } from "./suspect-patterns.ts";
import type { TriviaRules } from "./trivia/rules.ts";
import type { FileTree } from "./types.ts";

interface DoctestSyntax {
  /** Matches the start of one doctest in the result of `TriviaRules.extractDoctests`. */
  startPattern: RegExp;
  statementSeparator: RegExp;
  /** With the `m` flag, matches the text of a file that may contain a doctest. */
  markerPattern: RegExp;
  /** The keywords that declare an item that can have a doctest. */
  declarationKeywords: string[];
  /** If set, doctests run only where an option, a config file or a test contains this word. */
  optInKeyword?: string;
}

export interface Language {
  extensions: readonly string[];
  /** Returns the lowercase name that other tools use for the language of the file at `path`. */
  getName(path: string): string;
  loadSyntax(extension: string): Syntax;
  loadStructure(): StructureGrammar;
  loadReader?(): Reader;
  loadTrivia?(): TriviaRules;
  loadEquivalence?(): EquivalenceRules;
  loadMutator?(extension: string): Mutator;
  loadInstrumenter?(): Instrumenter;
  loadSuspectPatterns?(): SuspectPatterns;
  loadRenameRules?(): RenameRules;

  // Syntax and execution

  lineComment: string;
  /** True if indentation changes the meaning of code. */
  hasSignificantWhitespace?: boolean;
  /** True if the source is built before any test runs. */
  isCompiled?: boolean;
  /** True if a function's header is a statement, which executes when the function is declared. */
  executesHeaders?: boolean;
  /** True if each file has its own scope, instead of sharing that of its package. */
  hasFileScope?: boolean;
  /** Matches the messages of the syntax errors that valid source can throw at run time. */
  runtimeSyntaxErrorPattern?: RegExp;

  // Modules and imports

  /** Matches the paths of modules that are imported by the name of their directory. */
  directoryModulePattern?: RegExp;
  /** Matches the start of a statement that only imports. */
  importStatementPattern?: RegExp;
  /** Matches the paths of files that only declare types. */
  declarationFilePattern?: RegExp;
  /** Matches the paths of data files that code can import. */
  importableDataPattern?: RegExp;
  /** Matches the text of a file that may re-export another module's names. */
  reExportPattern?: RegExp;
  /** Matches the paths of config files that affect how an import resolves. */
  resolverConfigPattern?: RegExp;
  /**
   * Set if a file's imports list all the project code that it can execute, unless its text matches
   * `dynamicAccess` or it imports an external module that does not match `safeModule`.
   */
  importTracing?: { dynamicAccess: RegExp; safeModule: RegExp };
  /** How `rgr pair` creates a module. */
  newModule?: {
    /** Defaults to PascalCase. */
    nameCase?: "camel" | "snake";
    /** The directory of a project's first module. Defaults to "src". */
    directory?: string;
    /** The extension that each manifest implies. The first match wins. */
    extensionByManifest: Record<string, string>;
    /** Matches, globally, a line that an existing module needs in order to include a new one. */
    declarationPattern?: RegExp;
  };

  // Tests and coverage

  /**
   * Set if any directory may contain production code, and a test helper is a whole package. Matches
   * the paths in a package that is named like one.
   */
  helperPackagePattern?: RegExp;
  /**
   * Returns a predicate for the files that are compiled only into tests, regardless of their names.
   */
  createTestOnlyFilter?(files: FileTree): (path: string) => boolean;
  doctests?: DoctestSyntax;
  /** Matches a file that marks a test as expected to fail, which a runner may report as a pass. */
  expectedFailurePattern?: RegExp;
  /**
   * Matches, globally, a comment directive that no option of the coverage tool disables. Its two
   * groups are the tool's prefix and the keyword.
   */
  coverageIgnorePattern?: RegExp;
}
