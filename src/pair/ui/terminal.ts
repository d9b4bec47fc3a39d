// Connects the state machine to an interactive terminal.

import { registerCleanup } from "../../system/cleanup.ts";
import { tryIgnoringErrors } from "../../system/files.ts";
import { writeToStream } from "../../system/streams.ts";
import { openTerminal } from "../../system/terminal.ts";
import type { OutputLine } from "../../verdict/lines.ts";
import { BUSY_LABELS, PAIR_LOG } from "../messages.ts";
import type { UiChannel } from "./channel.ts";
import { formatPlainText } from "./headless.ts";
import { getKeyEffect } from "./key-bindings.ts";
import { renderFrame, type ViewState } from "./render.ts";

const TICK_MS = 100;
/** How long `q` waits for an agent or a test run before it interrupts them like Ctrl-C. */
const QUIT_TIMEOUT_MS = 2000;

/**
 * In raw mode Ctrl-C is an ordinary key. SIGINT terminates child processes and restores the
 * terminal.
 */
const emitSigint = (): boolean => process.emit("SIGINT");

/** If `callback` is interrupted, prints `getExitLines()` instead of the verdict. */
export async function withTerminalUi<T>(
  ui: UiChannel,
  callback: () => Promise<T>,
  getExitLines: () => OutputLine[] = () => [],
): Promise<T> {
  const hasColour = !process.env.NO_COLOR;
  let viewState: ViewState = {
    theme: hasColour ? "terminal" : "plain",
    scroll: 0,
    logScroll: 0,
    tick: 0,
  };
  let { page, help } = ui.state;
  let isDrawScheduled = false;
  let quitTimer: NodeJS.Timeout | undefined;

  const drawFrame = (): void => {
    isDrawScheduled = false;
    const { rows, maxScroll } = renderFrame(
      quitTimer ? { ...ui.state, busyLabel: BUSY_LABELS.quitting } : ui.state,
      viewState,
      terminal.getSize(),
    );
    viewState = {
      ...viewState,
      scroll: Math.min(viewState.scroll, maxScroll.scroll),
      logScroll: Math.min(viewState.logScroll, maxScroll.logScroll),
    };
    terminal.drawRows(rows);
  };
  const updateView = (view: Partial<ViewState> = {}): void => {
    viewState = { ...viewState, ...view, ...(hasColour ? {} : { theme: "plain" }) };
    if (!isDrawScheduled) queueMicrotask(drawFrame);
    isDrawScheduled = true;
  };
  const handleKey = (key: string): void => {
    if (key === "ctrl-c") return void emitSigint();
    const { view, input, unknownCommand } = getKeyEffect(key, ui.state, viewState);
    if (input === "quit") quitTimer ??= setTimeout(emitSigint, QUIT_TIMEOUT_MS);
    updateView(view);
    if (unknownCommand) ui.appendLog(PAIR_LOG.formatUnknownCommand(unknownCommand));
    if (input) ui.sendInput(input);
  };
  let isFinished = false;
  // Registered before the terminal opens, so that it runs after the terminal closes.
  registerCleanup(
    () =>
      isFinished ||
      tryIgnoringErrors(["EIO"], () => writeToStream(1, formatPlainText(getExitLines()))),
  );
  const terminal = openTerminal(handleKey, updateView);
  ui.addListener((state) => {
    // Close the full-screen page, so that it does not hide a new result or draft.
    const isNewPage = state.page !== page;
    updateView({
      ...(isNewPage &&
        viewState.fullScreenPage !== "keys" && { fullScreenPage: undefined, scroll: 0 }),
      ...(!state.help &&
        help &&
        viewState.fullScreenPage === "help" && { fullScreenPage: undefined }),
      ...(state.help !== help && state.help?.isPending && { isHelpHidden: false }),
    });
    ({ page, help } = state);
  });
  const spinner = setInterval(
    () => (ui.state.busyLabel || quitTimer) && updateView({ tick: viewState.tick + 1 }),
    TICK_MS,
  );
  try {
    return await callback();
  } finally {
    isFinished = true;
    clearInterval(spinner);
    clearTimeout(quitTimer);
    terminal.close();
  }
}
