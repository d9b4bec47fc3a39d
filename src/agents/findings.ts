// The findings that agents/ can report, by their stable codes.

import type { TestLocation } from "../verdict/finding.ts";
import { defineFindings, toFindingLocation } from "../verdict/finding.ts";

const VIOLATION_MESSAGES = {
  "touched-source": "this turn may change only tests, and it changed source",
  "touched-tests": "this turn may change only source, and it changed the test side",
  "not-a-test": "this turn may change only tests, and it changed another file",
  "not-a-stub":
    'this turn may write only stubs that fail with "not implemented", but this function contains logic',
  "too-many-files": "this turn may change exactly one test file",
  "no-assertion": "this turn added no test that asserts on a result",
  "spoiled-test":
    "this turn removed, skipped or edited an existing test, and no test failure justifies the change",
  "off-limits": "this turn changed a file that is off limits",
  "leaked-key": "this turn wrote an API key or another secret into a file",
  "out-of-git":
    "this turn depends on a git-ignored file or a nested repository, which a clone would not contain",
  suppression: "this turn added a comment that suppresses a lint, type or mutation check",
  "ignore-rules": "this turn edited .gitignore to ignore code or to unignore the user's files",
};

export type Violation = keyof typeof VIOLATION_MESSAGES;

export const createAgentFinding = defineFindings({
  "turn-failed": (message: string = "this turn changed no file") => ({ message }),
  strayed: (violation: Violation, location: TestLocation) => ({
    message: VIOLATION_MESSAGES[violation],
    ...toFindingLocation(location),
    stray: violation,
  }),
});
