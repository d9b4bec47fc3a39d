// Finds the modifiers that a test wrapper's callers can enable, as in `story("title", body, { skip:
// true })`.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { ModifierSwitch, TestWrapper } from "../../syntax/types.ts";
import type { DeclarationCall } from "./declaration-calls.ts";
import { isMemberName, parseMemberChain, splitListItems } from "./expressions.ts";
import { EXPECTS_FAILURE, TEST_OR_SUITE_FUNCTION } from "./framework-names.ts";
import {
  canBeRunnerOptions,
  FALSY,
  findModifierOptions,
  findSwitchValue,
} from "./modifier-flags.ts";
import { getControlKeyword } from "./statements.ts";
import type { SymbolTable } from "./symbol-table.ts";
import type { JavaScriptTest } from "./tests.ts";

const SWITCHABLE = /^(only|skip|todo|failing|fails|expectFailure)(If)?$/;

/** A function that declares tests, with its parameters and those tests. */
interface DeclaringFunction {
  span: Span;
  parameters: Span[];
  tests: JavaScriptTest[];
}

type SwitchSource = Omit<ModifierSwitch, "flag">;

/**
 * Returns the condition in `condition ? test.skip` or `if (condition) test.skip`. `index` is that
 * of `test`.
 */
function findPrecedingCondition(tokens: TokenList, index: number): Span | undefined {
  // A comparison with `true` or a string implies that the value is set, so the comparison is
  // dropped.
  const trimComparison = (to: number): number =>
    /^===?$/.test(tokens.getText(to - 2)) && /^(?:true$|["'][a-z])/i.test(tokens.getText(to - 1))
      ? to - 2
      : to;
  if (tokens.getText(index - 1) === "?") {
    const to = trimComparison(index - 1);
    const from = isMemberName(tokens, to - 1) ? to - 3 : to - 1;
    return /^(?:[(=:{;]|=>|return)$/.test(tokens.getText(from - 1)) ? { from, to } : undefined;
  }
  let start = tokens.getText(index - 1) === "=" ? index - 2 : index;
  while (/^(?:return|await|\{)$/.test(tokens.getText(start - 1))) start--;
  return getControlKeyword(tokens, start) === "if"
    ? { from: tokens.getMatch(start - 1) + 1, to: trimComparison(start - 1) }
    : undefined;
}

/** Whether the name at `index` is assigned a value that is neither falsy nor `{}`. */
function isAssignedTruthy(tokens: TokenList, index: number): boolean {
  if (!/^(?:\|\||\?\?|&&)?=$/.test(tokens.getText(index + 1))) return false;
  return !FALSY.test(tokens.getText(index + 2)) && !tokens.hasSequence(index + 2, "{", "}");
}

/**
 * Returns the argument that `name`, `name.key` or a destructured name comes from, or undefined if
 * other code can assign it.
 */
function findSwitchSource(
  tokens: TokenList,
  declaringFunction: DeclaringFunction,
  value: Span | undefined,
): SwitchSource | undefined {
  if (!value) return undefined;
  const { span, parameters } = declaringFunction;
  const key =
    value.to === value.from + 3 && isMemberName(tokens, value.from + 2)
      ? tokens.getText(value.from + 2)
      : undefined;
  if (key === undefined && value.to !== value.from + 1) return undefined;
  const uses = tokens.findOccurrences(tokens.getText(value.from), {
    from: parameters[0]?.from ?? 0,
    to: span.to,
  });
  const [bindingIndex] = uses;
  if (
    bindingIndex === undefined ||
    uses.some((use) => isAssignedTruthy(tokens, isMemberName(tokens, use + 2) ? use + 2 : use))
  )
    return undefined;
  const findParameterIndex = (index: number): number =>
    parameters.findIndex(({ from }) => from === index);
  if (findParameterIndex(bindingIndex) >= 0)
    return { argumentIndex: findParameterIndex(bindingIndex), key };
  const pattern = tokens.getParent(bindingIndex);
  if (tokens.getText(pattern) !== "{" || key !== undefined) return undefined;
  const property = tokens.getText(
    tokens.getText(bindingIndex - 1) === ":" ? bindingIndex - 2 : bindingIndex,
  );
  const close = tokens.getMatch(pattern);
  if (findParameterIndex(pattern) >= 0)
    return isAssignedTruthy(tokens, close)
      ? undefined
      : { argumentIndex: findParameterIndex(pattern), key: property };
  const isDestructured =
    tokens.getText(close + 1) === "=" &&
    tokens.getText(close + 2) !== tokens.getText(bindingIndex) &&
    parseMemberChain(tokens, close + 2).end === close + 3;
  return isDestructured
    ? addKey(
        findSwitchSource(tokens, declaringFunction, { from: close + 2, to: close + 3 }),
        property,
      )
    : undefined;
}

const addKey = (source: SwitchSource | undefined, key: string): SwitchSource | undefined =>
  source && source.key === undefined ? { ...source, key } : undefined;

/**
 * A modifier and the argument that controls it. If `source` is undefined, the modifier may apply to
 * any call.
 */
type ModifierChoice = { flag: string; source: SwitchSource | undefined };

function findChainedChoices(
  tokens: TokenList,
  symbolTable: SymbolTable,
  declaringFunction: DeclaringFunction,
): ModifierChoice[] {
  const choices: ModifierChoice[] = [];
  for (let index = declaringFunction.span.from; index < declaringFunction.span.to; index++) {
    if (!isMemberName(tokens, index + 2) || isMemberName(tokens, index) || !tokens.isWord(index))
      continue;
    if (
      !symbolTable.resolveChain(index).links.some(({ name }) => TEST_OR_SUITE_FUNCTION.test(name))
    )
      continue;
    for (const { name, calls } of parseMemberChain(tokens, index).links.slice(1)) {
      const [, flag, takesCondition] = SWITCHABLE.exec(name) ?? [];
      const condition = takesCondition
        ? splitListItems(tokens, calls[0])[0]
        : findPrecedingCondition(tokens, index);
      if (flag)
        choices.push({ flag, source: findSwitchSource(tokens, declaringFunction, condition) });
    }
  }
  return choices;
}

/**
 * Returns the choices that a declaration forwards to the runner's options or to another wrapper.
 */
function findForwardedChoices(
  tokens: TokenList,
  declaringFunction: DeclaringFunction,
  { open, wrapper }: DeclarationCall,
): ModifierChoice[] {
  const items = splitListItems(tokens, open);
  const optionChoices = findModifierOptions(tokens, items, wrapper).map(({ flag, value }) => ({
    flag,
    source: findSwitchSource(tokens, declaringFunction, value),
  }));
  const wrapperChoices = (wrapper?.switches ?? []).map((inner) => {
    const switchValue = findSwitchValue(tokens, items, inner);
    const source = findSwitchSource(tokens, declaringFunction, switchValue);
    return {
      flag: inner.flag,
      source:
        inner.key !== undefined && switchValue === items[inner.argumentIndex]
          ? addKey(source, inner.key)
          : source,
    };
  });
  return [...optionChoices, ...wrapperChoices].filter(({ source }) => source);
}

/**
 * Returns the indexes of the parameters that are passed or spread to the runner, and so may contain
 * its options.
 */
function findForwardedParameters(
  tokens: TokenList,
  { parameters }: DeclaringFunction,
  { open, wrapper }: DeclarationCall,
): number[] {
  const forwardedNames = splitListItems(tokens, open)
    .filter((_, argumentIndex) => canBeRunnerOptions(wrapper, argumentIndex))
    .flatMap((item) =>
      tokens.getText(item.from) === "{"
        ? splitListItems(tokens, item.from).filter(({ from }) => tokens.getText(from) === "...")
        : item,
    )
    .flatMap(({ from, to }) =>
      to === from + (tokens.getText(from) === "..." ? 2 : 1) ? tokens.getText(to - 1) : [],
    );
  return parameters.flatMap(({ from }, parameterIndex) => {
    const isRest = tokens.getText(from) === "...";
    if (!forwardedNames.includes(tokens.getText(isRest ? from + 1 : from))) return [];
    return isRest ? [parameterIndex, parameterIndex + 1] : [parameterIndex];
  });
}

/**
 * `isFailing` is true if the wrapper may declare an expected failure that its caller did not
 * request.
 */
export function findWrapperSwitches(
  tokens: TokenList,
  symbolTable: SymbolTable,
  declaringFunction: DeclaringFunction,
): Pick<TestWrapper, "switches" | "forwardedArguments"> & { isFailing: boolean } {
  const { tests } = declaringFunction;
  const choices = [
    ...findChainedChoices(tokens, symbolTable, declaringFunction),
    ...tests.flatMap(({ call }) => findForwardedChoices(tokens, declaringFunction, call)),
  ];
  const failing = choices.filter(({ flag }) => EXPECTS_FAILURE.test(flag));
  const usesFailingWrapper = tests.some(({ call }) =>
    call.wrapper?.flags.some((flag) => EXPECTS_FAILURE.test(flag)),
  );
  const isUnexplained = tests.filter(({ test }) => test.expectsFailure).length > failing.length;
  return {
    switches: choices.flatMap(({ flag, source }) => (source ? { flag, ...source } : [])),
    forwardedArguments: tests.flatMap(({ call }) =>
      findForwardedParameters(tokens, declaringFunction, call),
    ),
    isFailing: usesFailingWrapper || isUnexplained || failing.some(({ source }) => !source),
  };
}
