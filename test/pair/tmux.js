// Drives a real terminal through a tmux server on a private socket.
import { spawnSync } from "node:child_process";
import path from "node:path";

export const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

const quoteArgs = (args) => args.map((arg) => `'${arg.replaceAll("'", "'\\''")}'`).join(" ");

export class TmuxPane {
  #runTmux;

  /** Runs `argv` under a shell that then prints the exit code and the terminal's modes. */
  constructor(argv, { sandboxRoot, cwd, env, columns = 80, rows = 24 }) {
    const serverArgs = ["-u", "-f", "/dev/null", "-S", path.join(sandboxRoot, "tmux")];
    this.#runTmux = (...args) =>
      spawnSync("tmux", [...serverArgs, ...args], {
        cwd,
        env: { ...env, SHELL: "/bin/sh" },
        encoding: "utf8",
      }).stdout;
    const commandLine = `${quoteArgs(argv)}; echo "exit $? $(stty -a | grep -oE -- '-?icanon')"; exec cat`;
    this.#runTmux(
      "new-session",
      "-d",
      "-x",
      String(columns),
      "-y",
      String(rows),
      commandLine,
      ";",
      "set",
      "status",
      "off",
    );
    this.resize(columns, rows);
  }

  resize = (columns, rows) =>
    this.#runTmux("resize-window", "-x", String(columns), "-y", String(rows));
  pressKeys = (...keys) => this.#runTmux("send-keys", ...keys);
  typeText = (text) => this.#runTmux("send-keys", "-l", text);
  captureText = (...flags) => this.#runTmux("capture-pane", "-p", ...flags);
  expandFormat = (format) => this.#runTmux("display-message", "-p", format).trim();
  recordOutput = (file) => this.#runTmux("pipe-pane", `cat >> ${quoteArgs([file])}`);
  stop = () => this.#runTmux("kill-server");

  /** Waits until the pane contains all of `expected`, and returns its text. */
  async waitForText(...expected) {
    for (
      const deadline = Date.now() + 60_000;
      ;
      await new Promise((resolve) => setTimeout(resolve, 25))
    ) {
      const text = this.captureText();
      if (
        expected.every((part) => (typeof part === "string" ? text.includes(part) : part.test(text)))
      )
        return text;
      if (Date.now() > deadline)
        throw new Error(`Timed out waiting for ${expected.join(" and ")}:\n${text}`);
    }
  }

  /** Waits for each of `titles` in order and presses Enter. */
  async confirmPages(...titles) {
    for (const title of titles) {
      await this.waitForText(title, /^ enter /m);
      this.pressKeys("Enter");
    }
  }
}
