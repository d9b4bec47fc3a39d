// Judges by exit code each step of the project's test scripts that no adapter runs: at head and, if
// it fails there, on the base.

import { listChangedPaths, type Tree } from "../../git/tree.ts";
import { TEST_SCRIPTS } from "../../project/runner-loads.ts";
import type { TestCommand } from "../../runners/command.ts";
import { createStepInvocation, getStepId } from "../../runners/exit-code-runner.ts";
import type { TestFailure } from "../../runners/report.ts";
import { getTestKey } from "../../runners/results.ts";
import { formatBaseRef } from "../../session/base.ts";
import type { Session } from "../../session/session.ts";
import { getBasename } from "../../system/files.ts";
import { PROGRESS_MESSAGES } from "../../verdict/progress.ts";
import type { RunTests } from "../execution/run-tests.ts";
import { getUniqueFiles, type TestRun } from "../execution/test-run.ts";
import type { StatusRow, StatusSubject } from "./status-table.ts";
import { restoreEditedSteps, restoreRemovedSteps } from "./step-files.ts";
import { createStepFinding } from "./step-findings.ts";
import { type PlannedStep, planSteps } from "./step-plan.ts";

interface StepFailure {
  step: PlannedStep;
  failure: TestFailure;
  run: TestRun;
}

const isSameStep = (a: PlannedStep, b: PlannedStep): boolean =>
  getTestKey(getStepId(a)) === getTestKey(getStepId(b));
const needsRun = (step: PlannedStep): boolean => step.needsRun;

const getSubject = ({ manifest, text }: PlannedStep): StatusSubject => ({
  kind: "step",
  file: manifest,
  name: text,
});

/** Runs `steps` on `tree` up to the last of `targets`, and returns the failures of `targets`. */
async function runSteps(
  runTests: RunTests,
  tree: Tree,
  steps: PlannedStep[],
  targets: PlannedStep[],
  label: string,
): Promise<StepFailure[]> {
  if (targets.length === 0) return [];
  const lastIndex = steps.findLastIndex((step) => targets.includes(step));
  const invocation = createStepInvocation(
    steps.slice(0, lastIndex + 1).filter(({ skipReason }) => !skipReason),
  );
  const run = await runTests({ tests: tree, source: tree, invocation, label, repeat: label });
  return targets.flatMap((step) => {
    const failure = run.getResult(getStepId(step))?.failure;
    return failure ? [{ step, failure, run }] : [];
  });
}

/**
 * A failed step gets a second run, which includes the runner's steps: it may be flaky, or read a
 * report that the runner writes.
 */
async function findFailures(
  runTests: RunTests,
  tree: Tree,
  steps: PlannedStep[],
  targets: PlannedStep[],
  label: string,
): Promise<StepFailure[]> {
  const failures = await runSteps(runTests, tree, steps.filter(needsRun), targets, label);
  const isFinal = ({ failure }: StepFailure): boolean => failure.kind !== "exit";
  const retried = failures.filter((failure) => !isFinal(failure)).map(({ step }) => step);
  return [
    ...failures.filter(isFinal),
    ...(await runSteps(runTests, tree, steps, retried, `${label}-again`)),
  ];
}

/** Returns a row for each step that no adapter runs, in head's scripts or in the base's. */
export async function checkSteps(
  session: Session,
  runTests: RunTests,
  command: TestCommand | undefined,
  adapterRows: StatusRow[],
): Promise<StatusRow[]> {
  const { base, head } = session;
  const headSteps = await planSteps(session, head, command);
  const isManifest = (path: string): boolean =>
    TEST_SCRIPTS.some(({ manifest }) => getBasename(path) === manifest);
  const hasChangedScripts = listChangedPaths(base, head, isManifest).length > 0;
  const baseSteps = hasChangedScripts ? await planSteps(session, base, command) : headSteps;
  const findBaseStep = (step: PlannedStep): PlannedStep | undefined =>
    baseSteps.find((baseStep) => isSameStep(baseStep, step)) ??
    // The package may have moved.
    baseSteps.find(({ manifest, text }) => text === step.text && !head.has(manifest));
  const currentSteps = headSteps.filter(needsRun);
  const removedSteps = baseSteps.filter(
    (step) =>
      step.needsRun &&
      !step.hasAdapter &&
      head.has(step.manifest) &&
      !headSteps.some((headStep) => isSameStep(headStep, step) && !headStep.skipReason),
  );
  if (currentSteps.length + removedSteps.length > 0) session.progress(PROGRESS_MESSAGES.steps());
  const headFailures = await findFailures(runTests, head, headSteps, currentSteps, "steps");
  const edited = restoreEditedSteps(
    session,
    currentSteps.filter(
      (step) => findBaseStep(step) && !headFailures.some((failure) => failure.step === step),
    ),
    command,
    getUniqueFiles(adapterRows.flatMap(({ result }) => result ?? [])),
  );
  const restoredTree = removedSteps.length > 0 ? restoreRemovedSteps(session, removedSteps) : head;
  const failures = [
    ...headFailures,
    ...(await findFailures(runTests, edited.tree, headSteps, edited.steps, "edited-steps")),
    ...(await findFailures(runTests, restoredTree, baseSteps, removedSteps, "removed-steps")),
  ];
  const counterparts = failures.flatMap(({ step }) => findBaseStep(step) ?? []);
  const baseFailures = await runSteps(runTests, base, baseSteps, counterparts, "base-steps");

  const judgeStep = (step: PlannedStep): StatusRow => {
    const { failure, run } = failures.find((candidate) => candidate.step === step) ?? {};
    if (!failure || !run) return { ...getSubject(step), status: "passed" };
    const baseStep = findBaseStep(step);
    const baseFailure = baseFailures.find((candidate) => candidate.step === baseStep)?.failure;
    if (failure.kind !== "exit" && failure.kind === baseFailure?.kind)
      return { ...getSubject(step), status: "not-run", detail: failure.message };
    if (baseFailure) return { ...getSubject(step), status: "failed-on-base" };
    // A path names a file of the project, which no installation provides.
    if (!baseStep && failure.kind === "missing-package" && !/^\S*\//.test(step.text)) {
      const finding = createStepFinding("step-cannot-run", step, failure.message);
      return { ...getSubject(step), status: "not-run", finding };
    }
    const isOriginal = removedSteps.includes(step) || edited.steps.includes(step);
    const change = isOriginal ? "removed" : baseStep ? "kept" : "added";
    const finding = createStepFinding(
      "step-failed",
      step,
      change,
      formatBaseRef(session),
      failure.message,
      run.saveLog(),
    );
    return { ...getSubject(step), status: "failed", finding };
  };
  return [
    ...[...currentSteps, ...removedSteps].map(judgeStep),
    ...headSteps
      .filter(({ skipReason }) => skipReason)
      .map(
        (step): StatusRow => ({ ...getSubject(step), status: "not-run", detail: step.skipReason }),
      ),
  ];
}
