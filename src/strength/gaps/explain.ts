// `rgr gaps explain`: lists the inputs of a symbol's score.

import type { CodeSymbol } from "../../syntax/types.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createStrengthFinding } from "../findings.ts";
import { findFileGaps, TOP_LEVEL_SYMBOL } from "./file-gaps.ts";
import { createLineRange, isLineCovered, type MeasuredFile } from "./line-status.ts";
import type { GapExplanation, GapsCommandResult } from "./results.ts";
import type { ScopeCoverage } from "./scope-coverage.ts";

function createExplanation(
  file: MeasuredFile,
  symbol: CodeSymbol | undefined,
  symbolLines: number[],
): GapExplanation {
  const inScope = new Set(file.scope ?? symbolLines);
  const changed = symbolLines.filter((line) => inScope.has(line));
  const [gap] = findFileGaps({ ...file, scope: changed }).gaps;
  const branching = (gap?.lines ?? []).map((line) => ({
    line,
    branches: file.structure.getBranchCount(line),
  }));
  return {
    file: file.path,
    symbol: symbol?.name ?? TOP_LEVEL_SYMBOL,
    line: symbolLines[0] ?? 1,
    inReport: file.coverage !== undefined,
    ran: symbolLines.filter((line) => isLineCovered(file, line) === true),
    notRun: symbolLines.filter((line) => isLineCovered(file, line) === false),
    changed,
    branching: branching.filter(({ branches }) => branches > 0),
    gap,
  };
}

/** `name` is a symbol with or without its class, a file, or `file:symbol`. */
export function explainGaps(
  { paths, readFile }: ScopeCoverage,
  name: string,
): Verdict<GapsCommandResult> {
  const explanations = paths.flatMap((path) => {
    const source = readFile(path);
    const bySymbol = Map.groupBy(createLineRange(1, source.structure.lineCount), (line) =>
      source.structure.getSymbol(line),
    );
    const symbolName = name.startsWith(`${path}:`) ? name.slice(path.length + 1) : name;
    const isMatch = (symbol = TOP_LEVEL_SYMBOL): boolean =>
      name === path || `.${symbol}`.endsWith(`.${symbolName}`);
    return [...bySymbol].flatMap(([symbol, lines]) =>
      isMatch(symbol?.name) ? createExplanation(source, symbol, lines) : [],
    );
  });
  return explanations.length > 0
    ? { findings: [], result: { command: "gaps explain", explanations } }
    : { findings: [createStrengthFinding("unknown-symbol", name)] };
}
