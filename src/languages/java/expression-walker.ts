// Generates mutants of Java expressions, skipping type arguments and annotations.

import { getTokenSpan } from "../../syntax/mutation/collector.ts";
import {
  mutateCondition,
  mutateNumber,
  mutateString,
  PLAIN_CONDITIONS,
  removeNegation,
  SHORT_CIRCUIT_CONDITIONS,
  swapOperator,
} from "../../syntax/mutation/operators.ts";
import { MutationWalker } from "../../syntax/mutation/walker.ts";
import type { Span } from "../../syntax/token-list.ts";
import { findQualifiedNameEnd, skipAnnotation } from "./members.ts";

const STRING_METHOD = /^(?:toString|substring|valueOf|format|trim|get(?:Name|SimpleName|Message))$/;
export const MAX_TYPE_TOKENS = 200;

export abstract class JavaExpressionWalker extends MutationWalker {
  private readonly stringNames = this.collectNames(
    (index) => this.tokens.getText(index - 1) === "String",
  );

  protected isStringName(name: string): boolean {
    return this.stringNames.has(name) || STRING_METHOD.test(name);
  }

  protected abstract visitLambda(open: number): void;
  protected abstract visitMembers(span: Span): void;

  protected mutateCondition(span: Span, isLoop = false): void {
    // A constant loop condition can make code unreachable, which is a compile error.
    if (!this.hasPatternVariable(span))
      mutateCondition(
        this.collector,
        span,
        isLoop ? SHORT_CIRCUIT_CONDITIONS : PLAIN_CONDITIONS,
        isLoop,
      );
  }

  /**
   * The variable in `a instanceof B b` is in scope only where the surrounding logic guarantees the
   * match.
   */
  private hasPatternVariable(span: Span): boolean {
    const { tokens } = this;
    return tokens.some(span, (text, index) => {
      if (text !== "instanceof") return false;
      const end = this.skipTypeArguments(findQualifiedNameEnd(tokens, index + 1));
      return tokens.isWord(end) || tokens.getText(end) === "(";
    });
  }

  protected visitExpression({ from, to }: Span): void {
    const { tokens, collector } = this;
    const hasPatternBinding = this.hasPatternVariable({ from, to });
    let start = from;
    for (let index = from; index < to;) {
      const text = tokens.getText(index);
      const operator = this.getOperatorSpan(index);
      const next =
        text === "@"
          ? skipAnnotation(tokens, index)
          : Math.max(this.skipTypeArguments(index), tokens.getNext(index));
      const followsOperand =
        tokens.getKind(index - 1) === "operator"
          ? /^(?:[)\]]|\+\+|--)$/.test(tokens.getText(index - 1))
          : tokens.getText(index - 1) !== "return";
      if (/^[([{]$/.test(text)) this.visitBracket(index);
      else if (next > index + 1 || (hasPatternBinding && /^(?:!|&&|\|\|)$/.test(text)))
        collector.suppressSpan(getTokenSpan(index));
      else if (text === "?") this.mutateCondition({ from: start, to: index });
      else if (text === "!") removeNegation(collector, index);
      else if (tokens.getKind(index) === "number") mutateNumber(collector, index);
      else if (text.startsWith('"')) mutateString(collector, getTokenSpan(index));
      else if (/^(?:true|false|\+\+|--)$/.test(text)) swapOperator(collector, operator);
      else if (followsOperand) this.swapUnlessConcatenation(operator);
      index = Math.max(next, operator.to);
      if (/^(?:[,;?:]|->|[-+*/%&|^]?=|return|yield|throw)$/.test(text)) start = index;
    }
  }

  private visitBracket(open: number): void {
    const { tokens } = this;
    const previous = tokens.getText(open) === "{" ? tokens.getText(open - 1) : "";
    if (previous === "->") this.visitLambda(open);
    else if (previous !== ")") this.visitExpression(tokens.getInnerSpan(open));
    else if (tokens.getText(tokens.getMatch(open - 1) - 1) === "switch") this.visitBlock(open);
    else this.visitMembers(tokens.getInnerSpan(open));
  }

  /** Returns `from` if the `<` is a comparison or a shift. */
  private skipTypeArguments(from: number): number {
    const { tokens } = this;
    if (tokens.getText(from) !== "<") return from;
    for (
      let index = from, depth = 0;
      tokens.isWord(index) || /^[<>,.?&@[\]]$/.test(tokens.getText(index));
      index++
    ) {
      depth += Number(tokens.getText(index) === "<") - Number(tokens.getText(index) === ">");
      if (depth === 0) return index + 1;
      if (index - from > MAX_TYPE_TOKENS) break;
    }
    return from;
  }
}
