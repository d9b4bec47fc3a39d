// The findings that loop/ can report, by their stable codes.

import { formatReviseCommand } from "../gate/suggested-commands.ts";
import { formatLineRanges } from "../strength/gaps/format.ts";
import { createStep, defineFindings } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";
import type { TaskRecord } from "./results.ts";
import type { FailedCheck } from "./static-checks.ts";

export const createLoopFinding = defineFindings({
  "check-failed": ({ name, commandLine, output }: FailedCheck) => ({
    message: `the ${name} fails: ${commandLine}`,
    detail: output.trim().slice(0, 2000),
  }),
  "still-uncovered": (path: string, lines: number[]) => ({
    message: "these lines are still not covered",
    path,
    detail: formatLineRanges(lines),
  }),
  "kills-nothing": () => ({
    message: "the new tests kill none of the surviving mutants of these lines",
  }),
  "task-open": ({ title, state, reason, claimedBy }: TaskRecord) => ({
    message: `${state}: ${claimedBy ? `the ${claimedBy} says: ` : ""}${reason}`,
    detail: title.slice(0, 100),
    steps: [
      createStep(
        `The prompts and replies are in .rgr/evidence/. ${state === "DECIDE" ? "Add the answer to the task" : "Resolve the blocker"}, then run it again`,
      ),
      createStep("If the test is wrong, correct it after", formatReviseCommand()),
    ],
  }),
  "not-confirmed": () => ({
    message: "the plan was not approved, so nothing was changed",
    cannotJudge: true,
    steps: [createStep("To skip the confirmation, add", "--yes")],
  }),
  "fails-at-start": ({ name, commandLine, output }: FailedCheck) => ({
    message: `the ${name} already fails, so no task could pass it: ${commandLine}`,
    detail: output.trim().split("\n")[0]?.slice(0, 200),
    cannotJudge: true,
    steps: [
      createStep("Fix it with", "rgr run --focus lint"),
      createStep(`Or disable it with "${name}": "" in .rgr/config.json`),
    ],
  }),
  "no-checks": () => ({
    message: "no lint or type check was found for this project",
    cannotJudge: true,
    steps: [createStep('Set "lint" or "typecheck" to a command in .rgr/config.json')],
  }),
});

export const reportFailedChecks = (checks: FailedCheck[]): Verdict => ({
  findings: checks.map((check) => createLoopFinding("check-failed", check)),
});
