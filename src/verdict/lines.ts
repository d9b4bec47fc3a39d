// Output lines. Text and style are separate, so that untrusted text is escaped in one place.
import type { NextStep } from "./finding.ts";

export type LineStyle = "red" | "green" | "yellow" | "bold" | "dim";

export interface OutputLine {
  text: string;
  tone?: LineStyle;
}

const MAX_LIST_ITEMS = 20;
const UNSAFE_CHARACTERS =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern must match them
  /[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|:(?<=^\s*:)(?=:)|#(?=#(?:vso)?\[)/g;

export const createLine = (text: string, tone?: LineStyle): OutputLine => ({ text, tone });
export const formatCount = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Escapes control characters, bidirectional overrides, and CI log commands (`::name` at the start
 * of a line, `##[name]` anywhere). The escapes are also valid in JSON.
 */
export function escapeControlCharacters(text: string): string {
  return text.replace(UNSAFE_CHARACTERS, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function formatList(
  items: string[],
  indent = "    ",
  maxItems = MAX_LIST_ITEMS,
): OutputLine[] {
  const shown = items.length > maxItems + 1 ? items.slice(0, maxItems) : items;
  const lines = shown.map((item) => createLine(indent + item));
  const hiddenCount = items.length - shown.length;
  if (hiddenCount > 0)
    lines.push(createLine(`${indent}… and ${hiddenCount} more (use --json to list all)`, "dim"));
  return lines;
}

export function formatSteps(steps: NextStep[]): OutputLine[] {
  const width = Math.max(0, ...steps.map(({ when, command }) => (command ? when.length : 0)));
  return steps.map(({ when, command }) =>
    createLine(command ? `  ${`${when}:`.padEnd(width + 1)}   ${command}` : `  ${when}`),
  );
}

export const formatSuccess = (text: string): OutputLine => createLine(`✓ ${text}`, "green");

export const formatSection = (title: string, items: string[], maxItems?: number): OutputLine[] =>
  items.length > 0
    ? [createLine(""), createLine(title, "bold"), ...formatList(items, "  - ", maxItems)]
    : [];
