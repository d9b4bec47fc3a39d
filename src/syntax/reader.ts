// The interface by which a language reads the imports, tests and assertions of its files.

import type { AssertionSyntax } from "./test-profile/assertion-syntax.ts";
import type { Span, TokenList } from "./token-list.ts";
import type {
  CodeFile,
  FileTree,
  ImportResolution,
  TestCase,
  TestWrapper,
  TextRegion,
  WrapperResolver,
} from "./types.ts";

export type ImportResolver = (specifier: string, importer: string) => ImportResolution;

export interface Reader {
  /** `wrappers` maps the local name of each imported test wrapper to its definition. */
  createFileReader(tokens: TokenList, wrappers: Map<string, TestWrapper>): FileReader;
  createResolver(files: FileTree): ImportResolver;
  assertionSyntax: AssertionSyntax;
  redirects?: ImportRedirects;
  /** Returns the test-only regions of a source file, in order. */
  findTestRegions?(text: string): TextRegion[];
  /**
   * Inserts `region`, from another version of the file, into a `text` that has no region with its
   * key.
   */
  addRegion?(text: string, region: { key: string; text: string }): string;
}

/** Two trees of the project whose checkout is at the absolute path `root`. */
export interface TreeChange {
  root: string;
  /** The directories that precede PATH when the tests run. */
  programDirectories?: string[];
  before: FileTree;
  head: FileTree;
}

interface ImportSite {
  specifier: string;
  importer: string;
}

/** Detects changes that make an import resolve to a different file. */
export interface ImportRedirects {
  /**
   * Whether the change at `path` can redirect an import. A pre-filter, since reading every test's
   * imports is slow.
   */
  mayRedirect(change: TreeChange, path: string): boolean;
  /**
   * For an import that resolved to an installed package: the package's path, and the project file
   * that `resolve` now returns instead.
   */
  findShadowedPackage(
    change: TreeChange,
    importSite: ImportSite,
    resolve: (specifier: string, importer: string) => string[],
    otherSites: ImportSite[],
  ): { installed: string; replacement: string } | undefined;
  /**
   * Returns the paths that a runner might resolve `specifier` to instead of `path`, if they
   * existed.
   */
  listAlternativePaths?(specifier: string, path: string): string[];
}

export interface FileReader extends Pick<CodeFile, "getImports" | "getHooks" | "getFrameworkUses"> {
  getTests(): DeclaredTest[];
  findStringsByKey?(keys: readonly string[]): string[];
  getDeclaredNames?(): string[];
  findImportedWrappers?(resolveWrapper: WrapperResolver): Map<string, TestWrapper>;
  getWrapper?(name: string): TestWrapper | undefined;
  findAssertions(span: Span): AssertionScan;
  /**
   * Returns the candidate definitions of `reference`. `isForeign` is true if the reference is in
   * another file.
   */
  findDefinitions(reference: SymbolReference, isForeign: boolean): SymbolDefinition[];
}

/** The assertions in a span, and the references to helpers that may contain more. */
export interface AssertionScan {
  /** `index` is a token of the assertion. */
  assertions: { index: number; strength: AssertionStrength }[];
  references: SymbolReference[];
}

export interface DeclaredTest {
  test: TestCase;
  body: Span;
  /** The index of the token that names the test function, if the function is not inline. */
  functionName?: number;
  only?: boolean;
  /** The modifiers and options outside `body` that skip the test under a condition. */
  skipConditions?: Span[];
  skipped: boolean;
}

/** How much one assertion can prove. */
export type AssertionStrength =
  "real" | "truthy" | "snapshot" | "self-comparison" | "tautology" | "mock-echo";

export interface SymbolReference {
  name: string;
  /**
   * The name under which another file would export it, or undefined if it cannot come from another
   * file.
   */
  exportedAs: string | undefined;
  index: number;
  isCalled: boolean;
  isMember: boolean;
  /**
   * The callee receives an object that can fail the test, so it is assumed to assert unless its
   * definition is found.
   */
  mayAssert?: boolean;
}

export interface SymbolDefinition {
  span: Span;
  /** False for a value, whose callbacks may assert but whose own behaviour is unknown. */
  isFunction: boolean;
}
