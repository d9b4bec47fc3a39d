// The vocabulary of Python test frameworks.

import type { AssertionSyntax } from "../../syntax/test-profile/assertion-syntax.ts";

export const assertionSyntax: AssertionSyntax = {
  neutralWord: /^(?:assert|self|assertTrue)$/,
  equalityWord: /^(?:assert(?:Dict|List|Set|Tuple)?Equals?)$/,
  failureWord: /^(?:raise|fail)$/,
  skipWord: /^(?:skip|skipif|skipIf|skipUnless|skipTest|SkipTest|importorskip|xfail)$/,
  mockWord: /^(?:patch|setattr)$/,
  catchingBlock: /^try\b|^with .*\bsuppress\b/,
  tolerances: [
    { callee: /^approx$/, keyword: /^abs$/, defaultValue: 1e-6 },
    { callee: /^approx$/, position: 1, keyword: /^rel$/, defaultValue: 1e-6 },
    { callee: /close$/, keyword: /^(?:abs_tol|atol)$/, defaultValue: 1e-8 },
    { callee: /close$/, keyword: /^(?:rel_tol|rtol)$/, defaultValue: 1e-5 },
    { callee: /^assertAlmostEqual$/, keyword: /^delta$/, defaultValue: 1e-7 },
    {
      callee: /^assert(?:AlmostEqual|\w*_almost_equal)$/,
      position: 2,
      keyword: /^(?:places|decimal)$/,
      isDigitCount: true,
      defaultValue: 7,
    },
  ],
  genericErrorType: "Exception",
};
