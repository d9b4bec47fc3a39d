// Compiles the doctests once, and keeps their binaries for a mutant worker.
import fs from "node:fs";
import path from "node:path";
import { listDirectory } from "../../system/files.ts";
import { getRecordedLaunch, readRecordedArguments } from "../recorded-launch.ts";
import { getProbePath } from "../results.ts";
import { formatRunnerConfig } from "./build.ts";
import type { CargoContext } from "./context.ts";
import { runDoctests } from "./doctests.ts";

export interface DoctestBinary {
  argv: string[];
  /** Not 0 for a doctest that should panic. */
  expectedCode: number;
}

/** Returns undefined if a doctest fails, or if rustdoc does not use the target runner. */
export async function buildDoctestBinaries(
  context: CargoContext,
): Promise<DoctestBinary[] | undefined> {
  const { job, args } = context;
  const directory = fs.mkdtempSync(path.join(job.workDirectory, "doctests-"));
  const runnerConfig = formatRunnerConfig([
    "sh",
    getProbePath("cargo", "doctest-runner.sh"),
    directory,
  ]);
  const { tests, exitedCleanly } = await runDoctests(
    { ...context, args: { ...args, build: [...args.build, ...runnerConfig] } },
    job.files,
  );
  const binaries = listDirectory(directory).map(({ name }) => {
    const saved = path.join(directory, name);
    const binary = path.join(saved, "doctest");
    const [code, ...binaryArgs] = readRecordedArguments(path.join(saved, "args"));
    return {
      argv: [...getRecordedLaunch(saved, binary), binary, ...binaryArgs],
      expectedCode: Number(code),
    };
  });
  const hasPassed = exitedCleanly && tests.every(({ outcome }) => outcome !== "failed");
  const isRecorded = binaries.length > 0 || tests.every(({ outcome }) => outcome === "skipped");
  return hasPassed && isRecorded ? binaries : undefined;
}
