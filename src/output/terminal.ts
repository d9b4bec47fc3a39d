// Renders a verdict as text for a terminal or a log.
import util from "node:util";
import { formatNotes, formatRefusals } from "../verdict/format-findings.ts";
import { createLine, escapeControlCharacters } from "../verdict/lines.ts";
import type { CommandVerdict } from "./results.ts";
import { formatResult } from "./results.ts";

export function renderVerdict(
  verdict: CommandVerdict,
  commandName: string,
  colour: boolean,
): string {
  const { findings, notes = [], result } = verdict;
  const [refusals, noteOutput] = [formatRefusals(findings, commandName), formatNotes(notes)];
  const resultOutput = result ? formatResult(result, findings.length === 0) : [];
  const lines =
    result?.command === "doctor" ? [...resultOutput, ...refusals] : [...refusals, ...resultOutput];
  return [...lines, ...(noteOutput.length > 0 ? [createLine(""), ...noteOutput] : [])]
    .map(({ text, tone }) => {
      const escaped = escapeControlCharacters(text);
      return `${colour && tone ? util.styleText(tone, escaped, { validateStream: false }) : escaped}\n`;
    })
    .join("");
}
