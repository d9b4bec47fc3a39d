// Describes an ecosystem's quality checks as data. gate/rules/quality/ compares them.
import type { Setting } from "../syntax/settings/setting.ts";
import type { FileTree } from "../syntax/types.ts";

/**
 * Maps a value to a number that is higher if the check is stricter. An absent setting is 0. NaN
 * means that the value is computed, and cannot be compared.
 */
export type LevelParser = (value: string) => number;

export interface QualityOption {
  /** Such as "a coverage threshold". Options with the same `check` can replace one another. */
  check: string;
  /**
   * Matches a setting's dotted key, or a flag and its group `value`. The group `variant` names a
   * part of the check, such as a metric. Without one, the option covers every part.
   */
  pattern: RegExp;
  toLevel: LevelParser;
  /**
   * Matches the names of other tools for the check. A branch that adopts one may drop the option.
   */
  alternatives?: RegExp;
  /** The variants that together replace a value that has no variant. */
  variants?: string[];
  /** The option has an effect only in a file whose text matches. */
  requires?: RegExp;
}

export type SettingsReader = (tree: FileTree, path: string) => Setting[];

export interface QualityConfig {
  path: RegExp;
  options: QualityOption[];
  /** Returns the effective settings of a file that inherits, and that overrides no other file. */
  resolve?(tree: FileTree, path: string, readSettings: SettingsReader): Setting[];
}

export interface QualityRules {
  configs: QualityConfig[];
  /** Options on a command line, in any script, manifest or CI file. */
  flags: QualityOption[];
  /** Matches the files, other than `configs`, that contain command lines. */
  scriptPath?: RegExp;
  sourcePath?: RegExp;
  /** Matches a file-wide suppression, from the first character of its comment or attribute. */
  suppression?: RegExp;
  /** Whether a match of `suppression` lowers a check for the whole file. By default it does. */
  lowersCheck?(match: RegExpExecArray, path: string, base: FileTree): boolean;
  /** Matches a command that runs tests. The group `script` names the script that it calls. */
  testCommand?: RegExp;
  /** Matches the names of CI actions that may run tests. */
  testAction?: RegExp;
  /** Matches an argument with which `testCommand` runs no tests, or ignores their failure. */
  skipArgument?: RegExp;
}

export const COVERAGE = "a coverage threshold";
export const MUTATION = "a mutation threshold";
export const TYPE_CHECK = "the type checker's strictness";
export const LINT = "a lint check";
export const WARNINGS = "the treatment of warnings as errors";
export const TESTS = "the enforcement of tests";

const isTrue = (value: string): boolean => /^(?:true|yes|on|1|)$/i.test(value);

export const parsePercent: LevelParser = (value) =>
  value === "null" ? 0 : Number(value.replace(/%$/, ""));
export const parseRatio: LevelParser = (value) =>
  value.endsWith("%") ? parsePercent(value) : Math.round(Number(value) * 1e6) / 1e4;
/** For an upper limit, of which a lower value is stricter. */
export const parseMaximum: LevelParser = (value) => 1 / (1 + Math.max(Number(value), -2));
export const parseEnabled: LevelParser = (value) =>
  isTrue(value) ? 1 : /^(?:false|no|off|0|unset)$/i.test(value) ? 0 : Number.NaN;
/** For an option that turns a check off if it is true. */
export const parseDisabled: LevelParser = (value) => (isTrue(value) ? -1 : 0);
/** For an option that turns a check off if its value matches `pattern`. */
export const createDisablingParser =
  (pattern: RegExp): LevelParser =>
  (value) =>
    pattern.test(value) ? -1 : 0;

export const defineOption = (
  check: string,
  pattern: RegExp,
  toLevel: LevelParser,
  alternatives?: RegExp,
): QualityOption => ({ check, pattern, toLevel, alternatives });
