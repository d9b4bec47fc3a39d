// A suspect is a test that passes on the base and does not pass on head's source. base-tests.ts
// applies the resolvers in order, until each suspect has a row.
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { TestId, TestResult } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { RunTests, TestRunSpec } from "../execution/run-tests.ts";
import type { CompleteRun } from "../execution/test-run.ts";
import { createRow, type StatusRow } from "./status-table.ts";

export interface BaseTestsOptions {
  /** `invocation` runs the tests on the base; `headInvocation` runs the same tests at head. */
  invocation: RunnerInvocation;
  headInvocation: RunnerInvocation;
  /** True if head changed the helpers or config of these tests. */
  hasChangedSupport: boolean;
  /** Returns true if the test's new expectation went through Red and Green. */
  wasProven(test: TestId): boolean;
  /** The names used by the tests that fail without the change. */
  provenNames: Set<string>;
}

export interface SuspectContext extends BaseTestsOptions {
  session: Session;
  runTests: RunTests;
  /** `run` is the result of `spec`: the base's tests on head's source. */
  spec: TestRunSpec;
  run: CompleteRun;
  /** The suspects that have no row yet. */
  suspects: TestResult[];
  /** The subset of `suspects` that has no result in `run`. */
  absent: TestResult[];
}

/** Returns a row for each suspect whose status it can decide. */
export type SuspectResolver = (context: SuspectContext) => StatusRow[] | Promise<StatusRow[]>;

/** Returns the row of a test whose name no longer exists, but whose base version still passes. */
export const createRemovedRow = (test: TestResult): StatusRow =>
  createRow(test, { status: "passed", change: "removed" });
