// The interface by which the mutation engine runs named tests many times on one build. The engine
// selects the mutant, and reads the results from a journal.
import fs from "node:fs";

/**
 * A journal is a text file with one record per line, and tabs between the fields. The instrumented
 * source appends the ids of the switches that it reaches to the same file.
 */
export type JournalRecord =
  /** A test file. Written while the worker opens. */
  | [type: "file", path: string]
  /** Code that runs after this record while the worker opens also runs in a reloading request. */
  | [type: "reloadable"]
  /** Optional. The switches that are reached until the next outcome belong to this test. */
  | [type: "start", testId: string]
  /** `name` is the one in the runner's report. */
  | [type: "passed" | "failed" | "timeout" | "skipped", testId: string, ms: number, name: string]
  /** A test in the runner's report that can be selected only as a part of `testId`. */
  | [type: "subtest", testId: string, name: string]
  /** A failure outside of any test. */
  | [type: "error"]
  /** A compiler's error, with each position as `FILE:LINE`. */
  | [type: "invalid", message: string];

export function appendRecords(journal: string, records: JournalRecord[]): void {
  const formatField = (field: string | number): string => String(field).replace(/[\t\r\n]/g, " ");
  fs.appendFileSync(
    journal,
    records.map((fields) => `${fields.map(formatField).join("\t")}\n`).join(""),
  );
}

export interface TestSelection {
  file: string;
  /** Defaults to all tests of `file`. */
  testIds?: string[];
}

export interface WorkerRequest {
  /** Several only if `reloads` is set. */
  selections: TestSelection[];
  failFast: boolean;
  reloads: boolean;
  /** The first test of this file runs before the others, and its outcome is not recorded. */
  warmUpFile: string | undefined;
  /** Aborted on a timeout. */
  signal: AbortSignal;
}

/** Each run starts with the project's modules in their initial state. */
export interface MutantWorker {
  /** Builds or starts whatever `file` needs. Resolves to false if that failed. */
  prepare?(file: string): Promise<boolean>;
  /** Resolves to false if the journal is incomplete. */
  run(request: WorkerRequest): Promise<boolean>;
  /** Ends the worker's processes. `prepare` starts new ones. */
  stop?(): Promise<void>;
}
