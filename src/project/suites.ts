// Detects how a project runs its tests when no command is given.

import type { Tree } from "../git/tree.ts";
import { isFileSelected, parseTestCommand, type TestCommand } from "../runners/command.ts";
import type { Runner, RunnerInvocation } from "../runners/contract.ts";
import { getToolchainValues, RUNNERS } from "../runners/registry.ts";
import { getDirname, isInDirectory, joinPath, listAncestorDirectories } from "../system/files.ts";
import type { CodeIndex } from "./code-index.ts";
import type { FileClassifier } from "./file-classifier.ts";
import { findScriptSuites, parseTestScript, TEST_SCRIPTS } from "./runner-loads.ts";

/** A command, and one of its runner invocations. */
export interface Suite {
  command: TestCommand;
  invocation: RunnerInvocation;
}

export interface SuiteDetectionContext {
  classifier: FileClassifier;
  codeIndex: CodeIndex;
  /** The policy's commands, which replace detection. */
  commands: TestCommand[];
  customRunners: readonly Runner[];
}

export const parseSuites = (
  command: TestCommand,
  tree: Tree,
  customRunners: readonly Runner[],
): Suite[] =>
  parseTestCommand(command, tree, customRunners).map((invocation) => ({ command, invocation }));

const getPolicySuites = ({ commands, customRunners }: SuiteDetectionContext, tree: Tree): Suite[] =>
  commands.flatMap(({ argv, cwd }) => parseSuites({ argv, cwd }, tree, customRunners));

export const getInvocationKey = ({
  cwd,
  program,
  options,
  targets,
  env,
  skipsDoctests,
  deselectedTests,
}: RunnerInvocation): string =>
  JSON.stringify([cwd, program, options, targets, env, skipsDoctests, deselectedTests?.length]);

export const disableDoctests = (invocation: RunnerInvocation): RunnerInvocation =>
  invocation.runner.testSide.doctestPattern ? { ...invocation, skipsDoctests: true } : invocation;

const hasManifest = (tree: Tree, runner: Runner, directory: string): boolean =>
  runner.manifests.some((name) => tree.has(joinPath(directory, name)));

/** Returns the modules that `root` imports, directly or through test helpers. */
function listImportedModules(
  { codeIndex, classifier }: SuiteDetectionContext,
  tree: Tree,
  root: string,
): string[] {
  return [...codeIndex.getImportClosure(tree, [root], classifier.isTest)]
    .flatMap(codeIndex.getOutline(tree).getImports)
    .map(({ specifier }) => specifier);
}

/**
 * Returns the suite that runs the root test `root`: the nearest test script that selects it,
 * otherwise the runner that it imports or its package configures. With the scope "package", the
 * suite also runs the package's other tests.
 */
export function findSuiteForTest(
  context: SuiteDetectionContext,
  tree: Tree,
  root: string,
  scope: "file" | "package" = "file",
): Suite | undefined {
  const selectsRoot = ({ invocation }: Suite): boolean => isFileSelected(invocation, root);
  // A nested package's command takes precedence over that of the enclosing package.
  const compareDeepestFirst = (a: Suite, b: Suite): number =>
    b.invocation.cwd.length - a.invocation.cwd.length;
  if (context.commands.length > 0)
    return getPolicySuites(context, tree).sort(compareDeepestFirst).find(selectsRoot);
  const directories = listAncestorDirectories(getDirname(root));
  const matchingSuites = directories
    .flatMap((cwd) => findScriptSuites(tree, cwd))
    .filter(selectsRoot);
  const specifiers = listImportedModules(context, tree, root);
  const isImported = (framework: string): boolean => specifiers.includes(framework);
  const importedRunners = RUNNERS.filter(
    ({ frameworks, language }) => language.test(root) && frameworks.some(isImported),
  );
  const scriptSuite =
    matchingSuites.find(({ invocation }) => importedRunners.includes(invocation.runner)) ??
    matchingSuites[0];
  if (scriptSuite) return scriptSuite;
  // A runner that an enclosing package configures cannot run another runner's test.
  if (importedRunners.length === 0 && getToolchainValues("otherFrameworks").flat().some(isImported))
    return undefined;
  const languageRunners = RUNNERS.filter(({ language }) => language.test(root));
  const runner =
    importedRunners[0] ??
    directories.flatMap((directory) =>
      languageRunners.filter((candidate) => candidate.detect(tree, directory)),
    )[0];
  if (!runner) return undefined;
  const packageRoot = directories.find((directory) => hasManifest(tree, runner, directory)) ?? "";
  const cwd = runner.findPackageRoot?.(tree, packageRoot) ?? packageRoot;
  const argv = runner.findCommand?.(tree, cwd, scope === "file" ? root : undefined);
  const [suite] = parseSuites({ argv: argv ?? [...runner.defaultCommand], cwd }, tree, []);
  return runner.excludesFile?.(suite?.invocation.options ?? [], root) ? undefined : suite;
}

/**
 * Returns every suite in `tree`. If a package's test script runs only some of its tests, the others
 * are excluded.
 */
export function detectSuites(context: SuiteDetectionContext, tree: Tree): Suite[] {
  if (context.commands.length > 0) return getPolicySuites(context, tree);
  const suites = new Map<string, Suite>();
  const isPackage = (directory: string): boolean =>
    RUNNERS.some((runner) => hasManifest(tree, runner, directory));
  const invocationsByPackage = new Map<string, RunnerInvocation[]>();
  for (const path of context.classifier
    .listPossibleTestFiles(tree)
    .filter((root) => !context.classifier.isTooling(root))) {
    const packageRoot = listAncestorDirectories(getDirname(path)).find(isPackage) ?? "";
    const invocations = invocationsByPackage.getOrInsert(packageRoot, []);
    if (invocations.some((invocation) => isFileSelected(invocation, path))) continue;
    const suite = findSuiteForTest(context, tree, path, "package");
    const isExcludedByScript = ({ command, invocation }: Suite): boolean =>
      !TEST_SCRIPTS.some(({ argv }) => argv[0] === command.argv[0]) &&
      parseTestScript(tree, invocation.cwd).some((scriptInvocation) =>
        scriptInvocation.runner.language.test(path),
      );
    if (!suite || isExcludedByScript(suite) || !isInDirectory(suite.command.cwd, path)) continue;
    suites.set(getInvocationKey(suite.invocation), suite);
    invocations.push(suite.invocation);
  }
  return [...suites.values()];
}
