// The mutation half of the refactor proof: the tests must kill the mutants of the added lines at
// head, and those of the removed lines on the base.

import type { Tree } from "../../git/tree.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import { MAX_PINNED_LINES, MAX_PINNED_MUTANTS } from "../../system/limits.ts";
import { deduplicateFindings, type Finding } from "../../verdict/finding.ts";
import type { MutantResults } from "../mutation/context.ts";
import { createMutant } from "../mutation/mutant.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import type { Mutant } from "../mutation/results.ts";
import { runMutants } from "../mutation/run-mutants.ts";
import { MutableFile } from "./mutable-file.ts";
import { type LineRequirement, planSide } from "./plan.ts";

export interface ChangedFile {
  path: string;
  addedLines: number[];
  removedLines: number[];
  /** Set if the change is not in the file's lines, so that no mutant represents it. */
  unpinnableReason: "mode" | "shadow" | "load-effect" | undefined;
}

/** Why a file is not pinned. `line` is a line of the base's file if `isBase` is set. */
export interface UnpinnedLine {
  path: string;
  line?: number;
  isBase?: boolean;
  reason:
    | "survived"
    | "no-coverage"
    | "no-mutant"
    | "no-mutator"
    | "mode"
    | "shadow"
    | "load-effect"
    | "too-large"
    | "no-baseline";
  mutant?: Mutant;
  log?: string;
}

interface SidePlan {
  tree: Tree;
  isBase: boolean;
  requirements: LineRequirement[];
}

export interface PinningPlan {
  sides: SidePlan[];
  /** The files that are known not to be pinned before any test runs. */
  unpinned: UnpinnedLine[];
}

/** The operators whose mutants survive most often come first. */
const OPERATOR_ORDER = ["boundary", "literal", "removal", "condition", "logic"].reverse();

type RequirementState = {
  pending: MutantCandidate[];
  failure?: Pick<UnpinnedLine, "reason" | "mutant">;
};

function getRequirementState(
  { tiers, firstRelatedTier = tiers.length, isOptional }: LineRequirement,
  results: MutantResults,
): RequirementState {
  const isKilled = (candidate: MutantCandidate): boolean =>
    !/^(?:survived|no-coverage|invalid)$/.test(results.get(candidate)?.status ?? "invalid");
  for (const [index, tier] of tiers.entries()) {
    const pending = tier.filter((candidate) => !results.has(candidate));
    if (index >= firstRelatedTier) {
      if (tier.some(isKilled)) return { pending: [] };
      if (pending.length > 0) return { pending };
    }
    for (const candidate of tier) {
      const status = results.get(candidate)?.status;
      if (status === "survived" || status === "no-coverage")
        return {
          pending: [],
          failure: { reason: status, mutant: createMutant(candidate, status) },
        };
    }
    if (pending.length > 0 || tier.some(isKilled)) return { pending };
  }
  return { pending: [], failure: isOptional ? undefined : { reason: "no-mutant" } };
}

/**
 * Returns the first unpinned line of each file, and the mutants that the other files still need.
 */
function evaluateSide(
  { requirements, isBase }: SidePlan,
  results: MutantResults,
): { unpinned: UnpinnedLine[]; pending: MutantCandidate[] } {
  const unpinned = new Map<string, UnpinnedLine>();
  const pending = requirements.flatMap((requirement) => {
    const { path, line } = requirement;
    const { pending, failure } = getRequirementState(requirement, results);
    if (failure) unpinned.getOrInsert(path, { path, line, isBase, ...failure });
    return pending;
  });
  return {
    unpinned: [...unpinned.values()],
    pending: [...new Set(pending)]
      .filter(({ source }) => !unpinned.has(source.file))
      .sort((a, b) => OPERATOR_ORDER.indexOf(b.operator) - OPERATOR_ORDER.indexOf(a.operator)),
  };
}

/** `base` has the base's source and head's tests. */
export function planPinning(base: Tree, head: Tree, changes: ChangedFile[]): PinningPlan {
  const refuse = (files: ChangedFile[], reason: UnpinnedLine["reason"]): PinningPlan => ({
    sides: [],
    unpinned: files.map(({ path, addedLines }) => ({ path, line: addedLines[0], reason })),
  });
  const unpinnable = changes.flatMap(({ path, unpinnableReason: reason }) =>
    reason ? { path, reason } : [],
  );
  if (unpinnable.length > 0) return { sides: [], unpinned: unpinnable };
  const lineCount = changes.reduce(
    (sum, { addedLines, removedLines }) => sum + addedLines.length + removedLines.length,
    0,
  );
  if (lineCount > MAX_PINNED_LINES) return refuse(changes, "too-large");
  const openFiles = (tree: Tree, key: "addedLines" | "removedLines"): MutableFile[] =>
    changes.flatMap((change) => MutableFile.open(tree, change.path, change[key]) ?? []);
  const [baseFiles, headFiles] = [openFiles(base, "removedLines"), openFiles(head, "addedLines")];
  const unsupported = changes.filter(({ path }) =>
    [baseFiles, headFiles].some((files) => !files.some(({ source }) => source.file === path)),
  );
  if (unsupported.length > 0) return refuse(unsupported, "no-mutator");
  const createSide = (tree: Tree, files: MutableFile[], otherFiles: MutableFile[]): SidePlan => {
    const isBase = tree === base;
    const requirements = files.flatMap((file, index) =>
      planSide({ file, other: otherFiles[index] as MutableFile, files, otherFiles, isBase }),
    );
    return { tree, isBase, requirements };
  };
  const sides = [createSide(head, headFiles, baseFiles), createSide(base, baseFiles, headFiles)];
  const states = sides.map((side) => evaluateSide(side, new Map()));
  if (states.flatMap(({ pending }) => pending).length > MAX_PINNED_MUTANTS)
    return refuse(changes, "too-large");
  const unpinned = states.flatMap((state) => state.unpinned);
  return {
    sides,
    unpinned: unpinned.filter(
      ({ path }, index) => unpinned.findIndex((first) => first.path === path) === index,
    ),
  };
}

/** Runs the mutants of `plan`, with no cache. Returns the first unpinned line of each file. */
export async function runPinning(
  session: Session,
  { sides }: PinningPlan,
  invocations: RunnerInvocation[],
  ignoredTests: TestId[],
): Promise<{ unpinned: UnpinnedLine[]; notes: Finding[] }> {
  const hasUntrustedTests =
    session.classifier.findTestChanges(session.checkout.base, session.head).length > 0;
  const notes: Finding[] = [];
  const unpinned: UnpinnedLine[] = [];
  for (const { tree, isBase, requirements: allRequirements } of sides) {
    const requirements = allRequirements.filter(
      ({ path }) => !unpinned.some((line) => line.path === path),
    );
    const side = { tree, isBase, requirements };
    const selectPending = (results: MutantResults): MutantCandidate[] =>
      evaluateSide(side, results).pending;
    if (selectPending(new Map()).length === 0) continue;
    const candidates = [...new Set(requirements.flatMap(({ tiers }) => tiers.flat()))];
    const run = await runMutants(session, invocations, candidates, {
      tree,
      ignoredTests,
      hasUntrustedTests,
      selectPending,
    });
    notes.push(...(run.notes ?? []).filter(({ code }) => code === "reads-source"));
    if (run.result) unpinned.push(...evaluateSide(side, run.result.results).unpinned);
    else
      for (const path of new Set(requirements.map((requirement) => requirement.path)))
        unpinned.push({ path, isBase, reason: "no-baseline", log: run.findings[0]?.log });
  }
  return { unpinned, notes: deduplicateFindings(notes) };
}
