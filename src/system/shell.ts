// Parses and quotes the shell command lines of package scripts and policies, without running a
// shell.

const SHELL_TOKEN =
  /(?:[^\S\n]|\\\n)+|\n|&&|\|\||[;|&]|\d?[<>]+&?|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&<>'"\\])+|./gs;

function unquoteArgument(arg: string): string {
  return arg.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? "",
  );
}

export interface ShellStep {
  text: string;
  /**
   * `rawArgs` has the arguments as written, and `argv` has them unquoted. Both exclude
   * redirections.
   */
  rawArgs: string[];
  argv: string[];
  /** True if the step has no command substitution. */
  isSimple: boolean;
  hasRedirection: boolean;
}

/** Returns the commands of `line` and the operators between them. */
function parseShellLine(line: string): { steps: ShellStep[]; operators: string[] } {
  const createEmptyStep = (): ShellStep => ({
    text: "",
    rawArgs: [],
    argv: [],
    isSimple: true,
    hasRedirection: false,
  });
  const steps: ShellStep[] = [];
  const operators: string[] = [];
  let step = createEmptyStep();
  let isRedirectionTarget = false;
  for (const [token] of line.trim().matchAll(SHELL_TOKEN)) {
    if (/^[;|&\n]/.test(token)) {
      steps.push(step);
      operators.push(token);
      step = createEmptyStep();
      continue;
    }
    step.text += token;
    if (/^([^\S\n]|\\\n)/.test(token)) continue;
    const isRedirection = /^\d?[<>]/.test(token);
    step.hasRedirection ||= isRedirection;
    step.isSimple &&= !/`|\$\(/.test(token);
    if (!isRedirection && !isRedirectionTarget) {
      step.rawArgs.push(token);
      step.argv.push(unquoteArgument(token));
    }
    isRedirectionTarget = isRedirection;
  }
  return { steps: [...steps, step], operators };
}

/** Returns the argv of each simple command in `line`, without redirections. */
export function splitShellCommands(line: string): string[][] {
  return parseShellLine(line).steps.flatMap(({ argv }) => (argv.length > 0 ? [argv] : []));
}

/**
 * Returns the steps if `line` has the form `a && b && c`. Otherwise returns undefined, because a
 * failed step might not fail the line.
 */
export function splitAndChain(line: string): ShellStep[] | undefined {
  const { steps, operators } = parseShellLine(line);
  const hasCompoundSyntax =
    steps.some(({ rawArgs }) => rawArgs.some((arg) => /^[({#]/.test(arg)) || rawArgs[0] === "!") ||
    (steps.length > 1 && steps.some(({ isSimple }) => !isSimple));
  return operators.every((operator) => operator === "&&") && !hasCompoundSyntax ? steps : undefined;
}

/** Returns a command line that a shell parses back into `argv`. */
export function quoteShellArguments(argv: readonly string[]): string {
  return argv
    .map((arg) =>
      /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`,
    )
    .join(" ");
}
