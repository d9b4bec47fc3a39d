// Manages a module's `target/` directory. Maven relies on mtimes, and never removes files that it
// copied there.

import path from "node:path";
import { removeTree } from "../../system/cleanup.ts";
import {
  getDirname,
  getPathWithin,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
  listDirectory,
  listFilesRecursively,
  lstat,
  readLines,
} from "../../system/files.ts";
import type { RunnerJob } from "../contract.ts";
import { withHiddenReports } from "../previous-reports.ts";
import { parseReportDirectories, readPoms } from "./pom.ts";
import type { MavenReactor } from "./reactor.ts";
import { listOwnedFiles, trackWrittenFiles } from "./target-ownership.ts";

const REPORT_DIRECTORIES = ["target/surefire-reports", "target/failsafe-reports"];
const COMPILER_STATUS_DIRECTORY = "maven-status/maven-compiler-plugin";
const MAIN_OUTPUT = [
  "classes",
  "generated-sources/annotations",
  `${COMPILER_STATUS_DIRECTORY}/compile`,
];
const TEST_OUTPUT = [
  "test-classes",
  "generated-test-sources/test-annotations",
  `${COMPILER_STATUS_DIRECTORY}/testCompile`,
];

const getTargetPath = (root: string, module: string, name: string): string =>
  path.join(root, module, "target", name);

/**
 * Returns the latest ctime of `files` and of their directories, which also reflects deletions.
 * Unlike mtime, ctime cannot be set back.
 */
function getLatestCtime(root: string, module: string, files: string[]): number {
  const directories = files
    .flatMap((file) => listAncestorDirectories(getDirname(file)))
    .filter((directory) => directory.length > module.length);
  return [...new Set([...files, ...directories])].reduce(
    (latest, file) => Math.max(latest, lstat(path.join(root, file))?.ctimeMs ?? 0),
    0,
  );
}

/** Returns the mtime of the oldest class file in `directory`, or 0 if it has none. */
function getOldestClassMtime(directory: string): number {
  const times = listFilesRecursively(directory).flatMap((file) =>
    file.endsWith(".class") ? (lstat(file)?.mtimeMs ?? 0) : [],
  );
  return times.reduce((oldest, time) => Math.min(oldest, time), times[0] ?? 0);
}

/** Removes the build output that is older than any of its inputs. */
function removeStaleBuildOutput({ root, checkout }: RunnerJob, reactor: MavenReactor): void {
  const changes = new Map(
    reactor.modules.map((module) => {
      // Tools store their state in dot-directories.
      const files = reactor.listModuleFiles(module).filter((file) => !/^\.(?!mvn\/)/.test(file));
      const poms = listAncestorDirectories(module).map((directory) =>
        joinPath(directory, "pom.xml"),
      );
      const main = [
        ...poms,
        ...files.filter((file) => !isInDirectory(joinPath(module, "src/test"), file)),
      ];
      return [
        module,
        {
          main: getLatestCtime(root, module, main),
          all: getLatestCtime(root, module, [...poms, ...files]),
        },
      ];
    }),
  );
  for (const module of reactor.modules) {
    const inputs = [module, ...reactor.findUpstreamModules(module)].flatMap(
      (input) => changes.get(input) ?? [],
    );
    const target = getTargetPath(root, module, "");
    if (listDirectory(target).length === 0) continue;
    for (const [side, output] of [
      ["main", MAIN_OUTPUT],
      ["all", TEST_OUTPUT],
    ] as const) {
      const changeTime = Math.max(...inputs.map((input) => input[side]));
      if (changeTime < getOldestClassMtime(path.join(target, output[0] ?? ""))) continue;
      const stalePaths =
        root === checkout
          ? listOwnedFiles(target, output)
          : output.map((name) => path.join(target, name));
      for (const stalePath of stalePaths) removeTree(stalePath);
    }
  }
}

/** Runs `action` without stale classes or earlier reports. No file of the user's is lost. */
export async function withFreshTargets<T>(
  job: RunnerJob,
  reactor: MavenReactor,
  action: () => Promise<T>,
): Promise<T> {
  const { root, checkout } = job;
  removeStaleBuildOutput(job, reactor);
  const recorders = (root === checkout ? reactor.modules : []).map((module) =>
    trackWrittenFiles(getTargetPath(root, module, ""), [...MAIN_OUTPUT, ...TEST_OUTPUT]),
  );
  const reports = reactor.modules.flatMap((module) => findSurefireReports(job, module));
  return withHiddenReports(reports, action).finally(() => {
    for (const recordWrittenFiles of recorders) recordWrittenFiles();
  });
}

export function findSurefireReports({ root, project }: RunnerJob, module: string): string[] {
  const directories = [...REPORT_DIRECTORIES, ...parseReportDirectories(readPoms(project, module))]
    .map((directory) => path.join(root, module, directory))
    .filter((directory) => getPathWithin(root, directory) !== undefined);
  return [...new Set(directories.flatMap((directory) => listFilesRecursively(directory)))].filter(
    (file) => /^TEST-.*\.xml$/.test(path.basename(file)),
  );
}

/** Returns the test sources that the compiler recorded for `module`. Empty if it wrote no list. */
export function readCompiledTestFiles(root: string, module: string): Set<string | undefined> {
  const lists = listFilesRecursively(
    getTargetPath(root, module, `${COMPILER_STATUS_DIRECTORY}/testCompile`),
  ).filter((file) => file.endsWith("inputFiles.lst"));
  return new Set(
    lists
      .flatMap((list) => [...readLines(list)])
      .map((line) => getPathWithin(root, path.resolve(root, module, line.trim()))),
  );
}
