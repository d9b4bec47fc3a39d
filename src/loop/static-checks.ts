// The project's type check and lint commands: from the policy, or else detected from project files.
import fs from "node:fs";
import type { GateClient } from "../agents/gate-client.ts";
import type { Tree } from "../git/tree.ts";
import { BIN_DIRECTORIES, TOOLCHAINS } from "../runners/registry.ts";
import type { ToolFinder } from "../runners/toolchain.ts";
import { runShellCommand } from "../sandbox/execute.ts";
import type { Session } from "../session/session.ts";
import { createExecutionOptions } from "../session/test-commands.ts";
import { createTempPath } from "../system/cleanup.ts";
import { decodeUtf8, getBasename, readHeadAndTail } from "../system/files.ts";
import { isOnPath, isSuccessExit } from "../system/process.ts";
import { splitShellCommands } from "../system/shell.ts";

export interface StaticCheck {
  name: "typecheck" | "lint";
  commandLine: string;
}

export interface FailedCheck extends StaticCheck {
  output: string;
  /** The project files mentioned in `output`. */
  files: string[];
}

const CHECK_RULES = TOOLCHAINS.flatMap(({ staticChecks }) => staticChecks ?? []);
const TOOL_DIRECTORIES = [
  ...BIN_DIRECTORIES,
  ...CHECK_RULES.flatMap(({ toolDirectories = [] }) => toolDirectories),
];
const OUTPUT_BYTES_AT_EACH_END = 128 * 1024;

/** An empty command in the policy disables that check. */
export function detectStaticChecks({ head, policy, repository: { root } }: Session): StaticCheck[] {
  const findTool: ToolFinder = (name, args) => {
    const localPath = TOOL_DIRECTORIES.map((directory) => `${directory}/${name}`).find((file) =>
      fs.existsSync(`${root}/${file}`),
    );
    return localPath || isOnPath(process.env, name) ? `${localPath ?? name} ${args}` : undefined;
  };
  const detected = CHECK_RULES.map((rules) => rules.detect(head, findTool));
  return (["typecheck", "lint"] as const).flatMap((name) => {
    const commandLine = policy[name] ?? detected.map((commands) => commands[name]).find(Boolean);
    return commandLine ? { name, commandLine } : [];
  });
}

/** Returns the project files that `checks` execute, as in `sh tools/lint.sh`. */
export function findCheckScripts(checks: StaticCheck[], tree: Tree): string[] {
  const commands = checks.flatMap(({ commandLine }) => splitShellCommands(commandLine));
  const programs = commands.map(([program = "", ...args]) =>
    /^(ba|z)?sh$/.test(program) || CHECK_RULES.some(({ interpreter }) => interpreter?.test(program))
      ? args.find((arg) => !arg.startsWith("-"))
      : program,
  );
  return programs.map((file = "") => file.replace(/^\.\//, "")).filter((file) => tree.has(file));
}

/** Returns true if the change to `file` can affect what the checks accept. */
export function changesCheckConfig(before: Tree, after: Tree, file: string): boolean {
  return CHECK_RULES.some(({ configName, extractSettings }) => {
    const [oldSettings, newSettings] = [before, after].map((tree) =>
      JSON.stringify(extractSettings?.(file, tree.readText(file)?.replaceAll("\r\n", "\n") ?? "")),
    );
    return configName.test(getBasename(file)) || oldSettings !== newSettings;
  });
}

/**
 * Returns the failed checks. If `checks` is empty, detects them again: the run may have added some.
 */
export async function runStaticChecks(
  gate: GateClient,
  checks: StaticCheck[],
): Promise<FailedCheck[]> {
  const session = await gate.openSession();
  const { head, repository } = session;
  const { root } = repository;
  const options = {
    ...createExecutionOptions(session, head),
    root,
    env: { NO_COLOR: "1" },
  };
  const failed: FailedCheck[] = [];
  for (const check of checks.length > 0 ? checks : detectStaticChecks(session)) {
    const log = createTempPath("check");
    if (isSuccessExit(await runShellCommand(check.commandLine, options, log))) continue;
    const output = decodeUtf8(readHeadAndTail(log, OUTPUT_BYTES_AT_EACH_END)).replaceAll(
      `${root}/`,
      "",
    );
    const tokens = (output.match(/[^\s:()"'`,]+/g) ?? []).map((token) =>
      token.replace(/^\.\//, ""),
    );
    failed.push({
      ...check,
      output,
      files: [...new Set(tokens)].filter((token) => head.has(token)),
    });
  }
  return failed;
}
