// Recognizes a test that chooses the mode that source detects, as opposed to only naming it.

import type { TokenList } from "../../../syntax/token-list.ts";
import { getLiteralValue, type TestSample } from "./literals.ts";

const SETTER = /set|stub|put|patch|mock|spy|del|remove|pop|define|replace|^with|^env$/i;
const TEST_OR_ASSERTION = /^(?:test|it|describe|expect|assert\w*|to[A-Z]\w*|\w*[eE]qual\w*)$/;

const getCallee = (tokens: TokenList, index: number): string =>
  tokens.getText(tokens.getParent(index) - 1);

/** Whether the name or key at `index` is assigned, deleted or passed to a setter. */
function isWritten(tokens: TokenList, index: number): boolean {
  const [previous, open] = [tokens.getText(index - 1), tokens.getParent(index)];
  const isSubscript = previous === "[" && tokens.getText(index + 1) === "]";
  const next = tokens.getText(index + (isSubscript ? 2 : 1));
  if (tokens.getText(open) === "{" && tokens.getText(tokens.getNext(open)) === "=") return false;
  if (next === "=") return !/^(?:const|let|var)$/.test(previous);
  if (/^[{,]$/.test(previous) && tokens.getText(open) === "{") return /^[:,}]$/.test(next);
  if (/^[(,]$/.test(previous)) return SETTER.test(getCallee(tokens, index));
  let start = index;
  while (/^[.[]$/.test(tokens.getText(start - 1)) && tokens.isWord(start - 2)) start -= 2;
  return /^del(?:ete)?$/.test(tokens.getText(start - 1));
}

/** Whether `sample` sets or deletes a variable or flag that has one of `names`. */
export const setsAnyVariable = ({ tokens }: TestSample, names: string[]): boolean =>
  tokens.all.some(({ text }, index) =>
    names.some((name) => {
      if (!text.includes(name)) return false;
      const value = getLiteralValue(tokens, index) ?? text;
      if (value.split(/\s/).some((word) => word.startsWith(`${name}=`))) return true;
      if (value !== name && !value.endsWith(`.${name}`)) return false;
      // A constant may hold the name.
      const isConstant = tokens.isLiteral(index) && /^:?=$/.test(tokens.getText(index - 1));
      const uses = isConstant
        ? tokens.findOccurrences(tokens.getText(index - 2)).filter((use) => use !== index - 2)
        : [index];
      return uses.some((use) => isWritten(tokens, use));
    }),
  );

/** Whether `sample` uses the string `marker` other than as a title or an expected value. */
export const passesMarker = ({ tokens }: TestSample, marker: string): boolean =>
  tokens.all.some(
    (_, index) =>
      getLiteralValue(tokens, index) === marker &&
      !/^[!=]==?$/.test(tokens.getText(index - 1)) &&
      !TEST_OR_ASSERTION.test(getCallee(tokens, index)),
  );
