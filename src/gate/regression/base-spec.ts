// The one definition of a run on the base: its tests on its source.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import type { TestRunSpec } from "../execution/run-tests.ts";

export const createBaseSpec = (
  { base }: Session,
  invocation: RunnerInvocation,
  files?: string[],
): TestRunSpec => ({ tests: base, source: base, invocation, files, label: "base" });
