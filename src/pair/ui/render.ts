// Renders the screen as a pure function of the pair state, the view state and the terminal size.
import { getDisplayWidth, truncateToWidth, wrapToWidth } from "../../system/display-width.ts";
import type { TerminalSize } from "../../system/terminal.ts";
import type { OutputLine } from "../../verdict/lines.ts";
import { PHASE_NAMES } from "../messages.ts";
import { PAIR_PHASES, type Page, type PairState, PROMPT_ACTIONS } from "../state.ts";
import {
  formatMoreIndicator,
  GLOBAL_KEY_HINTS,
  getKeyHints,
  KEY_HELP_PAGE,
  LOG_TITLE,
  PAGER_KEY_HINTS,
  WATCHING_TEXT,
  WINDOW_TOO_SMALL_TEXT,
} from "./key-help.ts";
import {
  createStyledText,
  measureSpans,
  renderSpans,
  type Span,
  sanitizeForDisplay,
  type Theme,
} from "./theme.ts";

export interface ViewState {
  theme: Theme;
  /** A page that takes the whole screen. */
  fullScreenPage?: "detail" | "keys" | "help";
  isHelpHidden?: boolean;
  /** Scroll offsets in rows: from the top of the current page, and from the end of the log. */
  scroll: number;
  logScroll: number;
  /** The slash command being typed. */
  commandInput?: string;
  tick: number;
}

export interface ScreenFrame {
  rows: string[];
  /** The maximum scroll offsets. */
  maxScroll: { scroll: number; logScroll: number };
}

type Row = Span[];

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const BORDER_ROWS = 2;
/** Keeps the layout stable when a short page changes. */
const MIN_PAGE_ROWS = 10;
/** The title, the phase bar and a blank row at the top; the status and key rows at the bottom. */
const FIXED_ROWS = 5;
const MIN_SIZE: TerminalSize = { columns: 30, rows: 10 };

const wrapLines = (lines: OutputLine[], width: number): OutputLine[] =>
  lines.flatMap(({ text, tone }) =>
    wrapToWidth(sanitizeForDisplay(text.slice(0, 2000)), width).map((row) => ({ text: row, tone })),
  );

function fitPage(
  { lines, collapsibleRange: { from, to } = { from: 0, to: 0 } }: Page,
  width: number,
  height: number,
): OutputLine[] {
  const wrapWithout = (droppedCount: number, end?: number): OutputLine[] =>
    wrapLines([...lines.slice(0, from), ...lines.slice(from + droppedCount, end)], width);
  let droppedCount = Math.max(to - from - height, 0);
  while (droppedCount < to - from && wrapWithout(droppedCount, to + 1).length > height)
    droppedCount++;
  return wrapWithout(droppedCount);
}

function renderPhaseBar({ phase, skipped, round, rounds }: PairState, columns: number): Row {
  const current = phase === "done" ? PAIR_PHASES.length : PAIR_PHASES.indexOf(phase);
  const steps = PAIR_PHASES.map((name, index) => {
    const label =
      PHASE_NAMES[name] +
      (name === "attack" && index === current && round > 0 ? ` ${round}/${rounds}` : "");
    if (skipped.includes(name)) return createStyledText(`– ${label}`, "dim");
    return index < current
      ? createStyledText(`✓ ${label}`, "green")
      : index === current
        ? createStyledText(`● ${label}`, "accent")
        : createStyledText(`○ ${label}`, "dim");
  });
  const dashes = Math.min(
    Math.floor((columns - 2 - measureSpans(steps)) / (steps.length - 1)) - 2,
    8,
  );
  if (dashes < -1)
    return [createStyledText(" "), steps[current] ?? createStyledText(PHASE_NAMES.done, "green")];
  return steps.flatMap((step, index) => [
    createStyledText(index > 0 && dashes > 0 ? ` ${"─".repeat(dashes)} ` : " ", "dim"),
    step,
  ]);
}

function renderBox(
  { title, tone }: Page,
  lines: OutputLine[],
  height: number,
  scroll: number,
  columns: number,
  key: string,
): Row[] {
  const borderStyle = tone === "bold" ? "accent" : tone;
  const renderBorder = (left: string, label: string, right: string, style: Span["tone"]): Row => {
    const text = label && ` ${truncateToWidth(sanitizeForDisplay(label), columns - 6)} `;
    return [
      createStyledText(`${left}─`, borderStyle),
      createStyledText(text, style),
      createStyledText(`${"─".repeat(columns - 3 - getDisplayWidth(text))}${right}`, borderStyle),
    ];
  };
  const body = Array.from({ length: height }, (_, index): Row => {
    const { text, tone: style } = lines[scroll + index] ?? { text: "" };
    return [
      createStyledText("│ ", borderStyle),
      createStyledText(text, style),
      createStyledText(
        `${" ".repeat(Math.max(columns - 4 - getDisplayWidth(text), 0))} │`,
        borderStyle,
      ),
    ];
  });
  const hiddenRowCount = lines.length - scroll - height;
  return [
    renderBorder("╭", title, "╮", "bold"),
    ...body,
    renderBorder(
      "╰",
      hiddenRowCount > 0 ? formatMoreIndicator(hiddenRowCount, key) : "",
      "╯",
      "dim",
    ),
  ];
}

/**
 * Wraps only the last `entryCount` entries, since this runs for every frame and `log` can be long.
 */
