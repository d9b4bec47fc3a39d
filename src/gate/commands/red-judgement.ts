// Decides whether a test run is a valid Red: its root tests fail for a behavioural reason.

import type { TestFailure } from "../../runners/report.ts";
import { getTestId } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createCycleFinding } from "../cycles/findings.ts";
import { getRedFiles, type RedFailures } from "../cycles/test-binding.ts";
import { findUnloadedFiles, isRedFile, isRedResult } from "../execution/failures.ts";
import { getAssertionKind, hasRealAssertion } from "../execution/test-cases.ts";
import {
  type CompleteRun,
  createIncompleteRunFinding,
  getFailedTests,
  getUniqueFiles,
  isRunComplete,
  type TestRun,
} from "../execution/test-run.ts";
import { createCommandFinding } from "./findings.ts";
import type { RedPlan } from "./red-plan.ts";

/** Returns the findings that prevent `run` from being a Red for `roots`. */
function validateRedRun(
  session: Session,
  run: CompleteRun,
  roots: string[],
  { failing, unloaded }: RedFailures,
): Finding[] {
  const { head } = session;
  const isInRoots = ({ file }: { file: string }): boolean => file === "" || roots.includes(file);
  const hasRed = failing.length + unloaded.length > 0;
  // If there is a valid failure, a timeout or an indirect failure may be its consequence.
  const mayBeSecondary = ({ failure }: { failure?: TestFailure }): boolean =>
    hasRed && ["timeout", "indirect"].includes(failure?.kind ?? "");
  const invalidFileFailures = run.fileFailures.filter(
    (fileFailure) => !isRedFile(session, fileFailure),
  );
  const invalidFailures = [
    ...invalidFileFailures,
    ...getFailedTests(run).filter((test) => !isRedResult(test)),
  ].filter((item) => isInRoots(item) && !mayBeSecondary(item));
  if (invalidFailures.length > 0)
    return invalidFailures.flatMap((item) =>
      item.failure ? [createCommandFinding("not-a-red", item, item.failure, run.saveLog())] : [],
    );
  if (!hasRed) {
    const passing = getUniqueFiles(
      run.tests.filter((test) => isInRoots(test) && ["passed", "flaky"].includes(test.outcome)),
    );
    return passing.length > 0
      ? passing.map((file) => createCommandFinding("tests-pass", file))
      : roots.map((file) => createCommandFinding("no-tests", file, run.saveLog()));
  }
  const missingCodeTests = run.tests.filter(
    (test) => isInRoots(test) && test.failure?.kind === "missing-code",
  );
  return [
    ...missingCodeTests.filter((test) => getAssertionKind(session, head, test) === "none"),
    ...unloaded.filter(({ file }) => !hasRealAssertion(session, head, file)),
  ].map((location) => createCycleFinding("no-assertion", location, false));
}

/**
 * Judges `run` as the Red of `plan`. With `acceptsAnyFailure`, a non-zero exit code is sufficient.
 */
export function judgeRed(
  session: Session,
  plan: RedPlan,
  run: TestRun,
  acceptsAnyFailure: boolean,
): RedFailures & Verdict & { roots: string[] } {
  const candidateTests = [...plan.roots, ...plan.dependents];
  const isCandidate = ({ file }: { file: string }): boolean => candidateTests.includes(file);
  const failures: RedFailures = {
    failing: run.tests.filter((test) => isCandidate(test) && isRedResult(test)).map(getTestId),
    unloaded: findUnloadedFiles(session, run).filter(isCandidate),
  };
  const roots = [...new Set([...plan.roots, ...getRedFiles(failures)])];
  const outcome = { ...failures, roots, findings: [] };
  run.saveLog();
  if (acceptsAnyFailure && run.exitStatus.kind === "exited")
    return isSuccessExit(run.exitStatus) && run.report?.tests.length !== 0
      ? { ...outcome, findings: [createCommandFinding("tests-pass", roots[0])] }
      : outcome;
  if (!isRunComplete(run)) return { ...outcome, findings: [createIncompleteRunFinding(run)] };
  const findings = validateRedRun(
    session,
    run,
    roots.length > 0 ? roots : candidateTests,
    failures,
  );
  if (findings.length > 0) return { ...outcome, findings };
  const notes = [...getFailedTests(run), ...run.fileFailures]
    .filter((item) => !isCandidate(item) && item.failure?.kind !== "indirect")
    .map((item) => createCommandFinding("fails-elsewhere", item));
  return { ...outcome, notes };
}
