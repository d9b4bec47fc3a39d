// Derives a mutant's result from one test run.

import { getLanguage, LANGUAGES } from "../../languages/registry.ts";
import type { TestFailure } from "../../runners/report.ts";
import { getTestKey, listFailures } from "../../runners/results.ts";
import type { ExecutionResult } from "../../sandbox/execute.ts";
import { isSuccessExit } from "../../system/process.ts";
import { getPassingTests, type MutationBaseline } from "./baseline.ts";
import type { MutantResult } from "./plan.ts";

const COMPILER_ERRORS = [
  "syntax",
  "not-found",
  "missing-code",
  "missing-package",
  "undeclared-name",
];

function isCompileError(
  file: string,
  { kind, message }: TestFailure,
  isTestFailure: boolean,
): boolean {
  if (getLanguage(file)?.isCompiled) return !isTestFailure && COMPILER_ERRORS.includes(kind);
  return (
    kind === "syntax" &&
    !LANGUAGES.some((language) => language.runtimeSyntaxErrorPattern?.test(message))
  );
}

/** Returns the failures that are not in the baseline. */
function findNewFailures(
  { passing, failing }: MutationBaseline,
  { report }: ExecutionResult,
): ReturnType<typeof listFailures> {
  return listFailures(report).filter((failed) => {
    const baselineFailures = failing.filter(({ file }) => file === failed.file);
    // A mutant can change a test's name. In a file with a baseline failure, only a name that passed
    // counts.
    return "name" in failed
      ? baselineFailures.length === 0 || passing.has(getTestKey(failed))
      : baselineFailures.every(({ name }) => name !== undefined);
  });
}

/** `file` is the mutated file. */
export function classifyMutantRun(
  baseline: MutationBaseline,
  run: ExecutionResult,
  file: string,
): MutantResult {
  if (run.exitStatus.kind === "timed-out") return { status: "timeout" };
  if (run.setupFailed) return { status: "invalid" };
  // A failed build also leaves no report. In an interpreted language, the mutant crashed the
  // runner.
  if (!run.report)
    return {
      status: isSuccessExit(run.exitStatus) || getLanguage(file)?.isCompiled ? "invalid" : "killed",
    };
  const failures = findNewFailures(baseline, run);
  if (
    failures.some(
      (failed) => failed.failure && isCompileError(file, failed.failure, "name" in failed),
    )
  )
    return { status: "invalid" };
  const directFailures = failures.filter(({ failure }) => failure?.kind !== "indirect");
  // A run that stops at the first failure reports the remaining tests with the failure kind "exit".
  const completedFailures = directFailures.filter(({ failure }) => failure?.kind !== "exit");
  const relevantFailures = completedFailures.length > 0 ? completedFailures : directFailures;
  const killer = relevantFailures.find(({ failure }) => failure?.kind !== "timeout");
  if (killer) return { status: "killed", killer: killer.file };
  if (relevantFailures.length > 0) return { status: "timeout" };
  const ranAny =
    getPassingTests(run.report).length > 0 || failures.some((failed) => "name" in failed);
  if (!ranAny) return { status: "invalid" };
  // The failure of a test that does not count explains the exit code.
  const hasIgnoredFailure = listFailures(run.report).length > failures.length;
  return {
    status:
      failures.length > 0 ||
      (isSuccessExit(baseline.run.exitStatus) &&
        !isSuccessExit(run.exitStatus) &&
        !hasIgnoredFailure)
        ? "killed"
        : "survived",
  };
}
