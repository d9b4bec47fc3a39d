// Reads the tolerances of an approximate assertion.

import type { Span, TokenList } from "../token-list.ts";
import type { ToleranceParameter } from "./assertion-syntax.ts";

export interface Tolerance {
  /** Identifies the parameter in both versions of an assertion. */
  parameter: string;
  /** A greater value accepts more results. */
  width: number;
  /** The tokens that set it. Undefined for a default. */
  span?: Span;
}

/** A lexer may split a number at the sign of its exponent. */
function getNumberSpan(tokens: TokenList, from: number): Span {
  const hasSplitExponent =
    /^\d.*e$/i.test(tokens.getText(from)) && tokens.getText(from + 1) === "-";
  return { from, to: from + (hasSplitExponent ? 3 : 1) };
}

/** Evaluates a number, or a name to which one is assigned before `span`. */
function evaluateNumber(tokens: TokenList, { from, to }: Span): number | undefined {
  if (to === from + 1 && tokens.isWord(from)) {
    const findEquals = (name: number): number | undefined =>
      [name + 1, name + 3].find(
        (index) =>
          /^:?=$/.test(tokens.getText(index)) &&
          (index === name + 1 || tokens.getText(name + 1) === ":"),
      );
    const assignments = tokens
      .findOccurrences(tokens.getText(from))
      .flatMap((name) => findEquals(name) ?? []);
    const equals = assignments.findLast((index) => index < from - 1) ?? assignments[0] ?? -2;
    const value = getNumberSpan(tokens, equals + 1);
    const isNumber =
      tokens.getKind(value.from) === "number" && !/^[-+*/]/.test(tokens.getText(value.to));
    return isNumber ? evaluateNumber(tokens, value) : undefined;
  }
  const value = Number(tokens.joinText({ from, to }).replace(/_|(?:f32|f64|[fd])$/gi, ""));
  return Number.isNaN(value) || from >= to ? undefined : value;
}

function readParameter(
  tokens: TokenList,
  open: number,
  { position, keyword, isDigitCount, defaultValue }: ToleranceParameter,
): Omit<Tolerance, "parameter"> | undefined {
  const { named = [], positional = [] } = Object.groupBy(tokens.getItems(open), ({ from }) =>
    tokens.getText(from + 1) === "=" ? "named" : "positional",
  );
  const namedSpan = named.find(({ from }) => keyword?.test(tokens.getText(from)));
  const span = namedSpan ?? (position === undefined ? undefined : positional.at(position));
  const value = span
    ? evaluateNumber(tokens, { ...span, from: span.from + (namedSpan ? 2 : 0) })
    : defaultValue;
  return value === undefined ? undefined : { width: isDigitCount ? -value : value, span };
}

/** Reads the bound in `abs(a - b) < bound`, which a failure condition writes with `>`. */
function readDifferenceBound(tokens: TokenList, open: number, span: Span): Tolerance[] {
  const from = tokens.getNext(open) + 1;
  const isMatcher =
    tokens.hasSequence(from - 1, ")", ".") && /Less|Below/i.test(tokens.getText(from + 1));
  if (!isMatcher && !/^[<>]=?$/.test(tokens.getText(from - 1))) return [];
  const bound = getNumberSpan(tokens, isMatcher ? from + 3 : from);
  const width = evaluateNumber(tokens, bound);
  return width === undefined || bound.to > span.to
    ? []
    : [{ parameter: "abs", width, span: bound }];
}

export function readTolerances(
  tokens: TokenList,
  span: Span,
  parameters: ToleranceParameter[],
): Tolerance[] {
  const tolerances: Tolerance[] = [];
  for (let index = span.from; index < span.to; index++) {
    const open = index + (tokens.getText(index + 1) === "!" ? 2 : 1);
    if (!tokens.isWord(index) || tokens.getText(open) !== "(") continue;
    const callee = tokens.getText(index);
    if (/^f?abs$/i.test(callee)) tolerances.push(...readDifferenceBound(tokens, open, span));
    for (const [parameterIndex, parameter] of parameters.entries()) {
      const tolerance = parameter.callee.test(callee) && readParameter(tokens, open, parameter);
      if (tolerance) tolerances.push({ ...tolerance, parameter: `${callee} ${parameterIndex}` });
    }
  }
  return tolerances;
}
