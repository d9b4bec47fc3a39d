// Finds Go assertions and classifies their strength. An ambiguous assertion is classified as
// "real".

import { createReference, isScalarLiteral, scanAssertions } from "../../syntax/assertions.ts";
import type { AssertionScan, AssertionStrength } from "../../syntax/reader.ts";
import { containsIndex, type Span, type TokenList } from "../../syntax/token-list.ts";
import { findBlockStatements, getGoFingerprint, isMemberAccess } from "./grammar.ts";

interface GoFileScope {
  /** The names of the file's variables of type `*testing.T` or a similar type. */
  testingVariables: Set<string>;
  /** Maps each local package name to its import path. */
  packages: Map<string, string>;
}

const FAILURE_METHOD = /^(?:Errorf?|Fatalf?|Fatalln|Fail|FailNow)$/;
const TESTIFY = /^github\.com\/stretchr\/testify\//;
const MATCHER =
  /^(?:(?:Not?|Is)?(?:Equal\w*|Error\w*|Nil|Empty|Zero|Same|Contains|Panics\w*|Regexp|Subset|Implements|ElementsMatch|\w+Exists|Type)|True|False|Len|Exactly|In(?:Delta|Epsilon)\w*|(?:Greater|Less)\w*|Positive|Negative|(?:JSON|YAML)Eq|Eventually\w*|Never|Condition|Within\w+|Assert\w+)f?$/;
const EQUALITY = /^(?:Equal|EqualValues|Exactly|Same)f?$/;
const ONE_OPERAND = /^(?:True|False|(?:Not)?(?:Nil|Empty|Zero)|(?:No)?Error)f?$/;

export function findTestingVariables(tokens: TokenList): Set<string> {
  const types = ["T", "TB", "F", "B", "TestingT"].flatMap((type) => tokens.findOccurrences(type));
  const names = types.flatMap((index) => {
    const start = isMemberAccess(tokens, index) ? index - 2 : index;
    const name = tokens.getText(start - 1) === "*" ? start - 2 : start - 1;
    return tokens.isWord(name) && (start < index || tokens.getText(index) === "T")
      ? [tokens.getText(name)]
      : [];
  });
  return new Set(names);
}

/**
 * Whether `operand` has only literals and variables that are initialized with a literal and never
 * modified.
 */
function isConstant(tokens: TokenList, operand: Span, scope: Span): boolean {
  const isLiteralVariable = (name: string): boolean => {
    const [first = -1, ...laterUses] = tokens.findOccurrences(name, scope);

    const endsStatement =
      tokens.getLine(first + 3) > tokens.getLine(first + 2) || tokens.getText(first + 3) === ";";
    const mayChange = (index: number): boolean =>
      tokens.getText(index - 1) === "&" ||
      /^(?:\+\+|--|(?:<<|>>|[-+*/%&|^:])?=)$/.test(tokens.getText(index + 1)) ||
      (tokens.getText(index + 1) === "," && tokens.getText(tokens.getParent(index)) !== "(");
    return (
      tokens.getText(first + 1) === ":=" &&
      tokens.getText(first - 1) !== "," &&
      isScalarLiteral(tokens, first + 2) &&
      endsStatement &&
      !laterUses.some(mayChange)
    );
  };
  return !tokens.some(
    operand,
    (text, index) =>
      tokens.isWord(index) && !/^(?:true|false|nil)$/.test(text) && !isLiteralVariable(text),
  );
}

function classifyEquality(tokens: TokenList, [left, right]: Span[]): AssertionStrength {
  if (!left || !right || getGoFingerprint(tokens, left) !== getGoFingerprint(tokens, right))
    return "real";
  return tokens.some(left, (text) => text === "(" || text === "<-")
    ? "self-comparison"
    : "tautology";
}

