// Runner adapter for `node --test`.
import type { Runner } from "../contract.ts";
import * as js from "../javascript/index.ts";
import {
  NEVER_EXITS_MESSAGE,
  RETRIES_FAILURES,
  REWRITES_SNAPSHOTS,
  RUNS_OTHER_CODE_MESSAGE,
  RUNS_UNKNOWN_SUBSET,
} from "../options.ts";

const CONFIG_OPTIONS = ["--config-file", "--experimental-config-file"];

export const node: Runner = {
  ...js.JAVASCRIPT_RUNNER_DEFAULTS,
  name: "node",
  installHint: "install Node.js 22 or newer",
  frameworks: ["node:test"],
  defaultCommand: ["node", "--test"],
  currentTestFileExpression: "process.argv[1]",
  isolatesFiles: true,
  options: {
    valueOptions: (
      "--test-reporter --test-reporter-destination --test-concurrency --test-timeout --conditions -C --disable-warning --tsconfig " +
      "--test-coverage-include --test-coverage-exclude --test-coverage-lines --test-coverage-branches --test-coverage-functions " +
      "--test-isolation --experimental-test-isolation --test-random-seed"
    ).split(" "),
    patternOptions: [
      "--test-name-pattern",
      "--test-skip-pattern",
      "--experimental-test-tag-filter",
    ],
    preloadOptions: [
      ..."--require -r --import --loader --experimental-loader --env-file --env-file-if-exists --test-global-setup".split(
        " ",
      ),
      ...["--experimental-package-map", ...CONFIG_OPTIONS],
    ],
    inlineValueOptions: CONFIG_OPTIONS,
    // Without one process per file, a load error or an early exit cannot be attributed to its file.
    dropped:
      /^--(test-reporter.*|test-coverage.*|(experimental-)?test-isolation|experimental-test-coverage)$/,
    refused: [
      [/^--test-update-snapshots$/, REWRITES_SNAPSHOTS],
      [/^--(watch.*|inspect.*)$/, NEVER_EXITS_MESSAGE],
      [/^--test-(only|shard)$/, RUNS_UNKNOWN_SUBSET],
      [/^--test-rerun-failures$/, RETRIES_FAILURES],
      [/^(-e|-p|-pe|--eval|--print|--run)$/, RUNS_OTHER_CODE_MESSAGE],
    ],
    refusedEnv: [js.NODE_OPTIONS_RULE],
  },
  testSide: {
    ...js.JAVASCRIPT_TEST_SIDE,
    config: /(^|\/)node\.config\.json$/,
    loadKeys: ["import", "require"],
  },

  // Only a script or an import shows that a project uses node:test.
  detect: () => false,

  parseArgv([program = "", ...args]) {
    const isDirectCommand = ["node", "tsx"].includes(program) && args.includes("--test");
    return isDirectCommand
      ? { program: [program, "--test"], args: args.filter((arg) => arg !== "--test") }
      : undefined;
  },

  loadTutorialSample: async (cwd) =>
    (await import("../javascript/tutorial-sample.ts")).createTutorialSample(node, cwd),
  run: async (job) => (await import("./run.ts")).runNode(job),
  mutantWorker: {
    sourcePattern: js.JAVASCRIPT_RUNNER_DEFAULTS.language,
    sharesState: true,
    open: async (...args) => (await import("./mutant-worker.ts")).openNodeWorker(...args),
  },
};
