// Finds the statements and branches of JavaScript and TypeScript.

import type { Token } from "../../../syntax/lexer.ts";
import { isContinuationClause } from "../../../syntax/structure/braced.ts";
import {
  BRACKET_KIND,
  createWordSet,
  type Outline,
  type StructureGrammar,
} from "../../../syntax/structure/outline.ts";
import { hasImplicitSemicolonBefore, isDeclaredVariable, isMemberName } from "../expressions.ts";
import { classifyStatement, getControlKeyword, skipDecorator } from "../statements.ts";
import { skipAngleBrackets, skipCallTypeArguments, skipType } from "../type-syntax.ts";
import { FunctionReader } from "./functions.ts";

const KEYWORD = createWordSet(
  "if for while switch catch case default else try do finally function class as satisfies",
);
const BEFORE_ARROW = createWordSet("async return default yield await");

export const JAVASCRIPT_STRUCTURE: StructureGrammar = {
  createVisitor(outline) {
    const reader = new StructureReader(outline);
    return (index, token) => reader.visitToken(index, token);
  },
};

class StructureReader {
  private readonly outline: Outline;
  private readonly tokens: Outline["tokens"];
  private readonly functions: FunctionReader;
  /**
   * The index of a token that starts a statement or member because it follows a label, a decorator
   * or a type declaration.
   */
  private nextStart = 0;
  private arrowBody = -1;
  private typeEnd = -1;
  private inCase = false;

  constructor(outline: Outline) {
    this.outline = outline;
    this.tokens = outline.tokens;
    this.functions = new FunctionReader(outline);
  }

  visitToken(index: number, token: Token): number {
    const { tokens, outline } = this;
    const enclosingKind = outline.getEnclosingKind(index);
    if (enclosingKind === BRACKET_KIND.entries) {
      if (index - 1 === tokens.getParent(index) || tokens.getText(index - 1) === ",")
        this.functions.visitMember(index);
    } else if (
      (enclosingKind === BRACKET_KIND.statements || enclosingKind === BRACKET_KIND.members) &&
      this.isStatementStart(index, token)
    ) {
      const end = this.visitStatement(index, enclosingKind);
      if (end > index) {
        this.nextStart = end;
        return end;
      }
    }
    if (index === this.arrowBody && token.text !== "{")
      outline.beginInnerStatement(this.functions.getExpression(index));
    let end = index;
    if (token.kind === "operator") end = this.visitOperator(index, token, enclosingKind);
    else if (token.kind === "word" && KEYWORD.has(token.text) && !isMemberName(tokens, index))
      end = this.visitKeyword(index, token.text, enclosingKind);
    if (end > index) this.typeEnd = end;
    // A type may end its statement with a token that no expression ends with.
    if (
      end > index + 1 &&
      tokens.getLine(end) > tokens.getLine(end - 1) &&
      this.canStartStatement(end)
    )
      this.nextStart = end;
    return end;
  }

  private canStartStatement(index: number): boolean {
    return (
      this.tokens.getKind(index) === "word" ||
      (this.tokens.getText(index) === "{" &&
        this.outline.getBracketKind(index) === BRACKET_KIND.expression)
    );
  }

