// The vocabulary of Go test frameworks.

import type { AssertionSyntax } from "../../syntax/test-profile/assertion-syntax.ts";

export const assertionSyntax: AssertionSyntax = {
  neutralWord: /^(?:assert|require|t|reflect)$/,
  equalityWord: /^(?:Equal|EqualValues|Exactly|DeepEqual)$/,
  looseEquality: /\bEqualValues\b/,
  failureWord: /^(?:Errorf?|Fatalf?|Fatalln|Fail|FailNow|panic)$/,
  skipWord: /^Skip(?:f|Now)?$/,
  catchingBlock: /^$/,
  tolerances: [{ callee: /^In(?:Delta|Epsilon)/, position: 3 }],
};
