// Escapes untrusted text for Markdown and HTML.
import { escapeControlCharacters, formatCount } from "./lines.ts";

const MAX_LINE_LENGTH = 400;
const MAX_BLOCK_LENGTH = 8000;

const createBacktickFence = (text: string, minLength: number): string =>
  "`".repeat(
    (text.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length + 1), minLength),
  );

/** Truncates `text` to `MAX_LINE_LENGTH`, expands tabs and escapes control characters. */
export const sanitizeCodeLine = (text: string): string =>
  escapeControlCharacters(
    (text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text).replaceAll(
      "\t",
      "    ",
    ),
  );

export function formatInlineCode(text: string): string {
  const [ticks, pad] = [createBacktickFence(text, 1), text.includes("`") ? " " : ""];
  return ticks + pad + escapeControlCharacters(text) + pad + ticks;
}

export const escapeHtmlLine = (text: string): string =>
  sanitizeCodeLine(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** Returns a fenced block, followed by a note if it was truncated to `maxLength`. */
export function formatCodeBlock(
  texts: string[],
  language = "text",
  maxLength = MAX_BLOCK_LENGTH,
): string[] {
  const rows = texts.map(sanitizeCodeLine);
  let totalLength = 0;
  const shown = rows.filter((row) => {
    totalLength += row.length + 1;
    return totalLength <= maxLength;
  });
  const body = shown.join("\n").replace(/^\n+|\n+$/g, "");
  const fence = createBacktickFence(body, 3);
  const truncationNote =
    shown.length < rows.length
      ? [`_${formatCount(rows.length - shown.length, "more line")} not shown._`]
      : [];
  return [...(body ? [`${fence}${language}\n${body}\n${fence}`] : []), ...truncationNote];
}
