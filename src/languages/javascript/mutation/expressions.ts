// Mutates JavaScript expressions, skipping types and names. Each method returns the index after the
// tokens that it consumed.

import { getTokenSpan, type MutationCollector } from "../../../syntax/mutation/collector.ts";
import {
  isStringLiteral,
  mutateCondition,
  mutateNumber,
  mutateString,
  PLAIN_CONDITIONS,
  removeNegation,
  swapOperator,
} from "../../../syntax/mutation/operators.ts";
import type { TokenList } from "../../../syntax/token-list.ts";
import { parseFunction } from "../expressions.ts";
import { isStatementStart, skipDecorator } from "../statements.ts";
import {
  findTypeBody,
  skipAngleBrackets,
  skipOperandTypeArguments,
  skipType,
} from "../type-syntax.ts";
import { mutateLogicalOperators } from "./logical-operators.ts";

const BINARY = /^(?:[-+*/%&|^]|\*\*|<<|>>>?|[<>]=?|[=!]==?|in|instanceof)$/;
const ASSIGNMENT = /^(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^])?=$/;
const PREFIX = /^(?:[-+!~]|\+\+|--|\.\.\.|typeof|void|delete|await|new|yield)$/;

export abstract class ExpressionMutator {
  protected readonly collector: MutationCollector;
  protected readonly tokens: TokenList;

  constructor(collector: MutationCollector) {
    this.collector = collector;
    this.tokens = collector.tokens;
  }

  protected abstract visitBlock(open: number): number;

  protected visitSequence(from: number): number {
    let index = this.visitExpression(from);
    while (this.tokens.getText(index) === ",") index = this.visitExpression(index + 1);
    return index;
  }

  protected visitExpression(from: number): number {
    const end = this.visitAssignment(from);
    this.collector.expressionEnds.set(from, end);
    return end;
  }

  private visitAssignment(from: number): number {
    const { tokens, collector } = this;
    const logicalOperators: number[] = [];
    let index = this.visitOperand(from);
    for (
      ;
      ;
      index = /^(?:as|satisfies)$/.test(tokens.getText(index))
        ? skipType(tokens, index + 1)
        : this.visitOperand(index + 1)
    ) {
      if (/^(?:&&|\|\||\?\?)$/.test(tokens.getText(index))) logicalOperators.push(index);
      else if (BINARY.test(tokens.getText(index))) swapOperator(collector, getTokenSpan(index));
      else if (!/^(?:as|satisfies)$/.test(tokens.getText(index))) break;
    }
    mutateLogicalOperators(
      collector,
      { from: /^(?:\.\.\.|yield)$/.test(tokens.getText(from)) ? from + 1 : from, to: index },
      logicalOperators,
    );
    if (ASSIGNMENT.test(tokens.getText(index))) {
      swapOperator(collector, getTokenSpan(index));
      return this.visitExpression(index + 1);
    }
    if (tokens.getText(index) !== "?") return index;
    mutateCondition(
      collector,
      { from: tokens.getText(from) === "..." ? from + 1 : from, to: index },
      PLAIN_CONDITIONS,
    );
    index = this.visitExpression(index + 1);
    return tokens.getText(index) === ":" ? this.visitExpression(index + 1) : index;
  }

