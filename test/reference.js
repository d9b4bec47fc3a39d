// Regenerates the Commands section of docs/reference.md from the command table: npm run reference
import fs from "node:fs";
import { GLOBAL_OPTIONS } from "../src/commands/definition.ts";
import { formatUsage, getOptionRows } from "../src/commands/help.ts";
import { COMMANDS } from "../src/commands/table.ts";

function formatOptionTable(options) {
  const rows = getOptionRows(options).map(
    ([name, description]) => `| \`${name.replaceAll("|", "\\|")}\` | ${description} |`,
  );
  return rows.length > 0 ? [["| Option | Meaning |", "|---|---|", ...rows].join("\n")] : [];
}

const parts = [
  "## Commands",
  "These options apply to every command, and may also precede its name.\n" +
    "Paths are relative to the current directory.",
  ...formatOptionTable(GLOBAL_OPTIONS),
  ...COMMANDS.flatMap((command) => [
    `### rgr ${command.name}`,
    `${command.summary}.`,
    `\`\`\`text\n${formatUsage(command)}\n\`\`\``,
    ...formatOptionTable(command.options),
  ]),
];
const referenceUrl = new URL("../docs/reference.md", import.meta.url);
fs.writeFileSync(
  referenceUrl,
  fs
    .readFileSync(referenceUrl, "utf8")
    .replace(/## Commands.*?(?=## Output)/s, () => `${parts.join("\n\n")}\n\n`),
);
