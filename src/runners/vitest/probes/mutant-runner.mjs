// Runs inside a vitest pool worker, and serves the requests that mutant-worker.mjs passes on.
import { createRequire } from "node:module";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";

// The project's vitest, which only its own loader can resolve.
const VITEST = "vitest";
const Base =
  (await import(VITEST)).TestRunner ?? (await import(`${VITEST}/runners`)).VitestTestRunner;
const worker = /** @type {any} */ (globalThis).__vitest_worker__;
/** @param {string} message */
const sendMessage = (message) => worker.rpc.resolveSnapshotPath(`rgr:${message}`);

const first = await sendMessage("first");
/** @type {typeof import("../../javascript/probes/journal.cjs")} */
const journal = createRequire(first.journalProbe)(first.journalProbe);
journal.beginRun(first.request);

/** @param {any} task @returns {any[]} */
const flattenTasks = (task) => [task, ...(task.tasks ?? []).flatMap(flattenTasks)];
/** @param {any} task @returns {string[]} */
const getTitles = (task) => [...(task.suite ? getTitles(task.suite) : []), task.name];

export default class extends Base {
  #request = first.request;
  #ids = new Map();
  #recorders = new Map();
  #hasFailed = false;

  /** Vitest would send every result to its main process. @param {unknown} config */
  constructor(config) {
    super(config);
    for (const name of ["onTaskUpdate", "onCollectStart"])
      Object.defineProperty(this, name, { get: () => async () => {}, set() {} });
  }

  /** @param {any} suite */
  onBeforeRunSuite(suite) {
    if (suite === suite.file) {
      const tests = flattenTasks(suite).filter(({ type }) => type === "test");
      this.#ids = new Map(tests.map((test, index) => [test, String(index)]));
      for (const [test, id] of this.#ids)
        if (!journal.isTestSelected(this.#request, id)) test.mode = "skip";
    }
    return super.onBeforeRunSuite(suite);
  }

  /** @param {any} test */
  onBeforeRunTask(test) {
    if (this.#hasFailed && this.#request.failFast) test.mode = "skip";
    if (test.mode === "run")
      this.#recorders.set(
        test,
        journal.startTest(globalThis, this.#ids.get(test), getTitles(test)),
      );
    return super.onBeforeRunTask(test);
  }

  /** @param {any} test */
  onAfterRunTask(test) {
    const { state, errors } = test.result ?? {};
    const isTimeout = /^(Test|Hook) timed out in \d/.test(errors?.[0]?.message);
    this.#hasFailed ||= state === "fail";
    const failure = isTimeout ? "timeout" : "failed";
    this.#recorders.get(test)?.(
      { pass: "passed", fail: failure }[/** @type {"pass"} */ (state)] ?? "skipped",
    );
    this.#recorders.delete(test);
    return super.onAfterRunTask(test);
  }

  /** @param {any[]} files */
  async onAfterRunFiles(files) {
    await super.onAfterRunFiles?.(files);
    for (const recordOutcome of this.#recorders.values()) recordOutcome("skipped");
    for (const { type, result } of files.flatMap(flattenTasks))
      if (type === "suite" && result?.errors?.length) journal.recordError(result.errors[0]);
    // An unhandled rejection is reported only after this event loop iteration.
    await yieldToEventLoop();
    const next = await sendMessage("next");
    if (!next) return;
    this.#request = next.request;
    this.#hasFailed = false;
    this.#recorders.clear();
    journal.beginRun(next.request);
    // Vitest is iterating over this list, and resets modules and mocks before each entry.
    worker.ctx.files.push({ ...worker.ctx.files[0], filepath: next.moduleId });
  }
}
