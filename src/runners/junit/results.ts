// Converts any tool's JUnit XML to results: the file, name and failure of each test case.
import fs from "node:fs";
import type { ExitStatus } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import { JVM_FILE, type JvmClassIndex } from "../jvm/class-index.ts";
import { getJvmTestIds } from "../jvm/names.ts";
import type {
  FailureKind,
  FileFailure,
  RunnerResult,
  StackFrame,
  TestFailure,
  TestReport,
  TestResult,
} from "../report.ts";
import { isFileInJob, joinTitles, listFailures, readJobLines, toProjectPath } from "../results.ts";
import { type JunitCase, type JunitFailure, readJunitReport } from "./xml.ts";

/** The names that tools use to report a failure of a whole class. */
const SYNTHETIC_TEST_NAME =
  /^(|initializationError|executionError|classMethod|(before|after)(All|Class))$/;
const PLAIN_FRAME = /^[ \t#]*(?:at )?(\S[^:\n]*\.\w+):(\d+)(?::in .*)?$/gm;
const FAILURE_KINDS: readonly [RegExp, FailureKind][] = [
  [/^(java\.util\.concurrent\.TimeoutException|.*\.TestTimedOutException)$/, "timeout"],
  [/^(ParseError|SyntaxError)$/, "syntax"],
  [/^LoadError$/, "missing-package"],
  [/Assert|Expectation|ComparisonFailure/, "assertion"],
];
const HOOK_START =
  /^\s*((before|after|around)\b|@(Before|After))|\b(function|def) (set_?up|tear_?down)/i;
const NON_HOOK_START =
  /^\s*((it|specify|example|scenario|test|let|subject|def)\b|@\w*Test\b)|\bfunction \w/;

/**
 * For languages that rgr cannot parse: whether the nearest block that starts above the frame is a
 * hook.
 */
function isInHook(job: RunnerJob, { path: file, line }: StackFrame): boolean {
  const precedingLines = readJobLines(job, file).slice(0, line);
  return HOOK_START.test(
    precedingLines.findLast((text) => HOOK_START.test(text) || NON_HOOK_START.test(text)) ?? "",
  );
}

function parseFailure(
  job: RunnerJob,
  classes: JvmClassIndex,
  { type, message, text }: JunitFailure,
  file: string,
): TestFailure {
  const plainFrames = [...text.matchAll(PLAIN_FRAME)].map(([, reportedPath = "", line]) => ({
    path: toProjectPath(job, reportedPath) ?? "",
    line: Number(line),
  }));
  const frames = [
    ...classes.parseFrames(text),
    ...plainFrames.filter((frame) => job.project.has(frame.path)),
  ];
  const outermost = frames.findLast((frame) => frame.path === file);
  const summary = message || text.trim().split(/\n\s*(?:\n|at )/)[0] || type;
  const kind = FAILURE_KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? "thrown";
  return {
    // The code under test may throw a TimeoutException of its own.
    kind: kind === "timeout" && !/timed out after/.test(summary) ? "thrown" : kind,
    message: summary,
    frames,
    inHook: outermost !== undefined && !file.endsWith(".java") && isInHook(job, outermost),
  };
}

/**
 * Yields the files that may contain the test case, most likely first: from its file attribute, its
 * class name, then its suite names.
 */
function* findCandidateFiles(
  job: RunnerJob,
  classes: JvmClassIndex,
  { attributes, suites }: JunitCase,
): Generator<string> {
  const levels = [attributes, ...suites.toReversed()];
  for (const { file, filepath } of levels) {
    const reportedPath = file ?? filepath;
    if (reportedPath) yield* [toProjectPath(job, reportedPath) ?? "", reportedPath];
  }
  for (const name of [attributes.classname, ...suites.toReversed().map((suite) => suite.name)]) {
    if (!name) continue;
    yield* classes.findDeclaringFiles(name);
    yield toProjectPath(job, name) ?? "";
    const parts = name.split(/[.\\/]|::/);
    const paths = job.project
      .listPaths()
      .filter((file) => job.invocation.runner.language.test(file) && !JVM_FILE.test(file));
    const findPathsEndingWith = (suffix: string[]): string[] =>
      paths.filter((file) => `/${file.replace(/\.\w+$/, "")}`.endsWith(`/${suffix.join("/")}`));
    // A namespace need not match its directories, and a class name may follow its module's name.
    const suffixes = [...parts.map((_, startIndex) => parts.slice(startIndex)), parts.slice(0, -1)];
    yield* suffixes.map(findPathsEndingWith).find((matches) => matches.length === 1) ?? [];
  }
}

function getTestIds(
  classes: JvmClassIndex,
  file: string,
  { attributes, suites }: JunitCase,
): Omit<TestResult, "outcome">[] {
  const { name = "", classname = "", line } = attributes;
  if (JVM_FILE.test(file)) return getJvmTestIds(classes, file, classname, name);
  // Omit the suites down to the file's own, and the one that PHPUnit wraps around a test's data
  // sets.
  const fileSuiteIndex = suites.findIndex((suite) => suite.file !== undefined);
  const titles = suites
    .slice(fileSuiteIndex < 0 ? suites.length : fileSuiteIndex + 1)
    .flatMap(({ name: title = "" }) => (title.includes("::") ? [] : title));
  return [{ file, name: joinTitles([...titles, name]), line: Number(line) || undefined }];
}

/**
 * Returns undefined if a report is truncated, or has a failure that cannot be attributed to a file.
 */
export function readJunitResults(
  job: RunnerJob,
  reports: string[],
  classes: JvmClassIndex,
  mayHaveRun: (file: string) => boolean = () => true,
): TestReport | undefined {
  const report: TestReport = { tests: [], fileFailures: [] };
  // Cached, because a search may scan all project files and a class's tests share the result.
  const fileCache = new Map<string, string | undefined>();
  const getFile = (testCase: JunitCase): string | undefined => {
    const { file, filepath, classname } = testCase.attributes;
    return fileCache.getOrInsertComputed(
      JSON.stringify([file, filepath, classname, testCase.suites]),
      () =>
        findCandidateFiles(job, classes, testCase).find(
          (candidate) => job.project.has(candidate) && mayHaveRun(candidate),
        ),
    );
  };
  for (const reportFile of reports.toSorted()) {
    const junit = readJunitReport(reportFile);
    if (!junit) return undefined;
    const loadFailures = junit.emptySuites.flatMap(({ attributes, failure }): JunitCase[] =>
      failure ? [{ suites: [attributes], attributes: {}, outcome: "failed", failure }] : [],
    );
    for (const testCase of [...loadFailures, ...junit.cases]) {
      const { name = "", classname } = testCase.attributes;
      const file = getFile(testCase);
      if (file === undefined && testCase.failure) {
        fs.appendFileSync(
          job.log,
          `\nrgr: cannot attribute the failure of "${name}" in ${reportFile} to a test file of this project.\n`,
        );
        return undefined;
      }
      if (file === undefined) continue;
      const failure = testCase.failure && parseFailure(job, classes, testCase.failure, file);
      if (!SYNTHETIC_TEST_NAME.test(name) && name !== classname) {
        report.tests.push(
          ...getTestIds(classes, file, testCase).map((test) => ({
            ...test,
            outcome: testCase.outcome,
            failure,
          })),
        );
      } else if (failure)
        report.fileFailures.push({
          file,
          failure: { ...failure, inHook: !loadFailures.includes(testCase) },
        });
    }
  }
  return report;
}

/**
 * Restricts `fullReport` to the job's files, and returns the exit status that a run of only those
 * would have had.
 */
export function filterToSelectedFiles(
  job: RunnerJob,
  exitStatus: ExitStatus,
  fullReport: TestReport,
  buildFailures: FileFailure[] = [],
): RunnerResult {
  const isSelected = ({ file }: { file: string }): boolean => isFileInJob(job, file);
  const report = {
    tests: fullReport.tests.filter(isSelected),
    fileFailures: [...fullReport.fileFailures.filter(isSelected), ...buildFailures],
  };

  if (exitStatus.kind !== "exited" || listFailures(fullReport).length === 0)
    return { exitStatus, report };
  return {
    exitStatus: { ...exitStatus, code: listFailures(report).length > 0 ? exitStatus.code || 1 : 0 },
    report,
  };
}
