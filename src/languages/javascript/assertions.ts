// Finds the assertions in a span of JavaScript, and the references to helpers that may contain
// more.

import type { AssertionScan, AssertionStrength, SymbolReference } from "../../syntax/reader.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import {
  type Assertion,
  classifyAssertions,
  isConditionallyExecuted,
} from "./assertion-strength.ts";
import {
  type ChainLink,
  getExpressionSpan,
  isDeclaredVariable,
  isMemberName,
  isObjectKey,
  parseFunction,
  parseMemberChain,
  splitListItems,
} from "./expressions.ts";
import { getControlKeyword, isStatementStart } from "./statements.ts";
import type { SymbolTable } from "./symbol-table.ts";
import { findFirstCall } from "./symbol-table.ts";
import { skipTypeArguments } from "./type-syntax.ts";

const ASSERT_METHOD =
  /^(?:ok|notOk|is|not|true|false|truthy|falsy|same|\w*[eE]qual|match|throws\w*|rejects|error|fail)$/;
const THROWING_QUERY =
  /^(?:get|find)(?:All)?By(?:Role|Text|LabelText|PlaceholderText|AltText|DisplayValue|Title|TestId)$/;
const CHAI_PROPERTY =
  /^(?:ok|true|false|null|undefined|NaN|exist|empty|finite|frozen|sealed|extensible|called\w*|rejected|fulfilled)$/;

export function findAssertions(
  tokens: TokenList,
  symbolTable: SymbolTable,
  span: Span,
): AssertionScan {
  const parsedAssertions: Assertion[] = [];
  const failures: AssertionScan["assertions"] = [];
  const references: SymbolReference[] = [];
  let chainEnd = 0;
  for (const index of iterateReachableWords(tokens, span)) {
    const name = tokens.getText(index);
    const isMember = isMemberName(tokens, index);
    const isCalled = tokens.getText(skipTypeArguments(tokens, index + 1)) === "(";
    const { links } = isMember
      ? { links: name === "should" ? parseMemberChain(tokens, index).links : [] }
      : symbolTable.resolveChain(index);
    const assertion = isMember
      ? parseShouldAssertion(tokens, index, links)
      : parseAssertion(tokens, index, links);
    if (assertion) parsedAssertions.push(assertion);
    if (assertion || links[0]?.name === "expect" || links[1]?.name === "expect") {
      // The names in an assertion chain are not helper references. `app.expect(200)` is already
      // counted.
      chainEnd = Math.max(chainEnd, skipMemberNames(tokens, index));
      continue;
    }
    if (index < chainEnd || isObjectKey(tokens, index) || tokens.getText(index - 1) === "function")
      continue;
    const failure = classifyManualFailure(tokens, index, span);
    if (failure) failures.push({ index, strength: failure });
    const binding = isMember ? undefined : symbolTable.imported.get(name);
    const exportedAs = isMember ? name : binding && (binding.path.at(-1) ?? "default");
    references.push({ name, exportedAs, index, isCalled, isMember });
    // `export default check` and `module.exports = check` are usually imported under the same name.
    if (exportedAs === "default")
      references.push({
        name,
        exportedAs: name,
        index: -1,
        isCalled: false,
        isMember,
      });
  }
  const assertions = classifyAssertions(tokens, symbolTable, span, parsedAssertions).map(
    (strength, position) => ({ index: parsedAssertions[position]?.index ?? span.from, strength }),
  );
  return { assertions: [...failures, ...assertions], references };
}

/**
 * Whether the `try` block at `block` has an empty `catch`, so that no error in it can fail a test.
 */
function isSwallowed(tokens: TokenList, block: number): boolean {
  const after = tokens.getNext(block);
  const handler = tokens.skipBracket(after + 1, "(");
  return tokens.getText(after) === "catch" && tokens.getText(handler + 1) === "}";
}

/**
 * Yields the indexes of the words in `span`. Skips code after a `return`, under `if (false)`, in a
 * `try` with an empty `catch`, and in unused functions.
 */
