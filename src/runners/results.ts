// Helpers shared by the adapters, for a job's paths and files and for the results of a run.
import path from "node:path";
import { fileURLToPath } from "node:url";
import {
  getPathWithin,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../system/files.ts";
import { createGlobMatcher, expandBraces } from "../system/glob.ts";
import { getRgrInstallDirectory } from "../system/origin.ts";
import type { ProjectFiles, RunnerInvocation, RunnerJob } from "./contract.ts";
import type {
  FailureKind,
  FileFailure,
  StackFrame,
  TestFailure,
  TestId,
  TestReport,
  TestResult,
} from "./report.ts";

export const getTestKey = ({ file, name }: TestId): string => `${file}\0${name}`;
export const getTestId = ({ file, name }: TestId): TestId => ({ file, name });
export const joinTitles = (titles: readonly string[]): string => titles.join(" > ");

export const createTestFailure = (
  kind: FailureKind,
  message: string,
  frames: StackFrame[] = [],
): TestFailure => ({ kind, message, frames });

export const EARLY_EXIT_FAILURE = createTestFailure(
  "exit",
  "the test process exited before all tests finished",
);

/** A stack trace can contain any URL, such as one with a host. */
function tryFileUrlToPath(url: string): string | undefined {
  try {
    return fileURLToPath(url.replace(/\?.*/, ""));
  } catch {
    return undefined;
  }
}

/** Thousands of tests and frames refer to the same few files. */
const projectPathCache = new WeakMap<RunnerJob, Map<string, string | undefined>>();

/**
 * Converts `reportedPath` (a URL, an absolute path, or relative to the invocation's directory) to a
 * project path. Returns undefined if it is outside the project.
 */
export function toProjectPath(job: RunnerJob, reportedPath: string): string | undefined {
  return projectPathCache
    .getOrInsertComputed(job, () => new Map())
    .getOrInsertComputed(reportedPath, () => {
      const file = reportedPath.startsWith("file:") ? tryFileUrlToPath(reportedPath) : reportedPath;
      return file === undefined
        ? undefined
        : getPathWithin(job.root, path.resolve(job.root, job.invocation.cwd, file));
    });
}

/** Returns the project path `file` relative to the invocation's directory. */
export const toInvocationPath = ({ cwd }: RunnerInvocation, file: string): string =>
  path.posix.relative(`/${cwd}`, `/${file}`);

/**
 * Converts the project path `file` to an argument for the invocation. The leading dot prevents it
 * from being parsed as an option or a filter.
 */
export function toPathArgument({ invocation }: RunnerJob, file: string): string {
  const relativePath = toInvocationPath(invocation, file);
  return relativePath.startsWith("../") ? relativePath : `./${relativePath}`;
}

export const isFileInJob = ({ files }: RunnerJob, file: string): boolean =>
  files?.includes(file) ?? true;

/** Returns the job's files as arguments, or [] if the runner discovers them. */
export const listFileArguments = (job: RunnerJob): string[] =>
  job.files?.map((file) => toPathArgument(job, file)) ?? [];

/** Returns "" if the job's tree has no `file`. */
export const readJobFile = ({ project }: RunnerJob, file: string): string =>
  project.readText(file) ?? "";
export const readJobLines = (job: RunnerJob, file: string): string[] =>
  readJobFile(job, file).split(/\r?\n/);

/** Returns the job's files or, if the runner discovers them, those that are named like tests. */
export function listJobTestFiles({
  files,
  project,
  invocation: { cwd, runner },
}: RunnerJob): string[] {
  return (
    files ??
    project
      .listPaths()
      .filter(
        (file) =>
          isInDirectory(cwd, file) &&
          runner.language.test(file) &&
          runner.testSide.testName.test(file),
      )
  );
}

/** Returns the nearest of `directory` and its ancestors that contains the file `name`. */
export const findDirectoryWithFile = (
  project: ProjectFiles,
  directory: string,
  name: string,
): string | undefined =>
  listAncestorDirectories(directory).find((ancestor) => project.has(joinPath(ancestor, name)));

/** Returns the absolute path of the probe `name`, a file that runs inside the user's `runner`. */
export const getProbePath = (runner: string, name: string): string =>
  path.join(getRgrInstallDirectory(), "src/runners", runner, "probes", name);

/** Target matching for runners whose targets are files, directories or globs. */
export function matchesPathTarget(target: string, file: string): boolean {
  return expandBraces(joinPath(target)).some(
    (pattern) => pattern === "" || createGlobMatcher(pattern)(file),
  );
}

/** Makes test names unique within a file, and identical in every copy of the project. */
export function normalizeTestNames(tests: TestResult[], root: string): TestResult[] {
  const countByKey = new Map<string, number>();
  return tests.map((test) => {
    const name = test.name.replaceAll(root, ".");
    const key = getTestKey({ file: test.file, name });
    const count = (countByKey.get(key) ?? 0) + 1;
    countByKey.set(key, count);
    return { ...test, name: count === 1 ? name : `${name} #${count}` };
  });
}

export const listFailures = (report: TestReport | undefined): (TestResult | FileFailure)[] => [
  ...(report?.tests.filter(({ outcome }) => outcome === "failed") ?? []),
  ...(report?.fileFailures ?? []),
];
