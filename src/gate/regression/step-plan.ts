// Lists the steps of the project's test scripts, and marks those whose tests an adapter runs.

import type { Tree } from "../../git/tree.ts";
import {
  classifyTestDirectory,
  FIXTURE_DIRECTORY_PATTERN,
  isToolingPath,
} from "../../project/path-patterns.ts";
import { TEST_SCRIPTS } from "../../project/runner-loads.ts";
import { getInvocationKey } from "../../project/suites.ts";
import { type TestCommand, tryParseStep } from "../../runners/command.ts";
import type { CommandStep } from "../../runners/toolchain.ts";
import type { Session } from "../../session/session.ts";
import { resolveSuites } from "../../session/test-commands.ts";
import { createLazy } from "../../syntax/memoize.ts";
import { getBasename, getDirname, isInDirectory } from "../../system/files.ts";
import { listCoverageSteps } from "./coverage-steps.ts";

export interface PlannedStep extends CommandStep {
  /** True if an adapter runs the step's tests. */
  hasAdapter: boolean;
  /** True if the step must be run, because no adapter's results imply its exit code. */
  needsRun: boolean;
}

/** Without a `command`, these are the steps of the test script of every package in `tree`. */
async function listSteps(
  { policy }: Session,
  tree: Tree,
  command: TestCommand | undefined,
): Promise<CommandStep[]> {
  const steps: CommandStep[] = [];
  for (const { manifest, argv, loadStepLister } of TEST_SCRIPTS) {
    const manifests = tree.listPaths().filter((path) => getBasename(path) === manifest);
    if (manifests.length === 0) continue;
    const { listCommandSteps } = await loadStepLister();
    const commands = command ? [command] : policy.commands;
    const rootSteps = commands.flatMap((entry) => listCommandSteps(tree, entry));
    steps.push(...rootSteps);
    const hasWorkspaceStep = (): boolean => steps.some((step) => step.runsOtherPackages);
    if (commands.length > 0 && !hasWorkspaceStep()) continue;
    // Outer packages come first, because they may build what the inner ones need.
    for (const path of manifests.sort((a, b) => a.split("/").length - b.split("/").length)) {
      const isAuxiliary = isToolingPath(path) || classifyTestDirectory(path) !== undefined;
      const isSample = FIXTURE_DIRECTORY_PATTERN.test(path) || (isAuxiliary && !hasWorkspaceStep());
      if (!isSample && !steps.some((step) => step.manifest === path))
        steps.push(...listCommandSteps(tree, { argv, cwd: getDirname(path) }));
    }
  }
  return steps.filter(({ runsOtherPackages }) => !runsOtherPackages);
}

export async function planSteps(
  session: Session,
  tree: Tree,
  command: TestCommand | undefined,
): Promise<PlannedStep[]> {
  const { policy, customRunners } = session;
  const getSuites = createLazy(() => resolveSuites(session, tree, command));
  const getSuiteKeys = createLazy(() =>
    getSuites().map(({ invocation }) => getInvocationKey(invocation)),
  );
  const isRunByAdapter = (step: CommandStep): boolean => {
    const invocations = tryParseStep(step, tree, customRunners) ?? [];
    return (
      invocations.length > 0 &&
      !step.isCompound &&
      // The arguments of `command` may have replaced the script's targets.
      (command !== undefined ||
        invocations.every((invocation) => getSuiteKeys().includes(getInvocationKey(invocation))))
    );
  };
  // Without `setup`, an adapter runs the tests on the checkout's build output, which may be stale.
  const builtDirectories: string[] = [];
  const scriptSteps = (await listSteps(session, tree, command)).map((step) => {
    const hasAdapter = isRunByAdapter(step);
    const followsBuild = builtDirectories.some((directory) => isInDirectory(directory, step.cwd));
    const isBuild = !hasAdapter && !step.isStaticCheck && !step.skipReason && !policy.setup;
    if (isBuild) builtDirectories.push(getDirname(step.manifest));
    const differsFromAdapter = followsBuild || step.enforcesCoverage || step.prelude.length > 0;
    return {
      ...step,
      hasAdapter,
      needsRun: !step.skipReason && (!hasAdapter || differsFromAdapter),
    };
  });
  const coverageSteps = listCoverageSteps(tree, getSuites);
  return [
    ...scriptSteps,
    ...coverageSteps.map((step) => ({ ...step, hasAdapter: true, needsRun: true })),
  ];
}
