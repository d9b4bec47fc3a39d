// Recovers whether a one-line function was called, from a tool that reports only lines. Such a line
// counts as covered once it is declared, so the measured copy has the body on a line of its own.

import { getSyntaxForPath } from "../../languages/registry.ts";
import { parseSourceStructure } from "../../languages/structure.ts";
import type { FileCoverage } from "../../runners/line-coverage.ts";
import { tokenizeWithoutTrivia } from "../../syntax/lexer.ts";
import type { SourceText } from "../source.ts";

export interface SplitSource {
  text: string;
  /** Converts the coverage of `text` to the lines of the original. */
  restoreLines(coverage: FileCoverage): FileCoverage;
}

/** Returns the offset at which the body starts, for each line that holds a whole function. */
function findBodyOffsets({ file, text }: SourceText): Map<number, number> {
  const offsets = new Map<number, number>();
  const syntax = getSyntaxForPath(file);
  const structure = parseSourceStructure(file, text);
  if (!syntax || !structure) return offsets;
  const tokens = tokenizeWithoutTrivia(text, syntax);
  for (const [index, { kind, text: tokenText, line, start }] of tokens.entries()) {
    const opensBody = tokenText === "=>" || (tokenText === "{" && tokens[index - 1]?.text === ")");
    if (!opensBody || kind !== "operator" || offsets.has(line)) continue;
    const symbol = structure.getSymbol(line);
    if (symbol?.bodyLine === line && symbol.endLine === line)
      offsets.set(line, start + tokenText.length);
  }
  return offsets;
}

/** Returns undefined if `source` has no one-line function. */
export function splitOneLineFunctions(source: SourceText): SplitSource | undefined {
  const offsets = findBodyOffsets(source);
  if (offsets.size === 0) return undefined;
  const splitLines = [...offsets.keys()];
  const mapLine = (line: number): number =>
    line + splitLines.findLastIndex((splitLine) => splitLine < line) + 1;
  return {
    text: [0, ...offsets.values()]
      .map((start, index, starts) => source.text.slice(start, starts[index + 1]))
      .join("\n"),
    restoreLines: (coverage) => ({
      lastLine:
        coverage.lastLine -
        splitLines.filter((line, index) => line + index < coverage.lastLine).length,
      isCovered: (line) => coverage.isCovered(mapLine(line)),
      isPartial: (line) => coverage.isPartial(mapLine(line)),
      isCalled: (line) =>
        offsets.has(line)
          ? coverage.isCovered(mapLine(line) + 1)
          : coverage.isCalled(mapLine(line)),
    }),
  };
}
