// Runs vitest. The reporter selects the files, so none is passed as an argument.
import type { Runner, RunnerJob } from "../contract.ts";
import {
  createMissingCoveragePackageError,
  getInstalledVersion,
  readInstalledManifest,
} from "../javascript/coverage.ts";
import { runWithProbe } from "../javascript/probed.ts";
import { getProbePath } from "../results.ts";

/**
 * The reporter removes the config's thresholds and limits the report to loaded files, which no
 * option can do.
 */
function getCoverageArgs(job: RunnerJob, directory: string): string[] {
  const provider = ["v8", "istanbul"].find((name) =>
    readInstalledManifest(job, `@vitest/coverage-${name}`),
  );
  if (!provider)
    throw createMissingCoveragePackageError(
      job,
      `@vitest/coverage-v8@${getInstalledVersion(job, "vitest") ?? "latest"}`,
    );
  const reportSettings = [
    "reporter=lcovonly",
    `reportsDirectory=${directory}`,
    "reportOnFailure=true",
  ];
  const fileSettings = ["include=**", "exclude=**/node_modules/**", "allowExternal=true"];
  return ["enabled=true", `provider=${provider}`, ...reportSettings, ...fileSettings].map(
    (setting) => `--coverage.${setting}`,
  );
}

export const runVitest: Runner["run"] = (job) =>
  runWithProbe(job, [
    "--reporter=default",
    `--reporter=${getProbePath("vitest", "reporter.mjs")}`,
    "--includeTaskLocation",
    "--passWithNoTests",
    // The config may set bail, or a coverage threshold that a partial run cannot meet.
    "--bail=0",
    ...(job.coverageDirectory
      ? getCoverageArgs(job, job.coverageDirectory)
      : ["--coverage.enabled=false"]),
  ]);