  /** Visits a parameter list or destructuring pattern. Only its default values are executable. */
  protected visitBindings(open: number): number {
    const { tokens } = this;
    for (let index = open + 1; index < tokens.getMatch(open);) {
      if (tokens.getText(index) === "=") index = this.visitExpression(index + 1);
      else if (tokens.getText(index) === ":" && tokens.getText(open) === "(")
        index = skipType(tokens, index + 1);
      else
        index = /^[[{]$/.test(tokens.getText(index))
          ? this.visitBindings(index)
          : tokens.getNext(index);
    }
    return tokens.getNext(open);
  }

  /** Visits a function, starting at its name, type parameters or parameter list. */
  protected visitFunction(from: number): number {
    const { tokens } = this;
    let index = from;
    while (tokens.getText(index) === "*" || tokens.getKind(index) === "word") index++;
    if (tokens.getText(index) === "<") index = this.skipOpenAngle(index);
    if (tokens.getText(index) === "(") index = this.visitBindings(index);
    if (tokens.getText(index) === ":") index = skipType(tokens, index + 1);
    if (tokens.getText(index) === "=>")
      return tokens.getText(index + 1) === "{"
        ? this.visitBlock(index + 1)
        : this.visitExpression(index + 1);
    return tokens.getText(index) === "{" ? this.visitBlock(index) : index;
  }

  protected visitMembers(open: number, isClass: boolean): number {
    const { tokens } = this;
    if (tokens.getText(open) !== "{") return open;
    for (let index = open + 1; index < tokens.getMatch(open);) {
      const text = tokens.getText(index);
      if (text === "@") index = skipDecorator(tokens, index);
      else if (text === "(" || text === "<") index = this.visitFunction(index);
      else if (text === ":" && isClass) index = skipType(tokens, index + 1);
      else if (/^(?:[:=]|\.\.\.)$/.test(text)) index = this.visitExpression(index + 1);
      else index = text === "{" ? this.visitBlock(index) : tokens.getNext(index);
    }
    return tokens.getNext(open);
  }

  /** Skips an unclosed `<` too, so that the walk always advances. */
  private skipOpenAngle(index: number): number {
    return Math.max(skipAngleBrackets(this.tokens, index), index + 1);
  }

  private visitOperand(from: number): number {
    const { tokens, collector } = this;
    let index = from;
    for (; PREFIX.test(tokens.getText(index)); index++) {
      const text = tokens.getText(index);
      if (
        text === "!" &&
        !/^(?:function|async|class|\{)$/.test(tokens.getText(index + 1)) &&
        !this.isStatementStart(index)
      )
        removeNegation(collector, index);
      else if (text === "-" && tokens.getText(index + 1) !== "0")
        collector.addMutation(getTokenSpan(index), "+", "arithmetic");
      else if (text === "++" || text === "--") swapOperator(collector, getTokenSpan(index));
      else if (text === "yield" && tokens.getText(index + 1) === "*") index++;
    }
    if (tokens.isClosing(index) || /^[,;:]$/.test(tokens.getText(index))) return index;
    if (this.isArrow(index)) return this.visitFunction(index);
    if (tokens.getText(index) === "<" && tokens.getMatch(index) === index)
      return this.visitOperand(this.skipOpenAngle(index));
    return this.visitSuffixes(this.visitPrimary(index));
  }

  private isStatementStart(index: number): boolean {
    return (
      this.tokens.getText(index + 1) === "(" &&
      isStatementStart(this.tokens, index) &&
      this.collector.probeIndex === index
    );
  }

  private isArrow(from: number): boolean {
    const { tokens } = this;
    const isElement = tokens.getText(from) === "<" && tokens.getMatch(from) !== from;
    const parts = isElement ? undefined : parseFunction(tokens, from);
    return parts !== undefined && tokens.getText(parts.body - 1) === "=>";
  }

  private visitPrimary(index: number): number {
    const { tokens, collector } = this;
    const text = tokens.getText(index);
    if (text === "function" || (text === "async" && tokens.getText(index + 1) === "function"))
      return this.visitFunction(index);
    if (text === "class") return this.visitMembers(findTypeBody(tokens, index), true);
    if (text === "{") return this.visitMembers(index, false);
    if (text === "(" || text === "[") return this.visitList(index);
    if (text === "true" || text === "false") swapOperator(collector, getTokenSpan(index));
    else if (tokens.getKind(index) === "number") mutateNumber(collector, index);
    else if (isStringLiteral(tokens, index) && !this.isTypeofOperand(index))
      mutateString(collector, { from: index, to: tokens.getNext(index) });
    return this.visitInterpolations(index);
  }

  /**
   * Whether `index` is the string in `typeof a === "string"`. The mutants of the condition already
   * cover it.
   */
  private isTypeofOperand(index: number): boolean {
    const { tokens } = this;
    return (
      /^[=!]==?$/.test(tokens.getText(index - 1)) &&
      /^.(?:string|number|boolean|object|function|undefined|symbol|bigint).$/.test(
        tokens.getText(index),
      )
    );
  }

  private visitSuffixes(from: number): number {
    const { tokens } = this;
    for (let index = from; ;) {
      const text = tokens.getText(index);
      const isOnSameLine = tokens.getLine(index) === tokens.getLine(index - 1);
      if (text === "." || text === "?.") index += tokens.getKind(index + 1) === "word" ? 2 : 1;
      else if (
        text === "[" &&
        tokens.getKind(index + 1) === "string" &&
        tokens.getText(index + 2) === "]"
      )
        index += 3;
      else if (text === "(" || text === "[") index = this.visitList(index);
      else if (text.startsWith("`")) index = this.visitInterpolations(index);
      else if (text === "<" && skipOperandTypeArguments(tokens, index) > index)
        index = skipOperandTypeArguments(tokens, index);
      else if (isOnSameLine && /^(?:!|\+\+|--)$/.test(text))
        swapOperator(this.collector, getTokenSpan(index++));
      else return index;
    }
  }

  private visitList(open: number): number {
    const { tokens } = this;
    for (let index = open + 1; index < tokens.getMatch(open);) {
      index =
        tokens.getText(index) === ":"
          ? skipType(tokens, index + 1)
          : Math.max(this.visitExpression(index), index + 1);
    }
    return tokens.getNext(open);
  }

  /** Visits the expressions embedded in a template literal or JSX element. */
  private visitInterpolations(open: number): number {
    const { tokens } = this;
    for (let index = open + 1; index < tokens.getMatch(open);)
      index = tokens.getText(index).endsWith("{")
        ? this.visitList(index)
        : this.visitInterpolations(index);
    return tokens.getNext(open);
  }
}
