// Parses statements. The output has braces around every body and a semicolon after every statement.

import { parseAnnotation } from "./annotations.ts";
import { type ParsedDeclaration, parseDeclaration } from "./declarations.ts";
import { parseAssignment, parseExpression } from "./expressions.ts";
import { parseBody, parsePattern } from "./functions.ts";
import { normalizeString } from "./literals.ts";
import { markWrites, parseLeftHandSide } from "./operands.ts";
import type { Parser } from "./parser.ts";
import { ASSIGNMENT, SEQUENCE, unwrapExpression } from "./precedence.ts";
import { parseDeclarator, peekVariableKeyword, skipVariableKeyword } from "./variables.ts";

function parseFullExpression(parser: Parser): void {
  unwrapExpression(parseExpression(parser), SEQUENCE);
}

function parseCondition(parser: Parser): void {
  parser.expect("(");
  parseFullExpression(parser);
  parser.expect(")");
}

/** Parses the body of a control statement. Only `var` can be declared there without braces. */
function parseNestedStatement(parser: Parser): void {
  if (parser.peek() === "{") {
    parseBody(parser, "block");
    return;
  }
  parser.insertAfter("{");
  parser.scopes.withScope("block", () =>
    parser.peek() === "var" ? parseDeclaration(parser) : parseStatement(parser),
  );
  parser.insertAfter("}");
}

function parseIf(parser: Parser): void {
  do {
    parser.expect("if");
    parseCondition(parser);
    parseNestedStatement(parser);
    if (!parser.accept("else")) return;
  } while (parser.peek() === "if");
  parseNestedStatement(parser);
}

function parseForHeader(parser: Parser): void {
  const { tokens } = parser;
  const isCounted = tokens.hasTopLevel(tokens.getInnerSpan(parser.index), ";");
  parser.expect("(");
  const keyword = peekVariableKeyword(parser);
  if (keyword) {
    skipVariableKeyword(parser, keyword);
    do parseDeclarator(parser, keyword);
    while (parser.accept(","));
  } else if (!isCounted) {
    const firstReference = parser.scopes.references.length;
    markWrites(parser, parseLeftHandSide(parser), firstReference);
  } else if (parser.peek() !== ";") parseFullExpression(parser);

  if (isCounted)
    for (const end of ";)") {
      parser.expect(";");
      if (parser.peek() !== end) parseFullExpression(parser);
    }
  else if (parser.accept("of")) unwrapExpression(parseAssignment(parser), ASSIGNMENT);
  else {
    parser.expect("in");
    parseFullExpression(parser);
  }
  parser.expect(")");
}

function parseLoop(parser: Parser): void {
  const { text: keyword } = parser.take();
  if (keyword === "for") {
    parser.accept("await");
    parseForHeader(parser);
  } else if (keyword === "while") parseCondition(parser);
  parseNestedStatement(parser);
  if (keyword !== "do") return;
  parser.expect("while");
  parseCondition(parser);
  parser.skip(";");
  parser.insertAfter(";");
}

function parseSwitch(parser: Parser): void {
  parser.expect("switch");
  parseCondition(parser);
  parser.expect("{");
  parser.scopes.withScope("switch", () => {
    while (parser.peek() !== "}") {
      if (parser.accept("case")) unwrapExpression(parseAssignment(parser, true), ASSIGNMENT);
      else parser.expect("default");
      parser.expect(":");
      parser.insertAfter(";");
      parseStatements(parser);
    }
  });
  parser.expect("}");
}

function parseCatchParameter(parser: Parser): void {
  const from = parser.output.length;
  if (!parser.accept("(")) return;
  const variable = parsePattern(parser);
  parseAnnotation(parser);
  parser.expect(")");
  const tokens = parser.output.slice(from);
  parser.finalizers.push(() => {
    if (variable?.references.length !== 1 || variable.isPublic) return;
    for (const token of tokens) if (!token.isDirective) token.erasedAs ??= "style";
  });
}

