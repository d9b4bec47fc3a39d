// Parses a runner's arguments by its option rules, and refuses options that would change what a
// test result means.
import path from "node:path";
import { joinPath } from "../system/files.ts";
import type { OptionRules, RunnerInvocation } from "./contract.ts";
import { createRunnerError } from "./errors.ts";

// The effects of refused options. Each completes the sentence "it ..." in the error message.
export const NEVER_EXITS_MESSAGE = "keeps the runner from exiting";
export const REWRITES_SNAPSHOTS = "rewrites snapshots, so the test would pass with any code";
export const RUNS_UNKNOWN_SUBSET = "runs a subset of the tests that rgr cannot determine";
export const RETRIES_FAILURES = "retries failed tests, which can turn a failure into a pass";
export const RUNS_OTHER_CODE_MESSAGE = "runs something other than the project's tests";

function assertInsideProject(option: string, value: string, cwd: string): void {
  if (
    path.isAbsolute(value) ||
    /^(data|https?|file):/.test(value) ||
    /^\.\.(\/|$)/.test(joinPath(cwd, value))
  ) {
    throw createRunnerError("refused-option", {
      option,
      effect: "points outside the project, so no other machine could replay it",
    });
  }
}

export function parseRunnerArguments(
  {
    valueOptions,
    patternOptions,
    preloadOptions,
    inlineValueOptions,
    dropped,
    refused,
    positionalsAreOptions,
  }: OptionRules,
  args: string[],
  cwd: string,
): Pick<RunnerInvocation, "options" | "targets" | "preloadedFiles"> {
  const parsed: ReturnType<typeof parseRunnerArguments> = {
    options: [],
    targets: [],
    preloadedFiles: [],
  };
  const remaining = [...args];
  for (let arg = remaining.shift(); arg !== undefined; arg = remaining.shift()) {
    const [, name = arg, inlineValue] = /^(-[^=]+)=(.*)$/s.exec(arg) ?? [];
    const isPositional = !arg.startsWith("-");
    // A rule may match an option name, or an option with its value.

    const effect =
      isPositional && !positionalsAreOptions
        ? undefined
        : refused.find(([pattern]) => pattern.test(name) || pattern.test(arg))?.[1];
    if (effect) throw createRunnerError("refused-option", { option: arg, effect });
    if (isPositional) {
      assertInsideProject(arg, arg, cwd);
      (positionalsAreOptions ? parsed.options : parsed.targets).push(arg);
      continue;
    }
    const takesNext =
      inlineValue === undefined &&
      !inlineValueOptions?.includes(name) &&
      [valueOptions, patternOptions, preloadOptions].some((names) => names.includes(name));
    const next = takesNext ? remaining.splice(0, 1) : [];
    if ((arg === "--" && !positionalsAreOptions) || dropped.test(name)) continue;
    const value = inlineValue ?? next[0];
    if (value !== undefined && !patternOptions.includes(name))
      assertInsideProject([arg, ...next].join(" "), value, cwd);
    if (value !== undefined && preloadOptions.includes(name))
      parsed.preloadedFiles.push(joinPath(cwd, value));
    parsed.options.push(arg, ...next);
  }
  return parsed;
}

/**
 * Finds the last option in `options` whose name matches the regular expression `names`. `index` is
 * -1 if there is none.
 */
export function findLastOption(
  options: string[],
  names: string,
): { index: number; value?: string } {
  const index = options.findLastIndex((option) => new RegExp(`^(${names})(=|$)`).test(option));
  const option = options[index];
  return { index, value: option && (/=(.*)/s.exec(option)?.[1] ?? options[index + 1]) };
}
