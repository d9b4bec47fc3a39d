// Runs one command line and returns its stdout, stderr and exit code.
import fs from "node:fs";
import path from "node:path";
import type { CommandContext } from "../commands/definition.ts";
import type { CommandVerdict } from "../output/results.ts";
import { createUsageError, toRgrError } from "../verdict/common-errors.ts";
import { defineFindings } from "../verdict/finding.ts";
import { escapeControlCharacters } from "../verdict/lines.ts";
import type { ProgressReporter } from "../verdict/progress.ts";
import { getExitCode, toVerdictJson } from "../verdict/verdict.ts";
import { type CliRequest, hasJsonFlag, parseArguments } from "./arguments.ts";

export interface TerminalOptions {
  colour: boolean;
  progress: ProgressReporter;
}

type OutputOptions = Pick<CommandContext, "progress" | "isJson">;

interface CommandOutcome {
  name: string;
  verdict: CommandVerdict;
  stderr?: string;
  advisory?: boolean;
}

const createCliFinding = defineFindings({
  advisory: () => ({ message: "exiting with code 0 because of --advisory" }),
});

function createErrorVerdict(error: unknown): CommandVerdict {
  if (process.env.RGR_DEBUG) console.error(error);
  return { findings: [toRgrError(error).finding] };
}

async function runCommand(
  { command, context }: CliRequest & { kind: "run" },
  output: OutputOptions,
): Promise<CommandOutcome> {
  const { name } = command;
  const { markdown, advisory = false } = context.options as {
    markdown?: string;
    advisory?: boolean;
  };
  const markdownFile = markdown && path.resolve(context.cwd, markdown);
  if (
    markdown === "-" ||
    (markdownFile && fs.statSync(markdownFile, { throwIfNoEntry: false })?.isDirectory())
  )
    throw createUsageError(`--markdown must be a file path, got "${markdown}"`, name);
  const verdict = await Promise.try(command.run, { ...context, ...output }).catch(
    createErrorVerdict,
  );
  const isUsageError = verdict.findings.some(({ code }) => code === "usage");
  if (isUsageError || !("markdown" in command.options)) return { name, verdict };
  let { findings, notes = [] } = verdict;
  let stderr = "";
  try {
    if (markdownFile || process.env.GITHUB_ACTIONS)
      stderr = (await import("./publish.ts")).publishVerdict(verdict, name, markdownFile, advisory);
  } catch (error) {
    findings = [...findings, ...createErrorVerdict(error).findings];
  }
  if (advisory && findings.length > 0) notes = [...notes, createCliFinding("advisory")];
  return { name, verdict: { ...verdict, findings, notes }, stderr, advisory };
}

async function dispatchCommandLine(args: string[], output: OutputOptions): Promise<CommandOutcome> {
  try {
    const request = parseArguments(args);
    if (request.kind === "run") return await runCommand(request, output);
    const text =
      request.kind === "help"
        ? (await import("../commands/help.ts")).formatHelp(request.name)
        : (await import("../system/origin.ts")).getVersion();
    return {
      name: request.kind,
      verdict: { findings: [], result: { command: request.kind, text } },
    };
  } catch (error) {
    return { name: "rgr", verdict: createErrorVerdict(error) };
  }
}

export async function main(
  args: string[],
  terminal: TerminalOptions,
): Promise<{ stdout: string; stderr: string; exitCode: number }> {
  const isJson = hasJsonFlag(args);
  const {
    name,
    verdict,
    stderr = "",
    advisory,
  } = await dispatchCommandLine(args, { progress: terminal.progress, isJson });
  const stdout = isJson
    ? `${escapeControlCharacters(JSON.stringify(toVerdictJson(verdict)))}\n`
    : (await import("../output/terminal.ts")).renderVerdict(verdict, name, terminal.colour);
  return { stdout, stderr, exitCode: advisory ? 0 : getExitCode(verdict) };
}
