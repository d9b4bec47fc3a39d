// The results that a runner reports. Paths are relative to the project root.
import type { ExitStatus } from "../system/process.ts";

export interface TestId {
  file: string;
  name: string;
}

export type FailureKind =
  | "assertion"
  | "thrown"
  /**
   * A module or symbol was not found. Whether it belongs to this project is decided later, from
   * `missing`.
   */
  | "not-found"
  | "missing-code"
  | "missing-package"
  /** The test uses a name that it never imported or declared. */
  | "undeclared-name"
  | "missing-snapshot"
  | "syntax"
  | "timeout"
  | "exit"
  | "unexpected-pass"
  /**
   * The failure was caused by another: that of a subtest, its parent, or another file of its
   * package.
   */
  | "indirect";

export interface StackFrame {
  path: string;
  line: number;
}

export interface TestFailure {
  kind: FailureKind;
  message: string;
  /** The stack frames inside the project, innermost first. */
  frames: StackFrame[];
  inHook?: boolean;
  /**
   * The import that failed, as `specifier` in `importer` or as the resolved `module`, and the
   * missing `symbols`.
   */
  missing?: { specifier?: string; importer?: string; module?: string; symbols?: string[] };
}

export type TestOutcome = "passed" | "failed" | "skipped" | "flaky" | "expected-failure";

export interface TestResult extends TestId {
  /** A line of `file` within the test's declaration. */
  line?: number;
  outcome: TestOutcome;
  failure?: TestFailure;
  /** True for a doctest, which is on the source side. */
  isDoctest?: boolean;
}

/**
 * A failure of a file rather than of a named test: it failed to load, or a hook failure or process
 * exit interrupted it.
 */
export interface FileFailure {
  file: string;
  failure: TestFailure;
}

export interface TestReport {
  tests: TestResult[];
  fileFailures: FileFailure[];
}

export interface RunnerResult {
  exitStatus: ExitStatus;
  /** Undefined if the run produced no complete report. */
  report: TestReport | undefined;
}
