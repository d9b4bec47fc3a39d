// Executes one runner invocation in the checkout or in a scratch copy, and returns a result for
// each test.
import fs from "node:fs";
import path from "node:path";
import { removeGitVariables } from "../git/git.ts";
import type {
  ProjectFiles,
  RunnerInvocation,
  RunnerJob,
  SourceOutline,
} from "../runners/contract.ts";
import { createRunnerError } from "../runners/errors.ts";
import { BIN_DIRECTORIES, getToolchainValues } from "../runners/registry.ts";
import type { TestReport } from "../runners/report.ts";
import { listFailures, normalizeTestNames } from "../runners/results.ts";
import { createTempPath, removeTree } from "../system/cleanup.ts";
import { getDirname, listAncestorDirectories } from "../system/files.ts";
import {
  createShellArgv,
  type Env,
  type ExitStatus,
  getPathVariableName,
  getSearchPath,
  isSuccessExit,
  runProcess,
} from "../system/process.ts";
import type { Redactor } from "../system/redactor.ts";
import { RgrError } from "../verdict/error.ts";
import { redactReport } from "./redact-report.ts";

export interface ExecutionResult {
  exitStatus: ExitStatus;
  /** Undefined if the run produced no complete report. */
  report: TestReport | undefined;
  /** The path of a temporary file with the run's stdout and stderr. */
  log: string;
  /** The policy's `setup` failed, so no test was started. */
  setupFailed?: boolean;
}

export interface ExecutionOptions {
  root: string;
  checkout: string;
  timeoutSeconds: number;
  maxMemoryBytes?: number;
  setup: string | undefined;
  project: ProjectFiles;
  outline: SourceOutline;
  /** Applied to every log and report before it is returned. */
  redactor: Redactor;
  cacheDirectory?: string;
  coverageDirectory?: string;
  env?: Env;
  /** Directories to prepend to the inherited PATH. */
  programDirectories?: string[];
  /** Called after each runner process exits, before its report is read. */
  onProcessExit?(): void;
}

/** Variables whose paths into the checkout must be redirected to the scratch copy. */
const PATH_VARIABLES = [
  "GITHUB_WORKSPACE",
  "CI_PROJECT_DIR",
  ...getToolchainValues("pathVariables").flat(),
];
const REMOVED_VARIABLES = [
  // Runners write a job summary to this file, where a replayed Red would appear as a failure.
  "GITHUB_STEP_SUMMARY",
  "RGR_GITLAB_TOKEN",
  // Set if rgr itself runs inside a mutant worker.
  "RGR_REQUEST",
  ...getToolchainValues("removedVariables").flat(),
];

function prependSearchPath(env: Env, directories: string[]): void {
  if (directories.length > 0)
    env[getPathVariableName(env)] = [...directories, ...getSearchPath(env)].join(path.delimiter);
}

function createRunnerEnv(
  invocation: Pick<RunnerInvocation, "cwd" | "env" | "viaPackageManager">,
  { root, checkout, env: extraEnv, programDirectories = [] }: ExecutionOptions,
): Env {
  const inheritedEnv = removeGitVariables();
  prependSearchPath(inheritedEnv, programDirectories);
  // With CI set, runners fail on a missing snapshot instead of writing it, as they do in a
  // pipeline.
  const env: Env = {
    ...inheritedEnv,
    ...invocation.env,
    ...extraEnv,
    CI: "true",
    PWD: path.join(root, invocation.cwd),
  };
  for (const name of REMOVED_VARIABLES) delete env[name];
  for (const name of PATH_VARIABLES) env[name] &&= env[name].replaceAll(checkout, root);
  if (invocation.viaPackageManager) {
    const binDirectories = listAncestorDirectories(invocation.cwd).flatMap((directory) =>
      BIN_DIRECTORIES.map((binDirectory) => path.join(root, directory, binDirectory)),
    );
    prependSearchPath(env, binDirectories);
  }
  return env;
}

/**
 * Some runners descend into an ignored worktree, such as an agent's, and run another branch's
 * tests.
 */
