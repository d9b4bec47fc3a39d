// Expands `npm test` into its steps: `pretest` and `posttest`, each part of an `&&` chain, and the
// scripts that those call.
import { isInDirectory, joinPath } from "../../system/files.ts";
import { createGlobMatcher } from "../../system/glob.ts";
import { getNestedString, parseObjectOrEmpty } from "../../system/schema.ts";
import {
  quoteShellArguments,
  type ShellStep,
  splitAndChain,
  splitShellCommands,
} from "../../system/shell.ts";
import type { ProjectFiles } from "../contract.ts";
import { findDirectoryWithFile } from "../results.ts";
import type { CommandStep, StepLister } from "../toolchain.ts";
import { readScripts } from "./script-steps.ts";
import {
  enforcesCoverage,
  findSkipReason,
  isStaticCheck,
  runsOtherPackages,
  STOPS_AT_FIRST_EXIT,
} from "./step-kinds.ts";

type ShellState = Pick<CommandStep, "cwd" | "assignments" | "prelude">;

interface ScriptCall {
  name: string;
  args: string[];
}

const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const TRANSPARENT_ARGUMENT = /^(?:npx|cross-env|env|c8|nyc|-s|--silent|--if-present)$/;
const STATEFUL_BUILTIN = /^(?:export|source|\.|set|unset|umask|ulimit)$/;
const NEVER_FAILS = /^(?:true|:|echo|printf|exit 0)(?: |$)/;
const PLACEHOLDER_SCRIPT = /^echo .*no test specified/i;
const SCRIPT_CALL =
  /^(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|node --run|pnpm|yarn|npm(?= t(?:est)?\b)) ([^-\s]\S*)/;
const OTHER_PACKAGE_OPTION = /^(?:-w|-ws|-r|--(?:workspaces?|prefix|filter|recursive|cwd))(?:=|$)/;
const MAX_STEP_COUNT = 200;

/** Returns undefined unless `argv` only runs some of `scripts`. */
function findScriptCalls(scripts: Map<string, string>, argv: string[]): ScriptCall[] | undefined {
  const separatorIndex = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const words = argv
    .slice(0, separatorIndex)
    .filter((word) => !ASSIGNMENT.test(word) && !TRANSPARENT_ARGUMENT.test(word));
  const [program = "", ...args] = words;
  if (/^(?:run-[sp]|npm-run-all2?|concurrently)$/.test(program)) {
    if (args.some((arg) => STOPS_AT_FIRST_EXIT.test(arg))) return undefined;
    const calls = args
      .filter((arg) => !arg.startsWith("-"))
      .map((arg) => {
        const [pattern = "", ...scriptArgs] = arg
          .replace(/^(?:npm|pnpm|yarn|bun)(?::| run )/, "")
          .split(" ");
        // In a pattern of npm-run-all, a colon separates segments as a slash does in a path.
        const toPath = (name: string): string => name.replaceAll(":", "/");
        const isMatch = createGlobMatcher(toPath(pattern));
        return [...scripts.keys()]
          .filter((name) => isMatch(toPath(name)) && (pattern.includes("*") || name === pattern))
          .map((name) => ({ name, args: scriptArgs.filter((word) => word !== "--") }));
      });
    return calls.every((matches) => matches.length > 0) ? calls.flat() : undefined;
  }
  const [prefix, word] = SCRIPT_CALL.exec(words.join(" ")) ?? [];
  const name = word === "t" ? "test" : word;
  if (!prefix || !name || words.some((arg) => OTHER_PACKAGE_OPTION.test(arg))) return undefined;
  if (!scripts.has(name)) return argv.includes("--if-present") ? [] : undefined;
  const extraArgs = [...words.slice(prefix.split(" ").length), ...argv.slice(separatorIndex + 1)];
  return [{ name, args: extraArgs }];
}

function getScriptVariables(project: ProjectFiles, manifest: string, name: string) {
  const json = parseObjectOrEmpty(project.readText(manifest));
  const getVariable = (...keys: string[]) =>
    [`npm_package_${keys.join("_")}`, getNestedString(json, ...keys)] as const;
  const configKeys = Object.keys(json.config ?? {});
  return Object.fromEntries([
    ["npm_lifecycle_event", name],
    getVariable("name"),
    getVariable("version"),
    ...configKeys.map((key) => getVariable("config", key)),
  ]);
}

/** `callStack` has the scripts that are being expanded, so that recursion ends. */
function expandCalls(
  project: ProjectFiles,
  argv: string[],
  state: ShellState,
  callStack: string[],
): CommandStep[] | undefined {
  const directory = findDirectoryWithFile(project, state.cwd, "package.json");
  if (directory === undefined) return undefined;
  const scripts = readScripts(project, directory);
  const manifest = joinPath(directory, "package.json");
  const expandScript = (name: string, args: string[] = []): CommandStep[] => {
    const [script, id] = [scripts.get(name), joinPath(manifest, name)];
    if (!script || PLACEHOLDER_SCRIPT.test(script) || callStack.includes(id)) return [];
    const line = `${script} ${quoteShellArguments(args)}`.trim();
    const env = getScriptVariables(project, manifest, name);
    return expandLine(project, line, { ...state, cwd: directory, manifest, env }, [
      ...callStack,
      id,
    ]);
  };
  return findScriptCalls(scripts, argv)
    ?.flatMap(({ name, args }) => [
      ...expandScript(`pre${name}`),
      ...expandScript(name, args),
      ...expandScript(`post${name}`),
    ])
    .slice(0, MAX_STEP_COUNT);
}

function expandLine(
  project: ProjectFiles,
  line: string,
  initialState: ShellState & Pick<CommandStep, "manifest" | "env">,
  callStack: string[],
): CommandStep[] {
  const state = { ...initialState };
  const createStep = (text: string, isCompound: boolean): CommandStep => {
    const commands = splitShellCommands(text);
    return {
      ...state,
      text,
      isCompound,
      isStaticCheck: commands.every(isStaticCheck),
      enforcesCoverage: enforcesCoverage(project, state.cwd, text),
      runsOtherPackages: !isCompound && runsOtherPackages(text),
      skipReason: commands.map(findSkipReason).find(Boolean),
    };
  };
  const expandStep = ({ text, argv, rawArgs, hasRedirection }: ShellStep): CommandStep[] => {
    const [program = "", directory = ""] = argv;
    if (program === "cd" && /^[^$~/-][^$]*$/.test(directory)) {
      state.cwd = joinPath(state.cwd, directory);
      return [];
    }
    const isAssignment = argv.every((word) => ASSIGNMENT.test(word));
    if (program === "cd" || isAssignment || STATEFUL_BUILTIN.test(program)) {
      state.prelude = [...state.prelude, text.trim()];
      return [];
    }
    if (NEVER_FAILS.test(argv.join(" ")) && !hasRedirection) return [];
    const step = createStep(text.trim(), false);
    // Another repository is not part of the scratch copy.
    if (isInDirectory("..", state.cwd))
      return [{ ...step, skipReason: "it runs outside the repository" }];
    const assignments = [...state.assignments, ...rawArgs.filter((word) => ASSIGNMENT.test(word))];
    const calledSteps = step.enforcesCoverage
      ? undefined
      : expandCalls(project, argv, { ...state, assignments }, callStack);
    return calledSteps ?? [step];
  };
  return splitAndChain(line)?.flatMap(expandStep) ?? [createStep(line, true)];
}

export const listCommandSteps: StepLister["listCommandSteps"] = (project, { argv, cwd }) =>
  expandCalls(project, argv, { cwd, assignments: [], prelude: [] }, []) ?? [];
