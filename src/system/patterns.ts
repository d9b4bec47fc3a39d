// Regular expression helpers.

/** Returns a pattern that matches wherever one of `patterns` does. Only `flags` apply to it. */
export const combinePatterns = (patterns: (RegExp | undefined)[], flags?: string): RegExp =>
  new RegExp([...new Set(patterns.flatMap((pattern) => pattern?.source ?? []))].join("|"), flags);
