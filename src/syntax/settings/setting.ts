// `Setting`: one scalar of a config file, whatever the file's format.
import type { FileTree } from "../types.ts";

export interface Setting {
  /** The path from the root. An item of a list has its index as the last key. */
  keys: string[];
  value: string;
  line: number;
}

/** Returns the text of `path` with no BOM and with LF line endings, or "" if it is absent. */
export const readNormalizedText = (tree: FileTree, path: string): string =>
  (tree.readText(path) ?? "").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

export const unquote = (text: string): string => text.replace(/^(["'`])(.*)\1$/s, "$2");

/** Removes a trailing `#` comment from `line`, unless the `#` is quoted. */
export const stripHashComment = (line: string): string =>
  line.replace(/"(?:\\.|[^"\\])*"|'[^']*'|(?:^|\s)#.*/g, (match) =>
    /^["']/.test(match) ? match : "",
  );

/** Returns the settings at or below `keys`, with their keys relative to it. */
export const selectSettings = (settings: Setting[], ...keys: string[]): Setting[] =>
  settings
    .filter((setting) => keys.every((key, index) => setting.keys[index] === key))
    .map((setting) => ({ ...setting, keys: setting.keys.slice(keys.length) }));
