// Finds tests, fuzz targets, examples, subtests and the methods of a testify suite.

import type { DeclaredTest } from "../../syntax/reader.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { LineRange } from "../../syntax/types.ts";
import {
  findBlockStatements,
  findFunctionBodyStart,
  type GoDeclaration,
  getGoFingerprint,
  parseStringLiteral,
} from "./grammar.ts";

const TEST = /^(?:Test|Fuzz)(?!\p{Ll})/u;
const EXAMPLE = /^Example(?!\p{Ll})/u;
const HOOK = /^(?:(?:Setup|TearDown)(?:Suite|Test|SubTest)|(?:Before|After)Test|init)$/;

/** A test or subtest function, with the state that it inherits from its parent. */
interface TestBlock {
  titles: string[];
  span: Span;
  /** The index of the function's opening brace, or -1 if the function is defined elsewhere. */
  open: number;
  body: Span;
  hasStaticName: boolean;
  skipped: boolean;
  /** The fingerprint of the enclosing code, which contains the table of a table-driven test. */
  enclosingCode: string;
}

const isTestMain = (tokens: TokenList, { name, func }: GoDeclaration): boolean =>
  name === "TestMain" &&
  func !== undefined &&
  tokens.some(tokens.getInnerSpan(func.parameters), "M");

/** Returns the last output comment in `span`. Go ignores earlier ones. */
function findExpectedOutput(tokens: TokenList, span: Span): string | undefined {
  const comment = tokens.slice(span).findLast(({ kind }) => kind === "text");
  return comment?.text.replace(/\r?\n[ \t]*/g, "\n").trim();
}

/**
 * Formats a title as `go test` does: spaces become underscores, and a slash adds a nesting level.
 */
function parseSubtestTitles(
  tokens: TokenList,
  title: Span,
): { titles: string[]; isLiteral: boolean } {
  const literal = title.to - title.from === 1 ? parseStringLiteral(tokens, title.from) : undefined;
  if (literal && !/\p{C}/u.test(literal))
    return { titles: literal.replace(/\s/g, "_").split("/"), isLiteral: true };
  return {
    titles: [`\${${getGoFingerprint(tokens, title).replace(/[ {}]/g, "")}}`],
    isLiteral: false,
  };
}

interface SubtestCall {
  span: Span;
  title: Span;
  run: Span;
}

/** Finds the outermost `x.Run(title, function)` calls in `body`. */
function findSubtestCalls(tokens: TokenList, body: Span, receivers: Set<string>): SubtestCall[] {
  const calls: SubtestCall[] = [];
  for (let index = body.from; index < body.to; index++) {
    if (!tokens.hasSequence(index + 1, ".", "Run", "(")) continue;
    const [title, run, extra] = tokens.getItems(index + 3);
    if (!title || !run || extra || !receivers.has(tokens.getText(index))) continue;
    calls.push({ span: { from: index, to: tokens.getNext(index + 3) }, title, run });
    index = tokens.getMatch(index + 3);
  }
  return calls;
}

function isSkippedUnconditionally(tokens: TokenList, open: number): boolean {
  const statements = open < 0 ? [] : findBlockStatements(tokens, open);
  const skipIndex = statements.findIndex(({ from, to }) =>
    /^\w+ \. (?:T \( \) \. )?Skip(?:f|Now)? \(/.test(
      getGoFingerprint(tokens, { from, to: Math.min(to, from + 8) }),
    ),
  );
  return (
    skipIndex >= 0 && !statements.slice(0, skipIndex).some((span) => tokens.some(span, "return"))
  );
}

function createDeclaredTests(
  tokens: TokenList,
  block: TestBlock,
  receivers: Set<string>,
): DeclaredTest[] {
  const { titles, span, open, body, hasStaticName, enclosingCode } = block;
  const calls = findSubtestCalls(tokens, body, receivers);
  const skipped = block.skipped || isSkippedUnconditionally(tokens, open);
  const output = EXAMPLE.test(titles[0] ?? "")
    ? [JSON.stringify(findExpectedOutput(tokens, body))]
    : [];
  const fingerprint = [enclosingCode, "|", getGoFingerprint(tokens, body), ...output].join(" ");
  const identifiers = new Set(
    fingerprint.replace(/"(?:[^"\\]|\\.)*"/g, "").match(/[\p{L}_][\p{L}\p{Nd}_]*/gu),
  );
  const test = {
    ...tokens.getLineRange(span),
    titles,
    hasStaticName,
    expectsFailure: false,
    fingerprint,
    identifiers,
  };
  const functionName =
    open < 0
      ? tokens.findIndex(
          body,
          (_, index) => tokens.getText(index + 1) !== "." && tokens.isWord(index),
        )
      : undefined;
  const context =
    calls.length > 0
      ? `${enclosingCode} ${getGoFingerprint(
          tokens,
          body,
          calls.map((call) => call.span),
        )}`
      : "";
  const subtests = calls.flatMap(({ span: call, title, run }) => {
    const subtestTitles = parseSubtestTitles(tokens, title);
    const isUnconditional =
      tokens.getParent(call.from) === open && !tokens.some({ from: open, to: call.from }, "return");
    const subtest = {
      titles: [...titles, ...subtestTitles.titles],
      span: call,
      open: tokens.getText(run.from) === "func" ? findFunctionBodyStart(tokens, run) : -1,
      body: run,
      hasStaticName: hasStaticName && subtestTitles.isLiteral && isUnconditional,
      skipped,
      enclosingCode: context,
    };
    return createDeclaredTests(tokens, subtest, receivers);
  });
  return [{ test, body, functionName, skipped }, ...subtests];
}

/** `testingVariables` are the names of the file's `*testing.T` variables. */
export function findGoTests(
  tokens: TokenList,
  declarations: GoDeclaration[],
  testingVariables: Set<string>,
): DeclaredTest[] {
  const isTest = (declaration: GoDeclaration): boolean => {
    const { name, func, span } = declaration;
    if (!func || func.receiver !== undefined) return false;
    if (EXAMPLE.test(name))
      return (
        findExpectedOutput(tokens, span) !== undefined &&
        tokens.getText(func.parameters + 1) === ")"
      );
    return TEST.test(name) && !isTestMain(tokens, declaration);
  };
  const roots = declarations.filter(isTest);
  const isSuiteRunner = ({ span }: GoDeclaration, type: string): boolean =>
    [type, "suite"].every((word) => tokens.findOccurrences(word, span).length > 0);
  return declarations.flatMap((declaration) => {
    const { name, func, span } = declaration;
    if (!func) return [];
    const { receiver, body: open } = func;
    const suite =
      receiver !== undefined && name.startsWith("Test")
        ? roots.find((root) => isSuiteRunner(root, receiver))
        : undefined;
    if (!suite && !isTest(declaration)) return [];
    const block = {
      titles: suite ? [suite.name, name] : [name],
      span,
      open,
      body: tokens.getInnerSpan(open),
      hasStaticName: true,
      skipped: false,
      enclosingCode: "",
    };
    const receivers = suite
      ? new Set([...testingVariables, tokens.getText(span.from + 2)])
      : testingVariables;
    return createDeclaredTests(tokens, block, receivers);
  });
}

export function findGoHooks(tokens: TokenList, declarations: GoDeclaration[]): LineRange[] {
  return declarations
    .filter(
      (declaration) =>
        isTestMain(tokens, declaration) || (declaration.func && HOOK.test(declaration.name)),
    )
    .map(({ span }) => tokens.getLineRange(span));
}
