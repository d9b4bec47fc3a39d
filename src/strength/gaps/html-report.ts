// Renders the coverage gaps as a self-contained HTML page without scripts.

import { formatCount } from "../../verdict/lines.ts";
import { escapeHtmlLine } from "../../verdict/markup.ts";
import { formatGapScope, type GapReportMetadata } from "./brief-markdown.ts";
import { formatGapSummary, formatScoreCalculation } from "./format.ts";
import { GAP_SEVERITIES, type Gap, type GapsResult } from "./results.ts";

export interface GapExcerpt {
  gap: Gap;
  rows: { line: number; text: string; state: "uncovered" | "partial" | "covered" | "context" }[];
}

const STYLE = `
:root { color-scheme: light dark; --background: #fff; --text: #1c2128; --muted: #59636e; --border: #d5dae0; --surface: #f6f8fa;
  --critical: #b3131f; --high: #a34a00; --medium: #7a6200; --low: #59636e; --uncovered: #ffe2e0; --partial: #fff3c4; --covered: #e2f6e5 }
@media screen and (prefers-color-scheme: dark) { :root { --background: #0f1319; --text: #e4e9ef; --muted: #9aa5b1; --border: #343c47; --surface: #171c24;
  --critical: #ff8585; --high: #ffab5e; --medium: #e0c862; --low: #9aa5b1; --uncovered: #4d1c20; --partial: #40360f; --covered: #14301f } }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--background);
  overflow-wrap: anywhere; print-color-adjust: exact }
h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1rem; margin: 0 } p { margin: .25rem 0; color: var(--muted) } a { color: inherit }
ul { display: flex; flex-wrap: wrap; gap: .75rem; padding: 0; margin: 1.25rem 0; list-style: none }
li { flex: 1 1 6rem; padding: .5rem 1rem; border-radius: 6px; background: var(--surface) } li b { display: block; font-size: 1.75rem }
table { width: 100%; border-collapse: collapse } th { text-align: left; color: var(--muted); font-weight: 500 }
th, td { padding: .3rem .75rem .3rem 0; border-bottom: 1px solid var(--border) } th, td:nth-child(-n + 3) { white-space: nowrap }
section { margin: 1.75rem 0; break-inside: avoid }
.code { margin-top: .5rem; border: 1px solid var(--border); border-radius: 6px; overflow: hidden; font: 13px/1.55 ui-monospace, monospace }
.code div { display: flex; white-space: pre-wrap } .code i { flex: 0 0 4.5em; padding-right: 1em; text-align: right; font-style: normal;
  color: var(--muted); user-select: none } .code .after-omission { border-top: 1px dashed var(--border) }
.uncovered { background: var(--uncovered) } .partial { background: var(--partial) } .covered { background: var(--covered) } p span { padding: 0 .4em; color: var(--text) }
${GAP_SEVERITIES.map((severity) => `.${severity} { color: var(--${severity}); font-weight: 600 }`).join(" ")}`;

/** Symbols, so that the state is not conveyed by colour alone. */
const STATE_SYMBOLS = { uncovered: "✗", partial: "~", covered: "✓", context: " " };
const formatLocation = ({ file, line }: Gap): string => `${escapeHtmlLine(file)}:${line}`;

function renderIndexRow({ gap }: GapExcerpt, gapIndex: number): string {
  const cells = [
    gap.score,
    gap.layer,
    `<a href="#gap-${gapIndex}">${escapeHtmlLine(gap.symbol)}</a>`,
    formatLocation(gap),
  ];
  return `<tr><td class="${gap.severity}">${gap.severity}</td>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
}

function renderExcerpt({ gap, rows }: GapExcerpt, gapIndex: number): string {
  const code = rows.map(({ line, text, state }, index) => {
    const separatorClass = index > 0 && rows[index - 1]?.line !== line - 1 ? " after-omission" : "";
    return `<div class="${state}${separatorClass}"><i>${line} ${STATE_SYMBOLS[state]}</i>${escapeHtmlLine(text)}</div>`;
  });
  return `<section id="gap-${gapIndex}"><h2>${escapeHtmlLine(gap.symbol)} <span class="${gap.severity}">${gap.severity}</span></h2>
<p>${formatLocation(gap)} · ${formatScoreCalculation(gap)}</p><div class="code">${code.join("")}</div></section>`;
}

export function renderGapsHtml(
  metadata: GapReportMetadata,
  result: GapsResult,
  excerpts: GapExcerpt[],
): string {
  const { gaps, leftOut } = result;
  const title = `Coverage gaps in ${escapeHtmlLine(metadata.project)}`;
  const renderSeverityTile = (severity: string): string =>
    `<li><b class="${severity}">${gaps.filter((gap) => gap.severity === severity).length}</b>${severity}</li>`;
  const table = `<table><tr><th>Severity</th><th>Score</th><th>Layer (estimated)</th><th>Symbol</th><th>Location</th></tr>
${excerpts.map(renderIndexRow).join("\n")}</table>
<p><span class="uncovered">✗ not covered</span> <span class="partial">~ a branch is never taken</span> <span class="covered">✓ covered</span></p>`;
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${STYLE}</style></head><body>
<h1>${title}</h1>
<p>${formatGapSummary(result, !metadata.base)}.</p>
<p>Measured on ${formatGapScope(metadata)}, ${metadata.at.slice(0, 16).replace("T", " ")} UTC.${leftOut.length > 0 ? ` Excluded: ${formatCount(leftOut.length, "file")} that rgr cannot parse.` : ""}</p>
<ul>${GAP_SEVERITIES.map(renderSeverityTile).join("")}</ul>
${gaps.length > 0 ? table : ""}
${excerpts.map(renderExcerpt).join("\n")}
${gaps.length > excerpts.length ? `<p>gaps.json has ${gaps.length - excerpts.length} more.</p>` : ""}
</body></html>
`;
}
