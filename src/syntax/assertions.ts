// Language-independent parts of assertion analysis.

import type { AssertionScan, AssertionStrength, SymbolReference } from "./reader.ts";
import type { Span, TokenList } from "./token-list.ts";

/** `classify` returns the assertion or reference that the token at an index is, if any. */
export function scanAssertions(
  { from, to }: Span,
  classify: (index: number) => AssertionStrength | SymbolReference | undefined,
): AssertionScan {
  const scan: AssertionScan = { assertions: [], references: [] };
  for (let index = from; index < to; index++) {
    const result = classify(index);
    if (typeof result === "string") scan.assertions.push({ index, strength: result });
    else if (result) scan.references.push(result);
  }
  return scan;
}

/** Returns a reference to the name at `index`, which any other file may define. */
export function createReference(
  tokens: TokenList,
  index: number,
  isCalled: boolean,
): SymbolReference {
  const name = tokens.getText(index);
  return { name, exportedAs: name, index, isCalled, isMember: tokens.getText(index - 1) === "." };
}

/** Whether the token at `index` is a string, a number, `true` or `false`. */
export const isScalarLiteral = (tokens: TokenList, index: number): boolean =>
  tokens.isLiteral(index) || /^(?:true|false)$/.test(tokens.getText(index));
