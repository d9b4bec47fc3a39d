// Runs a JavaScript runner with an rgr probe loaded, and reads the JSON lines that the probe
// writes.
import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Env } from "../../system/process.ts";
import {
  booleanSchema,
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  type Schema,
  stringSchema,
} from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import {
  allowNullish,
  nullishIntegerSchema,
  nullishStringSchema,
  readCompleteRecords,
} from "../records.ts";
import type { FailureKind, RunnerResult, TestFailure, TestOutcome, TestReport } from "../report.ts";
import { joinTitles, toProjectPath } from "../results.ts";
import { ERROR_FIELD_SCHEMAS, type JavascriptError, parseJavascriptError } from "./index.ts";
import { parseTypeErrors } from "./type-errors.ts";

export interface ProbeError extends JavascriptError {
  /** Set if the runner's message identifies the kind. */
  kind?: FailureKind;
  inHook?: boolean;
  /** The absolute path that the runner's aliases mapped a failed import to. */
  aliasTarget?: string;
}

/** A test result or, if `titles` is absent, a failure of the whole file. */
export interface ProbeEntry {
  file: string;
  titles?: string[];
  line?: number;
  outcome?: TestOutcome;
  error?: ProbeError;
}

const entrySchema = createLooseObjectSchema({
  // Mocha reports no file for a test that was added programmatically.
  file: nullishStringSchema,
  titles: allowNullish(createArraySchema(String)),
  line: nullishIntegerSchema,
  outcome: allowNullish(
    createEnumSchema<TestOutcome>(["passed", "failed", "skipped", "flaky", "expected-failure"]),
  ),
  error: allowNullish(
    createLooseObjectSchema({
      ...ERROR_FIELD_SCHEMAS,
      kind: allowNullish(stringSchema as Schema<FailureKind>),
      inHook: allowNullish(booleanSchema),
      aliasTarget: nullishStringSchema,
    }),
  ),
});

function parseFailure(
  job: RunnerJob,
  error: ProbeError,
  file: string,
  isLoading: boolean,
): TestFailure {
  const { kind, inHook, aliasTarget } = error;
  const [message, stack] = [error.message, error.stack].map((text) =>
    stripVTControlCharacters(text ?? ""),
  );
  const failure =
    (isLoading && parseTypeErrors(job, message ?? "", file)) ||
    parseJavascriptError(job, { ...error, message, stack }, file, isLoading);
  if (kind) return { kind, message: failure.message, frames: failure.frames, inHook };
  const module = aliasTarget && toProjectPath(job, aliasTarget);
  return module
    ? { ...failure, inHook, kind: "not-found", missing: { module } }
    : { ...failure, inHook };
}

function readEntries(job: RunnerJob, reportFile: string): TestReport | undefined {
  const selectedFiles = job.files && new Set(job.files);
  const report: TestReport = { tests: [], fileFailures: [] };
  const entries = readCompleteRecords(reportFile, entrySchema);
  for (const entry of entries ?? []) {
    const { titles, line, outcome = "failed", error } = entry;
    const file = toProjectPath(job, entry.file ?? "") ?? "";
    const failure = error && parseFailure(job, error, file, !titles && !error.inHook);
    if (!titles && failure) report.fileFailures.push({ file, failure });
    if (titles && (selectedFiles?.has(file) ?? true))
      report.tests.push({ file, name: joinTitles(titles), line, outcome, failure });
  }
  return entries && report;
}

/**
 * `rgrArgs` come from rgr and `targets` from the user. `probeStarted` is false if the runner exited
 * before it started the probe.
 */
export async function runWithProbe(
  job: RunnerJob,
  rgrArgs: string[],
  targets: string[] = [],
  env: Env = {},
): Promise<RunnerResult & { probeStarted: boolean }> {
  const configFile = path.join(job.workDirectory, "probe-config.json");
  const reportFile = path.join(job.workDirectory, "report.jsonl");
  fs.writeFileSync(
    configFile,
    JSON.stringify({
      reportFile,
      rgrArgs,
      files: job.files?.map((file) => path.join(job.root, file)),
    }),
  );
  const exitStatus = await job.exec(
    [...job.invocation.program, ...job.invocation.options, ...rgrArgs, ...targets],
    {
      env: { ...env, RGR_PROBE_CONFIG: configFile },
    },
  );
  return {
    exitStatus,
    report: readEntries(job, reportFile),
    probeStarted: fs.existsSync(reportFile),
  };
}
