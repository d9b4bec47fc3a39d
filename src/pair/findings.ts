// The findings that pair/ can report, by their stable codes.

import { RgrError } from "../verdict/error.ts";
import { createStep, defineFindings } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";

export const createPairFinding = defineFindings({
  "no-code": (cycle: string | undefined) => ({
    message: `timed out waiting for code that passes the tests${cycle ? `, so cycle ${cycle} is still open` : ""}`,
    steps: [createStep("Write the code or increase --green-timeout, then resume with", "rgr pair")],
  }),
  "edits-existing": (path: string) => ({
    message: "this draft may only add files, but the file already exists",
    path,
  }),
  "agent-stops": (halt: string, reason: string) => ({
    message: `the agent ${halt === "DECIDE" ? "asks" : "is blocked"}: ${reason}`,
    steps: [
      createStep(
        "Add the answer to the feature description, and restart with",
        'rgr pair "<feature>"',
      ),
    ],
  }),
  "edited-meanwhile": (path: string) => ({
    message: "the file was modified after the draft was requested",
    path,
  }),
  "folder-not-empty": (path: string) => ({
    message: "the tutorial requires a new or empty directory",
    path,
    cannotJudge: true,
    steps: [
      createStep("Pass another directory with --dir, or use a temporary directory", "rgr tutorial"),
    ],
  }),
});

/**
 * Converts an `RgrError`, such as an unreachable model or a missing runner, to a finding, so that
 * the session continues. Rethrows any other error.
 */
export function toFailedVerdict(error: unknown): Verdict {
  if (error instanceof RgrError) return { findings: [error.finding] };
  throw error;
}
