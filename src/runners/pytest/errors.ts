// Classifies Python exceptions as test failure kinds.
import fs from "node:fs";
import path from "node:path";
import { getBasename, getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import {
  createArraySchema,
  createLooseObjectSchema,
  createSchema,
  type InferSchema,
  stringSchema,
} from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import { createMissingCodeDiagnosis, createNotFoundDiagnosis } from "../diagnosis.ts";
import type { FailureKind, StackFrame, TestFailure } from "../report.ts";
import { readJobLines, toProjectPath } from "../results.ts";

const frameSchema = createSchema<[path: string, line: number]>(
  "a [path, line] pair",
  (value) => Array.isArray(value) && typeof value[0] === "string" && typeof value[1] === "number",
);

export const pythonErrorSchema = createLooseObjectSchema({
  /** The exception's class, then its base classes. */
  types: createArraySchema(stringSchema),
  message: stringSchema,
  /** The `name` attribute of an ImportError, which can be any value. */
  module: (value) => (typeof value === "string" ? value : undefined),
  /** Innermost first. */
  frames: createArraySchema(frameSchema),
});
type PythonError = InferSchema<typeof pythonErrorSchema>;

const INSTALLED = /[\\/](site|dist)-packages[\\/]/;
const MISSING_NAME = /^cannot import name '(\w+)' from '([\w.]+)'/;
/** Maps an exception class to the pattern that captures the symbol that does not exist yet. */
const MISSING_SYMBOL_PATTERNS = new Map<string | undefined, RegExp>([
  ["AttributeError", /^(?!'NoneType').* (?:has no attribute|does not have the attribute) '(\w+)'/],
  [
    "TypeError",
    /(\w+)(?:\.__init__)?\(\) (?:got an unexpected keyword|got multiple values|missing \d+ required|takes )/,
  ],
]);
const TOOLING_FILE = /^(setup|conftest|noxfile|manage|tasks|fabfile|__\w+__)\.py$/;

function getFailureKind({ types, message }: PythonError, isLoading: boolean): FailureKind {
  if (message.startsWith("[XPASS(strict)]") || /^(Failed: )?Unexpected success/.test(message))
    return "unexpected-pass";
  if (types[0] === "Failed") return /^Timeout \(?>/.test(message) ? "timeout" : "assertion";
  if (types.includes("AssertionError"))
    return /Snapshot '.*' does not exist/.test(message) ? "missing-snapshot" : "assertion";
  // A parser under test may raise SyntaxError too, but not for a .py file.
  if (types.includes("SyntaxError") && (isLoading || /\.py, line \d+\)$/.test(message)))
    return "syntax";
  return types[0] === "NameError" ? "undeclared-name" : "thrown";
}

/**
 * Whether the top-level module `name` belongs to the project. It does if the checkout has it and
 * this copy does not, or if the project consists of top-level modules and declares no dependency of
 * that name.
 */
function isProjectTopLevelModule(
  { root, checkout, project, invocation }: RunnerJob,
  name: string,
  file: string,
): boolean {
  const { manifests, testSide } = invocation.runner;
  const readManifests = (directory: string): string[] =>
    [...manifests, ...testSide.lockfiles].flatMap(
      (manifest) => project.readText(joinPath(directory, manifest)) ?? [],
    );
  const packageRoots = listAncestorDirectories(getDirname(file)).filter(
    (directory) => directory === invocation.cwd || readManifests(directory).length > 0,
  );
  const importRoots = packageRoots.flatMap((packageRoot) => [
    packageRoot,
    joinPath(packageRoot, "src"),
  ]);
  const hasModule = (treeRoot: string): boolean =>
    importRoots.some((importRoot) =>
      [name, `${name}.py`].some((entry) => fs.existsSync(path.join(treeRoot, importRoot, entry))),
    );
  if (hasModule(root)) return false;
  if (hasModule(checkout)) return true;
  const isTopLevelModule = (candidate: string): boolean =>
    candidate.endsWith(".py") &&
    importRoots.includes(getDirname(candidate)) &&
    !TOOLING_FILE.test(getBasename(candidate)) &&
    !testSide.testName.test(candidate);
  const dependencyPattern = new RegExp(name.replace(/[\W_]/g, "."), "i");
  return (
    project.listPaths().some(isTopLevelModule) &&
    !packageRoots.flatMap(readManifests).some((text) => dependencyPattern.test(text))
  );
}

/** Returns the names after `import` in the statement that failed. */
function getImportedNames(job: RunnerJob, { path: file, line }: StackFrame): string[] {
  const remainingLines = readJobLines(job, file).slice(line - 1);
  return /\bimport\s*(\([^)]*|.*)/.exec(remainingLines.join("\n"))?.[1]?.match(/\w+/g) ?? [];
}

/**
 * Classifies an error raised by the tests in `file`. `isLoading` is true if no test was running.
 */
export function parsePythonError(
  job: RunnerJob,
  error: PythonError,
  file: string,
  isLoading = false,
): TestFailure {
  const { types, module } = error;
  const message = `${types[0]}: ${error.message}`;
  const frames = error.frames.flatMap(([reportedPath, line]) => {
    const projectFile =
      reportedPath.startsWith("<") || INSTALLED.test(reportedPath)
        ? undefined
        : toProjectPath(job, reportedPath);
    return projectFile ? [{ path: projectFile, line }] : [];
  });
  const [origin] = frames;
  const importer = origin?.path ?? file;
  if (types.includes("ModuleNotFoundError") && module) {
    const isFromInstalledPackage = /[\\/](site|dist)-packages[\\/](?!_pytest)/.test(
      error.frames[0]?.[0] ?? "",
    );
    if (
      origin &&
      !isFromInstalledPackage &&
      !module.includes(".") &&
      isProjectTopLevelModule(job, module, importer)
    ) {
      return { ...createMissingCodeDiagnosis(getImportedNames(job, origin)), message, frames };
    }
    return { ...createNotFoundDiagnosis(importer, module), message, frames };
  }
  const [, symbol, specifier] =
    (types.includes("ImportError") && MISSING_NAME.exec(error.message)) || [];
  if (symbol) return { ...createNotFoundDiagnosis(importer, specifier, [symbol]), message, frames };
  const name = MISSING_SYMBOL_PATTERNS.get(types[0])?.exec(error.message)?.[1];
  return {
    kind: getFailureKind(error, isLoading),
    message,
    frames,
    ...(name && { missing: { symbols: [name] } }),
  };
}