function* iterateReachableWords(tokens: TokenList, span: Span): Generator<number> {
  const jumps = new Map<number, number>();
  for (let index = span.from; index < span.to; index = jumps.get(index + 1) ?? index + 1) {
    if (!tokens.isWord(index)) continue;
    const word = tokens.getText(index);
    const block = tokens.getParent(index);
    if (
      word === "return" &&
      isStatementStart(tokens, index) &&
      getControlKeyword(tokens, block) !== "switch"
    ) {
      const end =
        tokens.getLine(index + 1) > tokens.getLine(index)
          ? index + 1
          : getExpressionSpan(tokens, index + 1).to;
      const remainingSpan = { from: end, to: tokens.getInnerSpan(block).to };
      // Function declarations are hoisted above the return.
      const hoisted = tokens.findIndex(
        remainingSpan,
        (text, candidate) => text === "function" && isStatementStart(tokens, candidate),
      );
      jumps.set(end, hoisted < 0 ? remainingSpan.to : hoisted);
    } else if (
      word === "if" &&
      /^(?:false|0|null|undefined)$/.test(tokens.getText(index + 2)) &&
      tokens.getText(index + 3) === ")"
    ) {
      jumps.set(
        index + 4,
        tokens.getText(index + 4) === "{"
          ? tokens.getNext(index + 4)
          : getExpressionSpan(tokens, index + 4).to,
      );
    } else if (
      word === "try" &&
      tokens.getText(index + 1) === "{" &&
      isSwallowed(tokens, index + 1)
    ) {
      jumps.set(index + 1, tokens.getNext(index + 1));
    } else if (
      isDeclaredVariable(tokens, index) &&
      tokens.findOccurrences(word).length === 1 &&
      parseFunction(tokens, index + 2)
    ) {
      jumps.set(index + 2, getExpressionSpan(tokens, index + 2).to);
    } else if (
      word === "function" &&
      isStatementStart(tokens, index) &&
      tokens.findOccurrences(tokens.getText(index + 1)).length === 1
    ) {
      const body = parseFunction(tokens, index)?.body;
      if (body !== undefined) jumps.set(body, tokens.getNext(body));
    }
    yield index;
  }
}

function skipMemberNames(tokens: TokenList, from: number): number {
  let index = from + 1;
  while (isMemberName(tokens, index + 1)) index += 2;
  return index;
}

