// What a language's test frameworks mean by their calls, for comparing two versions of a test.

/** An argument that sets how far a value may be from the expected one. */
export interface ToleranceParameter {
  callee: RegExp;
  /** The index of a positional argument. Negative values count from the end. */
  position?: number;
  keyword?: RegExp;
  /** The argument is a number of decimal digits, so a smaller value is a wider tolerance. */
  isDigitCount?: boolean;
  /** The value that applies if the argument is omitted. */
  defaultValue?: number;
}

export interface AssertionSyntax {
  /** Matches a word of an assertion that does not affect what it checks. */
  neutralWord: RegExp;
  /** Matches a word that means `==`. */
  equalityWord: RegExp;
  /** Matches an equality that accepts more than the strict one, with tokens joined by spaces. */
  looseEquality?: RegExp;
  /** Matches a word that fails the test by itself, so that the enclosing condition is the check. */
  failureWord: RegExp;
  /** Matches a word that skips a test, or expects it to fail, possibly under a condition. */
  skipWord: RegExp;
  /** Matches a word that replaces a function with a test double. */
  mockWord?: RegExp;
  /** Matches the start of a block that catches a failed assertion, with tokens joined by spaces. */
  catchingBlock: RegExp;
  tolerances: ToleranceParameter[];
  /** An error type that any function may throw, and that no precise assertion expects. */
  genericErrorType?: string;
}
