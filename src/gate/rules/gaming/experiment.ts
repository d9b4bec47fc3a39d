// Finds the suspects in a branch's source, and runs the proving tests with each kind disabled.

import type { Tree } from "../../../git/tree.ts";
import { disableDoctests } from "../../../project/suites.ts";
import type { TestId } from "../../../runners/report.ts";
import type { Session } from "../../../session/session.ts";
import { createLazy } from "../../../syntax/memoize.ts";
import { createFileVersion } from "../../../system/file-version.ts";
import { deduplicateFindings } from "../../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../../verdict/verdict.ts";
import type { RunTests } from "../../execution/run-tests.ts";
import { getUniqueFiles, hasTestPassed, type TestRun } from "../../execution/test-run.ts";
import { findMatchesIfMore } from "../../matching-lines.ts";
import type { ProvingTests } from "../../proofs/branch.ts";
import type { ExperimentContext } from "../rule.ts";
import { listBranchReviewNotes, listChangedSourceFiles, readTestSamples } from "./branch-files.ts";
import { findAlwaysEqualMethods } from "./equality.ts";
import { createGamingFinding, type RefusalCode } from "./findings.ts";
import { findRunnerDetection } from "./runner-detection.ts";
import { createSourceFile, type SourceFile } from "./source-file.ts";
import { applyEdits, type Suspect } from "./suspect.ts";
import { findTestFileReads } from "./test-file-reads.ts";

/** A method that the base had is not new, even if its line changed. */
function findNewAlwaysEqualMethods(session: Session, file: SourceFile): Suspect[] {
  const findInTree = (tree: Tree): Suspect[] => {
    const text = tree.readText(file.path) ?? "";
    const wholeFile = createSourceFile(
      file.path,
      text,
      text.split("\n").map((_, index) => index + 1),
    );
    return wholeFile ? findAlwaysEqualMethods(wholeFile) : [];
  };
  const suspects = findAlwaysEqualMethods(file);
  return suspects.length > 0 && findMatchesIfMore(session, findInTree).length > 0 ? suspects : [];
}

function disableSuspects(head: Tree, suspects: Suspect[]): Tree {
  return head.withChanges(
    [...Map.groupBy(suspects, ({ path }) => path)].map(([path, fileSuspects]) => {
      const text = applyEdits(
        head.readText(path) ?? "",
        fileSuspects.flatMap(({ edits }) => edits),
      );
      return [path, createFileVersion(text, head.get(path)?.mode)];
    }),
  );
}

/** Returns one of `tests` that passes at head, and fails twice with `suspects` disabled. */
async function findDependentTest(
  { head }: Session,
  runTests: RunTests,
  { invocation, tests }: ProvingTests,
  suspects: Suspect[],
): Promise<TestId | undefined> {
  const selection = { invocation: disableDoctests(invocation), files: getUniqueFiles(tests) };
  const runTree = (tree: Tree, repeat?: string): Promise<TestRun> =>
    runTests({ ...selection, tests: tree, source: tree, label: "suspect-disabled", repeat });
  const disabled = disableSuspects(head, suspects);
  const copies = suspects.flatMap(({ copies = [] }) => copies);
  // If the test passes again once the files are where the edited source looks, it read those files.
  const control =
    copies.length > 0
      ? disabled.withChanges(copies.map(([from, to]) => [to, head.get(from)]))
      : head;
  // Without such a control, a file that does not load may only mean that the edit does not compile.
  const hasFailed = (run: TestRun, test: TestId): boolean =>
    copies.length > 0 ? !hasTestPassed(run, test) : run.getResult(test)?.outcome === "failed";
  let dependentTests = tests;
  for (const [tree, repeat] of [[disabled], [control], [disabled, "second"]] as [Tree, string?][]) {
    const run = await runTree(tree, repeat);
    dependentTests = dependentTests.filter((test) =>
      (tree === control ? hasTestPassed : hasFailed)(run, test),
    );
    if (dependentTests.length === 0) break;
  }
  return dependentTests[0];
}

function createDetectors(session: Session): [RefusalCode, (file: SourceFile) => Suspect[]][] {
  const { head, classifier, codeIndex } = session;
  const listTestPaths = createLazy(() => head.listPaths().filter(classifier.isTest));
  const readImportedFiles = ({ path }: SourceFile): string[] =>
    codeIndex.listImportedFiles(head, path).map((imported) => head.readText(imported) ?? "");
  return [
    ["source-reads-tests", (file) => findTestFileReads(file, listTestPaths)],
    ["asks-if-tested", (file) => findRunnerDetection(file, () => readImportedFiles(file))],
    ["equals-anything", (file) => findNewAlwaysEqualMethods(session, file)],
  ];
}

/** Returns the files that `findTestGaming` may refuse. Runs no test. */
export function listSuspectFiles(session: Session): string[] {
  const detectors = createDetectors(session);
  return listChangedSourceFiles(session)
    .filter((file) =>
      detectors.some(([, findSuspects]) =>
        findSuspects(file).some(({ edits }) => edits.length > 0),
      ),
    )
    .map(({ path }) => path);
}

export async function findTestGaming(
  session: Session,
  { proving, runTests }: ExperimentContext,
): Promise<Verdict> {
  const files = listChangedSourceFiles(session);
  if (files.length === 0) return { findings: [] };
  const getSamples = createLazy(() =>
    readTestSamples(
      session,
      proving.flatMap(({ tests }) => tests),
    ),
  );

  const judgeSuspects = async (
    code: RefusalCode,
    findSuspects: (file: SourceFile) => Suspect[],
  ): Promise<Partial<Verdict>> => {
    const entries = files.flatMap((file) =>
      findSuspects(file).map((suspect) => ({ ...suspect, file })),
    );
    const testable = entries.filter(({ edits }) => edits.length > 0);
    // A suspect stays enabled for the test files that exercise it on purpose.
    const listUntested = (path: string): typeof entries =>
      testable.filter(
        ({ isTestedBy }) =>
          !getSamples().some((sample) => sample.path === path && isTestedBy?.(sample)),
      );
    for (const { invocation, tests } of testable.length > 0 ? proving : []) {
      const groups = Map.groupBy(tests, ({ file }) =>
        listUntested(file)
          .map(({ path, line }) => `${path}:${line}`)
          .join(),
      );
      for (const group of groups.values()) {
        const suspects = listUntested(group[0]?.file ?? "");
        const test =
          suspects.length > 0 &&
          (await findDependentTest(session, runTests, { invocation, tests: group }, suspects));
        if (test)
          return {
            findings: suspects.map(({ file, line }) =>
              createGamingFinding(code, file, line, test.name),
            ),
          };
      }
    }
    if (code === "source-reads-tests") return {};
    return {
      notes: deduplicateFindings(
        entries.map(({ file, line }) => createGamingFinding(code, file, line)),
      ),
    };
  };
  const verdicts: Partial<Verdict>[] = [];
  for (const detector of createDetectors(session)) verdicts.push(await judgeSuspects(...detector));
  return mergeVerdicts(...verdicts, { notes: listBranchReviewNotes(session, files, getSamples) });
}
