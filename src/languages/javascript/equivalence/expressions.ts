// Parses unary, binary, conditional and assignment expressions.

import { isArrowStart, parseArrowFunction } from "./functions.ts";
import { markWrites, parseLeftHandSide } from "./operands.ts";
import type { Parser } from "./parser.ts";
import {
  ASSIGNMENT,
  BINARY_PRECEDENCE,
  CONDITIONAL,
  type Expression,
  isAnonymous,
  LOGICAL_AND,
  NULLISH,
  RELATIONAL,
  SEQUENCE,
  UNARY,
  UPDATE,
  unwrapExpression,
} from "./precedence.ts";

const UNARY_OPERATOR = /^(?:[-+!~]|typeof|void|delete|await)$/;
const ASSIGNMENT_OPERATOR = /^(?:[-+*/%&|^]|\*\*|<<|>>>?|&&|\|\||\?\?)?=$/;
const UPDATE_OPERATOR = /^(?:\+\+|--)$/;

/** Returns the operator at the current token, with the parts of a split `>>=` joined. */
function peekOperator({ tokens, index, source }: Parser): string {
  const text = tokens.getText(index);
  const start = tokens.all[index]?.start ?? 0;
  return text === ">" ? (/^>{1,3}=?/.exec(source.text.slice(start, start + 4))?.[0] ?? text) : text;
}

function takeOperator(parser: Parser, operator: string): void {
  parser.take(operator);
  if (operator[0] === ">") parser.index += operator.length - 1;
}

function parseUnary(parser: Parser): Expression {
  const text = parser.peek();
  if (parser.isTypeSyntax("<") && parser.tokens.getMatch(parser.index) === parser.index) {
    parser.eraseTypes(parser.types.findArgumentsEnd(parser.index));
    return parseUnary(parser);
  }
  if (UNARY_OPERATOR.test(text)) {
    parser.take();
    const isLiteral = unwrapExpression(parseUnary(parser), UNARY).form === "literal";
    return isLiteral && text.length === 1
      ? { precedence: UNARY, form: "literal", isInert: true }
      : { precedence: UNARY };
  }
  const isPrefix = UPDATE_OPERATOR.test(text);
  if (isPrefix) parser.take();
  const operand = parseLeftHandSide(parser);
  if (!isPrefix) {
    if (!UPDATE_OPERATOR.test(parser.peek()) || parser.isOnNewLine()) return operand;
    parser.take();
  }
  markWrites(parser, operand, parser.scopes.references.length);
  return { precedence: UPDATE };
}

/** Checks an operand of `operator`, and erases its redundant parentheses. */
function finishOperand(parser: Parser, operand: Expression, operator: string, isLeft: boolean) {
  const precedence = BINARY_PRECEDENCE.get(operator) as number;
  let required = isLeft ? precedence : precedence + 1;
  if (operator === "**") required = isLeft ? UPDATE : precedence;
  // `??` does not mix with `||` and `&&`.
  if (operator === "??" && operand.precedence !== NULLISH) required = LOGICAL_AND + 1;
  // This fails for `a + b as T * c`, which would change its meaning when the type is erased.
  parser.assert(operand.parentheses !== undefined || operand.precedence >= required);
  unwrapExpression(operand, required);
}

function parseBinary(parser: Parser, minPrecedence: number): Expression {
  let left = parseUnary(parser);
  for (;;) {
    const isAssertion = parser.isTypeSyntax("as") || parser.isTypeSyntax("satisfies");
    if (isAssertion && !parser.isOnNewLine() && minPrecedence <= RELATIONAL) {
      parser.eraseTypes(parser.types.findTypeEnd(parser.index + 1));
      continue;
    }
    const operator = peekOperator(parser);
    const precedence = BINARY_PRECEDENCE.get(operator) ?? -1;
    if (precedence < minPrecedence) return left;
    finishOperand(parser, left, operator, true);
    takeOperator(parser, operator);
    const right = parseBinary(parser, operator === "**" ? precedence : precedence + 1);
    finishOperand(parser, right, operator, false);
    const isLiteral = left.form === "literal" && right.form === "literal" && !/^in/.test(operator);
    left = isLiteral ? { precedence, form: "literal", isInert: true } : { precedence };
  }
}

function parseYield(parser: Parser): Expression {
  parser.expect("yield");
  const isEnded = parser.tokens.isClosing(parser.index) || /^[,;:]$/.test(parser.peek());
  if (!isEnded && !parser.isOnNewLine()) {
    parser.accept("*");
    unwrapExpression(parseAssignment(parser), ASSIGNMENT);
  }
  return { precedence: ASSIGNMENT };
}

export function parseAssignment(parser: Parser, isConsequent = false): Expression {
  if (parser.peek() === "yield") return parseYield(parser);
  if (isArrowStart(parser, isConsequent)) return parseArrowFunction(parser);
  const firstReference = parser.scopes.references.length;
  const left = parseBinary(parser, NULLISH);
  if (parser.accept("?")) {
    unwrapExpression(left, NULLISH);
    unwrapExpression(parseAssignment(parser, true), ASSIGNMENT);
    parser.expect(":");
    unwrapExpression(parseAssignment(parser, isConsequent), ASSIGNMENT);
    return { precedence: CONDITIONAL };
  }
  const operator = peekOperator(parser);
  if (!ASSIGNMENT_OPERATOR.test(operator)) return left;
  parser.assert(left.precedence > UPDATE);
  markWrites(parser, left, firstReference);
  takeOperator(parser, operator);
  const value = unwrapExpression(parseAssignment(parser, isConsequent), ASSIGNMENT);
  if (left.reference && isAnonymous(value)) left.reference.exposesName = true;
  return { precedence: ASSIGNMENT };
}

export function parseExpression(parser: Parser): Expression {
  const first = parseAssignment(parser);
  if (parser.peek() !== ",") return first;
  unwrapExpression(first, ASSIGNMENT);
  while (parser.accept(",")) unwrapExpression(parseAssignment(parser), ASSIGNMENT);
  return { precedence: SEQUENCE };
}
