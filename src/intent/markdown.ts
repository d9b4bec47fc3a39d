// A lenient parser for the Markdown subset of a boundary: headings, tables, lists and quotes.

export interface MarkdownLine {
  number: number;
  text: string;
  /** The enclosing heading, lowercased and without leading non-letters. */
  section: string;
  kind: "heading" | "fenced" | "text";
}

const HEADING = /^\s{0,3}#+\s+(.*)|^\*\*([^*|]+)\*\*:?\s*$|^([A-Z][A-Za-z ]{3,30}):\s*$/;

const normalizeHeading = (heading: string): string =>
  heading
    .replace(/^\P{L}+/u, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

interface MarkdownDocument {
  /** The lines outside HTML comments. */
  lines: MarkdownLine[];
  /** The line number of an unclosed comment or code fence. */
  unclosed: number | undefined;
  /**
   * The number of the first line with text after `-->`. That text is rendered, but is missing from
   * `lines`.
   */
  afterComment: number | undefined;
}

const hasTextAfterComment = (text: string): boolean =>
  text
    .split("-->")
    .slice(1)
    .some((remainder) => !/^\s*(<!--|$)/.test(remainder));

export function parseMarkdownLines(markdown: string): MarkdownDocument {
  const lines: MarkdownLine[] = [];
  let afterComment: number | undefined;
  let section = "";
  let openBlock: { delimiter: string; number: number } | undefined;
  for (const [index, text] of markdown.split(/\r\n?|\n/).entries()) {
    const number = index + 1;
    const delimiter = /^\s*(<!--|`{3,}(?=[^`]*$)|~{3,})/.exec(text)?.[1];
    const [, ...titles] = HEADING.exec(text) ?? [];
    if (openBlock?.delimiter === "<!--" || (!openBlock && delimiter === "<!--")) {
      openBlock = text.includes("-->") ? undefined : (openBlock ?? { delimiter: "<!--", number });
      if (hasTextAfterComment(text)) afterComment ??= number;
    } else if (delimiter && (!openBlock || delimiter.startsWith(openBlock.delimiter)))
      openBlock = openBlock ? undefined : { delimiter, number };
    else {
      const heading = openBlock ? undefined : titles.find(Boolean);
      section = heading === undefined ? section : normalizeHeading(heading);
      lines.push({
        number,
        text,
        section,
        kind: openBlock ? "fenced" : heading ? "heading" : "text",
      });
    }
  }
  return { lines, unclosed: openBlock?.number, afterComment };
}

export const isTableSeparator = (text: string): boolean =>
  /^[\s|:=–—-]+$/.test(text) && /[-=–—]/.test(text);

/**
 * Returns the untrimmed cells of `row`. A pipe that is escaped or inside backticks is not a
 * separator.
 */
export function splitTableRow(row: string): string[] {
  const cells = [""];
  for (const [token] of row.trim().matchAll(/(`+).*?\1|\\\||./gs)) {
    if (token === "|") cells.push("");
    else cells.push(cells.pop() + token.replaceAll("\\|", "|"));
  }
  if (cells[0] === "") cells.shift();
  if (cells.at(-1) === "") cells.pop();
  return cells;
}

/** Returns the content of `cell` if it is a single code span, else undefined. */
export const getCodeSpan = (cell: string): string | undefined =>
  /^(`+)((?:(?!\1).)*)\1$/s.exec(cell.trim())?.[2]?.trim();

/** Returns the cell's code span, or else its text with `\*` and `\_` unescaped. */
export const getCellContent = (cell: string): string =>
  getCodeSpan(cell) ?? cell.trim().replace(/\\([*_])/g, "$1");
