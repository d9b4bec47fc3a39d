// The values of `--focus`. A separate module, so that the command table does not load the loop.

export const FOCUS_KINDS = ["coverage", "mutation", "lint", "refactor"] as const;
export type FocusKind = (typeof FOCUS_KINDS)[number];
