// The findings that strength/ can report, by their stable codes.

import type { ExitStatus } from "../system/process.ts";
import { formatExitStatus } from "../system/process.ts";
import type { Finding, TestLocation } from "../verdict/finding.ts";
import {
  createLogSteps,
  createStep,
  defineFindings,
  toFindingLocation,
  WAIVE_COMMAND,
} from "../verdict/finding.ts";
import { formatCount } from "../verdict/lines.ts";
import type { Gap } from "./gaps/results.ts";

const MAX_LISTED_PATHS = 10;

export type MutationReportProblem = keyof typeof REPORT_PROBLEMS;

const REPORT_PROBLEMS = {
  stale: "the mutation report was generated from a different version of this file",
  absent: "this file is missing from the mutation report",
  empty:
    "the mutation report has no mutants on the selected lines of this file, although they contain mutable code",
  pending: "the mutation report has untested mutants in this file",
};

export const REGENERATE_REPORT_STEP = createStep(
  "Regenerate the report, or omit --report so that rgr runs the tests",
);

export const formatBranchCount = (count: number): string =>
  `${count} branch${count === 1 ? "" : "es"}`;

/** Rounded down, so that a score below a threshold never reads as equal to it. */
export const formatPercent = (score: number): string => `${Math.floor(score * 10 + 1e-9) / 10}%`;

export const createStrengthFinding = defineFindings({
  "too-many-gaps": (
    { file, line, symbol, severity, lines, branches }: Gap,
    total: number,
    max: number,
  ) => ({
    message: `${formatCount(total, `${severity} coverage gap`)}; the limit is ${max}`,
    path: file,
    line,
    detail: `${symbol}: ${formatCount(lines.length, "line")} not covered, with ${formatBranchCount(branches)}`,
    waivable: {},
    steps: [
      createStep("Write tests that cover them. For a brief", "rgr gaps brief"),
      createStep("If no test can cover them and CI refuses the branch", WAIVE_COMMAND),
    ],
  }),
  "stale-report": (path: string) => ({
    message:
      "the coverage report is stale: it is older than this source file, or has lines past the file's end",
    path,
    cannotJudge: true,
    steps: [REGENERATE_REPORT_STEP],
  }),
  "unknown-symbol": (name: string) => ({
    message: "no function with this name exists in the measured files",
    detail: name,
    cannotJudge: true,
    steps: [createStep("Add --all to include unchanged files. To list the gaps", "rgr gaps")],
  }),
  "fails-in-coverage": (location: TestLocation, log: string) => ({
    message: "this test fails, so its coverage may be incomplete",
    ...toFindingLocation(location),
    ...createLogSteps(log),
  }),
  "not-measured": (metric: "gaps" | "mutation", paths: string[]) => ({
    message: `the ${metric} limit does not apply to ${formatCount(paths.length, "source file")} in a language that rgr cannot measure`,
    detail:
      paths.slice(0, MAX_LISTED_PATHS).join(", ") + (paths.length > MAX_LISTED_PATHS ? ", …" : ""),
  }),
  "no-pdf": (reason: "absent" | "failed") => ({
    message: `no PDF was generated: ${reason === "absent" ? "Chromium is not installed" : "Chromium failed to print the page"}`,
  }),
  "mutation-score": (score: number, minScore: number) => ({
    message: `the mutation score is ${formatPercent(score)}; the minimum is ${minScore}%`,
    steps: [
      createStep("Add assertions that kill the surviving mutants, then", "rgr mutate"),
      createStep(
        "If a mutant changes no behaviour, put a comment `rgr-equivalent: <why>` on its line",
      ),
    ],
  }),
  "mutation-baseline": (exitStatus: ExitStatus | undefined, log: string) => ({
    message: `baseline run without mutants: ${exitStatus ? formatExitStatus(exitStatus) : "no test passes"}`,
    ...createLogSteps(
      log,
      createStep("To check whether the tests run in a scratch copy", "rgr doctor"),
    ),
    cannotJudge: true,
  }),
  "mutants-invalid": (mutants: number) => ({
    message: `none of the ${formatCount(mutants, "mutant")} could be built and run, so there is no score`,
    steps: [createStep("If the build treats warnings as errors, relax that for tests")],
    waivable: {},
    cannotJudge: true,
  }),
  "mutation-report": (path: string, problem: MutationReportProblem) => ({
    message: REPORT_PROBLEMS[problem],
    path,
    steps: [REGENERATE_REPORT_STEP],
    cannotJudge: true,
  }),
  "reads-source": (test: TestLocation) => ({
    message:
      "this test fails if only a comment is added to the source, so its failures do not count as kills",
    ...toFindingLocation(test),
  }),
  "fails-unmutated": (test: TestLocation) => ({
    message: "this test fails on the unmutated source, so its failures do not count as kills",
    ...toFindingLocation(test),
  }),
});

/** Returns a note that the limit on `metric` did not apply to `files`, if there are any. */
export const reportUnmeasuredFiles = (metric: "gaps" | "mutation", files: string[]): Finding[] =>
  files.length > 0 ? [createStrengthFinding("not-measured", metric, files)] : [];
