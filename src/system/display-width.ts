// Measures, truncates and wraps text by its width in terminal cells.

const WIDE =
  /^[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]|\p{Emoji_Presentation}|\p{Emoji}\ufe0f/u;
const ZERO_WIDTH = /^[\p{Mn}\p{Me}\p{Cf}]+$/u;
const SINGLE_WIDTH_TEXT = /^[ -~\u2500-\u257f]*$/;

let segmenter: Intl.Segmenter | undefined;

function splitGraphemes(text: string): string[] {
  if (SINGLE_WIDTH_TEXT.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function getGraphemeWidth(grapheme: string): number {
  if (grapheme < "\u00ad" && grapheme.length === 1) return 1;
  if (ZERO_WIDTH.test(grapheme)) return 0;
  return WIDE.test(grapheme) ? 2 : 1;
}

export const getDisplayWidth = (text: string): number =>
  splitGraphemes(text).reduce((sum, grapheme) => sum + getGraphemeWidth(grapheme), 0);

function takePrefix(text: string, width: number): string {
  let usedWidth = 0;
  return splitGraphemes(text)
    .filter((grapheme) => {
      usedWidth += getGraphemeWidth(grapheme);
      return usedWidth <= width;
    })
    .join("");
}

export const truncateToWidth = (text: string, width: number): string =>
  getDisplayWidth(text) <= width ? text : width > 0 ? `${takePrefix(text, width - 1)}…` : "";

/** Breaks at spaces where possible. Continuation rows keep the indentation of the first row. */
export function wrapToWidth(text: string, width: number): string[] {
  const indent = " ".repeat(Math.min(text.search(/\S|$/), Math.max(width >> 1, 0)));
  const rows: string[] = [];
  let remainder = text.trimEnd();
  while (width > 3 && getDisplayWidth(remainder) > width) {
    const prefix = takePrefix(remainder, width);
    const spaceIndex = remainder[prefix.length] === " " ? prefix.length : prefix.lastIndexOf(" ");
    const end = spaceIndex > remainder.search(/\S/) ? spaceIndex : prefix.length;
    rows.push(remainder.slice(0, end));
    remainder = indent + remainder.slice(end).trimStart();
  }
  return [...rows, remainder];
}
