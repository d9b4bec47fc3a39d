// Renders a verdict as Markdown for a job summary or a comment. Text that the branch controls is
// put in fenced blocks, which disable markup, links and mentions.

import {
  formatBaseTestChange,
  formatBranchScope,
  formatPassedTitle,
  formatProofs,
  formatReprovenTests,
  formatStrengthResults,
  formatUnprovenFiles,
} from "../gate/format-branch.ts";
import type { BranchResult, ReviewItem } from "../gate/results.ts";
import { formatNotes, formatRefusals } from "../verdict/format-findings.ts";
import { createLine, formatCount, formatList, type OutputLine } from "../verdict/lines.ts";
import { formatCodeBlock } from "../verdict/markup.ts";
import { getExitCode } from "../verdict/verdict.ts";
import type { CommandVerdict } from "./results.ts";
import { formatResult } from "./results.ts";

/** A GitHub comment is limited to 65,536 characters. */
const MAX_DIFF_CHARACTERS = 30_000;

const REVIEW_TITLES: Record<ReviewItem["kind"], (cycle?: string) => string> = {
  "base-tests": () => "Base tests changed or removed",
  "later-red": (cycle) => `Expectations of cycle ${cycle} that a later Red changed`,
  revision: (cycle) => `Revision: the tests of cycle ${cycle} were edited and replayed`,
  dropped: (cycle) => `Revision: cycle ${cycle} was dropped`,
  waiver: () => "Waiver",
  support: () => "Changed test support and runner config",
};

const formatLineBlock = (lines: OutputLine[]): string[] =>
  formatCodeBlock(lines.map(({ text }) => text));

function formatReviewItem(
  result: BranchResult,
  { kind, cycle, reason, diff, omitted }: ReviewItem,
  maxLength: number,
): string[] {
  const testLabels =
    kind === "base-tests"
      ? (result.proofs?.baseTests.map(formatBaseTestChange) ?? [])
      : kind === "later-red"
        ? formatReprovenTests(result.cycles)
        : [];
  const rows = diff.split("\n");
  return [
    `#### ${REVIEW_TITLES[kind](cycle)}`,
    ...formatCodeBlock(reason ? [`Reason: ${reason}`] : []),
    ...formatCodeBlock(
      formatList(testLabels, "").map(({ text }) => text),
      "text",
      maxLength / 4,
    ),
    ...formatCodeBlock(
      rows.filter((row) => !/^(diff --git|index) /.test(row)),
      "diff",
      maxLength * 0.75,
    ),
    ...(omitted > 0 ? [`_${formatCount(omitted, "more file")} not shown._`] : []),
  ];
}

function formatBranchSections(result: BranchResult): string[] {
  const { readings = [], proofs } = result;
  const proofOutput = proofs ? formatProofs({ ...proofs, baseTests: [], changedSupport: [] }) : [];
  const strengthOutput = formatStrengthResults(result);
  return [
    ...formatLineBlock(formatUnprovenFiles(result)),
    ...(readings.length > 0 ? ["### Review before accepting"] : []),
    ...readings.flatMap((reviewItem) =>
      formatReviewItem(result, reviewItem, MAX_DIFF_CHARACTERS / readings.length),
    ),
    "### Proofs",
    ...formatLineBlock([...formatBranchScope(result), createLine(""), ...proofOutput.slice(1)]),
    ...(strengthOutput.length > 0 ? ["### Test strength", ...formatLineBlock(strengthOutput)] : []),
  ];
}

export function renderMarkdown(
  verdict: CommandVerdict,
  commandName: string,
  advisory: boolean,
): string {
  const { findings, notes = [], result } = verdict;
  const branch = result?.command === "verify" || result?.command === "check" ? result : undefined;
  const titles = [
    `✅ rgr: ${branch ? formatPassedTitle(branch) : commandName}`,
    "❌ rgr: Refused",
    "⚠️ rgr: Cannot judge",
  ];
  const formatNoteSection = (title: string, isReview: boolean): string[] => {
    const selected = notes.filter(({ review = false }) => review === isReview);
    return selected.length > 0 ? [`### ${title}`, ...formatLineBlock(formatNotes(selected))] : [];
  };
  const parts = [
    `## ${titles[getExitCode(verdict)]}${advisory && findings.length > 0 ? " (advisory: the job passes)" : ""}`,
    ...formatLineBlock(formatRefusals(findings, commandName)),
    ...formatNoteSection("Code to review", true),
    ...(branch
      ? formatBranchSections(branch)
      : result
        ? formatLineBlock(formatResult(result, findings.length === 0))
        : []),
    ...formatNoteSection("Notes", false),
  ];
  return `${parts.join("\n\n")}\n`;
}
