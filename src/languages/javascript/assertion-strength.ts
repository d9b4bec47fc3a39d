// Classifies the strength of JavaScript assertions. An ambiguous assertion is classified as "real".

import type { AssertionStrength } from "../../syntax/reader.ts";
import { containsIndex, type Span, type TokenList } from "../../syntax/token-list.ts";
import {
  findFunctionBody,
  isDeclaredVariable,
  isMemberName,
  isObjectKey,
  parseMemberChain,
} from "./expressions.ts";
import { computeFingerprint } from "./fingerprint.ts";
import { createMockEchoDetector } from "./mocks.ts";
import { getControlKeyword } from "./statements.ts";
import type { SymbolTable } from "./symbol-table.ts";
import { findFirstCall } from "./symbol-table.ts";

export interface Assertion {
  index: number;
  matcher: string;
  negated: boolean;
  /** The subject, then the expected values. */
  operands: Span[];
  /** The indexes of the brackets that enclose the operands. */
  calls: number[];
}

const EQUALITY =
  /^(?:toBe|to(?:Strict)?Equal|toMatchObject|is|same|eql?|equals?|(?:deep|strict|deepStrict)Equal)$/;
const TRUTHY = /^(?:toBeTruthy|toBeDefined|ok|truthy|exists?|isOk|isDefined|isNotNull)$/;
const ABSENT = /^(?:toBe(?:Falsy|Undefined|Null|Nil)|null|undefined)$/;
// A matcher that is not listed may be the code under test, or may read the file that a literal
// names.
const BUILT_IN =
  /^(?:toBe(?:True|False|NaN|CloseTo|(?:Greater|Less)Than\w*|TypeOf|String|Number|Boolean|Array|Object|Empty)|to(?:Contain|ContainEqual|Match|HaveLength|HaveProperty)|not\w*Equal|not|notOk|true|false|isTrue|isFalse|match|include|above|below|ifError)$/;
const LITERAL_WORD = /^(?:true|false|null|undefined|NaN|Infinity|typeof|void|await)$/;
const MAX_CONSTANT_DEPTH = 4;

interface AssertionContext {
  tokens: TokenList;
  symbolTable: SymbolTable;
  span: Span;
  assertionCalls: Set<number>;
}

export function classifyAssertions(
  tokens: TokenList,
  symbolTable: SymbolTable,
  span: Span,
  assertions: Assertion[],
): AssertionStrength[] {
  const context: AssertionContext = {
    tokens,
    symbolTable,
    span,
    assertionCalls: new Set(assertions.flatMap(({ calls }) => calls)),
  };
  const isEcho = createMockEchoDetector(tokens, symbolTable, span, context.assertionCalls);
  return assertions.map((assertion) =>
    isEcho(assertion.matcher, assertion.operands)
      ? "mock-echo"
      : classifyAssertion(context, assertion),
  );
}

/** Whether reaching the token at `index` depends on a condition or on an exception. */
export function isConditionallyExecuted(tokens: TokenList, index: number, span: Span): boolean {
  const start = /^(?:return|await)$/.test(tokens.getText(index - 1)) ? index - 1 : index;
  if (/^(?:\?|:|&&|\|\|)$/.test(tokens.getText(start - 1))) return true;
  for (let ancestor = start; containsIndex(span, ancestor); ancestor = tokens.getParent(ancestor)) {
    if (/^(?:if|else|switch|try|catch)$/.test(getControlKeyword(tokens, ancestor))) return true;
    if (tokens.getText(ancestor) === "(" && /^(?:then|catch)$/.test(tokens.getText(ancestor - 1)))
      return true;
  }
  // `if (fine) return; throw …`
  return tokens.some({ from: Math.max(span.from, tokens.getParent(index)), to: start }, "return");
}

function classifyAssertion(
  context: AssertionContext,
  { index, matcher, negated, operands }: Assertion,
): AssertionStrength {
  const { tokens, span } = context;
  const [subject, expected] = operands;
  if (/snapshot/i.test(matcher))
    return subject && isConstant(context, subject, 0) ? "tautology" : "snapshot";
  if (!subject) return /^(?:fail|response)$/.test(matcher) ? "real" : "tautology";
  const isBuiltIn = [EQUALITY, TRUTHY, ABSENT, BUILT_IN].some((pattern) => pattern.test(matcher));
  if (isBuiltIn && operands.every((operand) => isConstant(context, operand, 0))) {
    // `expect(true).toBe(false)` in a branch asserts that the branch is unreachable.
    const signature = [
      matcher,
      ...operands.map((operand) => computeFingerprint(tokens, operand)),
    ].join(" ");
    const alwaysFails =
      !negated &&
      /^(?:\w+ true false|\w+ false true|(?:ok|toBeTruthy) false|toBeFalsy true)$/.test(signature);
    return alwaysFails && isConditionallyExecuted(tokens, index, span) ? "real" : "tautology";
  }
  const expectsTrue =
    TRUTHY.test(matcher) ||
    (EQUALITY.test(matcher) && expected && computeFingerprint(tokens, expected) === "true");
  const sides = expectsTrue
    ? splitEquality(tokens, subject)
    : EQUALITY.test(matcher) && expected
      ? [subject, expected]
      : [];
  const [left, right] = sides.map((side) => computeFingerprint(tokens, side));
  if (!negated && left !== undefined && left === right)
    return hasCallOrNew(tokens, subject) ? "self-comparison" : "tautology";
  const isWeak = negated ? ABSENT.test(matcher) : TRUTHY.test(matcher);
  return isWeak && (/defined/i.test(matcher) || !hasComparison(tokens, subject))
    ? "truthy"
    : "real";
}

