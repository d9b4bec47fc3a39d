// Finds the code files that contain a word. Uses `git grep` for the first few words, and then an
// index, which is cheaper.

import { type Git, splitNulSeparated } from "../git/git.ts";
import { getSparseGrepFlags } from "../git/index-entries.ts";
import type { Tree } from "../git/tree.ts";
import { CODE_FILE_PATTERN, VENDORED_TOOL_PATTERN } from "./path-patterns.ts";

/** Building the index costs about as much as this many searches. */
const MAX_SEARCHES = 8;
const WORD = /\w+/g;

const isProjectCode = (path: string): boolean =>
  CODE_FILE_PATTERN.test(path) && !VENDORED_TOOL_PATTERN.test(path);

interface InvertedIndex {
  /** The files that contain each word. */
  files: Map<string, string[]>;
  /** All words, each followed by a space, for substring search. */
  words: string;
}

export class WordIndex {
  readonly #git: Git;
  readonly #base: Tree;
  readonly #head: Tree;
  readonly #cache = new Map<string, string[]>();
  #index: InvertedIndex | undefined;

  constructor(git: Git, base: Tree, head: Tree) {
    this.#git = git;
    this.#base = base;
    this.#head = head;
  }

  /** Returns a superset of the files that contain `word` on the base or at head. */
  findFiles(word: string): string[] {
    const isWorthIndexing = this.#cache.size >= MAX_SEARCHES && /\w/.test(word);
    return this.#cache.getOrInsertComputed(word, () =>
      isWorthIndexing ? this.#searchIndex(word) : this.#searchWithGit(word),
    );
  }

  #searchWithGit(word: string): string[] {
    const flags = [
      "-lzIF",
      "--no-color",
      "--no-recurse-submodules",
      ...getSparseGrepFlags(this.#git),
    ];
    const { stdout } = this.#git.tryRun(["grep", ...flags, "-e", word]);
    return [...new Set([...splitNulSeparated(stdout), ...this.#head.changes.keys()])].filter(
      isProjectCode,
    );
  }

  /** Like `git grep`, also matches `word` as a substring of a longer word. */
  #searchIndex(word: string): string[] {
    this.#index ??= this.#buildIndex();
    const { files, words } = this.#index;
    const [longest = ""] = (word.match(WORD) ?? []).toSorted((a, b) => b.length - a.length);
    const matches = new Set<string>();
    for (
      let offset = words.indexOf(longest);
      offset >= 0;
      offset = words.indexOf(longest, offset)
    ) {
      const start = words.lastIndexOf(" ", offset) + 1;
      offset = words.indexOf(" ", offset);
      for (const file of files.get(words.slice(start, offset)) ?? []) matches.add(file);
    }
    return [...matches];
  }

  #buildIndex(): InvertedIndex {
    const index = new Map<string, string[]>();
    const [base, head] = [this.#base, this.#head];
    for (const file of new Set(
      [...head.listPaths(), ...head.changes.keys()].filter(isProjectCode),
    )) {
      const texts = (head.changes.has(file) ? [base, head] : [head]).map(
        (tree) => tree.readText(file) ?? "",
      );
      for (const word of new Set(texts.join("\n").match(WORD)))
        index.getOrInsert(word, []).push(file);
    }
    return { files: index, words: `${[...index.keys()].join(" ")} ` };
  }
}
