// The vocabulary of Java test frameworks.

import type { AssertionSyntax } from "../../syntax/test-profile/assertion-syntax.ts";

export const assertionSyntax: AssertionSyntax = {
  neutralWord: /^(?:Assert|Assertions|assertThat)$/,
  equalityWord: /^(?:assertEquals|isEqualTo|is|equalTo)$/,
  failureWord: /^(?:throw|fail)$/,
  skipWord: /^(?:assume\w+|assumingThat|(?:Disabled|Enabled)(?:If|On|For|In)\w*)$/,
  catchingBlock: /^try\b/,
  tolerances: [
    { callee: /^assert(?:Array)?Equals$/, position: 2 },
    { callee: /^(?:within|offset|withPercentage|withPrecision|isWithin)$/, position: 0 },
    { callee: /^closeTo$/, position: 1 },
  ],
  genericErrorType: "RuntimeException",
};
