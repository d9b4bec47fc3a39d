// The structure of a source file for coverage analysis: its functions, executable lines and
// branches.

import { guardStackOverflow } from "../syntax/nesting-limit.ts";
import { Outline } from "../syntax/structure/outline.ts";
import type { SourceStructure } from "../syntax/types.ts";
import { getFileExtension, getLanguage, getLanguagePath } from "./registry.ts";

export const canParseStructure = (path: string, text = ""): boolean =>
  getLanguage(getLanguagePath(path, text)) !== undefined;

/** Returns undefined if the language of `path` is unknown. */
export function parseSourceStructure(path: string, text: string): SourceStructure | undefined {
  const languagePath = getLanguagePath(path, text);
  const language = getLanguage(languagePath);
  if (!language) return undefined;
  const syntax = language.loadSyntax(getFileExtension(languagePath));
  return guardStackOverflow(path, () =>
    new Outline(syntax, text.replace(/^\uFEFF/, "")).buildStructure(language.loadStructure()),
  );
}
