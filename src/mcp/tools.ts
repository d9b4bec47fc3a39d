// Exposes the command table as MCP tools: builds their schemas and converts tool arguments to a
// command line.
import path from "node:path";
import { type Command, GLOBAL_OPTIONS, type OptionSpec } from "../commands/definition.ts";
import { COMMANDS } from "../commands/table.ts";
import { createSessionError } from "../session/errors.ts";
import { getPathWithin } from "../system/files.ts";
import {
  booleanSchema,
  createArraySchema,
  createObjectSchema,
  createSchema,
  createStringSchema,
  makeOptional,
  type Schema,
  SchemaError,
} from "../system/schema.ts";
import { createUsageError } from "../verdict/common-errors.ts";

interface ToolParameter {
  schema: object;
  validator: Schema<unknown>;
  required?: boolean;
}

const argumentSchema = createStringSchema("text", (value) => !value.includes("\0"));
const parseStringOrNumber: Schema<string> = (value, location) =>
  argumentSchema(typeof value === "number" ? String(value) : value, location);

const PROJECT_PARAMETER: ToolParameter = {
  schema: {
    type: "string",
    description: "The absolute path of the project. Other paths are relative to it",
  },
  validator: createStringSchema(
    "the project's absolute path",
    (value) => path.isAbsolute(value) && !value.includes("\0"),
  ),
  required: true,
};
const TIMEOUT_PARAMETER: ToolParameter = {
  schema: { type: "number", description: GLOBAL_OPTIONS.timeout.help },
  validator: createSchema("a number of seconds", (value) => typeof value === "number"),
};

function createParameter({
  help: description,
  value,
  repeatable,
  required,
}: OptionSpec): ToolParameter {
  const [schema, validator] = repeatable
    ? [{ type: "array", items: { type: "string" } }, createArraySchema(argumentSchema)]
    : value
      ? [{ type: "string" }, parseStringOrNumber]
      : [{ type: "boolean" }, booleanSchema];
  return { schema: { ...schema, description }, validator, required };
}

const TEST_COMMAND_PARAMETER = createParameter({
  help: "A direct test runner command as an argv array. Omit it to auto-detect the runner",
  repeatable: true,
});

const getExposedOptions = ({ options }: Command): [string, OptionSpec][] =>
  Object.entries(options).filter(([, option]) => !option.humanOnly);

function getParameters(command: Command): [string, ToolParameter][] {
  const { operands, takesTestCommand } = command;
  const operandsParameter = createParameter({
    help: `The positional arguments: ${operands}`,
    repeatable: true,
    required: !operands?.startsWith("["),
  });
  return Object.entries({
    project: PROJECT_PARAMETER,
    ...Object.fromEntries(
      getExposedOptions(command).map(([name, option]) => [name, createParameter(option)]),
    ),
    ...(operands && { operands: operandsParameter }),
    ...(takesTestCommand && { command: TEST_COMMAND_PARAMETER }),
    timeout: TIMEOUT_PARAMETER,
  });
}

export const MCP_TOOLS = new Map(
  COMMANDS.filter(({ humanOnly }) => !humanOnly).map((tool) => [
    tool.name.replaceAll(" ", "-"),
    tool,
  ]),
);

export function describeTools(): object[] {
  return [...MCP_TOOLS].map(([name, command]) => {
    const parameters = getParameters(command);
    const inputSchema = {
      type: "object",
      properties: Object.fromEntries(parameters.map(([key, { schema }]) => [key, schema])),
      required: parameters.filter(([, { required }]) => required).map(([key]) => key),
      additionalProperties: false,
    };
    const annotations = { readOnlyHint: command.readOnly === true };
    return {
      name,
      description: `rgr ${command.name}: ${command.summary}`,
      inputSchema,
      annotations,
    };
  });
}

function validateArguments(command: Command, toolArguments: unknown): Record<string, unknown> {
  const members = getParameters(command).map(([key, { validator, required }]) => [
    key,
    required ? validator : makeOptional(validator),
  ]);
  try {
    // Some models send null for an omitted argument.
    const present = Object.entries(toolArguments ?? {}).filter(([, value]) => value !== null);
    return createObjectSchema(Object.fromEntries(members))(Object.fromEntries(present), "");
  } catch (error) {
    throw error instanceof SchemaError ? createUsageError(error.message, command.name) : error;
  }
}

/**
 * Options are passed as `--name=value` and operands are validated, so that no value can be parsed
 * as another option.
 */
export function buildCommandLine(command: Command, toolArguments: unknown): string[] {
  const values = validateArguments(command, toolArguments);
  const project = String(values.project);
  const [operands = [], argv = []] = [values.operands, values.command] as (string[] | undefined)[];
  const optionLikeOperand = operands.find((operand) => operand.startsWith("-"));
  if (optionLikeOperand)
    throw createUsageError(
      `an operand cannot start with a dash: ${optionLikeOperand}`,
      command.name,
    );
  // Reject a program outside the project, even if it has a runner's name.
  const [program = ""] = argv;
  if (/[\\/]/.test(program) && getPathWithin(project, path.resolve(project, program)) === undefined)
    throw createSessionError("unknown-command", { argv });
  const options = [...getExposedOptions(command).map(([name]) => name), "timeout"].flatMap((name) =>
    [values[name] ?? []]
      .flat()
      .flatMap((value) =>
        value === false ? [] : value === true ? `--${name}` : `--${name}=${value}`,
      ),
  );
  return [
    ...command.name.split(" "),
    `--root=${project}`,
    ...options,
    ...operands,
    ...(argv.length > 0 ? ["--", ...argv] : []),
  ];
}
