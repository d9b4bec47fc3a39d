// The interface by which a language describes its declarations, imports and references, so that a
// rename or a move can be detected and applied.

import type { LoadingRules } from "./loading-rules.ts";
import type { Span, TokenList } from "./token-list.ts";
import type { FileTree } from "./types.ts";

/** The span includes decorators, modifiers and the terminator. */
export interface NamedDeclaration extends Span {
  name: string;
  nameIndex: number;
  /** The type that a method or field belongs to. */
  owner?: string;
  /** Whether it is a whole top-level statement, which can move to another file. */
  isTopLevel: boolean;
  /** Whether another file, or an inline test, can refer to it. */
  isVisible: boolean;
  /** A decorator or a supertype may depend on its name. */
  isNameObservable?: boolean;
  /** A member access with this name cannot reach a member of a library. */
  isPackageScoped?: boolean;
  /** It is mutable or its initializer runs code, so it matters when and where it is evaluated. */
  hasState?: boolean;
}

export interface ImportBinding {
  specifier: string;
  /** The imported member, or "*" for all members. Undefined for the module itself. */
  name?: string;
  /** The name that it binds or exports, or "" if there is none. */
  local: string;
  /** The rest of the statement, for `formatImport`: `import type`, `pub use`. */
  prefix: string;
  suffix?: string;
  /** Other modules can import `local` from this one. */
  isExported?: boolean;
  /** It adds the module to the build, as `mod a;` does. */
  declaresModule?: boolean;
}

export interface ImportStatement extends Span {
  bindings: ImportBinding[];
  isNested: boolean;
}

/** The name of a module outside an import statement, by text offsets. */
export interface ModuleReference {
  start: number;
  end: number;
  specifier: string;
  /** It is in a string that may mean something else. */
  isAmbiguous?: boolean;
}

export interface ModuleSyntax {
  imports: ImportStatement[];
  references: ModuleReference[];
  /** The modules that the file uses by name without importing them. */
  implicitBindings?: ImportBinding[];
  /** The name in the package clause. */
  packageName?: Span;
  /** The index of the first token that an import may precede. Defaults to 0. */
  firstImportIndex?: number;
}

/** A module's id is its path, or its directory with a trailing slash if `hasDirectoryModules`. */
export interface ModuleResolver {
  /** Returns the id of the project module that the whole of `specifier` names. */
  resolve(specifier: string, importer: string): string | undefined;
  /** Returns a specifier in the style of `previous`, or "" if `moduleId` needs no import. */
  createSpecifier(moduleId: string, importer: string, previous: string): string;
}

export type OccurrenceRole =
  /** A name that is looked up in scope, or that declares a variable. */
  | "reference"
  /** It follows a qualifier, or it is the name of a member in a call that mocks it. */
  | "member"
  /** An object key, a keyword argument or a parameter that can be passed by name. */
  | "key"
  /** Both a key and a reference. */
  | "shorthand"
  | "string"
  | "comment";

export interface RenameRules {
  findDeclarations(tokens: TokenList): NamedDeclaration[];
  readModule(
    tokens: TokenList,
    resolve: (specifier: string) => string | undefined,
    path: string,
  ): ModuleSyntax;
  createModuleResolver(files: FileTree): ModuleResolver;
  formatImport(binding: ImportBinding): string;
  /** `textBefore` is the part of the token at `index` that precedes the word. */
  getRole(tokens: TokenList, index: number, textBefore: string): OccurrenceRole;
  /**
   * The `prefix` of an ordinary import of a member. Unset if a declaration cannot change module.
   */
  memberImportPrefix?: string;
  /** Matches, globally, the modifiers that only make a declaration visible to other modules. */
  visibilityPattern?: RegExp;
  /** Matches the names that the language or a framework calls. They are never renamed. */
  reservedNamePattern: RegExp;
  /** Matches code that may compute or read the name of a declaration. */
  reflectionPattern: RegExp;
  /** Matches code that depends on the location of its file. */
  locationPattern: RegExp;
  /** Global. Matches the directives that apply to every declaration of a file. */
  fileDirectivePattern?: RegExp;
  /** Matches the paths that a framework or the build gives a meaning, such as a route. */
  significantPathPattern?: RegExp;
  /** If unset, every export may be used from outside the project. */
  loading?: LoadingRules;
  /** Set if a module is not a value: the operator that must follow its name. */
  moduleSeparator?: string;
  /** All the files of a directory form one module. */
  hasDirectoryModules?: boolean;
  /** A module is always referred to by its file's name, and that name cannot be aliased. */
  isNamedByFile?: boolean;
  /** Returns the paths that could hold the module that contains the module at `path`. */
  listParentModules?(path: string): string[];
}

export const getTokenEnd = (tokens: TokenList, index: number): number =>
  (tokens.all[index]?.start ?? 0) + (tokens.all[index]?.text.length ?? 0);

/** Returns the words of the name `a.b.c` that starts at `index`. */
export function readQualifiedName(tokens: TokenList, index: number, separator: string): string[] {
  const segments = [tokens.getText(index)];
  for (
    let next = index + 1;
    tokens.getText(next) === separator && tokens.isWord(next + 1);
    next += 2
  )
    segments.push(tokens.getText(next + 1));
  return segments;
}

/** Returns the longest prefix of `segments` that names a project module, or an empty list. */
export function findModulePrefix(
  segments: string[],
  separator: string,
  resolve: (specifier: string) => string | undefined,
): string[] {
  const lastIndex = segments.findLastIndex(
    (_, index) => resolve(segments.slice(0, index + 1).join(separator)) !== undefined,
  );
  return segments.slice(0, lastIndex + 1);
}

/** Finds the qualified names that start with a module, at the words that `canStart` accepts. */
export function findQualifiedReferences(
  tokens: TokenList,
  separator: string,
  resolve: (specifier: string) => string | undefined,
  canStart: (index: number) => boolean,
): ModuleReference[] {
  return tokens.all.flatMap(({ kind, start }, index) => {
    if (kind !== "word" || tokens.getText(index - 1) === separator || !canStart(index)) return [];
    const prefix = findModulePrefix(
      readQualifiedName(tokens, index, separator),
      separator,
      resolve,
    );
    const end = getTokenEnd(tokens, index + 2 * (prefix.length - 1));
    return prefix.length > 0 ? [{ start, end, specifier: prefix.join(separator) }] : [];
  });
}

/** Returns the name of the function whose argument list directly contains `index`, or "". */
export function getEnclosingCallee(tokens: TokenList, index: number): string {
  const open = tokens.getParent(index);
  return tokens.getText(open) === "(" ? tokens.getText(open - 1) : "";
}
