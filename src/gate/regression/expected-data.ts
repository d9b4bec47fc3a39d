// Handles data files outside the test directories that tests read and source does not. Such a file
// may be part of the product, like a config file, so a Green may edit it. If code changed too, it
// may hold expected values, so editing it must neither prove a change nor hide a regression.

import type { Tree } from "../../git/tree.ts";
import {
  CODE_FILE_PATTERN,
  classifyTestDirectory,
  IMPORTABLE_DATA_PATTERN,
  isToolingPath,
  MANIFEST_NAMES,
  TEST_FILE_PATTERN,
} from "../../project/path-patterns.ts";
import { TOOLCHAINS } from "../../runners/registry.ts";
import type { Session } from "../../session/session.ts";
import {
  getBasename,
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../system/files.ts";
import { listCodeChanges } from "../cycles/code-changes.ts";
import { DIRECTORY_LISTING_CALL } from "../cycles/fixture-references.ts";

/**
 * The lookbehind anchors the match at the start of a word, so that a long word such as a hex dump
 * is scanned once.
 */
const FILE_NAME = /(?<![\p{L}\p{N}_-])[\p{L}\p{N}_-][\p{L}\p{N}_.-]*\.\w+/gu;

const DOCUMENT_PATH = /(^|\/)((README|CHANGE(LOG|S))[^/]*|docs?\/.*)\.(mdx?|rst|adoc)$/i;

const containsPathSegment = (text: string, name: string): boolean =>
  text.split(/["'`/]/).includes(name);

function isReferencedBySource({ classifier }: Session, tree: Tree, path: string): boolean {
  return classifier
    .findReferenceCandidates(path)
    .files.some(
      (file) =>
        classifier.getKind(file) === "source" &&
        containsPathSegment(tree.readText(file) ?? "", getBasename(path)),
    );
}

const codeDirectoryCache = new WeakMap<Tree, Set<string>>();

/** Returns the ancestor directories of `path` that contain no code. */
function getDataOnlyDirectories(tree: Tree, path: string): string[] {
  const codeDirectories = codeDirectoryCache.getOrInsertComputed(
    tree,
    () =>
      new Set(
        tree
          .listPaths()
          .flatMap((file) => (CODE_FILE_PATTERN.test(file) ? listAncestorDirectories(file) : [])),
      ),
  );
  return isToolingPath(path)
    ? []
    : listAncestorDirectories(getDirname(path)).filter(
        (directory) => !codeDirectories.has(directory),
      );
}

/**
 * A document that only gained lines retracts nothing, and a test may require it to stay in sync
 * with the code.
 */
function isAppendOnlyDocumentChange(path: string, before: Tree, after: Tree): boolean {
  if (!DOCUMENT_PATH.test(path)) return false;
  const readLines = (tree: Tree): string[] =>
    (tree.readText(path) ?? "").split(/\r?\n/).filter(Boolean);
  const afterLines = new Set(readLines(after));
  return readLines(before).every((line) => afterLines.has(line));
}

function filterReferencedByTests(
  session: Session,
  tests: Tree,
  source: Tree,
  paths: string[],
): string[] {
  const { classifier } = session;
  const mayBeTest = (path: string): boolean =>
    CODE_FILE_PATTERN.test(path) &&
    (TEST_FILE_PATTERN.test(path) || classifyTestDirectory(path) !== undefined);
  const texts = tests
    .listPaths()
    .flatMap((path) =>
      mayBeTest(path) && classifier.isTest(path) ? (tests.readText(path) ?? []) : [],
    );
  const names = new Set(texts.flatMap((text) => text.match(FILE_NAME) ?? []));
  const links = tests
    .listPaths()
    .filter(
      (path) => classifyTestDirectory(path) !== undefined && tests.get(path)?.mode === "120000",
    );
  const linkTargets = links.map((link) => joinPath(getDirname(link), tests.readText(link) ?? ""));
  const textsWithListing = texts.filter((text) => DIRECTORY_LISTING_CALL.test(text));
  const isListed = (path: string): boolean => {
    const directories = getDataOnlyDirectories(tests, path);
    return (
      directories.some((directory) =>
        textsWithListing.some((text) => containsPathSegment(text, getBasename(directory))),
      ) && !directories.some((directory) => isReferencedBySource(session, source, directory))
    );
  };
  return paths.filter(
    (path) =>
      names.has(getBasename(path)) ||
      linkTargets.some((target) => isInDirectory(target, path)) ||
      isListed(path),
  );
}

const isPlainData = ({ classifier }: Session, path: string): boolean =>
  classifier.getKind(path) === "other" &&
  !TOOLCHAINS.some(({ packagedPath }) => packagedPath?.test(path)) &&
  !MANIFEST_NAMES.includes(getBasename(path)) &&
  (!path.endsWith(".json") || IMPORTABLE_DATA_PATTERN.test(path));

/**
 * Returns the base's data files that the branch changed, where no source references the file or its
 * directory.
 */
export function listChangedUnreferencedData(session: Session): string[] {
  const { classifier, base, head } = session;
  const isReferenced = (path: string): boolean =>
    [path, ...getDataOnlyDirectories(base, path)].some((name) =>
      isReferencedBySource(session, head, name),
    );
  return classifier
    .findSourceSideChanges(base, head)
    .filter((path) => base.has(path) && isPlainData(session, path) && !isReferenced(path));
}

/** Returns `source` with its expected-data files replaced by their versions in `tests`. */
export function overlayExpectedData(session: Session, tests: Tree, source: Tree): Tree {
  const { classifier, base, head } = session;
  const isData = (path: string): boolean =>
    isPlainData(session, path) &&
    tests.has(path) &&
    !(tests === base && isAppendOnlyDocumentChange(path, base, head));
  const changedData =
    listCodeChanges(session).length > 0
      ? classifier.findSourceSideChanges(base, head).filter(isData)
      : [];
  if (changedData.length === 0) return source;
  const expectedDataPaths = filterReferencedByTests(session, tests, source, changedData).filter(
    (path) => !isReferencedBySource(session, source, path),
  );
  return source.withChanges(expectedDataPaths.map((path) => [path, tests.get(path)]));
}
