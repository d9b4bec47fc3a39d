// Lists the mutants of the lines in scope, and builds the tree for each.

import type { Tree } from "../../git/tree.ts";
import { canMutate, generateMutations } from "../../languages/mutations.ts";
import type { Mutation } from "../../syntax/mutation/collector.ts";
import type { LineScope } from "../scope.ts";
import { readSourceText, type SourceText } from "../source.ts";
import type { Mutant, MutationResult } from "./results.ts";

export interface MutantCandidate extends Mutation {
  source: SourceText;
}

export interface MutantResult {
  status: Mutant["status"];
  /** The test file that killed the mutant, independently of other test files. */
  killer?: string;
}

export interface MutationPlan extends Pick<MutationResult, "exclusions" | "unmutated"> {
  candidates: MutantCandidate[];
}

export function createLineFilter(lines: number[] | undefined): (line: number) => boolean {
  const selected = lines && new Set(lines);
  return (line) => selected?.has(line) ?? true;
}

export function planMutations(head: Tree, scope: LineScope): MutationPlan {
  const plan: MutationPlan = { candidates: [], exclusions: [], unmutated: [] };
  for (const [file, lines] of scope) {
    if (!canMutate(file, head.readText(file))) {
      plan.unmutated.push(file);
      continue;
    }
    const source = readSourceText(head, file);
    const { mutations, exclusions } = generateMutations(file, source.text);
    const isInScope = createLineFilter(lines);
    for (const mutation of mutations)
      if (isInScope(mutation.line)) plan.candidates.push({ ...mutation, source });
    for (const { line, excludedLine, reason } of exclusions)
      if (isInScope(line) || isInScope(excludedLine)) plan.exclusions.push({ file, line, reason });
  }
  return plan;
}

export const getMutatedText = ({
  source: { text },
  start,
  end,
  replacement,
}: MutantCandidate): string => text.slice(0, start) + replacement + text.slice(end);

export const createMutatedTree = (head: Tree, candidate: MutantCandidate): Tree =>
  head.withChanges([[candidate.source.file, candidate.source.withText(getMutatedText(candidate))]]);
