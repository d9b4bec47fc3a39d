// Removes secrets from the titles and messages of a test report.

import type { TestFailure, TestReport } from "../runners/report.ts";
import type { Redactor } from "../system/redactor.ts";

/** The runner has already classified each failure, so the kinds do not depend on the secrets. */
export function redactReport(
  { tests, fileFailures }: TestReport,
  { redactText, redactName }: Redactor,
): TestReport {
  const redactFailure = ({ message, missing, ...failure }: TestFailure): TestFailure => ({
    ...failure,
    message: redactText(message),
    ...(missing && {
      missing: missing.symbols ? { ...missing, symbols: missing.symbols.map(redactName) } : missing,
    }),
  });
  return {
    tests: tests.map((test) => ({
      ...test,
      name: redactName(test.name),
      ...(test.failure && { failure: redactFailure(test.failure) }),
    })),
    fileFailures: fileFailures.map((item) => ({ ...item, failure: redactFailure(item.failure) })),
  };
}