  private isStatementStart(index: number, { text, kind, line }: Token): boolean {
    const { tokens, outline } = this;
    if (index === this.nextStart || index - 1 === tokens.getParent(index)) return true;
    const previous = tokens.all[index - 1] as Token;
    if (previous.text === ";" || previous.text === "else" || previous.text === "do")
      return !isMemberName(tokens, index - 1);
    if (
      previous.text === "}" &&
      outline.getBracketKind(tokens.getMatch(index - 1)) !== BRACKET_KIND.entries
    ) {
      return kind === "operator"
        ? line > previous.line && /^(?:[([{*@!]|\+\+|--)$/.test(text)
        : text !== "as" || line > previous.line;
    }
    if (previous.text === ")" && text !== "{" && getControlKeyword(tokens, index)) return true;
    if (line === previous.line) return false;
    if (outline.getBracketKind(index) !== BRACKET_KIND.expression) return false;
    if (text === "as") return true;
    if (kind === "operator")
      return (
        /^(?:@|\+\+|--|!|\{)$/.test(text) &&
        (previous.kind !== "operator" || previous.nesting === -1)
      );
    const endsLiteral =
      previous.kind === "string" && previous.text.includes("\n") && kind !== "word";
    return (
      hasImplicitSemicolonBefore(tokens, index) &&
      !endsLiteral &&
      text !== "extends" &&
      text !== "implements" &&
      !isDeclaredVariable(tokens, index)
    );
  }

  /** Returns the end of the statement if it is not executable, or else `index`. */
  private visitStatement(index: number, enclosingKind: number): number {
    const { tokens, outline } = this;
    const text = tokens.getText(index);
    if (text === ";") return index + 1;
    if (enclosingKind === BRACKET_KIND.members) {
      if (text === "@") return skipDecorator(tokens, index);
      outline.beginStatement(index);
      return this.functions.visitMember(index) ?? index;
    }
    const [kind, next] = classifyStatement(tokens, index);
    if (kind === "prefix") return next;
    if (text === "case" || text === "default") outline.resumeOuterStatement(index);
    else if (!isContinuationClause(tokens, index, text)) outline.beginStatement(index);
    if (text === "{") outline.setBracketKind(index, BRACKET_KIND.statements);
    if (kind === "non-executable") return next;
    if (kind === "namespace") {
      outline.setBracketKind(next, BRACKET_KIND.statements);
      return next + 1;
    }
    const isDirective =
      /^["']use [a-z ]+["']$/.test(text) &&
      (tokens.getText(index + 1) === ";" || hasImplicitSemicolonBefore(tokens, index + 1));
    return isDirective ? index + 1 : index;
  }

  private visitKeyword(index: number, text: string, enclosingKind: number): number {
    const { tokens, outline } = this;
    const next = tokens.getText(index + 1);
    if (
      enclosingKind !== BRACKET_KIND.statements &&
      outline.getBracketKind(index + 1) === BRACKET_KIND.parameters
    )
      return index;
    if (text === "function") this.functions.visitFunctionKeyword(index);
    else if (text === "class") {
      if (
        next === "{" ||
        (tokens.getKind(index + 1) === "word" && tokens.getText(tokens.getParent(index)) !== "<")
      )
        this.functions.declareClass(index);
    } else if (text === "as" || text === "satisfies") {
      const followsValue =
        (tokens.getKind(index - 1) !== "operator" ||
          tokens.isClosing(index - 1) ||
          tokens.getText(index - 1) === "!") &&
        !isDeclaredVariable(tokens, index);
      if (followsValue && tokens.getText(tokens.getParent(index)) !== "<")
        return Math.max(skipType(tokens, index + 1), index + 1);
    } else if (enclosingKind === BRACKET_KIND.statements) {
      if (text === "case" || text === "default")
        this.inCase = tokens.getText(index - 1) !== "export";
      if (next === "{" && text !== "default")
        outline.setBracketKind(index + 1, BRACKET_KIND.statements);
      if (text === "else" || text === "try" || text === "do" || text === "finally")
        return index + 1;
      if (text !== "default") outline.addBranch(index);
    }
    return index;
  }

  private visitOperator(index: number, { text, nesting }: Token, enclosingKind: number): number {
    const { tokens, outline, functions } = this;
    switch (text) {
      case "(":
        if (outline.getBracketKind(index) !== BRACKET_KIND.parameters && this.canStartArrow(index))
          functions.visitArrow(index);
        return index;
      case "{":
        if (
          outline.getBracketKind(index) === BRACKET_KIND.expression &&
          !/^(?:<|`)$/.test(tokens.getText(tokens.getParent(index)))
        ) {
          const isBlock =
            enclosingKind === BRACKET_KIND.statements && tokens.getText(index - 1) === ")";
          outline.setBracketKind(index, isBlock ? BRACKET_KIND.statements : BRACKET_KIND.entries);
        }
        return index;
      case "=>":
        if (tokens.getKind(index - 1) === "word" && index !== this.typeEnd)
          functions.visitArrow(index - 1);
        this.arrowBody = index + 1;
        return index;
      case "=":
        if (enclosingKind === BRACKET_KIND.statements || enclosingKind === BRACKET_KIND.members)
          functions.visitAssignment(index);
        return index;
      case ":":
        return this.visitColon(index, enclosingKind);
      case "<":
        return nesting === 0 ? this.visitAngleBracket(index) : index;
      case "&&":
      case "||":
      case "&&=":
      case "||=":
        outline.addBranch(index);
        return index;
      default:
        return index;
    }
  }

  private canStartArrow(index: number): boolean {
    const { tokens } = this;
    return tokens.getKind(index - 1) === "word"
      ? BEFORE_ARROW.has(tokens.getText(index - 1))
      : !tokens.isClosing(Math.max(index - 1, 0)) || index === 0;
  }

  private visitAngleBracket(index: number): number {
    const { tokens, outline } = this;
    const end = this.canStartArrow(index)
      ? skipAngleBrackets(tokens, index)
      : skipCallTypeArguments(tokens, index);
    if (
      end > index &&
      tokens.getText(end) === "(" &&
      outline.getBracketKind(end) !== BRACKET_KIND.parameters
    ) {
      if (this.canStartArrow(index)) this.functions.visitArrow(end, index);
    }
    return end;
  }

  private visitColon(index: number, enclosingKind: number): number {
    const { tokens, outline } = this;
    const before = tokens.getMatch(index - 1);
    if (
      tokens.getText(index - 1) === ")" &&
      outline.getBracketKind(before) === BRACKET_KIND.parameters
    )
      return skipType(tokens, index + 1);
    const name = /^[?!]$/.test(tokens.getText(before)) ? tokens.getMatch(index - 2) : before;
    const isTyped =
      enclosingKind === BRACKET_KIND.parameters || enclosingKind === BRACKET_KIND.members
        ? this.functions.isAnnotation(index, name)
        : isDeclaredVariable(tokens, name);
    if (isTyped) return this.functions.skipAnnotation(index);
    if (enclosingKind === BRACKET_KIND.statements && this.inCase) {
      this.inCase = false;
      this.nextStart = index + 1;
    }
    return index;
  }
}
