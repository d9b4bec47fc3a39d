// `rgr gaps brief`: saves a run as Markdown for an agent, as JSON, as HTML and, if possible, as
// PDF.
import path from "node:path";
import type { Session } from "../../session/session.ts";
import { STORE_FORMAT_VERSION } from "../../store/layout.ts";
import { printToPdf } from "../../system/chromium.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createStrengthFinding } from "../findings.ts";
import { readWorkingTreeText } from "../source.ts";
import { formatGapBrief, MAX_GAPS_SHOWN } from "./brief-markdown.ts";
import { detectTestConventions } from "./conventions.ts";
import { type GapExcerpt, renderGapsHtml } from "./html-report.ts";
import { createLineRange, isLineCovered, isLinePartiallyCovered } from "./line-status.ts";
import type { Gap, GapsCommandResult, GapsResult } from "./results.ts";
import { createRunDirectory } from "./saved-runs.ts";
import type { ScopeCoverage } from "./scope-coverage.ts";

const CONTEXT_LINES = 3;
const MAX_GAP_LINES = 80;

function createExcerpt(session: Session, coverage: ScopeCoverage, gap: Gap): GapExcerpt {
  const file = coverage.readFile(gap.file);
  const sourceLines = readWorkingTreeText(session, gap.file).split(/\r?\n/);
  const excerptLines = [gap.line, ...gap.lines.slice(0, MAX_GAP_LINES)].flatMap((line) =>
    createLineRange(
      Math.max(line - CONTEXT_LINES, gap.line),
      Math.min(line + CONTEXT_LINES, sourceLines.length),
    ),
  );
  const uncovered = new Set(gap.lines);
  const getLineState = (line: number): GapExcerpt["rows"][number]["state"] =>
    uncovered.has(line)
      ? "uncovered"
      : !isLineCovered(file, line)
        ? "context"
        : isLinePartiallyCovered(file, line)
          ? "partial"
          : "covered";
  return {
    gap,
    rows: [...new Set(excerptLines)].map((line) => ({
      line,
      text: sourceLines[line - 1] ?? "",
      state: getLineState(line),
    })),
  };
}

export async function saveGapsBrief(
  session: Session,
  coverage: ScopeCoverage,
  result: GapsResult,
  all: boolean,
  argv: string[] | undefined,
): Promise<Verdict<GapsCommandResult>> {
  const { store, repository, baseChoice } = session;
  const shownGaps = result.gaps.slice(0, MAX_GAPS_SHOWN);
  const metadata = {
    project: path.basename(repository.root),
    base: all ? undefined : baseChoice.commit,
    at: new Date().toISOString(),
  };
  const outputFiles = {
    "brief.md": formatGapBrief(metadata, result, detectTestConventions(session, shownGaps, argv)),
    "gaps.html": renderGapsHtml(
      metadata,
      result,
      shownGaps.map((gap) => createExcerpt(session, coverage, gap)),
    ),
    "gaps.json": `${JSON.stringify({ version: STORE_FORMAT_VERSION, all, ...metadata, ...result })}\n`,
  };
  const { id, directory } = createRunDirectory(store);
  for (const [name, text] of Object.entries(outputFiles))
    store.writeFile(`${directory}/${name}`, text);
  const pdf = await printToPdf(store.resolvePath(`${directory}/gaps.html`));
  const hasPdf = Buffer.isBuffer(pdf);
  const written = Object.keys(outputFiles).map((name) => `${directory}/${name}`);
  if (hasPdf) {
    store.writeFile(`${directory}/gaps.pdf`, pdf);
    written.push(`${directory}/gaps.pdf`);
  }
  return {
    findings: [],
    notes: hasPdf ? [] : [createStrengthFinding("no-pdf", pdf)],
    result: { command: "gaps brief", all, run: id, written, ...result },
  };
}
