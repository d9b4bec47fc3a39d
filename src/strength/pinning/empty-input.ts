// Finds added calls that fail only for an empty collection, such as `reduce` with no initial value.

import type { MutantCandidate } from "../mutation/plan.ts";
import type { FileSide, MutableFile } from "./mutable-file.ts";

/** Returns the arguments with which the call at `name` would also accept an empty collection. */
function findTotalArguments(file: MutableFile, name: number): string | undefined {
  const { tokens, rules, collector } = file;
  if (!tokens.isWord(name) || tokens.getText(name + 1) !== "(") return undefined;
  const sources = tokens.getItems(name + 1).map((item) => collector.getSource(item));
  return rules.formatTotalArguments?.(tokens.getText(name), sources);
}

const countPartialCalls = (file: MutableFile): number =>
  file.tokens.all.filter((_, index) => findTotalArguments(file, index) !== undefined).length;

/** Only a test that passes an empty collection, and expects the failure, kills such a mutant. */
export function createEmptyInputMutants(
  { file, files, otherFiles }: FileSide,
  line: number,
): MutantCandidate[] {
  const countAll = (list: MutableFile[]): number =>
    list.reduce((sum, changed) => sum + countPartialCalls(changed), 0);
  return file.getIndexes(line).flatMap((name) => {
    const totalArguments = findTotalArguments(file, name);
    return totalArguments !== undefined && countAll(files) > countAll(otherFiles)
      ? file.createMutant(file.tokens.getInnerSpan(name + 1), totalArguments, "literal")
      : [];
  });
}