function wrapLog(log: OutputLine[], entryCount: number, columns: number): OutputLine[] {
  const from = Math.max(log.length - entryCount, 0);
  const wrapWithHangingIndent = (entry: OutputLine): OutputLine[] =>
    wrapLines([entry], columns - 5).map((row, index) =>
      index === 0 ? row : { ...row, text: `  ${row.text}` },
    );
  return [...log.slice(0, from), ...log.slice(from).flatMap(wrapWithHangingIndent)];
}

function renderLog(log: OutputLine[], height: number, scrollOffset: number): Row[] {
  const visibleLines = log.slice(
    Math.max(log.length - scrollOffset - height + 1, 0),
    log.length - scrollOffset,
  );
  const heading = [
    createStyledText(
      ` ${LOG_TITLE}${scrollOffset > 0 ? `, ${formatMoreIndicator(scrollOffset, "g")}` : ""}`,
      "dim",
    ),
  ];
  const rows = [
    heading,
    ...visibleLines.map(({ text, tone }) => [createStyledText("  "), createStyledText(text, tone)]),
  ];
  return Array.from({ length: height }, (_, index) => rows[index] ?? []);
}

function renderStatusRow({ busyLabel, prompt }: PairState, { tick }: ViewState): Row {
  if (busyLabel)
    return [createStyledText(` ${SPINNER[tick % SPINNER.length]} ${busyLabel}…`, "accent")];
  return prompt && PROMPT_ACTIONS[prompt].some((action) => action === "save")
    ? [createStyledText(` ◦ ${WATCHING_TEXT}`, "dim")]
    : [];
}

function renderKeyRow(
  state: PairState,
  { commandInput, fullScreenPage }: ViewState,
  columns: number,
): Row {
  if (commandInput !== undefined)
    return [
      createStyledText(" "),
      createStyledText(
        wrapToWidth(`${sanitizeForDisplay(commandInput)}▏`, columns - 2).at(-1) ?? "",
        "bold",
      ),
    ];
  const renderKeyHints = (keys: string[]): Row =>
    keys.flatMap((entry) =>
      entry
        .split(/(?<=^\S+)(?= )/)
        .map((part, index) =>
          index === 0
            ? createStyledText(` ${part}`, "accent")
            : createStyledText(`${part} `, "dim"),
        ),
    );
  const [promptKeys, globalKeys] = fullScreenPage
    ? [PAGER_KEY_HINTS, []]
    : [getKeyHints(state), GLOBAL_KEY_HINTS];
  const fitting = promptKeys.filter(
    (_, index) =>
      index === 0 ||
      measureSpans(renderKeyHints([...promptKeys.slice(0, index + 1), ...globalKeys])) <= columns,
  );
  return renderKeyHints([...fitting, ...globalKeys]);
}

export function renderFrame(
  state: PairState,
  viewState: ViewState,
  { columns, rows }: TerminalSize,
): ScreenFrame {
  const renderRows = (contentRows: Row[]): string[] =>
    Array.from({ length: rows }, (_, index) =>
      renderSpans(contentRows[index] ?? [], columns, viewState.theme),
    );
  if (columns < MIN_SIZE.columns || rows < MIN_SIZE.rows)
    return {
      rows: renderRows([[createStyledText(WINDOW_TOO_SMALL_TEXT)]]),
      maxScroll: { scroll: 0, logScroll: 0 },
    };
  const fullScreenPage =
    viewState.fullScreenPage &&
    { detail: state.detailPage, keys: KEY_HELP_PAGE, help: state.help }[viewState.fullScreenPage];
  const page = fullScreenPage ?? state.page;
  const help = fullScreenPage || viewState.isHelpHidden ? undefined : state.help;
  const helpLines = wrapLines(help?.lines ?? [], columns - 4);

  const availableRows = rows - FIXED_ROWS;
  const minLogRows =
    fullScreenPage || availableRows < 8
      ? 0
      : Math.max(Math.floor(availableRows / (help ? 8 : 4.5)), 2);
  const helpHeight = help
    ? Math.min(
        helpLines.length,
        Math.max(Math.floor((availableRows - minLogRows) / 2) - BORDER_ROWS, 0),
      )
    : 0;
  const helpRows = help ? renderBox(help, helpLines, helpHeight, 0, columns, "v") : [];
  const pageAndLogRows = availableRows - helpRows.length - BORDER_ROWS;
  const lines = fitPage(page, columns - 4, pageAndLogRows - minLogRows);
  // The log uses the rows that a short page leaves free.
  const height = fullScreenPage
    ? pageAndLogRows
    : Math.min(pageAndLogRows - minLogRows, Math.max(lines.length, MIN_PAGE_ROWS));
  const logHeight = pageAndLogRows - height;
  const log = wrapLog(state.log, viewState.logScroll + logHeight, columns);
  const maxScroll = {
    scroll: Math.max(lines.length - height, 0),
    logScroll: Math.max(log.length - Math.max(logHeight - 1, 1), 0),
  };
  return {
    maxScroll,
    rows: renderRows([
      [createStyledText(" rgr ", "accent"), createStyledText(state.feature, "bold")],
      renderPhaseBar(state, columns),
      [],
      ...renderBox(
        page,
        lines,
        height,
        Math.min(viewState.scroll, maxScroll.scroll),
        columns,
        "space",
      ),
      ...helpRows,
      ...renderLog(log, logHeight, Math.min(viewState.logScroll, maxScroll.logScroll)),
      renderStatusRow(state, viewState),
      renderKeyRow(state, viewState, columns),
    ]),
  };
}
