// Keeps one vitest process alive for many mutants.
import fs from "node:fs";
import path from "node:path";
import { createWorkerOpener } from "../javascript/resident-worker.ts";
import { getProbePath } from "../results.ts";
import { runVitest } from "./run.ts";

export const openVitestWorker = createWorkerOpener(runVitest, ({ workDirectory }) => {
  // If rgr is installed under node_modules, vitest would externalize the runner to Node, which
  // cannot resolve the project's vitest.
  fs.copyFileSync(
    getProbePath("vitest", "mutant-runner.mjs"),
    path.join(workDirectory, "mutant-runner.mjs"),
  );
  return [`--reporter=${getProbePath("vitest", "mutant-worker.mjs")}`];
});
