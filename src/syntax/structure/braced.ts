// Statements and branches of the languages that end a statement with a semicolon and declare
// methods in classes.

import type { Token } from "../lexer.ts";
import type { TokenList, TokenMatcher } from "../token-list.ts";
import { BRACKET_KIND, createWordSet, type Outline } from "./outline.ts";

interface BracedDialect {
  branches: ReadonlySet<string>;
  /** The tokens that precede a member name, which is then not a keyword. */
  accessors: ReadonlySet<string>;
  /** The tokens that a statement may follow, other than a block's brace. */
  terminators: ReadonlySet<string>;
  normalizeKeyword(word: string): string;
  /** Returns the index after an annotation or other non-executable token, or else `index`. */
  skipNonExecutable(index: number, token: Token): number;
  /**
   * Records the declaration of the statement or member at `index`. Returns its end if it is not
   * executable.
   */
  visitDeclaration(index: number): number;
  /** Records a declaration inside an expression, such as an anonymous class. */
  visitExpression(index: number, text: string): void;
}

const CONTROL = createWordSet("if elseif for foreach while");
/** Keeps the time linear on malformed code. A bracket counts as one token. */
const MAX_HEADER_TOKENS = 1000;
const HEADERLESS_KEYWORDS = createWordSet("else try do finally");

export function createBracedVisitor(
  outline: Outline,
  dialect: BracedDialect,
): (index: number, token: Token) => number {
  const { tokens } = outline;
  let nextStart = 0;
  let caseBracket: number | undefined;

  function isStatementStart(index: number, text: string): boolean {
    const previous = tokens.getText(index - 1);
    if (
      index === nextStart ||
      index - 1 === tokens.getParent(index) ||
      dialect.terminators.has(previous)
    )
      return true;
    if (previous === "}")
      return (
        outline.getBracketKind(tokens.getMatch(index - 1)) !== BRACKET_KIND.expression &&
        !/^(?:[.,;]|->)$/.test(text)
      );
    return (
      previous === ")" &&
      text !== "{" &&
      CONTROL.has(dialect.normalizeKeyword(tokens.getText(tokens.getMatch(index - 1) - 1)))
    );
  }

  function visitStatement(index: number, text: string): number {
    if (text === "{") outline.setBracketKind(index, BRACKET_KIND.statements);
    if (text === ":" || dialect.terminators.has(text)) return index + 1;
    if (
      outline.getEnclosingKind(index) === BRACKET_KIND.statements &&
      (text === "case" || text === "default")
    ) {
      caseBracket = tokens.getParent(index);
      outline.resumeOuterStatement(index);
      return index;
    }
    if (text !== "{" && !isContinuationClause(tokens, index, text)) outline.beginStatement(index);
    return HEADERLESS_KEYWORDS.has(text) ? index + 1 : dialect.visitDeclaration(index);
  }

  return (index, token) => {
    const enclosingKind = outline.getEnclosingKind(index);
    const text =
      token.kind === "word" ? dialect.normalizeKeyword(token.text) : tokens.getText(index);
    const isStart =
      (enclosingKind === BRACKET_KIND.statements || enclosingKind === BRACKET_KIND.members) &&
      isStatementStart(index, text);
    let end = dialect.skipNonExecutable(index, token);
    if (isStart && end === index) end = visitStatement(index, text);
    if (end > index) {
      if (isStart) nextStart = end;
      return end;
    }
    if (token.kind === "word" && dialect.accessors.has(tokens.getText(index - 1))) return index;
    if (dialect.branches.has(text) && !isLabel(tokens, index)) outline.addBranch(index);
    else if (
      text === "{" &&
      outline.getBracketKind(index) === BRACKET_KIND.expression &&
      enclosingKind === BRACKET_KIND.statements &&
      tokens.getText(index - 1) === ")"
    ) {
      outline.setBracketKind(index, BRACKET_KIND.statements);
    } else if (
      (text === ":" || text === "->") &&
      caseBracket === tokens.getParent(index) &&
      !dialect.accessors.has(text)
    ) {
      caseBracket = undefined;
      nextStart = index + 1;
    }
    dialect.visitExpression(index, text);
    return index;
  };
}

/**
 * Whether `keyword` starts a clause such as `catch`, which coverage reports count as part of the
 * preceding statement.
 */
export function isContinuationClause(tokens: TokenList, index: number, keyword: string): boolean {
  if (keyword === "while")
    return (
      tokens.getText(index - 1) === "}" && tokens.getText(tokens.getMatch(index - 1) - 1) === "do"
    );
  return keyword === "catch" || keyword === "finally" || keyword === "else";
}

/** Whether `index` is a named argument or a constant being assigned. */
const isLabel = (tokens: TokenList, index: number): boolean =>
  tokens.getText(index + 1) === ":" || tokens.getText(index + 1) === "=";

/** Returns the index of the `;` or `{` that ends a header, or of the enclosing bracket's end. */
export function findHeaderEnd(tokens: TokenList, from: number): number {
  let remaining = MAX_HEADER_TOKENS;
  return tokens.skipUntil(from, (text) => remaining-- === 0 || text === ";" || text === "{");
}

/** Returns the index after the next `;`, or after the next token that matches `terminator`. */
export function skipPastSemicolon(
  tokens: TokenList,
  from: number,
  terminator: TokenMatcher = ";",
): number {
  const index = tokens.skipUntil(from, terminator);
  return tokens.isClosing(index) ? index : index + 1;
}

/**
 * Declares the class whose header starts at `from`. Returns the index of its body's first token,
 * since the header is not executable.
 */
export function enterType(
  outline: Outline,
  name: string,
  from: number,
  body = findHeaderEnd(outline.tokens, from),
): number {
  const { tokens } = outline;
  if (tokens.getText(body) !== "{") return body;
  outline.setBracketKind(body, BRACKET_KIND.members);
  outline.declareType({ name, from, to: tokens.getNext(body), headerEnd: body });
  return body + 1;
}

/**
 * Declares the function whose parameter list is at `parameters`. Returns `from`, or the function's
 * end if it has no body.
 */
export function enterFunction(
  outline: Outline,
  name: string,
  from: number,
  parameters: number,
  body = findHeaderEnd(outline.tokens, parameters),
): number {
  const { tokens } = outline;
  if (tokens.getText(body) !== "{") return body;
  outline.setBracketKind(body, BRACKET_KIND.statements);
  const parameterSpan = body > parameters ? tokens.getInnerSpan(parameters) : { from, to: from };
  outline.declareFunction({ name, from, to: tokens.getNext(body), headerEnd: body }, parameterSpan);
  return from;
}
