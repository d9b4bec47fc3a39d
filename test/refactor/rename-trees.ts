// Runs the detection of renames on trees in memory.

import { listChangedPaths, Tree } from "../../src/git/tree.ts";
import { TEST_FILE_PATTERN } from "../../src/project/path-patterns.ts";
import { findRenames } from "../../src/refactor/renames/find-renames.ts";
import { createFileVersion } from "../../src/system/file-version.ts";
import { selectVersion } from "./equivalence-cases.ts";

export const getKind = (path) =>
  TEST_FILE_PATTERN.test(path) || /(^|\/)tests?\//.test(path)
    ? "test"
    : /\.([jt]sx?|py|go|rs|java)$/.test(path)
      ? "source"
      : "other";

const toVersions = (files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [
      path,
      text === undefined ? undefined : createFileVersion(String(text)),
    ]),
  );

/** Returns the changes that replace `from` with `to` in the paths and texts of `files`. */
export function replaceEverywhere(files, from, to) {
  const changes = {};
  for (const path of Object.keys(files)) changes[path] = undefined;
  for (const [path, text] of Object.entries(files))
    if (text !== undefined) changes[path.replaceAll(from, to)] = String(text).replaceAll(from, to);
  return changes;
}

/** `differing` lists the files whose code differs between the renamed base and head. */
export function detectRenames(files, changes) {
  const versions = toVersions(files);
  const tree = new Tree({
    get: (path) => versions.get(path),
    has: (path) => versions.has(path),
    listPaths: () => [...versions.keys()],
  });
  const head = tree.withChanges(toVersions(changes));
  const result = findRenames({ tree, head, getKind });
  const readCode = (source, path) => source.readText(path)?.replace(/\s+/g, "");
  return {
    ...result,
    head,
    labels: result.renames.map(
      ({ name, from, to, doubt }) => `${name ? `${name}: ` : ""}${from} > ${to}${doubt ? "?" : ""}`,
    ),
    differing: listChangedPaths(result.tree, head).filter(
      (path) => readCode(result.tree, path) !== readCode(head, path),
    ),
  };
}

/** A file is absent from the side on which its path is empty. */
export function detectInlineEdits(files) {
  const [base, head] = [0, 1].map((side) =>
    Object.fromEntries(
      Object.entries(files)
        .map(([path, text]) => [selectVersion(path, side), `${selectVersion(text, side)}\n`])
        .filter(([path]) => path),
    ),
  );
  const deletions = Object.fromEntries(Object.keys(base).map((path) => [path, undefined]));
  return detectRenames(base, { ...deletions, ...head });
}
