// Lists the runner commands that enforce a coverage threshold with no test script around them.
import type { Tree } from "../../git/tree.ts";
import type { Suite } from "../../project/suites.ts";
import type { RunnableStep } from "../../runners/exit-code-runner.ts";
import { RUNNERS } from "../../runners/registry.ts";
import { quoteShellArguments } from "../../system/shell.ts";

export function listCoverageSteps(tree: Tree, getSuites: () => Suite[]): RunnableStep[] {
  const runners = RUNNERS.filter(({ coverageThreshold }) => coverageThreshold);
  if (!tree.listPaths().some((path) => runners.some(({ language }) => language.test(path))))
    return [];
  return getSuites().flatMap(({ command: { argv, cwd }, invocation }) => {
    const args = argv.slice(invocation.program.length);
    const manifest =
      !invocation.viaPackageManager &&
      invocation.runner.coverageThreshold?.findConfig(tree, cwd, args);
    if (!manifest) return [];
    return {
      manifest,
      text: quoteShellArguments(argv),
      cwd,
      env: {},
      assignments: [],
      prelude: [],
      isCompound: false,
      isStaticCheck: false,
      enforcesCoverage: true,
      runsOtherPackages: false,
      skipReason: undefined,
      direct: { invocation, args },
    };
  });
}
