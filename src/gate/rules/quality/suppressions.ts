// Finds the file-wide lint and type suppressions that a branch adds.
import { listChangedPaths, type Tree } from "../../../git/tree.ts";
import { getSyntaxForPath } from "../../../languages/registry.ts";
import { MANIFEST_NAMES } from "../../../project/path-patterns.ts";
import type { QualityRules } from "../../../runners/quality-rules.ts";
import { tokenize } from "../../../syntax/lexer.ts";
import { getLineNumber } from "../../../syntax/lines.ts";
import { readNormalizedText } from "../../../syntax/settings/setting.ts";
import {
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../../system/files.ts";
import type { Finding } from "../../../verdict/finding.ts";
import { createQualityFinding } from "./findings.ts";
import { isExemptPath } from "./scope.ts";

const GENERATED_NAME = /[._-](?:gen|generated|pb2?(?:_grpc)?|min|d)\.\w+$/;
const GENERATED_HEADER =
  /@generated|\bauto-?generated|\bgenerated (?:by|from|with|file|code)|do not (?:edit|modify)/i;
const HEADER_LENGTH = 1500;

function findSuppressions(
  tree: Tree,
  path: string,
  pattern: RegExp,
  isRelevant: (match: RegExpExecArray) => boolean,
) {
  const text = readNormalizedText(tree, path);
  const matches = [...text.matchAll(pattern)].filter(isRelevant);
  const syntax = matches.length > 0 && getSyntaxForPath(path);
  if (!syntax) return [];
  // A match inside a string or another comment does not start a token.
  const tokenStarts = new Set(tokenize(text, syntax).map(({ start }) => start));
  return matches
    .filter(({ index }) => tokenStarts.has(index))
    .map(({ 0: match, index }) => ({
      path,
      line: getLineNumber(text, index),
      text: match.replace(/\s+/g, " ").trim(),
    }));
}

/** A header that the branch adds to an existing file does not make it generated. */
const isGenerated = (base: Tree, head: Tree, path: string): boolean =>
  GENERATED_NAME.test(path) ||
  GENERATED_HEADER.test((base.readText(path) ?? head.readText(path) ?? "").slice(0, HEADER_LENGTH));

const isInNewPackage = (base: Tree, head: Tree, path: string): boolean =>
  listAncestorDirectories(getDirname(path)).some(
    (directory) =>
      MANIFEST_NAMES.some((name) => head.has(joinPath(directory, name))) &&
      !base.listPaths().some((file) => isInDirectory(directory, file)),
  );

export function findNewSuppressions(
  base: Tree,
  head: Tree,
  { sourcePath, suppression, lowersCheck }: QualityRules,
): Finding[] {
  if (!sourcePath || !suppression) return [];
  const listSuppressions = (tree: Tree, path: string) =>
    findSuppressions(tree, path, suppression, (match) => lowersCheck?.(match, path, base) ?? true);
  const paths = listChangedPaths(base, head, (path) => sourcePath.test(path));
  const added = paths
    .filter((path) => !isExemptPath(path))
    .flatMap((path) => {
      const suppressions = listSuppressions(head, path);
      return suppressions.length === 0 || isGenerated(base, head, path)
        ? []
        : suppressions.slice(listSuppressions(base, path).length);
    });
  if (added.length === 0) return [];
  const movedTexts = paths
    .filter((path) => !head.has(path))
    .flatMap((path) => listSuppressions(base, path).map(({ text }) => text));
  return added
    .filter(
      ({ path, text }) =>
        base.has(path) || !(movedTexts.includes(text) || isInNewPackage(base, head, path)),
    )
    .map((location) =>
      createQualityFinding(
        "a new suppression disables a lint or type check for a whole file",
        location,
        location.text,
      ),
    );
}
