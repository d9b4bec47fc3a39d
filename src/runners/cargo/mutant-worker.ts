// Builds the test binaries once, and runs them without cargo.
import os from "node:os";
import path from "node:path";
import { isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import {
  appendRecords,
  type JournalRecord,
  type MutantWorker,
  type WorkerRequest,
} from "../mutant-worker.ts";
import { isFileInJob } from "../results.ts";
import { attemptCombinedBuild, type TestBinary } from "./build.ts";
import { type CargoContext, IncompleteRunError, resolveProjectFile } from "./context.ts";
import type { RustcDiagnostic } from "./diagnostics.ts";
import { buildDoctestBinaries, type DoctestBinary } from "./doctest-binaries.ts";
import { getLibtestCommand, hasCrashed, listTests, readEvents } from "./libtest.ts";
import { createCargoContext, requestsDoctests } from "./run.ts";
import { isTargetInSelectedPackages, isTargetSelected, listCargoTargets } from "./targets.ts";

/** Stands for the test file of all doctests. */
const DOCTEST_FILE = "(doctests)";
const OUTCOMES = { ok: "passed", failed: "failed", ignored: "skipped" } as const;

interface CargoTest {
  id: string;
  file: string;
  /** The name in rgr's report. */
  name: string;
  binary: TestBinary;
  /** The name in libtest's. Undefined if the target sets `harness = false`. */
  path: string | undefined;
}

class CargoWorker implements MutantWorker {
  readonly #context: CargoContext;
  readonly #journal: string;
  readonly #testsByFile: Map<string, CargoTest[]>;
  #doctests: Promise<DoctestBinary[] | undefined> | undefined;

  constructor(context: CargoContext, journal: string, tests: CargoTest[]) {
    this.#context = context;
    this.#journal = journal;
    this.#testsByFile = Map.groupBy(tests, ({ file }) => file);
  }

  async prepare(file: string): Promise<boolean> {
    if (file !== DOCTEST_FILE) return true;
    // A procedural macro runs while a doctest compiles, which its binary does not repeat.
    const { packages } = this.#context.metadata;
    if (packages.some(({ targets }) => targets.some(({ kind }) => kind.includes("proc-macro"))))
      return false;
    this.#doctests ??= buildDoctestBinaries(this.#context).catch(ignoreIncompleteRun);
    return (await this.#doctests) !== undefined;
  }

  /** They count as one test, because their binaries have no stable names. */
  async #runDoctests({ signal }: WorkerRequest): Promise<boolean> {
    const { job, env } = this.#context;
    const binaries = (await this.#doctests) ?? [];
    let hasPassed = true;
    for (const { argv, expectedCode } of binaries) {
      const exitStatus = await job.exec(argv, { env, signal, log: os.devNull });
      if (signal.aborted || (exitStatus.kind !== "exited" && !hasCrashed(exitStatus))) return false;
      hasPassed = exitStatus.kind === "exited" && exitStatus.code === expectedCode;
      if (!hasPassed) break;
    }
    if (binaries.length > 0)
      appendRecords(this.#journal, [
        [hasPassed ? "passed" : "failed", DOCTEST_FILE, 0, DOCTEST_FILE],
      ]);
    return true;
  }

  /** Returns undefined if the process did not report every test. */
  async #runBinary(
    binary: TestBinary,
    tests: CargoTest[],
    { failFast, signal }: WorkerRequest,
  ): Promise<JournalRecord[] | undefined> {
    const { job, args, env } = this.#context;
    const stdout = path.join(job.workDirectory, "events");
    const libtestArgs = [
      "--report-time",
      ...(failFast ? ["--fail-fast"] : []),
      ...args.harness,
      "--exact",
    ];
    const argv = binary.target.hasHarness
      ? getLibtestCommand(this.#context, binary, [
          ...libtestArgs,
          ...tests.flatMap((test) => test.path ?? []),
        ])
      : [...binary.getCommand([]), ...args.harness, ...args.filters];
    const exitStatus = await job.exec(argv, { env, stdout, signal, log: os.devNull });
    if (signal.aborted || (exitStatus.kind !== "exited" && !hasCrashed(exitStatus)))
      return undefined;
    if (!binary.target.hasHarness)
      return tests.map(({ id, name }) => [
        isSuccessExit(exitStatus) ? "passed" : "failed",
        id,
        0,
        name,
      ]);
    const testsByPath = new Map(tests.map((test) => [test.path, test]));
    const records = [...readEvents(stdout)].flatMap(
      ({ name, event, exec_time = 0 }): JournalRecord[] => {
        const [test, outcome] = [
          name && testsByPath.get(name),
          OUTCOMES[event as keyof typeof OUTCOMES],
        ];
        return test && outcome ? [[outcome, test.id, 1000 * exec_time, test.name]] : [];
      },
    );
    if (hasCrashed(exitStatus)) return [...records, ["error"]];
    const hasFailed = records.some(([type]) => type === "failed");
    return hasFailed || (isSuccessExit(exitStatus) && records.length === tests.length)
      ? records
      : undefined;
  }

  async run(request: WorkerRequest): Promise<boolean> {
    const { file = "", testIds } = request.selections[0] ?? {};
    if (file === DOCTEST_FILE) return this.#runDoctests(request);
    const tests = this.#testsByFile.get(file)?.filter(({ id }) => testIds?.includes(id) ?? true);
    for (const [binary, binaryTests] of Map.groupBy(tests ?? [], (test) => test.binary)) {
      const records = await this.#runBinary(binary, binaryTests, request);
      if (!records) return false;
      appendRecords(this.#journal, records);
    }
    return true;
  }
}

