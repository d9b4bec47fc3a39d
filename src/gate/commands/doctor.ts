// `rgr doctor`: checks each prerequisite of the gate and reports those that are not met.

import { createGitError } from "../../git/errors.ts";
import { formatInvocation } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import { checkStoreIgnored, type Session, type SessionOptions } from "../../session/session.ts";
import { requireHeadInvocations } from "../../session/test-commands.ts";
import { runInSession } from "../../session/with-session.ts";
import { getCurrentContract, isCycleOpen } from "../../store/receipts.ts";
import { toRgrError } from "../../verdict/common-errors.ts";
import type { Finding } from "../../verdict/finding.ts";
import { formatCount } from "../../verdict/lines.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { getActiveCycles } from "../cycles/cycles.ts";
import { loadRecordedTree, validateSnapshots } from "../cycles/tree-records.ts";
import { withScratchCopy } from "../execution/run-tests.ts";
import {
  createFileFailedFinding,
  createIncompleteRunFinding,
  createNotPassedFinding,
  getFailedTests,
  getPassedTests,
  getUniqueFiles,
  hasLocationPassed,
  isRunComplete,
} from "../execution/test-run.ts";
import { formatBaseSummary } from "../format-branch.ts";
import { COMPARE_WITH_CHECKOUT_STEP, createRegressionFinding } from "../regression/findings.ts";
import { hasExecutedTests } from "../regression/unloaded-files.ts";
import type { DoctorCheck, GateVerdict } from "../results.ts";

type CheckResult = Partial<Verdict> & { detail: string };

const CHECK_NAME_BY_ERROR_CODE: Record<string, DoctorCheck["name"]> = {
  "shallow-clone": "base",
  "unknown-base": "base",
  "damaged-store": "store",
  "newer-store": "store",
  "bad-policy": "store",
  "missing-commit": "store",
  "runner-missing": "runner",
};

function checkBase({ repository, baseChoice, trusted }: Session): CheckResult {
  if (repository.shallow && baseChoice.commit === repository.head)
    throw createGitError("shallow-clone");
  if (!trusted) throw createGitError("unknown-base", {});
  return { detail: formatBaseSummary(baseChoice) };
}

function checkStore(session: Session): CheckResult {
  const { cycles, waivers } = session;
  validateSnapshots(session);
  for (const cycle of getActiveCycles(session)) loadRecordedTree(session, cycle, cycle.red.tree);
  return {
    detail: `${formatCount(cycles.length, "cycle")} and ${formatCount(waivers.length, "waiver")} on this branch`,
    findings: checkStoreIgnored(session),
  };
}

/**
 * A failing test is a note, unless CI is set and it passes in the checkout. A file that does not
 * load is a finding, unless it waits for the code of an open Red.
 */
async function checkScratchCopy(
  session: Session,
  invocations: RunnerInvocation[],
): Promise<CheckResult> {
  const { head, cycles } = session;
  const redFiles = cycles
    .filter(isCycleOpen)
    .flatMap((cycle) => getUniqueFiles(getCurrentContract(cycle).unloaded));
  return withScratchCopy(session, async (runTests) => {
    const findings: Finding[] = [];
    const notes: Finding[] = [];
    let [passedCount, totalCount, failedFileCount] = [0, 0, 0];
    for (const invocation of invocations) {
      const spec = { tests: head, source: head, invocation, label: "doctor" };
      const run = await runTests(spec);
      if (!isRunComplete(run))
        return { detail: "", findings: [...findings, createIncompleteRunFinding(run)] };
      const failed = [...getFailedTests(run), ...run.fileFailures];
      passedCount += getPassedTests(run).length;
      totalCount += run.tests.length;
      const files = getUniqueFiles(failed);
      const checkoutRun = await runTests.inCheckout?.({ invocation, files });
      failedFileCount += getUniqueFiles(run.fileFailures).length;
      for (const item of failed) {
        if (checkoutRun && hasLocationPassed(checkoutRun, item))
          findings.push(createRegressionFinding("copy-differs", item, run.saveLog()));
        else if ("name" in item) notes.push(createNotPassedFinding(run, item));
        else if (redFiles.includes(item.file) || hasExecutedTests(run, item.file))
          notes.push(createFileFailedFinding(run, item));
        else findings.push(createRegressionFinding("tests-not-loaded", item, run.saveLog()));
      }
    }
    const fileDetail =
      failedFileCount > 0
        ? `, not counting ${formatCount(failedFileCount, "failing test file")}`
        : "";
    const detail = `${passedCount} of ${totalCount} tests pass in the scratch copy${fileDetail}`;
    if (!runTests.inCheckout)
      for (const note of notes) note.steps = [...(note.steps ?? []), COMPARE_WITH_CHECKOUT_STEP];
    return { detail, findings, notes };
  });
}

export async function runDoctor(
  options: Omit<SessionOptions, "repositoryState">,
  argv: string[] | undefined,
): Promise<GateVerdict> {
  const checks = new Map<DoctorCheck["name"], DoctorCheck>();
  const findings: Finding[] = [];
  const notes: Finding[] = [];
  const recordCheck = (
    name: DoctorCheck["name"],
    { detail, findings: problems = [], notes: checkNotes = [] }: CheckResult,
  ): void => {
    findings.push(...problems);
    notes.push(...checkNotes);
    checks.set(name, { name, ok: problems.length === 0, detail: problems[0]?.message ?? detail });
  };
  const runCheck = async (
    name: DoctorCheck["name"],
    check: () => CheckResult | Promise<CheckResult>,
  ): Promise<void> => {
    try {
      recordCheck(name, await check());
    } catch (error) {
      const { code, finding } = toRgrError(error);
      recordCheck(CHECK_NAME_BY_ERROR_CODE[code] ?? name, { detail: "", findings: [finding] });
    }
  };
  await runCheck("git", async () => {
    const repositoryState = await options.loadRepositoryState();
    const detail = repositoryState.repository.git.queryLine(["version"]) ?? "";
    recordCheck("git", { detail });
    await runInSession({ ...options, repositoryState }, {}, async (session) => {
      await runCheck("base", () => checkBase(session));
      await runCheck("store", () => checkStore(session));
      let invocations: RunnerInvocation[] = [];
      await runCheck("runner", () => {
        invocations = requireHeadInvocations(session, argv);
        return { detail: invocations.map(formatInvocation).join("; ") };
      });
      if (invocations.length > 0)
        await runCheck("scratch copy", () => checkScratchCopy(session, invocations));
      return { findings: [] };
    });
    return { detail };
  });
  return {
    findings: findings.map((finding) => ({ ...finding, cannotJudge: true })),
    notes,
    result: { command: "doctor", checks: [...checks.values()] },
  };
}
