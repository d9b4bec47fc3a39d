// Runs tests in the checkout, and verifies that the run did not change the tests, the source or
// HEAD.

import { type GitStatus, readGitStatusAsync } from "../../git/repository.ts";
import { listPossiblyChangedPaths } from "../../git/tree.ts";
import { disableDoctests } from "../../project/suites.ts";
import { getToolchainValues } from "../../runners/registry.ts";
import type { Session } from "../../session/session.ts";
import { isSameFileVersion } from "../../system/file-version.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createExecutionFinding } from "./findings.ts";
import { executeTestRun, type TestRun, type TestRunRequest } from "./test-run.ts";

const isSnapshot = (path: string): boolean =>
  getToolchainValues("getSnapshotOwner").some((getOwner) => getOwner(path) !== path);

/**
 * `judge` runs concurrently with `git status`, and `whileRunning` with the tests, so neither may
 * write test or source files.
 */
export async function runGuardedInCheckout<Outcome>(
  session: Session,
  request: Omit<TestRunRequest, "tree">,
  judge: (run: TestRun) => Outcome,
  whileRunning?: () => unknown,
): Promise<Verdict | { run: TestRun; outcome: Outcome }> {
  const { repository, checkout, head, status, classifier } = session;
  const isTestOrSource = (path: string): boolean =>
    ["test", "source"].includes(classifier.getKind(path)) ||
    classifier.getSplitter(path) !== undefined;
  const dirtyPaths = new Set([...status.changed.keys(), ...status.untracked]);
  // Git keeps the content of clean files. Dirty files must be read before the run can modify them.
  for (const path of dirtyPaths) if (head.has(path) && isTestOrSource(path)) head.get(path)?.read();
  let pendingStatus: Promise<GitStatus> | undefined;
  const onProcessExit = (): void => {
    pendingStatus = readGitStatusAsync(repository.git);
  };
  const invocation = request.files ? disableDoctests(request.invocation) : request.invocation;
  const [run] = await Promise.all([
    executeTestRun(session, { ...request, onProcessExit, invocation, tree: head }),
    Promise.resolve().then(whileRunning),
  ]);
  const outcome = judge(run);
  const statusAfter = (await pendingStatus) ?? status;
  if (statusAfter.head !== status.head)
    return { findings: [createExecutionFinding("run-moved-head", status.head, statusAfter.head)] };
  const treeAfter = checkout.getWorkingTree(statusAfter);
  const editedPaths = listPossiblyChangedPaths(head, treeAfter).filter(
    (path) =>
      isTestOrSource(path) &&
      !(dirtyPaths.has(path) && isSameFileVersion(head.get(path), treeAfter.get(path))),
  );
  // Bun refuses to create a snapshot but leaves an empty snapshot file. Report the missing snapshot
  // instead of that file.
  const lacksSnapshot = run.tests.some(({ failure }) => failure?.kind === "missing-snapshot");
  const reportedPaths = editedPaths.filter(
    (path) => !(lacksSnapshot && isSnapshot(path) && !head.has(path)),
  );
  return reportedPaths.length > 0
    ? { findings: reportedPaths.map((path) => createExecutionFinding("run-edited-files", path)) }
    : { run, outcome };
}