function ignoreIncompleteRun(error: unknown): undefined {
  if (error instanceof IncompleteRunError) return undefined;
  throw error;
}

/** An error inside a macro belongs to the outermost call in the project. */
function formatErrorPositions(context: CargoContext, { spans }: RustcDiagnostic): string {
  const positions = spans
    .filter(({ is_primary }) => is_primary)
    .map((span) => {
      let call = span;
      while (call.expansion) call = call.expansion.span;
      return `${resolveProjectFile(context, call.file_name)}:${call.line_start}`;
    });
  return positions.join(" ");
}

async function buildWorker(
  context: CargoContext,
  journal: string,
): Promise<MutantWorker | undefined> {
  const { job, args, metadata } = context;
  const packageTargets = listCargoTargets(job, metadata).filter((target) =>
    isTargetInSelectedPackages(args, metadata, target),
  );
  const targets = packageTargets.filter((target) => isTargetSelected(args, target));
  if (targets.length === 0) return undefined;
  const { exitStatus, binaries, errors } = await attemptCombinedBuild(context, targets);
  const diagnostics = errors.flatMap(({ message }) => message ?? []);
  appendRecords(
    journal,
    diagnostics.map((error) => ["invalid", formatErrorPositions(context, error)]),
  );
  if (!isSuccessExit(exitStatus)) return undefined;
  const tests: CargoTest[] = [];
  for (const binary of binaries) {
    const { hasHarness, file, name } = binary.target;
    const listed = hasHarness
      ? await listTests(context, binary)
      : [[undefined, { file, name }] as const];
    for (const [testPath, test] of listed)
      if (isFileInJob(job, test.file))
        tests.push({ ...test, id: String(tests.length), binary, path: testPath });
  }
  const runsDoctests =
    requestsDoctests(context) && packageTargets.some(({ hasDoctests }) => hasDoctests);
  const files = [
    ...new Set(tests.map(({ file }) => file)),
    ...(runsDoctests ? [DOCTEST_FILE] : []),
  ];
  appendRecords(
    journal,
    files.map((file) => ["file", path.join(job.root, file)]),
  );
  return new CargoWorker(context, journal, tests);
}

export async function openCargoWorker(
  job: RunnerJob,
  journal: string,
): Promise<MutantWorker | undefined> {
  const context = await createCargoContext(job);
  // Printing a backtrace takes far longer than most tests.
  const env = { ...context?.env, RUST_BACKTRACE: "0" };
  return context && buildWorker({ ...context, env }, journal).catch(ignoreIncompleteRun);
}
