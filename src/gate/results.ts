// The results of the gate's commands. Every key is part of the `--json` output.

import type { IntentResult } from "../intent/results.ts";
import type { Rename } from "../refactor/renames/types.ts";
import type { TestId } from "../runners/report.ts";
import type { BaseSummary } from "../session/base.ts";
import type { GapsResult } from "../strength/gaps/results.ts";
import type { MutationResult } from "../strength/mutation/results.ts";
import type { EquivalenceKind } from "../syntax/equivalence/rules.ts";
import type { TestWeakness } from "../syntax/types.ts";
import type { Shard } from "../system/shard.ts";
import type { NextStep } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";

export interface CycleSummary {
  id: string;
  goal: string;
  state: "red" | "green" | "superseded";
  command: string[];
  tests: TestId[];
  /** Root test files that failed to load because the code under test is missing. */
  unloaded: string[];
  frozen: string[];
  revisions: { reason: string; replayed: boolean }[];
}

export type BaseTestChange = "expectation" | "edited" | "disabled" | "moved" | "removed";

/** The number of tests, unloaded test files, packages and script steps with each status. */
export interface StatusCounts {
  passed: number;
  failed: number;
  failedOnBase: number;
  skippedOnBoth: number;
  notRun: number;
}

export interface BranchProofs {
  /** Tests that fail on the base's source and pass at head. */
  proving: TestId[];
  /** New or edited tests that also pass without the change. */
  alreadyPassing: TestId[];
  baseTests: (TestId & { change: BaseTestChange })[];
  /** The number of base tests that pass on head's source. */
  kept: number;
  changedSupport: string[];
  commands: string[];
}

export interface InspectedFile {
  path: string;
  role: "root" | "support";
  tests: { name: string; line: number; weaknesses: TestWeakness[] }[];
}

export interface DoctorCheck {
  name: "git" | "base" | "store" | "runner" | "scratch copy";
  ok: boolean;
  detail: string;
}

/** A change that no proof covers, so a reviewer must read it. */
export interface ReviewItem {
  kind: "base-tests" | "later-red" | "support" | "revision" | "dropped" | "waiver";
  cycle?: string;
  reason?: string;
  diff: string;
  /** The number of files omitted from `diff`. */
  omitted: number;
}

/** Why a changed source file is believed to be right. */
export interface FileEvidence {
  path: string;
  kind: "proven" | "equivalent" | "pinned" | "none";
  /** The kinds of equivalent change in the file, which may be beside other changes. */
  equivalences: EquivalenceKind[];
}

export interface BranchResult {
  command: "verify" | "check";
  base: BaseSummary;
  cycles: CycleSummary[];
  waivers: { reason: string; test?: string }[];
  changedSource: string[];
  /** Absent if nothing was renamed or moved. */
  renames?: Rename[];
  /**
   * The files of `changedSource` that need no proof, because only comments and formatting changed.
   */
  commentsOnly?: string[];
  /** One entry for each file of `changedSource`. Only the first shard has it. */
  evidence?: FileEvidence[];
  /** The changed files that no proof covers, because they are not source, tests or docs. */
  unprovenFiles: string[];
  statuses?: StatusCounts;
  passed?: number;
  replayed?: string[];
  skipped?: string[];
  shard?: Shard;
  proofs?: BranchProofs;
  intent?: IntentResult;
  readings?: ReviewItem[];
  gaps?: GapsResult;
  mutation?: MutationResult;
  exclusions?: MutationResult["exclusions"];
}

export type GateResult =
  | BranchResult
  | { command: "init"; goal: string; ledger: string | undefined }
  | { command: "red" | "green"; cycle: CycleSummary }
  | {
      command: "refactor";
      passed: number;
      evidence?: FileEvidence[];
      /** HEAD, if the source was compared with it because that of the last Green is unknown. */
      comparedWith?: string;
    }
  | { command: "revise-test"; reason: string; cycles: CycleSummary[]; replayed: boolean }
  | { command: "waive"; reason: string; tests: string[]; files: string[]; isUnneeded?: boolean }
  | { command: "inspect-test"; files: InspectedFile[] }
  | {
      command: "status";
      goal: string;
      base: BaseSummary;
      cycles: CycleSummary[];
      changedFrozen: string[];
      next: NextStep;
    }
  | { command: "doctor"; checks: DoctorCheck[] }
  | { command: "restore"; restored: string[]; removed: string[]; keptIn: string | undefined }
  | { command: "prune"; removed: string[] };

export type GateVerdict = Verdict<GateResult>;
