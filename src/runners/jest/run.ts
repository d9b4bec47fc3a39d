// Runs jest on exactly the job's files.
import os from "node:os";
import path from "node:path";
import { isSuccessExit } from "../../system/process.ts";
import type { Runner } from "../contract.ts";
import { runWithProbe } from "../javascript/probed.ts";
import { getProbePath, listFileArguments } from "../results.ts";

/**
 * Jest's content-addressed transform cache. A scratch copy's temp directory is emptied, so each run
 * would otherwise start with a cold cache.
 */
const getDefaultCacheDirectory = (): string =>
  path.join(os.tmpdir(), process.getuid ? `jest_${process.getuid().toString(36)}` : "jest");

const getCoverageArgs = (directory: string): string[] => [
  "--coverage",
  "--coverageReporters=lcovonly",
  `--coverageDirectory=${directory}`,
  "--coverageThreshold={}",
  "--collectCoverageFrom=[]",
  "--coveragePathIgnorePatterns=/node_modules/",
];

export const runJest: Runner["run"] = async (job) => {
  const { exitStatus, report, probeStarted } = await runWithProbe(job, [
    "--reporters=default",
    `--reporters=${getProbePath("jest", "reporter.cjs")}`,
    "--testLocationInResults",
    "--passWithNoTests",
    // The config may set bail, or a coverage threshold that a partial run cannot meet.
    "--bail=0",
    ...(job.coverageDirectory ? getCoverageArgs(job.coverageDirectory) : ["--coverage=false"]),
    "--ci",
    "--no-watchman",
    ...(job.root === job.checkout ? [] : [`--cacheDirectory=${getDefaultCacheDirectory()}`]),
    ...(job.files ? ["--runTestsByPath", ...listFileArguments(job)] : []),
  ]);
  // Jest starts no reporter when it finds no tests.
  return {
    exitStatus,
    report: !probeStarted && isSuccessExit(exitStatus) ? { tests: [], fileFailures: [] } : report,
  };
};
