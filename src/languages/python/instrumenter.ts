// Writes probes and mutant switches in Python.

import type { Instrumenter, SwitchRegion } from "../../syntax/instrumenter.ts";
import { tokenize } from "../../syntax/lexer.ts";
import type { MutationCollector } from "../../syntax/mutation/collector.ts";
import { TokenList } from "../../syntax/token-list.ts";
import { findPythonStatements, type PythonStatement } from "./statements.ts";
import { PYTHON_SYNTAX } from "./syntax.ts";

/** A docstring and a `__future__` import lose their meaning after another statement. */
const isPrologue = (tokens: TokenList, statement: PythonStatement): boolean =>
  tokens.hasSequence(statement.from, "from", "__future__") ||
  !tokens.hasTopLevel(statement, (_, index) => tokens.getKind(index) !== "string");

/** A region is a statement with its decorators and clauses. */
function findSwitchRegions({ tokens }: MutationCollector): SwitchRegion[] {
  const regions: SwitchRegion[] = [];
  const openRegions = new Map<PythonStatement | undefined, SwitchRegion>();
  let isDecorated = false;
  for (const statement of findPythonStatements(tokens)) {
    const { from, to, parent } = statement;
    const word = tokens.getText(from);
    const previous = openRegions.get(parent);
    const isCase = word === "case" && parent && tokens.getText(parent.from) === "match";
    if (previous && (isDecorated || /^(?:elif|else|except|finally)$/.test(word))) previous.to = to;
    else if (!isCase && !isPrologue(tokens, statement)) {
      const indentation = tokens.getText(from - 1).slice(1);
      const region: SwitchRegion = {
        from,
        to,
        linePrefix: indentation,
        formatSwitch: (call) => [`if ${call}:`, `\n${indentation}else:`, ""],
      };
      regions.push(region);
      openRegions.set(parent, region);
    }
    isDecorated = word === "@";
  }
  // A second `global` for a name that the first copy has used is a syntax error.
  return regions.filter((region) => !tokens.some(region, /^(?:global|nonlocal)$/));
}

function findPrologueEnd(text: string): number {
  const tokens = new TokenList(tokenize(text, PYTHON_SYNTAX));
  const first = findPythonStatements(tokens).find((statement) => !isPrologue(tokens, statement));
  return tokens.all[first?.from ?? -1]?.start ?? text.length;
}

export const pythonInstrumenter: Instrumenter = {
  formatProbe: (call, linePrefix) =>
    linePrefix.trim() === "" ? `${call}\n${linePrefix}` : `${call}; `,
  findSwitchRegions,
  functionWideSyntax: /\byield\b/,
  // A leading tab is consistent with any indentation that follows it.
  indentCode: (code, depth) =>
    tokenize(code, PYTHON_SYNTAX)
      .map(({ kind, text }) =>
        kind === "string" ? text : text.replaceAll("\n", `\n${"\t".repeat(depth)}`),
      )
      .join(""),
  // The state is in `sys`, so that a runner's probe can clear it. Tests mock `os`, but seldom the
  // built-in module behind it.
  addRuntime(text, { name, log, selector, runningFile }) {
    const key = runningFile ? `(first, ${runningFile})` : "first";
    const definition = `import os, sys
system, state = __import__(os.name), sys.__dict__.setdefault("_rgr_mutants", {})
def is_active(first, last):
    if ${key} not in state:
        log = system.open(${log}, system.O_WRONLY | system.O_APPEND)
        system.write(log, ("%d %s\\n" % (first, ${runningFile ?? '""'})).encode())
        system.close(log)
        selector = system.open(${selector}, system.O_RDONLY)
        state[0] = int(system.read(selector, 16) or 0)
        system.close(selector)
        state[${key}] = True
    return first <= state[0] <= last`;
    const binding = `${name} = (lambda scope: __import__("builtins").exec(${JSON.stringify(definition)}, scope) or scope["is_active"])({})`;
    const offset = findPrologueEnd(text);
    return `${text.slice(0, offset)}${binding}\n${text.slice(offset)}`;
  },
};