/** Classifies the failure call at `index` by the condition of its enclosing `if`. */
function classifyGuard(tokens: TokenList, index: number, span: Span): AssertionStrength {
  const open = tokens.getParent(index);
  const statement =
    containsIndex(span, open) &&
    findBlockStatements(tokens, tokens.getParent(open)).find((around) =>
      containsIndex(around, open),
    );
  const isFirstBranch =
    statement && !tokens.hasTopLevel({ from: statement.from, to: open }, "else");
  if (!statement || !isFirstBranch || tokens.getText(statement.from) !== "if") return "real";
  const condition =
    tokens.split({ from: statement.from + 1, to: open }, ";", true).at(-1) ?? statement;
  if (isConstant(tokens, condition, span)) return "tautology";
  const normalized = getGoFingerprint(tokens, condition);
  // `err == nil` asserts that an error occurred, which is stronger than a non-nil check.
  if (/^[^&|]* == nil$/.test(normalized)) return /err/i.test(normalized) ? "real" : "truthy";
  const isDeepEqual =
    /^! \w+ \. (?:Deep)?Equal \(/.test(normalized) &&
    tokens.getNext(condition.from + 4) === condition.to;
  return classifyEquality(
    tokens,
    isDeepEqual ? tokens.getItems(condition.from + 4) : tokens.split(condition, "!=", true),
  );
}

function classifyMatcher(
  tokens: TokenList,
  matcher: string,
  args: Span[],
  span: Span,
): AssertionStrength {
  const operands = args.slice(0, ONE_OPERAND.test(matcher) ? 1 : 2);
  const [subject] = operands;
  if (!subject || /Exists|^Assert/.test(matcher)) return "real";
  if (operands.every((operand) => isConstant(tokens, operand, span))) {
    // `True(t, false)` marks an unreachable branch.
    return /^Truef? false$|^Falsef? true$/.test(`${matcher} ${getGoFingerprint(tokens, subject)}`)
      ? "real"
      : "tautology";
  }
  if (/^Truef?$/.test(matcher)) return classifyEquality(tokens, tokens.split(subject, "==", true));
  if (/^NotNilf?$/.test(matcher))
    return /err/i.test(getGoFingerprint(tokens, subject)) ? "real" : "truthy";
  return EQUALITY.test(matcher) ? classifyEquality(tokens, operands) : "real";
}

export function findGoAssertions(
  tokens: TokenList,
  { testingVariables, packages }: GoFileScope,
  span: Span,
): AssertionScan {
  const usesTestify = [...packages.values()].some((specifier) => TESTIFY.test(specifier));
  const isTestingArgument = ({ from, to }: Span): boolean =>
    testingVariables.has(tokens.getText(to - 1)) ||
    getGoFingerprint(tokens, { from: Math.max(from, to - 3), to }) === "T ( )";
  return scanAssertions(span, (index) => {
    if (!tokens.isWord(index)) return undefined;
    const name = tokens.getText(index);
    const isMember = isMemberAccess(tokens, index);
    const receiver = isMember ? tokens.getText(index - 2) : "";
    const importPath = testingVariables.has(receiver) ? undefined : packages.get(receiver);
    const open = tokens.skipBracket(index + 1, "[");
    const isCalled = tokens.getText(open) === "(" && name !== "func";
    const args = isCalled ? tokens.getItems(open) : [];
    const isTestify =
      isMember &&
      isCalled &&
      (importPath === undefined
        ? usesTestify && !testingVariables.has(receiver)
        : TESTIFY.test(importPath));
    const mayFail =
      testingVariables.has(receiver) ||
      (isCalled &&
        (name.startsWith("Fail") || args.length > 0) &&
        (importPath === undefined || (importPath === "log" && name.startsWith("Fatal"))));

    if (isTestify && MATCHER.test(name) && args[0])
      return classifyMatcher(tokens, name, args.slice(isTestingArgument(args[0]) ? 1 : 0), span);
    if ((isMember && FAILURE_METHOD.test(name) && mayFail) || (isCalled && name === "panic"))
      return classifyGuard(tokens, index, span);
    if (isCalled && /^(?:snaps|cupaloy)$/.test(receiver)) return "snapshot";
    if (testingVariables.has(receiver) || (isTestify && name === "New")) return undefined;
    // The `*testing.T` may also be passed in a struct, as in `harness{t: t}`.
    const structFields =
      tokens.getText(index + 1) === "{" && tokens.getText(index - 2) !== "if"
        ? tokens.getItems(index + 1)
        : [];
    const receivesTest =
      name !== "func" &&
      [...args, ...structFields.filter(({ from, to }) => to - from <= 3)].some(isTestingArgument);
    return {
      ...createReference(tokens, index, isCalled),
      mayAssert: receivesTest || (isCalled && /^(?:Assert|Expect)/.test(name)),
    };
  });
}
