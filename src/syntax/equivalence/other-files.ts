// Searches the other files of a project, to decide whether they can observe a name.

import type { TokenList } from "../token-list.ts";
import type { FileTree } from "../types.ts";
import type { SourceFile } from "./rules.ts";

const textCache = new WeakMap<FileTree, Map<string, string>>();

const createWordPattern = (word: string): RegExp =>
  new RegExp(`(?<!\\w)${RegExp.escape(word)}(?!\\w)`);

export class OtherFiles {
  readonly #source: SourceFile;
  readonly #isRelevant: (path: string) => boolean;
  #texts: string[] | undefined;

  constructor(source: SourceFile, isRelevant: (path: string) => boolean) {
    this.#source = source;
    this.#isRelevant = isRelevant;
  }

  /** Reads the files on first use. */
  get texts(): string[] {
    const { files, path } = this.#source;
    const cache = textCache.getOrInsertComputed(files, () => new Map());
    this.#texts ??= [...files.listPaths()]
      .filter((other) => other !== path && this.#isRelevant(other))
      .map((other) => cache.getOrInsertComputed(other, () => files.readText(other) ?? ""));
    return this.#texts;
  }

  /** Returns the texts that contain `word`, in code, in a string or in a comment. */
  findMentions(word: string): string[] {
    const pattern = createWordPattern(word);
    return this.texts.filter((text) => text.includes(word) && pattern.test(text));
  }

  mentions(word: string): boolean {
    return this.findMentions(word).length > 0;
  }
}

/** Returns the indexes of the string literals that contain `word`, as reflection would need. */
export function findStringMentions(tokens: TokenList, word: string): number[] {
  const pattern = createWordPattern(word);
  const indexes: number[] = [];
  tokens.all.forEach(({ kind, text }, index) => {
    if (kind === "string" && text.includes(word) && pattern.test(text)) indexes.push(index);
  });
  return indexes;
}
