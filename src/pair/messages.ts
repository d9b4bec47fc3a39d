// The status labels and log messages of `rgr pair`.

import type { Finding } from "../verdict/finding.ts";
import { formatFindingSummary } from "../verdict/format-findings.ts";
import { createLine, formatCount, formatSuccess } from "../verdict/lines.ts";
import type { PairPhase } from "./state.ts";

export const PHASE_NAMES: Record<PairPhase | "done", string> = {
  scaffold: "Scaffold",
  red: "Red",
  green: "Green",
  attack: "Attack",
  refactor: "Refactor",
  done: "Done",
};

export const BUSY_LABELS = {
  scaffold: "Drafting types and stubs",
  contract: "Drafting the tests",
  attack: "Looking for an edge case",
  suggestions: "Reviewing your code",
  candidate: "Drafting a refactoring",
  validation: "Validating the draft in a scratch copy",
  red: "Recording the Red",
  tests: "Running the tests",
  suite: "Running the full suite",
  mutants: "Running mutation tests on your code",
  replay: "Replaying the receipts in a fresh clone",
  quitting: "Quitting",
};

const formatFirstFinding = ([first]: Finding[]): string =>
  first ? formatFindingSummary(first) : "";

export const PAIR_LOG = {
  formatFeature: (feature: string) => createLine(`Feature: ${feature}`, "bold"),
  formatResumed: (feature: string) => createLine(`Resuming: ${feature}`, "bold"),
  formatQueued: (feature: string) =>
    createLine(
      `A Red is still open. Finish or skip it, and "${feature}" starts next, unless you quit first`,
      "yellow",
    ),
  formatExternalCycle: (cycle: string) =>
    createLine(
      `Cycle ${cycle} was not opened by rgr pair, so it cannot be withdrawn here. To drop it: rgr revise-test`,
      "yellow",
    ),
  formatDraftRefused: (findings: Finding[]) =>
    createLine(`The draft was refused: ${formatFirstFinding(findings)}`, "yellow"),
  formatFileExists: (path: string) =>
    createLine(`${path} already exists and was not changed`, "yellow"),
  noScaffold: createLine("No new module is needed"),
  formatFilesWritten: (paths: string[]) => createLine(`Wrote ${paths.join(", ")}`),
  formatBackup: (path: string, backupPath: string) =>
    createLine(`The previous content of ${path} is kept in ${backupPath}`),
  formatReverted: (paths: string[]) => createLine(`Reverted ${paths.join(", ")}`),
  formatRedRecorded: (cycle: string, frozenCount: number) =>
    createLine(`Red recorded (cycle ${cycle}), ${formatCount(frozenCount, "file")} frozen`, "red"),
  formatRunFailed: (runCount: number, findings: Finding[]) => {
    const tests = findings.filter(({ code }) => code === "test-not-passed").length;
    return createLine(
      `Run ${runCount}: ${tests === findings.length ? `${formatCount(tests, "test")} failing` : formatFirstFinding(findings)}`,
    );
  },
  formatFrozenFileChange: (findings: Finding[]) =>
    createLine(`Green refused: ${findings[0]?.message}`, "red"),
  restored: createLine("Restored the frozen files. Your edit is kept in .rgr/evidence/"),
  formatGreenRecorded: (cycle: string, tests: number) =>
    formatSuccess(`Green recorded (cycle ${cycle}): ${formatCount(tests, "test")}`),
  formatSuitePassed: (tests: number) =>
    formatSuccess(`The full suite passes: ${formatCount(tests, "test")}`),
  formatWithdrawn: (cycle: string) => createLine(`Cycle ${cycle} is withdrawn`, "yellow"),
  formatUnfinished: (feature: string, findings: Finding[]) =>
    createLine(`"${feature}" is unfinished: ${formatFirstFinding(findings)}`, "yellow"),
  formatSkipped: (phase: PairPhase) => createLine(`Skipped ${PHASE_NAMES[phase]}`, "yellow"),
  formatSurvivors: (survivorCount: number, mutantCount: number) =>
    createLine(`${survivorCount} of ${formatCount(mutantCount, "mutant")} survived`),
  formatNoMutants: (findings: Finding[]) =>
    createLine(`Mutation testing did not run: ${formatFirstFinding(findings)}`, "yellow"),
  formatEdgeCasePassed: (round: number, paths: string[]) =>
    formatSuccess(`Round ${round}: your code passes. Kept ${paths.join(", ")}`),
  formatNoEdgeCase: (round: number) => createLine(`Round ${round}: no edge case was found`),
  rejected: createLine("Rejected the draft"),
  noRefactoring: createLine("The agent proposed no refactoring"),
  formatConcurrentEdit: (paths: string[]) =>
    createLine(
      `${paths.join(", ")} changed after the draft was requested, so nothing was written`,
      "yellow",
    ),
  formatHintLocked: (level: number) =>
    createLine(
      `${level === 1 ? "The approach" : "Pseudocode"} is available after ${level === 1 ? "one failed run" : "two failed runs"}`,
    ),
  noMoreHints: createLine("There is no further hint for this test"),
  hintsUnavailable: createLine("Hints are available once a Red is recorded"),
  solutionLocked: createLine("The reference solution is available after Green"),
  formatNoReply: (reason?: string) =>
    createLine(`The agent did not reply${reason ? `: ${reason}` : ""}`, "yellow"),
  formatUnknownCommand: (command: string) =>
    createLine(`Unknown command ${command}. Try /help, /skip or /new "<feature>"`, "yellow"),
  formatWaitingForCode: (seconds: number) =>
    createLine(`Waiting up to ${seconds} s for you to save code that passes`),
};
