// Parses functions, their parameters and binding patterns.

import { eraseTypeParameters, parseAnnotation } from "./annotations.ts";
import { parsePropertyKey } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { ASSIGNMENT, type Expression, MEMBER, unwrapExpression } from "./precedence.ts";
import type { Variable } from "./scopes.ts";

const PARAMETER_MODIFIER = /^(?:public|private|protected|readonly|override)$/;

/** Parses `= value` if it is next. `variable` is its target, unless that is a pattern. */
export function parseInitializer(parser: Parser, variable?: Variable): Expression | undefined {
  if (!parser.accept("=")) return undefined;
  const value = unwrapExpression(parser.grammar.parseAssignment(parser), ASSIGNMENT);
  if (variable && value.form === "function") variable.namesFunction = true;
  if (variable && value.form === "class") variable.isRenamable = false;
  return value;
}

/** Returns the variable if the pattern is a single identifier. */
export function parsePattern(parser: Parser, isVar = false): Variable | undefined {
  const parseElement = (): void => {
    parser.accept("...");
    parseInitializer(parser, parsePattern(parser, isVar));
  };
  if (parser.peek() === "[")
    parser.parseList("[", "]", () => parser.peek() === "," || parseElement());
  else if (parser.peek() === "{")
    parser.parseList("{", "}", () => {
      if (parser.peek() === "[" || parser.peek(1) === ":") {
        parsePropertyKey(parser);
        parser.expect(":");
      } else if (parser.peek() !== "...") {
        parser.insert(parser.peek());
        parser.insert(":");
      }
      parseElement();
    });
  else return parser.scopes.declare(parser.takeIdentifier(), isVar);
  return undefined;
}

/** Returns whether there were any. */
export function parseDecorators(parser: Parser): boolean {
  const start = parser.index;
  while (parser.accept("@")) {
    parser.grammar.parseLeftHandSide(parser);
    parser.insertAfter(";");
  }
  return parser.index > start;
}

function parseParameter(parser: Parser, isDecorated: boolean): void {
  parseDecorators(parser);
  const start = parser.index;
  while (
    parser.options.isTypeScript &&
    PARAMETER_MODIFIER.test(parser.peek()) &&
    parser.isIdentifier(1)
  )
    parser.eraseTypes();
  const isProperty = parser.index > start;
  if (isProperty) parser.insert("<property>");
  const isRest = parser.accept("...");
  const variable = parsePattern(parser);
  // A decorator may inject by the parameter's name.
  if (variable && (isProperty || isDecorated)) variable.isPublic = true;
  const isOptional = parser.isTypeSyntax("?");
  if (isOptional) parser.eraseTypes();
  parseAnnotation(parser, isDecorated);
  const value = parseInitializer(parser, variable);
  parser.assert(!isOptional || (!isRest && !value));
}

function parseSignature(parser: Parser, isDecorated: boolean): void {
  eraseTypeParameters(parser);
  parser.parseList("(", ")", () => {
    if (parser.isTypeSyntax("this") && parser.peek(-1) === "(") {
      parser.eraseTypes();
      parseAnnotation(parser);
      if (parser.peek() === ",") parser.eraseTypes();
      if (parser.peek() === ")") return;
    }
    parseParameter(parser, isDecorated);
  });
  parseAnnotation(parser, isDecorated);
}

export function parseBody(parser: Parser, kind: "body" | "block" = "body"): void {
  parser.expect("{");
  parser.scopes.withScope(kind, () => parser.grammar.parseStatements(parser));
  parser.expect("}");
}

/** Parses from the type parameters on. Returns false for a signature that has no body. */
export function parseFunctionTail(
  parser: Parser,
  { isDecorated = false, isHoisted = false } = {},
): boolean {
  return parser.scopes.withScope("parameters", (scope) => {
    scope.isHoisted = isHoisted;
    parseSignature(parser, isDecorated);
    if (parser.options.isTypeScript && parser.peek() !== "{") return false;
    parseBody(parser);
    return true;
  });
}

export const isFunctionStart = (parser: Parser): boolean =>
  parser.peek() === "function" ||
  (parser.peek() === "async" && parser.peek(1) === "function" && !parser.isOnNewLine(1));

export function parseFunctionKeywords(parser: Parser): void {
  parser.accept("async");
  parser.expect("function");
  parser.accept("*");
}

export function parseFunctionExpression(parser: Parser): Expression {
  parser.insert("<expression>");
  parseFunctionKeywords(parser);
  const isNamed = parser.isIdentifier();
  parser.scopes.withScope("block", () => {
    if (isNamed) parser.scopes.declare(parser.takeIdentifier()).isRenamable = false;
    parser.assert(parseFunctionTail(parser));
  });
  return { precedence: MEMBER, form: isNamed ? undefined : "function", isInert: true };
}

/** `isConsequent` is set directly after the `?` of a conditional, where a `:` is ambiguous. */
export function isArrowStart(parser: Parser, isConsequent: boolean): boolean {
  const { tokens, types, options } = parser;
  const isAsync = parser.peek() === "async" && parser.peek(1) !== "=>" && !parser.isOnNewLine(1);
  let open = parser.index + Number(isAsync);
  if (tokens.isWord(open)) return tokens.getText(open + 1) === "=>";
  if (options.isTypeScript && tokens.getText(open) === "<" && tokens.getMatch(open) === open)
    open = types.tryFindEnd(types.findParametersEnd, open);
  if (tokens.getText(open) !== "(") return false;
  const end = tokens.getNext(open);
  if (tokens.getText(end) !== ":" || !options.isTypeScript) return tokens.getText(end) === "=>";
  const arrow = types.tryFindEnd(types.findTypeEnd, end + 1);
  if (tokens.getText(arrow) !== "=>") return false;
  // In `a ? (b) : c => d`, it is an arrow function only if another `:` follows.
  return !isConsequent || tokens.getText(tokens.skipUntil(arrow, /^[:;,]$/)) === ":";
}

export function parseArrowFunction(parser: Parser): Expression {
  if (parser.peek(1) !== "=>") parser.accept("async");
  parser.scopes.withScope("parameters", () => {
    if (parser.isIdentifier()) {
      parser.insert("(");
      parsePattern(parser);
      parser.insertAfter(")");
    } else parseSignature(parser, false);
    parser.assert(!parser.isOnNewLine());
    parser.expect("=>");
    if (parser.peek() === "{") return parseBody(parser);
    parser.insertAfter("{");
    parser.insert("return");
    unwrapExpression(parser.grammar.parseAssignment(parser), ASSIGNMENT);
    parser.insertAfter(";");
    parser.insertAfter("}");
  });
  return { precedence: ASSIGNMENT, form: "function", isInert: true };
}
