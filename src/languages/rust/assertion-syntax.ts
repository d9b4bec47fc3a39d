// The vocabulary of Rust test frameworks.

import type { AssertionSyntax } from "../../syntax/test-profile/assertion-syntax.ts";

export const assertionSyntax: AssertionSyntax = {
  neutralWord: /^assert$/,
  equalityWord: /^assert_eq$/,
  failureWord: /^(?:panic|unreachable|bail)$/,
  skipWord: /^ignore$/,
  catchingBlock: /\bcatch_unwind\b/,
  tolerances: [{ callee: /^assert_\w+_eq$/, keyword: /^(?:epsilon|max_relative)$/ }],
};
