// Decides from the text of tests which files they read at run time, as opposed to importing them.
import type { Tree } from "../../git/tree.ts";
import { CODE_FILE_PATTERN } from "../../project/path-patterns.ts";
import { getBasename, getDirname, listAncestorDirectories } from "../../system/files.ts";

export const DIRECTORY_LISTING_CALL =
  /\b(?:read_?dir(?:Sync)?|listdir|iterdir|scandir|r?glob(?:Sync)?|walk(?:dir)?|listFiles|Files\.list|newDirectoryStream)\(/i;
/** An extension by which a listing may be filtered, as in `"*.json"` or `endsWith(".json")`. */
const EXTENSION_FILTER = /[*"'`\\](\.\w+)(?=["'`$])/g;
const QUOTE = "[\"'`]";
const SEGMENT_START = "[\"'`/]";
/** The end of a path that no literal segment follows, as one does in `join("a", "b.txt")`. */
const OPEN_PATH_END = `(/?${QUOTE}(?!\\s*[,/]\\s*${QUOTE}[\\w.-]+${SEGMENT_START})|/[\\w.-]*([*$%{]|${QUOTE}\\s*\\+))`;

export interface FixtureReferences {
  /** Whether a test names `path`, or lists its directory. */
  isUsed(path: string): boolean;
  /** Whether a test could also reach `path` by a computed name. */
  isReachable(path: string): boolean;
}

/** `supportPaths` are root tests and the files that they import. */
export function findFixtureReferences(tree: Tree, supportPaths: string[]): FixtureReferences {
  const codePaths = supportPaths.filter((path) => CODE_FILE_PATTERN.test(path));
  const text = codePaths.map((path) => tree.readText(path) ?? "").join("\n");
  const containsName = (prefix: string, name: string, suffix: string): boolean =>
    new RegExp(prefix + RegExp.escape(name) + suffix).test(text);
  // A directory that holds the tests themselves is no directory of fixtures.
  const codeDirectories = new Set(codePaths.flatMap(listAncestorDirectories));
  const hasListing = DIRECTORY_LISTING_CALL.test(text);
  const extensions = [...text.matchAll(EXTENSION_FILTER)].map(([, extension = ""]) => extension);

  const isInNamedDirectory = (path: string): boolean =>
    listAncestorDirectories(getDirname(path)).some(
      (directory) =>
        !codeDirectories.has(directory) &&
        containsName(SEGMENT_START, getBasename(directory), OPEN_PATH_END),
    );
  const isListed = (path: string): boolean =>
    extensions.length > 0
      ? extensions.some((extension) => path.endsWith(extension)) &&
        (isInNamedDirectory(path) ||
          codePaths.some((file) => getDirname(file) === getDirname(path)))
      : isInNamedDirectory(path);
  const isUsed = (path: string): boolean => {
    const name = getBasename(path);
    const stem = name.replace(/(?<=.)\.\w+$/, "");
    return (
      containsName(SEGMENT_START, name, "(?![\\w./-])") ||
      (hasListing && isListed(path)) ||
      // A helper may add the extension to a name that it is given, or to the test's own name.
      (isInNamedDirectory(path) && containsName("[\"'` ]", stem, "[\"'`(]"))
    );
  };
  return { isUsed, isReachable: (path) => isUsed(path) || isInNamedDirectory(path) };
}
