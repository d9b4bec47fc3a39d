// Runner adapter for Jest, which reads results through a custom reporter.

import type { Runner } from "../contract.ts";
import * as js from "../javascript/index.ts";
import {
  createPackageRunner,
  expandExtensions,
  MANUAL_MOCK,
  splitRunnerArgv,
} from "../javascript/package-runner.ts";
import {
  NEVER_EXITS_MESSAGE,
  REWRITES_SNAPSHOTS,
  RUNS_OTHER_CODE_MESSAGE,
  RUNS_UNKNOWN_SUBSET,
} from "../options.ts";
import { matchesPathTarget } from "../results.ts";

const CONFIG =
  /(^|\/)((jest([.-][\w.-]+)?\.config(\.[\w-]+)*|jest-preset|babel\.config)\.([cm]?[jt]s|json)|\.babelrc(\.\w+)?)$/;
const PRELOAD_KEYS =
  "setupFiles setupFilesAfterEnv globalSetup globalTeardown testEnvironment testRunner preset resolver snapshotSerializers".split(
    " ",
  );

/** Jest accepts each option in kebab case and camel case. The option rules list only camel case. */
const toCamelCaseOption = (arg: string): string =>
  arg.replace(
    /^--(?!no-)([^=]+)/,
    (_, name: string) =>
      `--${name.replace(/-(\w)/g, (_dash, letter: string) => letter.toUpperCase())}`,
  );

function matchesPattern(pattern: string, file: string): boolean {
  try {
    return new RegExp(pattern.replace(/^\.\//, "^/"), "i").test(`/${file}`);
  } catch {
    // Not a regular expression but a glob, which the shell would have expanded.
    return false;
  }
}

export const jest: Runner = {
  ...createPackageRunner("jest", expandExtensions("jest.config", "js ts mjs cjs mts cts json")),
  frameworks: ["@jest/globals"],
  defaultCommand: ["npx", "jest"],
  currentTestFileExpression: 'globalThis[Symbol.for("$$jest-matchers-object")]?.state?.testPath',
  isolatesFiles: true,
  options: {
    valueOptions: (
      "--rootDir --roots --projects --selectProjects --ignoreProjects --maxWorkers -w --maxConcurrency --testTimeout --seed " +
      "--workerIdleMemoryLimit --cacheDirectory --reporters --outputFile --testResultsProcessor --coverageDirectory " +
      "--coverageReporters --coverageProvider --coverageThreshold --coveragePathIgnorePatterns --collectCoverageFrom"
    ).split(" "),
    patternOptions: [
      "-t",
      "--testNamePattern",
      "--testMatch",
      "--testRegex",
      "--testPathIgnorePatterns",
      "--modulePathIgnorePatterns",
    ],
    preloadOptions: ["--config", "-c", "--env", ...PRELOAD_KEYS.map((key) => `--${key}`)],
    dropped:
      /^--(no-)?(reporters|json|outputFile|testResultsProcessor|coverage.*|collectCoverage.*|bail|ci|passWithNoTests|runTestsByPath|testLocationInResults|cacheDirectory|watchman|notify)$|^-b$/,
    refused: [
      [/^(-[a-z]*u[a-z]*|--updateSnapshot)$/, REWRITES_SNAPSHOTS],
      [/^--watch(All)?$/, NEVER_EXITS_MESSAGE],
      [
        /^(-o|-f|--(onlyChanged|onlyFailures|lastCommit|changed.*|findRelatedTests|shard|filter))$/,
        RUNS_UNKNOWN_SUBSET,
      ],
      [/^--(listTests|showConfig|clearCache|init|runner)$/, RUNS_OTHER_CODE_MESSAGE],
      [
        /^(--(moduleNameMapper|transform|globals|testFailureExitCode)|(-c|--config)=\s*\{.*)$/s,
        "sets configuration outside a config file",
      ],
    ],
    refusedEnv: [["JEST_JASMINE", /^1$/, RUNS_OTHER_CODE_MESSAGE]],
  },
  testSide: {
    ...js.JAVASCRIPT_TEST_SIDE,
    config: new RegExp(`${MANUAL_MOCK.source}|${CONFIG.source}`),
    loadKeys: [...PRELOAD_KEYS, "transform", "snapshotResolver"],
    manifestKeys: {
      "package.json": [...js.TEST_SCRIPT_KEYS, "jest", "babel"],
    },
  },

  parseArgv(argv) {
    const parsed = splitRunnerArgv("jest", argv);
    if (!parsed) return undefined;
    const isInlineConfig = (arg: string, index: number): boolean =>
      /^(-c|--config)$/.test(arg) && /^\s*\{/.test(parsed.args[index + 1] ?? "");
    // Attach inline config to its option so that the option rules match it. --testPathPattern is
    // equivalent to a positional argument.
    const args = parsed.args
      .map((arg, index) => (isInlineConfig(arg, index) ? `${arg}=${parsed.args[index + 1]}` : arg))
      .map((arg) => toCamelCaseOption(arg).replace(/^--testPathPatterns?(=|$)/, ""));
    return { program: parsed.program, args: args.filter((arg) => arg !== "") };
  },

  matchesTarget: (target, file) => matchesPathTarget(target, file) || matchesPattern(target, file),

  run: async (job) => (await import("./run.ts")).runJest(job),
  mutantWorker: {
    sourcePattern: js.JAVASCRIPT_RUNNER_DEFAULTS.language,
    sharesState: true,
    open: async (...args) => (await import("./mutant-worker.ts")).openJestWorker(...args),
  },
};
