// Entry point of `rgr hook`: handles one event from an agent host. Never exits with code 2, which
// hosts interpret as a denial.
import path from "node:path";
import { parseObjectOrEmpty } from "../system/schema.ts";
import { isTerminal, readStdin, writeToStream } from "../system/streams.ts";
import { RgrError } from "../verdict/error.ts";
import { HOOK_EVENT_HANDLERS } from "./events.ts";
import { INVALID_EVENT_MESSAGE } from "./messages.ts";

async function handleHookEvent(): Promise<number> {
  const event = parseObjectOrEmpty(isTerminal(0) ? undefined : readStdin());
  const { hook_event_name, cwd } = event;
  if (typeof hook_event_name !== "string") {
    writeToStream(2, `${INVALID_EVENT_MESSAGE}\n`);
    return 1;
  }
  try {
    const output = await HOOK_EVENT_HANDLERS.get(hook_event_name)?.({
      ...event,
      hook_event_name,
      cwd: path.resolve(typeof cwd === "string" ? cwd : "."),
    });
    if (output) writeToStream(1, `${JSON.stringify(output)}\n`);
  } catch (error) {
    // Ignore a damaged store: the gate reports it, and the hook must not block the edits that fix
    // it.
    if (!(error instanceof RgrError)) throw error;
  }
  return 0;
}

void handleHookEvent().then((exitCode) => process.exit(exitCode));
