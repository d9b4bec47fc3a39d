// Agent programs, run headless with the prompt on standard input.
import fs from "node:fs";
import { removeGitVariables } from "../git/git.ts";
import { createTempPath } from "../system/cleanup.ts";
import { decodeUtf8, readHeadAndTail } from "../system/files.ts";
import {
  createShellArgv,
  type Env,
  isOnPath,
  isSuccessExit,
  runProcess,
} from "../system/process.ts";
import { getNestedString, parseObjectOrEmpty } from "../system/schema.ts";
import type { RgrError } from "../verdict/error.ts";
import type { Agent, AgentReply, AgentTurn } from "./agent.ts";
import { createAgentError } from "./errors.ts";
import { AGENT_ERRORS, buildPromptFileReference } from "./prompts.ts";

const OUTPUT_BYTES_AT_EACH_END = 256 * 1024;
/** Linux limits a single argument to 128 KiB. */
const MAX_ARGUMENT_BYTES = 100_000;

interface AgentProgram {
  /** A program that is not known to read standard input takes `prompt` as an argument. */
  buildArgv(prompt: string): string[];
  /** The minimal flags that allow edits. Undefined if unattended edits require `bypassFlags`. */
  editFlags: string[] | undefined;
  bypassFlags: string[];
  /** The JSON key of the final message. If undefined, the message is the entire standard output. */
  messageKey?: string;
}

const PROGRAMS = new Map<string, AgentProgram>([
  [
    "claude",
    {
      buildArgv: () => ["claude", "-p", "--output-format", "json"],
      editFlags: ["--permission-mode", "acceptEdits"],
      bypassFlags: ["--permission-mode", "bypassPermissions"],
      messageKey: "result",
    },
  ],
  [
    "codex",
    {
      buildArgv: () => ["codex", "exec", "-"],
      editFlags: ["--sandbox", "workspace-write", "-c", 'approval_policy="never"'],
      bypassFlags: ["--dangerously-bypass-approvals-and-sandbox"],
    },
  ],
  [
    "gemini",
    {
      buildArgv: () => [
        "gemini",
        "-p",
        "Follow the instructions above.",
        "--skip-trust",
        "-o",
        "json",
      ],
      editFlags: ["--approval-mode", "auto_edit"],
      bypassFlags: ["--approval-mode", "yolo"],
      messageKey: "response",
    },
  ],
  [
    "copilot",
    {
      buildArgv: () => ["copilot", "-s", "--no-ask-user"],
      editFlags: ["--allow-tool=write"],
      bypassFlags: ["--allow-all-tools"],
    },
  ],
  [
    "cursor",
    {
      buildArgv: (prompt) => ["agent", "-p", prompt, "--output-format", "json", "--trust"],
      editFlags: undefined,
      bypassFlags: ["--force"],
      messageKey: "result",
    },
  ],
]);

export const isAgentInstalled = (name: string, env: Env): boolean =>
  isOnPath(env, PROGRAMS.get(name)?.buildArgv("")[0] ?? name);

async function runProgram(
  buildArgv: AgentProgram["buildArgv"],
  { role, purpose, prompt, root, timeoutSeconds, onStarted }: AgentTurn,
  userEnv: Env,
  messageKey?: string,
): Promise<AgentReply> {
  const stdin = createTempPath("prompt");
  const stdout = createTempPath("stdout");
  const log = createTempPath("stderr");
  fs.writeFileSync(stdin, prompt);
  const env = {
    ...removeGitVariables(userEnv),
    RGR_ROLE: role,
    RGR_PURPOSE: purpose ?? role,
    PWD: root,
    LINEAR_API_KEY: undefined,
  };
  const fitsInArgument = Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES && !prompt.includes("\0");
  const exitStatus = await runProcess(
    buildArgv(fitsInArgument ? prompt : buildPromptFileReference(stdin)),
    {
      cwd: root,
      env,
      stdin,
      stdout,
      log,
      timeoutSeconds,
      onStarted,
    },
  );
  const [output = "", errors = ""] = [stdout, log].map((file) =>
    decodeUtf8(readHeadAndTail(file, OUTPUT_BYTES_AT_EACH_END)),
  );
  for (const file of [stdin, stdout, log]) fs.unlinkSync(file);
  const message = (messageKey && getNestedString(parseObjectOrEmpty(output), messageKey)) ?? output;
  return {
    message,
    transcript: errors + output,
    errorMessage: isSuccessExit(exitStatus)
      ? undefined
      : AGENT_ERRORS.formatExitError(exitStatus, message.trim() || errors),
  };
}

export function createProgramAgent(name: string, env: Env, bypassPermissions: boolean): Agent {
  const createError = (problem: "unknown" | "absent" | "needs-bypass"): RgrError =>
    createAgentError("bad-agent", { name, problem, known: [...PROGRAMS.keys()] });
  const program = PROGRAMS.get(name);
  if (!program) throw createError("unknown");
  if (!isAgentInstalled(name, env)) throw createError("absent");
  const permissionFlags = bypassPermissions ? program.bypassFlags : program.editFlags;
  if (!permissionFlags) throw createError("needs-bypass");
  return {
    label: bypassPermissions ? `${name}, with its permission checks bypassed` : name,
    isProgram: true,
    runTurn: (turn) =>
      runProgram(
        (prompt) => [...program.buildArgv(prompt), ...permissionFlags],
        turn,
        env,
        program.messageKey,
      ),
  };
}

export const createCommandAgent = (commandLine: string, env: Env): Agent => ({
  label: commandLine,
  isProgram: true,
  runTurn: (turn) => runProgram(() => createShellArgv(commandLine), turn, env),
});
