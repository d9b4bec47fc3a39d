// The displayed state of `rgr pair`. The state machine writes it, and the UIs only read it.
import type { OutputLine } from "../verdict/lines.ts";

export const PAIR_PHASES = ["scaffold", "red", "green", "attack", "refactor"] as const;
export type PairPhase = (typeof PAIR_PHASES)[number];

export type UserAction =
  | "confirm"
  | "reject"
  | "skip"
  | "request-refactoring"
  | "save"
  | "timeout"
  | "hint"
  | "solution"
  | "quit";
export type UserInput = UserAction | { feature: string };

const REVIEW_ACTIONS = ["confirm", "reject", "skip"] as const;

/** The valid actions for each prompt. Quitting and starting a new feature are always valid. */
export const PROMPT_ACTIONS = {
  intro: ["confirm", "skip"],
  scaffold: REVIEW_ACTIONS,
  contract: REVIEW_ACTIONS,
  code: ["save", "confirm", "skip", "timeout"],
  "edge-case-code": ["save", "confirm", "reject", "skip", "timeout"],
  "frozen-changed": ["save", "reject", "skip", "timeout"],
  withdraw: ["confirm", "reject"],
  green: ["confirm", "skip"],
  "failing-edge-case": REVIEW_ACTIONS,
  "passing-edge-case": REVIEW_ACTIONS,
  "suite-passing": ["save", "request-refactoring", "confirm", "skip"],
  "suite-failing": ["save", "skip"],
  refactoring: REVIEW_ACTIONS,
  "draft-refused": ["reject", "skip"],
  finished: ["confirm"],
} as const satisfies Record<string, readonly UserAction[]>;

export type PromptKind = keyof typeof PROMPT_ACTIONS;

export interface Page {
  title: string;
  tone: "red" | "green" | "yellow" | "bold";
  lines: OutputLine[];
  /**
   * Context lines before the line at `to`. They are dropped, starting at `from`, until that line is
   * visible.
   */
  collapsibleRange?: { from: number; to: number };
  /** True while more content is loading. */
  isPending?: boolean;
}

export interface PairState {
  feature: string;
  phase: PairPhase | "done";
  skipped: PairPhase[];
  round: number;
  rounds: number;
  /** Describes the running operation. Undefined while a prompt is waiting. */
  busyLabel?: string;
  prompt?: PromptKind;
  /** The current page. */
  page: Page;
  /** The tests or the suggestions, displayed on request. */
  detailPage?: Page;
  /** Hints, or the reference solution. */
  help?: Page;
  /** Undefined before the first Red. */
  availableHelp?: "hints" | "all";
  log: OutputLine[];
}

export interface FeatureRecord {
  feature: string;
  state: "done" | "dropped" | "open";
  cycles: string[];
  /** The number of edge-case tests that were kept. */
  edgeCases: number;
  refactorings: number;
}

export interface PairResult {
  command: "pair";
  features: FeatureRecord[];
}

export interface TutorialResult {
  command: "tutorial";
  features: FeatureRecord[];
  /** Undefined if the directory was temporary and has been removed. */
  folder: string | undefined;
  replayed: string[] | undefined;
}
