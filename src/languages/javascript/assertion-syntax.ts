// The vocabulary of JavaScript test frameworks.

import type { AssertionSyntax } from "../../syntax/test-profile/assertion-syntax.ts";

export const assertionSyntax: AssertionSyntax = {
  neutralWord: /^(?:expect|assert|t|should|to|be|deep)$/,
  equalityWord:
    /^(?:toBe|to(?:Strict)?Equal|(?:deep|strict|deepStrict)Equal|equals?|eql|(?:strictS|s)ame)$/,
  // `toEqual` is strict for a primitive.
  looseEquality:
    /\btoEqual \( (?!(?:[\d.]+|"[^"]*"|'[^']*'|true|false|null) \))|\bassert \. (?:equal|deepEqual) | == /,
  failureWord: /^(?:throw|fail|reject)$/,
  skipWord: /^(?:skip|skipIf|runIf|todo|todoIf|failingIf)$/,
  mockWord: /^(?:spyOn|stub|mock|doMock)$/,
  catchingBlock: /^try\b/,
  tolerances: [
    { callee: /^(?:toBeCloseTo)$/, position: 1, isDigitCount: true, defaultValue: 2 },
    { callee: /^(?:closeTo|approximately)$/, position: -1 },
  ],
  genericErrorType: "Error",
};
