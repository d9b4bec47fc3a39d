// Runs pytest with rgr's probes.
import fs from "node:fs";
import path from "node:path";
import { isInDirectory, joinPath } from "../../system/files.ts";
import { type Env, isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import { createRunnerError } from "../errors.ts";
import type { RunnerResult } from "../report.ts";
import { getProbePath, listFileArguments } from "../results.ts";
import { installCoverageProbe, writePytestCoverageReport } from "./coverage.ts";
import {
  assertVirtualenvNotNeeded,
  createMissingPytestError,
  resolvePytestCommand,
} from "./environment.ts";
import { readPytestJournal } from "./report.ts";

const PROBES = [
  "sitecustomize.py",
  "rgr_paths.py",
  "rgr_bytecode.py",
  "rgr_children.py",
  "rgr_pytest.py",
];

const NO_TESTS_EXIT_CODE = 5;

/**
 * The settings files are next to the probes, so a child process needs only PYTHONPATH to find both.
 */
function installProbes({
  root,
  checkout,
  cacheDirectory = "",
  workDirectory,
  files = [],
  invocation,
}: RunnerJob): string {
  const directory = fs.mkdtempSync(path.join(workDirectory, "probes-"));
  for (const name of PROBES)
    fs.copyFileSync(getProbePath("pytest", name), path.join(directory, name));
  const explicitTargets = invocation.targets.map((target) =>
    joinPath(invocation.cwd, target.replace(/::.*/s, "")),
  );
  const unconfirmedFiles = files.filter(
    (file) => !invocation.runner.testSide.testName.test(file) && !explicitTargets.includes(file),
  );
  const toAbsolutePath = (file: string): string => path.join(root, file);
  const deselectedIds = (invocation.deselectedTests ?? []).map(
    ({ file, name }) => `${toAbsolutePath(file)}::${name}`,
  );
  const settings = {
    directories: [root, checkout, cacheDirectory],
    files: files.map(toAbsolutePath),
    unconfirmed: unconfirmedFiles.map(toAbsolutePath),
    deselected: deselectedIds,
  };
  for (const [name, values] of Object.entries(settings))
    fs.writeFileSync(path.join(directory, name), values.join("\0"));
  return directory;
}

/**
 * A scratch copy shares the checkout's virtualenv, so nothing that runs in it may write to the
 * virtualenv.
 */
const SCRATCH_COPY_ENV: Env = { PYTHONDONTWRITEBYTECODE: "1", UV_NO_SYNC: "1" };

const createProbeEnv = (job: RunnerJob, probeDirectory: string): Env => ({
  ...(job.root === job.checkout ? {} : SCRATCH_COPY_ENV),
  PYTHONPATH: [probeDirectory, job.env.PYTHONPATH || []].flat().join(path.delimiter),
});

/** The probes still redirect an editable install to the scratch copy. */
export async function resolvePytestProgram(job: RunnerJob): Promise<{ argv: string[]; env: Env }> {
  const { argv, env } = await resolvePytestCommand(job);
  return { argv, env: { ...env, ...createProbeEnv(job, installProbes(job)) } };
}

export async function runPytest(job: RunnerJob): Promise<RunnerResult> {
  const { invocation, files } = job;
  const command = await resolvePytestCommand(job);
  const probeDirectory = installProbes(job);
  if (job.coverageDirectory) installCoverageProbe(probeDirectory);
  const env = {
    ...command.env,
    ...createProbeEnv(job, probeDirectory),
    RGR_FAIL_FAST: invocation.failFast ? "1" : undefined,
  };
  const rgrArgs = ["-p", "rgr_pytest", "-o", `cache_dir=${path.join(probeDirectory, "cache")}`];

  const exitStatus = await job.exec(
    [...command.argv, ...rgrArgs, ...invocation.options, ...listFileArguments(job)],
    { env },
  );
  if (job.coverageDirectory && exitStatus.kind === "exited")
    await writePytestCoverageReport(job, probeDirectory, job.coverageDirectory);

  const journal = path.join(probeDirectory, "journal");
  const [program = "", ...args] = command.argv;
  const neverStarted =
    exitStatus.kind === "exited" && args.includes("-m") && !fs.existsSync(journal);
  if (neverStarted && !isSuccessExit(await job.exec([program, "-c", "import pytest"]))) {
    const cause = `${program} cannot import pytest`;
    const virtualenv = command.unusedVirtualenv ?? command.env.VIRTUAL_ENV;
    if (virtualenv) throw createMissingPytestError(virtualenv, cause);
    throw createRunnerError("runner-missing", {
      program: "pytest",
      cause,
      install: invocation.runner.installHint,
    });
  }
  const { report, failedConftestDirectory } = readPytestJournal(job, journal);
  if (command.unusedVirtualenv) assertVirtualenvNotNeeded(command.unusedVirtualenv, report);
  // Files that have no tests, or that skip at module level, are not a failure.
  if (exitStatus.kind === "exited" && exitStatus.code === NO_TESTS_EXIT_CODE)
    return { exitStatus: { ...exitStatus, code: 0 }, report };
  // A conftest.py that fails at startup aborts the whole run, so the files outside its directory
  // are run again separately.
  const unaffectedFiles =
    failedConftestDirectory === undefined
      ? []
      : (files?.filter((file) => !isInDirectory(failedConftestDirectory, file)) ?? []);
  if (!report || unaffectedFiles.length === 0 || unaffectedFiles.length === files?.length)
    return { exitStatus, report };
  const rerun = await runPytest({ ...job, files: unaffectedFiles });
  if (!rerun.report) return rerun;
  const fileFailures = [
    ...report.fileFailures.filter(({ file }) => !unaffectedFiles.includes(file)),
    ...rerun.report.fileFailures,
  ];
  return { exitStatus, report: { tests: rerun.report.tests, fileFailures } };
}
