// Runs exactly the job's tests, and reruns a package for the tests that a crash prevented from
// running.
import fs from "node:fs";
import path from "node:path";
import { getPathWithin, listAncestorDirectories, lstat } from "../../system/files.ts";
import { type ExitStatus, isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import type { RunnerResult, TestReport } from "../report.ts";
import { createTestFailure, toPathArgument } from "../results.ts";
import { getTestFilterFlags, type PendingTests, selectNextBatch } from "./batch.ts";
import { getGoBuildFailures } from "./build-failure.ts";
import { type PackageTrace, readPackageTraces } from "./events.ts";
import { prepareGinkgoArgs } from "./ginkgo.ts";
import { getPackageOutcomes, isCrashAmbiguous } from "./outcomes.ts";
import {
  findGoPackages,
  findModuleRoot,
  type GoPackage,
  getSelectedTests,
  listModuleDirectories,
  readModulePath,
} from "./packages.ts";
import { createSynctestOverlayArgs } from "./synctest.ts";

/**
 * A source side that predates the module has no go.mod. This is treated like a missing dependency.
 */
const NO_MODULE_FAILURE = createTestFailure(
  "missing-package",
  "no go.mod found in the test file's directory or its ancestors",
);

let profileCount = 0;

/** Without `-coverpkg`, a package that is tested through another would appear uncovered. */
function getCoverageArgs({ coverageDirectory, project }: RunnerJob): string[] {
  if (!coverageDirectory) return [];
  const patterns = listModuleDirectories(project)
    .map((directory) => readModulePath(project, directory))
    .filter(Boolean)
    .map((module) => `${module}/...`);
  return [
    `-coverprofile=${path.join(coverageDirectory, `${profileCount++}.out`)}`,
    `-coverpkg=${patterns.join(",")}`,
  ];
}

/** The coverage tool ignores an overlay, so it must not include instrumented files. */
function listTestFilesAndHelpers({ outline, coverageDirectory }: RunnerJob, batch: PendingTests) {
  const testFiles = [...batch.keys()].flatMap((pkg) => pkg.testFiles);
  const listImportedFiles = (file: string): string[] =>
    outline
      .getImports(file)
      .filter(({ specifier }) => !specifier.startsWith("."))
      .flatMap(({ specifier }) => outline.resolveImport(specifier, file));
  return new Set([
    ...testFiles,
    ...(coverageDirectory ? [] : testFiles.flatMap(listImportedFiles)),
  ]);
}

async function runGoTestBatch(
  job: RunnerJob,
  batch: PendingTests,
  extraArgs: string[] = [],
): Promise<[ExitStatus, Map<string, PackageTrace>]> {
  const { invocation, env, root, checkout } = job;
  const stdout = path.join(job.workDirectory, "events.jsonl");
  const directories = [...batch.keys()].map(({ directory }) => toPathArgument(job, directory));
  // -count=1 disables cached results. The packages precede the invocation's flags, because Go stops
  // parsing at an unknown flag.
  const rgrArgs = [
    "-json",
    "-count=1",
    `-failfast=${invocation.failFast === true}`,
    ...getCoverageArgs(job),
    ...createSynctestOverlayArgs(job, listTestFilesAndHelpers(job, batch)),
  ];
  const argv = [
    ...invocation.program,
    ...rgrArgs,
    ...directories,
    ...invocation.options,
    ...getTestFilterFlags(invocation, batch),
    ...extraArgs,
    ...(batch.keys().some(({ usesGinkgo }) => usesGinkgo) ? prepareGinkgoArgs(job) : []),
  ];
  const exitStatus = await job.exec(argv, {
    stdout,
    env: { GOWORK: env.GOWORK?.replace(checkout, root) },
  });
  return [exitStatus, readPackageTraces(stdout, job.log)];
}

/**
 * The compiler stops after ten errors. Removing that limit needs a rebuild, so it is done only if
 * the limit was reached.
 */
async function getAllBuildErrors(job: RunnerJob, pkg: GoPackage, errors: string): Promise<string> {
  if (!/: too many errors$/m.test(errors)) return errors;
  const [, traces] = await runGoTestBatch(
    job,
    selectNextBatch(job.invocation, new Map([[pkg, getSelectedTests(pkg)]])),
    ["-gcflags=-e"],
  );
  return traces.get(pkg.importPath)?.buildErrors ?? errors;
}

/**
 * A `replace` or `use` directive with an absolute path would resolve to the checkout's source, and
 * one with a relative path that leaves the repository would not resolve.
 */
export function redirectToCopy({ root, checkout, project, invocation }: RunnerJob): void {
  const files = [
    ...listAncestorDirectories(invocation.cwd).map((directory) =>
      path.join(root, directory, "go.work"),
    ),
    ...listModuleDirectories(project).map((directory) => path.join(root, directory, "go.mod")),
  ];
  for (const file of files) {
    if (!lstat(file)?.isFile()) continue;
    const text = fs.readFileSync(file, "utf8");
    const redirected = text.replaceAll(checkout, (match, offset: number) =>
      /^[\s/"`]?$/.test(text.charAt(offset + match.length)) ? root : match,
    );
    const resolved = redirected.replace(/(?<=\s)\.\.(?:\/[^\s)]*)?(?=[\s)]|$)/g, (relativePath) => {
      const target = path.resolve(checkout, path.relative(root, path.dirname(file)), relativePath);
      return getPathWithin(checkout, target) === undefined ? JSON.stringify(target) : relativePath;
    });
    if (resolved !== text) fs.writeFileSync(file, resolved);
  }
}

