// Classifies a report's failures using the tree that ran: missing code or missing package, failures
// in hooks, and valid Reds.

import { isGitIgnored } from "../../git/repository.ts";
import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import { CODE_FILE_PATTERN, TEST_FILE_PATTERN } from "../../project/path-patterns.ts";
import { TOOLCHAINS } from "../../runners/registry.ts";
import type {
  FailureKind,
  FileFailure,
  TestFailure,
  TestReport,
  TestResult,
} from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { ImportResolution } from "../../syntax/types.ts";
import { getBasename, getDirname, lstat } from "../../system/files.ts";
import { findTestDeclaration, getTestCases } from "./test-cases.ts";

/** A test file that fails to load because `symbols`, or a whole module, do not exist yet. */
export interface UnloadedFile {
  file: string;
  symbols: string[];
}

/** A runner may report a module by its path without the extension. */
function resolveReportedModule(
  { codeIndex }: Session,
  tree: Tree,
  module: string,
  file: string,
): ImportResolution {
  return tree.has(module)
    ? { kind: "found", paths: [module] }
    : codeIndex.resolveImport(tree, `./${module}`, getBasename(file));
}

function isMissingCode(
  session: Session,
  tree: Tree,
  file: string,
  missing: TestFailure["missing"] = {},
): boolean {
  const { codeIndex, classifier, repository } = session;
  const { specifier, importer = file, module, symbols } = missing;
  const isInstalled = TOOLCHAINS.some(
    ({ packages }) => packages && `/${module}/${importer}`.includes(`/${packages.rootName}/`),
  );
  if ((specifier ?? module) === undefined || isInstalled) return false;
  const resolution =
    module === undefined
      ? codeIndex.resolveImport(tree, specifier ?? "", importer)
      : resolveReportedModule(session, tree, module, file);
  // A module that exists but was not found indicates an incorrect import, or a workspace package
  // that is not installed.
  if (resolution.kind === "found")
    return symbols !== undefined && !resolution.paths.every(classifier.isTest);
  if (resolution.kind === "package") return false;
  const { path } = resolution;
  if (
    classifier.isTest(
      CODE_FILE_PATTERN.test(path) ? path : `${path}${/\.\w+$/.exec(file)?.[0] ?? ""}`,
    )
  )
    return false;
  // Build output may lack an export that the source will add. If the whole directory is absent, the
  // project has not been built.
  return (
    symbols !== undefined ||
    !isGitIgnored(repository.git, path) ||
    lstat(`${repository.root}/${getDirname(path)}`) !== undefined
  );
}

/**
 * Returns the variables assigned the result of calling one of `names`, such as `card` in `card =
 * new Card()`.
 */
