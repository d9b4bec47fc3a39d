// Converts the plugin's journal to a result for each test.
import { isInDirectory } from "../../system/files.ts";
import {
  booleanSchema,
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  type InferSchema,
  type Schema,
  stringSchema,
} from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import { allowNullish, nullishIntegerSchema, tryReadRecords } from "../records.ts";
import type { FileFailure, TestReport, TestResult } from "../report.ts";
import { createTestFailure, joinTitles, listJobTestFiles, toProjectPath } from "../results.ts";
import { parsePythonError, pythonErrorSchema } from "./errors.ts";

const ENTRY_SCHEMAS = {
  collected: createLooseObjectSchema({
    id: stringSchema,
    path: stringSchema,
    titles: createArraySchema(stringSchema),
    line: nullishIntegerSchema,
  }),
  attempt: createLooseObjectSchema({ id: stringSchema }),
  phase: createLooseObjectSchema({
    id: stringSchema,
    when: stringSchema,
    outcome: stringSchema,
    xfail: booleanSchema,
    subtest: allowNullish(booleanSchema),
    error: allowNullish(pythonErrorSchema),
  }),
  collectionFailed: createLooseObjectSchema({ path: stringSchema, error: pythonErrorSchema }),
  startupFailed: createLooseObjectSchema({ path: stringSchema, error: pythonErrorSchema }),
  end: createLooseObjectSchema({}),
};

type Event = keyof typeof ENTRY_SCHEMAS;
type Entry<Events extends Event = Event> = {
  [EventName in Events]: { event: EventName } & InferSchema<(typeof ENTRY_SCHEMAS)[EventName]>;
}[Events];
type Phase = Entry<"phase">;
type LoadFailureEntry = Entry<"collectionFailed" | "startupFailed">;

const eventNameSchema = createLooseObjectSchema({
  event: createEnumSchema(Object.keys(ENTRY_SCHEMAS) as Event[]),
});
const entrySchema: Schema<Entry> = (value, jsonPath) => {
  const { event } = eventNameSchema(value, jsonPath);
  return { event, ...ENTRY_SCHEMAS[event](value, jsonPath) } as Entry;
};

const EXIT_FAILURE = createTestFailure("exit", "the run ended before this test finished");
const CONFTEST_FAILURE = createTestFailure(
  "indirect",
  "a conftest.py in another directory stopped the run",
);

/**
 * Subtests report under their parent's id, and the parent may still report a pass, so any failure
 * takes precedence.
 */
function getOutcome(
  job: RunnerJob,
  file: string,
  attempts: Phase[][],
): Pick<TestResult, "outcome" | "failure"> {
  const phases = attempts.at(-1) ?? [];
  const failed = phases.find(({ outcome }) => outcome === "failed");
  if (failed?.error)
    return {
      outcome: "failed",
      failure: { ...parsePythonError(job, failed.error, file), inHook: failed.when !== "call" },
    };
  if (!phases.some(({ when }) => when === "teardown"))
    return { outcome: "failed", failure: EXIT_FAILURE };
  if (phases.some(({ xfail }) => xfail)) return { outcome: "expected-failure" };
  const subtests = phases.filter(({ subtest }) => subtest);
  const skipsAllSubtests =
    subtests.length > 0 && subtests.every(({ outcome }) => outcome === "skipped");
  if (skipsAllSubtests || phases.findLast(({ when }) => when === "call")?.outcome !== "passed")
    return { outcome: "skipped" };
  return { outcome: attempts.length > 1 ? "flaky" : "passed" };
}

/** A directory fails to load through its conftest.py, which fails every test file under it. */
function getFileFailures(job: RunnerJob, { event, path, error }: LoadFailureEntry): FileFailure[] {
  const failedPath = toProjectPath(job, path) ?? "";
  if (job.project.has(failedPath))
    return [{ file: failedPath, failure: parsePythonError(job, error, failedPath, true) }];
  return listJobTestFiles(job).flatMap((file) => {
    if (isInDirectory(failedPath, file))
      return [{ file, failure: parsePythonError(job, error, file, true) }];
    return event === "startupFailed" ? [{ file, failure: CONFTEST_FAILURE }] : [];
  });
}

/** `failedConftestDirectory` is the directory whose conftest.py prevented pytest from starting. */
export function readPytestJournal(
  job: RunnerJob,
  journal: string,
): { report: TestReport | undefined; failedConftestDirectory?: string } {
  // Every xdist worker collects all tests, so entries are duplicated.
  const collected = new Map<string, Entry<"collected">>();
  const loadFailures = new Map<string, LoadFailureEntry>();
  const attempts = new Map<string, Phase[][]>();
  let hasEnded = false;
  for (const entry of tryReadRecords(journal, entrySchema) ?? []) {
    if (entry.event === "startupFailed") {
      return {
        report: { tests: [], fileFailures: getFileFailures(job, entry) },
        failedConftestDirectory: toProjectPath(job, entry.path),
      };
    }
    if (entry.event === "collected") collected.set(entry.id, entry);
    else if (entry.event === "collectionFailed") loadFailures.set(entry.path, entry);
    else if (entry.event === "attempt") attempts.getOrInsert(entry.id, []).push([]);
    else if (entry.event === "phase") attempts.get(entry.id)?.at(-1)?.push(entry);
    else hasEnded = true;
  }
  if (!hasEnded) return { report: undefined };
  const tests = [...collected.values()].map(({ id, path, titles, line }): TestResult => {
    const file = toProjectPath(job, path) ?? "";
    return {
      file,
      name: joinTitles(titles),
      line,
      ...getOutcome(job, file, attempts.get(id) ?? []),
    };
  });
  const selectedFiles = job.files && new Set(job.files);
  const fileFailures = [...loadFailures.values()]
    .flatMap((entry) => getFileFailures(job, entry))
    .filter(({ file }) => selectedFiles?.has(file) ?? true);
  return { report: { tests, fileFailures } };
}
