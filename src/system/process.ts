// The only module that spawns processes. Output goes to files, because pipes fail in agent
// sandboxes.
import fs from "node:fs";
import path from "node:path";
import {
  assertDiskSpace,
  createTempPath,
  exitAsInterrupted,
  isInterrupted,
  registerCleanup,
  registerInterruptHandler,
} from "./cleanup.ts";
import { type ResourceLimits, watchResourceLimits } from "./resource-limits.ts";

export type Env = Record<string, string | undefined>;

export type ExitStatus =
  | { kind: "exited"; code: number }
  | { kind: "not-started"; cause: string }
  | { kind: "timed-out"; seconds: number }
  | { kind: "killed"; signal: string };

export interface SpawnOptions {
  cwd: string;
  env: Env;
}

export interface ProcessOptions extends SpawnOptions, ResourceLimits {
  /** The file that stdout and stderr are appended to. */
  log: string;
  /** A separate file for stdout. */
  stdout?: string;
  /** A file to read as stdin. */
  stdin?: string;
  timeoutSeconds?: number;
  onStarted?(pid: number): void;
  /** Terminates the process in the same way as a timeout. */
  signal?: AbortSignal;
  /** The delay between SIGTERM and SIGKILL. */
  graceMs?: number;
}

export interface CapturedOutput {
  exitStatus: ExitStatus;
  stdout: Buffer;
  stderr: string;
}

/** Like `CapturedOutput`, with the paths of the temp files that hold stdout and stderr. */
interface OutputFiles {
  exitStatus: ExitStatus;
  stdout: string;
  log: string;
}

const IS_WINDOWS = process.platform === "win32";
const GRACE_MS = 1000;
const SIGNAL_LAG_MS = 250;

// Loaded on first use: it takes milliseconds, and the hook seldom needs it.
const loadChildProcess = () => process.getBuiltinModule("node:child_process");

export const isSuccessExit = (exitStatus: ExitStatus): boolean =>
  exitStatus.kind === "exited" && exitStatus.code === 0;

/** On Windows, the name of the PATH variable is case-insensitive. */
export const getPathVariableName = (env: Env): string =>
  Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
export const getSearchPath = (env: Env): string[] =>
  env[getPathVariableName(env)]?.split(path.delimiter) ?? [];

export function findExecutable(directories: string[], program: string): string | undefined {
  const extensions = IS_WINDOWS ? [".exe", ".cmd", ".bat"] : [""];
  return directories
    .flatMap((directory) =>
      extensions.map((extension) => path.resolve(directory, program + extension)),
    )
    .find((file) => fs.existsSync(file));
}

export const isOnPath = (env: Env, program: string): boolean =>
  findExecutable(getSearchPath(env), program) !== undefined;

export function createShellArgv(line: string): string[] {
  return IS_WINDOWS ? ["cmd.exe", "/d", "/s", "/c", line] : ["/bin/sh", "-c", line];
}

/** Windows runs a `.cmd` shim only through cmd.exe, which has its own quoting rules. */
function resolveArgv(argv: string[], { env, cwd }: SpawnOptions): string[] {
  const [program = "", ...args] = argv;
  if (!IS_WINDOWS || program === "cmd.exe") return argv;
  const file =
    findExecutable(/[\\/]/.test(program) ? [cwd] : getSearchPath(env), program) ?? program;
  if (!/\.(cmd|bat)$/.test(file)) return [file, ...args];
  const quoted = args.map((arg) =>
    `"${arg.replaceAll('"', '""')}"`.replace(/["^&|<>()%!]/g, "^$&"),
  );
  return createShellArgv(`""${file}" ${quoted.join(" ")}"`);
}

function signalProcessGroup(pid: number, signal: "SIGTERM" | "SIGKILL"): void {
  if (IS_WINDOWS) {
    if (signal === "SIGTERM")
      loadChildProcess().spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], {
        stdio: "ignore",
      });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The process group has already exited.
  }
}

const readOutput = (argv: string[]): string =>
  String(captureOutput(argv, { cwd: "/", env: process.env }).stdout);

const toExitStatus = (code: number | null, signal: string | null): ExitStatus =>
  code === null ? { kind: "killed", signal: signal ?? "a signal" } : { kind: "exited", code };

