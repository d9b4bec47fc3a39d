// The text format of the `rgr gaps` commands.
import { quoteShellArguments } from "../../system/shell.ts";
import {
  createLine,
  formatCount,
  formatSection,
  formatSteps,
  formatSuccess,
  type OutputLine,
} from "../../verdict/lines.ts";
import { formatBranchCount } from "../findings.ts";
import type {
  Gap,
  GapComparison,
  GapExplanation,
  GapIdentity,
  GapsCommandResult,
  GapsResult,
} from "./results.ts";
import { GAP_SEVERITIES, TEST_LAYERS } from "./results.ts";

type CommandResult<Name> = GapsCommandResult & { command: Name };

export function formatLineRanges(lines: number[]): string {
  const starts = lines.filter((line, index) => lines[index - 1] !== line - 1);
  const ends = lines.filter((line, index) => lines[index + 1] !== line + 1);
  return (
    starts
      .map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`))
      .join(", ") || "none"
  );
}

const formatGapLocation = ({ file, line, symbol }: Pick<Gap, "file" | "line" | "symbol">): string =>
  `${file}:${line}   ${symbol}`;

export const formatScoreCalculation = ({ lines, entered, branches, score }: Gap): string =>
  `${formatCount(lines.length, "line")} × ${entered ? "1 (partly covered)" : "2 (body never executed)"} × (1 + ${formatBranchCount(branches)}) = ${score}`;

export function formatGapSummary({ gaps, layers, files }: GapsResult, all: boolean): string {
  const sumLines = (key: "covered" | "uncovered"): number =>
    TEST_LAYERS.reduce((sum, layer) => sum + layers[layer][key], 0);
  const [covered, uncovered] = [sumLines("covered"), sumLines("uncovered")];
  const lines = formatCount(covered + uncovered, all ? "line" : "changed line");
  if (gaps.length === 0)
    return covered
      ? `No gaps: the tests cover all ${lines}, in ${formatCount(files, "file")}`
      : "No gaps: no executable lines are in scope";
  const severityCounts = GAP_SEVERITIES.map(
    (severity) => `${gaps.filter((gap) => gap.severity === severity).length} ${severity}`,
  );
  return `${formatCount(gaps.length, "gap")} (${severityCounts.join(", ")}): ${uncovered} of ${lines} not covered`;
}

const MAX_ROWS = 20;

export function formatGapsResult(result: GapsResult, all = false): OutputLine[] {
  const { gaps, partial, leftOut } = result;
  const formatRow = (gap: Gap): OutputLine => {
    const size = `${gap.lines.length > 1 ? "lines" : "line"} ${formatLineRanges(gap.lines).replace(/^(.{30}[^,]*),.*/, "$1, …")}; ${formatBranchCount(gap.branches)}`;
    const text = `  ${gap.severity.padEnd(8)} ${String(gap.score).padStart(6)}  ${gap.layer.padEnd(11)}  ${formatGapLocation(gap)}   ${size}`;
    return createLine(
      text,
      gap.severity === "critical" ? "red" : gap.severity === "high" ? "yellow" : undefined,
    );
  };
  const table = [
    createLine(""),
    createLine("  Severity  Score  Layer (estimated)", "bold"),
    ...gaps.slice(0, MAX_ROWS).map(formatRow),
  ];
  return [
    gaps.length > 0
      ? createLine(formatGapSummary(result, all), "bold")
      : formatSuccess(formatGapSummary(result, all)),
    ...(gaps.length > 0 ? table : []),
    ...(gaps.length > MAX_ROWS
      ? [createLine(`  … and ${gaps.length - MAX_ROWS} more (use --json to list all)`, "dim")]
      : []),
    ...formatSection(
      "Partly covered: a branch is never taken",
      partial.map(({ file, lines }) => `${file}   ${formatLineRanges(lines)}`),
      10,
    ),
    ...formatSection(
      `Excluded: ${formatCount(leftOut.length, "source file")} that rgr cannot parse`,
      leftOut,
      5,
    ),
  ];
}

function formatExplanation(explanation: GapExplanation): OutputLine[] {
  const { inReport, ran, notRun, changed, branching, gap } = explanation;
  const rows = [
    ["Covered", inReport ? formatLineRanges(ran) : "none: this file is not in the report"],
    ["Not covered", formatLineRanges(notRun)],
    ["In the diff", formatLineRanges(changed)],
    ["Both", gap ? formatLineRanges(gap.lines) : "none, so there is no gap"],
    ...(gap
      ? [
          [
            "Branches",
            branching
              .map((branchPoint) => `${branchPoint.branches} on line ${branchPoint.line}`)
              .join(", ") || "none",
          ],
          ["Score", formatScoreCalculation(gap)],
          ["Severity", `${gap.severity}; estimated layer: ${gap.layer}`],
        ]
      : []),
  ];
  return [
    createLine(formatGapLocation(explanation), "bold"),
    ...rows.map(([label = "", text]) => createLine(`  ${label.padEnd(12)} ${text}`)),
  ];
}

function formatComparison({
  before,
  after,
  sameScope,
  closed,
  opened,
  changed,
  severities,
}: GapComparison): OutputLine[] {
  const formatGap = (gap: GapIdentity): string => `${formatGapLocation(gap)}   ${gap.severity}`;
  const formatDelta = (difference: number): string =>
    difference > 0 ? `+${difference}` : String(difference);
  return [
    createLine(
      `From run ${before} to run ${after}: ${closed.length} closed, ${opened.length} new`,
      "bold",
    ),
    ...(sameScope
      ? []
      : [
          createLine(
            "One run measured all source and the other only a diff, so some differences are due to scope",
            "yellow",
          ),
        ]),
    ...severities.map((row) =>
      createLine(
        `  ${row.severity.padEnd(8)}  ${row.before} → ${row.after} (${formatDelta(row.after - row.before)})`,
      ),
    ),
    ...formatSection("Closed", closed.map(formatGap)),
    ...formatSection("New", opened.map(formatGap)),
    ...formatSection(
      "Changed severity",
      changed.map((gap) => `${formatGapLocation(gap)}   ${gap.was} → ${gap.severity}`),
    ),
  ];
}

export const GAPS_FORMATTERS = {
  gaps: (result: CommandResult<"gaps">): OutputLine[] => [
    ...formatGapsResult(result, result.all),
    ...result.gaps.slice(0, 1).flatMap(({ symbol }) => {
      const command = `rgr gaps explain ${quoteShellArguments([symbol, ...result.scope])}`;
      return [createLine(""), ...formatSteps([{ when: "For the score calculation", command }])];
    }),
  ],
  "gaps brief": (result: CommandResult<"gaps brief">): OutputLine[] => [
    ...formatGapsResult(result, result.all),
    ...formatSection(`Saved as run ${result.run}`, result.written),
  ],
  "gaps explain": ({ explanations }: CommandResult<"gaps explain">): OutputLine[] =>
    explanations
      .flatMap((explanation) => [createLine(""), ...formatExplanation(explanation)])
      .slice(1),
  "gaps compare": formatComparison,
};
