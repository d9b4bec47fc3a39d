// Finds the gaps of one file: the uncovered lines in scope, grouped by symbol.

import type { CodeSymbol } from "../../syntax/types.ts";
import {
  createLineRange,
  isLineCovered,
  isLinePartiallyCovered,
  isSymbolEntered,
  type MeasuredFile,
} from "./line-status.ts";
import type { Gap, GapSeverity } from "./results.ts";

export const TOP_LEVEL_SYMBOL = "(top level)";

export interface FileGaps {
  gaps: Gap[];
  partial: number[];
  /** `covered` and `uncovered` count the executable lines in scope. */
  covered: number;
  uncovered: number;
}

function getSeverity(branches: number, entered: boolean): GapSeverity {
  if (entered) return branches >= 5 ? "medium" : "low";
  return branches >= 5 ? "critical" : branches > 0 ? "high" : "medium";
}

function createGap(file: MeasuredFile, symbol: CodeSymbol | undefined, lines: number[]): Gap {
  const branches = lines.reduce((sum, line) => sum + file.structure.getBranchCount(line), 0);
  const entered = isSymbolEntered(file, symbol);
  return {
    file: file.path,
    symbol: symbol?.name ?? TOP_LEVEL_SYMBOL,
    signature: symbol?.signature ?? "",
    line: symbol?.line ?? lines[0] ?? 1,
    lines,
    branches,
    entered,
    score: lines.length * (entered ? 1 : 2) * (1 + branches),
    severity: getSeverity(branches, entered),
    layer: file.layer,
  };
}

export function findFileGaps(file: MeasuredFile): FileGaps {
  const { structure, scope } = file;
  const byCoverage = Map.groupBy(scope ?? createLineRange(1, structure.lineCount), (line) =>
    isLineCovered(file, line),
  );
  const [covered, uncovered] = [byCoverage.get(true) ?? [], byCoverage.get(false) ?? []];
  return {
    gaps: [...Map.groupBy(uncovered, (line) => structure.getSymbol(line))].map(([symbol, lines]) =>
      createGap(file, symbol, lines),
    ),
    partial: covered.filter((line) => isLinePartiallyCovered(file, line)),
    covered: covered.length,
    uncovered: uncovered.length,
  };
}
