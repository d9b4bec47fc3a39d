// Finds the line of changed source that prevents a test file from loading, usually a syntax error.
import util from "node:util";
import type { Tree } from "../../git/tree.ts";
import type { StackFrame, TestFailure } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { decodeUtf8, readHeadAndTail } from "../../system/files.ts";

const MAX_LOG_BYTES = 1 << 16;
/**
 * Matches `a.js:4`, `A.java:[4,2]`, `"a.py", line 4`, and Babel's `a.js: Unexpected token (4:2)`.
 */
const LOCATION_PATTERN =
  /(?<![^\s"'(:])([^\s"'():]+\.\w+)(?::\[?|"?, line |: .{0,200}? \((?=\d+:\d+\)))(\d+)/g;

/** Returns the file locations in a runner's `output`. The paths are not resolved. */
export const parseErrorLocations = (output: string): StackFrame[] =>
  [...util.stripVTControlCharacters(output).matchAll(LOCATION_PATTERN)].map(
    ([, path = "", line]) => ({
      path: path.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, ""),
      line: Number(line),
    }),
  );

/** A runner may report an absolute path, or one relative to a subdirectory of the project. */
export const matchesReportedPath = (reportedPath: string, path: string): boolean =>
  `/${reportedPath}`.endsWith(`/${path}`) || path.endsWith(`/${reportedPath}`);

export function findLoadErrorLocation(
  { classifier }: Session,
  tree: Tree,
  logPath: string,
  failure: TestFailure,
): StackFrame | undefined {
  if (failure.inHook || !["syntax", "thrown"].includes(failure.kind)) return undefined;
  const changedSource = [...tree.changes.keys()].filter(
    (path) => tree.has(path) && classifier.getKind(path) === "source",
  );
  const findFirstInSource = (locations: StackFrame[]): StackFrame | undefined =>
    locations
      .flatMap((location) =>
        changedSource
          .filter((path) => matchesReportedPath(location.path, path))
          .map((path) => ({ path, line: location.line })),
      )
      .find(({ path, line }) => !classifier.isTestLine(tree, path, line));
  // The log covers all test files, so it is searched only if `failure` itself has no location in
  // changed source.
  const failureLocation = findFirstInSource([
    ...(failure.kind === "syntax" ? parseErrorLocations(failure.message) : []),
    ...failure.frames,
  ]);
  return (
    failureLocation ??
    (failure.kind === "syntax" || failure.frames.length === 0
      ? findFirstInSource(parseErrorLocations(decodeUtf8(readHeadAndTail(logPath, MAX_LOG_BYTES))))
      : undefined)
  );
}
