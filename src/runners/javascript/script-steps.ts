// Finds the steps of a package script that run tests, and whether a failure of each step fails the
// script.
import { isShellLineFailing } from "../../languages/shell/exit-status.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getBasename, joinPath } from "../../system/files.ts";
import { createGlobMatcher } from "../../system/glob.ts";
import { isRecord, parseObjectOrEmpty } from "../../system/schema.ts";
import { RgrError } from "../../verdict/error.ts";
import { RUNS_OTHER_CODE_MESSAGE } from "../options.ts";
import type { ScriptAnalyzer, ScriptStep } from "../toolchain.ts";

/** Programs that run the command in their arguments and return its exit status. */
const WRAPPER_PROGRAM =
  /^(?:\w+=.*|npx|bunx|npm|pnpm|yarn|env|cross-env|c8|nyc|dotenvx?|env-cmd|doppler|op|infisical|time|timeout|nice|xvfb-run|docker)$/s;
/** Runners with no adapter, and tools that run the scripts of other packages. */
const OTHER_RUNNER =
  /^(?:ava|tape?|uvu|borp|lab|jasmine|karma|qunit|cypress|cucumber-js|wtr|web-test-runner|wireit|_mocha)\b(?![-.])|^(?:tsx|ts-node) (?:.* )?--test\b|^(?:turbo|nx|lerna|rush|moon|npm|pnpm|yarn|bun|deno|ng|ember|playwright|hardhat|craco|react-scripts|vue-cli-service|make) (?:.*[ =:])?test\b/;
const INFORMATIONAL_FLAG = /^--(?:version|help|dry-run)$/;
const ALWAYS_SUCCEED_FLAG =
  / --(?:pass-on-failing-test-suite|test-?failure-?exit-?code[= ]0)(?: |$)/i;
const SCRIPT_RUNNER = /^(?:run-[sp]|npm-run-all2?|concurrently)$/;
const MAX_SCRIPT_EXPANSIONS = 200;

export function readScripts(project: FileTree, directory: string): Map<string, string> {
  const { scripts } = parseObjectOrEmpty(project.readText(joinPath(directory, "package.json")));
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(
    entries.flatMap(([name, line]) => (typeof line === "string" ? [[name, line]] : [])),
  );
}

/** Returns undefined if `argv` runs no tests. */
function classifyTestCommand(
  argv: string[],
  isRunner: (argv: string[]) => boolean,
): ScriptStep["tests"] {
  const [program = "", ...args] = argv;
  if (args.some((argument) => INFORMATIONAL_FLAG.test(argument))) return undefined;
  try {
    if (isRunner(argv)) return "known";
  } catch (error) {
    if (!(error instanceof RgrError)) throw error;
    return "effect" in error.details && error.details.effect === RUNS_OTHER_CODE_MESSAGE
      ? undefined
      : "unknown";
  }
  if (OTHER_RUNNER.test([getBasename(program), ...args].join(" "))) return "unknown";
  const commandStarts = WRAPPER_PROGRAM.test(program)
    ? args.flatMap((argument, index) => (WRAPPER_PROGRAM.test(argument) ? [] : [index]))
    : [];
  return commandStarts.some((index) => classifyTestCommand(args.slice(index), isRunner))
    ? "unknown"
    : undefined;
}

/**
 * Returns the shell command lines that `argv` runs, or undefined if it does not run scripts of this
 * package.
 */
function expandScriptCommand(scripts: Map<string, string>, argv: string[]): string[] | undefined {
  const significantArgs = argv.filter(
    (argument) =>
      !/^(?:\w+=|(?:npx|cross-env|env|c8|nyc|-s|--silent|--if-present)$)/.test(argument),
  );
  const [program = "", ...args] = significantArgs;
  if (SCRIPT_RUNNER.test(program)) {
    return args.flatMap((argument) => {
      const matchingScripts = [...scripts.keys()].filter(
        createGlobMatcher(argument.replace(/^(?:npm|pnpm|yarn|bun):| .*/gs, "")),
      );
      return program === "concurrently" && !/^\w+:/.test(argument)
        ? [argument]
        : matchingScripts.map((name) => `npm run ${name}`);
    });
  }
  const [, name = "", extraArgs = ""] =
    /^(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|node --run|npm|pnpm|yarn) (\S+)(?: --)?( .*)?$/s.exec(
      significantArgs.join(" "),
    ) ?? [];
  const line = / (?:-w|-ws|-r|--workspaces?|--prefix|--filter|--recursive)\b/.test(
    significantArgs.join(" "),
  )
    ? undefined
    : scripts.get(name);
  return line === undefined ? undefined : [line + extraArgs];
}

export const analyzeSteps: ScriptAnalyzer["analyzeSteps"] = (scripts, name, isRunner) => {
  const simulateScript = (fails: (argv: string[]) => boolean, conditionsHold: boolean): boolean => {
    let expansionCount = 0;
    const failsAfterExpansion = (argv: string[]): boolean =>
      expandScriptCommand(scripts, argv)?.some(
        (line) => expansionCount++ < MAX_SCRIPT_EXPANSIONS && isShellLineFailing(line, simulation),
      ) ?? fails(argv);
    const simulation = { isFailingCommand: failsAfterExpansion, conditionResult: conditionsHold };
    return isShellLineFailing(scripts.get(name) ?? "", simulation);
  };
  const steps = new Map<string, ScriptStep>();
  for (const conditionsHold of [true, false]) {
    const reachedCommands: string[][] = [];
    // A simulation in which no command fails lists the commands that the script reaches.
    simulateScript((argv) => {
      reachedCommands.push(argv);
      return false;
    }, conditionsHold);
    for (const argv of reachedCommands) {
      const text = argv.join(" ");

      const failsScript =
        !ALWAYS_SUCCEED_FLAG.test(text) &&
        simulateScript((other) => other.join(" ") === text, conditionsHold);
      if (steps.get(text)?.failsScript !== false)
        steps.set(text, { tests: classifyTestCommand(argv, isRunner), failsScript });
    }
  }
  return [...steps.values()];
};
