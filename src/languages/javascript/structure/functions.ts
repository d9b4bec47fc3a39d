// Finds JavaScript functions, methods and classes, and the names that they are bound to.

import { BRACKET_KIND, createWordSet, type Outline } from "../../../syntax/structure/outline.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import {
  getExpressionSpan,
  getWordOrString,
  isDeclaredVariable,
  parseFunctionHeader,
} from "../expressions.ts";
import { findTypeBody, skipAngleBrackets, skipSignature, skipType } from "../type-syntax.ts";

interface NameBinding {
  name: string;
  from: number;
}

const MODIFIER = createWordSet(
  "public private protected static readonly override abstract declare accessor async get set *",
);
const ASSIGNMENT_OPERATORS = createWordSet("= ||= ??= &&=");

export class FunctionReader {
  private readonly outline: Outline;
  private readonly tokens: TokenList;
  /**
   * Maps the index of each `=` that follows a type annotation to the index of the annotated name.
   */
  private readonly typedNames = new Map<number, number>();
  /**
   * The end of the latest arrow function's expression in each bracket. Chained arrows share one
   * end.
   */
  private readonly expressionEnds = new Map<number, number>();
  /** The variable or field, outside any function, whose initializer is being read. */
  private variable: (NameBinding & { value: number }) | undefined;
  private fieldColon = -1;

  constructor(outline: Outline) {
    this.outline = outline;
    this.tokens = outline.tokens;
  }

  /** Returns the index after the type annotation that follows `colon`. */
  skipAnnotation(colon: number): number {
    const end = skipType(this.tokens, colon + 1);
    this.typedNames.set(end, /^[?!]$/.test(this.tokens.getText(colon - 1)) ? colon - 2 : colon - 1);
    return end;
  }

