// Generates Go mutants. An unused name is a compile error, so removed code is kept in an
// unreachable branch.

import { getTokenSpan, type Mutator } from "../../syntax/mutation/collector.ts";
import {
  isKeyLiteral,
  mutateCondition,
  mutateNumber,
  mutateString,
  removeNegation,
  SHORT_CIRCUIT_CONDITIONS,
} from "../../syntax/mutation/operators.ts";
import { isLoggingOnly } from "../../syntax/mutation/suppression.ts";
import { MutationWalker } from "../../syntax/mutation/walker.ts";
import type { Span } from "../../syntax/token-list.ts";
import { findBlockStatements, findFunctionBodyStart, isStatementStart } from "./grammar.ts";

export const goMutator: Mutator = {
  lineRules: {
    emptyStatement: "",
    trapStatement: "if true { panic(0) }; ",
    inertLine: /^(?:package \w+|(?:var|const|type) \()$/,
    enumeration: /^const \( [^)]*\biota\b/,
    neutralCalls: /^(?:string|byte|rune|len|make|new)$/,
    mutabilityKeywords: /^(?:var|const)$/,
    modifiers: /^(?:defer|go)$/,
    numericTypes: /^(?:u?int\d*|float\d+)$/,
  },
  ignoredCalls: /^(?:log\.(?:Fatal|Panic)\w*|print|println|.*\.Grow)$/,
  // `go test` runs vet, which rejects an empty format string that has arguments.
  messageCalls: /^(?:panic|errors\.(?:New|Wrap\w*)|(?:.*\.)?(?:\w*[pP]rint|Error|Fatal|fail)f)$/,
  collectMutations: (collector) => new GoMutationWalker(collector).visitFile(),
};

const KEYWORD = /^(?:return|case|range|chan|if|for|switch|go|defer|else|map)$/;
const STRING_FUNCTION =
  /^(?:string|String|Error|Sprint\w*|Itoa|Quote|Join|Repeat|Trim\w*|To(?:Upper|Lower)|Replace\w*|Format\w*)$/;
const ZERO_VALUES: [type: RegExp, zero: string][] = [
  [/^(?:u?int\d*|float\d+|byte|rune|time\.Duration)$/, "0"],
  [/^string$/, '""'],
  [/^bool$/, "false"],
  [/^(?:error$|any$|\*|\[\]|(?:map|func|chan|interface)\b)/, "nil"],
];

class GoMutationWalker extends MutationWalker {
  private readonly stringNames = this.collectNames((index) => {
    const { tokens } = this;
    const value = tokens.getText(tokens.getText(index + 3) === "." ? index + 4 : index + 2);
    const isAssignedString =
      /^:?=$/.test(tokens.getText(index + 1)) &&
      (/^["`]/.test(value) || STRING_FUNCTION.test(value));
    return isAssignedString || tokens.getText(tokens.skipBracket(index + 1, "(")) === "string";
  });
  /** The zero value of each result of the current function. */
  private zeroValues: string[] = [];

  protected isStringName(name: string): boolean {
    return this.stringNames.has(name) || STRING_FUNCTION.test(name);
  }

  visitFile(): void {
    for (const span of findBlockStatements(this.tokens, -1)) {
      if (this.tokens.getText(span.from) === "func") this.visitFunction(span);
      else this.visitDeclaration(span);
    }
  }

  private visitDeclaration({ from, to }: Span): void {
    const { tokens } = this;
    if (!/^(?:var|const)$/.test(tokens.getText(from))) return;
    for (const span of tokens.getText(from + 1) === "("
      ? findBlockStatements(tokens, from + 1)
      : [{ from, to }]) {
      const isNotMutable = tokens.some(span, "iota") || tokens.getText(from + 1) === "_";
      if (!isNotMutable)
        this.visitExpression({ from: tokens.findIndexOrEnd(span, "=") + 1, to: span.to });
    }
  }

  /** Returns the index of the last token of the function or function type. */
  private visitFunction({ from, to }: Span): number {
    const { tokens } = this;
    const limit = tokens.findIndexOrEnd({ from, to }, /^[,;=]$/);
    const open = findFunctionBodyStart(tokens, { from, to: limit });
    if (open < 0 || (/^[\])]$/.test(tokens.getText(from - 1)) && !isStatementStart(tokens, from)))
      return (open < 0 ? limit : open) - 1;
    const isMethod =
      tokens.getParent(from) < 0 &&
      isStatementStart(tokens, from) &&
      tokens.getText(from + 1) === "(";
    const parameters = tokens.findIndexOrEnd(
      { from: isMethod ? tokens.getNext(from + 1) : from, to: open },
      "(",
    );
    const outerZeroValues = this.zeroValues;
    this.zeroValues = this.getZeroValues({ from: tokens.getNext(parameters), to: open });
    this.visitBlock(open);
    this.zeroValues = outerZeroValues;
    return tokens.getMatch(open);
  }

  private getZeroValues(results: Span): string[] {
    const { tokens, collector } = this;
    if (results.to <= results.from) return [];
    const sources = (
      tokens.getText(results.from) === "(" ? tokens.getItems(results.from) : [results]
    ).map((span) => collector.getSource(span));
    const NAME = /^(?!chan\b|func\b)\w+\s+/;
    const areNamed = sources.some((source) => NAME.test(source));
    return sources.map((source, index) => {
      const type = (
        areNamed ? (sources.slice(index).find((later) => NAME.test(later)) ?? source) : source
      ).replace(NAME, "");
      return ZERO_VALUES.find(([pattern]) => pattern.test(type))?.[1] ?? `*new(${type})`;
    });
  }

  protected visitBlockItem(span: Span): number {
    return /^(?:case|default)$/.test(this.tokens.getText(span.from))
      ? this.visitCaseClause(span)
      : this.collector.runWithProbe(span.from, () => this.visitStatement(span));
  }

  /** Duplicate case constants are a compile error, so only clauses with operators are mutated. */
  private visitCaseClause(span: Span): number {
    const { tokens } = this;
    const colon = tokens.findIndexOrEnd(span, ":");
    if (tokens.hasTopLevel({ ...span, to: colon }, /^(?:[<>]=?|[=!]=|&&|\|\||!)$/))
      this.visitExpression({ ...span, to: colon });
    return colon + 1;
  }

  private visitStatement({ from, to: limit }: Span): number {
    const { tokens, collector } = this;
    const word = tokens.getText(from);
    if (tokens.isWord(from) && tokens.getText(from + 1) === ":")
      return this.visitStatement({ from: from + 2, to: limit });
    if (/^(?:if|for|switch|select|\{)$/.test(word))
      return this.visitControlStatement({ from, to: limit });
    const to = tokens.findIndexOrEnd(
      { from, to: limit },
      (text, index) => text === ";" || (index > from && isStatementStart(tokens, index)),
    );
    const span = { from, to };
    if (/^(?:var|const|type)$/.test(word)) this.visitDeclaration(span);
    else this.visitExpression(span);
    const isDeclaration = tokens.hasTopLevel(span, ":=");
    if (word === "return") this.mutateReturn(span);
    else if (
      !isDeclaration &&
      !/^(?:var|const|type|break|continue|goto|fallthrough|panic|_|)$/.test(word)
    ) {
      collector.addMutation(span, `if false { ${collector.getSource(span)} }`, "removal");
    }
    return tokens.getText(span.to) === ";" ? span.to + 1 : span.to;
  }

  private visitControlStatement({ from, to }: Span): number {
    const { tokens, collector } = this;
    const word = tokens.getText(from);
    const isHeaderEnd = (next: number): boolean =>
      next >= to || tokens.getText(next) === "else" || isStatementStart(tokens, next);
    const open = tokens.findIndex(
      { from, to },
      (text, index) => text === "{" && isHeaderEnd(tokens.getNext(index)),
    );
    if (open < 0) return to;
    const [header, end] = [{ from: from + 1, to: open }, tokens.getNext(open)];
    const parts = tokens.split(header, ";", true);
    const condition =
      word === "if" ? parts.at(-1) : word === "for" ? parts[parts.length > 1 ? 1 : 0] : undefined;
    if (condition && !tokens.hasTopLevel(condition, "range")) {
      if (
        word === "if" &&
        tokens.getText(end) !== "else" &&
        isLoggingOnly(collector, { from: open, to: end })
      )
        collector.suppressSpan(condition);
      mutateCondition(collector, condition, SHORT_CIRCUIT_CONDITIONS, word === "for");
    }
    this.visitExpression(header);
    this.visitBlock(open);
    return tokens.getText(end) === "else" ? this.visitControlStatement({ from: end + 1, to }) : end;
  }

  private mutateReturn(span: Span): void {
    const values = this.tokens
      .split({ from: span.from + 1, to: span.to })
      .map((value) => this.collector.getSource(value));
    const isConstant = values.every((value) =>
      /^(?:nil|true|false|\d+|"[^"]*"|[\w.]+\{\})$/.test(value),
    );
    if (isConstant || this.zeroValues.length === 0 || this.zeroValues.join().includes("\n")) return;
    this.collector.addMutation(
      span,
      `if true { return ${this.zeroValues.join(", ")} }; ${this.collector.getSource(span)}`,
      "return",
    );
  }

  private isAfterOperand(index: number): boolean {
    const { tokens } = this;
    if (tokens.getText(index - 1) === "]")
      return this.isAfterOperand(tokens.getMatch(index - 1)) && tokens.getText(index - 2) !== "[";
    return tokens.getKind(index - 1) === "operator"
      ? tokens.isClosing(index - 1)
      : !KEYWORD.test(tokens.getText(index - 1));
  }

  private visitExpression({ from, to }: Span): void {
    const { tokens, collector } = this;
    for (let index = from; index < to; index++) {
      const text = tokens.getText(index);
      const isOperator = index > from && this.isAfterOperand(index);
      if (text === "func")
        index = this.visitFunction({
          from: index,
          to: Math.min(to, tokens.getEnclosingSpan(index).to),
        });
      else if (/^(?:struct|interface)$/.test(text)) index = tokens.getMatch(index + 1);
      else if (text === "[" && !isOperator) index = tokens.getMatch(index);
      else if (text === "make" && tokens.getText(index + 1) === "(")
        this.suppressCapacity(index + 1);
      else if (tokens.getKind(index) === "number" && !isKeyLiteral(tokens, index))
        mutateNumber(collector, index);
      else if (/^["`]/.test(text) && !isKeyLiteral(tokens, index))
        mutateString(collector, getTokenSpan(index));
      else if (text === "!") removeNegation(collector, index);
      else if (/^(?:true|false)$/.test(text) || (isOperator && !this.isRepeatedComparison(index)))
        this.swapUnlessConcatenation(getTokenSpan(index));
    }
  }

  private suppressCapacity(open: number): void {
    const capacity = this.tokens.getItems(open)[this.tokens.getText(open + 1) === "map" ? 1 : 2];
    if (capacity) this.collector.suppressSpan(capacity);
  }

  /** `go test` runs vet, which rejects `a == 1 && a == 2`. */
  private isRepeatedComparison(index: number): boolean {
    const { tokens } = this;
    const operator = { "||": "==", "&&": "!=" }[tokens.getText(index)];
    return (
      operator !== undefined &&
      tokens.getText(index - 2) === operator &&
      tokens.getText(index + 2) === operator &&
      tokens.getText(index - 3) === tokens.getText(index + 1)
    );
  }
}
