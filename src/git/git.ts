// The only module that spawns git. Only the unattended loop writes to the user's repository.
import fs from "node:fs";
import { createTempPath } from "../system/cleanup.ts";
import {
  type CapturedOutput,
  captureOutput,
  captureOutputAsync,
  captureOutputToFiles,
  type Env,
  isSuccessExit,
  type SpawnOptions,
} from "../system/process.ts";
import { CONFIG_ARGS, GitConfig } from "./config.ts";
import { createGitError } from "./errors.ts";

/** Variables that a git hook exports to its children, or that would alter a diff or a pathspec. */
const UNSAFE_GIT_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/;

export function removeGitVariables(env: Env = process.env): Env {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !UNSAFE_GIT_VARIABLES.test(name)),
  );
}

/** Splits the output of a git command that was run with `-z`. */
export function splitNulSeparated(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}

const createFailure = (args: string[], output: string): Error =>
  createGitError("git-failed", { command: args.join(" "), output: output.trim() });

function requireStdout(args: string[], { exitStatus, stdout, stderr }: CapturedOutput): Buffer {
  if (!isSuccessExit(exitStatus)) throw createFailure(args, stderr);
  return stdout;
}

/** Throws if git did not start or was killed by a signal. */
function requireExitCode(args: string[], captured: CapturedOutput): CapturedOutput {
  const { exitStatus } = captured;
  if (exitStatus.kind === "not-started")
    throw createGitError("git-missing", { cause: exitStatus.cause });
  if (exitStatus.kind === "killed") throw createFailure(args, exitStatus.signal);
  return captured;
}

export class Git {
  readonly #spawnOptions: SpawnOptions;
  #config: GitConfig | undefined;

  constructor(cwd: string, env: Env = {}) {
    // Without optional locks, `git status` does not write the index. Replace refs could substitute
    // the base's content.
    this.#spawnOptions = {
      cwd,
      env: {
        ...removeGitVariables(),
        GIT_OPTIONAL_LOCKS: "0",
        GIT_NO_REPLACE_OBJECTS: "1",
        LC_ALL: "C",
        ...env,
      },
    };
  }

  get config(): GitConfig {
    this.#config ??= new GitConfig(splitNulSeparated(this.tryRun(CONFIG_ARGS).stdout));
    return this.#config;
  }

  /** Runs git without throwing on a non-zero exit code. */
  tryRun(args: string[], input?: string): CapturedOutput {
    return requireExitCode(args, captureOutput(["git", ...args], this.#spawnOptions, input));
  }

  /** Like `tryRun`, but reports "timed-out" after `timeoutMs`. */
  tryRunWithTimeout(args: string[], timeoutMs: number): CapturedOutput {
    return requireExitCode(
      args,
      captureOutput(["git", ...args], { ...this.#spawnOptions, timeoutMs }),
    );
  }

  readOutput(args: string[], input?: string): Buffer {
    return requireStdout(args, this.tryRun(args, input));
  }

  /** Runs git and returns the path of a temp file with its stdout, for output of any size. */
  runToFile(args: string[], maxExitCode = 0): string {
    const { exitStatus, stdout, log } = captureOutputToFiles(["git", ...args], this.#spawnOptions);
    if (exitStatus.kind === "exited" && exitStatus.code <= maxExitCode) return stdout;
    throw createFailure(args, fs.readFileSync(log, "utf8"));
  }

  /** Returns the trimmed stdout, or undefined if git exits with a non-zero code. */
  queryLine(args: string[]): string | undefined {
    const { exitStatus, stdout } = this.tryRun(args);
    return isSuccessExit(exitStatus) ? stdout.toString().trimEnd() : undefined;
  }

  /** Like `tryRun`, but starts git immediately and does not block. */
  async tryRunAsync(args: string[], input?: string | Buffer): Promise<CapturedOutput> {
    const stdin = input === undefined ? undefined : createTempPath("in");
    if (stdin) fs.writeFileSync(stdin, input ?? "");
    return requireExitCode(
      args,
      await captureOutputAsync(["git", ...args], { ...this.#spawnOptions, stdin }),
    );
  }

  /**
   * Whether a non-ignored file in `pathspecs` matches the extended regular expression `pattern`.
   */
  async hasGrepMatch(pattern: string, pathspecs: string[]): Promise<boolean> {
    const grepArgs = ["grep", "-qIE", "--untracked", "--no-recurse-submodules", "-e", pattern];
    const captured = await this.tryRunAsync([...grepArgs, "--", ...pathspecs]);
    const hasNoMatch = captured.exitStatus.kind === "exited" && captured.exitStatus.code === 1;
    if (!hasNoMatch) requireStdout(grepArgs, captured);
    return !hasNoMatch;
  }

  readOutputAsync(args: string[], input?: string | Buffer): Promise<Buffer> {
    const output = this.tryRunAsync(args, input).then((captured) => requireStdout(args, captured));
    // Prevents an unhandled rejection if git fails before the caller awaits the result.
    output.catch(() => {});
    return output;
  }
}
