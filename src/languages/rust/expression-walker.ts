// Generates mutants of Rust expressions, skipping types, patterns and unknown macros. A visit
// method returns the index after the tokens that it read.

import { getTokenSpan } from "../../syntax/mutation/collector.ts";
import {
  mutateCondition,
  mutateNumber,
  mutateString,
  removeNegation,
  SHORT_CIRCUIT_CONDITIONS,
  swapOperator,
} from "../../syntax/mutation/operators.ts";
import { isLoggingOnly, suppressStringMutants } from "../../syntax/mutation/suppression.ts";
import { MutationWalker } from "../../syntax/mutation/walker.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import { skipGenerics } from "./items.ts";

const STRING_EXPRESSION = /^(?:&|String|to_string|to_owned|format|as_str)$/;

/**
 * Like `findIndexOrEnd`, but skips generic arguments. Every `<` in the span must open a generic
 * list.
 */
export function findOutsideGenerics(
  tokens: TokenList,
  { from, to }: Span,
  pattern: RegExp,
): number {
  let index = from;
  while (index < to && !pattern.test(tokens.getText(index)))
    index = tokens.getText(index) === "<" ? skipGenerics(tokens, index) : tokens.getNext(index);
  return Math.min(index, to);
}

export abstract class RustExpressionWalker extends MutationWalker {
  /** The replacements for the return value of the current function. */
  protected returnValues: string[] = [];

  protected isStringName(name: string): boolean {
    return STRING_EXPRESSION.test(name);
  }

