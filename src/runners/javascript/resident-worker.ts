// Opens the mutant worker of a JavaScript runner: its usual run, with one more probe.
import type { MutantWorkerFactory, Runner, RunnerJob } from "../contract.ts";
import { ResidentWorker } from "../resident-worker.ts";

export const createWorkerOpener =
  (
    run: Runner["run"],
    getProbeOptions: (job: RunnerJob) => string[],
  ): MutantWorkerFactory["open"] =>
  (job, journal) => {
    const options = [...job.invocation.options, ...getProbeOptions(job)];
    return ResidentWorker.open(
      { ...job, invocation: { ...job.invocation, options } },
      journal,
      run,
    );
  };
