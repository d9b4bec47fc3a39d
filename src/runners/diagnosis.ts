// The classification of an error that is caused by code that does not exist.
import type { TestFailure } from "./report.ts";

export type Diagnosis = Pick<TestFailure, "kind" | "missing">;

/** `importer` imports `specifier`, which does not exist or lacks `symbols`. */
export const createNotFoundDiagnosis = (
  importer: string | undefined,
  specifier: string | undefined,
  symbols?: string[],
): Diagnosis => ({
  kind: "not-found",
  missing: { specifier, importer, symbols },
});

/** The project's source does not declare `symbols` yet. */
export const createMissingCodeDiagnosis = (symbols: string[]): Diagnosis => ({
  kind: "missing-code",
  missing: { symbols },
});
