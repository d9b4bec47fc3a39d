// Formats the final summary of `rgr pair` and `rgr tutorial`.

import { createStep } from "../verdict/finding.ts";
import {
  createLine,
  formatCount,
  formatList,
  formatSteps,
  formatSuccess,
  type OutputLine,
} from "../verdict/lines.ts";
import type { FeatureRecord, PairResult, TutorialResult } from "./state.ts";

export function formatFeatureSummary({
  feature,
  state,
  cycles,
  edgeCases,
  refactorings,
}: FeatureRecord): OutputLine[] {
  const title =
    state === "done"
      ? formatSuccess(feature)
      : createLine(`${state === "open" ? "Unfinished" : "Dropped"}: ${feature}`, "yellow");
  const counts = [
    formatCount(cycles.length, "cycle"),
    formatCount(edgeCases, "edge case"),
    formatCount(refactorings, "refactoring"),
  ].join(", ");
  return [title, ...formatList(cycles.length > 0 ? [counts] : [])];
}

export function formatPairResult({ features }: Pick<PairResult, "features">): OutputLine[] {
  const steps =
    features.at(-1)?.state === "open"
      ? [createStep("To resume", "rgr pair")]
      : features.some(({ cycles }) => cycles.length > 0)
        ? [createStep("Commit the work with .rgr/, then", "rgr verify --ci --replay")]
        : [];
  return [...features.flatMap(formatFeatureSummary), ...formatSteps(steps)];
}

export function formatTutorialResult(
  { features, folder, replayed }: Omit<TutorialResult, "command">,
  ok: boolean,
): OutputLine[] {
  return [
    ...features.flatMap(formatFeatureSummary),
    ...(ok && replayed
      ? [
          formatSuccess(
            `CI verification passed: ${formatCount(replayed.length, "cycle")} replayed in a fresh clone`,
          ),
        ]
      : []),
    ...(folder ? [createLine(`  The sample is in ${folder}`)] : []),
    ...formatSteps([createStep("In your own project", 'rgr pair "<feature>"')]),
  ];
}
