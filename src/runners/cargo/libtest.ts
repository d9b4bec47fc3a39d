// Lists and runs the tests of one binary, using libtest's JSON output.
import { getDirname, getPathWithin, readLines } from "../../system/files.ts";
import { type ExitStatus, isSuccessExit } from "../../system/process.ts";
import {
  createLooseObjectSchema,
  type InferSchema,
  parseObjectOrEmpty,
} from "../../system/schema.ts";
import {
  allowNullish,
  ignoreMalformed,
  nullishIntegerSchema,
  nullishStringSchema,
} from "../records.ts";
import type { TestFailure, TestResult } from "../report.ts";
import { createTestFailure, isFileInJob, joinTitles, readJobFile } from "../results.ts";
import type { TestBinary } from "./build.ts";
import {
  appendToLog,
  type CargoContext,
  captureStdout,
  IncompleteRunError,
  resolveProjectFile,
} from "./context.ts";
import type { CargoTarget } from "./targets.ts";

const eventSchema = createLooseObjectSchema({
  event: nullishStringSchema,
  name: nullishStringSchema,
  source_path: nullishStringSchema,
  start_line: nullishIntegerSchema,
  /** The number of tests listed. */
  total: nullishIntegerSchema,
  /** In seconds. */
  exec_time: allowNullish(Number),
  stdout: nullishStringSchema,
  message: nullishStringSchema,
});
type Event = Partial<InferSchema<typeof eventSchema>>;

type ListedTest = Omit<TestResult, "outcome">;
type TestStatus = Pick<TestResult, "outcome" | "failure">;

export interface LibtestResults {
  tests: TestResult[];
  /** True if every process exited with code 0. */
  exitedCleanly: boolean;
}

const JSON_OUTPUT = ["-Zunstable-options", "--format=json"];

/**
 * A test's child process can print before an event on the same line, and excessive output can
 * truncate an event.
 */
export function* readEvents(file: string): Generator<Event> {
  for (const line of readLines(file)) {
    const json = /\{ "type": ".*/s.exec(line)?.[0];
    if (!json) continue;
    const [, name, event] =
      /^\{ "type": "test", "name": "([^"]*)", "event": "(\w+)"/.exec(json) ?? [];
    const parsedEvent = ignoreMalformed(() => eventSchema(parseObjectOrEmpty(json), ""));
    yield parsedEvent?.event ? parsedEvent : { name, event };
  }
}

export function getLibtestCommand(
  context: CargoContext,
  binary: TestBinary,
  args: string[],
): string[] {
  // libtest enables JSON when RUSTC_BOOTSTRAP has any value. A compiler that a test starts ignores
  // the value "0".
  const variables = [
    `RUSTC_BOOTSTRAP=${context.job.env.RUSTC_BOOTSTRAP ?? "0"}`,
    "RUST_TEST_NOCAPTURE=0",
  ];
  return [...binary.getCommand(variables), ...JSON_OUTPUT, ...args];
}

const startBinary = (
  context: CargoContext,
  binary: TestBinary,
  args: string[],
): ReturnType<typeof captureStdout> =>
  captureStdout(context, getLibtestCommand(context, binary, args));

export const hasCrashed = (exitStatus: ExitStatus): exitStatus is ExitStatus & { kind: "killed" } =>
  exitStatus.kind === "killed" && /^SIG(ABRT|SEGV|BUS|ILL)$/.test(exitStatus.signal);

/** Returns the segments of the test's `path` without the module path of `file`. */
function getTestTitles(
  { job }: CargoContext,
  target: CargoTarget,
  file: string,
  path: string,
): string[] {
  const segments = path.split("::");
  if (file === target.file) return segments;
  const moduleSegments = getPathWithin(
    `/${getDirname(target.file)}`,
    `/${file.replace(/(\/mod)?\.rs$/, "")}`,
  )?.split("/");
  if (moduleSegments?.every((name, index) => segments[index]?.replace("r#", "") === name))
    return segments.slice(moduleSegments.length);
  const text = readJobFile(job, file);
  const isDeclared = (name: string): boolean =>
    text.includes(`mod ${name} {`) || text.includes(`fn ${name}(`);
  return segments.slice(segments.findIndex((name, index) => index > 0 && isDeclared(name)));
}

export async function listTests(
  context: CargoContext,
  binary: TestBinary,
): Promise<Map<string, ListedTest>> {
  const { filters, harness } = context.args;
  const { exitStatus, stdout } = await startBinary(context, binary, [
    "--list",
    ...harness,
    ...filters,
  ]);
  const listedTests = new Map<string, ListedTest>();
  let expectedCount: number | undefined;
  for (const { event, name = "", source_path = "", start_line, total } of readEvents(stdout)) {
    if (event === "completed") expectedCount = total;
    if (event !== "discovered") continue;
    const declaringFile = resolveProjectFile(context, source_path);
    const file = declaringFile ?? binary.target.file;
    listedTests.set(name, {
      file,
      name: joinTitles(getTestTitles(context, binary.target, file, name)),
      line: declaringFile ? start_line : undefined,
    });
  }
  if (expectedCount !== listedTests.size) throw new IncompleteRunError(exitStatus);
  return listedTests;
}

