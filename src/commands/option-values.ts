// Parses numeric, shard and choice options, and throws a usage error for an invalid value.

import { type Shard, SINGLE_SHARD } from "../system/shard.ts";
import { createUsageError } from "../verdict/common-errors.ts";

export function parseShardOption(command: string, rawValue: string | undefined): Shard {
  if (rawValue === undefined) return SINGLE_SHARD;
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(rawValue) ? rawValue.split("/").map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw createUsageError(`--shard must be I/N with 1 <= I <= N, got "${rawValue}"`, command);
}

/**
 * Without `max` the value must be an integer. If `max` is 100, a trailing percent sign is allowed.
 */
export function parseNumberOption(
  command: string,
  option: string,
  rawValue: string | undefined,
  min: number,
  max?: number,
): number | undefined {
  if (rawValue === undefined) return undefined;
  const digits = max === 100 ? rawValue.replace(/%$/, "") : rawValue;
  const value = Number(digits);
  if (
    (max === undefined ? /^\d+$/ : /^\d*\.?\d+$/).test(digits) &&
    value >= min &&
    value <= (max ?? value)
  )
    return value;
  const expected =
    max === undefined ? `an integer of at least ${min}` : `a number from ${min} to ${max}`;
  throw createUsageError(`--${option} must be ${expected}, got "${rawValue}"`, command);
}

export function parseChoiceOption<const Choice extends string>(
  command: string,
  option: string,
  rawValue: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === rawValue.toLowerCase());
  if (!choice)
    throw createUsageError(
      `--${option} must be one of ${choices.join(", ")}, got "${rawValue}"`,
      command,
    );
  return choice;
}
