// Queries on a branch's cycles that need only their receipts.

import type { TestId } from "../../runners/report.ts";
import { getTestKey } from "../../runners/results.ts";
import type { Session } from "../../session/session.ts";
import { deriveGoalId, parseReceiptPath } from "../../store/layout.ts";
import { type Cycle, getCurrentContract } from "../../store/receipts.ts";
import type { CycleSummary } from "../results.ts";
import { createCycleError } from "./findings.ts";

export const getActiveCycles = ({ cycles }: Session): Cycle[] =>
  cycles.filter((cycle) => !cycle.superseded);

export const getProvenTests = (cycle: Cycle): TestId[] =>
  cycle.green?.tests ?? getCurrentContract(cycle).failing;

/**
 * The last active cycle in which a test failed defines its expectation. Returns a predicate that
 * rejects the tests for which that is a cycle other than `cycle`.
 */
export function createOwnershipPredicate(
  session: Session,
  cycle: Cycle,
): (test: TestId) => boolean {
  const owners = new Map(
    getActiveCycles(session).flatMap((owner) =>
      getProvenTests(owner).map((test) => [getTestKey(test), owner]),
    ),
  );
  return (test) => (owners.get(getTestKey(test)) ?? cycle) === cycle;
}

export function getUnreplacedCycles({ cycles }: Session): Cycle[] {
  const lastRedTime = cycles.findLast((cycle) => !cycle.superseded)?.red.at ?? "";
  return cycles.filter(({ superseded }) => superseded && superseded.at > lastRedTime);
}

export function getActiveGoal({ local, repository, cycles }: Session): string {
  return (
    local.getActiveGoal(repository.branch) ?? cycles.at(-1)?.goal ?? deriveGoalId(repository.branch)
  );
}

export function getNextCycleId({ cycles, goals }: Session, goal: string): string {
  const goalReceipts = goals
    .listReceiptPaths()
    .flatMap((path) => parseReceiptPath(path) ?? [])
    .filter((receipt) => receipt.goal === goal);
  const usedIds = [...cycles.map(({ id }) => id), ...goalReceipts.map(({ label }) => label)].map(
    (id) => Number(id) || 0,
  );
  return String(Math.max(0, ...usedIds) + 1).padStart(3, "0");
}

/**
 * Returns the current time, or a time just after the newest receipt if the clock is behind, because
 * receipts are ordered by time.
 */
export function createReceiptTimestamp({ cycles }: Session): string {
  const times = cycles
    .flatMap((cycle) => [getCurrentContract(cycle), cycle.superseded ?? cycle.red])
    .map(({ at }) => Date.parse(at) + 1);
  return new Date(Math.max(Date.now(), ...times)).toISOString();
}

/** `name` is `latest`, `2`, `002` or `goal/002`. Throws `unknown-cycle` if no cycle matches. */
export function findCycle(session: Session, name: string): Cycle {
  const { cycles } = session;
  const matchesName = (cycle: Cycle): boolean =>
    Number(name) === Number(cycle.id) || name === `${cycle.goal}/${cycle.id}`;
  const cycle =
    name === "latest"
      ? (getActiveCycles(session).at(-1) ?? cycles.at(-1))
      : cycles.findLast(matchesName);
  if (!cycle)
    throw createCycleError("unknown-cycle", { id: name, known: cycles.map(({ id }) => id) });
  return cycle;
}

export function summarizeCycle(cycle: Cycle): CycleSummary {
  const { id, goal, green, superseded } = cycle;
  const { frozen, unloaded } = getCurrentContract(cycle);
  const revisions = cycle.revisions.map(({ reason }) => ({ reason, replayed: true }));
  return {
    id,
    goal,
    state: superseded ? "superseded" : green ? "green" : "red",
    command: cycle.command.argv,
    tests: getProvenTests(cycle),
    unloaded: green ? [] : unloaded.map(({ file }) => file),
    frozen: frozen.map(({ path }) => path),
    revisions: superseded
      ? [...revisions, { reason: superseded.reason, replayed: false }]
      : revisions,
  };
}
