// The key hints in the bottom row, and the help page that lists all keys.
import type { Page, PairState, PromptKind } from "../state.ts";
import { splitTextLines } from "./pages.ts";

/**
 * Each entry is a key and its action, most useful first: a narrow screen drops the last entries.
 */
const KEY_HINTS: Record<PromptKind, string[]> = {
  intro: ["enter continue"],
  scaffold: ["enter approve", "r redraft", "v view", "s skip"],
  contract: ["enter approve and freeze", "r redraft", "v view", "s skip"],
  code: ["h hint", "v tests", "enter run again", "s skip"],
  "edge-case-code": ["h hint", "v tests", "r reject it", "enter run again"],
  "frozen-changed": ["r restore the tests", "s skip"],
  withdraw: ["enter withdraw", "r cancel"],
  green: ["enter continue", "S solution", "h all hints", "v tests"],
  "failing-edge-case": ["enter accept", "r reject", "v view", "s skip"],
  "passing-edge-case": ["enter keep", "r reject", "v view", "s skip"],
  "suite-passing": ["a request a refactoring", "enter finish", "v view", "S solution"],
  "suite-failing": ["v suggestions", "s exit and resume later"],
  refactoring: ["enter keep", "r reject", "v view"],
  "draft-refused": ["r retry", "s skip"],
  finished: ["enter exit"],
};

export const GLOBAL_KEY_HINTS = ["? keys", "q quit"];
export const PAGER_KEY_HINTS = ["j/k scroll", "space page", "g top", "esc back"];
export const getKeyHints = ({ prompt }: PairState): string[] => (prompt ? KEY_HINTS[prompt] : []);

export const formatMoreIndicator = (count: number, key: string): string => `${count} more: ${key}`;
export const LOG_TITLE = "Log";
export const WINDOW_TOO_SMALL_TEXT = "Window too small. Resize it, or q to quit";
export const WATCHING_TEXT = "Watching for your save";

export const KEY_HELP_PAGE: Page = {
  title: "Keys",
  tone: "bold",
  lines: splitTextLines(`
enter       approve or continue
r           reject a draft, retry, or restore frozen tests
s           skip this phase; an open Red is withdrawn
h           a hint: where to look, the approach, then pseudocode
S           a reference solution, once the tests pass
v           view the tests, the draft or the suggestions in full
a           request a refactoring, validated in a scratch copy
↑ ↓ space   scroll the current page
j k g       scroll the log down, up, and to its end
esc         close a hint or a view
t           switch to the next theme
q           quit; rgr pair resumes the feature
/           type /help, /skip or /new "<feature>"`),
};
