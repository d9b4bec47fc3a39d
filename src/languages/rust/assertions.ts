// Finds Rust assertions and classifies their strength.

import { createReference, scanAssertions } from "../../syntax/assertions.ts";
import type { AssertionScan, AssertionStrength, SymbolReference } from "../../syntax/reader.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";

const UNARY_ASSERTION = /^(?:debug_|prop_)?assert$/;
const BINARY_ASSERTION = /^(?:debug_|prop_)?assert_(?:eq|ne)$/;
const UNWRAPS = /^(?:unwrap|expect)$/;
const EXPECTS_FAILURE = /^(?:unwrap_err|expect_err|compile_fail)$/;

/**
 * Whether `span` has only literals and operators, or is a name that the same block binds to such an
 * expression.
 */
function isConstant(tokens: TokenList, span: Span): boolean {
  const isIdentifier = (text: string, index: number): boolean =>
    tokens.isWord(index) && !/^(?:true|false)$/.test(text);
  if (!tokens.some(span, isIdentifier)) return true;
  if (span.to !== span.from + 1) return false;
  const block = tokens.getEnclosingSpan(tokens.getParent(span.from));
  const bindings = tokens.findOccurrences(tokens.getText(span.from), { ...block, to: span.from });
  const [bindingIndex = -1] = bindings;
  const end = tokens.findIndex({ from: bindingIndex, to: span.from }, ";");
  const isPlainLet =
    bindings.length === 1 &&
    tokens.getText(bindingIndex - 1) === "let" &&
    tokens.getText(bindingIndex + 1) === "=";
  return isPlainLet && end > 0 && !tokens.some({ from: bindingIndex + 2, to: end }, isIdentifier);
}

function classifyComparison(tokens: TokenList, left: Span, right: Span): AssertionStrength {
  if (isConstant(tokens, left) && isConstant(tokens, right)) return "tautology";
  if (tokens.joinText(left, " ") !== tokens.joinText(right, " ")) return "real";
  return tokens.some(left, "(") ? "self-comparison" : "tautology";
}

function classifyCondition(tokens: TokenList, span: Span): AssertionStrength {
  // `assert!(false)` marks a branch that must not be reached.
  if (tokens.joinText(span) === "false") return "real";

  if (
    isConstant(tokens, span) ||
    (tokens.hasTopLevel(span, "||") &&
      [tokens.getText(span.from), tokens.getText(span.to - 1)].includes("true"))
  )
    return "tautology";
  const equals = tokens.findIndex(span, "==");
  if (equals >= 0)
    return classifyComparison(
      tokens,
      { from: span.from, to: equals },
      { from: equals + 1, to: span.to },
    );
  return /^is_(?:ok|some)$/.test(tokens.getText(span.to - 3)) && tokens.getText(span.from) !== "!"
    ? "truthy"
    : "real";
}

function classifyMacro(tokens: TokenList, index: number): AssertionStrength | undefined {
  const name = tokens.getText(index);
  const [first, second] = tokens.getItems(index + 2);
  if (UNARY_ASSERTION.test(name) && first) return classifyCondition(tokens, first);
  if (BINARY_ASSERTION.test(name) && first && second)
    return classifyComparison(tokens, first, second);
  if (/^assert_\w*snapshot$/.test(name)) return "snapshot";
  return /assert|^(?:panic|unreachable|bail|ensure)$/.test(name) ? "real" : undefined;
}

function getAssertionStrength(tokens: TokenList, index: number): AssertionStrength | undefined {
  const [before, text, after] = [
    tokens.getText(index - 1),
    tokens.getText(index),
    tokens.getText(index + 1),
  ];
  if (text === "?") return before === ":" || before === "+" ? undefined : "truthy";
  if (!tokens.isWord(index)) return undefined;
  if (after === "!" && tokens.getNext(index + 2) > index + 3) return classifyMacro(tokens, index);
  if (before === "." && after === "(")
    return UNWRAPS.test(text) ? "truthy" : EXPECTS_FAILURE.test(text) ? "real" : undefined;
  if (text === "Err" && before === "return") return "real";
  if (!tokens.hasSequence(index - 2, "#", "[")) return undefined;
  // These attributes assert on a panic or on the function's return value.
  const comparesResult =
    text === "test_case" && tokens.hasTopLevel(tokens.getInnerSpan(index + 1), "=>");
  return text === "should_panic" || text === "quickcheck" || comparesResult ? "real" : undefined;
}

/** Returns a reference if the token at `index` is a name that is called or passed to a call. */
function findReference(tokens: TokenList, index: number): SymbolReference | undefined {
  const [before, after] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  if (!tokens.isWord(index) || before === "fn") return undefined;
  const isCalled = after === "(" || after === "!" || tokens.hasSequence(index + 1, "::", "<");
  const isPassed = /^[(,]$/.test(before) && /^[),]$/.test(after);
  return isCalled || isPassed ? createReference(tokens, index, isCalled) : undefined;
}

export const findRustAssertions = (tokens: TokenList, span: Span): AssertionScan =>
  scanAssertions(
    span,
    (index) => getAssertionStrength(tokens, index) ?? findReference(tokens, index),
  );
