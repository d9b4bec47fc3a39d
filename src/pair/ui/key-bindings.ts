// Maps a key to a view change or to an input for the state machine.

import type { PairState, UserInput } from "../state.ts";
import type { ViewState } from "./render.ts";
import { THEMES } from "./theme.ts";

const PAGE_ROWS = 10;
const KEY_INPUTS: Record<string, UserInput> = {
  return: "confirm",
  r: "reject",
  s: "skip",
  a: "request-refactoring",
  h: "hint",
  S: "solution",
  q: "quit",
};
const SCROLL_STEPS: Record<string, number> = {
  down: 1,
  up: -1,
  " ": PAGE_ROWS,
  pagedown: PAGE_ROWS,
  pageup: -PAGE_ROWS,
};

export interface KeyEffect {
  view?: Partial<ViewState>;
  input?: UserInput;
  /** The text of an unrecognized slash command. */
  unknownCommand?: string;
}

const openPage = (fullScreenPage: ViewState["fullScreenPage"]): Partial<ViewState> => ({
  fullScreenPage,
  scroll: 0,
});

function parseCommand(commandLine: string): KeyEffect {
  const [, name, argument = ""] = /^\/(\S*)\s*(.*)/.exec(commandLine.trim()) ?? [];
  const feature = argument.replace(/^(["'“])(.*)["'”]$/, "$2").trim();
  if (name === "help") return { view: openPage("keys") };
  if (name === "skip") return { input: "skip" };
  if (name === "new" && feature) return { input: { feature } };
  return name ? { unknownCommand: commandLine } : {};
}

function handleCommandKey(commandInput: string, key: string): KeyEffect {
  if (key === "return") {
    const effect = parseCommand(commandInput);
    return { ...effect, view: { ...openPage(undefined), ...effect.view, commandInput: undefined } };
  }
  if (key === "escape") return { view: { commandInput: undefined } };
  if (key === "backspace")
    return { view: { commandInput: [...commandInput].slice(0, -1).join("") || undefined } };
  return [...key].length === 1 ? { view: { commandInput: commandInput + key } } : {};
}

export function getKeyEffect(key: string, state: PairState, viewState: ViewState): KeyEffect {
  const { commandInput, fullScreenPage, scroll, logScroll, theme, isHelpHidden } = viewState;
  if (commandInput !== undefined) return handleCommandKey(commandInput, key);
  const step = SCROLL_STEPS[key] ?? (fullScreenPage ? { j: 1, k: -1, g: -scroll }[key] : undefined);
  if (step !== undefined) return { view: { scroll: Math.max(scroll + step, 0) } };
  if (key === "/") return { view: { commandInput: "/" } };
  if (key === "t") return { view: { theme: THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] } };
  if (fullScreenPage && ["escape", "return", "q", "v", "?"].includes(key))
    return {
      view: { ...openPage(undefined), isHelpHidden: isHelpHidden || fullScreenPage === "help" },
    };
  if (key === "escape") return { view: { isHelpHidden: true } };
  if (key === "?") return { view: openPage("keys") };
  if (key === "v")
    return { view: openPage(state.help && !isHelpHidden ? "help" : state.detailPage && "detail") };
  const nextLogScroll = { j: logScroll - 1, k: logScroll + 1, g: 0 }[key];
  if (nextLogScroll !== undefined) return { view: { logScroll: Math.max(nextLogScroll, 0) } };
  const input = KEY_INPUTS[key];
  if (input === "solution" && state.availableHelp === "all")
    return { input, view: openPage("help") };
  return input
    ? {
        input,
        view: {
          ...(fullScreenPage && openPage(undefined)),
          isHelpHidden: isHelpHidden && input !== "hint",
        },
      }
    : {};
}
