// Generates the help text from the command table.
import { wrapToWidth } from "../system/display-width.ts";
import { type Command, GLOBAL_OPTIONS, type OptionSpec, type OptionSpecs } from "./definition.ts";
import { COMMANDS, getSubcommands } from "./table.ts";

const HELP_WIDTH = 80;
const COMMON_COMMANDS = [
  "red",
  "green",
  "refactor",
  "status",
  "check",
  "verify",
  "gaps",
  "mutate",
  "run",
  "pair",
  "tutorial",
];

type HelpRow = [name: string, description: string];

const formatOption = (name: string, { value }: OptionSpec): string =>
  `--${name}${value ? ` ${value}` : ""}`;

export function formatUsage({ name, options, operands, takesTestCommand }: Command): string {
  const requiredOptions = Object.entries(options).flatMap(([flag, option]) =>
    option.required ? formatOption(flag, option) : [],
  );
  if (requiredOptions.length < Object.keys(options).length) requiredOptions.push("[OPTIONS]");
  return ["rgr", name, ...requiredOptions, operands, takesTestCommand && "[-- TEST COMMAND]"]
    .filter(Boolean)
    .join(" ");
}

export const getOptionRows = (options: OptionSpecs): HelpRow[] =>
  Object.entries(options).map(([name, option]) => [
    formatOption(name, option),
    option.help + (option.repeatable ? ". Repeatable" : ""),
  ]);

const getCommandRows = (commands: readonly Command[]): HelpRow[] =>
  commands.map(({ name, summary }) => [name, summary]);

function formatColumns(title: string, rows: HelpRow[]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  const lines = rows.flatMap(([name, description]) =>
    wrapToWidth(description, HELP_WIDTH - width - 4).map(
      (part, index) => `  ${(index === 0 ? name : "").padEnd(width)}  ${part}`,
    ),
  );
  return rows.length === 0 ? [] : ["", title, ...lines];
}

/** Must fit on a 24-line terminal. */
function formatOverview(): string[] {
  const others = new Set(
    COMMANDS.map(({ name }) => name.split(" ")[0] ?? "").filter(
      (commandName) => !COMMON_COMMANDS.includes(commandName),
    ),
  );
  return [
    "rgr proves that named tests fail without a change and pass with it.",
    ...formatColumns(
      "Commands:",
      getCommandRows(
        COMMON_COMMANDS.flatMap((commandName) =>
          COMMANDS.filter(({ name }) => name === commandName),
        ),
      ),
    ),
    "",
    "More:",
    ...wrapToWidth(`  ${[...others].join(", ")}`, HELP_WIDTH),
    "",
    "For a command's options: rgr COMMAND --help",
    "Exit codes: 0 passed, 1 refused, 2 cannot judge",
  ];
}

/** `name` is a command, a group of commands, or both. */
function formatCommandHelp(name: string): string[] {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  return [
    ...(command ? [...wrapToWidth(command.summary, HELP_WIDTH), "", formatUsage(command)] : []),
    ...formatColumns("Options:", getOptionRows(command?.options ?? {})),
    ...formatColumns("Commands:", getCommandRows(getSubcommands(name))),
    ...formatColumns("Global options:", getOptionRows(GLOBAL_OPTIONS)),
  ];
}

export const formatHelp = (name: string | undefined): string =>
  (name === undefined ? formatOverview() : formatCommandHelp(name)).join("\n").trim();
