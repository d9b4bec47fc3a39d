// Runs Maven once, and reads each module's reports.

import { joinPath, readLines } from "../../system/files.ts";
import { type Env, type ExitStatus, isOnPath, isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import { filterToSelectedFiles, readJunitResults } from "../junit/results.ts";
import { JvmClassIndex } from "../jvm/class-index.ts";
import { getJvmCompileFailures } from "../jvm/compile-failures.ts";
import type { FileFailure, RunnerResult, TestReport } from "../report.ts";
import {
  createTestFailure,
  findDirectoryWithFile,
  listJobTestFiles,
  toInvocationPath,
  toPathArgument,
} from "../results.ts";
import { createMavenCoverageCollector } from "./coverage.ts";
import { isIntegrationTest, runsIntegrationTests } from "./failsafe.ts";
import { runWithFailsafe } from "./phases.ts";
import { MavenReactor } from "./reactor.ts";
import { findSurefireReports, readCompiledTestFiles, withFreshTargets } from "./target.ts";

/** A failed test must not prevent the results of downstream modules. */
const COMPLETE_REPORT_OPTIONS = [
  "--batch-mode",
  "--fail-at-end",
  "-Dmaven.test.failure.ignore=true",
  "-DfailIfNoTests=false",
  "-Dsurefire.failIfNoSpecifiedTests=false",
  "-Dfailsafe.failIfNoSpecifiedTests=false",
  "-Dit.failIfNoSpecifiedTests=false",
  // Failsafe tests the jar, which is otherwise rebuilt only if a class is newer.
  "-Dmaven.jar.forceCreation=true",
  "-DtrimStackTrace=false",
  "-Dmaven.build.cache.enabled=false",
];
/**
 * Safely below the Windows command line limit. Above it all tests run, and the report is filtered.
 */
const MAX_SELECTION_LENGTH = 6000;
/**
 * A short-lived JVM ends before the optimizing compiler repays its time. Without that compiler,
 * stack frames are larger.
 */
export const QUICK_START_OPTIONS = ["-XX:TieredStopAtLevel=1", "-Xss4m"];
const NO_CLASS_PATTERN = "rgr/NoClass";
const CRASH = /^\[ERROR\].*(The forked VM terminated|There was (a timeout|an error) in the fork)/;
const UNRESOLVED =
  /^\[ERROR\] Failed to execute goal on project .*Could not (resolve|collect) dependencies/;

/** Falls back to the project's Maven wrapper if mvn is not on PATH. */
function getProgram(job: RunnerJob): string[] {
  const { invocation, env, project } = job;
  const name = process.platform === "win32" ? "mvnw.cmd" : "mvnw";
  const directory = findDirectoryWithFile(project, invocation.cwd, name);
  return invocation.program[0] === "mvn" && directory !== undefined && !isOnPath(env, "mvn")
    ? [toPathArgument(job, joinPath(directory, name))]
    : invocation.program;
}

function getSelectionArgs(job: RunnerJob, reactor: MavenReactor, classes: JvmClassIndex): string[] {
  const { options, cwd } = job.invocation;
  if (!job.files) return [];
  const files = classes.includeSubclassFiles(job.files);
  // Some versions of Surefire skip nested classes that are not listed explicitly.
  const listPatterns = (file: string): string[] =>
    classes
      .getDeclaredClasses(file)
      .flatMap((name) =>
        job.project.readText(file)?.includes("@Nested") ? [name, `${name}$*`] : [name],
      );
  const usesFailsafe = runsIntegrationTests(options);
  const { integration = [], unit = [] } = Object.groupBy(files, (file) =>
    usesFailsafe && isIntegrationTest(job.project, file) ? "integration" : "unit",
  );
  const formatSelection = (property: string, selected: string[]): string =>
    `-D${property}=${selected.flatMap(listPatterns).join(",") || NO_CLASS_PATTERN}`;
  const selection = [
    formatSelection("test", unit),
    ...(usesFailsafe ? [formatSelection("it.test", integration)] : []),
  ];
  const modules = [...new Set(files.map((file) => reactor.findModule(file) ?? cwd))];
  const canSelectModules =
    reactor.modules.length > 1 &&
    modules.every((module) => module !== cwd && reactor.unconditionalModules.includes(module)) &&
    !options.some((option) => /^(-pl|--projects|-N|--non-recursive)/.test(option));
  const canSelectTests =
    files.flatMap(listPatterns).length > 0 &&
    String(selection).length < MAX_SELECTION_LENGTH &&
    !options.some((option) => /^-D(it\.)?test=/.test(option));
  const projects = modules.map((module) => toInvocationPath(job.invocation, module)).join(",");
  return [
    ...(canSelectTests ? selection : []),
    ...(canSelectModules ? ["--projects", projects, "--also-make"] : []),
  ];
}

const findLogLine = ({ log }: RunnerJob, pattern: RegExp): string | undefined =>
  readLines(log).find((line) => pattern.test(line));

function readModuleReport(
  job: RunnerJob,
  reactor: MavenReactor,
  classes: JvmClassIndex,
  module: string,
): TestReport | undefined {
  const compiled = readCompiledTestFiles(job.root, module);
  // A POM can point the compiler at other files, whose classes would then report under the real
  // tests' names.
  const mayHaveRun = (file: string): boolean =>
    compiled.size > 0 && file.endsWith(".java")
      ? compiled.has(file)
      : reactor.findModule(file) === module;
  return readJunitResults(job, findSurefireReports(job, module), classes, mayHaveRun);
}

/**
 * Returns why the build stopped before `unreportedFiles` ran, or undefined if the log does not say.
 */
function getBuildFailures(
  job: RunnerJob,
  classes: JvmClassIndex,
  unreportedFiles: string[],
): FileFailure[] | undefined {
  const message = findLogLine(job, UNRESOLVED);
  return (
    getJvmCompileFailures(job, classes, unreportedFiles) ??
    (message
      ? unreportedFiles.map((file) => ({
          file,
          failure: createTestFailure("missing-package", message),
        }))
      : undefined)
  );
}

/** Compiler errors are parsed in English. The tests run in a separate JVM and keep their locale. */
export const runMavenGoals = (job: RunnerJob, args: string[], env?: Env): Promise<ExitStatus> =>
  job.exec([...getProgram(job), ...COMPLETE_REPORT_OPTIONS, ...args], {
    env: {
      ...env,
      MAVEN_OPTS: `${QUICK_START_OPTIONS.join(" ")} ${job.env.MAVEN_OPTS ?? ""} -Duser.language=en`,
    },
  });

async function runReactor(job: RunnerJob, reactor: MavenReactor): Promise<RunnerResult> {
  const { invocation, project } = job;
  const classes = new JvmClassIndex(project);
  const coverageCollector = job.coverageDirectory
    ? await createMavenCoverageCollector(job, getProgram(job), job.coverageDirectory)
    : undefined;
  const args = [
    ...invocation.options,
    // Two JaCoCo agents cannot share a JVM.
    ...(coverageCollector ? ["-Djacoco.skip=true"] : []),
    ...getSelectionArgs(job, reactor, classes),
  ];
  const exitStatus = await runMavenGoals(job, args, coverageCollector?.env);
  if (exitStatus.kind === "exited") await coverageCollector?.writeReport(reactor.modules);
  const reports = reactor.modules.flatMap(
    (module) => readModuleReport(job, reactor, classes, module) ?? [],
  );
  if (reports.length < reactor.modules.length || findLogLine(job, CRASH))
    return { exitStatus, report: undefined };
  const report = {
    tests: reports.flatMap(({ tests }) => tests),
    fileFailures: reports.flatMap(({ fileFailures }) => fileFailures),
  };
  if (isSuccessExit(exitStatus)) return filterToSelectedFiles(job, exitStatus, report);

  const testFiles = new Set(listJobTestFiles(job));
  const unreportedFiles = reactor.modules
    .filter((module) => findSurefireReports(job, module).length === 0)
    .flatMap((module) => reactor.listModuleFiles(module))
    .filter((file) => testFiles.has(file));
  const buildFailures = getBuildFailures(job, classes, unreportedFiles);
  return !buildFailures && unreportedFiles.length > 0
    ? { exitStatus, report: undefined }
    : filterToSelectedFiles(job, exitStatus, report, buildFailures);
}

export function runMaven(job: RunnerJob): Promise<RunnerResult> {
  const reactor = new MavenReactor(job.project, job.invocation.cwd);
  return runWithFailsafe(job, (phaseJob) =>
    withFreshTargets(phaseJob, reactor, () => runReactor(phaseJob, reactor)),
  );
}
