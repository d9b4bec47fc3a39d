// Formats findings as GitHub workflow commands, which annotate the lines of a pull request.

import type { Finding } from "../verdict/finding.ts";
import { escapeControlCharacters } from "../verdict/lines.ts";
import type { CommandVerdict } from "./results.ts";

/** GitHub's limit for each step. */
const MAX_ANNOTATIONS_PER_LEVEL = 10;

const escapeWorkflowText = (text: string, special: RegExp): string =>
  escapeControlCharacters(text).replace(special, encodeURIComponent);

function formatAnnotation(
  level: string,
  { code, message, path, line, test, detail, steps = [] }: Finding,
): string {
  const properties = Object.entries({ file: path, line, title: `rgr ${code}` }).flatMap(
    ([name, value]) =>
      value === undefined ? [] : `${name}=${escapeWorkflowText(String(value), /[%:,]/g)}`,
  );
  const rows = [
    message,
    test,
    detail,
    ...steps.map(({ when, command }) => (command ? `${when}: ${command}` : when)),
  ];
  return `::${level} ${properties.join(",")}::${rows.flatMap((row) => (row ? escapeWorkflowText(row, /%/g) : [])).join("%0A")}\n`;
}

export function formatGithubAnnotations(
  { findings, notes = [] }: CommandVerdict,
  advisory: boolean,
): string {
  const formatLevel = (level: string, levelFindings: Finding[]): string =>
    levelFindings
      .slice(0, MAX_ANNOTATIONS_PER_LEVEL)
      .map((finding) => formatAnnotation(level, finding))
      .join("");
  // The limit must not drop a review note in favour of another note.
  const sortedNotes = notes.toSorted((a, b) => Number(b.review ?? 0) - Number(a.review ?? 0));
  return formatLevel(advisory ? "warning" : "error", findings) + formatLevel("notice", sortedNotes);
}
