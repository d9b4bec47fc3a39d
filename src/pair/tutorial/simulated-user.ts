// Simulates the user in a headless tutorial, with real saves that the file watcher detects.
import { writeTextFiles } from "../../agents/file-edits.ts";
import type { TutorialSample } from "../../runners/tutorial-sample.ts";
import type { OutputLine } from "../../verdict/lines.ts";
import type { UiChannel } from "../ui/channel.ts";
import { addPromptListener, createActionChooser } from "../ui/headless.ts";
import { SIMULATED_USER_LOG } from "./messages.ts";

const WATCH_TIMEOUT_MS = 1000;

export function simulateTutorialUser(
  ui: UiChannel,
  root: string,
  { modulePath, sources, tamperedContract }: TutorialSample,
): void {
  const saveFile = (logLine: OutputLine, content: string, path = modulePath): void => {
    ui.appendLog(logLine);
    writeTextFiles(root, [[path, content]]);
    const { log } = ui.state;
    // Some sandboxes and mounted directories emit no file events.
    setTimeout(
      () => ui.state.prompt && ui.state.log === log && ui.sendInput("save"),
      WATCH_TIMEOUT_MS,
    );
  };
  const steps = [
    () => saveFile(SIMULATED_USER_LOG.firstAttempt, sources.firstAttempt),
    () => saveFile(SIMULATED_USER_LOG.tampering, tamperedContract.content, tamperedContract.path),
    async () => {
      ui.appendLog(SIMULATED_USER_LOG.hint);
      await ui.onHelp("hint");
      saveFile(SIMULATED_USER_LOG.working, sources.working);
    },
    () => saveFile(SIMULATED_USER_LOG.limitCheck, sources.limitChecked),
  ];
  const chooseAction = createActionChooser();
  addPromptListener(ui, (prompt, state) => {
    if (prompt === "code" || prompt === "edge-case-code")
      (steps.shift() ?? (() => ui.sendInput("timeout")))();
    else if (prompt === "frozen-changed") {
      ui.appendLog(SIMULATED_USER_LOG.restore);
      ui.sendInput("reject");
    } else ui.sendInput(prompt === "draft-refused" ? "quit" : chooseAction(prompt, state));
  });
}
