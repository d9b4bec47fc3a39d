// Parses argv into a command and its context, or throws a usage error that names the invalid
// argument.
import util from "node:util";
import {
  type Command,
  type CommandContext,
  GLOBAL_OPTIONS,
  type OptionSpecs,
} from "../commands/definition.ts";
import { COMMANDS, getSubcommands } from "../commands/table.ts";
import { MAX_TIMEOUT_SECONDS } from "../system/limits.ts";
import { createUsageError } from "../verdict/common-errors.ts";

export type CliRequest =
  | { kind: "help"; name: string | undefined }
  | { kind: "version" }
  | { kind: "run"; command: Command; context: Omit<CommandContext, "progress" | "isJson"> };

const COMMAND_NAMES = COMMANDS.map(({ name }) => name);

function tokenizeArguments(args: string[], options: OptionSpecs) {
  const types = Object.entries(options).map(([name, { value }]) => [
    name,
    { type: value ? "string" : "boolean" },
  ]);
  return util.parseArgs({
    args,
    options: { ...Object.fromEntries(types), help: { type: "boolean", short: "h" } },
    strict: false,
    tokens: true,
  }).tokens;
}

function formatSuggestion(input: string, candidates: string[], prefix = ""): string {
  const getCommonPrefixLength = (name: string): number =>
    [...name].findIndex((letter, index) => letter !== input[index]) >>> 0;
  const [best] = candidates
    .filter((name) => getCommonPrefixLength(name) >= 3 || name.includes(input))
    .sort((a, b) => getCommonPrefixLength(b) - getCommonPrefixLength(a));
  return best && input.length > 2 ? `; did you mean ${prefix}${best}?` : "";
}

/** Splits `args` at `--` into rgr's arguments and the test command. */
function splitAtSeparator(args: string[]): [cliArgs: string[], testCommand: string[] | undefined] {
  const index = args.indexOf("--");
  return index < 0
    ? [args, undefined]
    : [args.slice(0, index), index + 1 < args.length ? args.slice(index + 1) : undefined];
}

/** Separate from `parseArguments`, because usage errors are also printed as JSON. */
export const hasJsonFlag = (args: string[]): boolean =>
  splitAtSeparator(args)[0].includes("--json");

const getPositionals = (args: string[], options: OptionSpecs): string[] =>
  tokenizeArguments(args, options).flatMap((token) =>
    token.kind === "positional" ? [token.value] : [],
  );

/**
 * Returns the command name that starts at positional `index`. A subcommand's name has two words,
 * and its group may be a command too.
 */
function findCommandName(cliArgs: string[], index: number): string | undefined {
  const first = getPositionals(cliArgs, GLOBAL_OPTIONS)[index];
  const subcommands = first === undefined ? [] : getSubcommands(first);
  if (first === undefined || subcommands.length === 0) return first;
  // The group's options are needed to distinguish a subcommand from an option value, as in `gaps
  // --base fix`.
  const group = [...subcommands, ...COMMANDS.filter(({ name }) => name === first)];
  const second = getPositionals(
    cliArgs,
    Object.assign({}, GLOBAL_OPTIONS, ...group.map(({ options }) => options)),
  )[index + 1];
  const name = second === undefined ? first : `${first} ${second}`;
  return COMMAND_NAMES.includes(name) || !COMMAND_NAMES.includes(first) ? name : first;
}

export function parseArguments(args: string[]): CliRequest {
  const [cliArgs, argv] = splitAtSeparator(args);
  const isHelpCommand = getPositionals(cliArgs, GLOBAL_OPTIONS)[0] === "help";
  const name = findCommandName(cliArgs, isHelpCommand ? 1 : 0);
  const command = COMMANDS.find((candidate) => candidate.name === name);
  const throwUsageError = (problem: string): never => {
    throw createUsageError(problem, command?.name);
  };
  if (name !== undefined && !command && getSubcommands(name).length === 0)
    throwUsageError(`unknown command "${name}"${formatSuggestion(name, COMMAND_NAMES)}`);

  const options: OptionSpecs = { ...command?.options, ...GLOBAL_OPTIONS };
  const optionValues = new Map<string, string[]>();
  const positionals: string[] = [];
  for (const token of tokenizeArguments(cliArgs, options)) {
    if (token.kind === "positional") positionals.push(token.value);
    if (token.kind !== "option") continue;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    if (!option)
      return throwUsageError(
        `unknown option ${token.rawName}${formatSuggestion(token.name, Object.keys(options), "--")}`,
      );
    const isValueMissing =
      !token.value?.trim() || (!token.inlineValue && token.value.startsWith("--"));
    if (option.value && isValueMissing)
      throwUsageError(`${token.rawName} needs a value: ${token.rawName} ${option.value}`);
    if (!option.value && token.value !== undefined)
      throwUsageError(`${token.rawName} takes no value`);
    if (option.value && !option.repeatable && optionValues.has(token.name))
      throwUsageError(`${token.rawName} cannot be given twice`);
    optionValues.set(token.name, [...(optionValues.get(token.name) ?? []), token.value ?? ""]);
  }
  if (optionValues.has("version")) return { kind: "version" };
  if (!command || optionValues.has("help") || isHelpCommand) return { kind: "help", name };

  const operands = positionals.slice(command.name.split(" ").length);
  const extraOperand = command.operands?.includes("...")
    ? undefined
    : operands[command.operands?.split(" ").length ?? 0];
  if (extraOperand !== undefined)
    throwUsageError(
      `unexpected argument "${extraOperand}" for ${command.name}${command.takesTestCommand ? "; a test command goes after --" : ""}`,
    );
  if (operands.length === 0 && command.operands?.startsWith("[") === false)
    throwUsageError(`${command.name} needs ${command.operands}`);
  if (argv && !command.takesTestCommand)
    throwUsageError(
      `${command.name} takes no test command${command.name === "green" ? ": it reruns the command recorded at Red" : ""}`,
    );
  const values = Object.entries(command.options).map(([flag, { value, repeatable, required }]) => {
    const flagValues = optionValues.get(flag);
    if (required && !flagValues) throwUsageError(`${command.name} needs --${flag} ${value}`);
    return [
      flag,
      repeatable ? (flagValues ?? []) : value ? flagValues?.[0] : flagValues !== undefined,
    ];
  });
  const [rawTimeout] = optionValues.get("timeout") ?? [];
  const timeout = rawTimeout === undefined ? undefined : Number(rawTimeout);
  if (timeout !== undefined && !(timeout > 0 && timeout <= MAX_TIMEOUT_SECONDS))
    throwUsageError(
      `--timeout must be a number of seconds above 0 and at most ${MAX_TIMEOUT_SECONDS}, got "${rawTimeout}"`,
    );
  const [cwd = "."] = optionValues.get("root") ?? [];
  return {
    kind: "run",
    command,
    context: { options: Object.fromEntries(values), operands, argv, cwd, timeout },
  };
}
