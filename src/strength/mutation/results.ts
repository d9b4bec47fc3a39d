// The result type of `rgr mutate`.

export const MUTANT_STATUSES = ["killed", "timeout", "survived", "no-coverage", "invalid"] as const;

export interface Mutant {
  file: string;
  line: number;
  column: number;
  original: string;
  replacement: string;
  operator: string;
  status: (typeof MUTANT_STATUSES)[number];
  /** The full source lines before and after the mutation. */
  before: string;
  after: string;
}

export const isMutantDetected = ({ status }: Mutant): boolean =>
  status === "killed" || status === "timeout";

export const isMutantUndetected = ({ status }: Pick<Mutant, "status">): boolean =>
  status === "survived" || status === "no-coverage";

export interface MutationResult {
  /** A percentage. Undefined if there are no valid mutants. */
  score: number | undefined;
  mutants: Mutant[];
  /** The `rgr-equivalent` comments that the branch adds. */
  exclusions: { file: string; line: number; reason: string }[];
  /** Source files in scope whose language has no mutator. */
  unmutated: string[];
  /** The number of mutants whose status came from the cache. */
  reused: number;
  inOtherShards: number;
  /** The path of the report in the standard mutation-testing format. */
  report: string | undefined;
}
