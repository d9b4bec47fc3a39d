// The table of languages. To add one, create its directory and list it here.

import type { Language } from "../syntax/language.ts";
import type { Syntax } from "../syntax/lexer.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { rust } from "./rust/index.ts";

export const LANGUAGES: readonly Language[] = [javascript, go, python, java, rust, php];

/** For the first module of a project that has no manifest and no code. */
export const DEFAULT_EXTENSION = "ts";

const LANGUAGES_BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

export const getLanguage = (path: string): Language | undefined =>
  LANGUAGES_BY_EXTENSION.get(getFileExtension(path));

/** The extension of the language that each interpreter runs. */
const INTERPRETER_EXTENSIONS: [RegExp, string][] = [
  [/[/\s](?:bun|deno|tsx|ts-node(?:-esm)?)(?:\s|$)/, "ts"],
  [/[/\s](?:node|nodejs|zx)(?:\s|$)/, "js"],
  [/[/\s](?:(?:python|pypy)[\d.]*|uv run)(?:\s|$)/, "py"],
  [/[/\s]java\s/, "java"],
  [/[/\s]php[\d.]*(?:\s|$)/, "php"],
];

/**
 * Returns the path that identifies the language of a file: `path` itself, or for an extensionless
 * script, `path` with the extension that the shebang in `text` implies.
 */
export function getLanguagePath(path: string, text: string): string {
  if (!text.startsWith("#!") || /\.[^/]*$/.test(path)) return path;
  const [shebang = ""] = text.split("\n", 1);
  const extension = INTERPRETER_EXTENSIONS.find(([pattern]) => pattern.test(shebang))?.[1];
  return extension ? `${path}.${extension}` : path;
}

/** Whether the imports and tests of the file at `path` can be read. */
export const hasReader = (path: string): boolean => getLanguage(path)?.loadReader !== undefined;

/** Returns undefined unless the language of `path` has a reader. */
export const getSyntaxForPath = (path: string): Syntax | undefined =>
  hasReader(path) ? getLanguage(path)?.loadSyntax(getFileExtension(path)) : undefined;

export function getFileExtension(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot < 0 ? "" : path.slice(dot + 1);
}