function excludeNestedCheckouts(
  { tests, fileFailures }: TestReport,
  { root, project }: ExecutionOptions,
): TestReport {
  const isInProject = ({ file }: { file: string }): boolean =>
    project.has(file) ||
    !listAncestorDirectories(getDirname(file)).some(
      (directory) => directory !== "" && fs.existsSync(path.join(root, directory, ".git")),
    );
  return { tests: tests.filter(isInProject), fileFailures: fileFailures.filter(isInProject) };
}

/**
 * Runs the shell command `line` from the policy or an IntentLock at the root, with the
 * installed packages' executables on PATH.
 */
export async function runShellCommand(
  line: string,
  options: ExecutionOptions,
  log: string,
): Promise<ExitStatus> {
  const env = createRunnerEnv({ cwd: "", env: {}, viaPackageManager: true }, options);
  const exitStatus = await runProcess(createShellArgv(line), {
    cwd: options.root,
    env,
    log,
    timeoutSeconds: options.timeoutSeconds,
  });
  options.redactor.redactLog(log);
  return exitStatus;
}

/** If `files` is defined, runs exactly those test files. */
export async function executeTests(
  invocation: RunnerInvocation,
  files: string[] | undefined,
  options: ExecutionOptions,
): Promise<ExecutionResult> {
  const { root, timeoutSeconds, setup, cacheDirectory, coverageDirectory, redactor } = options;
  const workDirectory = createTempPath("run");
  const log = `${workDirectory}.log`;
  const env = createRunnerEnv(invocation, options);
  for (const [name, pattern, effect] of invocation.runner.options.refusedEnv) {
    if (pattern.test(env[name] ?? ""))
      throw createRunnerError("refused-option", {
        option: redactor.redactText(`${name}=${env[name]}`),
        effect,
      });
  }
  const cwd = path.join(root, invocation.cwd);
  fs.writeFileSync(log, "");
  if (files?.length === 0 || !fs.existsSync(cwd))
    return {
      exitStatus: { kind: "exited", code: 0 },
      report: { tests: [], fileFailures: [] },
      log,
    };
  if (setup) {
    const exitStatus = await runShellCommand(setup, options, log);
    if (!isSuccessExit(exitStatus))
      return { exitStatus, report: undefined, log, setupFailed: true };
  }
  const exec: RunnerJob["exec"] = async (argv, execOptions) => {
    const exitStatus = await runProcess(argv, {
      cwd: execOptions?.cwd ?? cwd,
      env: { ...env, ...execOptions?.env },
      log: execOptions?.log ?? log,
      stdout: execOptions?.stdout,
      ...(execOptions?.signal ? { signal: execOptions.signal, graceMs: 0 } : { timeoutSeconds }),
      maxMemoryBytes: options.maxMemoryBytes,
      maxDiskBytes: options.maxMemoryBytes,
    });
    options.onProcessExit?.();
    if (exitStatus.kind !== "not-started") return exitStatus;
    throw createRunnerError("runner-missing", {
      program: argv[0] ?? "",
      cause: exitStatus.cause,
      install: invocation.runner.installHint,
    });
  };
  const job = {
    ...options,
    invocation,
    log,
    cacheDirectory,
    coverageDirectory,
    files,
    workDirectory,
    env,
    exec,
  };
  fs.mkdirSync(workDirectory);
  const { exitStatus, report } = await invocation.runner
    .run(job)
    .catch((error) => {
      // An adapter's error may quote the runner's output.
      if (error instanceof RgrError)
        error.message = error.finding.message = redactor.redactText(error.message);
      throw error;
    })
    .finally(() => removeTree(workDirectory));
  redactor.redactLog(log);
  if (!report || exitStatus.kind !== "exited") return { exitStatus, report: undefined, log };
  const projectReport = redactReport(excludeNestedCheckouts(report, options), redactor);
  const hasOnlyNestedFailures =
    listFailures(projectReport).length === 0 && listFailures(report).length > 0;
  return {
    exitStatus: hasOnlyNestedFailures ? { ...exitStatus, code: 0 } : exitStatus,
    report: { ...projectReport, tests: normalizeTestNames(projectReport.tests, root) },
    log,
  };
}
