// The text format of `rgr audit`.

import { createLine, formatCount, formatSection, type OutputLine } from "../../verdict/lines.ts";
import { WEAKNESS_LABELS } from "../weakness-labels.ts";
import type { AuditResult } from "./results.ts";

const BAR_WIDTH = 20;
const formatScore = (score: number): string => String(Math.round(score * 10) / 10);

function formatComponent(
  title: string,
  score: number | undefined,
  calculation: string[],
): OutputLine[] {
  if (score === undefined) return [createLine(`${title.padEnd(9)} not measured`, "dim")];
  const bar = "█".repeat(Math.round((score * BAR_WIDTH) / 100)).padEnd(BAR_WIDTH, "░");
  return [
    createLine(`${title.padEnd(9)} ${bar} ${formatScore(score).padStart(5)}`),
    ...calculation.map((text) => createLine(`          ${text}`, "dim")),
  ];
}

function formatPyramid({ kind, layers }: NonNullable<AuditResult["pyramid"]>): string[] {
  const formatWeightedSum = (key: "untested" | "lines"): string =>
    layers.map((row) => `${row.weight}×${row[key]}`).join(" + ");
  return [
    `uncovered lines by estimated layer: ${layers.map(({ layer, untested, lines }) => `${layer} ${untested}/${lines}`).join(", ")}`,
    `weighted as a ${kind}: 1 − (${formatWeightedSum("untested")}) / (${formatWeightedSum("lines")})`,
  ];
}

export function formatAuditResult({
  score,
  terms,
  setup,
  coverage,
  rigor,
  pyramid,
  leftOut,
}: AuditResult): OutputLine[] {
  const weight = terms.reduce((sum, term) => sum + term.weight, 0);
  const weightedSum = terms.map((term) => `${term.weight}×${formatScore(term.score)}`).join(" + ");
  const formatPoints = (label: string, isMet: boolean, max: number): string =>
    `${label} ${isMet ? max : 0}/${max}`;
  const checks = [
    formatPoints("tests exist", setup.hasTests, 50),
    formatPoints("the manifest declares a runner", setup.namesRunner, 25),
    formatPoints("the report parses", setup.reportParses, 25),
  ];
  return [
    createLine(
      score === undefined
        ? "Audit: no overall score, because coverage could not be measured"
        : `Audit: ${Math.round(score)} of 100${weight < 100 ? `, on the ${weight}% that could be measured` : ""}`,
      "bold",
    ),
    createLine(""),
    ...formatComponent("Setup", setup.score, [checks.join(" + ")]),
    ...formatComponent("Coverage", coverage?.score, [
      `${coverage?.covered} / ${coverage?.lines} lines covered, in ${formatCount(coverage?.files ?? 0, "file")}`,
    ]),
    ...formatComponent("Rigor", rigor.score, [
      `${rigor.files - rigor.weak.length} / ${rigor.files} test files have no weak or disabled test`,
    ]),
    ...formatComponent("Pyramid", pyramid?.score, pyramid ? formatPyramid(pyramid) : []),
    ...(score === undefined
      ? []
      : [createLine(""), createLine(`(${weightedSum}) / ${weight} = ${formatScore(score)}`)]),
    ...formatSection(
      "Test files that lower the Rigor score",
      rigor.weak.map(
        ({ path, weaknesses }) =>
          `${path}   ${weaknesses.map((kind) => WEAKNESS_LABELS[kind]).join(", ")}`,
      ),
      10,
    ),
    ...formatSection(
      `Excluded: ${formatCount(leftOut.length + rigor.unread.length, "file")} that rgr cannot parse`,
      [...leftOut, ...rigor.unread],
      5,
    ),
  ];
}
