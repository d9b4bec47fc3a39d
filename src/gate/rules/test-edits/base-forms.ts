// Runs the base's versions of tests on head's source, reusing the Regression proof's run if any.

import { isFileSelected } from "../../../runners/command.ts";
import type { RunnerInvocation } from "../../../runners/contract.ts";
import type { Session } from "../../../session/session.ts";
import type { TestRunSpec } from "../../execution/run-tests.ts";
import { getUniqueFiles, type TestRun } from "../../execution/test-run.ts";
import { planBranch } from "../../proofs/branch-plan.ts";
import { overlayExpectedData } from "../../regression/expected-data.ts";
import { runSkippingCompileErrors } from "../../regression/load-errors.ts";
import { hasUnwaivableFinding } from "../../regression/status-table.ts";
import type { ExperimentContext } from "../rule.ts";
import { findWeakenings } from "./compare-tests.ts";

/** The base's tests of one suite, run on head's source. */
export interface BaseForms {
  spec: TestRunSpec;
  run: TestRun;
  headInvocation: RunnerInvocation;
}

/** Runs nothing new unless the branch edits a base test or the files that support it. */
export async function runBaseForms(
  session: Session,
  { runTests, testCommand, command, rows, plan }: ExperimentContext,
): Promise<BaseForms[]> {
  const { base, head } = session;
  // The table is then incomplete, and the branch is refused anyway.
  if (hasUnwaivableFinding(rows)) return [];
  const hasRegressionProof = rows.some(
    ({ isKept, baseOutcome, headOutcome, kind }) =>
      isKept ||
      (baseOutcome === "failed" &&
        headOutcome !== "failed" &&
        (kind === "test" || command === "check")),
  );
  const { baseInvocations, batches } = plan ?? planBranch(session, testCommand, []);
  const editedFiles = getUniqueFiles(findWeakenings(session));
  const forms: BaseForms[] = [];
  for (const { invocation, headInvocation } of baseInvocations) {
    const isRunnable = !rows.some(
      ({ kind, status, file }) =>
        kind === "package" && status === "not-run" && file === (invocation.cwd || "."),
    );
    const hasChangedSupport =
      command !== "green" &&
      batches.some((batch) => batch.invocation === headInvocation && batch.runsFullSuite);
    const files =
      hasRegressionProof || hasChangedSupport
        ? undefined
        : editedFiles.filter((file) => isFileSelected(invocation, file));
    if (!isRunnable || files?.length === 0) continue;
    const source = overlayExpectedData(session, base, head);
    const spec = { tests: base, source, invocation, files, label: "kept" };
    forms.push({ ...(await runSkippingCompileErrors(session, runTests, spec)), headInvocation });
  }
  return forms;
}
