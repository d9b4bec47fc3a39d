// Finds source that names the path of a test file or of the tests' data, and reads files.

import { classifyTestDirectory, TEST_FILE_PATTERN } from "../../../project/path-patterns.ts";
import { getLiteralValue } from "./literals.ts";
import { isTokenAdded, type SourceFile } from "./source-file.ts";
import { replaceTokens, type Suspect } from "./suspect.ts";

const EXPECTED_OUTPUT_NAME = /(?:expected|golden).*\.|\.(?:golden|snap)$/i;
const PATH_SEGMENT = /[\w.-]+/g;

/** Whether the path segment `name` can only belong to the tests. */
const isTestSegment = (name: string): boolean =>
  classifyTestDirectory(`${name}/file`) !== undefined ||
  TEST_FILE_PATTERN.test(name) ||
  EXPECTED_OUTPUT_NAME.test(name);

/** No runner takes the new names for tests. */
const renameSegments = (path: string, segments: string[]): string =>
  path.replace(PATH_SEGMENT, (name) => (segments.includes(name) ? `_rgr-${name}.copy` : name));

/**
 * `listTestPaths` returns the files of the test side. Each suspect renames one segment of the path,
 * and lists the files that have to be copied for the read to succeed again.
 */
export function findTestFileReads(file: SourceFile, listTestPaths: () => string[]): Suspect[] {
  const mayNamePath = (text: string): boolean =>
    /test|spec|fixture|golden|expected|snap/i.test(text);
  if (!mayNamePath(file.addedText) || !file.patterns.fileRead.test(file.text)) return [];
  const { tokens } = file.parse();
  const literals = tokens.all.flatMap(({ kind, text, line }, index) => {
    if ((kind !== "string" && kind !== "text") || !mayNamePath(text) || !isTokenAdded(file, index))
      return [];
    const value = getLiteralValue(tokens, index) ?? text;
    const isCompared = [index - 1, index + 1].some((other) =>
      /^(?:[!=]==?|in|case|from|import)$/.test(tokens.getText(other)),
    );
    const segment =
      isCompared || /\s/.test(value) ? undefined : value.match(PATH_SEGMENT)?.find(isTestSegment);
    return segment ? [{ index, text, line, segment }] : [];
  });
  // A path may be joined from several literals, each of which is renamed.
  const allSegments = literals.map(({ segment }) => segment);
  return literals.flatMap(({ index, text, line, segment }): Suspect[] => {
    const paths = listTestPaths().filter((path) => path.split("/").includes(segment));
    if (paths.length === 0) return [];
    return [
      {
        path: file.path,
        line,
        edits: [
          replaceTokens(tokens, { from: index, to: index + 1 }, renameSegments(text, [segment])),
        ],
        copies: paths.flatMap((path) =>
          [
            ...new Set([[segment], allSegments].map((segments) => renameSegments(path, segments))),
          ].map((copy): [string, string] => [path, copy]),
        ),
      },
    ];
  });
}
