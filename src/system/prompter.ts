// Prompts the user on stderr, so that `--json` output stays valid. Piped answers are read line by
// line.
import readline from "node:readline";
import { Writable } from "node:stream";
import { isTerminal, writeToStream } from "./streams.ts";

export interface Prompter {
  /** Returns undefined at the end of input. The answer is not echoed if `isSecret` is true. */
  askQuestion(question: string, isSecret?: boolean): Promise<string | undefined>;
}

export async function runWithPrompter<T>(callback: (prompter: Prompter) => Promise<T>): Promise<T> {
  const isInteractive = isTerminal(0);
  let isMuted = false;
  const output = new Writable({
    write(chunk: Buffer, _, done): void {
      if (!isMuted) writeToStream(2, chunk.toString());
      done();
    },
  });
  const reader = readline.createInterface({
    input: process.stdin,
    output,
    terminal: isInteractive,
    historySize: 0,
  });
  reader.on("SIGINT", () => {
    reader.close();
    process.kill(process.pid, "SIGINT");
  });
  const lines = reader[Symbol.asyncIterator]();
  const askQuestion: Prompter["askQuestion"] = async (question, isSecret = false) => {
    if (isInteractive) {
      reader.setPrompt(question);
      reader.prompt();
    } else writeToStream(2, question);
    isMuted = isSecret;
    const { value } = await lines.next();
    isMuted = false;
    if (isSecret || !isInteractive) writeToStream(2, "\n");
    return value?.trim();
  };
  try {
    return await callback({ askQuestion });
  } finally {
    reader.close();
  }
}
