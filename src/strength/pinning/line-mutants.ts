// Finds evidence for a line that has no valid mutant of an operator or a value: first by removing
// it, then in the lines that depend on it.

import type { Span } from "../../syntax/token-list.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import type { MutableFile } from "./mutable-file.ts";

const MAX_RELATED_LINES = 6;
const CONTROL_KEYWORD =
  /^(?:if|elif|else|for|while|loop|do|switch|select|match|case|default|try|catch|except|finally|with)$/;
const ITEM_BOUNDARY = /^(?:[,;{}([\])]|\s*)$/;
const EMPTY_BODY = /^(?:[{}:;.]+|pass|\n.*|\s*)$/s;
/** A value that has one of these words may equal the default, and then no test can kill it. */
const MAYBE_DEFAULT = /^(?:new|default|with_capacity|None|null|vec|empty|Ok)$/;
const JUMP = /^(?:break|continue|throw|raise|panic|return)$/;

/** Returns the expression that follows an arrow in `span`, or an arrow or `=` just before it. */
function findExpressionBody({ tokens }: MutableFile, span: Span): Span | undefined {
  const isContinuation = /^(?:=>|=)$/.test(tokens.getText(span.from - 1));
  const from = isContinuation ? span.from : tokens.findIndexOrEnd(span, "=>") + 1;
  if (from >= span.to || tokens.getText(from) === "{") return undefined;
  return { from, to: tokens.findIndexOrEnd({ from, to: span.to }, /^[,;]$/) };
}

