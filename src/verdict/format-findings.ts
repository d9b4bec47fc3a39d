// Formats findings as text.
import type { Finding, NextStep } from "./finding.ts";
import { createLine, formatList, formatSteps, type OutputLine } from "./lines.ts";

export function formatFindingLocation({ path, line, test, detail }: Finding): string {
  return [path && line ? `${path}:${line}` : path, test, detail].filter(Boolean).join("   ");
}

/** Returns the message and the location of `finding` on one line. */
export const formatFindingSummary = (finding: Finding): string =>
  [finding.message, formatFindingLocation(finding)].filter(Boolean).join(": ");

/** One more than the items of a truncated list, which is the most that a list shows. */
const MAX_STEP_VARIANTS = 21;

/** Returns the distinct first steps of `findings`, then their distinct second steps, and so on. */
function mergeSteps(findings: Finding[]): NextStep[] {
  const entries = findings.flatMap(({ steps = [] }) => [...steps.entries()]);
  const distinct = new Map(entries.map((entry) => [JSON.stringify(entry[1]), entry]));
  return [...Map.groupBy(distinct.values(), ([index]) => index).values()].flatMap((variants) =>
    variants.slice(0, MAX_STEP_VARIANTS).map(([, step]) => step),
  );
}

/** Findings with the same code and message are printed as one group. */
function formatFindingGroups(
  findings: Finding[],
  formatHeading: (finding: Finding) => OutputLine,
): OutputLine[] {
  const groups = Map.groupBy(findings, ({ code, message }) => `${code}\0${message}`);
  return [...groups.values()].flatMap((group) => {
    const [first] = group as [Finding];
    const locations = [...new Set(group.map(formatFindingLocation).filter(Boolean))];
    // Limit pre-existing failures, so that they do not hide the branch's findings.
    const maxItems = first.code === "already-failing" ? 3 : undefined;
    return [
      formatHeading(first),
      ...formatList(locations, undefined, maxItems),
      ...formatSteps(mergeSteps(group)),
    ];
  });
}

export function formatRefusals(findings: Finding[], commandName: string): OutputLine[] {
  const subject = commandName.charAt(0).toUpperCase() + commandName.slice(1);
  return formatFindingGroups(findings, ({ cannotJudge, message }) =>
    createLine(`✗ ${cannotJudge ? "Cannot judge" : `${subject} refused`}: ${message}`, "red"),
  );
}

export const formatNotes = (notes: Finding[]): OutputLine[] =>
  formatFindingGroups(notes, ({ message }) => createLine(`Note: ${message}`, "yellow"));
