// A test command can leave out a file without a word: by a build tag, a required feature, a profile
// or an exclusion in the runner's config.

import { TEST_FILE_PATTERN } from "../../project/path-patterns.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import { createLazy } from "../../syntax/memoize.ts";
import { getDirname, isInDirectory } from "../../system/files.ts";
import { getTestCases } from "../execution/test-cases.ts";
import type { StatusRow } from "./status-table.ts";

/** Returns a row for each file of head that declares tests and has no row in `table`. */
export function listUnreportedFiles(
  session: Session,
  invocations: RunnerInvocation[],
  table: StatusRow[],
): StatusRow[] {
  const { head, classifier, codeIndex } = session;
  const reportedFiles = new Set(table.map(({ file }) => file));
  // The row of a package that no adapter ran stands for its files.
  const packageRoots = table.flatMap(({ kind, file, status }) => {
    if (kind === "package" && status === "not-run") return file === "." ? "" : file;
    const directory = getDirname(file);
    return kind === "step" && !invocations.some(({ cwd }) => isInDirectory(directory, cwd))
      ? directory
      : [];
  });
  // The tests of a shared helper are reported under the files that import it.
  const getHelpers = createLazy(() =>
    codeIndex.getImportClosure(head, reportedFiles, classifier.isTest),
  );
  return classifier
    .listRootTests(head)
    .filter(
      (file) =>
        !reportedFiles.has(file) &&
        !classifier.isTooling(file) &&
        !packageRoots.some((directory) => isInDirectory(directory, file)) &&
        getTestCases(session, head, file).length > 0 &&
        (TEST_FILE_PATTERN.test(file) || !getHelpers().has(file)),
    )
    .map((file) => ({
      kind: "file",
      file,
      status: "not-run",
      detail: "the test command runs none of its tests",
    }));
}
