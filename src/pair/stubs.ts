// Distinguishes a stub from an implementation, so that a scaffold cannot reveal the solution.
import { parseSourceStructure } from "../languages/structure.ts";
import type { CodeSymbol } from "../syntax/types.ts";

const NOT_IMPLEMENTED = /not[ _]?(yet )?implemented|unimplemented|\btodo\b|UnsupportedOperation/i;
const EMPTY_BODY = /(^|:)\s*(pass|\.\.\.)\s*$/;
/** A constructor may store its arguments, so that a test reaches the method under test. */
const CONSTRUCTOR = /(^|\.)(constructor|__init__|new|New\w*)$|(^|\.)(\w+)\.\4$/;

/**
 * Returns the first line that branches, or that is in a function without a "not implemented"
 * marker.
 */
export function findFirstNonStubLine(path: string, text: string): number | undefined {
  const [structure, lines] = [parseSourceStructure(path, text), text.split("\n")];
  const allowsStatements = ({ name, line, endLine, bodyLine = line }: CodeSymbol): boolean =>
    CONSTRUCTOR.test(name) || NOT_IMPLEMENTED.test(lines.slice(bodyLine - 1, endLine).join("\n"));
  const isLogic = (line: number): boolean => {
    const symbol = structure?.getSymbol(line);
    if (
      !structure ||
      !symbol ||
      line < (symbol.bodyLine ?? Infinity) ||
      structure.getStatementLine(line) === undefined
    )
      return false;
    if (EMPTY_BODY.test(lines[line - 1] ?? "")) return false;
    return (
      !allowsStatements(symbol) || (structure.getBranchCount(line) > 0 && !structure.isHeader(line))
    );
  };
  return lines.map((_, index) => index + 1).find(isLogic);
}
