// Determines which tests the branch proofs run, and with which runner invocation.

import { listPossiblyChangedPaths } from "../../git/tree.ts";
import { CODE_FILE_PATTERN, RUNNER_CONFIG_PATTERN } from "../../project/path-patterns.ts";
import { getRenamedBase } from "../../refactor/renames/index.ts";
import { isFileSelected, type TestCommand } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import { createSessionError } from "../../session/errors.ts";
import type { Session } from "../../session/session.ts";
import { resolveSuites } from "../../session/test-commands.ts";
import { isInDirectory } from "../../system/files.ts";
import { getUniqueFiles } from "../execution/test-run.ts";
import type { StatusRow } from "../regression/status-table.ts";

export interface ProvenCycle {
  invocation: RunnerInvocation;
  /** The tests for which this cycle recorded the latest Red. */
  tests: TestId[];
}

export interface TestBatch {
  invocation: RunnerInvocation;
  files: string[];
  /**
   * True if shared test support changed, so that all of the invocation's tests must run at head.
   */
  runsFullSuite: boolean;
}

export interface BranchPlan {
  /**
   * `changed` lists the changed test-side paths; `support` is the subset that are not root tests.
   */
  changed: string[];
  support: string[];
  /** The root tests that are changed or proven. */
  roots: string[];
  batches: TestBatch[];
  headInvocations: RunnerInvocation[];
  /** Head's invocations for the packages that the branch changed. */
  affectedInvocations: RunnerInvocation[];
  /** Each invocation that runs the base's tests, with its counterpart at head. */
  baseInvocations: { invocation: RunnerInvocation; headInvocation: RunnerInvocation }[];
  /** A row for each of `roots` that no invocation selects. */
  unselectedRows: StatusRow[];
}

/** Returns true if the branch changed a file in the invocation's package. */
export function isPackageChanged(session: Session, { cwd, runner }: RunnerInvocation): boolean {
  return listPossiblyChangedPaths(getRenamedBase(session).original, session.head).some(
    (path) => isInDirectory(cwd, path) && (cwd !== "" || runner.language.test(path)),
  );
}

/**
 * Returns the suite invocation that selects `file`, or the invocation of its cycle if no suite with
 * the same runner does.
 */
function selectFileInvocation(
  { codeIndex, head }: Session,
  file: string,
  invocations: RunnerInvocation[],
  cycles: ProvenCycle[],
): RunnerInvocation | undefined {
  const matchingInvocations = invocations
    .filter((invocation) => isFileSelected(invocation, file))
    .sort((a, b) => b.cwd.length - a.cwd.length);
  const importedSpecifiers =
    codeIndex
      .parseFile(head, file)
      ?.getImports()
      .map(({ specifier }) => specifier) ?? [];
  const suiteInvocation =
    matchingInvocations.find(({ runner }) =>
      runner.frameworks.some((name) => importedSpecifiers.includes(name)),
    ) ?? matchingInvocations[0];
  const cycleInvocation = cycles.findLast(({ tests }) =>
    tests.some((test) => test.file === file),
  )?.invocation;
  return cycleInvocation && cycleInvocation.runner.name !== suiteInvocation?.runner.name
    ? cycleInvocation
    : suiteInvocation;
}

export function planBranch(
  session: Session,
  command: TestCommand | undefined,
  cycles: ProvenCycle[],
): BranchPlan {
  const { base, head, classifier, codeIndex, repository } = session;
  const changed = classifier.findTestChanges(base, head);
  const provenFiles = getUniqueFiles(cycles.flatMap(({ tests }) => tests)).filter((file) =>
    head.has(file),
  );
  const roots = [
    ...new Set([...changed.filter((path) => classifier.isRootTest(head, path)), ...provenFiles]),
  ].sort();
  const support = changed.filter(
    (path) => !classifier.isRootTest(head, path) && !classifier.isRootTest(base, path),
  );
  // A new helper that the changed tests import cannot affect other tests.
  const importedHelpers = codeIndex.getImportClosure(head, roots, classifier.isTest);
  const sharedSupport = support.filter(
    (path) =>
      base.has(path) ||
      !CODE_FILE_PATTERN.test(path) ||
      RUNNER_CONFIG_PATTERN.test(path) ||
      !importedHelpers.has(path),
  );

  const invocations = resolveSuites(session, head, command).map(({ invocation }) => invocation);
  const supportOutsidePackages =
    invocations.length > 1
      ? sharedSupport.filter((path) => !invocations.some(({ cwd }) => isInDirectory(cwd, path)))
      : [];
  const dependentRoots = classifier.findDependentRootTests(head, supportOutsidePackages);
  const isSuiteAffected = (invocation: RunnerInvocation): boolean =>
    sharedSupport.some((path) => invocations.length === 1 || isInDirectory(invocation.cwd, path)) ||
    dependentRoots.some((root) => isFileSelected(invocation, root));
  const batches = new Map(
    invocations.map((invocation): [RunnerInvocation, TestBatch] => [
      invocation,
      { invocation, files: [], runsFullSuite: isSuiteAffected(invocation) },
    ]),
  );
  const unselectedRows: StatusRow[] = [];
  const detail = "the test command does not select it";
  for (const file of roots) {
    const invocation = selectFileInvocation(session, file, invocations, cycles);
    if (invocation)
      batches
        .getOrInsert(invocation, { invocation, files: [], runsFullSuite: false })
        .files.push(file);
    else unselectedRows.push({ kind: "file", file, status: "not-run", detail });
  }
  if (batches.size === 0 && roots.length > 0)
    throw createSessionError("no-runner", { directory: repository.cwd });

  // A rename is no change from the renamed base, but it can still break a test.
  const { renames } = getRenamedBase(session);
  const hasChanges =
    renames.length + changed.length + classifier.findSourceSideChanges(base, head).length > 0;
  const enablesDoctests = ({ runner, options }: RunnerInvocation): boolean =>
    runner.testSide.doctestOptionPattern?.test(String(options)) === true;
  const hasBaseTests = (): boolean =>
    classifier.listPossibleTestFiles(base).length > 0 || invocations.some(enablesDoctests);
  const baseSuites = hasChanges && hasBaseTests() ? resolveSuites(session, base, command) : [];
  const baseInvocations = baseSuites.map(({ invocation }) => {
    const counterparts = invocations.filter(
      ({ runner, cwd }) => runner.name === invocation.runner.name && cwd === invocation.cwd,
    );
    return {
      invocation,
      headInvocation:
        counterparts.find(({ targets }) => String(targets) === String(invocation.targets)) ??
        counterparts[0] ??
        invocation,
    };
  });
  return {
    unselectedRows,
    headInvocations: invocations,
    changed,
    support,
    roots,
    batches: [...batches.values()].filter(
      ({ files, runsFullSuite }) => runsFullSuite || files.length > 0,
    ),
    baseInvocations,
    affectedInvocations: invocations.filter(
      (invocation) => invocations.length === 1 || isPackageChanged(session, invocation),
    ),
  };
}
