// Finds Java assertions and classifies their strength. An ambiguous assertion is classified as
// "real".

import { createReference, isScalarLiteral, scanAssertions } from "../../syntax/assertions.ts";
import type { AssertionScan, AssertionStrength } from "../../syntax/reader.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import { getJavaSpanText } from "./members.ts";

/** Other names that start with `assert` or `verify` count as real if no helper defines them. */
const CLASSIFIED_ASSERTION =
  /^assert(That|True|False|(Not)?(Null|Same|Equals)|(Array|Iterable)Equals|DoesNotThrow)$/;
const EQUALITY_ASSERTION = /^(assert(Same|\w*(?<!Not)Equals)|isEqualTo|isSameAs|is|equalTo)$/;
const PRESENCE_ASSERTION = /^(assertNotNull|assertDoesNotThrow|isNotNull|notNullValue)$/;
const SIMPLE_MATCHER =
  /^(is|not|equalTo|(not)?[nN]ullValue|is(Not)?(Null|EqualTo|SameAs)|isTrue|isFalse|contains|as)$/;
const REAL_ASSERTION = /^(fail|failBecause\w+|andExpect\w*|should\w*|thenThrownBy|untilAsserted)$/;

const isCall = (tokens: TokenList, index: number): boolean =>
  tokens.isWord(index) && tokens.getText(index + 1) === "(";

/**
 * Returns the names of the call at `index` and of its chained or nested matchers, and all their
 * operands.
 */
function parseAssertionChain(
  tokens: TokenList,
  index: number,
): { names: string[]; operands: Span[] } {
  const names: string[] = [];
  const operands: Span[] = [];
  const parseCall = (call: number): void => {
    names.push(tokens.getText(call));
    for (const item of tokens.getItems(call + 1)) {
      const isMatcher =
        isCall(tokens, item.from) &&
        SIMPLE_MATCHER.test(tokens.getText(item.from)) &&
        tokens.getNext(item.from + 1) === item.to;
      if (isMatcher && operands.length > 0 && names[0] === "assertThat") parseCall(item.from);
      else operands.push(item);
    }
  };
  for (
    let call = index;
    call === index || (tokens.getText(call - 1) === "." && isCall(tokens, call));
    call = tokens.getNext(call + 1) + 1
  )
    parseCall(call);
  return { names, operands };
}

/**
 * Whether the local variable `name` is initialized with a literal and then used only in assertions.
 */
function isConstantLocal(tokens: TokenList, name: string, scope: Span): boolean {
  const [declarationIndex = -1, ...uses] = tokens.findOccurrences(name, scope);

  const isDeclaration =
    tokens.isWord(declarationIndex - 1) &&
    tokens.getText(declarationIndex + 1) === "=" &&
    tokens.getText(declarationIndex + 3) === ";";
  return (
    isDeclaration &&
    isScalarLiteral(tokens, declarationIndex + 2) &&
    uses.every((index) => /^(assert|isEqualTo)/.test(tokens.getText(tokens.getParent(index) - 1)))
  );
}

function isConstant(tokens: TokenList, operand: Span, scope: Span): boolean {
  return !tokens.some(
    operand,
    (text, index) =>
      tokens.isWord(index) &&
      !/^(true|false|null)$/.test(text) &&
      !isConstantLocal(tokens, text, scope),
  );
}

/** Whether the token at `index` follows a conditional, a loop or a `try` in `scope`. */
function isConditionallyExecuted(tokens: TokenList, index: number, scope: Span): boolean {
  return tokens.some({ from: scope.from, to: index }, /^(if|switch|try|while|for)$/);
}

/** Returns the calls that are stubbed with a return value in `scope`. */
function findStubbedCalls(tokens: TokenList, scope: Span): string[] {
  const stubs = ["when", "given"]
    .flatMap((word) => tokens.findOccurrences(word, scope))
    .filter((index) => isCall(tokens, index));
  return stubs
    .filter((index) => /Return$/.test(tokens.getText(tokens.getNext(index + 1) + 1)))
    .map((index) => getJavaSpanText(tokens, tokens.getInnerSpan(index + 1)));
}

