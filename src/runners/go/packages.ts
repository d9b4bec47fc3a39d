// Finds the packages that a job runs, and the file that declares each test, which Go's results
// omit.
import fs from "node:fs";
import path from "node:path";
import { getBasename, getDirname, joinPath, readLines } from "../../system/files.ts";
import type { ProjectFiles, RunnerJob } from "../contract.ts";
import { findDirectoryWithFile, toPathArgument } from "../results.ts";

interface TestLocation {
  file: string;
  line: number;
}

export interface GoPackage {
  directory: string;
  importPath: string;
  testFiles: string[];
  /** The test files that the job selects. */
  selected: string[];
  /** The location of each top-level test. */
  declarations: Map<string, TestLocation>;
  usesGinkgo: boolean;
}

const GINKGO_MODULE = "github.com/onsi/ginkgo/v2";

export const getSelectedTests = ({ declarations, selected }: GoPackage): string[] =>
  [...declarations].filter(([, { file }]) => selected.includes(file)).map(([name]) => name);

export const findModuleRoot = ({ project }: RunnerJob, directory: string): string | undefined =>
  findDirectoryWithFile(project, directory, "go.mod");

/** A `...` wildcard stops at a nested module, which has its own invocation. */
function isInTargetModule(job: RunnerJob, directory: string): boolean {
  const { cwd, targets } = job.invocation;
  return targets.some(
    (target) =>
      findModuleRoot(job, joinPath(cwd, target.replace(/\.\.\.$/, ""))) ===
      findModuleRoot(job, directory),
  );
}

export const listModuleDirectories = (project: ProjectFiles): string[] =>
  project
    .listPaths()
    .filter((file) => getBasename(file) === "go.mod")
    .map(getDirname);

export const readModulePath = (project: ProjectFiles, directory: string): string =>
  /^\s*module[\s("]+([^\s"]+)/m.exec(project.readText(joinPath(directory, "go.mod")) ?? "")?.[1] ??
  "";

function getImportPath(job: RunnerJob, directory: string): string {
  const moduleRoot = findModuleRoot(job, directory) ?? "";
  return joinPath(readModulePath(job.project, moduleRoot), directory.slice(moduleRoot.length));
}

/** Runs `go list`, because only Go can evaluate build constraints. */
async function filterByBuildConstraints(
  job: RunnerJob,
  directory: string,
  files: string[],
): Promise<string[]> {
  const { options } = job.invocation;
  const tags = options.filter(
    (arg, index) => /^--?(tags\b|race$)/.test(arg) || /^--?tags$/.test(options[index - 1] ?? ""),
  );
  const stdout = path.join(job.workDirectory, "files.txt");
  const format = '{{join .TestGoFiles "\\n"}}{{"\\n"}}{{join .XTestGoFiles "\\n"}}';
  await job.exec(
    [
      "go",
      "list",
      "-e",
      "-find",
      "-json=false",
      ...tags,
      "-f",
      format,
      toPathArgument(job, directory),
    ],
    { stdout },
  );
  const includedNames = new Set(readLines(stdout));
  fs.rmSync(stdout);
  return files.filter((file) => includedNames.has(getBasename(file)));
}

export async function findGoPackages(job: RunnerJob): Promise<GoPackage[]> {
  const testFilesByDirectory = Map.groupBy(
    job.project.listPaths().filter((file) => /(^|\/)[^._/][^/]*_test\.go$/.test(file)),
    getDirname,
  );
  const findTestDeclarations = (files: string[]): [string, TestLocation][] =>
    files.flatMap((file) =>
      job.outline
        .getTests(file)
        .flatMap(({ titles: [name = "", subtest], line }) =>
          subtest === undefined ? [[name, { file, line }]] : [],
        ),
    );
  const packages: GoPackage[] = [];
  for (const [directory, selected] of Map.groupBy(
    job.files ?? [...testFilesByDirectory.values()].flat(),
    getDirname,
  )) {
    const testFiles = testFilesByDirectory.get(directory);
    if (!testFiles || !isInTargetModule(job, directory)) continue;
    const declared = findTestDeclarations(testFiles);
    if (new Map(declared).size < declared.length)
      // Of several declarations with one name, the one that Go builds comes last and wins.
      declared.push(
        ...findTestDeclarations(await filterByBuildConstraints(job, directory, testFiles)),
      );
    const ginkgoFiles = testFiles.filter((file) =>
      job.outline.getImports(file).some(({ specifier }) => specifier.startsWith(GINKGO_MODULE)),
    );
    packages.push({
      directory,
      importPath: getImportPath(job, directory),
      testFiles,
      selected,
      declarations: new Map(declared),
      usesGinkgo:
        ginkgoFiles.length > 0 &&
        (await filterByBuildConstraints(job, directory, ginkgoFiles)).length > 0,
    });
  }
  return packages;
}
