// Builds the reported form of a mutant.
import type { MutantCandidate } from "./plan.ts";
import type { Mutant } from "./results.ts";

const normalizeLineEndings = (text: string): string => text.replaceAll("\r\n", "\n");

type Change = Pick<MutantCandidate, "source" | "start" | "end" | "line" | "replacement"> & {
  operator: string;
};

/** `before` and `after` of the result hold the full lines that the change touches. */
export function createMutant(
  { source: { file, text }, start, end, line, replacement, operator }: Change,
  status: Mutant["status"],
): Mutant {
  const lineEnd = text.indexOf("\n", end);
  const linePrefix = text.slice(start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1, start);
  const lineSuffix = text.slice(end, lineEnd < 0 ? undefined : lineEnd).replace(/\r$/, "");
  const original = normalizeLineEndings(text.slice(start, end));
  const replaced = normalizeLineEndings(replacement);
  return {
    file,
    line,
    column: linePrefix.length + 1,
    original,
    replacement: replaced,
    operator,
    status,
    before: linePrefix + original + lineSuffix,
    after: linePrefix + replaced + lineSuffix,
  };
}
