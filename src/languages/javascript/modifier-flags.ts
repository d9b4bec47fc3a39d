// Finds the modifiers, such as "skip", that the arguments of a test declaration enable.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { ModifierSwitch, TestWrapper } from "../../syntax/types.ts";
import { getWordOrString, parseFunction, splitListItems } from "./expressions.ts";
import { EXPECTS_FAILURE, PLAIN_MODIFIER } from "./framework-names.ts";

export const FALSY = /^(?:false|undefined|null|0|""|'')$/;

/** Returns the span of a property's value. For the shorthand `{ skip }` that is the name itself. */
const getPropertyValue = (tokens: TokenList, { from, to }: Span): Span => ({
  from: tokens.getText(from + 1) === ":" ? from + 2 : from,
  to,
});

/**
 * A computed `skip` is conditional, like `skipIf`. A computed expected-failure flag may always be
 * true, so it counts as enabled.
 */
function isFlagEnabled(tokens: TokenList, flag: string, { from, to }: Span): boolean {
  const value = to === from + 1 ? tokens.getText(from) : "computed";
  return !FALSY.test(value) && (EXPECTS_FAILURE.test(flag) || /^(?:true$|[\d"'`])/.test(value));
}

/**
 * Returns the span that sets the switch in the arguments `items`, or a spread that may set it.
 * Returns undefined if the call omits it.
 */
export function findSwitchValue(
  tokens: TokenList,
  items: Span[],
  { argumentIndex, key }: ModifierSwitch,
): Span | undefined {
  const spread = items
    .slice(0, argumentIndex + 1)
    .find(({ from }) => tokens.getText(from) === "...");
  const item = items[argumentIndex];
  if (spread || !item || key === undefined) return spread ?? item;
  if (tokens.getKind(item.from) === "number" || parseFunction(tokens, item.from)) return undefined;
  if (tokens.getText(item.from) !== "{" || tokens.getNext(item.from) !== item.to) return item;
  const canDefineKey = ({ from }: Span): boolean =>
    [key, "...", "[", "__proto__"].includes(
      getWordOrString(
        tokens,
        tokens.getText(from) === "get" && tokens.getText(from + 1) !== ":" ? from + 1 : from,
      ),
    );
  const property = splitListItems(tokens, item.from).findLast(canDefineKey);
  return property && getPropertyValue(tokens, property);
}

/** An object argument of a wrapper is plain data unless the wrapper forwards it to the runner. */
export const canBeRunnerOptions = (
  wrapper: TestWrapper | undefined,
  argumentIndex: number,
): boolean => wrapper?.forwardedArguments?.includes(argumentIndex) ?? true;

/** Returns the modifiers that `items` pass as runner options, each with the span of its value. */
export function findModifierOptions(
  tokens: TokenList,
  items: Span[],
  wrapper: TestWrapper | undefined,
): { flag: string; value: Span }[] {
  return items
    .flatMap(({ from }, argumentIndex) =>
      tokens.getText(from) === "{" && canBeRunnerOptions(wrapper, argumentIndex)
        ? splitListItems(tokens, from)
        : [],
    )
    .map((property) => ({
      flag: getWordOrString(tokens, property.from),
      value: getPropertyValue(tokens, property),
    }))
    .filter(({ flag }) => PLAIN_MODIFIER.test(flag));
}

export function getArgumentFlags(
  tokens: TokenList,
  items: Span[],
  wrapper: TestWrapper | undefined,
): string[] {
  const options = findModifierOptions(tokens, items, wrapper).filter(({ flag, value }) =>
    isFlagEnabled(tokens, flag, value),
  );
  const enabledSwitches = wrapper?.switches.filter((modifierSwitch) => {
    const value = findSwitchValue(tokens, items, modifierSwitch);
    return value && isFlagEnabled(tokens, modifierSwitch.flag, value);
  });
  return [...options, ...(enabledSwitches ?? [])].map(({ flag }) => flag);
}
