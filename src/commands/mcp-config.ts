// Formats the command or config that registers `rgr mcp` with each agent host.

import { getOwnCommand } from "../system/origin.ts";
import { quoteShellArguments } from "../system/shell.ts";
import { createUsageError } from "../verdict/common-errors.ts";

const formatJsonConfig = ([command, ...args]: string[]): string =>
  JSON.stringify({ mcpServers: { rgr: { command, args } } });

const formatAddCommand = (argv: string[], host: string): string =>
  `${host} mcp add rgr -- ${quoteShellArguments(argv)}`;

const HOST_FORMATTERS = new Map<string, (argv: string[], host: string) => string>([
  ["claude", formatAddCommand],
  ["codex", formatAddCommand],
  ["gemini", (argv) => `gemini mcp add rgr ${quoteShellArguments(argv.toSpliced(1, 0, "--"))}`],
  ["copilot", formatAddCommand],
  ["cursor", formatJsonConfig],
]);

/**
 * Uses absolute paths, because a host may start its servers with a different PATH than the shell's.
 */
export function formatMcpRegistration(host: string | undefined): string {
  const argv = [...getOwnCommand(), "mcp"];
  if (host === undefined) {
    const formatTitle = (name: string): string =>
      name === "cursor" ? "cursor, in ~/.cursor/mcp.json" : name;
    return [...HOST_FORMATTERS]
      .map(([name, formatEntry]) => `# ${formatTitle(name)}\n${formatEntry(argv, name)}`)
      .join("\n");
  }
  const formatEntry = HOST_FORMATTERS.get(host.toLowerCase());
  if (formatEntry) return formatEntry(argv, host.toLowerCase());
  throw createUsageError(
    `unknown host "${host}": expected one of ${[...HOST_FORMATTERS.keys()].join(", ")}`,
    "mcp-config",
  );
}
