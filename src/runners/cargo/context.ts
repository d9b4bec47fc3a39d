// State and helpers shared by the steps of one cargo run.
import fs from "node:fs";
import path from "node:path";
import type { Env, ExitStatus } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import { toProjectPath } from "../results.ts";
import type { CargoArguments } from "./arguments.ts";
import type { CargoMetadata } from "./targets.ts";

export interface CargoContext {
  job: RunnerJob;
  args: CargoArguments;
  metadata: CargoMetadata;
  env: Env;
  /** The paths of all executables built so far. */
  executables: Set<string>;
}

/** Thrown when the run cannot produce a complete report. */
export class IncompleteRunError extends Error {
  readonly exitStatus: ExitStatus;

  constructor(exitStatus: ExitStatus) {
    super("cargo did not produce a complete report");
    this.exitStatus = exitStatus;
  }
}

let outputFileCount = 0;

/**
 * Runs `argv` and returns its exit status and the path of the file that contains its standard
 * output.
 */
export async function captureStdout(
  { job, env }: CargoContext,
  argv: string[],
): Promise<{ exitStatus: ExitStatus; stdout: string }> {
  const stdout = path.join(job.workDirectory, `output-${outputFileCount++}`);
  const exitStatus = await job.exec(argv, { env, stdout });
  if (exitStatus.kind === "timed-out") throw new IncompleteRunError(exitStatus);
  return { exitStatus, stdout };
}

export const appendToLog = ({ job }: CargoContext, text: string): void =>
  fs.appendFileSync(job.log, `${text}\n`);

/**
 * Resolves `reportedPath`, which is relative to the workspace root. Returns undefined if it is not
 * a project file.
 */
export function resolveProjectFile(
  { job, metadata }: CargoContext,
  reportedPath: string,
): string | undefined {
  const file = toProjectPath(job, path.resolve(metadata.workspace_root, reportedPath));
  return file !== undefined && job.project.has(file) ? file : undefined;
}
