// The interface by which a language describes what loading a module executes, and what can load it
// without an import.

import type { Span, TokenList } from "./token-list.ts";
import type { FileTree } from "./types.ts";

/** A call or an assignment that runs on import. The span is the callee or the target. */
export interface LoadTimeOperation extends Span {
  /** Whether it is in the initializer or the decorator of a declaration. */
  isInDeclaration: boolean;
}

export interface LoadingRules {
  findLoadTimeOperations(tokens: TokenList): LoadTimeOperation[];
  /** Whether code outside the project can import `path`, although no manifest names it. */
  isPublished(files: FileTree, path: string): boolean;
  /** Matches code that loads modules by a computed name. */
  dynamicImportPattern?: RegExp;
  /** Matches the code of a file that is meant to be executed directly. */
  scriptPattern?: RegExp;
}

/** Returns the end of the chain of members and subscripts that starts with the word at `from`. */
export function findChainEnd(tokens: TokenList, from: number): number {
  let to = from + 1;
  while (/^(?:\??\.|\[)$/.test(tokens.getText(to)))
    to = tokens.getText(to) === "[" ? tokens.getNext(to) : to + 1 + Number(tokens.isWord(to + 1));
  return to;
}

export const isCallOrAssignment = (text: string): boolean =>
  /^(?:\(|(?:[-+*/|&]|\|\||\?\?|&&)?=|\+\+|--)$/.test(text);