function findVariablesAssignedFrom(text: string, names: string[]): string[] {
  const assignments = [
    ...text.matchAll(/(?<![\w$])([\w$]+)(?:: *[\w$.]+)? *= *(?:await |new )*([\w$]+)[\w$.]*\(/g),
  ];
  return assignments.flatMap(([, variable = "", callee = ""]) =>
    names.includes(callee) ? [variable] : [],
  );
}

/** Returns true if the test `file` gets one of `symbols` from the project's source. */
function usesSourceSymbols(
  { codeIndex, classifier }: Session,
  tree: Tree,
  file: string,
  symbols: string[],
): boolean {
  const text = tree.readText(file) ?? "";
  return (codeIndex.parseFile(tree, file)?.getImports() ?? []).some(({ specifier, names }) => {
    const resolution = codeIndex.resolveImport(tree, specifier, file);
    if (resolution.kind !== "found" || resolution.paths.every(classifier.isTest)) return false;
    const receivers = [...names, ...findVariablesAssignedFrom(text, names)];
    return (
      symbols.length === 0 ||
      symbols.some(
        (symbol) =>
          names.includes(symbol) ||
          receivers.some((receiver) => text.includes(`${receiver}.${symbol}`)),
      )
    );
  });
}

function refineFailure(
  session: Session,
  tree: Tree,
  file: string,
  failure: TestFailure,
  isTestFailure: boolean,
): TestFailure {
  const { codeIndex, classifier } = session;
  const { kind, frames, missing } = failure;
  // Some runners report a failed beforeEach hook exactly like a failed test. The stack trace
  // distinguishes them.
  const inHook =
    failure.inHook ||
    frames.some(
      ({ path, line }) =>
        classifier.isTest(path) &&
        codeIndex
          .parseFile(tree, path)
          ?.getHooks()
          .some(
            (hook) =>
              hook.line <= line &&
              line <= hook.endLine &&
              !isTestDeclarationLine(session, tree, path, line),
          ),
    );
  const inSource =
    frames[0] !== undefined && !classifier.isTestLine(tree, frames[0].path, frames[0].line);
  const refineKind = (): FailureKind => {
    if (kind === "not-found")
      return isMissingCode(session, tree, file, missing) ? "missing-code" : "missing-package";
    if (kind === "undeclared-name" && inSource) return "thrown";
    const callsMissingFunction =
      kind === "thrown" &&
      missing?.symbols &&
      !inSource &&
      ((isTestFailure && !inHook) ||
        usesSourceSymbols(session, tree, frames[0]?.path ?? file, missing.symbols));
    return callsMissingFunction ? "missing-code" : kind;
  };
  return { ...failure, inHook, kind: refineKind() };
}

/**
 * A failure on a line with both a hook and a test, as in a one-line suite, cannot be attributed to
 * the hook.
 */
const isTestDeclarationLine = (session: Session, tree: Tree, path: string, line: number): boolean =>
  getTestCases(session, tree, path).some((test) => test.line === line);

const hasExpectedFailureModifier = (tree: Tree, path: string): boolean =>
  getLanguage(path)?.expectedFailurePattern?.test(tree.readText(path) ?? "") === true;

/**
 * Bun, and older Vitest and Jest, report an expected failure as a pass. Returns a predicate that
 * identifies such tests in `file`, or undefined if it has none.
 */
function createExpectedFailurePredicate(
  session: Session,
  tree: Tree,
  file: string,
  checksAllFiles: boolean,
): ((test: TestResult) => boolean) | undefined {
  const { codeIndex, classifier } = session;
  const hasModifier = (path: string): boolean => hasExpectedFailureModifier(tree, path);
  // A test whose declaration is not found is assumed to be an expected failure.
  if (hasModifier(file))
    return (test) => findTestDeclaration(session, tree, test)?.expectsFailure ?? true;
  // Helpers are searched only if the branch changed the file or a helper.
  const helpers =
    getLanguage(file)?.expectedFailurePattern && (checksAllFiles || tree.changes.has(file))
      ? [...codeIndex.getImportClosure(tree, [file], classifier.isTest)].filter(hasModifier)
      : [];
  if (helpers.length === 0) return undefined;
  return (test) =>
    findTestDeclaration(session, tree, test)?.expectsFailure ??
    helpers.some(
      (helper) => findTestDeclaration(session, tree, { ...test, file: helper })?.expectsFailure,
    );
}

export function refineReport(session: Session, tree: Tree, report: TestReport): TestReport {
  const isHelper = (path: string): boolean =>
    !TEST_FILE_PATTERN.test(path) &&
    getLanguage(path)?.expectedFailurePattern !== undefined &&
    session.classifier.isTest(path);
  const checksAllFiles = [...tree.changes.keys()].some(
    (path) => isHelper(path) && hasExpectedFailureModifier(tree, path),
  );
  const predicatesByFile = new Map(
    [...new Set(report.tests.map(({ file }) => file))].map((file) => [
      file,
      createExpectedFailurePredicate(session, tree, file, checksAllFiles),
    ]),
  );
  const tests = report.tests.map((test): TestResult => {
    if (test.failure)
      return { ...test, failure: refineFailure(session, tree, test.file, test.failure, true) };
    const isExpectedFailure = test.outcome === "passed" && predicatesByFile.get(test.file)?.(test);
    return isExpectedFailure ? { ...test, outcome: "expected-failure" } : test;
  });
  return {
    tests,
    fileFailures: report.fileFailures.map(({ file, failure }) => ({
      file,
      failure: refineFailure(session, tree, file, failure, false),
    })),
  };
}

export function isRedResult({ outcome, failure }: TestResult): boolean {
  if (outcome !== "failed" || !failure) return false;
  return (
    failure.kind === "missing-code" ||
    (!failure.inHook && (failure.kind === "assertion" || failure.kind === "thrown"))
  );
}

/** A file failure is a Red if code is missing, or if the code under test throws while loading. */
export function isRedFile({ classifier }: Session, { failure }: FileFailure): boolean {
  const [origin] = failure.frames;
  return (
    failure.kind === "missing-code" ||
    (failure.kind === "thrown" &&
      !failure.inHook &&
      origin !== undefined &&
      !classifier.isTest(origin.path))
  );
}

export function findUnloadedFiles(session: Session, report: TestReport): UnloadedFile[] {
  const redFiles = report.fileFailures.filter((fileFailure) => isRedFile(session, fileFailure));
  return [...Map.groupBy(redFiles, ({ file }) => file)].map(([file, failures]) => ({
    file,
    symbols: [...new Set(failures.flatMap(({ failure }) => failure.missing?.symbols ?? []))],
  }));
}
