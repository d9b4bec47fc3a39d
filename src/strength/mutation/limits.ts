// The time and memory that a run with a mutant may use.
import os from "node:os";

/** The timeout is `baseSeconds` plus `factor` times the duration without a mutant. */
export interface TimeoutRule {
  baseSeconds: number;
  factor: number;
}

export const FIRST_TIMEOUT: TimeoutRule = { baseSeconds: 1, factor: 3 };
/** The status is "timeout" only if a run exceeds this. */
export const RETRY_TIMEOUT: TimeoutRule = { baseSeconds: 3, factor: 5 };

export const getTimeoutSeconds = ({ baseSeconds, factor }: TimeoutRule, seconds: number): number =>
  baseSeconds + factor * seconds;

/** A mutant that allocates without end must not exhaust the machine before its timeout. */
export const MAX_MUTANT_MEMORY_BYTES = Math.max(
  2 * 2 ** 30,
  Math.min(os.totalmem(), process.constrainedMemory() || Infinity) / 4,
);
