// Runs head's tests in a scratch copy with each runner's coverage enabled, and reads the reports.

import fs from "node:fs";
import type { Git } from "../../git/git.ts";
import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import type { Runner, RunnerInvocation } from "../../runners/contract.ts";
import type { FileCoverage } from "../../runners/line-coverage.ts";
import { mergeFileCoverage } from "../../runners/line-coverage.ts";
import { TOOLCHAINS } from "../../runners/registry.ts";
import type { ChildProcessCoverage } from "../../runners/toolchain.ts";
import type { ExecutionResult } from "../../sandbox/execute.ts";
import { createScratchCopy } from "../../session/scratch-copy.ts";
import type { Session } from "../../session/session.ts";
import { createTempDirectory, removeTree } from "../../system/cleanup.ts";
import { listFilesRecursively } from "../../system/files.ts";
import { runInScratchCopy } from "../scratch-run.ts";
import { readSourceText, readWorkingTreeText } from "../source.ts";
import { type SplitSource, splitOneLineFunctions } from "./one-line-functions.ts";
import { type CoverageReportFile, readCoverageReports } from "./read.ts";

/**
 * Returns head with the keyword of each coverage-ignore directive reversed, which disables the
 * directive and preserves all offsets.
 */
function disableIgnoreDirectives(session: Session, isSelected: (path: string) => boolean): Tree {
  const { head } = session;
  const reverseKeyword = (_: string, prefix: string, keyword: string): string =>
    prefix + [...keyword].reverse().join("");
  const changes = head.listPaths().flatMap((file) => {
    const pattern = getLanguage(file)?.coverageIgnorePattern;
    if (!pattern || !isSelected(file) || readWorkingTreeText(session, file).search(pattern) < 0)
      return [];
    const { text, withText } = readSourceText(head, file);
    return [[file, withText(text.replace(pattern, reverseKeyword))] as const];
  });
  return changes.length > 0 ? head.withChanges(changes) : head;
}

/** Returns the measured form of each file that a runner without call counts would misreport. */
function splitSources(
  tree: Tree,
  invocations: RunnerInvocation[],
  isSelected: (path: string) => boolean,
): { tree: Tree; splits: Map<string, SplitSource> } {
  const runners = invocations
    .map(({ runner }) => runner)
    .filter((runner) => runner.lacksCallCounts);
  const splits = new Map<string, SplitSource>();
  const changes = (runners.length > 0 ? tree.listPaths() : []).flatMap((file) => {
    if (!isSelected(file) || !runners.some(({ language }) => language.test(file))) return [];
    const source = readSourceText(tree, file);
    const split = splitOneLineFunctions(source);
    if (!split) return [];
    splits.set(file, split);
    return [[file, source.withText(split.text)] as const];
  });
  return { tree: changes.length > 0 ? tree.withChanges(changes) : tree, splits };
}

/** Returns the tools that measure the processes that the project's code may spawn. */
async function selectChildCoverage(git: Git): Promise<ChildProcessCoverage[]> {
  const selected = [];
  for (const { loadChildCoverage } of TOOLCHAINS) {
    const tool = await loadChildCoverage?.();
    if (tool && (await git.hasGrepMatch(tool.spawnPattern, tool.pathspecs))) selected.push(tool);
  }
  return selected;
}

/**
 * If the runner sets one of the variables of `tool`, its value wins and it measures those
 * processes itself.
 */
function withChildCoverage(
  invocation: RunnerInvocation,
  tool: ChildProcessCoverage,
  directory: string,
): RunnerInvocation {
  const { runner } = invocation;
  const run: Runner["run"] = (job) => {
    if (!job.coverageDirectory) return runner.run(job);
    // A retry replaces the coverage of the first run.
    removeTree(directory);
    fs.mkdirSync(directory);
    const env = tool.prepareRun(directory, job.root, job.env);
    return runner.run({
      ...job,
      exec: (argv, options) => job.exec(argv, { ...options, env: { ...env, ...options?.env } }),
    });
  };
  return { ...invocation, runner: { ...runner, run } };
}

/** The caller must check `runs`: a failed or incomplete run may have partial coverage. */
export async function measureCoverage(
  session: Session,
  invocations: RunnerInvocation[],
  isSelected: (path: string) => boolean,
): Promise<{ coverage: Map<string, FileCoverage>; runs: ExecutionResult[] }> {
  // The file scan overlaps with git writing the scratch copy.
  const [scratch, childTools, { tree, splits }] = await Promise.all([
    createScratchCopy(session),
    selectChildCoverage(session.repository.git),
    Promise.try(() =>
      splitSources(disableIgnoreDirectives(session, isSelected), invocations, isSelected),
    ),
  ]);
  const { root } = scratch;
  const reports: CoverageReportFile[] = [];
  const childOutputs: { tool: ChildProcessCoverage; directory: string }[] = [];
  const runs: ExecutionResult[] = [];
  try {
    for (let invocation of invocations) {
      for (const tool of childTools) {
        const directory = createTempDirectory("children");
        childOutputs.push({ tool, directory });
        invocation = withChildCoverage(invocation, tool, directory);
      }
      const coverageDirectory = createTempDirectory("coverage");
      const run = await runInScratchCopy(session, scratch, {
        tree,
        invocation,
        coverageDirectory,
        retryWithGitHistory: true,
      });
      runs.push(run);
      // An incomplete run may have left a truncated report.
      if (run.report)
        for (const file of listFilesRecursively(coverageDirectory))
          reports.push({ file, baseDirectory: invocation.cwd, mayBeEmpty: true });
    }
    const coverage = await readCoverageReports(reports, tree, [root], isSelected);
    for (const { tool, directory } of childOutputs)
      for (const file of tool.writeReports(directory, root, tree, isSelected)) {
        const report = { file, baseDirectory: "", mayBeEmpty: true };
        for (const [path, added] of await readCoverageReports([report], tree, [root], isSelected)) {
          const existing = coverage.get(path);
          coverage.set(path, existing ? mergeFileCoverage(existing, added) : added);
        }
      }
    for (const [file, fileCoverage] of coverage)
      coverage.set(file, splits.get(file)?.restoreLines(fileCoverage) ?? fileCoverage);
    return { coverage, runs };
  } finally {
    for (const { file } of reports) removeTree(file);
    for (const { directory } of childOutputs) removeTree(directory);
    scratch.remove();
  }
}
