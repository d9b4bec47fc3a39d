// What a language's source looks like when it targets its tests. A match is only a suspect.

export interface CodeRewrite {
  /** A global pattern. A match starts at a token other than a string. */
  pattern: RegExp;
  /** The code as it evaluates in production. May refer to the groups of `pattern`. */
  replacement: string;
}

export interface SuspectPatterns {
  /** The names of equality methods, each with the literal that means "not equal". */
  equalityMethods: Record<string, string>;
  /** Matches code that reads the environment, argv, the loaded modules or the call stack. */
  runtimeProbe: RegExp;
  /** Matches, globally, the names by which such code can recognize a runner, other than "test". */
  runnerName: RegExp;
  /**
   * Conditions that detect a runner with no string literal. `counterpart` selects the alternative
   * code; its nearest match is rewritten too.
   */
  runnerConditions: (CodeRewrite & { counterpart?: CodeRewrite })[];
  /** Makes the condition that it follows false. */
  falseConjunct: string;
  /** Matches code that reads a file. */
  fileRead: RegExp;
  /** Matches, globally, a handler that discards every error. */
  swallowingHandler: RegExp;
}
