// Runner adapter for `bun test`.

import { joinPath } from "../../system/files.ts";
import { isGlob } from "../../system/glob.ts";
import type { Runner } from "../contract.ts";
import * as js from "../javascript/index.ts";
import {
  NEVER_EXITS_MESSAGE,
  RETRIES_FAILURES,
  REWRITES_SNAPSHOTS,
  RUNS_OTHER_CODE_MESSAGE,
  RUNS_UNKNOWN_SUBSET,
} from "../options.ts";
import { matchesPathTarget } from "../results.ts";

export const bun: Runner = {
  ...js.JAVASCRIPT_RUNNER_DEFAULTS,
  name: "bun",
  installHint: "npm install --global bun",
  frameworks: ["bun:test"],
  defaultCommand: ["bun", "test"],
  currentTestFileExpression: "globalThis.Bun?.main",
  lacksCallCounts: true,
  options: {
    valueOptions: (
      "--timeout --seed --max-concurrency --path-ignore-patterns --environment --globals --conditions --define -d --loader -l " +
      "--reporter --reporter-outfile --reporter-junit-suites --coverage-reporter --coverage-dir --timings"
    ).split(" "),
    patternOptions: ["-t", "--test-name-pattern", "--grep"],
    preloadOptions: [
      "--preload",
      "-r",
      "--require",
      "--import",
      "--env-file",
      "--config",
      "-c",
      "--tsconfig-override",
    ],
    dropped:
      /^--(reporter.*|coverage.*|dots|only-failures|bail|timings|update-timings|pass-with-no-tests)$/,
    refused: [
      [/^(-u|--update-snapshots)$/, REWRITES_SNAPSHOTS],
      [/^--(watch|hot|inspect.*)$/, NEVER_EXITS_MESSAGE],
      [/^--(only|changed|shard|files-from)$/, RUNS_UNKNOWN_SUBSET],
      [/^--(retry|rerun-each)$/, RETRIES_FAILURES],
      [/^--todo$/, "counts a failing test as an expected failure"],
      [/^(-e|-p|--eval|--print|--cwd|--test-worker)$/, RUNS_OTHER_CODE_MESSAGE],
    ],
    refusedEnv: [
      [
        "BUN_OPTIONS",
        /(^|[\s"])(-[urt]\b|--(update|preload|require|import|retry|rerun|todo|only\b|watch|test-name))/,
        "changes test behaviour",
      ],
    ],
  },
  testSide: {
    ...js.JAVASCRIPT_TEST_SIDE,
    config: /(^|\/)(bunfig\.toml|\.env(\.test)?(\.local)?)$/,
    loadKeys: ["preload"],
  },

  detect: (project, directory) =>
    ["bun.lock", "bun.lockb", "bunfig.toml"].some((name) => project.has(joinPath(directory, name))),

  parseArgv(argv) {
    const index = argv.indexOf("test");
    const isDirectCommand =
      argv[0] === "bun" && index > 0 && argv.slice(1, index).every((arg) => arg.startsWith("-"));
    return isDirectCommand
      ? { program: ["bun", "test"], args: argv.slice(1).toSpliced(index - 1, 1) }
      : undefined;
  },

  // A positional argument is a substring filter on the path. A glob comes from a package script,
  // where the shell would expand it.
  matchesTarget: (target, file) =>
    matchesPathTarget(target, file) ||
    (!target.startsWith(".") && !isGlob(target) && file.includes(target)),

  loadTutorialSample: async (cwd) =>
    (await import("../javascript/tutorial-sample.ts")).createTutorialSample(bun, cwd),
  run: async (job) => (await import("./run.ts")).runBun(job),
};
