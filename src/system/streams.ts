// Synchronous access to stdin, stdout and stderr. Initializing the runtime's stream objects takes
// longer than running a command.
import fs from "node:fs";

export const isTerminal = (descriptor: 0 | 1): boolean =>
  fs.fstatSync(descriptor).isCharacterDevice() &&
  (descriptor === 0 ? process.stdin : process.stdout).isTTY;

/** Retries `transfer` while a full or empty pipe makes it fail with EAGAIN. */
function retryOnEagain(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function writeToStream(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  try {
    for (let offset = 0; offset < bytes.length;)
      offset += retryOnEagain(() => fs.writeSync(descriptor, bytes, offset));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const size = retryOnEagain(() => fs.readSync(0, chunk));
    if (size === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, size));
  }
}
