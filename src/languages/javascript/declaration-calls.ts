// Recognizes the calls that declare a test, a suite or a hook.

import type { TokenList } from "../../syntax/token-list.ts";
import type { TestWrapper } from "../../syntax/types.ts";
import { type ChainLink, parseFunction, parseMemberChain, splitListItems } from "./expressions.ts";
import { PLAIN_MODIFIER, SKIP_MODIFIER, TEST_OR_SUITE_FUNCTION } from "./framework-names.ts";
import type { SymbolTable } from "./symbol-table.ts";

const HOOK =
  /^(?:(?:before|after)(?:All|Each)?|setup|teardown|suiteSetup|suiteTeardown|onTestFinished)$/;
const CALLED_MODIFIER = /^(?:each|for|prop|if|skipIf|runIf|todoIf|failingIf|extend)$/;

export interface DeclarationCall {
  kind: "test" | "suite" | "hook";
  modifiers: ChainLink[];
  /**
   * `from` is the index of the call's first token, and `open` that of its argument list's bracket.
   */
  from: number;
  open: number;
  wrapper?: TestWrapper;
}

function parseDeclarationChain(links: ChainLink[], from: number): DeclarationCall | undefined {
  let kind: DeclarationCall["kind"] | undefined;
  const modifiers: ChainLink[] = [];
  for (const { name, calls } of links) {
    const match = TEST_OR_SUITE_FUNCTION.exec(name);
    const modifierCallCount = CALLED_MODIFIER.test(name) ? 1 : 0;
    if (match) {
      kind = match[2] ? "test" : "suite";
      if (match[1]) modifiers.push({ name: match[1] === "x" ? "skip" : "only", calls: [] });
    } else if (HOOK.test(name)) kind = "hook";
    else if (kind && (modifierCallCount || PLAIN_MODIFIER.test(name)))
      modifiers.push({ name, calls: calls.slice(0, modifierCallCount) });
    else if (kind || name !== "globalThis") return undefined;
    const open = calls[modifierCallCount];
    if (kind && open !== undefined) return { kind, modifiers, from, open };
  }
  return undefined;
}

/** Returns the declaration that `links` would make if called with the argument list at `open`. */
export function parseChainAsCall(
  links: ChainLink[],
  from: number,
  open: number,
): DeclarationCall | undefined {
  return parseDeclarationChain(
    links.map((link) => (link === links.at(-1) ? { ...link, calls: [...link.calls, open] } : link)),
    from,
  );
}

/**
 * Parses `(ready ? test : test.skip)(…)` from its first branch, at `index`. It is a conditional
 * skip, like `skipIf`.
 */
function parseConditionalDeclaration(
  tokens: TokenList,
  symbolTable: SymbolTable,
  index: number,
): DeclarationCall | undefined {
  const from = tokens.getParent(index);
  const open = tokens.getNext(from);
  const { end } = parseMemberChain(tokens, index);
  if (tokens.getText(from) !== "(" || tokens.getText(open) !== "(" || tokens.getText(end) !== ":")
    return undefined;
  const [consequent, alternate] = [index, end + 1].map((start) =>
    parseChainAsCall(symbolTable.resolveChain(start).links, from, open),
  );
  if (consequent?.open !== open || alternate?.open !== open || consequent.kind !== alternate.kind)
    return undefined;
  const isSkipModifier = ({ name }: ChainLink): boolean => SKIP_MODIFIER.test(name);
  const alwaysSkips =
    consequent.modifiers.some(isSkipModifier) && alternate.modifiers.some(isSkipModifier);
  const modifiers = [...consequent.modifiers, ...alternate.modifiers].filter(
    (link) => alwaysSkips || !isSkipModifier(link),
  );
  return { ...consequent, modifiers: [...modifiers, { name: "if", calls: [from] }] };
}

/**
 * `links` is the chain of the name at `index`. `wrapper` is set if that name refers to a test
 * wrapper.
 */
export function parseDeclarationCall(
  tokens: TokenList,
  symbolTable: SymbolTable,
  index: number,
  links: ChainLink[],
  wrapper: TestWrapper | undefined,
): DeclarationCall | undefined {
  if (wrapper) {
    const call = parseDeclarationChain(
      parseMemberChain(tokens, index).links.map((link, linkIndex) =>
        linkIndex === 0 ? { ...link, name: "test" } : link,
      ),
      index,
    );
    return call?.kind === "test" ? { ...call, wrapper } : call;
  }
  if (symbolTable.resolveName(index)?.isFunction) return undefined;
  return (
    parseDeclarationChain(links, index) ??
    (tokens.getText(index - 1) === "?"
      ? parseConditionalDeclaration(tokens, symbolTable, index)
      : undefined)
  );
}

/**
 * Parses `t.test(…)` and `t.after(…)`. On an unknown receiver, only a function argument
 * distinguishes it from `regex.test(…)`.
 */
export function parseSubtestCall(
  tokens: TokenList,
  from: number,
  [receiver, method]: ChainLink[],
  isContext: boolean,
): DeclarationCall | undefined {
  const open = method?.calls[0];
  if (!method || open === undefined || receiver?.calls.length) return undefined;
  if (isContext && HOOK.test(method.name)) return { kind: "hook", modifiers: [], from, open };
  if (method.name !== "test") return undefined;
  const items = splitListItems(tokens, open);
  const isTest =
    items.some((item) => parseFunction(tokens, item.from)) || (isContext && items.length > 1);
  return isTest ? { kind: "test", modifiers: [], from, open } : undefined;
}
