// Statically evaluates whether a shell command line fails when some of its commands fail.

import { parseShell, type ShellNode } from "./parser.ts";

interface ShellEnvironment {
  isFailingCommand(argv: string[]): boolean;
  /** The result of a test of the environment, such as `[ -n "$CI" ]`. */
  conditionResult: boolean;
}

interface ShellState {
  failed: boolean;
  exited: boolean;
  /** Whether the last background job failed. */
  jobFailed: boolean;
  /** The variables that hold a non-zero exit status. */
  failureVariables: string[];
  options: string[];
  trap: string;
}

const ASSIGNMENT = /^(\w+)=(.*)$/s;
const ALWAYS_SUCCEEDS = /^(?:true|:|echo|printf|export|unset|cd|sleep)$/;

function isFailure(argument: string, { failed, failureVariables }: ShellState): boolean {
  const variable = /^\$\{?(\w+|\?)/.exec(argument)?.[1];
  return variable === undefined
    ? /^[1-9]\d*$/.test(argument)
    : variable === "?"
      ? failed
      : failureVariables.includes(variable);
}

function applyOptions(options: string[], args: string[]): string[] {
  const updated = new Set(options);
  args.forEach((argument, index) => {
    const [name, flag] = /^[-+][a-z]*e[a-z]*$/.test(argument)
      ? ["errexit", argument]
      : [argument, args[index - 1]];
    if (flag?.startsWith("+")) updated.delete(name);
    else updated.add(name);
  });
  return [...updated];
}

function evaluateCommand(
  argv: string[],
  state: ShellState,
  environment: ShellEnvironment,
): ShellState {
  const [program = "", ...args] = argv;
  const createState = (failed: boolean, overrides: Partial<ShellState> = {}): ShellState => ({
    ...state,
    failed,
    ...overrides,
  });
  const [, variable, value = ""] = (args.length === 0 && ASSIGNMENT.exec(program)) || [];
  if (variable) {
    const otherVariables = state.failureVariables.filter((name) => name !== variable);
    return createState(false, {
      failureVariables: isFailure(value, state) ? [...otherVariables, variable] : otherVariables,
    });
  }
  if (program === "exit") return createState(isFailure(args[0] ?? "$?", state), { exited: true });
  if (program === "exec") return { ...evaluateCommand(args, state, environment), exited: true };
  if (program === "set") return createState(false, { options: applyOptions(state.options, args) });
  if (program === "trap") {
    const [trap, ...signals] = args.filter((argument) => argument !== "--");
    return createState(
      false,
      signals.some((argument) => /^(?:EXIT|0)$/i.test(argument)) ? { trap } : {},
    );
  }
  if (program === "wait") return createState(args.length > 0 && state.jobFailed);
  if (/^(?:\[\[?|test)$/.test(program)) {
    const [left = "", comparison = "", right] = args;
    const isStatus = right === "0" && /^(?:-eq|-ne|-gt|[=!]?=)$/.test(comparison);
    return createState(
      isStatus
        ? isFailure(left, state) === /^(?:-eq|==?)$/.test(comparison)
        : !environment.conditionResult,
    );
  }
  const scriptIndex = /^(?:ba|z|da)?sh$/.test(program)
    ? args.findIndex((argument) => /^-[a-z]*c$/.test(argument)) + 1
    : 0;
  if (scriptIndex > 0)
    return createState(
      isShellLineFailing(
        args[scriptIndex] ?? "",
        environment,
        applyOptions([], args.slice(0, scriptIndex)),
      ),
    );
  return createState(
    program === "false" ||
      (program !== "" && !ALWAYS_SUCCEEDS.test(program) && environment.isFailingCommand(argv)),
  );
}

/**
 * If `isTested` is true, the status is used as a condition and `set -e` does not exit the shell.
 */
function evaluateNode(
  node: ShellNode,
  state: ShellState,
  environment: ShellEnvironment,
  isTested: boolean,
): ShellState {
  if (state.exited) return state;
  const applyErrexit = (next: ShellState): ShellState =>
    next.failed && !isTested && next.options.includes("errexit") ? { ...next, exited: true } : next;
  const isSubshellFailing = (body: ShellNode): boolean =>
    evaluateNode(body, state, environment, isTested).failed;
  switch (node.kind) {
    case "command":
      return applyErrexit(evaluateCommand(node.argv, state, environment));
    case "list":
      return node.parts.length === 0
        ? { ...state, failed: false }
        : node.parts.reduce(
            (current, part) => evaluateNode(part, current, environment, isTested),
            state,
          );
    case "pipe": {
      const failures = node.parts.map(isSubshellFailing);
      return applyErrexit({
        ...state,
        failed: failures.slice(state.options.includes("pipefail") ? 0 : -1).includes(true),
      });
    }
    case "subshell":
      return applyErrexit({ ...state, failed: isSubshellFailing(node.body) });
    case "background":
      return { ...state, failed: false, jobFailed: isSubshellFailing(node.body) };
    case "not": {
      const inner = evaluateNode(node.body, state, environment, true);
      return inner.exited ? inner : { ...inner, failed: !inner.failed };
    }
    case "if": {
      const conditionState = evaluateNode(node.condition, state, environment, true);
      return evaluateNode(
        conditionState.failed ? node.elseBranch : node.thenBranch,
        conditionState,
        environment,
        isTested,
      );
    }
    default: {
      const left = evaluateNode(node.left, state, environment, true);
      return left.failed === (node.kind === "||")
        ? evaluateNode(node.right, left, environment, isTested)
        : left;
    }
  }
}

export function isShellLineFailing(
  line: string,
  environment: ShellEnvironment,
  options: string[] = [],
): boolean {
  const initialState = {
    failed: false,
    exited: false,
    jobFailed: false,
    failureVariables: [],
    options,
    trap: "",
  };
  const finalState = evaluateNode(parseShell(line), initialState, environment, false);
  const trapState = evaluateNode(
    parseShell(finalState.trap),
    { ...finalState, exited: false },
    environment,
    true,
  );
  return trapState.exited ? trapState.failed : finalState.failed;
}
