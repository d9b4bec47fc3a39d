// Input limits, each well above realistic values. docs/reference.md lists them.

/** Just below the maximum delay of `setTimeout`. */
export const MAX_TIMEOUT_SECONDS = 2_000_000;

/** Maximum depth of brackets in inspected or mutated code, and of elements in a report. */
export const MAX_NESTING = 500;
/** Maximum number of logical operators in one mutated chain. */
export const MAX_CONDITIONS = 2000;
/** Maximum number of added and removed lines, and of their mutants, in one refactor proof. */
export const MAX_PINNED_LINES = 5000;
export const MAX_PINNED_MUTANTS = 2000;
/** Bounds of the experiment that compares the edited base tests of one suite with head's suite. */
export const MAX_WEAKENING_MUTANTS = 20;
export const MAX_WEAKENING_SECONDS = 60;
export const MAX_GLOB_LENGTH = 1024;
/** Maximum number of patterns that the braces of one glob expand to. */
export const MAX_GLOB_CHOICES = 1024;
export const MAX_BOUNDARY_LINE = 10_000;
/** Maximum length of a file path in a coverage report. */
export const MAX_PATH_LENGTH = 4096;
