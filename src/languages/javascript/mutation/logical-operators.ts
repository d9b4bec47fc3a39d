// Swaps the operators in a chain of `&&`, `||` and `??`, adding parentheses to preserve the
// grouping of operands.

import { getTokenSpan, type MutationCollector } from "../../../syntax/mutation/collector.ts";
import { OperatorChainTooLongError } from "../../../syntax/nesting-limit.ts";
import type { Span } from "../../../syntax/token-list.ts";
import { MAX_CONDITIONS } from "../../../system/limits.ts";
import { isStatementStart } from "../statements.ts";

export function mutateLogicalOperators(
  collector: MutationCollector,
  chain: Span,
  operators: number[],
): void {
  const { tokens } = collector;
  // Each mutant copies the preceding part of the chain.
  if (operators.length > MAX_CONDITIONS) throw new OperatorChainTooLongError();
  // In code without semicolons, a leading parenthesis would call the expression on the previous
  // line.
  const canInsertParenthesis = (index: number): boolean =>
    tokens.getText(index) === "(" ||
    !isStatementStart(tokens, index) ||
    /^[;{]?$/.test(tokens.getText(index - 1));
  for (const [position, index] of operators.entries()) {
    const operator = tokens.getText(index);
    const [earlier, next] = [operators.slice(0, position), operators[position + 1]];
    const swapped = operator === "&&" ? "||" : "&&";
    const groupsLeft =
      operator !== "&&" && earlier.some((other) => tokens.getText(other) === operator);
    const groupsBoth = operator !== "||" && next !== undefined && tokens.getText(next) === operator;
    if (!groupsLeft && !groupsBoth) {
      collector.addMutation(getTokenSpan(index), swapped, "logic");
      continue;
    }

    const from =
      (earlier.findLast((other) => operator === "&&" && tokens.getText(other) === "||") ??
        chain.from - 1) + 1;
    const to = groupsBoth ? next : index + 1;
    const [left, original] = [
      collector.getSource({ from, to: index }),
      collector.getSource({ from, to }),
    ];
    const offset = collector.getStartOffset(index) - collector.getStartOffset(from);
    const changed = `${groupsLeft ? `(${left})` : left}${original.slice(left.length, offset)}${swapped}${original.slice(offset + 2)}`;
    if (canInsertParenthesis(from))
      collector.addMutation({ from, to }, groupsBoth ? `(${changed})` : changed, "logic");
  }
}
