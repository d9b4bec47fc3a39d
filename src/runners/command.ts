// Parses a command into direct invocations of known runners. Package scripts and launchers are
// resolved statically, never run.

import { joinPath } from "../system/files.ts";
import { getNestedString, parseObjectOrEmpty } from "../system/schema.ts";
import { quoteShellArguments, splitShellCommands } from "../system/shell.ts";
import { RgrError } from "../verdict/error.ts";
import type { ProjectFiles, Runner, RunnerInvocation } from "./contract.ts";
import { parseRunnerArguments } from "./options.ts";
import { RUNNERS } from "./registry.ts";
import { findDirectoryWithFile, toInvocationPath } from "./results.ts";
import type { CommandStep } from "./toolchain.ts";

export interface TestCommand {
  argv: string[];
  cwd: string;
}

type ParseContext = Pick<RunnerInvocation, "cwd" | "env" | "viaPackageManager"> & {
  project: ProjectFiles;
  runners: readonly Runner[];
  visitedScripts: string[];
};

const PACKAGE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Programs that only start another program, whose name follows their own options. */
const LAUNCHER = /^(npx|bunx|pnpx|c8|nyc|cross-env|env|(npm|pnpm|yarn) exec|bun x|pnpm|yarn) /;
const NODE_PRELOAD =
  /(?:^|\s)(?:-r|--(?:require|import|(?:experimental-)?loader))[= ]["']?([^\s"']+)/g;
/** Environment variables that could substitute another program for the runner. */
const PROGRAM_OVERRIDE_VARIABLE = /^(PATH|LD_\w+|DYLD_\w+)$/;

function parseScriptInvocations(
  [manager = "", ...args]: string[],
  context: ParseContext,
): RunnerInvocation[] | undefined {
  if (!PACKAGE_MANAGERS.includes(manager)) return undefined;
  const separatorIndex = args.includes("--") ? args.indexOf("--") : args.length;
  const managerArgs = args
    .slice(0, separatorIndex)
    .filter(
      (arg, index) => !/^(--silent|-s)$/.test(arg) && !(index === 0 && /^run(-script)?$/.test(arg)),
    );
  // These options run the script of another package.
  if (
    managerArgs.some((arg) =>
      /^(-w|--workspaces?|--prefix|--filter|--recursive|--cwd|--dir)(=|$)/.test(arg),
    )
  )
    return [];
  const [name = "", ...extraArgs] = [...managerArgs, ...args.slice(separatorIndex + 1)];
  const directory = findDirectoryWithFile(context.project, context.cwd, "package.json");
  if (directory === undefined) return undefined;
  const manifest = parseObjectOrEmpty(
    context.project.readText(joinPath(directory, "package.json")),
  );
  const script = getNestedString(manifest, "scripts", name === "t" ? "test" : name);
  if (script === undefined) return undefined;
  const id = joinPath(directory, name);
  if (context.visitedScripts.includes(id)) return [];
  const scriptContext = {
    ...context,
    cwd: directory,
    viaPackageManager: true,
    visitedScripts: [...context.visitedScripts, id],
  };
  return splitShellCommands(script).flatMap((argv) => {
    if (argv[0] === "cd") scriptContext.cwd = joinPath(scriptContext.cwd, argv[1] ?? "");
    if (scriptContext.cwd.startsWith("..")) return [];
    const baseInvocations = parseInvocations(argv, scriptContext);
    if (extraArgs.length === 0) return baseInvocations;
    // Files passed after the script name replace its targets. A shell would only append them.
    return parseInvocations([...argv, ...extraArgs], scriptContext).map((invocation, index) => {
      const addedTargets = invocation.targets.slice(baseInvocations[index]?.targets.length);
      return addedTargets.length > 0 ? { ...invocation, targets: addedTargets } : invocation;
    });
  });
}

function parseInvocations(argv: string[], context: ParseContext): RunnerInvocation[] {
  const [program = "", ...programArgs] = argv;
  const [, name, value = ""] = ASSIGNMENT.exec(program) ?? [];
  if (name) {
    const isAllowed = context.visitedScripts.length > 0 && !PROGRAM_OVERRIDE_VARIABLE.test(name);
    const expandedValue = value.replace(
      /\$\{?(\w+)\}?/g,
      (_, variable: string) => process.env[variable] ?? "",
    );
    return isAllowed
      ? parseInvocations(programArgs, {
          ...context,
          env: { ...context.env, [name]: expandedValue },
        })
      : [];
  }
  const binName = /(?:^|\/)node_modules\/\.bin\/([^/]+)$/.exec(program)?.[1];
  if (binName)
    return parseInvocations([binName, ...programArgs], { ...context, viaPackageManager: true });
  for (const runner of context.runners) {
    const recognised = runner.parseArgv(argv, context.cwd);
    if (!recognised) continue;
    const { cwd, env, viaPackageManager } = context;
    const parts = parseRunnerArguments(runner.options, recognised.args, cwd);
    const preloads = [...(env.NODE_OPTIONS ?? "").matchAll(NODE_PRELOAD)].map(([, file = ""]) =>
      joinPath(cwd, file),
    );
    return [
      {
        runner,
        cwd,
        env,
        viaPackageManager,
        program: recognised.program,
        ...parts,
        preloadedFiles: [...parts.preloadedFiles, ...preloads],
      },
    ];
  }
  const scriptInvocations = parseScriptInvocations(argv, context);
  if (scriptInvocations) return scriptInvocations;
  const launcher = LAUNCHER.exec(argv.join(" "))?.[1];
  if (!launcher) return [];
  for (let index = launcher.split(" ").length; index < argv.length; index++) {
    const arg = argv[index] ?? "";
    const invocations = parseInvocations(argv.slice(index), {
      ...context,
      viaPackageManager: true,
    });
    if (invocations.length > 0) return invocations;
    // Skip option values only for coverage tools: a package manager's option may change the
    // directory.
    if (!["c8", "nyc"].includes(launcher) && !/^(--|-y|--yes|--no|--no-install|--bun)$/.test(arg))
      break;
  }
  return [];
}

/**
 * Returns the runner invocations that the command makes in `project`, or [] if no adapter
 * recognises it. `customRunners` come from the policy.
 */
export function parseTestCommand(
  { argv, cwd }: TestCommand,
  project: ProjectFiles,
  customRunners: readonly Runner[] = [],
): RunnerInvocation[] {
  return parseInvocations(argv, {
    project,
    runners: [...customRunners, ...RUNNERS],
    cwd,
    env: {},
    viaPackageManager: false,
    visitedScripts: [],
  });
}

/** Like `parseTestCommand`, but returns undefined if an option is refused. */
export const tryParseTestCommand = (
  ...args: Parameters<typeof parseTestCommand>
): RunnerInvocation[] | undefined => ignoreRefusedOption(() => parseTestCommand(...args));

/** Like `tryParseTestCommand`, for the first command of one step of a script. */
export function tryParseStep(
  { cwd, assignments, text, manifest }: CommandStep,
  project: ProjectFiles,
  customRunners: readonly Runner[],
): RunnerInvocation[] | undefined {
  const [argv = []] = splitShellCommands([...assignments, text].join(" "));
  return ignoreRefusedOption(() =>
    parseInvocations(argv, {
      project,
      runners: [...customRunners, ...RUNNERS],
      cwd,
      env: {},
      viaPackageManager: true,
      visitedScripts: [manifest],
    }),
  );
}

function ignoreRefusedOption(parse: () => RunnerInvocation[]): RunnerInvocation[] | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RgrError && error.code === "refused-option") return undefined;
    throw error;
  }
}

