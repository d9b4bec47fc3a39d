// Mutates JavaScript statements. Each method returns the index after the tokens that it consumed.

import type { MutationCollector, Mutator } from "../../../syntax/mutation/collector.ts";
import { mutateCondition, PLAIN_CONDITIONS } from "../../../syntax/mutation/operators.ts";
import { isLoggingOnly, suppressStringMutants } from "../../../syntax/mutation/suppression.ts";
import type { Span } from "../../../syntax/token-list.ts";
import { classifyStatement } from "../statements.ts";
import { findTypeBody, skipType, skipTypeDeclaration } from "../type-syntax.ts";
import { ExpressionMutator } from "./expressions.ts";

export const createJavaScriptMutator = (extension: string): Mutator => ({
  lineRules: {
    emptyStatement: ";",
    emptyValue: extension.includes("ts") ? "undefined as never" : "undefined",
    formatTotalArguments: (name, [reducer, initialValue]) =>
      /^reduce(?:Right)?$/.test(name) && reducer && !initialValue
        ? `(...$) => ($[0] === Symbol ? $[1] : (${reducer})(...$)), Symbol`
        : undefined,
    enumeration: /^(?:(?:export|declare|const) )*enum /,
    modifiers: /^(?:async|await)$/,
    exportKeyword: "export",
  },
  ignoredCalls:
    /^(?:(?:\w+\.)?console\.\w+|debug|debuglog|process\.emitWarning|import|require(?:\.resolve)?|Symbol)$/,
  messageCalls: /^(?:assert|invariant|deprecate|super)$/,
  collectMutations: (collector) =>
    new StatementMutator(collector, extension.includes("ts")).visitBlock(-1),
});

class StatementMutator extends ExpressionMutator {
  /**
   * The replacement for a return value. In TypeScript it is cast to `never`, for runners that check
   * types.
   */
  private readonly undefinedLiteral: string;

  constructor(collector: MutationCollector, isTyped: boolean) {
    super(collector);
    this.undefinedLiteral = isTyped ? "undefined as never" : "undefined";
  }

  visitBlock(open: number): number {
    const { tokens } = this;
    const { from, to } = tokens.getInnerSpan(open);
    for (let index = from; index < to;) {
      const start = index;
      // No probe may precede the first `case`, and a hoisted function can run even if its
      // declaration is not reached.
      const canProbe =
        tokens.getText(start) !== "case" && classifyStatement(tokens, start)[0] !== "function";
      index = Math.max(
        start + 1,
        this.collector.runWithProbe(canProbe ? start : undefined, () => this.visitStatement(start)),
      );
    }
    return Math.min(to + 1, tokens.all.length);
  }

  private visitStatement(from: number): number {
    const { tokens } = this;
    const word = tokens.getText(from);
    if (word === "{") return this.visitBlock(from);
    if (word === ";") return from + 1;
    if (word === "case") return this.visitExpression(from + 1) + 1;
    if (word === "default" && tokens.getText(from + 1) === ":") return from + 2;
    if (word === "do") {
      const end = this.visitControlStatement(this.visitBody(from + 1), false);
      return tokens.getText(end) === ";" ? end + 1 : end;
    }
    if (word === "try") return this.visitTry(from);
    if (/^(?:if|while|for|switch|with)$/.test(word)) return this.visitControlStatement(from);
    const end = this.visitDeclaration(from) ?? this.visitSimpleStatement(from);
    return tokens.getText(end) === ";" ? end + 1 : end;
  }

  /** Also visits the `else` clause, before which no probe can be inserted. */
  private visitControlStatement(from: number, hasBody = true): number {
    const { tokens, collector } = this;
    const word = tokens.getText(from);
    const open = tokens.getText(from + 1) === "await" ? from + 2 : from + 1;
    if (tokens.getText(open) !== "(") return this.visitBody(open);
    if (word === "for") this.visitForHeader(open);
    else if (word === "catch") this.visitBindings(open);
    else this.visitSequence(open + 1);
    const body = {
      from: tokens.getNext(open),
      to: hasBody ? this.visitBody(tokens.getNext(open)) : tokens.getNext(open),
    };
    const hasElse = word === "if" && tokens.getText(body.to) === "else";
    if (word === "if" && !hasElse && isLoggingOnly(collector, body))
      collector.suppressSpan(tokens.getInnerSpan(open));
    if (word === "if" || word === "while")
      mutateCondition(collector, tokens.getInnerSpan(open), PLAIN_CONDITIONS, word === "while");
    return hasElse ? this.visitBody(body.to + 1) : body.to;
  }

