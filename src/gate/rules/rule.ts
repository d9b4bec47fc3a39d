// The interface of a rule: a check of a branch beside the proofs.
import type { Session } from "../../session/session.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import type { RunTests } from "../execution/run-tests.ts";
import type { BranchRuns } from "../proofs/branch.ts";

export type RuleCommand = "red" | "green" | "refactor" | "verify" | "verify --ci" | "check";

/** `rows` is empty in `green`, which runs no suite. */
export interface ExperimentContext extends BranchRuns {
  command: RuleCommand;
  /** Shares its scratch copy and its cached runs with the proofs. */
  runTests: RunTests;
}

type RuleResult = Partial<Verdict> | Promise<Partial<Verdict>>;

/**
 * In both methods, `session.base` is the renamed base, so a moved file is not a change. A finding
 * refuses the command, unless it is `waivable` and waived. A note does not.
 */
export interface Rule {
  /** The commands that run the rule. "verify" includes "verify --ci". */
  commands: RuleCommand[];
  /** Reads the trees. Its findings can refuse the command before any test runs. */
  check?(session: Session, command: RuleCommand): RuleResult;
  /**
   * Runs after the tests of `green`, `verify` and `check`, and may run more. It may be called
   * twice (see `withScratchCopy`), so it must only return its result.
   */
  experiment?(session: Session, context: ExperimentContext): RuleResult;
}
