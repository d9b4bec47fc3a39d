// Defines the commands that integrate rgr with agent hosts: `hook`, `mcp` and `mcp-config`.

import { createUsageError } from "../verdict/common-errors.ts";
import { type Command, defineCommand } from "./definition.ts";

/**
 * `cli/index.ts` starts these servers directly, so `run` is reached only if extra arguments were
 * passed.
 */
const defineServerCommand = (name: string, summary: string): Command =>
  defineCommand({
    name,
    summary,
    options: {},
    humanOnly: true,
    run() {
      throw createUsageError(`${name} takes no options: it reads its input from stdin`, name);
    },
  });

export const HOST_COMMANDS: readonly Command[] = [
  defineServerCommand("hook", "Handle one Claude Code or Codex hook event from stdin"),
  defineServerCommand("mcp", "Serve these commands as MCP tools over stdio"),
  defineCommand({
    name: "mcp-config",
    summary: "Print the command that registers the MCP server with an agent host",
    options: {},
    operands: "[claude|codex|gemini|copilot|cursor]",
    humanOnly: true,
    async run({ operands }) {
      const text = (await import("./mcp-config.ts")).formatMcpRegistration(operands[0]);
      return { findings: [], result: { command: "mcp-config", text } };
    },
  }),
];
