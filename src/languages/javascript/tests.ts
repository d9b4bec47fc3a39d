// Finds the tests, suites and hooks of bun:test, node:test, vitest, jest and mocha.

import type { DeclaredTest } from "../../syntax/reader.ts";
import { containsIndex, type Span, type TokenList } from "../../syntax/token-list.ts";
import type { LineRange, TestWrapper } from "../../syntax/types.ts";
import {
  type DeclarationCall,
  parseDeclarationCall,
  parseSubtestCall,
} from "./declaration-calls.ts";
import {
  evaluateStringConstant,
  type FunctionParts,
  isMemberName,
  parseFunction,
  parseMemberChain,
  splitListItems,
} from "./expressions.ts";
import { computeFingerprint } from "./fingerprint.ts";
import { EXPECTS_FAILURE, SKIP_MODIFIER } from "./framework-names.ts";
import { LazyTestCase } from "./lazy-test-case.ts";
import { FALSY, findModifierOptions, getArgumentFlags } from "./modifier-flags.ts";
import { getControlKeyword, isStatementStart } from "./statements.ts";
import type { SymbolTable } from "./symbol-table.ts";

const CONDITIONAL_MODIFIER = /^(?:skipIf|runIf|todoIf|if)$/;

/** A suite or test, with the state that nested declarations inherit. */
interface TestBlock {
  span: Span;
  titles: string[];
  hasStaticName: boolean;
  flags: string[];
  /** The fingerprint of its own and its inherited modifiers and options. */
  settingsFingerprint: string;
  skipConditions: Span[];
  callback: FunctionParts | undefined;
  declared?: JavaScriptTest;
}

export interface JavaScriptTest extends DeclaredTest {
  /** The title argument. */
  title: Span;
  call: DeclarationCall;
}

export interface TestDeclarations {
  tests: JavaScriptTest[];
  hooks: LineRange[];
  /** The imported names that are called where a test could be declared. */
  importedCalls: Set<string>;
}

