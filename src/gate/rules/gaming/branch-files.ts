// Reads a branch's changed source and its proving tests for the detectors.

import type { TestId } from "../../../runners/report.ts";
import type { Session } from "../../../session/session.ts";
import type { LineRange } from "../../../syntax/types.ts";
import type { Finding } from "../../../verdict/finding.ts";
import { listRemainingChanges } from "../../cycles/source-changes.ts";
import { findTestDeclaration, getTestCases } from "../../execution/test-cases.ts";
import { createTestSample, type TestSample } from "./literals.ts";
import { listReviewNotes } from "./review-notes.ts";
import { createSourceFile, type SourceFile } from "./source-file.ts";

export function listChangedSourceFiles(session: Session): SourceFile[] {
  const { head } = session;
  return listRemainingChanges(session).flatMap(({ path, addedLines }) =>
    addedLines.length > 0
      ? (createSourceFile(path, head.readText(path) ?? "", addedLines) ?? [])
      : [],
  );
}

/** Reads the declarations of `tests`, and the code around them that is in no other test. */
export function readTestSamples(session: Session, tests: TestId[]): TestSample[] {
  const { head, classifier } = session;
  return [...Map.groupBy(tests, ({ file }) => file)].flatMap(([path, fileTests]) => {
    const declarations = fileTests.map((test) => findTestDeclaration(session, head, test));
    const allTests = getTestCases(session, head, path);
    const selected = declarations.includes(undefined) ? allTests : declarations;
    const includesLine = (line: number): boolean => {
      const hasLine = (range?: LineRange): boolean =>
        range !== undefined && range.line <= line && line <= range.endLine;
      return selected.some(hasLine) || (classifier.isTest(path) && !allTests.some(hasLine));
    };
    return createTestSample(path, head.readText(path) ?? "", includesLine) ?? [];
  });
}

export const listBranchReviewNotes = (
  { base }: Session,
  files: SourceFile[],
  getSamples: () => TestSample[],
): Finding[] =>
  files.flatMap((file) => listReviewNotes(file, base.readText(file.path) ?? "", getSamples));
