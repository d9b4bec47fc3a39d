// The result types of the IntentLock commands, and the lock's part of a verdict.

export interface LockStatement {
  id: string;
  text: string;
}

export interface LockRowUsage {
  id: string;
  path: string;
  ops: readonly string[];
  forbidden: string | undefined;
  /**
   * `used` counts the changes that the row grants. `broken` counts those that match its path but
   * are denied or use another operation.
   */
  used: number;
  broken: number;
}

export interface RequirementResult extends LockStatement {
  status: "MET" | "FAILED" | "NOT_PROVEN";
  proofs: string[];
}

export interface ProofResult {
  id: string;
  passed: boolean;
  judgedBy: "tests" | "exit code";
}

export interface IntentResult {
  sha256: string;
  lockedBase: string;
  changes: number;
  rows: LockRowUsage[];
  proofs: ProofResult[];
  requirements: RequirementResult[];
}

export interface LockView {
  sha256: string;
  lockedBase: string;
  signers: string[];
  request: string;
  requirements: LockStatement[];
  doesNotCount: LockStatement[];
  stopAndAsk: LockStatement[];
  mostHarmfulReading: string;
  proofs: { id: string; proves: string[]; command: string }[];
  rows: LockRowUsage[];
  /** Undefined if the lock does not apply to this checkout. */
  changes: number | undefined;
}

export type IntentCommandResult =
  | { command: "intent draft"; file: string }
  | { command: "intent compile"; file: string; sha256: string; lockedBase: string; ids: string[] }
  | { command: "intent keygen"; privateKey: string; publicKey: string; fingerprint: string }
  | { command: "intent sign"; file: string; sha256: string; fingerprint: string }
  | { command: "intent show"; lock: LockView }
  | { command: "lock-intent"; file: string; sha256: string };