async function runInProcessGroup(argv: string[], options: ProcessOptions): Promise<ExitStatus> {
  const { cwd, env, timeoutSeconds, graceMs = GRACE_MS } = options;
  const log = fs.openSync(options.log, "a");
  const stdout = options.stdout ? fs.openSync(options.stdout, "w") : log;
  const stdin = options.stdin === undefined ? undefined : fs.openSync(options.stdin, "r");
  const [file = "", ...args] = resolveArgv(argv, options);
  let child: import("node:child_process").ChildProcess;
  try {
    child = loadChildProcess().spawn(file, args, {
      cwd,
      env,
      stdio: [stdin ?? "ignore", stdout, log],
      detached: !IS_WINDOWS,
      windowsVerbatimArguments: file === "cmd.exe",
    });
  } finally {
    for (const descriptor of new Set([log, stdout, stdin ?? log])) fs.closeSync(descriptor);
  }
  const exited = new Promise<ExitStatus>((resolve) => {
    child.on("error", (error) => resolve({ kind: "not-started", cause: error.message }));
    child.on("exit", (code, signal) => resolve(toExitStatus(code, signal)));
  });
  const { pid } = child;
  if (pid === undefined) return exited;

  const killGroup = registerCleanup(() => signalProcessGroup(pid, "SIGKILL"));
  options.onStarted?.(pid);
  const stopGroup = async (): Promise<void> => {
    signalProcessGroup(pid, "SIGTERM");
    const killTimer = setTimeout(killGroup, graceMs);
    await exited;
    clearTimeout(killTimer);
    killGroup();
  };
  let timeoutStatus: ExitStatus | undefined;
  const timer =
    timeoutSeconds &&
    setTimeout(() => {
      timeoutStatus = { kind: "timed-out", seconds: timeoutSeconds };
      void stopGroup();
    }, timeoutSeconds * 1000);
  const startTime = performance.now();
  const limitTimer = watchResourceLimits(pid, options, readOutput, () => {
    timeoutStatus = {
      kind: "timed-out",
      seconds: Math.ceil((performance.now() - startTime) / 1000),
    };
    killGroup();
  });
  const unregisterInterrupt = registerInterruptHandler(stopGroup);
  options.signal?.addEventListener("abort", stopGroup);
  if (options.signal?.aborted) void stopGroup();
  const exitStatus = await exited;
  options.signal?.removeEventListener("abort", stopGroup);
  clearTimeout(timer);
  clearInterval(limitTimer);
  unregisterInterrupt();
  killGroup();
  // Ctrl-C also reaches a child that has not yet left this process group, and its exit event may
  // arrive before our own SIGINT.
  if (exitStatus.kind === "killed" && exitStatus.signal === "SIGINT")
    await new Promise((resolve) => setTimeout(resolve, SIGNAL_LAG_MS));
  // Never return the result of an interrupted run; the signal handler exits the process.
  if (isInterrupted()) await new Promise(() => {});
  return timeoutStatus ?? exitStatus;
}

/** Runs `argv` in a new process group, and kills the group's remaining processes afterwards. */
export async function runProcess(argv: string[], options: ProcessOptions): Promise<ExitStatus> {
  const exitStatus = await runInProcessGroup(argv, options);
  assertDiskSpace();
  return exitStatus;
}

function collectOutput({ exitStatus, stdout, log }: OutputFiles): CapturedOutput {
  const captured = {
    exitStatus,
    stdout: fs.readFileSync(stdout),
    stderr: isSuccessExit(exitStatus) ? "" : fs.readFileSync(log, "utf8"),
  };
  fs.unlinkSync(stdout);
  fs.unlinkSync(log);
  return captured;
}

export async function captureOutputAsync(
  argv: string[],
  options: Omit<ProcessOptions, "log" | "stdout">,
): Promise<CapturedOutput> {
  const [stdout, log] = [createTempPath("out"), createTempPath("err")];
  const exitStatus = await runInProcessGroup(argv, { ...options, stdout, log });
  if (!isSuccessExit(exitStatus)) assertDiskSpace();
  return collectOutput({ exitStatus, stdout, log });
}

/** Synchronous, for short commands where blocking is cheaper than an event loop iteration. */
export function captureOutput(
  argv: string[],
  options: SpawnOptions & { timeoutMs?: number },
  input?: string,
): CapturedOutput {
  return collectOutput(captureOutputToFiles(argv, options, input));
}

export function captureOutputToFiles(
  argv: string[],
  { timeoutMs, ...options }: SpawnOptions & { timeoutMs?: number },
  input?: string,
): OutputFiles {
  const [stdout, log, stdin] = [createTempPath("out"), createTempPath("err"), createTempPath("in")];
  if (input !== undefined) fs.writeFileSync(stdin, input);
  const stdio = [
    input === undefined ? "ignore" : fs.openSync(stdin, "r"),
    fs.openSync(stdout, "w"),
    fs.openSync(log, "w"),
  ] as const;
  const [file = "", ...args] = resolveArgv(argv, options);
  const { error, status, signal } = loadChildProcess().spawnSync(file, args, {
    ...options,
    stdio: [...stdio],
    timeout: timeoutMs,
    windowsVerbatimArguments: file === "cmd.exe",
  });
  for (const descriptor of stdio) if (descriptor !== "ignore") fs.closeSync(descriptor);
  // The child is in our process group, so the same SIGINT is pending for this process.
  if (signal === "SIGINT") exitAsInterrupted();
  if (status !== 0) assertDiskSpace();
  if (timeoutMs && (error as NodeJS.ErrnoException | undefined)?.code === "ETIMEDOUT")
    return { exitStatus: { kind: "timed-out", seconds: timeoutMs / 1000 }, stdout, log };
  return {
    exitStatus: error
      ? { kind: "not-started", cause: error.message }
      : toExitStatus(status, signal),
    stdout,
    log,
  };
}

export function formatExitStatus(exitStatus: ExitStatus): string {
  if (exitStatus.kind === "timed-out") return `the run timed out after ${exitStatus.seconds} s`;
  if (exitStatus.kind === "killed") return `the run was killed by ${exitStatus.signal}`;
  if (exitStatus.kind === "not-started") return `the run could not start: ${exitStatus.cause}`;
  return `the run exited with code ${exitStatus.code} without a complete test report`;
}
