// Keeps one mocha process alive for many mutants. The usual probe loads the worker's.
import { createWorkerOpener } from "../javascript/resident-worker.ts";
import { runMocha } from "./run.ts";

export const openMochaWorker = createWorkerOpener(runMocha, () => []);
