// The primitive behind every proof: runs tests in a scratch copy built from one tree's test side
// and another's source side.

import { listChangedPaths, type Tree } from "../../git/tree.ts";
import { getInvocationKey } from "../../project/suites.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import { createScratchCopy } from "../../session/scratch-copy.ts";
import type { Session } from "../../session/session.ts";
import { isCiJob } from "../../system/ci-variable.ts";
import { getBasename } from "../../system/files.ts";
import { createLogSaver, executeTestRun, type TestRun } from "./test-run.ts";

export interface TestRunSpec {
  tests: Tree;
  source: Tree;
  invocation: RunnerInvocation;
  /** The test files to run. Defaults to all files that `invocation` selects. */
  files?: string[];
  label: string;
  /** Identical specs share one cached run. A distinct value here forces another run. */
  repeat?: string;
  /**
   * Retries failures with the git history available. If that fixes them, all runs get the history.
   */
  retryWithGitHistory?: boolean;
}

export interface RunTests {
  (spec: TestRunSpec): Promise<TestRun>;
  /**
   * Runs head's tests in the checkout, to determine whether the scratch copy causes a failure.
   * Undefined unless the checkout may be modified, because a test can write to any file in it.
   */
  inCheckout?: (selection: Pick<TestRunSpec, "invocation" | "files">) => Promise<TestRun>;
}

function buildRunTree(
  { classifier, head }: Session,
  { tests, source, invocation }: TestRunSpec,
): Tree {
  const mixedTree = classifier.combineTrees(tests, source);
  // A user-supplied command may preload a file that the base does not have.
  const missingLoads = invocation.preloadedFiles.filter(
    (path) => !mixedTree.has(path) && head.has(path) && classifier.isTest(path),
  );
  const storePaths = [...head.changes.keys(), ...mixedTree.changes.keys()].filter(
    classifier.isExempt,
  );
  return mixedTree.withChanges(
    [...missingLoads, ...storePaths].map((path) => [path, head.get(path)]),
  );
}

/**
 * Runs `action` with a scratch copy that is created lazily and removed afterwards. If a test turns
 * out to need the git history, the earlier runs without it are not comparable, so `action` is
 * called a second time with the history from the start. It is also repeated if a deferred scan
 * finds that a test changed a file. It must therefore only return its result.
 */
export async function withScratchCopy<T>(
  session: Session,
  action: (runTests: RunTests) => Promise<T>,
): Promise<T> {
  const { head } = session;
  const runCache = new Map<string, TestRun>();
  let scratchCopy: ScratchCopy | undefined;

  const runTree = async (tree: Tree, spec: TestRunSpec, inCheckout = false): Promise<TestRun> => {
    const { invocation, files, label, repeat, retryWithGitHistory } = spec;
    const content = listChangedPaths(tree, head).map((path) => [
      path,
      tree.get(path)?.id,
      tree.get(path)?.mode,
    ]);
    const key = JSON.stringify([
      content,
      getInvocationKey(invocation),
      files,
      repeat,
      inCheckout,
      retryWithGitHistory,
    ]);
    if (!inCheckout && !scratchCopy) {
      scratchCopy = await createScratchCopy(session);
      scratchCopy.mayDeferScans = true;
    }
    const run =
      runCache.get(key) ??
      (await executeTestRun(session, {
        tree,
        invocation,
        files: files?.filter((file) => tree.has(file)),
        label,
        retryWithGitHistory,
        scratchCopy: inCheckout ? undefined : scratchCopy,
      }));
    runCache.set(key, run);
    return { ...run, saveLog: createLogSaver(session, label, run.log) };
  };

  const runTests: RunTests = async (spec) => {
    const tree = buildRunTree(session, spec);
    const run = await runTree(tree, spec);
    // If the runner fetches dependencies itself, newer tests may need a manifest or lockfile that
    // the older source side lacks.
    const { runner } = spec.invocation;
    const lacksPackage =
      !runner.changesDependencies &&
      run.fileFailures.some(({ failure }) => failure.kind === "missing-package");
    const isDependencyFile = (path: string): boolean =>
      [...runner.manifests, ...runner.testSide.lockfiles].includes(getBasename(path));
    const dependencyFiles = lacksPackage
      ? listChangedPaths(tree, spec.tests, isDependencyFile)
      : [];
    return dependencyFiles.length > 0
      ? runTree(tree.withChanges(dependencyFiles.map((path) => [path, spec.tests.get(path)])), spec)
      : run;
  };
  if (isCiJob())
    runTests.inCheckout = ({ invocation, files }) =>
      runTree(head, { tests: head, source: head, invocation, files, label: "checkout" }, true);

  try {
    const [outcome] = await Promise.allSettled([action(runTests)]);
    const hasMissedChange = scratchCopy?.consumeMissedChangeFlag();
    if (outcome.status === "rejected" && !hasMissedChange) throw outcome.reason;
    const isStale = scratchCopy?.history.consumeStaleFlag() || hasMissedChange;
    if (outcome.status === "fulfilled" && !isStale) return outcome.value;
    if (scratchCopy) scratchCopy.mayDeferScans = false;
    runCache.clear();
    return await action(runTests);
  } finally {
    scratchCopy?.remove();
  }
}
