// The interface by which a language writes probes and mutant switches. Both call one function,
// `name(first, last)`. It appends a line with `first` to the log when it is first called with that
// id, and returns whether the id of the active mutant is in the range.

import type { MutationCollector } from "./mutation/collector.ts";
import type { Span, TokenList } from "./token-list.ts";

/**
 * A runtime may log when one test has called it this often with one id. At `endless` it then throws
 * for the active mutant, unless the selector starts with "+".
 */
export const HIT_LIMITS = { frequent: 1_000, endless: 2_000_000 };

export interface RuntimeOptions {
  /** An identifier that is unique to the instrumented file. */
  name: string;
  /** The path of the log file, as a string literal. */
  log: string;
  /** The path of the file with the active mutant's id, as a string literal. It may be empty. */
  selector: string;
  highestId: number;
  /** An expression for the running test file, which is logged after the id. */
  runningFile: string | undefined;
}

/** Code that keeps its meaning when it is one of the two branches of a conditional. */
export interface SwitchRegion extends Span {
  /** Returns the text before, between and after the branches. `call` is the runtime's. */
  formatSwitch(call: string): [prefix: string, separator: string, suffix: string];
  /** What precedes each branch, after a line break. */
  linePrefix?: string;
}

export interface Instrumenter {
  /** `linePrefix` is the text that precedes the probe on its line. */
  formatProbe(call: string, linePrefix: string): string;
  /** Returns what precedes the runtime's `name` in a call at the token `index`. */
  getQualifier?(tokens: TokenList, index: number, name: string): string;
  /**
   * Matches what must stay first in a file. A statement after it runs before any other code of the
   * file.
   */
  prologue?: RegExp;
  addRuntime(text: string, options: RuntimeOptions): string;
  /** Any two regions are nested or disjoint. */
  findSwitchRegions(collector: MutationCollector): SwitchRegion[];
  /** Indents the lines of `code` after the first, if indentation delimits blocks. */
  indentCode?(code: string, depth: number): string;
  /** Matches code whose presence changes the function around it, even if it does not run. */
  functionWideSyntax?: RegExp;
}
