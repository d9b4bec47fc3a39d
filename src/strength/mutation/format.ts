// The text format of `rgr mutate`, and its progress messages.
import { createLine, formatCount, formatSection, type OutputLine } from "../../verdict/lines.ts";
import { formatPercent } from "../findings.ts";
import type { Mutant, MutationResult } from "./results.ts";
import { isMutantDetected, MUTANT_STATUSES } from "./results.ts";

const formatDuration = (seconds: number): string =>
  seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

export const MUTATION_PROGRESS = {
  start: (mutants: number): string => `Preparing ${formatCount(mutants, "mutant")}`,
  estimate: (mutants: number, seconds: number): string =>
    `Testing ${formatCount(mutants, "mutant")}, which can take about ${formatDuration(seconds)}`,
  progress: (done: number, total: number, secondsLeft: number): string =>
    `Tested ${done} of ${formatCount(total, "mutant")}${secondsLeft ? `, about ${formatDuration(secondsLeft)} left` : ""}`,
};

const MAX_DIFFS = 30;
const MAX_LINES_PER_SIDE = 4;
const MAX_LINE_WIDTH = 160;

function formatMutantDiff({ file, line, column, before, after, status }: Mutant): OutputLine[] {
  const indent = before.length - before.trimStart().length;
  const formatSide = (text: string, sign: string, tone: OutputLine["tone"]): OutputLine[] => {
    const rows = text.split("\n").map((row, index) => {
      const startColumn = index === 0 && column - indent > MAX_LINE_WIDTH - 40 ? column - 40 : 0;
      const shown =
        startColumn > 0
          ? `…${row.slice(startColumn)}`
          : row.replace(/^\s+/, (space) => space.slice(indent));
      return (
        shown.length > MAX_LINE_WIDTH ? `${shown.slice(0, MAX_LINE_WIDTH)}…` : shown
      ).replaceAll("\t", "  ");
    });
    const visibleRows =
      rows.length > MAX_LINES_PER_SIDE ? [...rows.slice(0, MAX_LINES_PER_SIDE - 1), "…"] : rows;
    return text.trim() === ""
      ? []
      : visibleRows.map((row) => createLine(`    ${sign} ${row}`, tone));
  };
  const heading = `  ${file}:${line}   ${status === "survived" ? "survived" : "not covered"}`;
  return [
    createLine(heading),
    ...formatSide(before, "-", "red"),
    ...formatSide(after, "+", "green"),
  ];
}

export const formatMutantExclusions = (exclusions: MutationResult["exclusions"]): OutputLine[] =>
  formatSection(
    "Excluded as equivalent",
    exclusions.map(({ file, line, reason }) => `${file}:${line}   ${reason}`),
    Infinity,
  );

export function formatMutationResult({
  score,
  mutants,
  exclusions,
  unmutated,
  reused,
  inOtherShards,
}: MutationResult): OutputLine[] {
  const filterByStatus = (status: Mutant["status"]): Mutant[] =>
    mutants.filter((mutant) => mutant.status === status);
  const statusCounts = MUTANT_STATUSES.flatMap((status) =>
    filterByStatus(status).length > 0 ? `${filterByStatus(status).length} ${status}` : [],
  );
  const undetected = [...filterByStatus("survived"), ...filterByStatus("no-coverage")];
  const detectedCount = mutants.filter(isMutantDetected).length;
  const noMutantsReason =
    inOtherShards > 0
      ? `other shards have all of the ${formatCount(inOtherShards, "mutant")}`
      : "these lines contain no mutable code";
  const headline =
    score === undefined
      ? `No mutation score: ${mutants.length > 0 ? "no mutant could be run" : noMutantsReason}`
      : `Mutation score ${formatPercent(score)}: the tests detect ${detectedCount} of ${formatCount(detectedCount + undetected.length, "mutant")}`;
  const cacheNote = reused > 0 ? `; ${reused} cached from an earlier run` : "";
  return [
    createLine(headline, "bold"),
    ...(mutants.length > 0 ? [createLine(`  ${statusCounts.join(", ")}${cacheNote}`, "dim")] : []),
    ...(undetected.length > 0 ? [createLine("")] : []),
    ...undetected.slice(0, MAX_DIFFS).flatMap(formatMutantDiff),
    ...(undetected.length > MAX_DIFFS
      ? [
          createLine(
            `  … and ${undetected.length - MAX_DIFFS} more (use --json to list all)`,
            "dim",
          ),
        ]
      : []),
    ...formatMutantExclusions(exclusions),
    ...formatSection(
      `${formatCount(unmutated.length, "file")} in a language that rgr cannot mutate`,
      unmutated,
    ),
  ];
}