/** Returns the supertypes of the class that `line` starts, if its body has no code to mutate. */
function findEmptyClassSupertypes(
  { tokens, structure }: MutableFile,
  line: number,
  span: Span,
): Span | undefined {
  const keyword = tokens.findIndex(span, "class");
  if (keyword < 0 || !tokens.isWord(keyword + 1)) return undefined;
  const from = tokens.findIndexOrEnd({ from: keyword, to: span.to }, /^(?:extends|\()$/);
  const to = tokens.findIndexOrEnd({ from, to: span.to }, /^[{:]$/);
  const endLine = structure?.getSymbol(line)?.endLine ?? line;
  const isEmpty = tokens.all
    .slice(to)
    .every(
      (token) => token.line > endLine || token.kind === "string" || EMPTY_BODY.test(token.text),
    );
  return from < to && isEmpty ? { from, to } : undefined;
}

/** Returns the mutant that removes the statement, list item or decorator that `line` starts. */
export function createRemovalMutants(file: MutableFile, line: number): MutantCandidate[] {
  const { tokens, rules, structure, collector } = file;
  const span = file.getLineSpan(line);
  const [first, last] = [tokens.getText(span.from), tokens.getText(span.to - 1)];
  if (tokens.isClosing(span.from) || tokens.getLine(span.from) !== line) return [];
  if (/^[@#]/.test(first) && !tokens.hasTopLevel(span, /^[{;]$/))
    return file.createMutant(span, "", "removal").map((mutant) => ({
      ...mutant,
      replacement: mutant.original.replace(/[^\r\n]/g, ""),
    }));
  const supertypes = findEmptyClassSupertypes(file, line, span);
  if (supertypes) return file.createMutant(supertypes, "", "removal");
  const isStatement = collector.statementStarts.has(span.from) || tokens.getParent(span.from) < 0;
  const equals = tokens.findIndex(span, /^:?=$/);
  if (CONTROL_KEYWORD.test(first) && tokens.getText(span.from + 1) !== ":") return [];
  const body = structure?.getStatementLine(line) && findExpressionBody(file, span);
  if (body && rules.emptyValue) return file.createMutant(body, rules.emptyValue, "return");
  if ((structure?.isHeader(line) && equals < 0) || /^(?::|=>|->|=)$/.test(last)) return [];
  if (equals >= 0 && structure?.getStatementLine(line) !== undefined) {
    const value = { from: equals + 1, to: span.to - Number(/^[;,]$/.test(last)) };
    return rules.emptyValue ? file.createMutant(value, rules.emptyValue, "literal") : [];
  }
  const isComplete =
    (isStatement || ITEM_BOUNDARY.test(tokens.getText(span.from - 1))) &&
    (/^[,;}]$/.test(last) ||
      tokens.getKind(span.to) !== "operator" ||
      ITEM_BOUNDARY.test(tokens.getText(span.to)));
  // The last statement of a function needs no `return`, and a compiler requires one with a value.
  const isFinalReturn =
    first === "return" &&
    (rules.trapStatement
      ? span.to - span.from > 2
      : line + 1 >= (structure?.getSymbol(line)?.endLine ?? 0));
  if (isFinalReturn && rules.emptyValue) {
    const semicolon = last === ";" ? ";" : "";
    return file.createMutant(span, `return "rgr"${semicolon}`, "return");
  }
  if (!isComplete || isFinalReturn) return [];
  const replacement = isStatement || JUMP.test(first) ? rules.emptyStatement : "";
  return file.createMutant(span, replacement, "removal");
}

const findStatementStart = (file: MutableFile, line: number): number | undefined =>
  file.getIndexes(line).find((index) => file.collector.statementStarts.has(index));

/**
 * Returns tiers of one mutant each, which replace the value that the statement on `line` assigns or
 * returns. In a statically typed language, at most one of them compiles.
 */
export function createDefaultValueTiers(file: MutableFile, line: number): MutantCandidate[][] {
  const { tokens, rules, collector } = file;
  const start = findStatementStart(file, line);
  if (start === undefined || !rules.formatDefaultValues) return [];
  const first = tokens.getText(start);
  const to = tokens.skipUntil(start, ";");
  const equals = tokens.findIndex({ from: start, to }, "=");
  const isResult = tokens.getText(to) === "}" && !JUMP.test(first);
  const from = first === "return" ? start + 1 : equals >= 0 ? equals + 1 : isResult ? start : to;
  const value = { from, to };
  const isReplaceable =
    from < to &&
    !CONTROL_KEYWORD.test(first) &&
    !tokens.hasTopLevel(value, /^(?:else|let)$/) &&
    !tokens.some(value, MAYBE_DEFAULT);
  if (!isReplaceable) return [];
  return rules
    .formatDefaultValues(collector.getSource(value))
    .map((text) => file.createMutant(value, text, "literal"));
}

/** Returns the mutant that fails if the statement that starts on `line` is executed. */
export function createTrapMutants(file: MutableFile, line: number): MutantCandidate[] {
  const { collector, rules, tokens } = file;
  const from = findStatementStart(file, line);
  if (!rules.trapStatement) return [];
  if (from !== undefined) {
    const span = { from, to: from + 1 };
    return file.createMutant(span, rules.trapStatement + collector.getSource(span), "removal");
  }
  // No statement may precede the call of another constructor.
  const call = file
    .getIndexes(line)
    .find((index) =>
      /^\{(?:super|this)\($/.test(tokens.joinText({ from: index - 1, to: index + 2 })),
    );
  if (call === undefined) return [];
  const end = tokens.getNext(call + 1);
  return file.createMutant({ from: end, to: end + 1 }, `; ${rules.trapStatement}`, "removal");
}

/** Returns the trap of the statement that contains `line`, or that follows the header on it. */
export function createEnclosingTrapMutants(file: MutableFile, line: number): MutantCandidate[] {
  const { structure } = file;
  const lines = structure?.isHeader(line)
    ? createRange(line, structure.getSymbol(line)?.endLine ?? line)
    : [structure?.getStatementLine(line) ?? line];
  return (
    lines
      .values()
      .map((statementLine) => createTrapMutants(file, statementLine))
      .find((mutants) => mutants.length > 0) ?? []
  );
}

const createRange = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset);

/** Returns the lines that use a name from `line`, the rarest name first. */
function findNameUses(file: MutableFile, line: number): number[] {
  const { tokens, structure } = file;
  const indexes = file.getIndexes(line);
  const equals = indexes.findIndex((index) => /^:?=$/.test(tokens.getText(index)));
  const symbol = structure?.getSymbol(line);
  return indexes
    .slice(0, equals < 0 ? undefined : equals)
    .filter(
      (index) =>
        tokens.isWord(index) &&
        !/^(?:let|mut|var|const|final|pub|private|static)$/.test(tokens.getText(index)),
    )
    .map((index) => tokens.findOccurrences(tokens.getText(index)))
    .sort((a, b) => a.length - b.length)
    .flatMap((occurrences) => occurrences.map((index) => tokens.getLine(index)))
    .filter((use) => !symbol || (use > line && use <= symbol.endLine));
}

/** Returns the lines whose mutants stand in for those of `line`, the most relevant first. */
export function findRelatedLines(file: MutableFile, line: number): number[] {
  const { tokens, structure, changedLines } = file;
  const symbol = structure?.getSymbol(line);
  const span = file.getLineSpan(line);
  const statementLine = structure?.getStatementLine(line) ?? line;
  const preferChanged = (lines: number[]): number[] =>
    lines.toSorted((a, b) => Number(changedLines.includes(b)) - Number(changedLines.includes(a)));
  const [first = ""] = file.getTexts(line);
  const isHeader = structure?.isHeader(line) === true;
  const opensBlock = CONTROL_KEYWORD.test(first) || tokens.isClosing(span.from);
  const endLine =
    symbol?.endLine ??
    (file.getCode(line).endsWith(":") ? structure?.lineCount : undefined) ??
    tokens.getLine(span.to - 1);
  const [before, after] = [
    createRange(symbol?.line ?? statementLine, line - 1).reverse(),
    createRange(line + 1, endLine),
  ];
  const candidates = isHeader
    ? [...preferChanged(after), ...preferChanged(findNameUses(file, line))]
    : [
        statementLine,
        ...createRange(line + 1, tokens.getLine(span.to - 1)),
        ...(opensBlock ? after : []),
        ...(JUMP.test(first) ? before : []),
        ...preferChanged(findNameUses(file, line)),
        ...after,
        ...before,
      ];
  const hasMutants = (related: number): boolean =>
    file.getMutants(related).length > 0 ||
    (structure?.getStatementLine(related) !== undefined &&
      file.getIndexes(related).length > 0 &&
      createRemovalMutants(file, related).length > 0);
  return new Set(candidates)
    .values()
    .filter((related) => related !== line && hasMutants(related))
    .take(MAX_RELATED_LINES)
    .toArray();
}
