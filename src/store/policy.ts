// Parses the policy, `.rgr/config.json`: project settings that rgr cannot detect.

import { isSafePath } from "../system/files.ts";
import { MAX_TIMEOUT_SECONDS } from "../system/limits.ts";
import {
  booleanSchema,
  createArraySchema,
  createObjectSchema,
  createSchema,
  createStringSchema,
  globSchema,
  type InferSchema,
  makeOptional,
  nonNegativeIntegerSchema,
  parseConfigJson,
  refineSchema,
  type Schema,
  stringSchema,
} from "../system/schema.ts";
import { splitShellCommands } from "../system/shell.ts";
import { createStoreError } from "./errors.ts";
import { POLICY_PATH } from "./layout.ts";

export interface PolicyCommand {
  argv: string[];
  cwd: string;
  /** Globs, relative to `cwd`, of the JUnit XML reports that the command writes. */
  junit: string[] | undefined;
}

const argvArraySchema = refineSchema(
  createArraySchema(stringSchema),
  "a program with its arguments",
  ([program]) => Boolean(program),
);
const commandLineSchema = createStringSchema(
  "one command, with no && or |",
  (line) => splitShellCommands(line).length === 1,
);

const argvSchema: Schema<string[]> = (value, jsonPath) =>
  Array.isArray(value)
    ? argvArraySchema(value, jsonPath)
    : splitShellCommands(commandLineSchema(value, jsonPath)).flat();

const projectPathSchema = refineSchema(
  (value, jsonPath) => globSchema(value, jsonPath).replace(/^\.?\/|^\.$/, ""),
  "a path inside the project",
  (path) => path === "" || isSafePath(path.replace(/\/$/, "")),
);

const globListSchema: Schema<string[]> = (value, jsonPath) =>
  createArraySchema(projectPathSchema)(typeof value === "string" ? [value] : value, jsonPath);

const commandSchema: Schema<PolicyCommand> = (value, jsonPath) => {
  const commandObject = typeof value === "string" || Array.isArray(value) ? { run: value } : value;
  const {
    run,
    cwd = "",
    junit,
  } = createObjectSchema({
    run: argvSchema,
    cwd: makeOptional(projectPathSchema),
    junit: makeOptional(globListSchema),
  })(commandObject, jsonPath);
  return { argv: run, cwd: cwd.replace(/\/$/, ""), junit };
};

const percentSchema = createSchema<number>(
  "a number from 0 to 100",
  (value) => typeof value === "number" && value >= 0 && value <= 100,
);

/** An array that defaults to empty. */
const createListSchema =
  <T>(itemSchema: Schema<T>): Schema<T[]> =>
  (value = [], jsonPath) =>
    createArraySchema(itemSchema)(value, jsonPath);

const policySchema = createObjectSchema({
  maxCritical: makeOptional(nonNegativeIntegerSchema),
  maxHigh: makeOptional(nonNegativeIntegerSchema),
  minMutation: makeOptional(percentSchema),
  /** A change with no Red then passes only if it is equivalent. */
  pinnedNeedsWaiver: makeOptional(booleanSchema),
  /** Shell commands for `rgr run` that override detection. An empty string disables the check. */
  lint: makeOptional(stringSchema),
  typecheck: makeOptional(stringSchema),
  /** Included in every agent prompt. */
  rules: refineSchema(
    createListSchema(stringSchema),
    "a list of at most ten rules",
    (rules) => rules.length <= 10,
  ),
  source: createListSchema(projectPathSchema),
  tests: createListSchema(projectPathSchema),
  commands: createListSchema(commandSchema),
  /** Ignored directories that are too large to copy. A scratch copy symlinks them. */
  share: createListSchema(projectPathSchema),
  setup: makeOptional(stringSchema),
  timeout: makeOptional(
    createSchema<number>(
      "a number of seconds",
      (value) => typeof value === "number" && value > 0 && value <= MAX_TIMEOUT_SECONDS,
    ),
  ),
});

export type Policy = InferSchema<typeof policySchema>;

export const parsePolicy = (json = ""): Policy =>
  parseConfigJson(json, policySchema, (problem) =>
    createStoreError("bad-policy", { path: POLICY_PATH, problem }),
  );