/** Returns the two operands of `a === b`, or [] if the span is not an equality. */
function splitEquality(tokens: TokenList, { from, to }: Span): Span[] {
  const equals = tokens.findIndex({ from, to }, (text) => text === "===" || text === "==");
  return equals < 0
    ? []
    : [
        { from, to: equals },
        { from: equals + 1, to },
      ];
}

function hasCallOrNew(tokens: TokenList, span: Span): boolean {
  return tokens.some(span, (text, index) => text === "new" || (text === "(" && index > span.from));
}

function hasComparison(tokens: TokenList, span: Span): boolean {
  const predicate =
    /^(?:includes|startsWith|endsWith|test|match|every|some|equals|is|has|(?:is|has)[A-Z]\w*|existsSync)$/;
  return tokens.some(span, (text, index) => {
    if (/^(?:[=!]==?|[<>]=?|instanceof|in)$/.test(text)) return true;
    return text === "!"
      ? index === span.from && tokens.getText(index + 1) !== "!"
      : predicate.test(text) && tokens.getText(index + 1) === "(";
  });
}

function isConstant(context: AssertionContext, span: Span, depth: number): boolean {
  const { tokens } = context;
  return !tokens.some(span, (text, index) => {
    if (text === "=>" || (text === "<" && tokens.getMatch(index) > index)) return true;
    if (
      text === "(" &&
      index > span.from &&
      (tokens.isWord(index - 1) || tokens.isClosing(index - 1))
    )
      return true;
    if (
      !tokens.isWord(index) ||
      isObjectKey(tokens, index) ||
      isMemberName(tokens, index) ||
      LITERAL_WORD.test(text)
    )
      return false;
    return depth >= MAX_CONSTANT_DEPTH || !isConstantReference(context, index, depth + 1);
  });
}

function isConstantReference(context: AssertionContext, index: number, depth: number): boolean {
  const { tokens, symbolTable, span, assertionCalls } = context;
  const symbol = symbolTable.resolveName(index);
  if (
    !symbol?.scope ||
    !isDeclaredVariable(tokens, symbol.index) ||
    !isConstant(context, symbol.span, depth)
  )
    return false;

  const variables = tokens
    .findOccurrences(tokens.getText(index), symbol.scope)
    .filter(
      (use) => use !== symbol.index && !isMemberName(tokens, use) && !isObjectKey(tokens, use),
    );
  const isPrimitive = !tokens.some(
    symbol.span,
    (text, valueIndex) =>
      /^[[{]$/.test(text) || (tokens.isWord(valueIndex) && !LITERAL_WORD.test(text)),
  );
  if (isPrimitive && tokens.getText(symbol.index - 1) === "const")
    return !variables.some((use) => isShadowingBinding(tokens, use));
  // Any other value can be mutated by code that receives it.
  const isOnlyAsserted = (use: number): boolean =>
    assertionCalls.has(tokens.getParent(use)) &&
    tokens.getText(tokens.getParent(use) + 1) !== "(" &&
    findFirstCall(parseMemberChain(tokens, use).links) < 0;
  return containsIndex(span, symbol.index) && variables.every(isOnlyAsserted);
}

/**
 * Whether the token at `index` is a parameter, loop variable or pattern variable, which shadows a
 * constant of the same name.
 */
function isShadowingBinding(tokens: TokenList, index: number): boolean {
  if (tokens.getText(index + 1) === "=>") return true;
  let pattern = index;
  while (
    /^[[{]$/.test(tokens.getText(tokens.getParent(pattern))) &&
    !isDeclaredVariable(tokens, pattern)
  )
    pattern = tokens.getParent(pattern);
  if (isDeclaredVariable(tokens, pattern)) return true;
  const open = tokens.getParent(pattern);
  const body = findFunctionBody(tokens, open, "=>") ?? findFunctionBody(tokens, open, "{");
  return (
    body !== undefined &&
    /^[(,]$/.test(tokens.getText(pattern - 1)) &&
    /^(?:catch)?$/.test(getControlKeyword(tokens, body))
  );
}
