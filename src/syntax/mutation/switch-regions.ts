// Finds the regions of mutant switches, for the languages with braces.

import type { SwitchRegion } from "../instrumenter.ts";
import type { Span, TokenList } from "../token-list.ts";
import type { MutationCollector } from "./collector.ts";

export const formatIfElse: SwitchRegion["formatSwitch"] = (call) => [
  `if (${call}) {`,
  "\n} else {",
  "\n}",
];

export const formatTernary: SwitchRegion["formatSwitch"] = (call) => [
  `${call} ? (`,
  "\n) : (",
  "\n)",
];

export const listStatements = ({ statementEnds, tokens }: MutationCollector): Span[] =>
  [...statementEnds].map(([from, to]) => ({
    from,
    to: Math.min(to, tokens.getEnclosingSpan(from).to),
  }));

/** A declaration's region includes the statements that can use its names. */
export function extendToScopeEnd({ statementEnds, tokens }: MutationCollector, span: Span): Span {
  const limit = tokens.getEnclosingSpan(span.from).to;
  let { to } = span;
  while (to < limit && (statementEnds.get(to) ?? 0) > to) to = statementEnds.get(to) ?? limit;
  return { from: span.from, to: Math.min(to, limit) };
}

/** Returns the literals that are whole elements of a list, so that no table is copied whole. */
export const findElementLiterals = (tokens: TokenList, span: Span): Span[] =>
  tokens.slice(span).flatMap(({ text }, offset) => {
    const from = span.from + offset;
    return (tokens.isLiteral(from) || /^(?:true|false)$/.test(text)) &&
      /^[[{(,:=]$/.test(tokens.getText(from - 1)) &&
      (from + 1 === span.to || /^[\]}),]$/.test(tokens.getText(from + 1)))
      ? [{ from, to: from + 1 }]
      : [];
  });
