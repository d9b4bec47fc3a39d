// Groups the events of one `go test -json` run by package and test, and appends their output to the
// log.
import fs from "node:fs";
import { createLooseObjectSchema, stringSchema } from "../../system/schema.ts";
import { ignoreMalformed, nullishStringSchema, readRecords } from "../records.ts";
import { SYNCTEST_SKIP_MESSAGE } from "./synctest.ts";

const eventSchema = createLooseObjectSchema({
  Action: stringSchema,
  Package: nullishStringSchema,
  ImportPath: nullishStringSchema,
  Test: nullishStringSchema,
  Output: nullishStringSchema,
  FailedBuild: nullishStringSchema,
});
/** Identifies JSON events. Before 1.24, Go also prints plain text lines. */
const EVENT_PATTERN = /^\{|"Action":/;

export interface TestTrace {
  state: "running" | "paused" | "passed" | "failed" | "skipped";
  parallel?: boolean;
  /** True if the test ran a Ginkgo suite. */
  runsSpecs?: boolean;
  skipsWithinSynctest?: boolean;
  output: string;
}

export interface PackageTrace {
  /** Keyed by Go's test name, such as `TestA/b`. */
  tests: Map<string, TestTrace>;
  /** Output printed outside any test. */
  output: string;
  /** The output from the first line of a panic onwards. */
  crash?: { test: string | undefined; text: string };
  /** True if the test binary printed its final PASS or FAIL line, and so was not interrupted. */
  finished: boolean;
  /** The package result reported by the go command: "pass", "fail" or "skip". */
  finalAction?: string;
  buildErrors?: string;
}

const MAX_OUTPUT_LENGTH = 1 << 14;
const FRAMING = /^(?:=== [A-Z]+ |\s*--- (?:PASS|FAIL|SKIP): )/;
const CRASH = /^(?:panic|fatal error): /;

const appendCapped = (text: string, addition: string): string =>
  text.length < MAX_OUTPUT_LENGTH ? text + addition : text;

function recordOutput(trace: PackageTrace, name: string | undefined, text: string): void {
  const test = trace.tests.get(name ?? "");
  // The last match wins, because a test can also print a line that starts with "panic: ".
  if (CRASH.test(text)) trace.crash = { test: name, text: "" };
  if (trace.crash) trace.crash.text = appendCapped(trace.crash.text, text);
  if (!test) {
    trace.finished ||= /^(?:PASS|FAIL)\r?\n$/.test(text);
    trace.output = appendCapped(trace.output, text);
  } else if (!FRAMING.test(text)) {
    test.output = appendCapped(test.output, text);
    test.runsSpecs ||= text.includes("Running Suite: ");
    test.skipsWithinSynctest ||= text.includes(SYNCTEST_SKIP_MESSAGE);
  }
}

/**
 * `lastOutput` is the previous output line. If a process exits with code 0 during a test, Go emits
 * a "pass" event that the test never reported.
 */
function recordAction(
  { tests }: PackageTrace,
  name: string,
  action: string,
  lastOutput: string,
): void {
  const test = tests.getOrInsert(name, { state: "running", output: "" });
  // A package and its external test package may both have a test with this name. A failure of
  // either is final.
  if (test.state === "failed") return;
  if (action === "run" || action === "cont") test.state = "running";
  else if (action === "pause") Object.assign(test, { state: "paused", parallel: true });
  else if (action === "fail" && !lastOutput.startsWith("FAIL\t")) test.state = "failed";
  else if (action === "skip") test.state = "skipped";
  else if (action === "pass" && !lastOutput.startsWith("ok  \t"))
    Object.assign(test, { state: test.skipsWithinSynctest ? "skipped" : "passed", output: "" });
}

function parseTraces(file: string, print: (text: string) => void): Map<string, PackageTrace> {
  const traces = new Map<string, PackageTrace>();
  const buildOutputs = new Map<string, string>();
  let lastOutput = "";
  for (const { Action, Package, ImportPath = "", Test, Output = "", FailedBuild } of readRecords(
    file,
    eventSchema,
    EVENT_PATTERN,
  )) {
    print(Output);
    if (Package === undefined) {
      buildOutputs.set(ImportPath, (buildOutputs.get(ImportPath) ?? "") + Output);
      continue;
    }
    const trace = traces.getOrInsertComputed(Package, () => ({
      tests: new Map(),
      output: "",
      finished: false,
    }));
    if (Action === "output") recordOutput(trace, Test, Output);
    else if (Test !== undefined) recordAction(trace, Test, Action, lastOutput);
    else if (Action !== "start") trace.finalAction = Action;
    if (FailedBuild !== undefined) trace.buildErrors = buildOutputs.get(FailedBuild) ?? "";
    lastOutput = Output;
  }
  return traces;
}

/** Returns an empty map if the event stream is malformed. */
export function readPackageTraces(file: string, logFile: string): Map<string, PackageTrace> {
  let logBuffer = "";
  const traces = ignoreMalformed(() =>
    parseTraces(file, (text) => {
      logBuffer += text;
      if (logBuffer.length <= MAX_OUTPUT_LENGTH) return;
      fs.appendFileSync(logFile, logBuffer);
      logBuffer = "";
    }),
  );
  fs.appendFileSync(logFile, logBuffer);
  return traces ?? new Map();
}
