// Classifies each line of a boundary. A line that resembles an entry is either parsed as one or
// rejected.
import { SchemaError } from "../system/schema.ts";
import { ENTRY_ID_PATTERN, parseEntryId, parseTextCell, rejectPlaceholder } from "./cells.ts";
import { isTableSeparator, type MarkdownLine, splitTableRow } from "./markdown.ts";

export type BoundaryLine =
  | { kind: "entry"; id: string; cells: string[]; canContinue: boolean }
  | { kind: "header"; titles: string[] }
  | { kind: "base"; ref: string }
  /**
   * A line of the request or of the most harmful reading. `id` is its leading entry id, unless the
   * line is quoted.
   */
  | { kind: "request" | "harmful"; text: string; id: string | undefined }
  /** An indented line, which continues a list item if it follows one. */
  | { kind: "indented"; text: string; isItem: boolean }
  | { kind: "other" };

/** Matches an id after any bullet, number, checkbox, emphasis or symbol. */
const LEADING_ID = new RegExp(
  `^(?:\\s*\\d+[.)]\\s)?(?:\\[[xX]\\]|[^\\p{L}\\p{N}])*${ENTRY_ID_PATTERN}(?![\\p{L}\\p{N}])[\\s*_\`:.)\\]\\p{Pd}]*(.*)`,
  "iu",
);
const BASE_LINE = /^[\s*_-]*(?:locked ?)?base(?: \w+)?[*_]*\s*[:=][\s*_`]*([^\s`*]+)/i;
const BULLET = /^\s*([-*+]|\d+[.)])\s+\S/;
const REQUEST_HEADING = /^(the |original |user )*request\b/;
const HARMFUL_HEADING = /^(the |most )*(harmful|worst)\b/;
const ENTRY_SECTION_HEADING =
  /require|invariant|count|substitute|authori[sz]ed|allowed|forbid|den(y|ied)|scope|proof|stop/;

function parseLeadingId(text: string): { id: string; remainder: string } | undefined {
  const [, prefix, number, remainder = ""] = LEADING_ID.exec(text) ?? [];
  const id = prefix && parseEntryId(`${prefix}-${number}`);
  return id ? { id, remainder } : undefined;
}

function parseTableRow(text: string, next: MarkdownLine | undefined): BoundaryLine | undefined {
  const [first = "", ...cells] = splitTableRow(text);
  const id = parseEntryId(first);
  if (cells.length === 0 || `${first}${cells.join("")}`.trim() === "") return undefined;
  if (id) return { kind: "entry", id, cells, canContinue: false };
  if (
    (next && isTableSeparator(next.text) && next.text.includes("|")) ||
    /^\W*id\W*$/i.test(first)
  ) {
    return {
      kind: "header",
      titles: cells.map((cell) => parseTextCell(cell).replaceAll("*", "").toLowerCase()),
    };
  }
  if (/^\s*\|/.test(text))
    throw new SchemaError(
      `"${first.trim()}" is not an id: a row starts with D-, I-, N-, AC-, P- or S- and a number`,
    );
  return undefined;
}

export function parseBoundaryLine(
  { text, section, kind }: MarkdownLine,
  next: MarkdownLine | undefined,
): BoundaryLine {
  rejectPlaceholder(text);
  const passage = REQUEST_HEADING.test(section)
    ? "request"
    : HARMFUL_HEADING.test(section)
      ? "harmful"
      : undefined;
  if (passage && kind !== "heading") {
    const isQuoted = kind === "fenced" || /^\s{0,3}>/.test(text);
    return {
      kind: passage,
      text: (kind === "fenced" ? text : text.replace(/^\s{0,3}> ?/, "")).trimEnd(),
      id: isQuoted ? undefined : parseLeadingId(text)?.id,
    };
  }
  if (isTableSeparator(text)) return { kind: "other" };
  const row = parseTableRow(text, next);
  const listItem = parseLeadingId(text);
  if (row) return row;
  if (listItem) {
    const remainder = /^\W*\*\*[^*]+\*\*$/.test(text.trim())
      ? listItem.remainder.replace(/\*\*\s*$/, "")
      : listItem.remainder;
    return {
      kind: "entry",
      id: listItem.id,
      cells: /^(AC|P)/.test(listItem.id) ? splitTableRow(remainder) : [remainder],
      canContinue: true,
    };
  }
  const ref = BASE_LINE.exec(text)?.[1];
  if (ref) return { kind: "base", ref };
  const isItem = BULLET.test(text) && ENTRY_SECTION_HEADING.test(section);
  if (/^\s+\S/.test(text) || isItem)
    return { kind: "indented", text: /^\s/.test(text) ? text : "", isItem };
  return { kind: "other" };
}
