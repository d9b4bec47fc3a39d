// Coverage for cargo: rustc instruments the code, and LLVM tools of the same version read the
// profiles.
import fs from "node:fs";
import path from "node:path";
import { listFilesRecursively } from "../../system/files.ts";
import { isOnPath } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import type { CoverageCollector } from "../coverage.ts";
import { createNoCoverageToolError, runCoverageReporter } from "../coverage.ts";

/**
 * RUSTFLAGS would replace the project's own flags and rebuild every dependency. A wrapper applies
 * only to workspace crates.
 */
const WRAPPER = '#!/bin/sh\nexec "$@" -Cinstrument-coverage\n';

async function readCommandOutput(job: RunnerJob, argv: string[]): Promise<string> {
  const stdout = path.join(job.workDirectory, "stdout");
  await job.exec(argv, { stdout });
  return fs.readFileSync(stdout, "utf8").trim();
}

async function findLlvmTools(job: RunnerJob): Promise<(name: string) => string> {
  const toolchain = job.invocation.program.slice(1, -1);
  const rustc = [job.env.RUSTC ?? "rustc", ...toolchain];
  const bin = path.join(
    await readCommandOutput(job, [...rustc, "--print=target-libdir"]),
    "../bin",
  );
  if (fs.existsSync(path.join(bin, "llvm-cov"))) return (name) => path.join(bin, name);
  const parseLlvmMajorVersion = (text: string): string | undefined =>
    /LLVM version:? (\d+)/.exec(text)?.[1];
  const major = parseLlvmMajorVersion(await readCommandOutput(job, [...rustc, "-vV"]));
  for (const suffix of [`-${major}`, ""]) {
    const isInstalled = ["llvm-cov", "llvm-profdata"].every((name) =>
      isOnPath(job.env, name + suffix),
    );
    if (
      isInstalled &&
      parseLlvmMajorVersion(await readCommandOutput(job, [`llvm-cov${suffix}`, "--version"])) ===
        major
    )
      return (name) => name + suffix;
  }
  throw createNoCoverageToolError(
    job.invocation,
    ["rustup", ...toolchain, "component add llvm-tools"].join(" "),
  );
}

export async function createCargoCoverageCollector(
  job: RunnerJob,
  directory: string,
): Promise<CoverageCollector> {
  const { workDirectory, cacheDirectory = workDirectory } = job;
  const getToolPath = await findLlvmTools(job);
  const wrapper = path.join(cacheDirectory, "instrumented-rustc");
  const rawProfileDirectory = path.join(workDirectory, "profiles");
  const listFile = path.join(workDirectory, "profiles.txt");
  const mergedProfile = path.join(workDirectory, "merged.profdata");
  fs.writeFileSync(wrapper, WRAPPER, { mode: 0o755 });
  return {
    env: {
      RUSTC_WORKSPACE_WRAPPER: wrapper,
      LLVM_PROFILE_FILE: path.join(rawProfileDirectory, "%4m.profraw"),
    },
    async writeReport(executables) {
      const rawProfiles = listFilesRecursively(rawProfileDirectory);
      if (rawProfiles.length === 0 || executables.length === 0) return;
      fs.writeFileSync(listFile, rawProfiles.join("\n"));
      // A process that a test kills may leave a truncated profile.
      await runCoverageReporter(job, [
        getToolPath("llvm-profdata"),
        "merge",
        "-sparse",
        "-failure-mode=all",
        `-input-files=${listFile}`,
        "-o",
        mergedProfile,
      ]);
      const objects = executables.map((executable) => `-object=${executable}`);
      const argv = [
        getToolPath("llvm-cov"),
        "export",
        "-format=lcov",
        "-skip-functions",
        `-instr-profile=${mergedProfile}`,
        ...objects,
      ];
      await runCoverageReporter(job, argv, { stdout: path.join(directory, "lcov.info") });
    },
  };
}
