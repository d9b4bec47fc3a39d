// What passed is decided on the base as it was committed. This finds the tests that pass there and
// not on the renamed base, which would otherwise be excused as failing on both sides.

import { applyDirectoryMoves, findDirectoryMoves } from "../../refactor/renames/find-file-moves.ts";
import { getRenamedBase } from "../../refactor/renames/index.ts";
import type { RenamedBase } from "../../refactor/renames/types.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestResult } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { isInDirectory, joinPath } from "../../system/files.ts";
import { followMove } from "../cycles/renamed-trees.ts";
import type { RunTests, TestRunSpec } from "../execution/run-tests.ts";
import {
  createTestMatcher,
  findBlockingFailure,
  getPassedTests,
  hasTestPassed,
  type TestRun,
} from "../execution/test-run.ts";
import { createBaseSpec } from "./base-spec.ts";
import { overlayExpectedData } from "./expected-data.ts";
import { reportRegressions } from "./head-versions.ts";
import { createRow, type StatusRow } from "./status-table.ts";
import type { BaseTestsOptions } from "./suspects.ts";

function createOriginalSpec(
  { original, originalPaths }: RenamedBase,
  invocation: RunnerInvocation,
): TestRunSpec {
  const directories = findDirectoryMoves(new Map(originalPaths));
  const existingPaths = original.listPaths();
  const getOriginalPath = (path: string): string =>
    existingPaths.some((existing) => isInDirectory(path, existing))
      ? path
      : (originalPaths.get(path) ?? applyDirectoryMoves(directories, path));
  const cwd = getOriginalPath(invocation.cwd);
  const targets = invocation.targets.map((target) => {
    const path = joinPath(invocation.cwd, target);
    return getOriginalPath(path) === path
      ? target
      : joinPath(getOriginalPath(path).slice(cwd.length));
  });
  return {
    tests: original,
    source: original,
    invocation: { ...invocation, cwd, targets },
    label: "original-base",
  };
}

/**
 * Returns those of `tests`, from the original base, that do not pass in `run`. A rename may change
 * a test's name, so a name that `run` lacks is matched with a new name in the same file.
 */
function findLostTests(renamed: RenamedBase, tests: TestResult[], run: TestRun): TestResult[] {
  const isKnown = createTestMatcher(tests.map((test) => followMove(renamed, test)));
  const newNames = Map.groupBy(
    getPassedTests(run).filter((test) => !test.isDoctest && !isKnown(test)),
    ({ file }) => file,
  );
  return tests.filter((test) => {
    const moved = followMove(renamed, test);
    const result = run.getResult(moved) ?? newNames.get(moved.file)?.shift();
    return (
      test.outcome === "passed" &&
      !test.isDoctest &&
      !["passed", "flaky"].includes(result?.outcome ?? "")
    );
  });
}

/**
 * Returns the messages of the failures that only applying the renames causes. A test that fails
 * like that on the renamed base proves nothing.
 */
export async function findRenameFailures(
  session: Session,
  runTests: RunTests,
  invocation: RunnerInvocation,
): Promise<Set<string>> {
  const renamed = getRenamedBase(session);
  const listMessages = (run: TestRun): Set<string> =>
    new Set([...run.tests, ...run.fileFailures].flatMap(({ failure }) => failure?.message ?? []));
  if (renamed.renames.length === 0) return new Set();
  const messages = listMessages(await runTests(createBaseSpec(session, invocation)));
  return messages.size === 0
    ? messages
    : messages.difference(listMessages(await runTests(createOriginalSpec(renamed, invocation))));
}

/**
 * Returns a row for each test that passes on the original base, and neither renamed nor at head.
 */
export async function getLostTestStatuses(
  session: Session,
  runTests: RunTests,
  { invocation, headInvocation }: Pick<BaseTestsOptions, "invocation" | "headInvocation">,
): Promise<StatusRow[]> {
  const { base, head } = session;
  const renamed = getRenamedBase(session);
  if (renamed.renames.length === 0) return [];
  const originalSpec = createOriginalSpec(renamed, invocation);
  const { tests } = await runTests(originalSpec);
  const keptRun = await runTests({
    tests: base,
    source: overlayExpectedData(session, base, head),
    invocation,
    label: "kept",
  });
  const notKept = new Set(findLostTests(renamed, tests, keptRun));
  if (notKept.size === 0) return [];
  // The other tests that are not kept pass on the renamed base, and have their rows already.
  const lost = findLostTests(
    renamed,
    tests,
    await runTests(createBaseSpec(session, invocation)),
  ).filter((test) => notKept.has(test));
  if (lost.length === 0) return [];
  // A moved test may have needed an edit, such as the path of a fixture. Its original then decides.
  const unmovedRun = await runTests({ ...originalSpec, source: head, label: "original-kept" });
  // It must still not fail at head, where its failure on the renamed base would excuse it.
  const headRun = await runTests({
    tests: head,
    source: head,
    invocation: headInvocation,
    label: "head",
  });
  const failsAtHead = (test: TestResult): boolean =>
    headRun.getResult(test)?.outcome === "failed" ||
    findBlockingFailure(headRun, test) !== undefined;
  const { kept = [], broken = [] } = Object.groupBy(lost, (test) =>
    hasTestPassed(unmovedRun, test) && !failsAtHead(followMove(renamed, test)) ? "kept" : "broken",
  );
  const regressions = broken.map((test) => followMove(renamed, test));
  const isUnchanged = ({ file }: TestResult): boolean =>
    base.readText(file) === head.readText(file);
  return [
    ...kept
      .map((test) => followMove(renamed, test))
      .map((test) =>
        createRow(test, {
          status: "passed",
          isKept: true,
          change: isUnchanged(test) ? "disabled" : "edited",
        }),
      ),
    ...reportRegressions(session, regressions, keptRun, headRun),
  ];
}
