// Runs `node --test`, and reads the results from a custom reporter and from the journal that a
// preloaded probe writes in each test file's process.
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { InferSchema } from "../../system/schema.ts";
import {
  booleanSchema,
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  stringSchema,
} from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import type { JavascriptError } from "../javascript/index.ts";
import { ERROR_FIELD_SCHEMAS, parseJavascriptError } from "../javascript/index.ts";
import { createV8CoverageCollector } from "../javascript/v8-coverage.ts";
import {
  allowNullish,
  ignoreMalformed,
  nullishIntegerSchema,
  nullishStringSchema,
  readCompleteRecords,
  readRecords,
} from "../records.ts";
import type { FailureKind, RunnerResult, TestFailure, TestOutcome, TestReport } from "../report.ts";
import {
  createTestFailure,
  EARLY_EXIT_FAILURE,
  getProbePath,
  joinTitles,
  listFileArguments,
  toProjectPath,
} from "../results.ts";

const errorSchema = allowNullish<JavascriptError>(createLooseObjectSchema(ERROR_FIELD_SCHEMAS));
const journalEventSchema = createLooseObjectSchema({
  file: stringSchema,
  event: createEnumSchema(["start", "error", "end"]),
  error: errorSchema,
});
const reportedTestSchema = createLooseObjectSchema({
  entry: nullishStringSchema,
  file: nullishStringSchema,
  line: nullishIntegerSchema,
  titles: createArraySchema(String),
  suite: booleanSchema,
  passed: booleanSchema,
  skipped: booleanSchema,
  expectsFailure: booleanSchema,
  failureType: nullishStringSchema,
  error: errorSchema,
});
type ReportedTest = InferSchema<typeof reportedTestSchema>;

const FAILURE_KINDS: Record<string, FailureKind> = {
  subtestsFailed: "indirect",
  cancelledByParent: "indirect",
  parentAlreadyFinished: "indirect",
  testTimeoutFailure: "timeout",
  testAborted: "timeout",
  expectedFailure: "unexpected-pass",
};

function parseFailure(
  job: RunnerJob,
  { error = {}, failureType = "" }: ReportedTest,
  file: string,
): TestFailure {
  const kind = FAILURE_KINDS[failureType];
  if (kind) return createTestFailure(kind, error.message ?? "");
  return { ...parseJavascriptError(job, error, file), inHook: failureType === "hookFailed" };
}

function getOutcome({ skipped, passed, expectsFailure }: ReportedTest): TestOutcome {
  if (skipped) return "skipped";
  if (!passed) return "failed";
  return expectsFailure ? "expected-failure" : "passed";
}

function readReport(job: RunnerJob, reportFile: string, journal: string): TestReport | undefined {
  const reportedTests = readCompleteRecords(reportFile, reportedTestSchema);
  if (!reportedTests) return undefined;
  const unfinished = new Set<string>();
  const crashes = new Map<string, JavascriptError>();
  for (const { file: reportedPath, event, error } of readRecords(journal, journalEventSchema)) {
    const file = toProjectPath(job, reportedPath) ?? "";
    if (event === "start") unfinished.add(file);
    if (event === "end") unfinished.delete(file);
    if (error) crashes.set(file, error);
  }

  const report: TestReport = { tests: [], fileFailures: [] };
  for (const reported of reportedTests) {
    const declaringFile = toProjectPath(job, reported.file ?? "");
    // A file with no tests, or one that crashed, is reported as a test named after it.
    const [title = ""] = reported.titles;
    if (
      declaringFile &&
      reported.titles.length === 1 &&
      toProjectPath(job, title) === declaringFile
    ) {
      const crash = crashes.get(declaringFile);
      if (reported.passed || (!crash && unfinished.has(declaringFile))) continue;
      unfinished.delete(declaringFile);
      const failure = crash
        ? parseJavascriptError(job, crash, declaringFile, true)
        : parseFailure(job, reported, declaringFile);
      report.fileFailures.push({ file: declaringFile, failure });
      continue;
    }
    const file = toProjectPath(job, reported.entry ?? "") || (declaringFile ?? "");
    const outcome = getOutcome(reported);
    const failure = outcome === "failed" ? parseFailure(job, reported, file) : undefined;
    const line = file === declaringFile ? reported.line : undefined;
    if (!reported.suite)
      report.tests.push({ file, name: joinTitles(reported.titles), line, outcome, failure });
    else if (failure && failure.kind !== "indirect") report.fileFailures.push({ file, failure });
  }
  for (const file of unfinished) report.fileFailures.push({ file, failure: EARLY_EXIT_FAILURE });
  return report;
}

/** Returns NODE_OPTIONS. An inherited reporter with no destination would crash the run. */
export const removeReporterOptions = ({ env }: RunnerJob): string | undefined =>
  env.NODE_OPTIONS?.replace(/--test-reporter\S*?[= ]\S+/g, "");

export async function runNode(job: RunnerJob): Promise<RunnerResult> {
  const { invocation, workDirectory, coverageDirectory } = job;
  const reportFile = path.join(workDirectory, "report.jsonl");
  const journal = path.join(workDirectory, "journal.jsonl");
  const rgrArgs = [
    `--require=${getProbePath("node", "preload.cjs")}`,
    "--test-reporter=spec",
    "--test-reporter-destination=stdout",
    `--test-reporter=${pathToFileURL(getProbePath("node", "reporter.mjs"))}`,
    `--test-reporter-destination=${reportFile}`,
  ];
  // Node treats each argument as a glob.
  const files = listFileArguments(job).map((arg) => arg.replace(/[*?[({]/g, "[$&]"));
  const NODE_OPTIONS = removeReporterOptions(job);
  const coverageCollector = coverageDirectory
    ? createV8CoverageCollector(job, coverageDirectory)
    : undefined;
  const exitStatus = await job.exec(
    [...invocation.program, ...rgrArgs, ...invocation.options, ...files],
    {
      env: { ...coverageCollector?.env, RGR_NODE_JOURNAL: journal, NODE_OPTIONS },
    },
  );
  coverageCollector?.writeReport();
  return { exitStatus, report: ignoreMalformed(() => readReport(job, reportFile, journal)) };
}
