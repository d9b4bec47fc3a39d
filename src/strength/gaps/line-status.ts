// Decides whether a line is covered, from the coverage report and the file's structure.

import { getLanguage } from "../../languages/registry.ts";
import type { FileCoverage } from "../../runners/line-coverage.ts";
import type { CodeSymbol, SourceStructure } from "../../syntax/types.ts";
import type { TestLayer } from "./results.ts";

export interface MeasuredFile {
  path: string;
  layer: TestLayer;
  structure: SourceStructure;
  /** Undefined if the report does not list the file. */
  coverage: FileCoverage | undefined;
  /** Whether a `--report` file was produced for another version of this file. */
  isStale: boolean;
  /** Undefined for all lines. */
  scope: number[] | undefined;
}

export const createLineRange = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

interface SymbolCoverage {
  /** Undefined if the report has no call count for the symbol. */
  called: boolean | undefined;
  /** Whether the symbol has executable code that the report does not list. */
  isOmitted: boolean;
}

const symbolCoverageCache = new WeakMap<CodeSymbol, SymbolCoverage>();

function getSymbolCoverage(
  { path, structure }: MeasuredFile,
  coverage: FileCoverage,
  symbol: CodeSymbol,
): SymbolCoverage {
  const cached = symbolCoverageCache.get(symbol);
  if (cached) return cached;
  const lines = createLineRange(symbol.line, symbol.endLine);
  const isCounted = lines.some(
    (line) => line <= (symbol.bodyLine ?? line) && coverage.isCalled(line) === false,
  );
  const called = lines.some((line) => coverage.isCalled(line)) || (isCounted ? false : undefined);
  // If the header executes at declaration, only body lines count.
  const first = getLanguage(path)?.executesHeaders ? (symbol.bodyLine ?? symbol.line) : symbol.line;
  const isReported = lines.some((line) => line >= first && coverage.isCovered(line) !== undefined);
  const hasCode = lines.some(
    (line) =>
      line >= (symbol.bodyLine ?? Infinity) && structure.getStatementLine(line) !== undefined,
  );
  const symbolCoverage = {
    called,
    isOmitted: hasCode && !isReported && !called && !symbol.isConditional,
  };
  symbolCoverageCache.set(symbol, symbolCoverage);
  return symbolCoverage;
}

/**
 * Returns undefined if `line` is not executable. A report may list only the first line of a
 * statement.
 */
export function isLineCovered(file: MeasuredFile, line: number): boolean | undefined {
  const { structure, coverage } = file;
  const statement = structure.getStatementLine(line);
  if (statement === undefined) return undefined;
  if (!coverage || coverage.lastLine === 0) return false;
  const reportedLine = coverage.isCovered(line) === undefined ? statement : line;
  const symbol = structure.getSymbol(line);
  if (!symbol) return coverage.isCovered(reportedLine);
  const { called, isOmitted } = getSymbolCoverage(file, coverage, symbol);
  // A body on the header's line is reported as covered by the declaration alone.
  if (called === false && reportedLine === symbol.bodyLine) return false;
  return coverage.isCovered(reportedLine) ?? (isOmitted ? false : undefined);
}

/**
 * Whether the body of `symbol` was executed. The header and the enclosing statement execute at
 * declaration, so they do not count.
 */
export function isSymbolEntered(file: MeasuredFile, symbol: CodeSymbol | undefined): boolean {
  const { structure, coverage } = file;
  if (!coverage) return false;
  if (!symbol)
    return createLineRange(1, structure.lineCount).some(
      (line) => !structure.getSymbol(line) && isLineCovered(file, line),
    );
  const isBodyLine = (line: number): boolean =>
    !structure.isHeader(line) && (structure.getStatementLine(line) ?? 0) >= (symbol.bodyLine ?? 0);
  return (
    getSymbolCoverage(file, coverage, symbol).called ??
    createLineRange(symbol.line, symbol.endLine).some(
      (line) => isBodyLine(line) && isLineCovered(file, line),
    )
  );
}

/**
 * Whether a covered `line` has a branch that was never taken. False for the header of a function
 * that is never called.
 */
export function isLinePartiallyCovered(file: MeasuredFile, line: number): boolean {
  const { structure, coverage } = file;
  if (!coverage?.isPartial(line)) return false;
  const symbol = structure.getSymbol(line);
  return (
    !symbol ||
    !structure.isHeader(line) ||
    line === symbol.bodyLine ||
    isSymbolEntered(file, symbol)
  );
}
