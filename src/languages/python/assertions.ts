// Finds Python assertions and classifies their strength. An ambiguous assertion is classified as
// "real".

import type { Token } from "../../syntax/lexer.ts";
import type { AssertionStrength } from "../../syntax/reader.ts";
import { containsIndex, type Span, type TokenList } from "../../syntax/token-list.ts";
import { getPythonFingerprint, isCallOrSubscript } from "./fingerprint.ts";
import {
  findEnclosingStatement,
  getTokenIdentifiers,
  isLineBreak,
  type PythonStatement,
} from "./statements.ts";

const ALWAYS_REAL =
  /^(?:raises|warns|deprecated_call|RaisesGroup|fail|fnmatch_lines|re_match_lines|assert(?:Raises|Warns|Logs|NoLogs)\w*)$/;
const EQUALITY =
  /^assert(?:Equals?|Is|AlmostEqual|(?:Count|Dict|List|Set|Tuple|Sequence|MultiLine)Equal)$/;
const COMPARISON = /^assert(?:Not(?:Equal|In)|In|IsNot|Greater(?:Equal)?|Less(?:Equal)?|Regex)$/;
const UNARY_ASSERTION = /^assert(?:True|False|Is(?:Not)?None)$/;
const LITERAL_WORD = /^(?:True|False|None|not|and|or|is|in)$/;
const SWALLOWING_HANDLER =
  /^except(?:\(?(?:\w+,)*(?:AssertionError|(?:Base)?Exception)\b[^:]*)?:\s*(?:pass|\.\.\.)$/;
const MOCK = /^(?:\w+\.)*(?:Magic|Async)?Mock\(/;

interface AssertionContext {
  tokens: TokenList;
  statements: PythonStatement[];
  /** The span of the current function. */
  span: Span;
}

/** Returns the strength of the assertion at `index`, or undefined if there is none. */
export function getPythonAssertionStrength(
  context: AssertionContext,
  index: number,
): AssertionStrength | undefined {
  const { tokens, span } = context;
  const word = tokens.getText(index);
  if (word.startsWith("assert") && isSwallowed(context, index)) return "tautology";
  if (word === "assert") {
    const to = tokens.findIndexOrEnd(
      { from: index, to: span.to },
      (text) => isLineBreak(text) || text === "," || text === ";",
    );
    return classifyCondition(context, { from: index + 1, to });
  }
  if (word === "raise")
    return tokens.getText(index + 1) === "AssertionError" || isConditionallyExecuted(context, index)
      ? "real"
      : undefined;
  if (tokens.getText(index + 1) !== "(" || tokens.getText(index - 1) === "def") return undefined;
  if (ALWAYS_REAL.test(word)) return "real";
  if (tokens.getText(index - 1) !== ".") return undefined;
  if (/^assert_(?:not_|any_|has_)?(?:call|await)/.test(word))
    return isUnusedMock(context, index - 2) ? "mock-echo" : "real";
  if (![EQUALITY, COMPARISON, UNARY_ASSERTION].some((pattern) => pattern.test(word)))
    return undefined;
  const [subject, expected] = tokens.getItems(index + 1);
  if (!subject) return "tautology";
  if (word === "assertTrue") return classifyCondition(context, subject);
  const operands = expected && !UNARY_ASSERTION.test(word) ? [subject, expected] : [subject];
  return (
    classifyOperands(context, operands, EQUALITY.test(word)) ??
    (word === "assertIsNotNone" ? "truthy" : "real")
  );
}

function classifyCondition(context: AssertionContext, condition: Span): AssertionStrength {
  const { tokens } = context;
  const { from, to } = condition;
  if (tokens.getText(from) === "(" && tokens.getNext(from) === to) {
    // `assert (x, "why")` asserts a tuple, which is always true.
    const inner = tokens.getInnerSpan(from);
    return !tokens.hasTopLevel(inner, ",") ? classifyCondition(context, inner) : "tautology";
  }
  const normalized = getPythonFingerprint(tokens, condition);
  // `assert False` marks an unreachable branch.
  if (/^(?:False|0)$/.test(normalized) && isConditionallyExecuted(context, from)) return "real";
  if (tokens.split(condition, "or").some((part) => tokens.joinText(part) === "True"))
    return "tautology";
  const operands = ["==", "is"]
    .map((operator) => tokens.split(condition, operator))
    .find(({ length }) => length === 2);
  const weakStrength = classifyOperands(context, operands ?? [condition], true);
  return (
    weakStrength ??
    (/^\w+$|^(?!.* (?:and|or) ).* is not None$/.test(normalized) ? "truthy" : "real")
  );
}

function classifyOperands(
  context: AssertionContext,
  operands: Span[],
  isEquality: boolean,
): AssertionStrength | undefined {
  const { tokens } = context;
  const nonConstantOperands = operands.filter((operand) => !isConstant(context, operand));
  if (nonConstantOperands.length === 0) return "tautology";
  const [left, right] = operands.map((operand) => getPythonFingerprint(tokens, operand));
  if (isEquality && left === right)
    return /[(.[]/.test(left ?? "") ? "self-comparison" : "tautology";
  if (nonConstantOperands.every(({ from }) => isUnusedMock(context, from))) return "mock-echo";
  return /^snapshot\b/.test(right ?? "") ? "snapshot" : undefined;
}

/** Returns the statements of the current function that enclose `index`, innermost first. */
function listEnclosingStatements(
  { statements, span }: AssertionContext,
  index: number,
): PythonStatement[] {
  const enclosing: PythonStatement[] = [];
  for (
    let statement = findEnclosingStatement(statements, index);
    statement && containsIndex(span, statement.from);
    statement = statement.parent
  )
    enclosing.push(statement);
  return enclosing;
}

/** Whether an enclosing `try` catches and ignores a failure of the assertion at `index`. */
function isSwallowed(context: AssertionContext, index: number): boolean {
  const { tokens, statements, span } = context;
  if (tokens.findOccurrences("try", span).length === 0) return false;
  return listEnclosingStatements(context, index).some(({ from, to }) => {
    const handler = tokens.getText(from) === "try" && findEnclosingStatement(statements, to + 1);
    return handler && SWALLOWING_HANDLER.test(tokens.joinText(handler));
  });
}

/** Whether reaching the token at `index` depends on a condition or on an exception. */
function isConditionallyExecuted(context: AssertionContext, index: number): boolean {
  const { tokens, span } = context;
  for (const statement of listEnclosingStatements(context, index)) {
    if (/^(?:if|elif|else|try|except|for|while|case|with)$/.test(tokens.getText(statement.from)))
      return true;
    const isNested = containsIndex(span, statement.parent?.from ?? -1);
    if (isNested && /^(?:def|async)$/.test(tokens.getText(statement.from)))
      return tokens.getText(index) !== "raise";
  }
  return tokens.some({ from: span.from, to: index }, "return");
}

/** Returns the initial value of the local variable at `index`, and its other uses. */
function findLocalVariable(
  { tokens, statements, span }: AssertionContext,
  index: number,
): { value: Span; uses: number[] } | undefined {
  const [first = -1, ...uses] = tokens
    .findOccurrences(tokens.getText(index), span)
    .filter((useIndex) => tokens.getText(useIndex - 1) !== ".");
  if (!isLineBreak(tokens.getText(first - 1)) || tokens.getText(first + 1) !== "=")
    return undefined;
  return {
    value: { from: first + 2, to: findEnclosingStatement(statements, first)?.headEnd ?? first },
    uses,
  };
}

function isConstant(context: AssertionContext, operand: Span): boolean {
  const { tokens, statements } = context;
  const isOnlyAsserted = (useIndex: number): boolean =>
    /^(?:assert|self\.assert)/.test(
      tokens.joinText(findEnclosingStatement(statements, useIndex) ?? operand),
    ) && tokens.getText(useIndex + 1) !== ".";
  const isLiteral = (tokenIndex: number): boolean =>
    getTokenIdentifiers(tokens.all[tokenIndex] as Token).every((name) => LITERAL_WORD.test(name));
  return !tokens.some(operand, (text, index) => {
    if (text === "(" && index > operand.from && isCallOrSubscript(tokens, index)) return true;
    if (isLiteral(index)) return false;
    const local = findLocalVariable(context, index);
    // A list or a dict is mutable, so it is not a constant.
    return (
      !local ||
      tokens.some(
        local.value,
        (inner, tokenIndex) => !isLiteral(tokenIndex) || /^[[{]$/.test(inner),
      ) ||
      !local.uses.every(isOnlyAsserted)
    );
  });
}

/** Whether the name at `index` is a mock that the test creates and never passes to other code. */
function isUnusedMock(context: AssertionContext, index: number): boolean {
  const { tokens } = context;
  const local =
    tokens.isWord(index) && tokens.getText(index - 1) !== "."
      ? findLocalVariable(context, index)
      : undefined;
  if (!local || !MOCK.test(tokens.joinText(local.value))) return false;
  const wraps = tokens.some(local.value, (text) => text === "wraps" || text === "side_effect");
  const isNonEscapingUse = (useIndex: number): boolean =>
    isLineBreak(tokens.getText(useIndex - 1)) ||
    tokens.getText(useIndex - 1) === "assert" ||
    (tokens.getText(useIndex - 1) === "(" && /^assert[A-Z]/.test(tokens.getText(useIndex - 2)));
  return (
    !wraps &&
    local.uses.every(
      (useIndex) => isNonEscapingUse(useIndex) && tokens.getText(useIndex + 2) !== "side_effect",
    )
  );
}
