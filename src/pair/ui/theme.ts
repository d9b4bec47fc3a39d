// The colour themes, and the only conversion of untrusted text to screen rows.
import { getDisplayWidth, truncateToWidth } from "../../system/display-width.ts";
import { escapeControlCharacters, type LineStyle } from "../../verdict/lines.ts";

export type SpanStyle = LineStyle | "accent";

export interface Span {
  text: string;
  tone?: SpanStyle;
}

/** "terminal" uses the terminal's own palette, so it works on any background. */
const THEME_STYLES = {
  terminal: { red: "31", green: "32", yellow: "33", accent: "36", bold: "1", dim: "2" },
  dusk: {
    red: "38;5;174",
    green: "38;5;108",
    yellow: "38;5;180",
    accent: "38;5;110",
    bold: "1",
    dim: "38;5;244",
  },
  paper: {
    red: "38;5;124",
    green: "38;5;28",
    yellow: "38;5;130",
    accent: "38;5;25",
    bold: "1",
    dim: "38;5;242",
  },
  plain: undefined,
} satisfies Record<string, Record<SpanStyle, string> | undefined>;

export type Theme = keyof typeof THEME_STYLES;
export const THEMES = Object.keys(THEME_STYLES) as Theme[];

export const createStyledText = (text: string, tone?: SpanStyle): Span => ({ text, tone });
export const sanitizeForDisplay = (text: string): string =>
  escapeControlCharacters(text.replaceAll("\t", "    "));
export const measureSpans = (spans: Span[]): number =>
  spans.reduce((sum, { text }) => sum + getDisplayWidth(sanitizeForDisplay(text)), 0);

export function renderSpans(spans: Span[], columns: number, theme: Theme): string {
  let remainingColumns = columns;
  return spans
    .map(({ text, tone }) => {
      const visibleText = truncateToWidth(sanitizeForDisplay(text), remainingColumns);
      const sgrCode = tone && THEME_STYLES[theme]?.[tone];
      remainingColumns -= getDisplayWidth(visibleText);
      return sgrCode && visibleText ? `\x1b[${sgrCode}m${visibleText}\x1b[0m` : visibleText;
    })
    .join("");
}
