// The headless UI: prints state changes as plain lines and answers prompts automatically.
import { escapeControlCharacters, type OutputLine } from "../../verdict/lines.ts";
import { sanitizeCodeLine } from "../../verdict/markup.ts";
import { PAIR_LOG, PHASE_NAMES } from "../messages.ts";
import type { Page, PairState, PromptKind, UserAction } from "../state.ts";
import type { UiChannel } from "./channel.ts";

const CODE_PROMPTS: PromptKind[] = ["code", "edge-case-code", "frozen-changed"];

export const formatPlainText = (lines: OutputLine[], indent = ""): string =>
  lines
    .map(({ text }) => `${escapeControlCharacters(indent + sanitizeCodeLine(text)).trimEnd()}\n`)
    .join("");

export function attachPlainOutput(ui: UiChannel, print: (text: string) => void): void {
  const printLines = (lines: OutputLine[], indent = ""): void =>
    print(formatPlainText(lines, indent));
  const printed = new WeakSet<Page>();
  let [loggedCount, lastHeading] = [0, ""];
  ui.addListener((state) => {
    printLines(state.log.slice(loggedCount));
    loggedCount = state.log.length;
    const heading = `${state.feature} ${state.phase}`;
    if (
      state.page.title &&
      state.phase !== "done" &&
      heading !== lastHeading &&
      state.page.lines.length === 0
    ) {
      print(`\n== ${PHASE_NAMES[state.phase]} ==\n`);
      lastHeading = heading;
    }
    for (const page of [state.prompt && state.page, state.help]) {
      if (!page || page.lines.length === 0 || printed.has(page) || page.isPending) continue;
      printed.add(page);
      printLines([{ text: `-- ${page.title}` }]);
      printLines(page.lines, "   ");
    }
  });
}

/** Calls `handler` once for each prompt, after the state machine has started to wait. */
export function addPromptListener(
  ui: UiChannel,
  handler: (prompt: PromptKind, state: PairState) => void,
): void {
  let lastPrompt: PromptKind | undefined;
  ui.addListener((state) => {
    const { prompt } = state;
    if (prompt && !lastPrompt)
      queueMicrotask(() => ui.state.prompt === prompt && handler(prompt, state));
    lastPrompt = prompt;
  });
}

/** Returns a function that approves each valid draft, and requests one refactoring per feature. */
export function createActionChooser(): (prompt: PromptKind, state: PairState) => UserAction {
  let hasRequestedRefactoring = false;
  return (prompt, { phase }) => {
    if (prompt === "draft-refused")
      return phase === "scaffold" || phase === "red" ? "quit" : "skip";
    if (prompt === "suite-failing") return "quit";
    const shouldRequest = prompt === "suite-passing" && !hasRequestedRefactoring;
    hasRequestedRefactoring = phase === "refactor" && prompt !== "intro";
    return shouldRequest ? "request-refactoring" : "confirm";
  };
}

/** Waits up to `greenTimeoutSeconds` for the code of each Red. */
export function answerPromptsAutomatically(ui: UiChannel, greenTimeoutSeconds: number): void {
  let timer: NodeJS.Timeout | undefined;
  const chooseAction = createActionChooser();
  addPromptListener(ui, (prompt, state) => {
    if (!CODE_PROMPTS.includes(prompt)) {
      clearTimeout(timer);
      timer = undefined;
      ui.consumeAction("timeout");
      ui.sendInput(chooseAction(prompt, state));
    } else if (!timer) {
      ui.appendLog(PAIR_LOG.formatWaitingForCode(greenTimeoutSeconds));
      timer = setTimeout(() => ui.sendInput("timeout"), greenTimeoutSeconds * 1000);
    }
  });
}