/**
 * Like `tryParseTestCommand`, for a command from outside the branch, which may name files outside
 * the project.
 */
export function parseTrustedCommand(
  { argv, cwd }: TestCommand,
  project: ProjectFiles,
  customRunners: readonly Runner[],
): RunnerInvocation[] {
  const toPlaceholder = (arg: string, index: number): string =>
    index > 0 && /^(\/|\.\.\/)/.test(arg) ? `./outside-${index}` : arg;
  const restoreArgument = (arg: string): string =>
    argv[Number(/^\.\/outside-(\d+)$/.exec(arg)?.[1])] ?? arg;
  const invocations =
    tryParseTestCommand({ argv: argv.map(toPlaceholder), cwd }, project, customRunners) ?? [];
  return invocations.map((invocation) => ({
    ...invocation,
    options: invocation.options.map(restoreArgument),
    targets: invocation.targets.map(restoreArgument),
  }));
}

export const isTestCommand = (command: TestCommand, project: ProjectFiles): boolean =>
  tryParseTestCommand(command, project)?.length !== 0;

/** Whether the invocation would run the root test `file`. */
export function isFileSelected(invocation: RunnerInvocation, file: string): boolean {
  const { runner, targets } = invocation;
  if (!runner.language.test(file) || runner.excludesFile?.(invocation.options, file)) return false;
  const relativePath = toInvocationPath(invocation, file);
  return targets.length === 0
    ? !relativePath.startsWith("../")
    : targets.some((target) => runner.matchesTarget(target, relativePath));
}

export const formatInvocation = ({ program, options, targets, cwd }: RunnerInvocation): string =>
  quoteShellArguments([...program, ...options, ...targets]) + (cwd ? ` (in ${cwd})` : "");
