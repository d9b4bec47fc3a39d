// The syntax walkers are recursive, so a file that is nested too deeply is rejected with an error
// that names its path.

import { MAX_NESTING } from "../system/limits.ts";
import { defineErrors } from "../verdict/error.ts";
import type { TokenList } from "./token-list.ts";

export class OperatorChainTooLongError extends Error {}

const createSyntaxError = defineErrors({
  "unreadable-code": ({ path, problem }: { path: string; problem: string }) => ({
    message: `this file ${problem}`,
    path,
    steps: [{ when: "Split it into smaller files" }],
  }),
});

export function assertNestingLimit(path: string, tokens: TokenList): void {
  let depth = 0;
  for (const { nesting, line } of tokens.all) {
    depth += nesting;
    if (depth > MAX_NESTING)
      throw createSyntaxError("unreadable-code", {
        path,
        problem: `is nested more than ${MAX_NESTING} levels deep on line ${line}`,
      });
  }
}

/**
 * Runs `walk` and converts a stack overflow into an error for `path`. Covers input that bracket
 * depth does not predict: thousands of consecutive `else if`, or a string with millions of escapes.
 */
export function guardStackOverflow<T>(path: string, walk: () => T): T {
  try {
    return walk();
  } catch (error) {
    const isOverflow =
      error instanceof OperatorChainTooLongError ||
      (error instanceof RangeError && /call stack/.test(error.message));
    throw isOverflow
      ? createSyntaxError("unreadable-code", {
          path,
          problem:
            "has an expression chain, nesting depth or string literal that exceeds the parser's limits",
        })
      : error;
  }
}
