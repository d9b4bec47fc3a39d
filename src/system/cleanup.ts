// Cleanup that must run however the process exits: temp directories, locks and child processes.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
const MIN_FREE_BYTES = 16 << 10;
const exitHandlers = new Set<() => void>();
const interruptHandlers = new Set<() => Promise<void>>();
let isListening = false;
let interrupted = false;
let tempRoot: string | undefined;
let tempCount = 0;

/** Runs every pending cleanup, as at exit. Afterwards the process can run another command. */
export function runExitHandlers(): void {
  // Reverse order: a later handler may still need the temp directory.
  for (const cleanUp of [...exitHandlers].reverse()) cleanUp();
  exitHandlers.clear();
  tempRoot = undefined;
}

function installProcessListeners(): void {
  if (isListening) return;
  isListening = true;
  process.on("exit", runExitHandlers);
  for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) {
    process.on(signal, async () => {
      interrupted = true;
      await Promise.all([...interruptHandlers].map((stop) => stop()));
      process.exit(code);
    });
  }
}

export const isInterrupted = (): boolean => interrupted;

/** Exits with SIGINT's exit code, for synchronous code that cannot wait for the signal handler. */
export const exitAsInterrupted = (): never => process.exit(SIGNAL_EXIT_CODES.SIGINT);

/** Runs `cleanUp` at exit. The returned function runs it immediately instead. */
export function registerCleanup(cleanUp: () => void): () => void {
  installProcessListeners();
  exitHandlers.add(cleanUp);
  return () => {
    if (exitHandlers.delete(cleanUp)) cleanUp();
  };
}

/** Awaits `stop` on Ctrl-C, before the exit handlers run. The returned function unregisters it. */
export function registerInterruptHandler(stop: () => Promise<void>): () => void {
  installProcessListeners();
  interruptHandlers.add(stop);
  return () => interruptHandlers.delete(stop);
}

function makeTreeWritable(target: string): void {
  if (!fs.lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) return;
  fs.chmodSync(target, 0o700);
  for (const name of fs.readdirSync(target)) makeTreeWritable(path.join(target, name));
}

export function removeTree(target: string): void {
  const removeTarget = (): void =>
    fs.rmSync(target, { recursive: true, force: true, maxRetries: 2 });
  try {
    removeTarget();
  } catch {
    // A failed permissions test can leave unwritable directories.
    makeTreeWritable(target);
    removeTarget();
  }
}

/** Returns an unused path inside a private temp directory that is removed at exit. */
export function createTempPath(label: string): string {
  if (!tempRoot) {
    // Install the listeners first, or a signal could arrive between creating the directory and
    // registering its removal.
    installProcessListeners();
    const created = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "rgr-")));
    registerCleanup(() => removeTree(created));
    tempRoot = created;
  }
  return path.join(tempRoot, `${label}${tempCount++}`);
}

/**
 * Throws if the temp directory is full. A program that cannot write fails in ways that resemble
 * valid results.
 */
export function assertDiskSpace(): void {
  const probePath = createTempPath("disk-space-probe");
  try {
    fs.writeFileSync(probePath, Buffer.alloc(MIN_FREE_BYTES));
  } finally {
    fs.rmSync(probePath, { force: true });
  }
}

export function createTempDirectory(label: string): string {
  const directory = createTempPath(label);
  fs.mkdirSync(directory);
  return directory;
}