function classifyAssertion(
  tokens: TokenList,
  index: number,
  scope: Span,
  names: string[],
  operands: Span[],
): AssertionStrength {
  if (!names.slice(1).every((name) => SIMPLE_MATCHER.test(name))) return "real";
  const nonConstantOperands = operands.filter((operand) => !isConstant(tokens, operand, scope));
  if (nonConstantOperands.length === 0) {
    // `assertTrue(false)` marks an unreachable branch.
    const words = [...names, ...operands.map((operand) => getJavaSpanText(tokens, operand))].filter(
      (word) => !word.startsWith('"'),
    );
    const alwaysFails = /^(assert(True)? false|assertFalse true|\w+ (true false|false true))$/.test(
      words.join(" "),
    );
    return alwaysFails && isConditionallyExecuted(tokens, index, scope) ? "real" : "tautology";
  }
  const [first = "", second] = nonConstantOperands.map((operand) =>
    getJavaSpanText(tokens, operand),
  );
  const isEquality = names.some((name) => EQUALITY_ASSERTION.test(name)) && !names.includes("not");
  const [left, right] =
    second === undefined && /^assert(True)?$/.test(names[0] ?? "")
      ? first.split(" == ")
      : isEquality
        ? [first, second]
        : [];
  if (left !== undefined && left === right)
    return left.includes("(") ? "self-comparison" : "tautology";
  if (second === undefined && findStubbedCalls(tokens, scope).includes(first)) return "mock-echo";
  const matchers = names.filter((name) => !/^(assertThat|is|as)$/.test(name));
  return matchers.length > 0 && matchers.every((name) => PRESENCE_ASSERTION.test(name))
    ? "truthy"
    : "real";
}

function getAssertionStrength(
  tokens: TokenList,
  index: number,
  scope: Span,
): AssertionStrength | undefined {
  const word = tokens.getText(index);
  if (word === "assert") {
    const to = tokens.findIndexOrEnd({ from: index, to: scope.to }, /^[;:]$/);
    return classifyAssertion(tokens, index, scope, [word], [{ from: index + 1, to }]);
  }
  if (word === "throw") return isConditionallyExecuted(tokens, index, scope) ? "real" : undefined;
  if (
    /^expected(Exceptions)?$/.test(word) &&
    tokens.getText(tokens.getParent(index) - 1) === "Test"
  )
    return "real";
  if (!isCall(tokens, index)) return undefined;
  // `then(x).isZero()` is AssertJ's alias of `assertThat`. `.then().statusCode(200)` is a REST
  // Assured assertion.
  if (
    REAL_ASSERTION.test(word) ||
    (word === "then" && tokens.getText(tokens.getNext(index + 1)) === ".")
  )
    return "real";
  if (!CLASSIFIED_ASSERTION.test(word)) return undefined;
  const { names, operands } = parseAssertionChain(tokens, index);
  return names.join() === "assertThat" && operands.length < 2
    ? "tautology"
    : classifyAssertion(tokens, index, scope, names, operands);
}

export function findJavaAssertions(tokens: TokenList, scope: Span): AssertionScan {
  let unreachableEnd = 0;
  return scanAssertions(scope, (index) => {
    if (index < unreachableEnd) return undefined;
    if (tokens.hasSequence(index, "if", "(", "false", ")", "{")) {
      unreachableEnd = tokens.getNext(index + 4);
      return undefined;
    }
    const previous = tokens.getText(index - 1);
    // The name in a method declaration, as in `void checksOut()`, is not a call.
    if (!tokens.isWord(index) || previous === "void" || tokens.getText(index) === "assertAll")
      return undefined;
    return (
      getAssertionStrength(tokens, index, scope) ??
      createReference(tokens, index, isCall(tokens, index) || previous === "::")
    );
  });
}
