// Runs one task, from its first Red to the verdict. Only the gate decides that it is done.

import { parseObjectOrEmpty } from "../system/schema.ts";
import { findOpenCycle, finishCycle, runTesterTurn } from "./cycle.ts";
import {
  enforceQualityGates,
  type QualityGateOptions,
  runFinalVerification,
} from "./quality-gates.ts";
import { HALT_REASONS, RUN_PROGRESS, type TaskHalt, type TaskRecord } from "./results.ts";
import { testOtherInputs } from "./review-notes.ts";
import type { RunState } from "./run-store.ts";
import type { TurnRunner } from "./turns/turn-runner.ts";

/** Limits the cost of a tester that keeps adding tests. */
const MAX_CYCLES = 50;

export interface TaskOptions extends QualityGateOptions {
  cycles: number | undefined;
}

export type TaskOrigin = Pick<RunState, "start" | "unmeasured"> & { ownsOpenRed: boolean };

export type TaskMetrics = Pick<TaskRecord, "cycles" | "tests" | "mutationScore" | "items"> & {
  halt?: TaskHalt;
};

async function runCycles(
  turnRunner: TurnRunner,
  { cycles, attempts }: TaskOptions,
): Promise<TaskHalt | undefined> {
  let openCycle = await turnRunner.runContext.gate.readSession(findOpenCycle);
  for (let cycleCount = 0; cycleCount < (cycles ?? MAX_CYCLES); cycleCount++) {
    const cycle = openCycle ?? (await runTesterTurn(turnRunner, attempts));
    if (!cycle || "reason" in cycle) return cycle;
    openCycle = undefined;
    const halt = await finishCycle(turnRunner, cycle, attempts);
    if (halt) return halt;
  }
  if (cycles === undefined) return HALT_REASONS.createCycleLimit(MAX_CYCLES);
  turnRunner.runContext.gate.options.progress(RUN_PROGRESS.formatCycleLimit(cycles));
  return undefined;
}

/** If `ownsOpenRed` is true, a Red that was open at `start` counts for this task. */
export async function runTask(
  turnRunner: TurnRunner,
  { start, unmeasured, ownsOpenRed }: TaskOrigin,
  options: TaskOptions,
): Promise<TaskMetrics> {
  const findClosedCycles = (): Promise<{ id: string; tests: number; belongsToTask: boolean }[]> =>
    turnRunner.runContext.gate.readSession(({ cycles, checkout }) =>
      cycles.flatMap(({ id, goal, path, green }) => {
        const receiptAtStart = checkout.getCommitTree(start).readText(path);
        const belongsToTask = receiptAtStart === undefined || ownsOpenRed;
        return green && !parseObjectOrEmpty(receiptAtStart).green
          ? { id: `${goal}/${id}`, tests: green.tests.length, belongsToTask }
          : [];
      }),
    );
  const finishCycles = async (): Promise<TaskHalt | undefined> => {
    const { length } = (await findClosedCycles()).filter(({ belongsToTask }) => belongsToTask);
    if (length === 0) return HALT_REASONS.nothingProven;
    const maxCycles = (options.cycles ?? Infinity) - length;
    return testOtherInputs(turnRunner, unmeasured, { attempts: options.attempts, maxCycles });
  };
  const cycleHalt = (await runCycles(turnRunner, options)) ?? (await finishCycles());
  const { halt, score } = cycleHalt
    ? { halt: cycleHalt }
    : await enforceQualityGates(turnRunner, unmeasured, options);
  const closedCycles = await findClosedCycles();
  const taskCycles = closedCycles.filter(({ belongsToTask }) => belongsToTask);
  const tests = taskCycles.reduce((sum, cycle) => sum + cycle.tests, 0);
  return {
    cycles: taskCycles.length,
    tests,
    mutationScore: score,
    halt: halt ?? (await runFinalVerification(turnRunner, closedCycles[0]?.id)),
  };
}
