// Looks for evidence that the tests of a removed CI step still run.
import { listChangedPaths, type Tree } from "../../../git/tree.ts";
import { TEST_SCRIPTS } from "../../../project/runner-loads.ts";
import type { QualityRules } from "../../../runners/quality-rules.ts";
import { readNormalizedText, stripHashComment } from "../../../syntax/settings/setting.ts";
import { getBasename, getDirname } from "../../../system/files.ts";
import { createGlobMatcher } from "../../../system/glob.ts";
import { type CiStep, listShellSteps, NEVER_RUNS_TESTS, TEST_WORD } from "./ci-steps.ts";
import { listRecipeLines, ROOT_MAKEFILE } from "./makefile.ts";
import { OTHER_CI_PATH } from "./scope.ts";

type Scripts = Map<string, string>;

/** The scripts of one package, on the base and at head. */
export interface PackageScripts {
  before: Scripts;
  after: Scripts;
}

const AGGREGATE_NAME = /(?<![a-z])(?:ci|check|verify|validate|all|cov\w*)(?![a-z])|^uses /i;
const OTHER_TASK_NAME = /lint|format|fmt|docs?\b|release|publish|deploy/i;
const MAX_CALL_DEPTH = 3;

/** Reads the root package and each package whose manifest is in `changedPaths`. */
export async function readPackageScripts(
  base: Tree,
  head: Tree,
  changedPaths: string[],
): Promise<PackageScripts[]> {
  const packages: PackageScripts[] = [];
  for (const { manifest, loadAnalyzer } of TEST_SCRIPTS) {
    const { readScripts } = await loadAnalyzer();
    const manifests = changedPaths.filter((path) => getBasename(path) === manifest);
    for (const directory of new Set(["", ...manifests.map(getDirname)]))
      packages.push({ before: readScripts(base, directory), after: readScripts(head, directory) });
  }
  return packages;
}

const splitWords = (text: string): string[] => text.split(/[\s"'&|;]+/).filter(Boolean);

const getScriptName = ({ rules, name }: CiStep): string =>
  rules ? name : (splitWords(name).at(-1) ?? "");

/** Returns the words of the script `name`, and of the scripts that it calls. */
function expandScript(scripts: Scripts, name: string): Set<string> {
  const words = new Set([name, `pre${name}`, `post${name}`]);
  for (const word of words) {
    const isCalled = /^\w.*\*/.test(word)
      ? createGlobMatcher(word)
      : (other: string) => other === word;
    for (const [other, text] of scripts)
      if (isCalled(other)) for (const part of [other, ...splitWords(text)]) words.add(part);
  }
  return words;
}

/** Whether the package script of `step` now covers that of `removed`. */
export const absorbsScript = (packages: PackageScripts[], step: CiStep, removed: CiStep): boolean =>
  packages.some(({ before, after }) => {
    const [name, removedName] = [getScriptName(step), getScriptName(removed)];
    if (!after.has(name)) return false;
    const [oldWords, words] = [expandScript(before, name), expandScript(after, name)];
    const command = splitWords(before.get(removedName) ?? removedName);
    // A wrapper before the runner, such as a coverage tool, selects no tests. A variable may.
    const runnerIndex = command.findIndex((word) => removed.rules?.testCommand?.test(word));
    const selection = command.filter((word, index) => index >= runnerIndex || /^\w+=/.test(word));
    if (words.has(removedName) || selection.every((word) => words.has(word))) return true;
    // A script that loses a filter, or changes while the other is deleted, may run both suites.
    return !words.isSupersetOf(oldWords) && (words.isSubsetOf(oldWords) || !after.has(removedName));
  });

/** Returns the text of the Makefile target, package script or file that `step` calls. */
function readCalledScript(
  tree: Tree,
  packages: PackageScripts[],
  step: CiStep,
): string | undefined {
  const [program = "", ...args] = splitWords(step.name);
  if (program === "make") {
    if (args.length === 0) return tree.readText(ROOT_MAKEFILE);
    const recipes = args
      .map((target) => listRecipeLines(tree, target))
      .filter((recipe) => recipe !== undefined);
    return recipes.length > 0
      ? recipes
          .flat()
          .map(({ text }) => text)
          .join("\n")
      : undefined;
  }
  const path = (/^(?:ba)?sh$/.test(program) ? (args[0] ?? "") : program).replace(/^\.\//, "");
  return tree.readText(path) ?? packages[0]?.after.get(getScriptName(step));
}

/** Whether `step` runs tests, judged by the script that it calls, or else by its name. */
export function mayRunTests(
  tree: Tree,
  packages: PackageScripts[],
  ruleSets: QualityRules[],
  step: CiStep,
  depth = 0,
): boolean {
  if (step.runsTests || step.rules) return true;
  const text = depth < MAX_CALL_DEPTH ? readCalledScript(tree, packages, step) : undefined;
  if (text === undefined)
    return (
      TEST_WORD.test(step.name) ||
      (AGGREGATE_NAME.test(step.name) && !OTHER_TASK_NAME.test(step.name))
    );
  // A script may call its runner through a variable.
  const namesTests = text
    .split("\n")
    .map((line) => stripHashComment(line).trim().replace(/^if /, ""))
    .some((line) => TEST_WORD.test(line) && !NEVER_RUNS_TESTS.test(line));
  return (
    namesTests ||
    listShellSteps(tree, step.path, text, ruleSets).some(
      (inner) => !inner.exemption && mayRunTests(tree, packages, ruleSets, inner, depth + 1),
    )
  );
}

/** Approximates the commands in the config of a CI service whose format rgr does not read. */
function listOtherSteps(tree: Tree, path: string, ruleSets: QualityRules[]): CiStep[] {
  const text = readNormalizedText(tree, path);
  // Without a `script`, Travis CI runs the language's default test command.
  if (/^language: *(?!minimal|generic|shell)\w/m.test(text) && !/\bscript:/.test(text))
    return listShellSteps(tree, path, "uses default-test-command", ruleSets);
  return text.split("\n").flatMap((line) => {
    const command =
      /\b(?:sh|bat)\b[ (]*(["'])(.+)\1/.exec(line)?.[2] ??
      line.replace(/^\s*(?:- +)?(?:[\w-]+: +)?["']?|["':]$/g, "");
    return listShellSteps(tree, path, command, ruleSets);
  });
}

/** Lists the enforced steps that the branch adds to the config of another CI service. */
export const listNewOtherSteps = (base: Tree, head: Tree, ruleSets: QualityRules[]): CiStep[] =>
  listChangedPaths(base, head, (path) => OTHER_CI_PATH.test(path)).flatMap((path) => {
    const oldCommands = listOtherSteps(base, path, ruleSets).map(({ command }) => command);
    return listOtherSteps(head, path, ruleSets).filter(
      ({ command, exemption }) => !exemption && !oldCommands.includes(command),
    );
  });
