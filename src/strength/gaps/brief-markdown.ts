// Formats the coverage gaps as a Markdown brief for an agent.

import { formatCount } from "../../verdict/lines.ts";
import { formatCodeBlock, formatInlineCode } from "../../verdict/markup.ts";
import { formatGapSummary, formatLineRanges, formatScoreCalculation } from "./format.ts";
import type { Gap, GapsResult, TestLayer } from "./results.ts";

export const MAX_GAPS_SHOWN = 100;

export interface GapReportMetadata {
  project: string;
  /** Undefined if all source was measured. */
  base: string | undefined;
  /** The ISO 8601 timestamp of the measurement. */
  at: string;
}

export interface TestConventions {
  commands: string[];
  /** For each layer with a gap: its test files, and the first lines of the first one. */
  layers: { layer: TestLayer; tests: string[]; sample: string[] }[];
  /** Maps a source file to a test that is named after it or imports it. */
  nearest: Map<string, string | undefined>;
}

const INSTRUCTIONS = `Close one gap at a time, in order. Only add tests: do not modify the source or the existing tests. Call the real code,
and compare its result with an independently derived expected value. If that reveals a bug in the source, stop and report it.
\`rgr gaps\` shows whether the lines are now covered, and \`rgr mutate\` whether the tests kill their mutants.`;

export const formatGapScope = ({ base }: GapReportMetadata): string =>
  base ? `the lines changed since ${base.slice(0, 8)}` : "all source";

export function formatGapDetails(gap: Gap, { nearest }: TestConventions): string {
  const test = nearest.get(gap.file);
  return [
    `- Not covered: ${formatLineRanges(gap.lines)} of ${formatInlineCode(gap.file)}`,
    `- Score: ${formatScoreCalculation(gap)}; ${gap.severity}`,
    `- Estimated layer: ${gap.layer}`,
    `- ${test ? `Nearest test: ${formatInlineCode(test)}` : "No test is named after this file or imports it"}`,
  ].join("\n");
}

export function formatTestConventions({ commands, layers }: TestConventions): string[] {
  return [
    ...(commands.length > 0
      ? [`The tests run with ${commands.map(formatInlineCode).join(" and ")}.`]
      : []),
    ...layers.flatMap(({ layer, tests, sample }) =>
      tests.length === 0
        ? [`No ${layer} tests were found. Follow the style of the other tests.`]
        : [
            `The ${layer} layer has ${formatCount(tests.length, "test file")}. ${formatInlineCode(tests[0] ?? "")} starts like this:`,
            ...formatCodeBlock(sample),
          ],
    ),
  ];
}

export function formatGapBrief(
  metadata: GapReportMetadata,
  result: GapsResult,
  conventions: TestConventions,
): string {
  const { gaps } = result;
  const parts = [
    `# Coverage gaps in ${formatInlineCode(metadata.project)}`,
    `Measured on ${formatGapScope(metadata)}. ${formatGapSummary(result, !metadata.base)}.`,
    ...(gaps.length > 0
      ? [
          INSTRUCTIONS,
          "## Test conventions",
          ...formatTestConventions(conventions),
          "## Gaps, by descending score",
        ]
      : []),
    ...gaps
      .slice(0, MAX_GAPS_SHOWN)
      .flatMap((gap, index) => [
        `### ${index + 1}. ${formatInlineCode(gap.symbol)}`,
        formatGapDetails(gap, conventions),
      ]),
    ...(gaps.length > MAX_GAPS_SHOWN
      ? [`gaps.json has ${gaps.length - MAX_GAPS_SHOWN} more.`]
      : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