export function findTestDeclarations(
  tokens: TokenList,
  symbolTable: SymbolTable,
  getWrapper: (index: number) => TestWrapper | undefined,
): TestDeclarations {
  const tests: JavaScriptTest[] = [];
  const hooks: LineRange[] = [];
  const importedCalls = new Set<string>();
  const blocks: TestBlock[] = [];
  for (let index = 0; index < tokens.all.length; index++) {
    if (!tokens.isWord(index) || isMemberName(tokens, index)) continue;
    while (blocks.length > 0 && index >= (blocks.at(-1)?.span.to ?? 0)) blocks.pop();
    const outer = blocks.at(-1);
    const word = tokens.getText(index);
    if (word === "return" && outer && isReturnFromBlock(tokens, index, outer))
      outer.hasStaticName = false;
    const isUsed =
      /^(?:[(.[<]|\?\.)$/.test(tokens.getText(index + 1)) || tokens.getText(index - 1) === "?";
    if (!isUsed || tokens.getText(index - 1) === "function") continue;

    const owner = blocks.findLast(
      (block) => block.declared && (word === "this" || word === block.callback?.firstParameter),
    );
    const { links } = owner ? parseMemberChain(tokens, index) : symbolTable.resolveChain(index);
    const isSkipCall = SKIP_MODIFIER.test(links[1]?.name ?? "") && links[1]?.calls.length === 1;
    if (owner?.declared && isSkipCall && isUnconditional(tokens, index, owner))
      owner.declared.skipped = true;
    const wrapper = outer?.declared ? undefined : getWrapper(index);
    const call =
      parseSubtestCall(tokens, index, links, owner !== undefined) ??
      (owner ? undefined : parseDeclarationCall(tokens, symbolTable, index, links, wrapper));
    if (!outer?.declared && symbolTable.isNonFrameworkImport(word) && canDeclareTest(tokens, index))
      importedCalls.add(word);
    if (!call || tokens.getText(tokens.getNext(call.open)) === "{") continue;

    const span = { from: call.from, to: tokens.getNext(call.open) };
    if (call.kind === "hook") {
      if (tokens.getMatch(call.open) > call.open + 1) hooks.push(tokens.getLineRange(span));
      continue;
    }
    const block = readBlock(tokens, call, span, outer);
    if (block) blocks.push(block);
    if (block?.declared) tests.push(block.declared);
  }
  return { tests, hooks, importedCalls };
}

/**
 * Whether the call has at least two arguments and its result is unused. The module of any other
 * call need not be read.
 */
const canDeclareTest = (tokens: TokenList, index: number): boolean =>
  !/^[=(,[]$/.test(tokens.getText(index - 1)) &&
  splitListItems(tokens, parseMemberChain(tokens, index).links.at(-1)?.calls.at(-1)).length > 1;

const isLiteral = (tokens: TokenList, { from, to }: Span): boolean =>
  tokens.getNext(from) === to && (tokens.isLiteral(from) || tokens.getText(from) === "`");

function readBlock(
  tokens: TokenList,
  call: DeclarationCall,
  span: Span,
  outer: TestBlock | undefined,
): TestBlock | undefined {
  const { kind, modifiers, open, wrapper } = call;
  const items = splitListItems(tokens, open);
  const ownFlags = [
    ...modifiers.map(({ name }) => name),
    ...getArgumentFlags(tokens, items, wrapper),
  ];
  items.unshift(...items.splice(wrapper?.titleIndex ?? 0, 1));
  const first = items[0];
  if (!first || tokens.getText(open) !== "(") return undefined;
  const isUntitled =
    parseFunction(tokens, first.from) !== undefined || tokens.getText(first.from) === "{";
  const plainTitle = evaluateStringConstant(tokens, first);
  const otherArguments = isUntitled ? items : items.slice(1);
  if (otherArguments.length === 0 && plainTitle === undefined && modifiers.length === 0)
    return undefined;
  const options = otherArguments.filter(({ from }) => tokens.getText(from) === "{");
  const bodyArguments = otherArguments.filter(
    ({ from }) => tokens.getText(from) !== "{" && tokens.getKind(from) !== "number",
  );
  // A project may define its own function named `it`.
  if (otherArguments[0] && isLiteral(tokens, otherArguments[0]) && !wrapper) return undefined;
  const callback = bodyArguments.map(({ from }) => parseFunction(tokens, from)).find(Boolean);

  const flags = [...new Set([...(outer?.flags ?? []), ...(wrapper?.flags ?? []), ...ownFlags])];
  const hasFlag = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));
  const isWrapped = wrapper?.isAlias === false;
  const titles = [
    ...(outer?.titles ?? []),
    formatWrappedTitle(
      call,
      plainTitle ?? (isUntitled ? "<anonymous>" : getTitleSource(tokens, first)),
    ),
  ];
  const hasStaticName =
    !isWrapped &&
    plainTitle !== undefined &&
    !hasFlag(/^(?:each|for|prop)$/) &&
    (outer?.hasStaticName ?? true) &&
    isUnconditional(tokens, span.from, outer);
  const modifierFingerprints = modifiers.map(
    ({ name, calls }) =>
      name +
      calls.map((callOpen) =>
        computeFingerprint(tokens, { from: callOpen, to: tokens.getNext(callOpen) }),
      ),
  );
  const settingsFingerprint = [
    outer?.settingsFingerprint,
    ...modifierFingerprints,
    ...options.map((option) => computeFingerprint(tokens, option)),
  ]
    .filter(Boolean)
    .join(" ");
  const skipConditions = [
    ...(outer?.skipConditions ?? []),
    ...modifiers
      .filter(({ name }) => CONDITIONAL_MODIFIER.test(name))
      .flatMap(({ calls }) => calls.slice(0, 1))
      .map((callOpen) => ({ from: callOpen - 1, to: tokens.getNext(callOpen) })),
    ...findModifierOptions(tokens, items, wrapper)
      .filter(({ flag, value }) => SKIP_MODIFIER.test(flag) && !FALSY.test(tokens.joinText(value)))
      .map(({ value }) => value),
  ];
  const block: TestBlock = {
    span,
    titles,
    hasStaticName,
    flags,
    settingsFingerprint,
    skipConditions,
    callback,
  };
  if (kind === "suite") return block;

  const end = tokens.getMatch(open);
  // A wrapper may contain assertions, so the body includes its name.
  const body = { from: isWrapped ? span.from : (bodyArguments[0]?.from ?? end), to: end };
  const expectsFailure = hasFlag(EXPECTS_FAILURE);
  const computeTestFingerprint = (): string =>
    `${settingsFingerprint} | ${(isWrapped ? otherArguments : [body]).map((part) => computeFingerprint(tokens, part))}${wrapper?.fingerprint ?? ""}`;
  const test = new LazyTestCase(tokens, body, computeTestFingerprint, {
    ...tokens.getLineRange(span),
    titles,
    hasStaticName,
    expectsFailure,
    isWrapped,
  });
  const isNamed =
    bodyArguments.length > 0 && !tokens.some(body, (text) => text === "=>" || text === "function");
  const functionName = isWrapped || isNamed ? body.from : undefined;
  const skipped = hasFlag(SKIP_MODIFIER) || (bodyArguments.length === 0 && !isWrapped);
  block.declared = {
    test,
    body,
    functionName,
    only: hasFlag(/^only$/),
    skipped,
    skipConditions,
    title: first,
    call,
  };
  return block;
}

export const formatWrappedTitle = ({ wrapper }: DeclarationCall, title: string): string =>
  wrapper?.titleAffixes.join(title) ?? title;

export function getTitleSource(tokens: TokenList, { from, to }: Span): string {
  const isTemplate = tokens.getText(from) === "`" && tokens.getNext(from) === to;
  return tokens.joinText(isTemplate ? tokens.getInnerSpan(from) : { from, to });
}

function isUnconditional(tokens: TokenList, index: number, outer: TestBlock | undefined): boolean {
  const start = /^(?:await|void|return)$/.test(tokens.getText(index - 1)) ? index - 1 : index;
  const body = outer ? outer.callback?.body : -1;
  return start === body || (tokens.getParent(start) === body && isStatementStart(tokens, start));
}

/** After an early return, the rest of a suite may never be declared. */
function isReturnFromBlock(tokens: TokenList, index: number, block: TestBlock): boolean {
  let open = tokens.getParent(index);
  while (containsIndex(block.span, open) && getControlKeyword(tokens, open))
    open = tokens.getParent(open);
  return open === block.callback?.body;
}
