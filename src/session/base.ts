// Chooses the base commit that the branch is compared with.

import { createGitError } from "../git/errors.ts";
import { findMergeBase, type GitStatus, type Repository } from "../git/repository.ts";
import type { TrustedBranch } from "../git/trusted-branch.ts";
import type { GoalStore } from "../store/goals.ts";
import { parseReceiptPath } from "../store/layout.ts";
import type { RgrError } from "../verdict/error.ts";
import { createSessionError } from "./errors.ts";

/**
 * "cycle" is for the commands that record and inspect cycles. "verify" and "check" judge a whole
 * diff, so they never treat an unknown base as an empty diff.
 */
export type BaseSelectionMode = "cycle" | "verify" | "check";

export interface BaseChoice extends BaseSummary {
  /**
   * The merge base of HEAD and the trusted branch. New tree records are relative to this commit.
   */
  forkPoint: string;
}

interface BaseSelectionInput {
  repository: Repository;
  status: GitStatus;
  goals: GoalStore;
  purpose: BaseSelectionMode;
  trusted: TrustedBranch | undefined;
  lockedBase: string | undefined;
  getActiveGoal(): string;
}

export function createMissingCommitError(
  { shallow }: Repository,
  commit: string,
  receipt: string,
): RgrError {
  return shallow
    ? createGitError("shallow-clone")
    : createSessionError("missing-commit", { commit, receipt });
}

/**
 * Returns the base recorded by the first receipt of `goal`, or of the newest goal if `goal` is
 * undefined.
 */
function findRecordedBase(
  { repository, goals }: BaseSelectionInput,
  goal?: string,
): BaseChoice | undefined {
  const paths = goals
    .listReceiptPaths()
    .filter((path) => goal === undefined || parseReceiptPath(path)?.goal === goal);
  const { cycles, waivers } = goals.readReceipts(paths);
  const records = [
    ...cycles.map((cycle) => ({ ...cycle, at: cycle.red.at, base: cycle.red.tree.base })),
    ...waivers,
  ];
  records.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const firstRecord = records.find((record) => record.goal === records.at(-1)?.goal);
  if (!firstRecord) return undefined;
  const commit = findMergeBase(repository.git, repository.head, firstRecord.base);
  if (!commit) throw createMissingCommitError(repository, firstRecord.base, firstRecord.path);
  return { commit, name: firstRecord.goal, from: "goal", forkPoint: repository.head };
}

export function chooseBase(input: BaseSelectionInput): BaseChoice {
  const { repository, status, purpose, trusted } = input;
  const { head, shallow } = repository;
  const forkPoint = trusted?.mergeBase ?? head;
  const branchBase: BaseChoice = {
    commit: forkPoint,
    name: trusted?.name ?? "HEAD",
    from: "branch",
    forkPoint,
  };
  if (forkPoint !== head) return branchBase;

  if (input.lockedBase)
    return { commit: input.lockedBase, name: "lockedBase", from: "lock", forkPoint };
  const headBase: BaseChoice =
    trusted && !trusted.isCurrent ? branchBase : { ...branchBase, from: "head" };
  // When commits go directly to the trusted branch, HEAD does not separate finished work from work
  // in progress. The goal's recorded base does.
  const commitsToTrustedBranch = !trusted || trusted.movesWithHead;
  if (purpose === "cycle")
    return (
      (commitsToTrustedBranch ? findRecordedBase(input, input.getActiveGoal()) : undefined) ??
      headBase
    );
  if (!trusted)
    throw shallow ? createGitError("shallow-clone") : createGitError("unknown-base", {});

  const dirtyPaths = [...status.changed.keys(), ...status.untracked];
  const isInProgress =
    purpose === "check" || !trusted.isCurrent
      ? dirtyPaths.length > 0
      : !commitsToTrustedBranch && dirtyPaths.some(parseReceiptPath);
  const choice = isInProgress
    ? headBase
    : (findRecordedBase(input) ?? (dirtyPaths.length > 0 ? headBase : undefined));
  if (!choice)
    throw shallow ? createGitError("shallow-clone") : createSessionError("base-is-head", {});
  return choice;
}

export interface BaseSummary {
  commit: string;
  /** The trusted branch, or the goal whose recorded base is used instead. */
  name: string;
  from: "branch" | "goal" | "lock" | "head";
}

/** Returns the name of the base in messages: its branch, or else its abbreviated commit. */
export const formatBaseRef = ({ baseChoice }: { baseChoice: BaseSummary }): string =>
  baseChoice.from === "branch" ? baseChoice.name : baseChoice.commit.slice(0, 8);
