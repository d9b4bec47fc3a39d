// Runner adapter for Mocha, which reads results through a probe loaded with --require.

import type { Runner } from "../contract.ts";
import * as js from "../javascript/index.ts";
import {
  createPackageRunner,
  expandExtensions,
  splitRunnerArgv,
} from "../javascript/package-runner.ts";
import { NEVER_EXITS_MESSAGE, RETRIES_FAILURES, RUNS_OTHER_CODE_MESSAGE } from "../options.ts";

export const mocha: Runner = {
  ...createPackageRunner("mocha", expandExtensions(".mocharc", "js cjs mjs json jsonc yml yaml")),
  frameworks: ["mocha"],
  defaultCommand: ["npx", "mocha"],
  options: {
    valueOptions: (
      "--ui -u --timeout --timeouts -t --slow -s --extension --global --globals --jobs -j --reporter -R --reporter-option " +
      "--reporter-options -O --watch-files --watch-ignore --conditions"
    ).split(" "),
    patternOptions: ["--grep", "-g", "--fgrep", "-f", "--ignore", "--exclude"],
    preloadOptions: [
      "--require",
      "-r",
      "--file",
      "--config",
      "--package",
      "--import",
      "--loader",
      "--experimental-loader",
      "--env-file",
    ],
    // In parallel mode the files would load in workers, where the probe cannot observe them.
    dropped:
      /^(-[RObpj]|--(no-)?(reporter.*|bail|parallel|jobs|fail-zero|watch-files|watch-ignore))$/,
    refused: [
      [/^(-w|--watch|--inspect.*)$/, NEVER_EXITS_MESSAGE],
      [/^--retries$/, RETRIES_FAILURES],
      [/^--dry-?[rR]un$/, "passes every test without running it"],
      [/^--pass-on-failing-test-suite$/, "hides a failed run"],
      [/^(-n|--node-option|--eval|--print|--list-.*)$/, RUNS_OTHER_CODE_MESSAGE],
    ],
    refusedEnv: [
      [
        "MOCHA_OPTIONS",
        /(^|[\s"'])(-[rgfinw]\b|--(require|file|import|loader|node-option|config|package|retries|dry-?[rR]un|pass-on|f?grep|invert|ignore|exclude|watch))/,
        "changes test behaviour",
      ],
    ],
  },
  testSide: {
    ...js.JAVASCRIPT_TEST_SIDE,
    config: /(^|\/)\.mocharc(\.[\w-]+)+$/,
    loadKeys: ["require", "file", "import", "loader", "extends"],
    manifestKeys: {
      "package.json": [...js.TEST_SCRIPT_KEYS, "mocha"],
    },
  },

  parseArgv(argv) {
    const parsed = splitRunnerArgv("mocha", argv);
    // `--spec` is equivalent to a positional argument.
    return (
      parsed && {
        ...parsed,
        args: parsed.args.map((arg) => arg.replace(/^--spec(=|$)/, "")).filter((arg) => arg !== ""),
      }
    );
  },

  run: async (job) => (await import("./run.ts")).runMocha(job),
  mutantWorker: {
    sourcePattern: js.JAVASCRIPT_RUNNER_DEFAULTS.language,
    sharesState: true,
    open: async (...args) => (await import("./mutant-worker.ts")).openMochaWorker(...args),
  },
};
