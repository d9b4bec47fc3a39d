// Writes the mutation-testing report JSON that Stryker's viewers and dashboard read.

import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import { readSourceText } from "../source.ts";
import type { Mutant } from "./results.ts";

export const STRYKER_STATUS: Record<Mutant["status"], string> = {
  killed: "Killed",
  survived: "Survived",
  timeout: "Timeout",
  "no-coverage": "NoCoverage",
  invalid: "CompileError",
};

function getLocation({ line, column, original }: Mutant): object {
  const lines = original.split("\n");
  const endColumn = (lines.length > 1 ? 1 : column) + (lines.at(-1)?.length ?? 0);
  return { start: { line, column }, end: { line: line + lines.length - 1, column: endColumn } };
}

export function formatStrykerReport(
  head: Tree,
  mutants: Mutant[],
  minScore: number | undefined,
): string {
  const files = [...Map.groupBy(mutants, ({ file }) => file)].map(([file, fileMutants]) => [
    file,
    {
      language: getLanguage(file)?.getName(file),
      source: readSourceText(head, file).text,
      mutants: fileMutants.map((mutant, index) => ({
        id: `${file}#${index + 1}`,
        mutatorName: mutant.operator,
        replacement: mutant.replacement,
        location: getLocation(mutant),
        status: STRYKER_STATUS[mutant.status],
      })),
    },
  ]);
  const low = Math.floor(minScore ?? 60);
  const thresholds = { high: Math.max(low, 80), low };
  return `${JSON.stringify({ schemaVersion: "2", thresholds, framework: { name: "rgr" }, files: Object.fromEntries(files) })}\n`;
}
