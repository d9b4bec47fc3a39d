// Finds the reports that one run wrote, ignoring those that existed before it.

import path from "node:path";
import {
  getPathWithin,
  isInDirectory,
  joinPath,
  listFilesRecursively,
  lstat,
  readHeadAndTail,
} from "../../system/files.ts";
import { createGlobMatcher, expandBraces } from "../../system/glob.ts";
import type { RunnerJob } from "../contract.ts";
import { HIDDEN_REPORT_SUFFIX, withHiddenReports } from "../previous-reports.ts";

/** An empty file counts as an unfinished report. Other XML files may be in the same directory. */
const isJunitReport = (file: string): boolean =>
  /^(\s|<\?xml[^>]*>|<!--(?:(?!-->)[\s\S])*-->|<!DOCTYPE[^>]*>)*(<testsuites?[\s>/]|$)/.test(
    readHeadAndTail(file, 4096).toString(),
  );

function findReports({ root, invocation }: RunnerJob, globs: string[]): string[] {
  const files = globs.flatMap(expandBraces).flatMap((glob) => {
    const pattern = joinPath(invocation.cwd, glob);
    const isMatch = createGlobMatcher(pattern);
    const baseDirectory = pattern.replace(/(^|\/)[^/]*[*?[].*$/, "");
    const shouldDescend = (directory: string): boolean => {
      const relativePath = getPathWithin(root, directory) ?? "";
      return (
        isInDirectory(relativePath, baseDirectory) ||
        (isInDirectory(baseDirectory, relativePath) &&
          !/(^|\/)(node_modules|\.git|\.rgr)$/.test(relativePath))
      );
    };
    return listFilesRecursively(root, shouldDescend).filter((file) =>
      isMatch(getPathWithin(root, file) ?? ""),
    );
  });
  return [...new Set(files)].filter(isJunitReport);
}

/** Runs `action`, and returns its result with the reports that it wrote. */
export function collectNewReports<T>(
  job: RunnerJob,
  globs: string[],
  action: () => Promise<T>,
): Promise<[result: T, reports: string[]]> {
  const previousCtimes = new Map(
    findReports(job, globs).map((file) => [file, lstat(file)?.ctimeMs]),
  );
  // Gradle skips the tests while the previous report exists.
  const hiddenReports = [...previousCtimes.keys()].filter(
    (file) =>
      path.extname(file) === ".xml" && !job.project.has(getPathWithin(job.root, file) ?? ""),
  );
  return withHiddenReports(hiddenReports, async () => [
    await action(),
    findReports(job, globs).filter(
      (file) =>
        !file.endsWith(HIDDEN_REPORT_SUFFIX) && previousCtimes.get(file) !== lstat(file)?.ctimeMs,
    ),
  ]);
}
