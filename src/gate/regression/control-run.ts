// The control run: the base's tests on the base's source, limited to the files whose results on
// head's source are inconclusive.

import { listChangedPaths } from "../../git/tree.ts";
import { isFileSelected } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import { listFailures } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { getTestCaseName, getTestCases } from "../execution/test-cases.ts";
import {
  type CompleteRun,
  getPassedTests,
  getUniqueFiles,
  type TestRun,
} from "../execution/test-run.ts";
import { createBaseSpec } from "./base-spec.ts";
import { extractDoctests } from "./doctests.ts";

/** Doctests are part of the source side, so only a run on the base shows which ones existed. */
function findFilesWithDoctests(
  { base, head, classifier }: Session,
  invocation: RunnerInvocation,
  run: CompleteRun,
): string[] {
  const { doctestPattern, doctestOptionPattern } = invocation.runner.testSide;
  const readBaseText = (path: string): string => base.readText(path) ?? "";
  if (doctestPattern) {
    const hasDoctestResults = run.tests.some(({ isDoctest }) => isDoctest);
    const paths = hasDoctestResults ? listChangedPaths(base, head) : base.listPaths();
    return paths.filter(
      (path) => isFileSelected(invocation, path) && doctestPattern.test(readBaseText(path)),
    );
  }
  const areDoctestsEnabled = doctestOptionPattern?.test(
    [...invocation.options, ...classifier.listConfigFiles(base).map(readBaseText)].join(" "),
  );
  return areDoctestsEnabled
    ? listChangedPaths(base, head).filter(
        (path) =>
          isFileSelected(invocation, path) && extractDoctests(invocation, readBaseText(path)),
      )
    : [];
}

/**
 * Returns the files in which head's source may have hidden a test: by failing it, skipping it or
 * preventing its declaration.
 */
function findInconclusiveFiles(
  session: Session,
  invocation: RunnerInvocation,
  run: CompleteRun,
): string[] {
  const { base, classifier } = session;
  const resultsByFile = Map.groupBy(run.tests, ({ file }) => file);
  const unreportedFiles = classifier
    .listRootTests(base)
    .filter((path) => isFileSelected(invocation, path) && !resultsByFile.has(path));
  const inconclusiveResults = [...resultsByFile].filter(([file, tests]) => {
    const declarations = getTestCases(session, base, file);
    const names = new Set(tests.map(({ name }) => name));
    const areAllReported =
      declarations.length === tests.filter(({ isDoctest }) => !isDoctest).length &&
      declarations.every((test) => test.hasStaticName && names.has(getTestCaseName(test)));
    return !areAllReported || tests.some(({ outcome }) => outcome !== "passed");
  });
  const doctestFiles = findFilesWithDoctests(session, invocation, run);
  return [
    ...new Set([
      ...getUniqueFiles(run.fileFailures),
      ...unreportedFiles,
      ...doctestFiles,
      ...inconclusiveResults.map(([file]) => file),
    ]),
  ]
    .filter((file) => base.has(file))
    .sort();
}

/** `run` is the run of the base's tests on head's source. */
export async function runControlTests(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
  run: CompleteRun,
): Promise<TestRun> {
  const { base, head, classifier } = session;
  const files =
    classifier.findSourceSideChanges(base, head).length > 0
      ? findInconclusiveFiles(session, invocation, run)
      : [];
  if (files.length === 0) return run;
  const spec = createBaseSpec(session, invocation, files);
  if (invocation.runner.canDeselectTests && isSuccessExit(run.exitStatus)) {
    // Tests that pass at head cannot have regressed, so they are deselected. A name that `run`
    // lacks can be matched only if all cases of its table are known.
    const partialRun = await runTests({
      ...spec,
      invocation: { ...invocation, deselectedTests: getPassedTests(run) },
    });
    const isReported = (test: TestId): boolean => run.getResult(test)?.name === test.name;
    if (isSuccessExit(partialRun.exitStatus) && partialRun.tests.every(isReported))
      return partialRun;
  }
  const controlRun = await runTests(spec);
  // A test may fail only because the files before it were left out, which must not excuse it. And
  // the runner may never discover a file that runs when it is named.
  const reportedFiles = new Set(getUniqueFiles([...run.tests, ...run.fileFailures]));
  const isConclusive =
    (reportedFiles.isSubsetOf(new Set(files)) || listFailures(controlRun.report).length === 0) &&
    [...controlRun.tests, ...controlRun.fileFailures].every(({ file }) => reportedFiles.has(file));
  return isConclusive ? controlRun : runTests(createBaseSpec(session, invocation));
}
