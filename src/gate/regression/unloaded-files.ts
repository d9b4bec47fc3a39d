// A test file that loads on neither side prevents a verdict if it could have caught a regression.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { FileFailure } from "../../runners/report.ts";
import { formatBaseRef } from "../../session/base.ts";
import type { Session } from "../../session/session.ts";
import { getBasename } from "../../system/files.ts";
import type { Finding } from "../../verdict/finding.ts";
import { listCodeChanges } from "../cycles/code-changes.ts";
import type { TestRun } from "../execution/test-run.ts";
import { createRegressionFinding } from "./findings.ts";

export const hasExecutedTests = ({ tests }: TestRun, file: string): boolean =>
  tests.some((test) => test.file === file && test.outcome !== "skipped");

/** Returns changed source that `file` imports, directly or not, or names, as when it spawns it. */
export function findReachableChange(
  session: Session,
  invocation: RunnerInvocation,
  file: string,
): string | undefined {
  const { base, head, classifier, codeIndex } = session;
  const changedPaths = listCodeChanges(session);
  if (changedPaths.length === 0) return undefined;
  // Without a reader for the file's language, its imports are unknown.
  if (!codeIndex.parseFile(head, file))
    return changedPaths.find((path) => invocation.runner.language.test(path));
  const reachablePaths = [base, head].map((tree) =>
    codeIndex.getImportClosure(tree, classifier.findSupportFiles(tree, [file], invocation)),
  );
  const words = new Set(head.readText(file)?.split(/["'`/]/));
  // A name in an import statement refers to the imported file, not to another with that name.
  for (const path of codeIndex.listImportedFiles(head, file)) words.delete(getBasename(path));
  return changedPaths.find(
    (path) => words.has(getBasename(path)) || reachablePaths.some((paths) => paths.has(path)),
  );
}

/** `fileFailure` is from `run`, and occurs on the base too. */
export function checkUnloadedFile(
  session: Session,
  invocation: RunnerInvocation,
  run: TestRun,
  fileFailure: FileFailure,
): Finding | undefined {
  const changedPath = findReachableChange(session, invocation, fileFailure.file);
  return changedPath === undefined
    ? undefined
    : createRegressionFinding("tests-not-loaded", fileFailure, run.saveLog(), {
        baseRef: formatBaseRef(session),
        changedPath,
      });
}
