// Runs steps that no adapter reads, in order and in one tree, so that a step can use the build
// output of an earlier one. Each step is reported as one test, judged by its exit code.
import fs from "node:fs";
import path from "node:path";
import { listAncestorDirectories } from "../system/files.ts";
import {
  createShellArgv,
  type ExitStatus,
  formatExitStatus,
  getPathVariableName,
  getSearchPath,
  isSuccessExit,
} from "../system/process.ts";
import { quoteShellArguments } from "../system/shell.ts";
import type { RunnerInvocation, RunnerJob } from "./contract.ts";
import { createCustomRunner } from "./custom/runner.ts";
import { BIN_DIRECTORIES } from "./registry.ts";
import type { TestFailure, TestId, TestResult } from "./report.ts";
import { createTestFailure } from "./results.ts";
import type { CommandStep } from "./toolchain.ts";

export interface RunnableStep extends CommandStep {
  /** Present if the step is a runner's own command, whose program the adapter must locate. */
  direct?: { invocation: RunnerInvocation; args: string[] };
}

const COMMAND_NOT_FOUND_CODE = 127;

const formatCommandLine = ({ cwd, assignments, prelude, text }: CommandStep): string =>
  [
    ...(cwd ? [`cd ${quoteShellArguments([cwd])}`] : []),
    ...assignments.map((assignment) => `export ${assignment}`),
    ...prelude,
    text,
  ].join(" &&\n");

/** The result of `step` has this identity. Two steps that have it run the same command. */
export const getStepId = (step: CommandStep): TestId => ({
  file: step.manifest,
  name: formatCommandLine(step),
});

function toFailure(exitStatus: ExitStatus): TestFailure {
  if (exitStatus.kind !== "exited")
    return createTestFailure(
      exitStatus.kind === "timed-out" ? "timeout" : "exit",
      formatExitStatus(exitStatus),
    );
  return exitStatus.code === COMMAND_NOT_FOUND_CODE
    ? createTestFailure("missing-package", "a program that it needs was not found")
    : createTestFailure("exit", `exited with code ${exitStatus.code}`);
}

async function runStep(job: RunnerJob, step: RunnableStep): Promise<TestResult> {
  const binDirectories = listAncestorDirectories(step.cwd).flatMap((directory) =>
    BIN_DIRECTORIES.map((binDirectory) => path.join(job.root, directory, binDirectory)),
  );
  const searchPath = [...binDirectories, ...getSearchPath(job.env)].join(path.delimiter);
  fs.appendFileSync(job.log, `$ ${step.text}\n`);
  const { invocation, args = [] } = step.direct ?? {};
  const program = await invocation?.runner.coverageThreshold?.resolveProgram({
    ...job,
    invocation,
  });
  const text = program ? quoteShellArguments([...program.argv, ...args]) : step.text;
  const exitStatus = await job.exec(createShellArgv(formatCommandLine({ ...step, text })), {
    env: { ...step.env, [getPathVariableName(job.env)]: searchPath, ...program?.env },
  });
  return isSuccessExit(exitStatus)
    ? { ...getStepId(step), outcome: "passed" }
    : { ...getStepId(step), outcome: "failed", failure: toFailure(exitStatus) };
}

/** A failed step does not stop the run, or one that fails on the base too would hide the rest. */
export function createStepInvocation(steps: RunnableStep[]): RunnerInvocation {
  const run = async (job: RunnerJob) => {
    const results = new Map<string, TestResult>();
    for (const step of steps) {
      const key = JSON.stringify(getStepId(step));
      const result = await runStep(job, step);
      if (!results.get(key)?.failure) results.set(key, result);
    }
    return {
      exitStatus: { kind: "exited", code: 0 } as const,
      report: { tests: [...results.values()], fileFailures: [] },
    };
  };
  const runner = createCustomRunner({ argv: ["sh"], cwd: "", junit: [] });
  return {
    // The steps use the installed dependencies, whatever the manifests of their tree list.
    runner: { ...runner, run, changesDependencies: () => false },
    cwd: "",
    program: ["sh"],
    options: steps.map(formatCommandLine),
    targets: [],
    preloadedFiles: [],
    env: {},
    viaPackageManager: false,
  };
}
