// Generates mutants of Java members and statements. A visit method returns the index after the
// tokens that it read.

import type { Mutator } from "../../syntax/mutation/collector.ts";
import { isLoggingOnly, suppressStringMutants } from "../../syntax/mutation/suppression.ts";
import type { Span } from "../../syntax/token-list.ts";
import { JavaExpressionWalker, MAX_TYPE_TOKENS } from "./expression-walker.ts";
import { findJavaMembers, type JavaMember, skipAnnotation } from "./members.ts";

export const javaMutator: Mutator = {
  lineRules: {
    emptyStatement: ";",
    formatDefaultValues: () => ["null", "0", "false"],
    trapStatement: "if (true) throw new Error(); ",
    inertLine:
      /^(?:package .*|@ (?:Override|SuppressWarnings|FunctionalInterface|SafeVarargs|Deprecated)(?: \(.*\))?|private \w+ \( \) \{(?: \})?)$/,
    enumeration: /^(?:(?:public|private|protected|static) )*enum /,
    neutralCalls: /^(?:toString|valueOf|\w+Value)$/,
    modifiers: /^(?:synchronized|volatile|transient)$/,
    exportKeyword: "public",
    numericTypes: /^(?:byte|short|int|long|float|double)$/,
  },
  ignoredCalls: /^(?:System\.err\.print\w*|.*\.(?:printStackTrace|ensureCapacity|getLogger))$/,
  messageCalls: /(?:^|\.)(?:requireNonNull|check(?:Argument|State|NotNull))$/,
  collectMutations: (collector) => new JavaStatementWalker(collector).visitFile(),
};

const PRESIZED_TYPE =
  /^(?:ArrayList|ArrayDeque|(?:Linked|Concurrent)?Hash(?:Map|Set)|StringBuilder|StringBuffer)$/;

class JavaStatementWalker extends JavaExpressionWalker {
  /** The replacement for the return value of the current method. */
  private defaultReturnValue: string | undefined;
  /**
   * Final fields and locals declared without an initializer. Removing their assignment is a compile
   * error.
   */
  private readonly uninitializedNames = new Set<string>();