function parseAssertion(
  tokens: TokenList,
  index: number,
  chain: ChainLink[],
): Assertion | undefined {
  const isInline =
    chain[0]?.name === "require" &&
    /^["'](?:node:)?assert(?:\/strict)?["']$/.test(tokens.getText(index + 2));
  if (isInline)
    return parseAssertion(tokens, index + 1, [
      { name: "assert", calls: chain[0]?.calls.slice(1) ?? [] },
      ...chain.slice(1),
    ]);
  const rootIndex = chain.findIndex(
    ({ name }, position) => position < 2 && (name === "expect" || name === "assert"),
  );
  const links = chain.slice(Math.max(rootIndex, 0));
  const callIndex = findFirstCall(links);
  const { name = "", calls = [] } = links[callIndex] ?? {};
  const open = calls[0];
  if (open === undefined || tokens.getText(index - 1) === "function") return undefined;
  const operands = splitListItems(tokens, open);
  const createAssertion = (matcher: string): Assertion => ({
    index,
    matcher,
    negated: false,
    operands,
    calls: [open],
  });

  if (links[0]?.name === "expect") {
    if (callIndex > 0 && !/^(?:soft|poll|element)$/.test(name))
      return /^(?:fail|unreachable)$/.test(name) ? createAssertion("fail") : undefined;
    const matched = parseMatcher(tokens, index, operands.slice(0, 1), links.slice(callIndex + 1));
    if (matched) return { ...matched, calls: [open, ...matched.calls] };
    // supertest's `request.expect(200)` needs no matcher.
    return rootIndex > 0 && !/^(?:t|ctx|context|chai)$/.test(chain[0]?.name ?? "")
      ? createAssertion("response")
      : undefined;
  }
  const isTap = links[0]?.name === "t" && callIndex === 1 && ASSERT_METHOD.test(name);
  if (links[0]?.name !== "assert" && !isTap) return undefined;
  const matcher = name === "assert" || name === "strict" ? "ok" : name;
  // Arguments after the operands are the failure message.
  const operandCount =
    /^(?:ok|notOk|true|false|truthy|falsy|ifError|exists|is[A-Z](?!bove|elow|t[LM])\w*)$/.test(
      matcher,
    )
      ? 1
      : 2;
  return {
    ...createAssertion(matcher),
    negated: matcher.startsWith("not"),
    operands: operands.slice(0, operandCount),
  };
}

function parseMatcher(
  tokens: TokenList,
  index: number,
  subject: Span[],
  links: ChainLink[],
): Assertion | undefined {
  const matchers = links.filter(({ name, calls }) => calls.length > 0 || CHAI_PROPERTY.test(name));
  const matcher = matchers.at(-1);
  if (!matcher) return undefined;
  const calls = matchers.flatMap((link) => link.calls);
  const operands = [...subject, ...calls.flatMap((open) => splitListItems(tokens, open))];
  return {
    index,
    matcher: matcher.name,
    negated: links.some(({ name }) => name === "not"),
    operands,
    calls,
  };
}

/** Parses chai's `value.should.equal(1)`. */
function parseShouldAssertion(
  tokens: TokenList,
  index: number,
  links: ChainLink[],
): Assertion | undefined {
  if (links.length < 2) return undefined;
  let from = tokens.getMatch(index - 2);
  while (
    from > 0 &&
    (isMemberName(tokens, from) || (tokens.getMatch(from) > from && isOperandEnd(tokens, from - 1)))
  ) {
    from = tokens.getMatch(from - (isMemberName(tokens, from) ? 2 : 1));
  }
  return parseMatcher(tokens, index, [{ from, to: index - 1 }], links.slice(1));
}

function isOperandEnd(tokens: TokenList, index: number): boolean {
  return tokens.isWord(index) || /^[)\]]$/.test(tokens.getText(index));
}

/**
 * Classifies code that fails a test without an assertion library, such as `throw` or `done(error)`.
 */
function classifyManualFailure(
  tokens: TokenList,
  index: number,
  span: Span,
): AssertionStrength | undefined {
  const word = tokens.getText(index);
  const isCalled = tokens.getText(index + 1) === "(";
  if (word === "throw" || (isCalled && /^(?:reject|fail)$/.test(word)))
    return isConditionallyExecuted(tokens, index, span) ? "real" : undefined;
  if (isCalled && THROWING_QUERY.test(word)) return "truthy";
  if (word === "should" && /^(?:exist|not|equal|throw)$/.test(tokens.getText(index + 2)))
    return "real";
  if (word !== "done" || isMemberName(tokens, index)) return undefined;
  if (
    tokens
      .findOccurrences(word)
      .some((candidate) => /^(?:const|let|var)$/.test(tokens.getText(candidate - 1)))
  )
    return undefined;
  if (isCalled) return tokens.getText(index + 2) === ")" ? undefined : "real";
  if (tokens.hasSequence(index + 1, ".", "fail")) return "real";
  // When passed to a callback API, `done` fails the test with the error that it receives.
  const open = tokens.getParent(index);
  const isArgument =
    /^[(,]$/.test(tokens.getText(index - 1)) &&
    /^[,)]$/.test(tokens.getText(index + 1)) &&
    tokens.isWord(open - 1);
  const isParameter = /^(?:=>|\{)$/.test(tokens.getText(tokens.getNext(open)));
  const isSchedulerCall = /^(?:setTimeout|setImmediate|nextTick|queueMicrotask|then|finally)$/.test(
    tokens.getText(open - 1),
  );
  return isArgument && !isParameter && !isSchedulerCall ? "truthy" : undefined;
}
