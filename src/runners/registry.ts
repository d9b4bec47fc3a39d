// All built-in runners. If several match a package, the first wins.
import { getBasename } from "../system/files.ts";
import { combinePatterns } from "../system/patterns.ts";
import { bun } from "./bun/index.ts";
import { cargo } from "./cargo/index.ts";
import type { Runner, RunnerFiles } from "./contract.ts";
import { CUSTOM_RUNNER_FILES } from "./custom/index.ts";
import { go } from "./go/index.ts";
import { jest } from "./jest/index.ts";
import { maven } from "./maven/index.ts";
import { mocha } from "./mocha/index.ts";
import { node } from "./node/index.ts";
import { pytest } from "./pytest/index.ts";
import type { Toolchain } from "./toolchain.ts";
import { vitest } from "./vitest/index.ts";

export const RUNNERS: readonly Runner[] = [
  node,
  vitest,
  jest,
  mocha,
  bun,
  pytest,
  go,
  cargo,
  maven,
];

export const RUNNER_FILES: readonly RunnerFiles[] = [...RUNNERS, CUSTOM_RUNNER_FILES];

export const TOOLCHAINS = [...new Set(RUNNER_FILES.flatMap(({ toolchain }) => toolchain ?? []))];

/** Returns the value of `key` in each toolchain that defines it. */
export const getToolchainValues = <Key extends keyof Toolchain>(
  key: Key,
): NonNullable<Toolchain[Key]>[] =>
  TOOLCHAINS.map((toolchain) => toolchain[key]).filter((value) => value !== undefined);

export const DEPENDENCY_DIRECTORIES = getToolchainValues("dependencyDirectories").flat();
export const BIN_DIRECTORIES = getToolchainValues("binDirectory");

const CACHE_DIRECTORY = combinePatterns([
  /^\.(git|cache|\w+_cache)$/,
  ...getToolchainValues("cacheDirectory"),
]);

export const isCacheDirectory = (path: string): boolean => CACHE_DIRECTORY.test(getBasename(path));
