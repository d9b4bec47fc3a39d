// A test generated from a data file or entry disappears when that data is removed. It is then
// treated as a deleted test.

import type { TestId } from "../../runners/report.ts";
import { findTestDeclaration, getTestCaseName } from "../execution/test-cases.ts";
import { findBlockingFailure, getUniqueFiles, hasTestPassed } from "../execution/test-run.ts";
import { listChangedUnreferencedData } from "./expected-data.ts";
import { createRemovedRow, type SuspectResolver } from "./suspects.ts";

/** Resolves the absent tests that pass on head's source once the base's data is restored. */
export const resolveTestsRemovedWithData: SuspectResolver = async ({
  session,
  runTests,
  spec,
  run,
  absent,
}) => {
  const { base } = session;

  const isGenerated = (test: TestId): boolean => {
    const declaration = findTestDeclaration(session, base, test);
    return !declaration?.hasStaticName || getTestCaseName(declaration) !== test.name;
  };
  const generated = absent.filter((test) => !findBlockingFailure(run, test) && isGenerated(test));
  const dataPaths = generated.length > 0 ? listChangedUnreferencedData(session) : [];
  if (dataPaths.length === 0) return [];
  const source = spec.source.withChanges(dataPaths.map((path) => [path, base.get(path)]));
  const runWithBaseData = await runTests({
    ...spec,
    source,
    files: getUniqueFiles(generated),
    label: "kept-data",
  });
  return generated.filter((test) => hasTestPassed(runWithBaseData, test)).map(createRemovedRow);
};
