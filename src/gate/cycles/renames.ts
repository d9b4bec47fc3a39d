// Distinguishes a test that only follows a renamed function from one whose meaning changed.

import type { Tree } from "../../git/tree.ts";
import type { Session } from "../../session/session.ts";
import type { TestCase } from "../../syntax/types.ts";

interface TestVersion {
  tree: Tree;
  file: string;
  test: TestCase;
}

/** Returns the imports of `file` that refer to the project's source, including missing modules. */
export function getSourceImports(
  { codeIndex, classifier }: Session,
  tree: Tree,
  file: string,
): { specifier: string; names: string[] }[] {
  return (codeIndex.parseFile(tree, file)?.getImports() ?? []).filter(({ specifier }) => {
    const resolution = codeIndex.resolveImport(tree, specifier, file);
    return (
      resolution.kind === "missing" ||
      (resolution.kind === "found" && !resolution.paths.every(classifier.isTest))
    );
  });
}

/**
 * Returns true if the two test bodies differ only in source names: those that `original` imports,
 * or those in `missingNames`. An import in `edited` is not sufficient, or any import could replace
 * `expect` or a matcher.
 */
export function differsOnlyInSourceNames(
  session: Session,
  original: TestVersion,
  edited: TestVersion,
  missingNames: string[],
): boolean {
  const getImportedNames = ({ tree, file }: TestVersion): string[] =>
    getSourceImports(session, tree, file).flatMap(({ names }) => names);
  const [originalImports, editedImports] = [getImportedNames(original), getImportedNames(edited)];
  const unimported = missingNames.filter((name) => !editedImports.includes(name));
  const [before, after] = [
    original.test.fingerprint.split(" "),
    edited.test.fingerprint.split(" "),
  ];
  const renames = new Map<string, string>();
  const isIdentifier = (token: string): boolean =>
    /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(token) &&
    !/^(true|false|null|nil|undefined|None|True|False)$/.test(token);
  return (
    before.length === after.length &&
    before.every((oldToken, index) => {
      const newToken = after[index] ?? "";
      if (oldToken === newToken) return true;
      if (!renames.has(oldToken)) renames.set(oldToken, newToken);
      const isSourceName =
        originalImports.includes(oldToken) ||
        unimported.includes(oldToken) ||
        unimported.includes(newToken);
      return (
        renames.get(oldToken) === newToken &&
        isIdentifier(oldToken) &&
        isIdentifier(newToken) &&
        isSourceName
      );
    })
  );
}
