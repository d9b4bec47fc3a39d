// Converts one package's test output to results, and identifies the test that caused a crash.
import type { RunnerJob } from "../contract.ts";
import type { TestFailure, TestResult } from "../report.ts";
import { createTestFailure, EARLY_EXIT_FAILURE, joinTitles } from "../results.ts";
import type { PackageTrace } from "./events.ts";
import { parseFrames } from "./frames.ts";
import { expandGinkgoSuite } from "./ginkgo.ts";
import type { GoPackage } from "./packages.ts";

interface PackageOutcomes {
  tests: TestResult[];
  /** The top-level tests that have a final result. */
  completedTests: Set<string>;
  /** A failure outside any test. */
  failure?: TestFailure;
}

const LOG_LOCATION = /^ +(\S+\.go):(\d+): /gm;

const getTopLevelName = (name: string): string => name.replace(/\/.*/s, "");
const getParentNames = (names: string[]): Set<string> =>
  new Set(
    names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))),
  );

const listTestsInState = (tests: PackageTrace["tests"], ...states: string[]): string[] =>
  [...tests].flatMap(([name, { state }]) => (states.includes(state) ? [name] : []));

function parseCrashFailure(job: RunnerJob, pkg: GoPackage, text: string): TestFailure {
  const message = (text.split("\n")[0] ?? "").replace(/ \[recovered.*/, "");
  if (message.startsWith("panic: test timed out")) return createTestFailure("timeout", message);
  if (message.includes("unexpected call to os.Exit(0)")) return EARLY_EXIT_FAILURE;
  const [, stack = ""] = text.split(/^goroutine \d+ .*$/m);
  return createTestFailure("thrown", message, parseFrames(job, pkg, stack, /^\t(.+\.go):(\d+)/gm));
}

function parseReportedFailure(job: RunnerJob, pkg: GoPackage, output: string): TestFailure {
  // Testify recovers a suite's panic and reports it as an error.
  const panic = /test panicked: [\s\S]*/.exec(output)?.[0];
  if (panic) return parseCrashFailure(job, pkg, panic.replace(/^ +/gm, ""));
  const message = output
    .replace(/^\s*\S+\.go:\d+: /gm, "")
    .replace(/^\s*Error Trace:[\s\S]*?Error:\s*/, "");
  const frames = parseFrames(job, pkg, output, LOG_LOCATION).slice(-1);
  return createTestFailure("assertion", message.trim().slice(0, 1000), frames);
}

/**
 * Returns the tests in which the process may have died. A panic is printed under the top-level
 * test, after its subtest has failed.
 */
function findCrashCandidates({ tests, crash, finished }: PackageTrace): string[] {
  if (finished) return [];

  const filterInnermost = (names: string[], allNames: string[]): string[] => {
    const parents = getParentNames(allNames);
    return names.filter((name) => !parents.has(name));
  };
  const panickedTest = /testing\.(tRunner\.func1|.*processRunResult)/.test(crash?.text ?? "")
    ? crash?.test
    : undefined;
  const failed = listTestsInState(tests, "failed").filter(
    (name) => getTopLevelName(name) === getTopLevelName(panickedTest ?? ""),
  );
  return failed.length > 0
    ? filterInnermost(failed, failed).slice(-1)
    : filterInnermost(
        listTestsInState(tests, "running"),
        listTestsInState(tests, "running", "paused"),
      );
}

/** Whether several tests were running when the process died. */
export const isCrashAmbiguous = (trace: PackageTrace): boolean =>
  new Set(findCrashCandidates(trace).map(getTopLevelName)).size > 1;

export function getPackageOutcomes(
  job: RunnerJob,
  pkg: GoPackage,
  trace: PackageTrace,
): PackageOutcomes {
  const { tests, crash, finished, finalAction, output } = trace;
  const crashCandidates = findCrashCandidates(trace);
  const crashCandidate =
    crashCandidates.find((name) => name === crash?.test) ?? crashCandidates.at(-1);
  // Which parallel subtests run before a crash is nondeterministic, so only the top-level test has
  // a stable result.
  const hasParallelSubtests = [...tests].some(
    ([name, { parallel }]) =>
      parallel && name.startsWith(`${getTopLevelName(crashCandidate ?? "")}/`),
  );
  const crashedTest = hasParallelSubtests ? getTopLevelName(crashCandidate ?? "") : crashCandidate;
  const crashFailure = crash ? parseCrashFailure(job, pkg, crash.text) : EARLY_EXIT_FAILURE;
  const failing = [...(crashedTest ? [crashedTest] : []), ...listTestsInState(tests, "failed")];
  const parents = getParentNames(failing);
  const completedTests = new Set(
    listTestsInState(tests, "passed", "failed", "skipped").filter(
      (name) => name === getTopLevelName(name),
    ),
  );
  if (crashedTest) completedTests.add(getTopLevelName(crashedTest));

  const results = [...tests].flatMap(([name, { state, output: testOutput }]): TestResult[] => {
    const declaration = pkg.declarations.get(getTopLevelName(name));
    if (
      !declaration ||
      !pkg.selected.includes(declaration.file) ||
      !completedTests.has(getTopLevelName(name))
    )
      return [];
    const test = { ...declaration, name: joinTitles(name.split("/")) };
    const createFailedResult = (failure: TestFailure): TestResult[] => [
      { ...test, outcome: "failed", failure },
    ];
    if (name === crashedTest) return createFailedResult(crashFailure);
    if (hasParallelSubtests && getTopLevelName(name) === crashedTest) return [];
    if (parents.has(name))
      return createFailedResult(createTestFailure("indirect", "a subtest failed"));
    if (state === "failed") return createFailedResult(parseReportedFailure(job, pkg, testOutput));
    return state === "passed" || state === "skipped" ? [{ ...test, outcome: state }] : [];
  });

  const outcomes = {
    tests: results.flatMap((result) =>
      pkg.usesGinkgo && tests.get(result.name)?.runsSpecs
        ? expandGinkgoSuite(job, pkg, result)
        : result,
    ),
    completedTests,
  };
  if (!finished) return crashedTest ? outcomes : { ...outcomes, failure: crashFailure };
  if (finalAction === "pass" || failing.length > 0) return outcomes;
  const message =
    output
      .replace(/^(?:PASS|FAIL)\b.*\n/gm, "")
      .trim()
      .slice(0, 1000) || "TestMain failed after the tests had passed";
  return { ...outcomes, failure: { kind: "thrown", message, frames: [], inHook: true } };
}
