// Resolves a user-supplied command, a receipt's command or the project's configuration to runner
// invocations.
import path from "node:path";
import type { Tree } from "../git/tree.ts";
import {
  detectSuites,
  parseSuites,
  type Suite,
  type SuiteDetectionContext,
} from "../project/suites.ts";
import { isFileSelected, type TestCommand, tryParseTestCommand } from "../runners/command.ts";
import type { RunnerInvocation } from "../runners/contract.ts";
import type { ScratchExecutionOptions } from "../sandbox/scratch-copy.ts";
import type { Cycle } from "../store/receipts.ts";
import { getPathWithin, lstat } from "../system/files.ts";
import { createSessionError } from "./errors.ts";
import { getRedactor } from "./private-data.ts";
import type { Session } from "./session.ts";

/** Throws `bad-policy-command` if the policy lists a command that rgr cannot run. */
export function createSuiteDetector(session: Session): SuiteDetectionContext {
  const { classifier, codeIndex, policy, head, customRunners } = session;
  for (const command of policy.commands) {
    const isSupported = parseSuites(command, head, customRunners).length > 0;
    if (!isSupported || !lstat(path.join(session.repository.root, command.cwd)))
      throw createSessionError("bad-policy-command", { ...command, known: isSupported });
  }
  return { classifier, codeIndex, commands: policy.commands, customRunners };
}

/**
 * Converts `userPath` to a path relative to the repository root. Throws if it is outside the
 * repository.
 */
export function resolveUserPath({ repository: { root, cwd } }: Session, userPath: string): string {
  const projectPath = getPathWithin(root, path.resolve(root, cwd, userPath));
  if (projectPath === undefined)
    throw createSessionError("bad-path", { path: userPath, problem: "outside" });
  return projectPath;
}

/** Returns `session` with the program directory of the last Red, which its receipt omits. */
export function withRecordedProgramDirectory(session: Session): Session {
  const { programFolder } = session.local.manifest;
  return programFolder
    ? { ...session, programDirectories: [...session.programDirectories, programFolder] }
    : session;
}

/**
 * Removes absolute paths from `userArgv`, so that a receipt can store it. The program is then
 * found through `Session.programDirectories`.
 */
export function normalizeUserCommand(
  { repository: { root, cwd } }: Session,
  userArgv: string[],
): TestCommand {
  const argv = userArgv.map((argument) => {
    const [, option = "", value = argument] = /^(-[^=]+=)(.*)$/s.exec(argument) ?? [];
    if (!path.isAbsolute(value) || getPathWithin(root, value) === undefined) return argument;
    return `${option}./${path.relative(path.join(root, cwd), value).replaceAll(path.sep, "/")}`;
  });
  const [program = "", ...args] = argv;
  return { argv: path.isAbsolute(program) ? [path.basename(program, ".exe"), ...args] : argv, cwd };
}

export function requireSuites(session: Session, command: TestCommand): Suite[] {
  const suites = parseSuites(command, session.head, session.customRunners);
  if (suites.length === 0) throw createSessionError("unknown-command", { argv: command.argv });
  session.classifier.registerCommandLoads(
    suites.flatMap(({ invocation }) => invocation.preloadedFiles),
  );
  return suites;
}

/**
 * Returns the test suites of `tree`: those that `userCommand` runs in that tree, or the detected
 * ones if it is undefined.
 */
export function resolveSuites(
  session: Session,
  tree: Tree,
  userCommand: TestCommand | undefined,
): Suite[] {
  if (!userCommand) return detectSuites(createSuiteDetector(session), tree);
  const headSuites = requireSuites(session, userCommand);
  const treeSuites =
    tree === session.head ? [] : parseSuites(userCommand, tree, session.customRunners);
  return treeSuites.length > 0 ? treeSuites : headSuites;
}

export function selectInvocation(
  invocations: RunnerInvocation[],
  roots: string[],
): RunnerInvocation | undefined {
  const matchingInvocation = invocations.find((invocation) =>
    roots.some((root) => isFileSelected(invocation, root)),
  );
  return (
    matchingInvocation ??
    invocations.find(({ runner }) => roots.some((root) => runner.language.test(root))) ??
    invocations[0]
  );
}

/**
 * Resolves the command of `cycle` in `tree`. Returns undefined unless it directly invokes a
 * supported runner.
 */
export function resolveCycleInvocation(
  session: Session,
  cycle: Cycle,
  tree: Tree,
  roots: string[],
): RunnerInvocation | undefined {
  const invocation = selectInvocation(
    tryParseTestCommand(cycle.command, tree, session.customRunners) ?? [],
    roots,
  );
  session.classifier.registerCommandLoads(invocation?.preloadedFiles ?? []);
  return invocation;
}

/**
 * Returns the invocations that run head's tests: those of the user's command `argv`, or else the
 * project's. Throws `no-runner` if there are none.
 */
export function requireHeadInvocations(session: Session, argv?: string[]): RunnerInvocation[] {
  const suites = resolveSuites(session, session.head, argv && normalizeUserCommand(session, argv));
  if (suites.length === 0)
    throw createSessionError("no-runner", { directory: session.repository.cwd });
  return suites.map(({ invocation }) => invocation);
}

/** Like `requireHeadInvocations`, but throws `no-test-files` if there is nothing to run. */
export function resolveSuiteInvocations(session: Session, argv?: string[]): RunnerInvocation[] {
  const { head, classifier, policy } = session;
  if (!argv && policy.commands.length + classifier.listPossibleTestFiles(head).length === 0)
    throw createSessionError("no-test-files");
  return requireHeadInvocations(session, argv);
}

/** Returns the options that every test run and shell command on `tree` shares. */
export const createExecutionOptions = (session: Session, tree: Tree): ScratchExecutionOptions => ({
  checkout: session.repository.root,
  project: tree,
  outline: session.codeIndex.getOutline(tree),
  redactor: getRedactor(session),
  setup: session.policy.setup,
  timeoutSeconds: session.timeoutSeconds,
  programDirectories: session.programDirectories,
});
