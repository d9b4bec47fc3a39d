// The user-facing description of each test weakness.
import type { TestWeakness } from "../syntax/types.ts";

export const WEAKNESS_LABELS: Record<TestWeakness, string> = {
  "no-assertion": "no assertion",
  tautology: "a tautology",
  "only-truthy": "only truthy or defined checks",
  "only-snapshot": "only a snapshot",
  "only-mock-echo": "only asserts a mock's own return value",
  only: ".only disables the other tests",
  skipped: "skipped or expected to fail",
};
