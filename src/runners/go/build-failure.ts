// Attributes a package's build errors to its test files.
import type { RunnerJob } from "../contract.ts";
import { createNotFoundDiagnosis } from "../diagnosis.ts";
import type { FailureKind, FileFailure, TestFailure } from "../report.ts";
import { createTestFailure, readJobLines, toProjectPath } from "../results.ts";
import { type CompileError, diagnoseCompileError, GO_IDENTIFIER } from "./diagnose.ts";
import type { GoPackage } from "./packages.ts";

/**
 * Errors that no source change could fix come first. Unclassified errors come last, because missing
 * code often causes them.
 */
const PRECEDENCE: FailureKind[] = [
  "undeclared-name",
  "missing-package",
  "not-found",
  "missing-code",
  "syntax",
];

function parseCompileErrors(job: RunnerJob, output: string): CompileError[] {
  return [...output.matchAll(/^(?:vet: )?(\S.*?\.go):(\d+)(?::\d+)?: (.*)/gm)].flatMap(
    ([, reportedPath = "", line, message = ""]) => {
      const file = toProjectPath(job, reportedPath);
      return file !== undefined && job.project.has(file)
        ? [{ file, line: Number(line), message }]
        : [];
    },
  );
}

function createFailure(job: RunnerJob, errors: CompileError[]): TestFailure | undefined {
  const failures = errors.map((error) => ({
    ...diagnoseCompileError(job, error),
    message: error.message,
    frames: [{ path: error.file, line: error.line }],
  }));
  const [first] = failures.toSorted(
    (a, b) => PRECEDENCE.indexOf(a.kind) - PRECEDENCE.indexOf(b.kind),
  );
  const symbols = [...new Set(failures.flatMap(({ missing }) => missing?.symbols ?? []))];
  return first?.missing?.symbols ? { ...first, missing: { ...first.missing, symbols } } : first;
}

/**
 * Returns the names of the declarations that contain `errors`. In gofmt layout only a declaration
 * starts in column 1.
 */
function findEnclosingDeclarations(job: RunnerJob, errors: CompileError[]): string[] {
  return errors.flatMap(({ file, line }) => {
    const precedingLines = readJobLines(job, file).slice(0, line);
    const declarationLine =
      precedingLines.findLast((text) => /^(?:func|var|type|const)\b/.test(text)) ?? "";
    const nameLine =
      declarationLine.endsWith("(") && !declarationLine.startsWith("func")
        ? precedingLines.findLast((text) => /^\t\w/.test(text))
        : declarationLine;
    return (
      nameLine?.replace(/^(?:func(?: \([^)]*\))?|var|type|const) /, "").match(GO_IDENTIFIER)?.[0] ??
      []
    );
  });
}

/** For an error with no file position, such as a package that has only test files so far. */
function createUnlocatedFailure(job: RunnerJob, pkg: GoPackage, output: string): TestFailure {
  const message = output.replace(/^#.*\n/gm, "").trim() || "the package failed to build";
  const specifier = /^(\S+): no non-test Go files/.exec(message)?.[1];
  if (specifier)
    return { ...createNotFoundDiagnosis(pkg.selected[0], specifier), message, frames: [] };
  const isDependencyError =
    job.project.has(pkg.selected[0] ?? "") && /go\.sum|provid(?:es|ing) package/.test(message);
  return createTestFailure(isDependencyError ? "missing-package" : "syntax", message);
}

export function getGoBuildFailures(job: RunnerJob, pkg: GoPackage, output: string): FileFailure[] {
  const errors = parseCompileErrors(job, output);
  const errorsByTestFile = Map.groupBy(
    errors.filter(({ file }) => pkg.testFiles.includes(file)),
    ({ file }) => file,
  );
  if (errorsByTestFile.size === 0) {
    const failure = createFailure(job, errors) ?? createUnlocatedFailure(job, pkg, output);
    return pkg.selected.map((file) => ({ file, failure }));
  }
  const directFailures = [...errorsByTestFile].flatMap(([file, fileErrors]) => {
    const failure = createFailure(job, fileErrors);
    return failure
      ? [{ file, failure, declarations: findEnclosingDeclarations(job, fileErrors) }]
      : [];
  });
  const indirectFailures = pkg.selected
    .filter((file) => !errorsByTestFile.has(file))
    .map((file): FileFailure => {
      // Code that a helper is missing is also missing for the files that call the helper.
      const identifiers = new Set(job.project.readText(file)?.match(GO_IDENTIFIER));
      const isReferenced = (name: string): boolean =>
        identifiers.has(name) && !/^(?:_|init)$/.test(name);
      const helper = directFailures.find(
        ({ failure, declarations }) => failure.missing?.symbols && declarations.some(isReferenced),
      );
      if (!helper)
        return {
          file,
          failure: createTestFailure("indirect", `${directFailures[0]?.file} failed to build`),
        };
      const { failure, declarations } = helper;
      const symbols = [...(failure.missing?.symbols ?? []), ...declarations.filter(isReferenced)];
      return { file, failure: { ...failure, missing: { ...failure.missing, symbols } } };
    });
  return [...directFailures.map(({ file, failure }) => ({ file, failure })), ...indirectFailures];
}
