// Coverage helpers shared by the runner adapters.

import { readHeadAndTail } from "../system/files.ts";
import type { Env } from "../system/process.ts";
import { isSuccessExit } from "../system/process.ts";
import { quoteShellArguments } from "../system/shell.ts";
import { createCommonError } from "../verdict/common-errors.ts";
import type { RgrError } from "../verdict/error.ts";
import type { RunnerInvocation, RunnerJob } from "./contract.ts";
import { createRunnerError } from "./errors.ts";

export interface CoverageCollector {
  /** The variables that make the tests record coverage. */
  env: Env;
  /** Writes the report for `targets`: the built executables or module directories. */
  writeReport(targets: string[]): Promise<void>;
}

/** `install` is a shell command to run in the invocation's directory. */
export function createNoCoverageToolError(
  { runner, cwd }: RunnerInvocation,
  install?: string,
): RgrError {
  const cdPrefix = install && cwd !== "" ? `cd ${quoteShellArguments([cwd])} && ` : "";
  return createRunnerError("no-coverage-tool", {
    runner: runner.name,
    install: install && cdPrefix + install,
  });
}

/**
 * Runs a program that converts raw coverage data to a report. Throws if it fails, because all code
 * would otherwise appear uncovered.
 */
export async function runCoverageReporter(
  job: RunnerJob,
  ...[argv, options]: Parameters<RunnerJob["exec"]>
): Promise<void> {
  if (isSuccessExit(await job.exec(argv, options))) return;
  const logTail = readHeadAndTail(job.log, 400).subarray(-400).toString().trim();
  throw createCommonError("system-error", {
    cause: `${argv[0]} failed to write a coverage report: ${logTail}`,
  });
}
