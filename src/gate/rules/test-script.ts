// Detects a package's test script that can no longer fail. rgr invokes the runner directly, but
// other CI jobs rely on the script's exit code.

import { isGitIgnored } from "../../git/repository.ts";
import { listChangedPaths, type Tree } from "../../git/tree.ts";
import {
  classifyTestDirectory,
  FIXTURE_DIRECTORY_PATTERN,
  isToolingPath,
} from "../../project/path-patterns.ts";
import { parseTestScript } from "../../project/runner-loads.ts";
import { isFileSelected, parseTestCommand } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import { TOOLCHAINS } from "../../runners/registry.ts";
import type { ScriptAnalyzer, ScriptStep } from "../../runners/toolchain.ts";
import type { Session } from "../../session/session.ts";
import {
  getBasename,
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../system/files.ts";
import { buildFinding, createStep, type Finding, WAIVE_COMMAND } from "../../verdict/finding.ts";
import type { Rule } from "./rule.ts";

type ScriptWeakening = "ignores-failure" | "no-tests";

const filterTestSteps = (steps: ScriptStep[]): ScriptStep[] => steps.filter(({ tests }) => tests);
const canFail = (steps: ScriptStep[]): boolean => steps.some(({ failsScript }) => failsScript);
const countIgnoredTestSteps = (steps: ScriptStep[]): number =>
  steps.filter(({ tests, failsScript }) => tests && !failsScript).length;

/** Compares the steps of two versions of a script. Returns undefined if it was not weakened. */
export function findScriptWeakening(
  before: ScriptStep[],
  after: ScriptStep[],
): ScriptWeakening | undefined {
  // If the base's script names no known runner, any of its steps may run tests.
  const [baseSteps, headSteps] =
    filterTestSteps(before).length > 0
      ? [filterTestSteps(before), filterTestSteps(after)]
      : [before, after];
  const canNoLongerFail = canFail(baseSteps) && !canFail(headSteps);
  if (canNoLongerFail && headSteps.length === 0) return "no-tests";
  return canNoLongerFail || countIgnoredTestSteps(after) > countIgnoredTestSteps(before)
    ? "ignores-failure"
    : undefined;
}

function checkManifestScripts(
  { base, head, classifier, customRunners, repository }: Session,
  { readScripts, analyzeSteps }: ScriptAnalyzer,
  path: string,
): Finding[] {
  const cwd = getDirname(path);
  const [baseScripts, scripts] = [readScripts(base, cwd), readScripts(head, cwd)];
  if (String([...baseScripts]) === String([...scripts])) return [];
  const roots = classifier.listRootTests(head).filter((root) => isInDirectory(cwd, root));
  if (roots.length === 0) return [];
  const getSteps = (tree: Tree, name: string): ScriptStep[] =>
    analyzeSteps(
      readScripts(tree, cwd),
      name,
      (argv) => parseTestCommand({ argv, cwd }, tree, customRunners).length > 0,
    );
  const findWeakening = (name: string): ScriptWeakening | undefined =>
    findScriptWeakening(getSteps(base, name), getSteps(head, name));
  const selectsAny = (
    tree: Tree,
    directory: string,
    files = classifier.listRootTests(tree),
  ): boolean =>
    parseTestScript(tree, directory).some((invocation) =>
      files.some((file) => isFileSelected(invocation, file)),
    );
  // A deleted script fails its callers, so it is sufficient that another script runs the tests.
  const hasMoved = (): boolean =>
    scripts.keys().some((name) => canFail(filterTestSteps(getSteps(head, name)))) ||
    listAncestorDirectories(cwd).some((ancestor) => selectsAny(head, ancestor, roots));
  const selectsBuildOutput = ({ cwd, targets }: RunnerInvocation): boolean =>
    targets.some((target) => isGitIgnored(repository.git, joinPath(cwd, target)));
  const selectsNothing = (): boolean =>
    getSteps(head, "test").every(({ tests }) => tests !== "unknown") &&
    selectsAny(base, cwd) &&
    !selectsAny(head, cwd) &&
    !parseTestScript(head, cwd).every(selectsBuildOutput);
  const createFinding = (name: string, weakening: ScriptWeakening): Finding =>
    buildFinding("script-cannot-fail", {
      message: `a test script ${weakening === "no-tests" ? "no longer invokes a recognized test runner" : "now exits with code 0 when its tests fail"}`,
      path,
      detail: scripts.has(name)
        ? `"${name}": ${JSON.stringify(scripts.get(name)?.slice(0, 200))}`
        : `"${name}" was removed`,
      waivable: {},
      steps: [
        createStep("Make the script invoke the runner and propagate its exit code"),
        createStep("If the change is intentional", WAIVE_COMMAND),
      ],
    });

  const weakening =
    (scripts.has("test") || !hasMoved() ? findWeakening("test") : undefined) ??
    (selectsNothing() ? "no-tests" : undefined);
  if (weakening) return [createFinding("test", weakening)];
  return [...baseScripts.keys()]
    .filter(
      (name) =>
        filterTestSteps(getSteps(base, name)).length > 0 &&
        findWeakening(name) === "ignores-failure",
    )
    .map((name) => createFinding(name, "ignores-failure"));
}

const isFixture = (path: string): boolean =>
  isToolingPath(path) ||
  FIXTURE_DIRECTORY_PATTERN.test(path) ||
  classifyTestDirectory(path) === "test-only";

export const rule: Rule = {
  commands: ["verify --ci", "check"],
  async check(session) {
    const { base, head } = session;
    const findings = [];
    for (const { manifest, loadAnalyzer } of TOOLCHAINS.flatMap(
      ({ testScript }) => testScript ?? [],
    )) {
      const isManifest = (path: string): boolean =>
        getBasename(path) === manifest && head.has(path) && !isFixture(path);
      for (const path of listChangedPaths(base, head, isManifest))
        findings.push(...checkManifestScripts(session, await loadAnalyzer(), path));
    }
    return { findings };
  },
};
