// The findings that intent/ can report, by their stable codes.

import type { ExitStatus } from "../system/process.ts";
import type { NextStep } from "../verdict/finding.ts";
import { defineFindings } from "../verdict/finding.ts";
import type { LockRowUsage } from "./results.ts";

/** The location of an entry in a boundary file. */
type EntryLocation = { path: string; line: number | undefined };

const REVERT_STEPS: NextStep[] = [
  { when: "Revert the change. If the work needs it, stop and ask for a new lock" },
];
export const RECOMPILE_STEP: NextStep = {
  when: "Ask the lock's approver to correct the boundary and run",
  command: "rgr intent compile <boundary>",
};

function formatProofExitStatus(exitStatus: ExitStatus): string {
  if (exitStatus.kind === "timed-out") return `timed out after ${exitStatus.seconds} s`;
  if (exitStatus.kind !== "exited")
    return exitStatus.kind === "killed"
      ? `was killed by ${exitStatus.signal}`
      : `could not start: ${exitStatus.cause}`;
  return exitStatus.code === 0
    ? "exited with code 0, but its tests did not all run and pass"
    : `exited with code ${exitStatus.code}`;
}

export const createIntentFinding = defineFindings({
  "out-of-scope": (path: string, operation: string, matchingRow: LockRowUsage | undefined) => ({
    message: "no row of the IntentLock authorizes this change",
    path,
    detail: matchingRow
      ? `${operation}; ${matchingRow.id} grants only ${matchingRow.ops.join(", ")}`
      : operation,
    steps: REVERT_STEPS,
  }),
  "denied-path": (path: string, operation: string, { id, forbidden }: LockRowUsage) => ({
    message: `row ${id} of the IntentLock denies this change${forbidden ? `: ${forbidden}` : ""}`,
    path,
    detail: operation,
    steps: REVERT_STEPS,
  }),
  "proof-failed": (
    { id, proves }: { id: string; proves: string[] },
    exitStatus: ExitStatus,
    lastLine: string | undefined,
    log: string,
  ) => ({
    message: `proof ${id} of the IntentLock ${formatProofExitStatus(exitStatus)}`,
    detail:
      [proves.length > 0 && `FAILED: ${proves.join(", ")}`, lastLine?.slice(0, 200)]
        .filter(Boolean)
        .join("   ") || undefined,
    steps: [
      { when: `Its output is in ${log}` },
      {
        when: "Complete the implementation. If the proof is wrong or the lock blocks the work, stop and ask",
      },
    ],
  }),
  "not-proven": (id: string, text: string) => ({
    message: "no proof in the IntentLock covers this requirement",
    detail: `NOT_PROVEN: ${id}  ${text}`.trimEnd(),
    steps: [RECOMPILE_STEP],
  }),
  "broad-row": (location: EntryLocation, id: string, glob: string) => ({
    message:
      "this row authorizes nearly any path; restrict it to the directories that the work needs",
    ...location,
    detail: `${id}  ${glob}`,
  }),
  "no-proof-yet": (location: EntryLocation, id: string) => ({
    message:
      "no proof covers this requirement, so no branch can pass the lock; add a P row that proves it",
    ...location,
    detail: id,
  }),
  "denies-nothing": (location: EntryLocation, id: string, glob: string) => ({
    message:
      "this deny row matches no file on the base; check its spelling, unless it is meant for new files",
    ...location,
    detail: `${id}  ${glob}`,
  }),
  "lock-inside": (path: string) => ({
    message: "the lock is inside the repository, so verify and check will reject it",
    path,
  }),
  "lock-elsewhere": (commit: string) => ({
    message: `the lock's base ${commit.slice(0, 12)} is not an ancestor of HEAD, so no diff is shown`,
  }),
  "lock-copy-unusable": (path: string) => ({
    message:
      "the local lock copy is corrupt or its base is not an ancestor of HEAD, so scope is not checked",
    path,
    steps: [
      {
        when: "Delete it, or replace it with",
        command: "rgr lock-intent --intent-lock <file> --expect-sha256 <hash>",
      },
    ],
  }),
});
