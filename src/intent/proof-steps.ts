// Runs one IntentLock proof. Code under test can exit with code 0, so a step that invokes a known
// runner is judged by its test report.
import fs from "node:fs";
import path from "node:path";
import { Git, splitNulSeparated } from "../git/git.ts";
import { readGitStatusAsync } from "../git/repository.ts";
import type { Tree } from "../git/tree.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import { parseTrustedCommand } from "../runners/command.ts";
import type { ProjectFiles, RunnerInvocation } from "../runners/contract.ts";
import { type ExecutionOptions, executeTests, runShellCommand } from "../sandbox/execute.ts";
import type { Session } from "../session/session.ts";
import { createTempPath } from "../system/cleanup.ts";
import { createFileVersion, type FileVersion } from "../system/file-version.ts";
import { getPathWithin, isInDirectory, lstat } from "../system/files.ts";
import { type ExitStatus, isSuccessExit } from "../system/process.ts";
import { quoteShellArguments, type ShellStep, splitAndChain } from "../system/shell.ts";

export interface ProofOutcome {
  passed: boolean;
  /** True if any step was judged by its test report, not only by its exit code. */
  judgedByTests: boolean;
  exitStatus: ExitStatus;
  log: string;
}

/** The shell state that carries over from one step to the next. */
interface ShellState {
  cwd: string;
  env: Record<string, string>;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/**
 * These builtins change shell state that cannot be carried over, so a command line that uses one
 * runs as a single step.
 */
const STATEFUL_BUILTIN = /^(source|\.|set|unset|alias|eval|pushd|umask|ulimit|trap|exec)$/;
const NO_FILES: ProjectFiles = { has: () => false, readText: () => undefined, listPaths: () => [] };

const isFileName = (target: string): boolean => /\.\w+$/.test(target);
const withEnv = (options: ExecutionOptions, env: ShellState["env"]): ExecutionOptions => ({
  ...options,
  env: { ...options.env, ...env },
});

const runShellStep = (
  commandLine: string,
  options: ExecutionOptions,
  { cwd, env }: ShellState,
  log: string,
): Promise<ExitStatus> =>
  runShellCommand(
    cwd ? `cd ${quoteShellArguments([cwd])} && ${commandLine}` : commandLine,
    withEnv(options, env),
    log,
  );

const createShellOutcome = (
  log: string,
  exitStatus: ExitStatus = { kind: "exited", code: 0 },
): ProofOutcome => ({ passed: isSuccessExit(exitStatus), judgedByTests: false, exitStatus, log });

/** Returns the step's arguments after the shell has expanded variables and globs. */
async function expandArguments(
  { rawArgs, argv }: ShellStep,
  options: ExecutionOptions,
  state: ShellState,
  log: string,
): Promise<string[]> {
  if (!rawArgs.some((argument) => /[$*?[~]/.test(argument))) return argv;
  const output = createTempPath("arguments");
  const commandLine = `printf '%s\\0' ${rawArgs.join(" ")} > ${quoteShellArguments([output])}`;
  const exitStatus = await runShellStep(commandLine, options, state, log);
  return isSuccessExit(exitStatus) ? splitNulSeparated(fs.readFileSync(output)) : [];
}

/** Returns the scratch copy's current files, because an earlier step may have added a test. */
async function readScratchTree({ root }: ExecutionOptions, head: Tree): Promise<Tree> {
  const { changed, untracked } = await readGitStatusAsync(new Git(root));
  const readFileVersion = (file: string): FileVersion | undefined =>
    lstat(path.join(root, file))?.isFile()
      ? createFileVersion(fs.readFileSync(path.join(root, file)))
      : undefined;
  return head.withChanges(
    [...changed.keys(), ...[...untracked].filter(isProjectFile)].map((file) => [
      file,
      readFileVersion(file),
    ]),
  );
}

/**
 * If `cwd` is outside the scratch copy, the project's scripts do not apply and a plain file name is
 * not treated as escaping the project.
 */
function resolveInvocations(
  argv: string[],
  cwd: string,
  { head, customRunners }: Session,
): RunnerInvocation[] {
  if (!isInDirectory("..", cwd)) return parseTrustedCommand({ argv, cwd }, head, customRunners);
  const invocations = parseTrustedCommand({ argv, cwd: "" }, NO_FILES, customRunners).map(
    (invocation) => ({ ...invocation, cwd }),
  );
  // A package target, as in Go, can only be resolved from the project's files.
  return invocations.filter(({ targets }) => targets.every(isFileName));
}

async function runTestInvocation(
  invocation: RunnerInvocation,
  options: ExecutionOptions,
  { head, classifier, codeIndex }: Session,
): Promise<ProofOutcome> {
  const tree = await readScratchTree(options, head);
  const { targets } = invocation;
  // A target outside the scratch copy is in no tree, so it is passed to the runner verbatim.
  const isOutside = targets.some(
    (target) =>
      getPathWithin(options.root, path.resolve(options.root, invocation.cwd, target)) === undefined,
  );
  const resolvedInvocation = {
    ...invocation,
    ...(isOutside ? { options: [...invocation.options, ...targets], targets: [] } : {}),
    viaPackageManager: true,
  };
  const { report, exitStatus, log } = await executeTests(
    resolvedInvocation,
    classifier.selectTestFiles(tree, resolvedInvocation),
    {
      ...options,
      project: tree,
      outline: codeIndex.getOutline(tree),
    },
  );
  const isFiltered = invocation.options.some((option) =>
    invocation.runner.options.patternOptions.includes(option.split("=")[0] ?? ""),
  );
  // A whole suite or a filtered run may skip tests. In a file that the proof names, every test must
  // pass.
  const acceptedOutcomes =
    !targets.some(isFileName) || isFiltered
      ? ["passed", "skipped", "expected-failure"]
      : ["passed"];
  const outcomes = report?.tests.map(({ outcome }) => outcome) ?? [];
  const isClean =
    report?.fileFailures.length === 0 &&
    outcomes.includes("passed") &&
    outcomes.every((outcome) => acceptedOutcomes.includes(outcome));
  return { passed: isClean && isSuccessExit(exitStatus), judgedByTests: true, exitStatus, log };
}

async function runStep(
  step: ShellStep,
  options: ExecutionOptions,
  state: ShellState,
  session: Session,
  log: string,
): Promise<ProofOutcome> {
  const argv = step.isSimple ? await expandArguments(step, options, state, log) : [];
  const commandIndex = argv.findIndex(
    (argument, index) => !ASSIGNMENT.test(argument) && !(index === 0 && argument === "export"),
  );
  const command = commandIndex < 0 ? [] : argv.slice(commandIndex);
  const assignments = Object.fromEntries(
    argv
      .slice(0, argv.length - command.length)
      .map((argument) => ASSIGNMENT.exec(argument)?.slice(1))
      .filter((entry) => entry !== undefined),
  );
  const invocations = resolveInvocations(command, state.cwd, session);
  const [firstInvocation] = invocations;
  // A script's other steps, a coverage threshold or a redirection are part of the proof, so such a
  // step runs in the shell first.
  const isDirectInvocation =
    firstInvocation &&
    !step.hasRedirection &&
    String(
      [...firstInvocation.program, ...firstInvocation.options, ...firstInvocation.targets].sort(),
    ) === String(command.toSorted());
  let outcome = createShellOutcome(
    log,
    isDirectInvocation ? undefined : await runShellStep(step.text, options, state, log),
  );
  for (const invocation of invocations)
    if (outcome.passed)
      outcome = await runTestInvocation(
        invocation,
        withEnv(options, { ...state.env, ...assignments }),
        session,
      );
  if (command.length === 0) Object.assign(state.env, assignments);
  if (command[0] === "cd") {
    const directory = path.resolve(options.root, state.cwd, command[1] ?? "");
    state.cwd = getPathWithin(options.root, directory) ?? path.relative(options.root, directory);
  }
  return outcome;
}

export async function runProofCommand(
  commandLine: string,
  options: ExecutionOptions,
  session: Session,
): Promise<ProofOutcome> {
  const chain = splitAndChain(commandLine);
  const wholeCommand: ShellStep = {
    text: commandLine,
    rawArgs: [],
    argv: [],
    isSimple: false,
    hasRedirection: false,
  };
  const steps =
    chain && !chain.some(({ argv }) => STATEFUL_BUILTIN.test(argv[0] ?? ""))
      ? chain
      : [wholeCommand];
  const [state, log] = [{ cwd: "", env: {} }, createTempPath("proof")];
  let outcome = createShellOutcome(log);
  for (const step of steps) {
    if (!outcome.passed) break;
    const next = await runStep(step, options, state, session, log);
    outcome = { ...next, judgedByTests: outcome.judgedByTests || next.judgedByTests };
  }
  return outcome;
}
