// Keeps one pytest process alive, which forks for each run.
import fs from "node:fs";
import path from "node:path";
import type { MutantWorkerFactory } from "../contract.ts";
import { ResidentWorker } from "../resident-worker.ts";
import { getProbePath } from "../results.ts";
import { runPytest } from "./run.ts";

export const openPytestWorker: MutantWorkerFactory["open"] = async (job, journal) => {
  if (process.platform === "win32") return undefined;
  const { workDirectory, invocation, env } = job;
  fs.copyFileSync(
    getProbePath("pytest", "rgr_mutants.py"),
    path.join(workDirectory, "rgr_mutants.py"),
  );
  const workerJob = {
    ...job,
    invocation: { ...invocation, options: ["-p", "rgr_mutants", ...invocation.options] },
    env: { ...env, PYTHONPATH: [workDirectory, env.PYTHONPATH || []].flat().join(path.delimiter) },
  };
  return ResidentWorker.open(workerJob, journal, runPytest);
};
