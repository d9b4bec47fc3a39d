// The per-line data of a source structure. It retains no tokens, so that many tables fit in memory.

import { countNewlines } from "../lines.ts";
import type { CodeSymbol, SourceStructure } from "../types.ts";

export class LineTable implements SourceStructure {
  readonly lineCount: number;
  /** Sorted by first line, with an outer symbol before those that it contains. */
  readonly symbols: CodeSymbol[] = [];
  readonly statements: Int32Array;
  readonly branches: Int32Array;
  /**
   * For each line, the last line of the longest header that starts on it or, after `buildIndex`, on
   * or before it.
   */
  readonly headerEnds: Int32Array;
  private readonly symbolIndexes: Int32Array;

  constructor(text: string) {
    this.lineCount = countNewlines(text) + (text === "" || text.endsWith("\n") ? 0 : 1);
    const length = this.lineCount + 2;
    this.statements = new Int32Array(length);
    this.branches = new Int32Array(length);
    this.headerEnds = new Int32Array(length);
    this.symbolIndexes = new Int32Array(length);
  }

  buildIndex(): SourceStructure {
    const { symbols, headerEnds, symbolIndexes } = this;
    symbols.sort((a, b) => a.line - b.line || b.endLine - a.endLine);
    const open: number[] = [];
    for (let line = 1, next = 0; line <= this.lineCount; line++) {
      while (symbols[next]?.line === line) open.push(next++);
      while (open.length > 0 && (symbols[open.at(-1) ?? 0]?.endLine ?? 0) < line) open.pop();
      symbolIndexes[line] = open.at(-1) ?? -1;
      headerEnds[line] = Math.max(headerEnds[line] ?? 0, headerEnds[line - 1] ?? 0);
    }
    return this;
  }

  getSymbol(line: number): CodeSymbol | undefined {
    return line >= 1 && line <= this.lineCount
      ? this.symbols[this.symbolIndexes[line] ?? -1]
      : undefined;
  }

  getStatementLine(line: number): number | undefined {
    return this.statements[line] || undefined;
  }

  isHeader(line: number): boolean {
    return line >= 1 && (this.headerEnds[line] ?? 0) >= line;
  }

  getBranchCount(line: number): number {
    return this.branches[line] ?? 0;
  }
}
