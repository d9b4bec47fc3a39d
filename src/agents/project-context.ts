// Selects the files sent to a model: source, tests and Markdown by relevance, excluding git-ignored
// and private files.

import { splitNulSeparated } from "../git/git.ts";
import { listPossiblyChangedPaths } from "../git/tree.ts";
import { CODE_FILE_PATTERN, MANIFEST_NAMES } from "../project/path-patterns.ts";
import { isPrivateFile } from "../session/private-data.ts";
import type { Session } from "../session/session.ts";
import { decodeUtf8, getBasename, lstat } from "../system/files.ts";
import { formatProjectContext } from "./prompts.ts";

/** The fraction of the byte budget reserved for the paths of omitted files. */
const LISTING_SHARE = 0.05;
/** The size of the markup around each file. */
const FILE_OVERHEAD_BYTES = 40;

const splitWords = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]{3,}/g) ?? [];

function sortByRelevance(
  { base, head, codeIndex }: Session,
  paths: string[],
  query: string,
): string[] {
  const words = new Set(splitWords(query));
  const mentioned = new Set(paths.filter((path) => query.includes(path)));
  const changed = new Set(listPossiblyChangedPaths(base, head));
  const imported = new Set(
    [...mentioned, ...changed].flatMap((path) => codeIndex.listImportedFiles(head, path)),
  );
  const isProjectOverview = (path: string): boolean =>
    /^(AGENTS|README)\.md$/i.test(path) || MANIFEST_NAMES.includes(path);
  const computeWeight = (path: string): number =>
    800 * Number(mentioned.has(path)) +
    400 * Number(changed.has(path)) +
    200 * Number(imported.has(path)) +
    100 * Number(isProjectOverview(path)) +
    splitWords(path).filter((word) => words.has(word)).length;
  const weights = new Map(paths.map((path) => [path, computeWeight(path)]));
  return paths.sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
}

/**
 * Returns up to `maxBytes` of project files, ranked by the words and paths in `query`. A file that
 * `containsSecret` is omitted whole, because a model would write a redacted value back.
 */
export function buildProjectContext(
  session: Session,
  query: string,
  maxBytes: number,
  containsSecret: (text: string) => boolean,
): string {
  const { head, repository, classifier } = session;
  const ignored = new Set(
    splitNulSeparated(
      repository.git.readOutput(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]),
    ),
  );
  const isEligible = (path: string): boolean =>
    (CODE_FILE_PATTERN.test(path) ||
      /\.md$/i.test(path) ||
      MANIFEST_NAMES.includes(getBasename(path))) &&
    !path.startsWith(".rgr/") &&
    !(isPrivateFile(session, path) && (classifier.isTest(path) || !/\.md$/i.test(path))) &&
    !ignored.has(path);
  const includedFiles = new Map<string, string>();
  const omittedPaths: string[] = [];
  let remainingListingBytes = maxBytes * LISTING_SHARE;
  let remainingBytes = maxBytes - remainingListingBytes;
  for (const path of sortByRelevance(session, head.listPaths().filter(isEligible), query)) {
    const stats = lstat(`${repository.root}/${path}`);
    const size = (stats?.size ?? 0) + path.length + FILE_OVERHEAD_BYTES;
    const bytes = stats?.isFile() && size <= remainingBytes ? head.get(path)?.read() : undefined;
    if (bytes && !bytes.includes(0) && !containsSecret(decodeUtf8(bytes))) {
      includedFiles.set(path, decodeUtf8(bytes));
      remainingBytes -= size;
    } else if (remainingListingBytes > path.length) {
      omittedPaths.push(path);
      remainingListingBytes -= path.length + 1;
    }
  }
  return formatProjectContext(includedFiles, omittedPaths);
}
