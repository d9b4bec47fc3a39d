// When source removes or renames a symbol, an existing test file fails to load, and so do its
// unrelated tests. These functions get results for the unrelated tests.

import type { Tree } from "../../git/tree.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { TestCase } from "../../syntax/types.ts";
import type { RunTests, TestRunSpec } from "../execution/run-tests.ts";
import { getTestCases, isTestUnchanged } from "../execution/test-cases.ts";
import { attachReport, getUniqueFiles, type TestRun } from "../execution/test-run.ts";

/** A compiler may stop after its first few errors, so each rerun can reveal more failing files. */
const MAX_RERUNS = 5;

/**
 * In a compiled language, an error in one file stops its whole package. Reruns with head's version
 * of each such file, and reports the other files' tests together with the original errors.
 */
export async function runSkippingCompileErrors(
  session: Session,
  runTests: RunTests,
  initialSpec: TestRunSpec,
): Promise<{ spec: TestRunSpec; run: TestRun }> {
  const { head } = session;
  let [spec, run] = [initialSpec, await runTests(initialSpec)];
  const compileFailures = [];
  for (
    let round = 0;
    round < MAX_RERUNS && run.fileFailures.some(({ failure }) => failure.kind === "indirect");
    round++
  ) {
    const { tests } = spec;
    const directFailures = run.fileFailures.filter(
      ({ file, failure }) =>
        failure.kind !== "indirect" && tests.readText(file) !== head.readText(file),
    );
    if (directFailures.length === 0) break;
    compileFailures.push(...directFailures);
    const fixedTests = tests.withChanges(
      getUniqueFiles(directFailures).map((file) => [file, head.get(file)]),
    );
    spec = { ...initialSpec, tests: fixedTests, label: `${initialSpec.label}-rest` };
    run = await runTests(spec);
  }
  if (compileFailures.length === 0 || !run.report) return { spec, run };
  const replacedFiles = new Set(getUniqueFiles(compileFailures));
  const report = {
    tests: run.tests.filter(({ file }) => !replacedFiles.has(file)),
    fileFailures: [...compileFailures, ...run.fileFailures],
  };
  return { spec, run: attachReport(await runTests(initialSpec), report) };
}

/** Cached, because every test in a file that failed to load needs the same lines. */
const sharedLinesCache = new WeakMap<TestCase[], string[]>();

/**
 * Returns the test-side lines of `file` that are outside any test or import: constants, helpers and
 * hooks.
 */
function getSharedLines(session: Session, tree: Tree, file: string): string[] {
  const { codeIndex, classifier } = session;
  const cases = getTestCases(session, tree, file);
  const imports = codeIndex.parseFile(tree, file)?.getImports() ?? [];
  const text = tree.readText(file) ?? "";
  const testSide = classifier.getSplitter(file)?.getTestPart(text);
  const isShared = (line: string, index: number): boolean =>
    /\w/.test(line) &&
    (testSide?.includes(line) ?? true) &&
    !cases.some((test) => test.line <= index + 1 && index + 1 <= test.endLine) &&
    !imports.some(
      ({ line: importLine, specifier, names }) =>
        importLine === index + 1 ||
        line.includes(specifier) ||
        names.includes(line.replace(/\W+$/, "")),
    );
  return sharedLinesCache.getOrInsertComputed(cases, () =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(isShared),
  );
}

/**
 * Returns true if `test` failed to load in `run` because code is missing, and both it and the
 * file's shared lines are unchanged at head. If `isEditProven`, a Red covers the edit to its
 * parameter table, so the test itself may differ.
 */
export function failsOnlyByLoadError(
  session: Session,
  run: TestRun,
  test: TestId,
  originalTree: Tree,
  isEditProven = false,
): boolean {
  const { head } = session;
  const failures = run.fileFailures.filter(
    ({ file, failure }) => file === test.file && failure.kind === "missing-code",
  );
  if (
    failures.length === 0 ||
    !(isEditProven || isTestUnchanged(session, head, originalTree, test))
  )
    return false;
  const missingSymbols = failures.flatMap(({ failure }) => failure.missing?.symbols ?? []);
  const headLines = new Set(getSharedLines(session, head, test.file));
  return getSharedLines(session, originalTree, test.file).every(
    (line) => headLines.has(line) || missingSymbols.some((symbol) => line.includes(symbol)),
  );
}
