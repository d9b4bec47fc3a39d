// Answers questions about the package of a Go file, which is the scope of its unexported names.

import { OtherFiles } from "../../../syntax/equivalence/other-files.ts";
import type { SourceFile } from "../../../syntax/equivalence/rules.ts";
import { memoizeByKey } from "../../../syntax/memoize.ts";
import { getDirname } from "../../../system/files.ts";

export class GoPackage {
  readonly #source: SourceFile;
  readonly #otherFiles: OtherFiles;

  constructor(source: SourceFile) {
    const directory = getDirname(source.path);
    this.#source = source;
    this.#otherFiles = new OtherFiles(
      source,
      (path) => getDirname(path) === directory && /\.(?:go|[sc])$/.test(path),
    );
  }

  /** Whether only the code of this file can refer to the top-level `name`. */
  isFilePrivate(name: string): boolean {
    return (
      /^[\p{Ll}_]./u.test(name) &&
      !/^(?:init|main)$/.test(name) &&
      !/^\/\/(?:go:linkname|go:wasm|export) ?/m.test(this.#source.text) &&
      !this.#otherFiles.mentions(name)
    );
  }

  /** Whether any file of the package matches `pattern`, which contains `word`. */
  matches(word: string, pattern: RegExp): boolean {
    return [this.#source.text, ...this.#otherFiles.findMentions(word)].some((text) =>
      pattern.test(text),
    );
  }

  /** Whether every declaration of the type `name` is a struct. */
  isStruct = memoizeByKey((name): boolean => {
    const declaration = String.raw`^(?:\s*type |\t)${name}(?:\[\w+[ ,].*\])? +`;
    return (
      this.matches(name, new RegExp(String.raw`${declaration}struct\b`, "m")) &&
      !this.matches(name, new RegExp(String.raw`${declaration}(?:= *)?(?:map\[|\[)`, "m"))
    );
  });
}