  visitFile(): void {
    const { tokens, collector } = this;
    const getLookahead = (from: number): Span => ({
      from,
      to: Math.min(from + MAX_TYPE_TOKENS, tokens.getEnclosingSpan(from).to),
    });
    for (const index of tokens.findOccurrences("new")) {
      const open = tokens.findIndexOrEnd(getLookahead(index), /^[([]$/);
      const isSize = tokens.some(tokens.getInnerSpan(open), /^(?:\d+|size|length)$/);
      if (PRESIZED_TYPE.test(tokens.getText(index + 1)) && tokens.getText(open) === "(" && isSize)
        collector.suppressSpan(tokens.getInnerSpan(open));
    }
    for (const index of tokens.findOccurrences("final")) {
      const end = tokens.findIndexOrEnd(getLookahead(index), /^[;=({]$/);
      if (tokens.getText(end) === ";") this.uninitializedNames.add(tokens.getText(end - 1));
    }
    this.visitMembers(tokens.getInnerSpan(-1));
  }

  protected visitMembers(span: Span): void {
    const { tokens } = this;
    for (const member of findJavaMembers(tokens, span)) {
      const { kind, name, body } = member;
      if (kind === "field" && name !== "serialVersionUID") this.visitExpression(body);
      else if (kind === "method" && tokens.getText(body.to - 1) === "}") this.visitMethod(member);
    }
  }

  private visitMethod({ body, name, enclosingTypes }: JavaMember): void {
    const { tokens } = this;
    const open = tokens.getMatch(body.to - 1);
    // An enum constant parses like a method without a return type.
    const owner = enclosingTypes.at(-1);
    if (owner?.words.includes("enum") && tokens.getText(body.from - 2) === "{") return;
    const type = name === owner?.name ? "void" : tokens.getText(body.from - 2);
    const isNumber = /^(?:int|long|short|byte|char|float|double)$/.test(type);
    if (tokens.getText(open - 1) !== "default")
      this.visitBody(type === "boolean" ? "false" : isNumber ? "0" : "null", open);
  }

  protected visitLambda(open: number): void {
    this.visitBody(undefined, open);
  }

  private visitBody(defaultValue: string | undefined, open: number): void {
    const outerDefaultValue = this.defaultReturnValue;
    this.defaultReturnValue = defaultValue;
    this.visitBlock(open);
    this.defaultReturnValue = outerDefaultValue;
  }

  protected visitBlockItem(span: Span): number {
    if (/^(?:case|default)$/.test(this.tokens.getText(span.from))) return this.visitCaseLabel(span);
    const probe = this.isConstructorCall(span.from) ? undefined : span.from;
    return this.collector.runWithProbe(probe, () => this.visitStatement(span));
  }

  private isConstructorCall(index: number): boolean {
    return (
      /^(?:super|this)$/.test(this.tokens.getText(index)) && this.tokens.getText(index + 1) === "("
    );
  }

  private visitCaseLabel({ from, to }: Span): number {
    const { tokens } = this;
    const separator = tokens.findIndexOrEnd({ from, to }, /^(?::|->)$/);
    if (tokens.getText(separator) === ":") return separator + 1;
    if (tokens.getText(separator + 1) === "{")
      return this.visitStatement({ from: separator + 1, to });
    const end = tokens.findIndexOrEnd({ from: separator, to }, ";");
    this.visitExpression({ from: separator + 1, to: end });
    return end + 1;
  }

  private visitStatement({ from, to }: Span): number {
    const { tokens } = this;
    const word = tokens.getText(from);
    const visitFrom = (index: number): number => this.visitStatement({ from: index, to });
    if (from >= to) return to;
    if (word === "{") return this.visitBlock(from);
    if (word === "@") return visitFrom(skipAnnotation(tokens, from));
    if (tokens.getText(from + 1) === ":") return visitFrom(from + 2);
    if (word === "do") return visitFrom(visitFrom(from + 1));
    if (/^(?:if|while|for|switch|synchronized|try|catch|finally)$/.test(word))
      return this.visitControlStatement({ from, to });
    const keyword = /^(?:final|abstract|static)$/.test(word) ? from + 1 : from;
    if (
      /^(?:class|interface|enum|record)$/.test(tokens.getText(keyword)) &&
      tokens.isWord(keyword + 1)
    ) {
      const end = tokens.getNext(tokens.findIndexOrEnd({ from, to }, "{"));
      this.visitMembers({ from, to: Math.min(end, to) });
      return end;
    }
    const end = tokens.findIndexOrEnd({ from, to }, ";");
    if (word !== "assert") this.visitSimpleStatement({ from, to: end });
    return end + 1;
  }

  private visitControlStatement({ from, to }: Span): number {
    const { tokens, collector } = this;
    const word = tokens.getText(from);
    const header =
      tokens.getText(from + 1) === "(" ? tokens.getInnerSpan(from + 1) : { from, to: from };
    const end = this.visitStatement({ from: header.to + 1, to });
    const hasElse = word === "if" && tokens.getText(end) === "else";
    if (word === "if" && !hasElse && isLoggingOnly(collector, { from: header.to + 1, to: end }))
      collector.suppressSpan(header);
    this.visitExpression(header);
    if (word === "if" || word === "while") this.mutateCondition(header, word === "while");
    if (word === "for") {
      const start = tokens.findIndexOrEnd(header, ";") + 1;
      this.mutateCondition(
        { from: start, to: tokens.findIndexOrEnd({ from: start, to: header.to }, ";") },
        true,
      );
    }
    if (hasElse) return this.visitStatement({ from: end + 1, to });
    return /^(?:try|catch)$/.test(word) && /^(?:catch|finally)$/.test(tokens.getText(end))
      ? this.visitControlStatement({ from: end, to })
      : end;
  }

  private visitSimpleStatement(span: Span): void {
    const { tokens, collector } = this;
    const { from, to } = span;
    const [word, value] = [tokens.getText(from), { from: from + 1, to }];
    this.visitExpression(span);
    if (word === "throw") suppressStringMutants(collector, span);
    else if (word === "return") {
      if (this.defaultReturnValue && !/^(?:true|false|null|\d+)$/.test(collector.getSource(value)))
        collector.addMutation(value, this.defaultReturnValue, "return");
    } else if (!/^(?:break|continue|yield|;)$/.test(word) && !this.isConstructorCall(from))
      this.removeStatement(span);
  }

  private removeStatement({ from, to }: Span): void {
    const { tokens, collector } = this;
    const equals = tokens.findIndexOrEnd({ from, to }, "=");
    const isAfterType = (index: number): boolean =>
      /^[>\]]$/.test(tokens.getText(index - 1)) ||
      (tokens.isWord(index - 1) && tokens.getText(index - 1) !== "new");
    const target = {
      from: from + 1,
      to: Math.min(equals, tokens.findIndexOrEnd({ from, to }, /^(?:\(|[-+*/%&|^]=)$/)),
    };
    if (tokens.hasTopLevel(target, (_, index) => tokens.isWord(index) && isAfterType(index))) {
      for (const name of tokens.split({ from, to }))
        if (!tokens.hasTopLevel(name, "="))
          this.uninitializedNames.add(tokens.getText(name.to - 1));
      return;
    }
    if (equals < to && this.uninitializedNames.has(tokens.getText(equals - 1))) return;
    const statement = { from, to: to + 1 };
    // A `catch` does not compile without the call that throws.
    collector.addMutation(
      statement,
      this.isInTryBlock(from) ? `{ if (false) ${collector.getSource(statement)} }` : "{}",
      "removal",
    );
  }

  private isInTryBlock(index: number): boolean {
    const open = this.tokens.getParent(index);
    return (
      open >= 0 &&
      (this.tokens.getText(this.tokens.getNext(open)) === "catch" || this.isInTryBlock(open))
    );
  }
}
