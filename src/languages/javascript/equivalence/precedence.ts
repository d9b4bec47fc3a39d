// Operator precedence, by which the parser erases redundant parentheses.

import type { CodeToken } from "../../../syntax/equivalence/rules.ts";
import type { Reference } from "./scopes.ts";

const BINARY_LEVELS = [
  "??",
  "||",
  "&&",
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= in instanceof",
  "<< >> >>>",
  "+ -",
  "* / %",
  "**",
];

export const [SEQUENCE, ASSIGNMENT, CONDITIONAL, NULLISH] = [0, 1, 2, 3];
export const BINARY_PRECEDENCE = new Map(
  BINARY_LEVELS.flatMap((level, index) =>
    level.split(" ").map((operator): [string, number] => [operator, NULLISH + index]),
  ),
);
export const LOGICAL_AND = BINARY_PRECEDENCE.get("&&") as number;
export const RELATIONAL = BINARY_PRECEDENCE.get("<") as number;
export const UNARY = NULLISH + BINARY_LEVELS.length;
export const [UPDATE, OPTIONAL_CHAIN, CALL, MEMBER] = [UNARY + 1, UNARY + 2, UNARY + 3, UNARY + 4];

/** What the parser knows about an expression that it has written to the output. */
export interface Expression {
  /** That of the expression inside any `parentheses`. */
  precedence: number;
  parentheses?: CodeToken[];
  /**
   * "function" and "class" are anonymous. "literal" is a number or a string, or computed from them.
   */
  form?: "function" | "class" | "literal" | "pattern";
  /** Evaluating it reads no variable and has no effect. */
  isInert?: boolean;
  /** Set if it is an identifier or a private member. */
  reference?: Reference;
}

/** Erases the parentheses around `expression` if it binds at least as tightly as `precedence`. */
export function unwrapExpression(expression: Expression, precedence: number): Expression {
  if (expression.parentheses && expression.precedence >= precedence) {
    for (const token of expression.parentheses) token.erasedAs = "style";
    expression.parentheses = undefined;
  }
  return expression;
}

/** An anonymous function or class takes the name of the variable that it is assigned to. */
export const isAnonymous = ({ form }: Expression): boolean =>
  form === "function" || form === "class";
