// Detects assertions that only check values that the test itself passed to or configured on a mock.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import {
  type ChainLink,
  evaluateStringConstant,
  formatDottedName,
  isMemberName,
  isObjectKey,
  parseFunction,
  parseMemberChain,
  splitListItems,
} from "./expressions.ts";
import { findAssignmentTarget } from "./imports.ts";
import type { SymbolTable } from "./symbol-table.ts";
import { findFirstCall } from "./symbol-table.ts";

const MOCK_FACTORY = /^(?:(?:jest|vi|(?:t\.)?mock)\.(?:fn|spyOn|method|mocked)|mock|spyOn)$/;
const STUB_METHOD = /^mock(?:(?:Return|Resolved|Rejected)Value|Implementation)(?:Once)?$/;
const CALL_MATCHER = /^to(?:Have)?(?:Been|Be)?(?:Last|Nth)?(?:Called|Returned)/;

interface Mocks {
  /**
   * Maps each mock's dotted name to the name by which it is called. For a spy, that is the method
   * that it replaces.
   */
  targets: Map<string, string>;
  /** The mocks whose return value the test stubs. */
  stubbed: Set<string>;
  /** The names of all other functions that the test calls. */
  called: Set<string>;
}

export function createMockEchoDetector(
  tokens: TokenList,
  symbolTable: SymbolTable,
  span: Span,
  assertionCalls: Set<number>,
): (matcher: string, operands: Span[]) => boolean {
  if (!tokens.some(span, /^(?:mock|fn$|spyOn$)/)) return () => false;
  const { targets, stubbed, called } = findMocks(tokens, symbolTable, span, assertionCalls);
  const mocked = new Set([...targets.values(), ...stubbed]);
  const callsOnlyMocks = [...called].every((name) => mocked.has(name));
  return (matcher, [subject, ...expected]) => {
    if (!subject || expected.some((operand) => hasCall(tokens, operand))) return false;
    const links = resolveSubjectChain(tokens, symbolTable, subject);
    const mockPropertyIndex = links.findIndex(({ name }) => name === "mock");
    if (mockPropertyIndex > 0 || CALL_MATCHER.test(matcher)) {
      const target = targets.get(
        formatDottedName(mockPropertyIndex > 0 ? links.slice(0, mockPropertyIndex) : links),
      );
      return target !== undefined && called.has(target) && callsOnlyMocks;
    }
    const callIndex = findFirstCall(links);
    // Other code could have mutated a stubbed object, or consumed a one-time value.
    return (
      callIndex >= 0 &&
      stubbed.has(formatDottedName(links.slice(0, callIndex + 1))) &&
      callsOnlyMocks
    );
  };
}

function findMocks(
  tokens: TokenList,
  symbolTable: SymbolTable,
  span: Span,
  assertionCalls: Set<number>,
): Mocks {
  const mocks: Mocks = { targets: new Map(), stubbed: new Set(), called: new Set() };
  for (let index = span.from; index < span.to; index++) {
    if (
      !tokens.isWord(index) ||
      isMemberName(tokens, index) ||
      /^(?:async|function|await|return)$/.test(tokens.getText(index))
    )
      continue;
    const { links } = symbolTable.resolveChain(index);
    const callIndex = findFirstCall(links);
    const open = links[callIndex]?.calls[0];
    if (open === undefined || assertionCalls.has(open) || links[0]?.name === "expect") continue;
    const callee = formatDottedName(links.slice(0, callIndex + 1));
    const values = links
      .filter(({ name }) => STUB_METHOD.test(name))
      .flatMap(({ calls }) => splitListItems(tokens, calls[0]));
    let target = formatDottedName(links.slice(0, callIndex));
    if (MOCK_FACTORY.test(callee)) {
      const items = splitListItems(tokens, open);
      const variableName = getAssignedName(tokens, index);
      const wrapsExisting = /(?:spyOn|method|mocked)$/.test(callee);
      const existing =
        wrapsExisting && items[0]
          ? formatDottedName(parseMemberChain(tokens, items[0].from).links)
          : variableName;
      target = [existing, wrapsExisting && evaluateStringConstant(tokens, items[1])]
        .filter(Boolean)
        .join(".");
      mocks.targets.set(variableName, target).set(target, target);
      values.push(...items.filter(({ from }) => parseFunction(tokens, from)));
    } else if (values.length > 0) target = mocks.targets.get(target) ?? target;
    else if (!callee.includes(".mock") && !callee.startsWith("Promise.")) mocks.called.add(callee);
    if (values.length > 0 && !values.some((value) => hasCall(tokens, value)))
      mocks.stubbed.add(target);
  }
  return mocks;
}

/** Returns "a.b" for `a.b = value` and for `a = { b: value }`, or "" if `value` is not assigned. */
function getAssignedName(tokens: TokenList, value: number): string {
  const isProperty = isObjectKey(tokens, value - 2);
  const equals = (isProperty ? tokens.getParent(value) : value) - 1;
  if (tokens.getText(equals) !== "=") return "";
  let start = findAssignmentTarget(tokens, equals);
  while (isMemberName(tokens, start)) start -= 2;
  return (
    formatDottedName(parseMemberChain(tokens, start).links) +
    (isProperty ? `.${tokens.getText(value - 2)}` : "")
  );
}

/**
 * Returns the member chain of `subject`, resolved through `await` and through a variable that holds
 * a call's result.
 */
function resolveSubjectChain(
  tokens: TokenList,
  symbolTable: SymbolTable,
  subject: Span,
): ChainLink[] {
  const skipAwait = (index: number): number =>
    tokens.getText(index) === "await" ? index + 1 : index;
  const start = skipAwait(subject.from);
  const { links } = parseMemberChain(tokens, start);
  const value = symbolTable.resolveName(start);
  if (!value || value.isFunction || findFirstCall(links) >= 0) return links;
  const origin = symbolTable.resolveChain(skipAwait(value.span.from)).links;
  const callIndex = findFirstCall(origin);
  return callIndex < 0 || MOCK_FACTORY.test(formatDottedName(origin.slice(0, callIndex + 1)))
    ? links
    : origin;
}

function hasCall(tokens: TokenList, span: Span): boolean {
  return tokens.some(span, (text, index) => {
    const isCall = text === "(" && index > span.from && tokens.isWord(index - 1);
    return isCall && !/^(?:async|function|resolve|return)$/.test(tokens.getText(index - 1));
  });
}
