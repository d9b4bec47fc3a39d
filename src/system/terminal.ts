// Full-screen terminal: reads keys, draws frames, and restores the terminal however the process
// exits.
import readline from "node:readline";
import { registerCleanup } from "./cleanup.ts";
import { writeToStream } from "./streams.ts";

/** Switches to the alternate screen, hides the cursor and disables line wrapping. */
const ENTER_SCREEN = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE_SCREEN = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

/**
 * How long to wait for the rest of an escape sequence. Readline's default of 500 ms would consume
 * the next key.
 */
const ESCAPE_TIMEOUT_MS = 30;

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface Terminal {
  getSize(): TerminalSize;
  /** Writes only the rows that have changed. */
  drawRows(rows: string[]): void;
  close(): void;
}

/** Returns the typed character, or a key name such as "return", "pagedown" or "ctrl-c". */
function getKeyName(
  character: string | undefined,
  { name = "", ctrl, meta }: readline.Key,
): string {
  if (ctrl) return `ctrl-${name}`;
  return character && !meta && !/\p{Cc}/u.test(character)
    ? character
    : name === "enter"
      ? "return"
      : name;
}

export function openTerminal(onKey: (key: string) => void, onResize: () => void): Terminal {
  const { stdin, stdout } = process;
  let drawnRows: string[] = [];
  let isOpen = true;
  const handleKeypress = (character: string | undefined, key: readline.Key): void =>
    onKey(getKeyName(character, key));
  const handleResize = (): void => {
    drawnRows = [];
    onResize();
  };
  const close = registerCleanup(() => {
    isOpen = false;
    stdin.off("keypress", handleKeypress).pause();
    stdout.off("resize", handleResize);
    try {
      writeToStream(1, LEAVE_SCREEN);
      stdin.setRawMode(false);
    } catch {
      // The terminal has hung up; the remaining exit handlers must still run.
    }
  });
  readline.emitKeypressEvents(stdin, {
    escapeCodeTimeout: ESCAPE_TIMEOUT_MS,
  } as unknown as readline.Interface);
  stdin.setRawMode(true).on("keypress", handleKeypress).resume();
  stdout.on("resize", handleResize);
  writeToStream(1, ENTER_SCREEN);
  return {
    getSize: () => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 }),
    drawRows(rows) {
      if (isOpen)
        writeToStream(
          1,
          rows
            .map((row, index) =>
              row === drawnRows[index] ? "" : `\x1b[${index + 1};1H\x1b[2K${row}`,
            )
            .join(""),
        );
      drawnRows = rows;
    },
    close,
  };
}
