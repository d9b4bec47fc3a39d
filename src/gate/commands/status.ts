// `rgr status`: reports the state of the cycles and the next command to run.

import type { Session } from "../../session/session.ts";
import { isCycleOpen } from "../../store/receipts.ts";
import { createStep, type NextStep } from "../../verdict/finding.ts";
import {
  getActiveCycles,
  getActiveGoal,
  getUnreplacedCycles,
  summarizeCycle,
} from "../cycles/cycles.ts";
import { type FrozenChange, findFrozenChanges, getFrozenReferenceTree } from "../cycles/frozen.ts";
import { hashSourceChanges, listRemainingChanges } from "../cycles/source-changes.ts";
import { listSourceChangedSinceCheckpoint } from "../cycles/source-checkpoint.ts";
import type { GateVerdict } from "../results.ts";

export const NEXT_STEPS = {
  start: createStep("Next, write a failing test, then", "rgr red"),
  testFirst: createStep(
    "Source changed without a Red. If behaviour changed, revert it and start with a failing test and rgr red. If not",
    "rgr refactor",
  ),
  red: createStep(
    "A test has changed. If it specifies new behaviour, record its failure",
    "rgr red",
  ),
  replace: createStep("A dropped cycle needs a new Red. Correct the test, then", "rgr red"),
  green: createStep("Next, change the source until the tests pass, then", "rgr green"),
  restore: (paths: string[]): NextStep =>
    createStep(`Frozen files changed (${paths.slice(0, 3).join(", ")}). Next`, "rgr restore"),
  merged: createStep(
    "A frozen file was merged with the base's version. Next",
    'rgr revise-test --reason "merged" --replay',
  ),
  refactor: createStep("Source changed since the last Green. Next", "rgr refactor"),
  verify: createStep(
    "Record the next test with rgr red or, if the work is done",
    "rgr verify --ci --replay",
  ),
};

function chooseNextStep(session: Session, changes: FrozenChange[]): NextStep {
  const { cycles, waivers, classifier, base, head } = session;
  const changedFrozenPaths = changes.map(({ path }) => path);
  if (changes.some(({ hasConflict }) => hasConflict)) return NEXT_STEPS.merged;
  if (cycles.some(isCycleOpen))
    return changedFrozenPaths.length > 0
      ? NEXT_STEPS.restore(changedFrozenPaths)
      : NEXT_STEPS.green;
  if (getUnreplacedCycles(session).length > 0) return NEXT_STEPS.replace;
  const hasNoReceipts = getActiveCycles(session).length + waivers.length === 0;
  // A test that changed beside the source may be a characterization test.
  if (hasNoReceipts && classifier.findSourceChanges(base, head).length > 0)
    return listRemainingChanges(session).length === 0 ||
      session.local.hasProvenRefactor(hashSourceChanges(session))
      ? NEXT_STEPS.verify
      : NEXT_STEPS.testFirst;
  if (
    classifier
      .findTestChanges(getFrozenReferenceTree(session) ?? base, head)
      .some((path) => classifier.isRootTest(head, path))
  )
    return NEXT_STEPS.red;
  if (changedFrozenPaths.length > 0) return NEXT_STEPS.restore(changedFrozenPaths);
  if (hasNoReceipts) return NEXT_STEPS.start;
  return listSourceChangedSinceCheckpoint(session).length > 0
    ? NEXT_STEPS.refactor
    : NEXT_STEPS.verify;
}

export function getStatus(session: Session): GateVerdict {
  const { forkPoint: _, ...base } = session.baseChoice;
  const changes = findFrozenChanges(session);
  return {
    findings: [],
    result: {
      command: "status",
      goal: getActiveGoal(session),
      base,
      cycles: session.cycles.map(summarizeCycle),
      changedFrozen: changes.map(({ path }) => path),
      next: chooseNextStep(session, changes),
    },
  };
}
