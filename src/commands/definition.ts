// The command definition, from which the parser, the help and the reference are derived.

import type { CommandVerdict } from "../output/results.ts";
import type { ProgressReporter } from "../verdict/progress.ts";

export interface OptionSpec {
  help: string;
  /** The value's placeholder in the help. Undefined for a boolean flag. */
  value?: string;
  repeatable?: boolean;
  required?: boolean;
  /**
   * Not exposed over MCP, because it grants authority, runs a shell command or writes outside the
   * project.
   */
  humanOnly?: boolean;
}

export type OptionSpecs = Record<string, OptionSpec>;

type OptionValue<Spec extends OptionSpec> = Spec extends { repeatable: true }
  ? string[]
  : Spec extends { value: string }
    ? Spec extends { required: true }
      ? string
      : string | undefined
    : boolean;

export interface CommandContext<Specs extends OptionSpecs = OptionSpecs> {
  options: { [Name in keyof Specs]: OptionValue<Specs[Name]> };
  operands: string[];
  /** The test command after `--`. */
  argv: string[] | undefined;
  /** The working directory. */
  cwd: string;
  timeout: number | undefined;
  progress: ProgressReporter;
  /** If true, stdout is reserved for the JSON verdict. */
  isJson: boolean;
}

export interface Command<Specs extends OptionSpecs = OptionSpecs> {
  name: string;
  summary: string;
  options: Specs;
  /**
   * The positional arguments as the usage shows them: `WRITE_LOCK_PATH`, `[LOCK]` or `[FILE...]`.
   */
  operands?: string;
  takesTestCommand?: boolean;
  /** The command writes no file and runs no project code. */
  readOnly?: boolean;
  /** Not exposed as an MCP tool. */
  humanOnly?: boolean;
  run(context: CommandContext<Specs>): Promise<CommandVerdict>;
}

export const defineCommand = <const Specs extends OptionSpecs>(
  definition: Command<Specs>,
): Command => definition as unknown as Command;

export const BASE_OPTION = {
  value: "REF",
  help: "The trusted branch or commit (default: the CI target, else the remote's default branch, else main or master)",
} as const;

/** Options of the commands that run in CI. `cli/main.ts` applies them to the returned verdict. */
export const CI_OPTIONS = {
  markdown: {
    value: "FILE",
    help: "Also write the verdict as Markdown, for a pull request comment",
    humanOnly: true,
  },
  advisory: { help: "Report findings, but exit with code 0", humanOnly: true },
} as const satisfies OptionSpecs;

export const GLOBAL_OPTIONS = {
  root: { value: "DIR", help: "Run as if started in this directory" },
  json: { help: "Print the verdict as one JSON object" },
  timeout: {
    value: "SECONDS",
    help: "Timeout for each test run (default: from the policy, else 600) and for each agent turn",
  },
  help: { help: "Show the usage" },
  version: { help: "Show the version" },
} as const satisfies OptionSpecs;