  private visitTry(from: number): number {
    let index = this.visitBody(from + 1);
    if (this.tokens.getText(index) === "catch") index = this.visitControlStatement(index);
    return this.tokens.getText(index) === "finally" ? this.visitBody(index + 1) : index;
  }

  private visitBody(from: number): number {
    return this.tokens.isClosing(from) ? from : this.visitStatement(from);
  }

  private visitForHeader(open: number): void {
    const { tokens } = this;
    let index = this.visitDeclaration(open + 1) ?? this.visitSequence(open + 1);
    if (tokens.getText(index) === ";") {
      const condition = { from: index + 1, to: this.visitSequence(index + 1) };
      mutateCondition(this.collector, condition, PLAIN_CONDITIONS, true);
      index = condition.to;
    }
    if (!tokens.isClosing(index)) this.visitSequence(index + 1);
  }

  /** Returns undefined if the statement at `from` is not a declaration and has no prefix. */
  private visitDeclaration(from: number): number | undefined {
    const { tokens } = this;
    const [kind, index] = classifyStatement(tokens, from);
    switch (kind) {
      case "prefix":
        return this.visitStatement(index);
      case "function":
        return this.visitFunction(index);
      case "class":
        return this.visitMembers(findTypeBody(tokens, index), true);
      case "enum":
        return skipTypeDeclaration(tokens, index);
      case "variables":
        return this.visitVariables(index);
      case "other":
        return index > from ? this.visitExpression(index) : undefined;
      default:
        return index;
    }
  }

  private visitVariables(keyword: number): number {
    const { tokens } = this;
    let index = keyword;
    do {
      index = /^[[{]$/.test(tokens.getText(index + 1)) ? this.visitBindings(index + 1) : index + 2;
      if (tokens.getText(index) === "!" && tokens.getText(index + 1) === ":") index++;
      if (tokens.getText(index) === ":") index = skipType(tokens, index + 1);
      if (tokens.getText(index) === "=") index = this.visitExpression(index + 1);
    } while (tokens.getText(index) === ",");
    return index;
  }

  private visitSimpleStatement(from: number): number {
    const { tokens, collector } = this;
    const word = tokens.getText(from);
    const hasNoOperand =
      tokens.getLine(from + 1) > tokens.getLine(from) ||
      tokens.isClosing(from + 1) ||
      tokens.getText(from + 1) === ";";
    if (/^(?:break|continue|debugger)$/.test(word)) return from + (hasNoOperand ? 1 : 2);
    if (hasNoOperand && (word === "return" || tokens.getKind(from) === "string")) return from + 1;
    const start = word === "return" || word === "throw" ? from + 1 : from;
    const value = { from: start, to: this.visitSequence(start) };
    if (word === "throw") suppressStringMutants(collector, value);
    else if (word === "return") this.mutateReturnValue(value);
    else if (word !== "super" || tokens.getText(from + 1) !== "(") this.removeStatement(value);
    return value.to;
  }

  private mutateReturnValue(value: Span): void {
    if (!/^(?:undefined|null|void 0|true|false)$/.test(this.collector.getSource(value)))
      this.collector.addMutation(value, this.undefinedLiteral, "return");
  }

  private removeStatement({ from, to }: Span): void {
    const { tokens, collector } = this;
    const hasSideEffect =
      tokens.findIndex({ from, to }, (text) =>
        /^(?:\(|[^=!<>]*=|\+\+|--|await|delete|yield)$/.test(text),
      ) >= 0;
    const isExport = /^(?:module\.)?exports\b/.test(
      tokens.getText(from) + tokens.getText(from + 1) + tokens.getText(from + 2),
    );
    const hasSemicolon =
      tokens.getText(to) === ";" && tokens.getLine(to) === tokens.getLine(to - 1);
    if (hasSideEffect && !isExport)
      collector.addMutation(
        { from, to: hasSemicolon ? to + 1 : to },
        collector.probeIndex === from || (tokens.getText(to) === ";" && !hasSemicolon) ? ";" : "{}",
        "removal",
      );
  }
}