function parseFailure(
  context: CargoContext,
  { stdout = "", message: harnessMessage }: Event,
): TestFailure {
  const panics = [
    ...stdout.matchAll(
      /^thread .* panicked at (.+):(\d+):\d+:\n((?:(?!stack backtrace:|note: ).+\n?){0,8})/gm,
    ),
  ];
  const [, reportedPath = "", line, panicMessage] = panics.at(-1) ?? [];
  const path = resolveProjectFile(context, reportedPath);
  const message = (harnessMessage ?? panicMessage ?? stdout.trim().split("\n").at(-1) ?? "").trim();
  const kind =
    harnessMessage !== undefined || /^assertion|did not panic/.test(message)
      ? "assertion"
      : "thrown";
  return createTestFailure(kind, message, path === undefined ? [] : [{ path, line: Number(line) }]);
}

/**
 * A stack overflow or an abort is a valid test failure. An exit is not, because it can be used to
 * bypass the test.
 */
function classifyInterruption(exitStatus: ExitStatus): TestStatus {
  const crashed = hasCrashed(exitStatus);
  const message = crashed
    ? `the test crashed with ${exitStatus.signal}`
    : "the process exited while the test was running";
  return { outcome: "failed", failure: createTestFailure(crashed ? "thrown" : "exit", message) };
}

/**
 * With `harness = false` only the exit code is available. It can show a regression but is never a
 * Red.
 */
async function runWithoutHarness(
  { job, args, env }: CargoContext,
  { target, getCommand }: TestBinary,
): Promise<LibtestResults> {
  const exitStatus = await job.exec([...getCommand([]), ...args.harness, ...args.filters], { env });
  if (exitStatus.kind === "timed-out") throw new IncompleteRunError(exitStatus);
  const failure = createTestFailure(
    "exit",
    "the target failed, and reports no test names because it sets harness = false",
  );
  const passed = isSuccessExit(exitStatus);
  const status: TestStatus = passed ? { outcome: "passed" } : { outcome: "failed", failure };
  return { tests: [{ file: target.file, name: target.name, ...status }], exitedCleanly: passed };
}

export async function runTestBinary(
  context: CargoContext,
  binary: TestBinary,
): Promise<LibtestResults> {
  if (!binary.target.hasHarness)
    return isFileInJob(context.job, binary.target.file)
      ? runWithoutHarness(context, binary)
      : { tests: [], exitedCleanly: true };
  const { filters, harness } = context.args;
  const listedTests = await listTests(context, binary);
  const selectedTests = [...listedTests].filter(([, { file }]) => isFileInJob(context.job, file));
  const statuses = new Map<string, TestStatus>();
  let exitedCleanly = true;
  // If the process dies, the remaining tests run serially to identify the one that kills it.
  for (
    let remaining = selectedTests.map(([name]) => name), isSerial = false;
    remaining.length > 0;
    isSerial = true
  ) {
    const selection = remaining.length === listedTests.size ? filters : ["--exact", ...remaining];
    const threadsIndex = harness.indexOf("--test-threads");
    const options = isSerial
      ? [...(threadsIndex < 0 ? harness : harness.toSpliced(threadsIndex, 2)), "--test-threads=1"]
      : harness;
    const { exitStatus, stdout } = await startBinary(context, binary, [...options, ...selection]);
    let runningTest: string | undefined;
    for (const event of readEvents(stdout)) {
      const { name = "", event: eventType = "" } = event;
      if (eventType === "started") runningTest = event.name;
      if (!listedTests.has(name) || !/^(ok|failed|ignored)$/.test(eventType)) continue;
      appendToLog(
        context,
        `test ${name} ... ${eventType}${event.stdout ? `\n${event.stdout}` : ""}`,
      );
      if (eventType === "failed")
        statuses.set(name, { outcome: "failed", failure: parseFailure(context, event) });
      else if (!statuses.has(name))
        statuses.set(name, { outcome: eventType === "ok" ? "passed" : "skipped" });
    }
    if (isSerial && runningTest !== undefined && !statuses.has(runningTest))
      statuses.set(runningTest, classifyInterruption(exitStatus));
    const unfinished = remaining.filter((name) => !statuses.has(name));
    if (isSerial && unfinished.length === remaining.length)
      throw new IncompleteRunError(exitStatus);
    exitedCleanly &&= isSuccessExit(exitStatus) && unfinished.length === 0;
    remaining = unfinished;
  }
  return {
    tests: selectedTests.map(([name, test]) => ({
      ...test,
      outcome: "skipped",
      ...statuses.get(name),
    })),
    exitedCleanly,
  };
}
