// Runs one job: cargo builds the targets that contain the selected files, and each binary runs
// those files' tests.
import type { RunnerJob } from "../contract.ts";
import type { FileFailure, RunnerResult } from "../report.ts";
import { findDirectoryWithFile, readJobFile, toProjectPath } from "../results.ts";
import { parseCargoArguments } from "./arguments.ts";
import { type BuildResult, buildTestBinaries } from "./build.ts";
import { prepareBuildDirectory } from "./build-directory.ts";
import { type CargoContext, IncompleteRunError } from "./context.ts";
import { createCargoCoverageCollector } from "./coverage.ts";
import { runDoctests } from "./doctests.ts";
import { type LibtestResults, runTestBinary } from "./libtest.ts";
import {
  type CargoTarget,
  findLikelyTargets,
  findPackageDirectory,
  isTargetInSelectedPackages,
  isTargetSelected,
  listCargoTargets,
  readCargoMetadata,
} from "./targets.ts";
import {
  createMissingCodeFailure,
  findBlockedFiles,
  hasRustTests,
  lacksModDeclaration,
} from "./unbuilt.ts";

const FAILED_EXIT_STATUS = { kind: "exited", code: 101 } as const;

const createNoPackageFailure = (file: string): FileFailure =>
  createMissingCodeFailure(file, "the file does not belong to a package of the workspace yet");

export const requestsDoctests = ({ job, args }: CargoContext): boolean =>
  !job.invocation.skipsDoctests &&
  (args.targets.length === 0 || args.targets.some(([option]) => option === "--doc"));

async function runSelectedDoctests(
  context: CargoContext,
  targets: CargoTarget[],
  failed: BuildResult["failed"],
): Promise<LibtestResults[]> {
  const { job } = context;
  const mayHaveDoctests = (file: string): boolean =>
    !file.endsWith(".rs") ||
    job.invocation.runner.testSide.doctestPattern?.test(readJobFile(job, file)) === true;
  const files = job.files?.filter(mayHaveDoctests);
  const libraries = targets.filter(({ hasDoctests }) => hasDoctests);
  const compiledLibraries = libraries.filter((library) => !failed.has(library));
  if (!requestsDoctests(context) || compiledLibraries.length === 0 || files?.length === 0)
    return [];
  return [
    await runDoctests(
      context,
      files,
      compiledLibraries.length < libraries.length ? compiledLibraries : undefined,
    ),
  ];
}

async function runTargets(context: CargoContext): Promise<RunnerResult> {
  const { job, args, metadata } = context;
  const allTargets = listCargoTargets(job, metadata);
  const packageTargets = allTargets.filter((target) =>
    isTargetInSelectedPackages(args, metadata, target),
  );
  const selectedTargets = packageTargets.filter((target) => isTargetSelected(args, target));
  const results: LibtestResults[] = [];
  const failed: BuildResult["failed"] = new Map();
  const buildAndRun = async (targets: CargoTarget[]): Promise<void> => {
    const buildResult = await buildTestBinaries(context, targets);
    for (const [target, errors] of buildResult.failed) failed.set(target, errors);
    for (const binary of buildResult.binaries) results.push(await runTestBinary(context, binary));
  };
  const findUnreportedFiles = (files: readonly string[]): string[] => {
    const reportedFiles = new Set(
      results.flatMap(({ tests }) =>
        tests.filter((test) => !test.isDoctest).map(({ file }) => file),
      ),
    );
    return files.filter(
      (file) => file.endsWith(".rs") && !reportedFiles.has(file) && hasRustTests(job, file),
    );
  };

  const likelyTargets = new Set(
    job.files?.flatMap((file) => findLikelyTargets(job, allTargets, file)) ?? allTargets,
  );
  await buildAndRun(selectedTargets.filter((target) => likelyTargets.has(target)));

  // A package in a subdirectory may be a separate workspace, which another invocation runs.
  const unreportedFiles = findUnreportedFiles(job.files ?? []).filter(
    (file) =>
      job.invocation.runner.findPackageRoot?.(
        job.project,
        findPackageDirectory(job, file) ?? "",
      ) === toProjectPath(job, metadata.workspace_root),
  );
  const filesWithoutPackage = unreportedFiles.filter(
    (file) => !allTargets.some(({ directory }) => directory === findPackageDirectory(job, file)),
  );
  const undeclaredFiles = unreportedFiles.filter(
    (file) => !filesWithoutPackage.includes(file) && lacksModDeclaration(job, allTargets, file),
  );
  // If a file was not in its likely targets, try the other targets of its package.
  const unlocatedFiles = unreportedFiles.filter(
    (file) => failed.size === 0 && !undeclaredFiles.includes(file),
  );
  await buildAndRun(
    selectedTargets.filter(
      (target) =>
        !likelyTargets.has(target) &&
        unlocatedFiles.some((file) => findPackageDirectory(job, file) === target.directory),
    ),
  );
  results.push(...(await runSelectedDoctests(context, packageTargets, failed)));

  const filesWithoutResults =
    failed.size > 0 ? findUnreportedFiles(job.files ?? job.project.listPaths()) : [];
  const fileFailures = [
    ...filesWithoutPackage.map(createNoPackageFailure),
    ...undeclaredFiles.map((file) =>
      createMissingCodeFailure(file, "the file has no `mod` declaration yet"),
    ),
    ...findBlockedFiles(
      context,
      allTargets,
      failed,
      filesWithoutResults.filter((file) => !undeclaredFiles.includes(file)),
    ),
  ];
  const tests = results.flatMap((result) => result.tests);
  const passed =
    fileFailures.length + failed.size === 0 &&
    results.every(({ exitedCleanly }) => exitedCleanly) &&
    !tests.some(({ failure }) => failure);
  return {
    exitStatus: passed ? { kind: "exited", code: 0 } : FAILED_EXIT_STATUS,
    report: { tests, fileFailures },
  };
}

const hasManifest = ({ project, invocation }: RunnerJob): boolean =>
  findDirectoryWithFile(project, invocation.cwd, "Cargo.toml") !== undefined;

/** Returns undefined if cargo cannot read the project's manifests. */
export async function createCargoContext(job: RunnerJob): Promise<CargoContext | undefined> {
  // If the project has no manifest, cargo would search the directories above it.
  const metadata =
    hasManifest(job) && (await readCargoMetadata(job, job.invocation.program.slice(0, -1)));
  if (!metadata) return undefined;
  const args = parseCargoArguments(job);
  // By default, insta writes missing snapshots.
  const env = {
    ...prepareBuildDirectory(job, metadata, args.build),
    INSTA_UPDATE: "no",
    INSTA_FORCE_PASS: undefined,
    UPDATE_EXPECT: undefined,
  };
  return { job, args, metadata, env, executables: new Set() };
}

export async function runCargo(job: RunnerJob): Promise<RunnerResult> {
  const context = await createCargoContext(job);
  if (!context) {
    const fileFailures = hasManifest(job) ? undefined : job.files?.map(createNoPackageFailure);
    return { exitStatus: FAILED_EXIT_STATUS, report: fileFailures && { tests: [], fileFailures } };
  }
  const coverageCollector = job.coverageDirectory
    ? await createCargoCoverageCollector(job, job.coverageDirectory)
    : undefined;
  try {
    const result = await runTargets({
      ...context,
      env: { ...context.env, ...coverageCollector?.env },
    });
    await coverageCollector?.writeReport([...context.executables]);
    return result;
  } catch (error) {
    if (error instanceof IncompleteRunError)
      return { exitStatus: error.exitStatus, report: undefined };
    throw error;
  }
}
