// Sends the review notes on a task's source to the tester, who tries other inputs.

import { TURN_INSTRUCTIONS } from "../agents/prompts.ts";
import { getActiveCycles, getProvenTests } from "../gate/cycles/cycles.ts";
import {
  listBranchReviewNotes,
  listChangedSourceFiles,
  readTestSamples,
} from "../gate/rules/gaming/branch-files.ts";
import { withRenamedBase } from "../refactor/renames/index.ts";
import type { Session } from "../session/session.ts";
import { createLazy } from "../syntax/memoize.ts";
import type { Finding } from "../verdict/finding.ts";
import { createNewTestValidator, finishCycle, getHaltReason, getRedCycle } from "./cycle.ts";
import { COMMIT_SUBJECTS, type TaskHalt } from "./results.ts";
import type { TurnRunner } from "./turns/turn-runner.ts";

/** An honest lookup table keeps its note however many tests it gets. */
const MAX_ROUNDS = 3;

function findReviewNotes(session: Session): Finding[] {
  const tests = getActiveCycles(session).flatMap(getProvenTests);
  const getSamples = createLazy(() => readTestSamples(session, tests));
  return listBranchReviewNotes(
    withRenamedBase(session),
    listChangedSourceFiles(session),
    getSamples,
  );
}

/** Ends when no note is left on the changes since `startCommit`, or a new test passes at once. */
export async function testOtherInputs(
  turnRunner: TurnRunner,
  startCommit: string,
  { attempts, maxCycles }: { attempts: number; maxCycles: number },
): Promise<TaskHalt | undefined> {
  const { gate } = turnRunner.runContext;
  for (let roundCount = 0; roundCount < Math.min(MAX_ROUNDS, maxCycles); roundCount++) {
    const notes = await gate.withBase(startCommit).readSession(findReviewNotes);
    if (notes.length === 0) break;
    const outcome = await turnRunner.runTurn({
      role: "tester",
      purpose: "other-inputs",
      permission: "new-tests",
      instruction: TURN_INSTRUCTIONS.testOtherInputs(notes),
      commitSubject: COMMIT_SUBJECTS.testOtherInputs,
      maxAttempts: attempts,
      validate: createNewTestValidator(gate, COMMIT_SUBJECTS.testOtherInputs),
    });
    const cycle = outcome.kind === "accepted" ? getRedCycle(outcome.verdict) : undefined;
    if (!cycle) return getHaltReason("tester", outcome);
    const halt = await finishCycle(turnRunner, cycle, attempts);
    if (halt) return halt;
  }
  return undefined;
}