function parseTry(parser: Parser): void {
  parser.expect("try");
  parseBody(parser, "block");
  if (parser.accept("catch"))
    parser.scopes.withScope("block", () => {
      parseCatchParameter(parser);
      parseBody(parser, "block");
    });
  if (parser.accept("finally")) parseBody(parser, "block");
}

/** Labels have a namespace of their own, so their names get a prefix. */
const takeLabel = (parser: Parser) => parser.take(`<label>${parser.peek()}`);

function parseJump(parser: Parser): void {
  const { text: keyword } = parser.take();
  const isEnded =
    parser.peek() === ";" || parser.tokens.isClosing(parser.index) || parser.isOnNewLine();
  parser.assert(!isEnded || keyword !== "throw");
  if (!isEnded && /^(?:return|throw)$/.test(keyword)) parseFullExpression(parser);
  else if (!isEnded) parser.scopes.addReference(takeLabel(parser));
  parser.endStatement();
}

function parseStatement(parser: Parser): void {
  const text = parser.peek();
  if (text === ";") parser.index++;
  else if (text === "{") parseBody(parser, "block");
  else if (text === "if") parseIf(parser);
  else if (/^(?:for|while|do)$/.test(text))
    parser.scopes.withScope("loop", () => parseLoop(parser));
  else if (text === "switch") parseSwitch(parser);
  else if (text === "try") parseTry(parser);
  else if (/^(?:return|throw|break|continue|debugger)$/.test(text)) parseJump(parser);
  else if (parser.isIdentifier() && parser.peek(1) === ":")
    parser.scopes.withScope("block", () => {
      // Some frameworks give `$` a meaning.
      parser.scopes.declare(takeLabel(parser)).isPublic = text === "$";
      parser.expect(":");
      parseStatement(parser);
    });
  else {
    // This rejects `with`, whose names cannot be resolved, and declarations without a block.
    parser.assert(!/^(?:function|class)$/.test(text));
    parseFullExpression(parser);
    parser.endStatement();
  }
}

function parsePrologue(parser: Parser): void {
  const isEnded = (): boolean =>
    parser.peek(1) === ";" ||
    parser.tokens.isClosing(parser.index + 1) ||
    (parser.isOnNewLine(1) && /^(?!in$|instanceof$)(?:[\w$"'@{~]|!$|\+\+|--)/.test(parser.peek(1)));
  while (/^["']/.test(parser.peek()) && isEnded()) {
    parser.take(`<directive>${normalizeString(parser)}`);
    parser.endStatement();
  }
}

export function parseStatements(parser: Parser): void {
  const { kind, parent } = parser.scopes.current;
  if (kind === "body") parsePrologue(parser);
  // A placeholder keeps the anchor of the hoisted functions apart from that of the first run.
  const scopeStart = parser.output.length;
  parser.insert("").erasedAs = "trivia";
  const allowsMoves = kind !== "switch" && parent?.kind !== "merged";
  let run: { mobility: ParsedDeclaration["mobility"]; anchor: number } | undefined;

  while (!parser.tokens.isClosing(parser.index) && !/^(?:case|default)$/.test(parser.peek())) {
    const hasDirective = parser.flushDirectives();
    if (parser.skip(";")) continue;
    const parsed = parseDeclaration(parser);
    if (!parsed) parseStatement(parser);
    if (!parsed || hasDirective) run = undefined;
    for (const { mobility, declaration } of parsed ?? []) {
      if (mobility !== "hoisted" && mobility !== run?.mobility)
        run = declaration && { mobility, anchor: declaration.from };
      if (!declaration) continue;
      // A directive stays with the declaration that it precedes.
      const isMovable =
        allowsMoves && mobility !== "fixed" && (!hasDirective || mobility === "import");
      if (isMovable) declaration.anchor = mobility === "hoisted" ? scopeStart : run?.anchor;
      else if (mobility !== "hoisted") run = undefined;
      if (mobility === "fixed" || !allowsMoves) declaration.isRemovable = undefined;
      parser.declarations.push(declaration);
    }
  }
}