  /**
   * Whether `colon` starts a type annotation. In a class or a parameter list it may also belong to
   * a ternary.
   */
  isAnnotation(colon: number, name: number): boolean {
    const before = this.tokens.getText(name - 1);
    return colon === this.fieldColon || /^(?:[(,]|\.\.\.)$/.test(before) || MODIFIER.has(before);
  }

  /**
   * Records the declaration whose `=` is at `index`. Its name is used for anonymous functions in
   * its initializer.
   */
  visitAssignment(index: number): void {
    const name = this.typedNames.get(index) ?? index - 1;
    const isDeclaration =
      isDeclaredVariable(this.tokens, name) ||
      this.outline.getEnclosingKind(index) === BRACKET_KIND.members;
    if (!isDeclaration || this.tokens.getKind(name) !== "word" || this.outline.isInFunction(index))
      return;
    if (!this.isInVariableInitializer(index))
      this.variable = { name: this.tokens.getText(name), from: name, value: index + 1 };
  }

  visitFunctionKeyword(index: number): void {
    const { tokens } = this;
    const { name, open, body } = parseFunctionHeader(tokens, index);
    if (
      tokens.getText(open) !== "(" ||
      tokens.getText(body) !== "{" ||
      this.outline.getBracketKind(open) === BRACKET_KIND.parameters
    )
      return;
    const from = tokens.getText(index - 1) === "async" ? index - 1 : index;
    const binding = this.findBinding(from);
    this.declareFunction(name ? { name, from: binding?.from ?? from } : binding, open, body, body);
  }

  /** `open` is a bracket or a single word that may be the parameters of an arrow function. */
  visitArrow(open: number, from = open): void {
    const { tokens } = this;
    const arrow = tokens.getText(open) === "(" ? skipSignature(tokens, open) : open + 1;
    if (tokens.getText(arrow) === "=>")
      this.declareFunction(
        this.findBinding(tokens.getText(from - 1) === "async" ? from - 1 : from),
        open,
        arrow,
        arrow + 1,
      );
  }

  /**
   * Visits the class member or object property at `from`. Returns its end if it has no executable
   * code.
   */
  visitMember(from: number): number | undefined {
    const { tokens } = this;
    let key = from;
    while (
      MODIFIER.has(tokens.getText(key)) &&
      (tokens.getKind(key + 1) !== "operator" || /^[*[]$/.test(tokens.getText(key + 1)))
    )
      key++;
    const afterKey =
      tokens.getNext(key) + (/^[?!]$/.test(tokens.getText(tokens.getNext(key))) ? 1 : 0);
    const open = skipAngleBrackets(tokens, afterKey);
    const inClass = this.outline.getEnclosingKind(from) === BRACKET_KIND.members;
    if (tokens.getText(open) === "(" && tokens.getText(key) !== "...") {
      const body = skipSignature(tokens, open);
      if (tokens.getText(body) !== "{") return inClass ? body : undefined;
      this.declareFunction({ name: this.getKeyName(key), from }, open, body, body);
    } else if (inClass) {
      this.fieldColon = afterKey;
      const end = tokens.getText(afterKey) === ":" ? skipType(tokens, afterKey + 1) : afterKey;
      if (tokens.getText(end) === "{") this.outline.setBracketKind(end, BRACKET_KIND.statements);
      else if (!tokens.getText(end).endsWith("=")) return end;
    }
    return undefined;
  }

  declareClass(index: number): void {
    const { tokens } = this;
    const body = findTypeBody(tokens, index + 1);
    if (tokens.getText(body) !== "{") return;
    const isNamed =
      tokens.getKind(index + 1) === "word" &&
      !/^(?:extends|implements)$/.test(tokens.getText(index + 1));
    const name = isNamed ? tokens.getText(index + 1) : (this.findBinding(index)?.name ?? "");
    this.variable = undefined;
    this.outline.setBracketKind(body, BRACKET_KIND.members);
    this.outline.declareType({ name, from: index, to: tokens.getNext(body), headerEnd: body });
  }

  getExpression(from: number): Span {
    const bracket = this.tokens.getParent(from);
    if ((this.expressionEnds.get(bracket) ?? 0) <= from)
      this.expressionEnds.set(bracket, getExpressionSpan(this.tokens, from).to);
    return { from, to: this.expressionEnds.get(bracket) ?? from };
  }

  private isInVariableInitializer(index: number): boolean {
    return this.variable !== undefined && index < this.getExpression(this.variable.value).to;
  }

  private declareFunction(
    binding: NameBinding | undefined,
    open: number,
    headerEnd: number,
    body: number,
  ): void {
    const { tokens, outline, variable } = this;
    const isBlock = tokens.getText(body) === "{";
    outline.setBracketKind(open, BRACKET_KIND.parameters);
    if (isBlock) outline.setBracketKind(body, BRACKET_KIND.statements);
    const parameters =
      tokens.getText(open) === "(" ? tokens.getInnerSpan(open) : { from: open, to: open + 1 };
    const getEnd = (): number => (isBlock ? tokens.getNext(body) : this.getExpression(body).to);
    if (binding) outline.declareFunction({ ...binding, to: getEnd(), headerEnd }, parameters);
    else if (outline.isInFunction(open)) return;
    else if (variable && this.isInVariableInitializer(open)) {
      const { to } = this.getExpression(variable.value);
      outline.declareFunction(
        { name: variable.name, from: variable.from, to, headerEnd },
        parameters,
      );
    } else if (!this.isImmediatelyInvoked(open, getEnd()))
      outline.declareFunction(
        { name: outline.getCallbackName(open), from: open, to: getEnd(), headerEnd },
        parameters,
      );
  }

  /** An immediately invoked function counts as top-level code. */
  private isImmediatelyInvoked(open: number, end: number): boolean {
    const { tokens } = this;
    const isWrapped =
      tokens.getText(end) === ")" && tokens.getKind(tokens.getParent(open) - 1) !== "word";
    const after = isWrapped ? end + 1 : end;
    return (
      tokens.getText(after) === "(" ||
      (tokens.getText(after) === "." && /^(?:call|apply)$/.test(tokens.getText(after + 1)))
    );
  }

  /** Returns the name that the expression at `value` is bound to. */
  private findBinding(value: number): NameBinding | undefined {
    const { tokens } = this;
    const before = tokens.getText(value - 1);
    if (before === "default" && tokens.getText(value - 2) === "export")
      return { name: "default", from: value - 2 };
    const key = tokens.getMatch(this.typedNames.get(value - 1) ?? value - 2);
    if (before === ":") {
      const isEntry =
        this.outline.getEnclosingKind(value) === BRACKET_KIND.entries &&
        /^[{,]$/.test(tokens.getText(key - 1));
      return isEntry ? { name: this.getKeyName(key), from: key } : undefined;
    }
    if (
      !ASSIGNMENT_OPERATORS.has(before) ||
      !(tokens.getKind(key) === "word" || tokens.getText(key) === "[")
    )
      return undefined;
    const isOnPrototype =
      tokens.getText(key - 2) === "prototype" && tokens.getText(key - 3) === ".";
    return {
      name: (isOnPrototype ? `${tokens.getText(key - 4)}.` : "") + this.getKeyName(key),
      from: key,
    };
  }

  private getKeyName(key: number): string {
    const { tokens } = this;
    if (tokens.getText(key) !== "[") return getWordOrString(tokens, key);
    const parts = tokens.all.slice(key + 1, Math.min(tokens.getMatch(key), key + 12));
    return `[${parts.map(({ text }) => text).join("")}]`;
  }
}
