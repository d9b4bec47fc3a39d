// The interface by which a language describes a file to the equivalence proof. Two files are
// equivalent if their descriptions are equal, so whatever is uncertain must be left as it is.

import type { Span, TokenList } from "../token-list.ts";
import type { SignificantToken } from "../trivia/rules.ts";
import type { FileTree } from "../types.ts";

export type EquivalenceKind =
  | "trivia"
  | "types"
  | "rename"
  | "move"
  | "imports"
  | "dead-code"
  | "directive"
  | "doctest"
  | "version"
  | "style";

/** One variable, function or imported name. All of its occurrences share this object. */
export interface Binding {
  name: string;
  /** False if the name is observable: by another file, as a keyword argument, or by reflection. */
  isRenamable: boolean;
  /** For an import, the module and the member. If it changes, every occurrence has changed. */
  origin?: string;
}

export interface CodeToken {
  text: string;
  line: number;
  /** The last line, for a token that spans several. */
  endLine?: number;
  binding?: Binding;
  /** A directive may apply to more than the next declaration, so it is not deleted with it. */
  isDirective?: boolean;
  /** Set if the token cannot affect behaviour. It is compared only to report this kind. */
  erasedAs?: EquivalenceKind;
}

/** A whole declaration, with its modifiers and terminator. Declarations may nest. */
export interface Declaration extends Span {
  name: string;
  /** Distinguishes overloads. Declarations with equal names and signatures keep their order. */
  signature?: string;
  isImport?: boolean;
  /**
   * For an import that executes a module. Adding it is not equivalent unless that is loaded
   * already.
   */
  loadedModule?: string;
  /** If set, only the occurrences of this binding refer to it, and not every mention of `name`. */
  binding?: Binding;
  /**
   * Set if its position does not matter: the index, at or before `from` and in the same parent,
   * that it can move to. Declarations with the same `anchor` can be in any order. Use the start of
   * the scope for a hoisted declaration, and the start of the run for adjacent, independent ones.
   */
  anchor?: number;
  /**
   * Whether it can be added or deleted if no other token of the file mentions `name`: no other file
   * uses it, and evaluating it has no effect. Called only if the other version lacks it.
   */
  isRemovable?(): boolean;
}

export interface NormalizedSource {
  tokens: CodeToken[];
  /** Their indexes refer to `tokens`. */
  declarations: Declaration[];
}

export interface SourceFile {
  /** For a script with a shebang, this has the extension of its language appended. */
  path: string;
  text: string;
  /** The lexer's tokens, with balanced brackets. */
  tokens: TokenList;
  /** The result of the language's trivia rules, without the scoped directives. */
  significantTokens: SignificantToken[];
  /** The tree that this version of the file belongs to. */
  files: FileTree;
}

/** Offsets in a text. */
export interface OffsetRange {
  start: number;
  end: number;
}

export interface EquivalenceRules {
  /**
   * Most languages return `applySourceEdits(source, edits)`. If either version returns undefined,
   * both are compared by their significant tokens.
   */
  normalize(source: SourceFile): NormalizedSource | undefined;
  /**
   * Whether `comment` is a lint or type directive that names its rule or covers only one line.
   * `isTrailing` is set if code precedes it on its line.
   */
  isScopedDirective?(comment: string, isTrailing: boolean): boolean;
  /**
   * Returns the text of `before` that `after` may omit, because it exists only for toolchains older
   * than the minimum in the manifest of `after`. Code that `after` has is never omitted.
   */
  findObsoleteCode?(before: SourceFile, after: SourceFile): OffsetRange[];
}
