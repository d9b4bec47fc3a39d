// Creates the runner for one of the policy's `commands`.
import path from "node:path";
import { getBasename } from "../../system/files.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { Runner, RunnerJob } from "../contract.ts";
import { createNoCoverageToolError } from "../coverage.ts";
import { filterToSelectedFiles, readJunitResults } from "../junit/results.ts";
import { JVM_FILE, JvmClassIndex } from "../jvm/class-index.ts";
import { getJvmCompileFailures } from "../jvm/compile-failures.ts";
import type { RunnerResult } from "../report.ts";
import { listJobTestFiles, matchesPathTarget, toPathArgument } from "../results.ts";
import { CUSTOM_RUNNER_FILES } from "./index.ts";
import { collectNewReports } from "./reports.ts";

export interface CustomRunnerConfig {
  argv: string[];
  cwd: string;
  /** Globs of the JUnit XML reports, relative to `cwd`. */
  junit: string[];
}

/**
 * An argument with a placeholder is repeated for each test file or class, and omitted when all
 * tests run.
 */
const PLACEHOLDER = /\{(file|class)\}/;

/**
 * Known tools: the program name, the files that it runs, and the files that list its preinstalled
 * dependencies.
 */
const TOOLS: readonly [name: RegExp, language: RegExp, dependencyFiles?: RegExp][] = [
  [/^(gradle|mvn)w?(\.\w+)?$/, JVM_FILE],
  [/^(phpunit|pest|paratest|php|composer)(\.phar)?$/, /\.php$/, /^composer\.(json|lock)$/],
  [/^(rspec|rake|rails|ruby|bundle)$/, /\.rb$/, /^Gemfile(\.lock)?$/],
];

function expandPlaceholders(job: RunnerJob, argv: string[], classes: JvmClassIndex): string[] {
  return argv.flatMap((arg) => {
    const [placeholder, kind] = PLACEHOLDER.exec(arg) ?? [];
    if (!placeholder) return [arg];
    const values = classes
      .includeSubclassFiles(job.files ?? [])
      .flatMap((file) =>
        kind === "file" ? toPathArgument(job, file) : classes.getDeclaredClasses(file),
      );
    return values.map((value) => arg.replace(placeholder, () => value));
  });
}

async function runCustomCommand(job: RunnerJob, config: CustomRunnerConfig): Promise<RunnerResult> {
  if (job.coverageDirectory) throw createNoCoverageToolError(job.invocation);
  const classes = new JvmClassIndex(job.project);
  const [exitStatus, reports] = await collectNewReports(job, config.junit, () =>
    job.exec(expandPlaceholders(job, config.argv, classes)),
  );
  const report = readJunitResults(job, reports, classes);
  if (!report) return { exitStatus, report };
  const reportedFiles = new Set([...report.tests, ...report.fileFailures].map(({ file }) => file));
  const unreportedFiles = listJobTestFiles(job).filter(
    (file) => job.project.has(file) && !reportedFiles.has(file),
  );
  const compileFailures = isSuccessExit(exitStatus)
    ? undefined
    : getJvmCompileFailures(job, classes, unreportedFiles);
  // RSpec writes a report with no tests if a file fails to load.
  const isIncomplete =
    !compileFailures &&
    (reports.length === 0 || (reportedFiles.size === 0 && !isSuccessExit(exitStatus)));
  return isIncomplete
    ? { exitStatus, report: undefined }
    : filterToSelectedFiles(job, exitStatus, report, compileFailures);
}

export function createCustomRunner(config: CustomRunnerConfig): Runner {
  const programs = config.argv.map((arg) => path.basename(arg));
  const [, language = /\.\w+$/, dependencyFiles] =
    TOOLS.find(([name]) => programs.some((arg) => name.test(arg))) ?? [];
  const argvWithoutPlaceholders = config.argv.filter((arg) => !PLACEHOLDER.test(arg));
  const isConfiguredCommand = (argv: string[]): boolean =>
    [config.argv, argvWithoutPlaceholders].some(
      (args) => JSON.stringify(args) === JSON.stringify(argv),
    );
  return {
    ...CUSTOM_RUNNER_FILES,
    name: config.argv.join(" "),
    installHint: "install the program that the policy's command runs",
    frameworks: [],
    defaultCommand: [],
    options: {
      valueOptions: [],
      patternOptions: [],
      preloadOptions: [],
      dropped: /^$/,
      refused: [],
      refusedEnv: [],
    },
    detect: () => false,
    matchesTarget: matchesPathTarget,
    language,
    changesDependencies: dependencyFiles && ((file) => dependencyFiles.test(getBasename(file))),
    parseArgv: (argv, cwd) =>
      cwd === config.cwd && isConfiguredCommand(argv)
        ? { program: argvWithoutPlaceholders, args: [] }
        : undefined,
    run: (job) => runCustomCommand(job, config),
  };
}
