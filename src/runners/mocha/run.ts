// Runs mocha. It discovers files as usual, including setup files, and the probe filters them to the
// job's.
import { joinPath } from "../../system/files.ts";
import type { Runner } from "../contract.ts";
import { runWithProbe } from "../javascript/probed.ts";
import { createV8CoverageCollector } from "../javascript/v8-coverage.ts";
import { getProbePath, listFileArguments, matchesPathTarget } from "../results.ts";

export const runMocha: Runner["run"] = async (job) => {
  const { invocation, coverageDirectory } = job;
  const probe = getProbePath("mocha", "preload.cjs");
  const isSelected = (file: string): boolean =>
    invocation.targets.length === 0 ||
    invocation.targets.some((target) => matchesPathTarget(target, joinPath(file)));
  const unselectedFiles = listFileArguments(job).filter((file) => !isSelected(file));
  const rgrArgs = [
    // Passing the probe as `--file` too stops mocha from exiting when it finds no other file.
    `--require=${probe}`,
    `--file=${probe}`,
    "--reporter=spec",
    // One `.only` would skip every other file.
    "--forbid-only",
    // The config may enable any of these.
    invocation.failFast ? "--bail" : "--no-bail",
    "--no-parallel",
    "--no-watch",
    "--no-dry-run",
    "--no-fail-zero",
  ];
  const targets = [...invocation.targets, ...unselectedFiles];
  const coverageCollector = coverageDirectory
    ? createV8CoverageCollector(job, coverageDirectory)
    : undefined;
  const result = await runWithProbe(job, rgrArgs, targets, coverageCollector?.env);
  coverageCollector?.writeReport();
  return result;
};
