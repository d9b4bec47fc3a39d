// Keeps one jest process alive for many mutants.
import { createWorkerOpener } from "../javascript/resident-worker.ts";
import { getProbePath } from "../results.ts";
import { runJest } from "./run.ts";

export const openJestWorker = createWorkerOpener(runJest, () => [
  `--reporters=${getProbePath("jest", "mutant-worker.cjs")}`,
]);
