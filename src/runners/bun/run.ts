// Runs `bun test`, and reads its JUnit XML report.
import fs from "node:fs";
import path from "node:path";
import { decodeUtf8 } from "../../system/files.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import { parseJavascriptError } from "../javascript/index.ts";
import type { JunitFailure, JunitReport } from "../junit/xml.ts";
import { readJunitReport } from "../junit/xml.ts";
import { findLastOption } from "../options.ts";
import type { RunnerResult, TestFailure, TestReport } from "../report.ts";
import {
  createTestFailure,
  joinTitles,
  listFailures,
  listFileArguments,
  toProjectPath,
} from "../results.ts";

function parseFailure(
  job: RunnerJob,
  { type, message, text }: JunitFailure,
  file: string,
  isLoading: boolean,
): TestFailure {
  if (message === "test marked with .failing() did not throw")
    return createTestFailure("unexpected-pass", message);
  if (type === "TimeoutError" && !text) return createTestFailure("timeout", message);
  return parseJavascriptError(job, { name: type, message, stack: text }, file, isLoading);
}

function createReport(job: RunnerJob, junit: JunitReport, failed: boolean): TestReport {
  const report: TestReport = { tests: [], fileFailures: [] };
  for (const { suites, attributes, outcome, failure: reported } of junit.cases) {
    const { name = "", line } = attributes;
    const file = toProjectPath(job, attributes.file ?? "") ?? "";
    // Bun reports a load error or a failed beforeAll as a test with a synthetic name and no line.
    const isSynthetic =
      line === undefined && (name === "(unhandled error)" || name === "(unnamed)");
    const failure = reported && parseFailure(job, reported, file, name === "(unhandled error)");
    if (isSynthetic && failure)
      report.fileFailures.push({ file, failure: { ...failure, inHook: name === "(unnamed)" } });
    else {
      const titles = [...suites.slice(1).map((suite) => suite.name ?? ""), name];
      report.tests.push({
        file,
        name: joinTitles(titles),
        line: line ? Number(line) : undefined,
        outcome,
        failure,
      });
    }
  }
  // A file with several syntax errors produces only an empty suite and a non-zero exit code.
  const isUnexplainedFailure = failed && listFailures(report).length === 0;
  for (const { attributes } of isUnexplainedFailure ? junit.emptySuites : []) {
    const file = toProjectPath(job, attributes.file ?? "") ?? "";
    report.fileFailures.push({
      file,
      failure: createTestFailure(
        "syntax",
        "syntax error in the test file or in a file that it imports",
      ),
    });
  }
  return report;
}

/** Matches a coverage key of `[test]` and its value, which may be a multi-line array. */
const COVERAGE_SETTING =
  /^[ \t]*(?:test\.)?coverage[\w.]*\s*=\s*(?:\[(?:"[^"\n]*"|'[^'\n]*'|#.*|[^\]"'#])*\]|\{[^}]*\}|.*)|^[ \t]*\[test\.coverage\w+\].*(?:\r?\n(?!\s*\[).*)*/gm;

/**
 * Returns the options, pointing at a copy of bunfig.toml without coverage settings if it has any. A
 * coverage threshold fails every partial run, and no option overrides the config.
 */
function removeCoverageSettings({ root, invocation, workDirectory }: RunnerJob): string[] {
  const { options } = invocation;
  const { index, value: configPath = "bunfig.toml" } = findLastOption(options, "-c|--config");
  const originalPath = path.resolve(root, invocation.cwd, configPath);
  const config = fs.statSync(originalPath, { throwIfNoEntry: false })?.isFile()
    ? decodeUtf8(fs.readFileSync(originalPath))
    : "";
  const editedConfig = config.replace(COVERAGE_SETTING, "");
  if (editedConfig === config) return options;
  const copyPath = path.join(workDirectory, "bunfig.toml");
  fs.writeFileSync(copyPath, editedConfig);
  return [
    `--config=${copyPath}`,
    ...(index < 0 ? options : options.toSpliced(index, options[index]?.includes("=") ? 1 : 2)),
  ];
}

export async function runBun(job: RunnerJob): Promise<RunnerResult> {
  const { invocation, coverageDirectory } = job;
  const reportFile = path.join(job.workDirectory, "report.xml");
  const exitStatus = await job.exec([
    ...invocation.program,
    "--reporter=junit",
    `--reporter-outfile=${reportFile}`,
    ...(coverageDirectory
      ? ["--coverage", "--coverage-reporter=lcov", `--coverage-dir=${coverageDirectory}`]
      : []),
    ...(invocation.failFast ? ["--bail"] : []),
    ...removeCoverageSettings(job),
    ...listFileArguments(job),
  ]);
  const junit = readJunitReport(reportFile);
  return { exitStatus, report: junit && createReport(job, junit, !isSuccessExit(exitStatus)) };
}
