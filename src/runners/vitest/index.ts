// Runner adapter for Vitest, which reads results through a custom reporter.

import { joinPath } from "../../system/files.ts";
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
  RETRIES_FAILURES,
  REWRITES_SNAPSHOTS,
  RUNS_OTHER_CODE_MESSAGE,
  RUNS_UNKNOWN_SUBSET,
} from "../options.ts";
import { matchesPathTarget } from "../results.ts";

const CONFIG =
  /(^|\/)(vite\.config\.[cm]?[jt]s|vitest\.([\w.-]+\.)?(config|workspace|projects|shared)(\.[\w-]+)*\.([cm]?[jt]s|json)|\.env(\.test)?(\.local)?)$/;
/** Maps each subcommand to its equivalent option. */
const SUBCOMMANDS = new Map([
  ["run", "--run"],
  ["watch", "--watch"],
  ["dev", "--watch"],
  ["related", "--related"],
]);

export const vitest: Runner = {
  ...createPackageRunner(
    "vitest",
    expandExtensions(
      "vitest",
      "config.ts config.mts config.cts config.js config.mjs config.cjs workspace.ts",
    ),
  ),
  frameworks: ["vitest"],
  defaultCommand: ["npx", "vitest", "run"],
  currentTestFileExpression: "globalThis.__vitest_worker__?.filepath",
  options: {
    valueOptions: (
      "--root -r --dir --project --mode --environment --pool --exclude --maxWorkers --minWorkers --maxConcurrency --testTimeout " +
      "--hookTimeout --teardownTimeout --slowTestThreshold --configLoader --sequence.seed --sequence.hooks --browser.name --reporter " +
      "--outputFile --outputFile.json --outputFile.junit --coverage.provider --coverage.reporter --coverage.include " +
      "--coverage.exclude --coverage.reportsDirectory --typecheck.tsconfig --typecheck.checker"
    ).split(" "),
    patternOptions: ["-t", "--testNamePattern", "--tagsFilter"],
    preloadOptions: ["--config", "-c"],
    dropped:
      /^--(no-)?(run|reporters?|outputFile.*|coverage.*|bail|passWithNoTests|includeTaskLocation|ui|open)$|^--no-watch$/,
    refused: [
      [/^(-u|--update)$/, REWRITES_SNAPSHOTS],
      [/^(-w|--watch|--standalone|--inspect.*)$/, NEVER_EXITS_MESSAGE],
      [/^--(changed|related|shard|lastFailed)$/, RUNS_UNKNOWN_SUBSET],
      [/^--retry(\..*)?$/, RETRIES_FAILURES],
      [/^--dangerously/, "passes a run that had unhandled errors"],
      [/^--(merge-?[rR]eports|execArgv)$/, RUNS_OTHER_CODE_MESSAGE],
    ],
    refusedEnv: [["UPDATE_SNAPSHOT", /^(?!none$)./, REWRITES_SNAPSHOTS]],
  },
  testSide: {
    ...js.JAVASCRIPT_TEST_SIDE,
    config: new RegExp(`${MANUAL_MOCK.source}|${CONFIG.source}`),
    loadKeys: [
      "setupFiles",
      "globalSetup",
      "snapshotSerializers",
      "snapshotEnvironment",
      "environment",
      "runner",
    ],
  },
  buildDirectories: /(^|\/)node_modules\/\.vite[^/]*$/,

  parseArgv(argv) {
    const parsed = splitRunnerArgv("vitest", argv);

    if (!parsed || /^(bench|list|init)$/.test(parsed.args[0] ?? "")) return undefined;
    const subcommandIndex = parsed.args.findIndex((arg) => SUBCOMMANDS.has(arg));
    // After the first argument, only `run` is treated as a subcommand: `dev` may be the name of a
    // mode.
    const args = parsed.args.map(
      (arg, index) =>
        (index === subcommandIndex &&
          (subcommandIndex === 0 || arg === "run") &&
          SUBCOMMANDS.get(arg)) ||
        arg,
    );
    // Without `run`, vitest would start in watch mode.
    return { program: [...parsed.program, "run"], args };
  },

  matchesTarget: (target, file) =>
    matchesPathTarget(target, file) || file.toLowerCase().includes(joinPath(target).toLowerCase()),

  run: async (job) => (await import("./run.ts")).runVitest(job),
  mutantWorker: {
    sourcePattern: js.JAVASCRIPT_RUNNER_DEFAULTS.language,
    sharesState: true,
    open: async (...args) => (await import("./mutant-worker.ts")).openVitestWorker(...args),
  },
};