export async function runGo(job: RunnerJob): Promise<RunnerResult> {
  if (job.root !== job.checkout) redirectToCopy(job);
  const { packages = [], packagesWithoutModule = [] } = Object.groupBy(
    await findGoPackages(job),
    ({ directory }) =>
      findModuleRoot(job, directory) === undefined ? "packagesWithoutModule" : "packages",
  );
  const filesWithoutModule = packagesWithoutModule.flatMap(({ selected }) => selected);
  const report: TestReport = {
    tests: [],
    fileFailures: filesWithoutModule.map((file) => ({ file, failure: NO_MODULE_FAILURE })),
  };
  const pending: PendingTests = new Map(packages.map((pkg) => [pkg, getSelectedTests(pkg)]));
  let overallExitStatus: ExitStatus = {
    kind: "exited",
    code: filesWithoutModule.length > 0 ? 1 : 0,
  };
  let isSerial = false;
  while (pending.size > 0) {
    const batch = selectNextBatch(job.invocation, pending);
    // Ginkgo rejects `-parallel`.
    const wasSerial = isSerial && !batch.keys().some(({ usesGinkgo }) => usesGinkgo);
    const [exitStatus, traces] = await runGoTestBatch(job, batch, wasSerial ? ["-parallel=1"] : []);
    // `./...` skips a package whose files are all excluded by build constraints, but naming the
    // package explicitly is an error.
    const isExcludedByConstraints = (trace: PackageTrace | undefined): boolean =>
      trace?.tests.size === 0 &&
      /^(?:#.*\n)?package \S+: build constraints exclude all Go files/.test(
        trace.buildErrors ?? "",
      );
    const failed = [...traces.values()].filter(({ finalAction }) => finalAction === "fail");
    if (!isSuccessExit(exitStatus) && !(failed.length > 0 && failed.every(isExcludedByConstraints)))
      overallExitStatus = exitStatus;
    for (const [pkg, names] of batch) {
      const pendingNames = pending.get(pkg) ?? [];
      pending.delete(pkg);
      const trace = traces.get(pkg.importPath);
      if (exitStatus.kind !== "exited" || !trace?.finalAction)
        return { exitStatus, report: undefined };
      if (trace.finalAction === "skip" || isExcludedByConstraints(trace)) continue;
      if (trace.buildErrors !== undefined) {
        report.fileFailures.push(
          ...getGoBuildFailures(job, pkg, await getAllBuildErrors(job, pkg, trace.buildErrors)),
        );
        continue;
      }
      if (!wasSerial && !pkg.usesGinkgo && isCrashAmbiguous(trace)) {
        isSerial = true;
        pending.set(pkg, pendingNames);
        continue;
      }
      const { tests, completedTests, failure } = getPackageOutcomes(job, pkg, trace);
      const unfinished = names.filter((name) => !completedTests.has(name));
      report.tests = report.tests.concat(tests);
      if (failure) report.fileFailures.push(...pkg.selected.map((file) => ({ file, failure })));
      const retryNames = !trace.finished && unfinished.length < names.length ? unfinished : [];
      const remaining = failure ? retryNames : [...retryNames, ...pendingNames.slice(names.length)];
      if (remaining.length > 0) pending.set(pkg, remaining);
    }
  }
  return { exitStatus: overallExitStatus, report };
}
