// Explains test files that produced no results: the file or its crate failed to compile, or no
// crate includes it yet.
import { getBasename, getDirname, isInDirectory } from "../../system/files.ts";
import type { RunnerJob } from "../contract.ts";
import type { FileFailure } from "../report.ts";
import { createTestFailure, readJobFile } from "../results.ts";
import type { BuildResult } from "./build.ts";
import type { CargoContext } from "./context.ts";
import { getRustCompileFailures } from "./diagnostics.ts";
import { type CargoTarget, findLikelyTargets, findPackageDirectory } from "./targets.ts";

const DECLARES_TESTS = /#\[[\w:]*(test|test_case|quickcheck)\b|^\s*\w*test\w*!/m;
const HELPER_PATH = /(^|[/_])test(s|ing)?[/_.]/;

export const hasRustTests = (job: RunnerJob, file: string): boolean =>
  DECLARES_TESTS.test(readJobFile(job, file));

const getModuleName = (file: string): string =>
  getBasename(file) === "mod.rs"
    ? getBasename(getDirname(file))
    : getBasename(file).replace(/\.rs$/, "");

export const createMissingCodeFailure = (file: string, message: string): FileFailure => ({
  file,
  failure: { kind: "missing-code", message, frames: [], missing: { symbols: [] } },
});

/**
 * Whether `file` has a test module but is not compiled, because the source has no `mod` declaration
 * for it yet.
 */
export function lacksModDeclaration(job: RunnerJob, targets: CargoTarget[], file: string): boolean {
  if (
    !/#\[cfg\((all\()?test\b/.test(readJobFile(job, file)) ||
    targets.some((target) => target.file === file)
  )
    return false;
  const declaration = new RegExp(
    `^[^/\\n]*\\bmod\\s+(r#)?${getModuleName(file).replace(/\W/g, ".")}\\s*;`,
    "m",
  );
  const parentDirectory = getDirname(getBasename(file) === "mod.rs" ? getDirname(file) : file);
  const packageRoot = findPackageDirectory(job, file) ?? "";
  return !job.project.listPaths().some((candidate) => {
    const text =
      candidate.endsWith(".rs") && isInDirectory(packageRoot, candidate)
        ? readJobFile(job, candidate)
        : "";
    const mayBeParent =
      getDirname(candidate) === parentDirectory ||
      isInDirectory(candidate.replace(/(\/(mod|lib|main))?\.rs$/, ""), file);
    return text.includes(`${getBasename(file)}"]`) || (mayBeParent && declaration.test(text));
  });
}

/**
 * Returns failures for the files with compile errors, and for those of `unreportedFiles` that the
 * errors prevented from running.
 */
export function findBlockedFiles(
  context: CargoContext,
  targets: CargoTarget[],
  failed: BuildResult["failed"],
  unreportedFiles: string[],
): FileFailure[] {
  const { job } = context;
  const directFailures = getRustCompileFailures(context, [...new Set([...failed.values()].flat())]);
  const otherFiles = unreportedFiles.filter(
    (file) => !directFailures.some((directFailure) => directFailure.file === file),
  );
  const indirectFailures = otherFiles.flatMap((file): FileFailure[] => {
    const errors = findLikelyTargets(job, targets, file).flatMap(
      (target) => failed.get(target) ?? [],
    );
    if (errors.length === 0) return [];
    // Missing code in a helper is attributed to the tests that use the helper, as if they called
    // that code directly.
    const helper = getRustCompileFailures(context, errors).find(
      (directFailure) =>
        HELPER_PATH.test(directFailure.file) &&
        !hasRustTests(job, directFailure.file) &&
        readJobFile(job, file).includes(getModuleName(directFailure.file)),
    );
    const message = `the test file's crate failed to compile: ${errors[0]?.message}`;
    return [{ file, failure: helper?.failure ?? createTestFailure("indirect", message) }];
  });
  return [...directFailures, ...indirectFailures];
}