  protected mutateReturn(value: Span): void {
    const source = this.collector.getSource(value);
    if (
      /^(?:true|false|\d+|"[^"]*"|\w+::(?:new|default)\(\)|(?:todo|unimplemented|unreachable|panic)!.*)$/s.test(
        source,
      )
    )
      return;
    for (const replacement of this.returnValues)
      this.collector.addMutation(value, replacement, "return");
  }

  /** Visits an `if`, a `match`, a loop or a block. */
  protected visitControlExpression({ from, to }: Span): number {
    const { tokens, collector } = this;
    const word = tokens.getText(from);
    let open = from;
    while (open < to && tokens.getText(open) !== "{") {
      open = /^(?:let|for)$/.test(tokens.getText(open))
        ? tokens.findIndexOrEnd({ from: open, to }, /^(?:=|in)$/)
        : tokens.getNext(open);
    }
    if (open >= to) return to;
    const header = {
      from: word === "for" ? tokens.findIndexOrEnd({ from, to: open }, "in") + 1 : from + 1,
      to: open,
    };
    const end = tokens.getNext(open);
    if (
      word === "if" &&
      tokens.getText(end) !== "else" &&
      isLoggingOnly(collector, { from: open, to: end })
    )
      collector.suppressSpan(header);
    if (word === "if" || word === "while") this.mutateCondition(header, word === "while");
    else this.visitExpression(header);
    if (word === "match") this.visitMatchArms(open);
    else this.visitBlock(open);
    return word === "if" && tokens.getText(end) === "else"
      ? this.visitControlExpression({ from: end + 1, to })
      : end;
  }

  private mutateCondition(span: Span, isLoop: boolean): void {
    const { tokens, collector } = this;
    if (!tokens.hasTopLevel(span, "let"))
      mutateCondition(collector, span, SHORT_CIRCUIT_CONDITIONS, isLoop);
    // A `let` chain does not allow `||`.
    else
      for (let index = span.from; index < span.to; index = tokens.getNext(index))
        if (tokens.getText(index) === "&&") collector.suppressSpan(getTokenSpan(index));
    this.visitExpression(span);
  }

  private visitMatchArms(open: number): void {
    const { tokens } = this;
    const { from, to } = tokens.getInnerSpan(open);
    for (let index = from; index < to;) {
      const arrow = tokens.findIndexOrEnd({ from: index, to }, "=>");
      const guard = tokens.findIndexOrEnd({ from: index, to: arrow }, "if");
      if (guard < arrow) this.mutateCondition({ from: guard + 1, to: arrow }, false);
      const body = { from: arrow + 1, to };
      index = /^(?:\{|if|match|unsafe|loop|for|while)$/.test(tokens.getText(body.from))
        ? this.visitControlExpression(body)
        : this.visitExpression(body, ",");
    }
  }

  protected visitExpression({ from, to }: Span, stop?: string): number {
    const { tokens, collector } = this;
    let [index, followsOperand] = [from, false];
    while (index < to && tokens.getText(index) !== stop) {
      const text = tokens.getText(index);
      const isOperator =
        tokens.getKind(index) === "operator" && tokens.getMatch(index) === index && text !== "?";
      const end = isOperator
        ? this.visitOperator({ from: index, to }, followsOperand)
        : this.visitOperand({ from: index, to });
      followsOperand = isOperator
        ? tokens.getText(end - 1) === ">" && end > index + 2
        : !/^(?:return|break|move|mut|let|else|in)$/.test(text);
      if (text === "as" && tokens.getText(end) === "<") collector.suppressSpan(getTokenSpan(end));
      if (text === "return")
        this.mutateReturn({ from: end, to: tokens.findIndexOrEnd({ from: end, to }, /^[,;]$/) });
      index = Math.max(end, index + 1);
    }
    return index;
  }

  private visitOperator({ from, to }: Span, followsOperand: boolean): number {
    const { tokens, collector } = this;
    const text = tokens.getText(from);
    if (text === "#") return tokens.getNext(from + 1);
    // An array length follows.
    if (text === ";") return to;
    if (followsOperand) {
      const span = this.getOperatorSpan(from);
      this.swapUnlessConcatenation(span);
      return span.to;
    }
    if (text === "<") return skipGenerics(tokens, from);
    if (text === "|" || text === "||") return this.visitClosure({ from, to });
    if (text === "!") removeNegation(collector, from);
    return from + 1;
  }

  /**
   * A closure's return type differs from that of the enclosing function, so its returns are not
   * replaced.
   */
  private visitClosure({ from, to }: Span): number {
    const { tokens } = this;
    let body =
      (tokens.getText(from) === "|" ? tokens.findIndexOrEnd({ from: from + 1, to }, "|") : from) +
      1;
    if (tokens.getText(body) === "->") body = tokens.findIndexOrEnd({ from: body, to }, "{");
    const outerReturnValues = this.returnValues;
    this.returnValues = [];
    const end = this.visitExpression({ from: body, to }, ",");
    this.returnValues = outerReturnValues;
    return end;
  }

  private visitOperand({ from, to }: Span): number {
    const { tokens, collector } = this;
    const [text, previous] = [tokens.getText(from), tokens.getText(from - 1)];
    if (/^(?:if|match|while|for|loop)$/.test(text))
      return this.visitControlExpression({ from, to });
    if (text === "let") return findOutsideGenerics(tokens, { from, to }, /^=$/) + 1;
    if (text === "as") return this.skipCast(from + 1);
    if (
      tokens.isWord(from) &&
      tokens.getText(from + 1) === "!" &&
      /^[([{]$/.test(tokens.getText(from + 2))
    )
      return this.visitMacro(from);
    if (text === "{" && !/^(?:[A-Z]|>$)/.test(previous)) return this.visitBlock(from);
    if (/^[([{]$/.test(text)) this.visitExpression(tokens.getInnerSpan(from));
    else if (tokens.getKind(from) === "number" && previous !== ".") mutateNumber(collector, from);
    else if (/^(?:r#*)?"/.test(text)) mutateString(collector, getTokenSpan(from));
    else swapOperator(collector, getTokenSpan(from));
    return tokens.getNext(from);
  }

  private skipCast(from: number): number {
    const { tokens } = this;
    let index = from;
    while (/^(?:[*&]|const|mut|dyn)$/.test(tokens.getText(index))) index++;
    while (tokens.getText(index + 1) === "::") index += 2;
    const isGeneric = tokens.getText(index + 1) === "<" && /^[A-Z]/.test(tokens.getText(index));
    return isGeneric ? skipGenerics(tokens, index + 1) : tokens.getNext(index);
  }

  private visitMacro(name: number): number {
    const { tokens, collector } = this;
    if (/^(?:vec|format|write|writeln|print|println)$/.test(tokens.getText(name))) {
      const format = tokens.findIndex(
        tokens.getInnerSpan(name + 2),
        (_, index) => tokens.getKind(index) === "string",
      );
      // A format string must use all of its arguments.
      if (tokens.getText(name) !== "vec" && tokens.getText(format + 1) === ",")
        suppressStringMutants(collector, getTokenSpan(format));
      this.visitExpression(tokens.getInnerSpan(name + 2));
    }
    return tokens.getNext(name + 2);
  }
}
