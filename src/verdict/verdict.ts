// The verdict that every command returns. It holds data only; `output/` renders it.

import type { Finding } from "./finding.ts";

export interface Verdict<Result = never> {
  /** Any finding fails the verdict. */
  findings: Finding[];
  /** Informational; notes do not affect the exit code. */
  notes?: Finding[];
  result?: Result;
}

/** Returns 0 without findings, 2 if every finding is "cannot judge", and 1 otherwise. */
export function getExitCode({ findings }: Verdict<object>): 0 | 1 | 2 {
  if (findings.length === 0) return 0;
  return findings.every((finding) => finding.cannotJudge) ? 2 : 1;
}

export function toVerdictJson(verdict: Verdict<object>): object {
  return {
    ok: verdict.findings.length === 0,
    findings: verdict.findings,
    notes: verdict.notes ?? [],
    ...verdict.result,
  };
}

export function parseVerdictJson<Result>({
  ok: _,
  findings,
  notes,
  ...result
}: Record<string, unknown>): Verdict<Result> {
  return { findings, notes, result: "command" in result ? result : undefined } as Verdict<Result>;
}

/** Concatenates the findings and the notes of `verdicts`, and drops their results. */
export const mergeVerdicts = (...verdicts: Partial<Verdict<unknown>>[]): Verdict => ({
  findings: verdicts.flatMap(({ findings = [] }) => findings),
  notes: verdicts.flatMap(({ notes = [] }) => notes),
});
