// Loaded into mocha with --require. It filters the discovered files, loads each separately so that
// one error does not abort the run, and reports the results.
const fs = require("node:fs");
const path = require("node:path");
const probe = require("../../javascript/probes/report.cjs");

/** @typedef {import("../../javascript/probed.ts").ProbeEntry} Entry */

const DECLARES_TESTS = /(?<![\w$.])(describe|context|suite|it|specify|test)(\.\w+)?\s*\(\s*['"`]/;

// The running instance of mocha, wherever it is installed.
const Mocha = Object.values(require.cache)
  .filter((module) => /[\\/]lib[\\/]mocha\.c?js$/.test(module?.filename ?? ""))
  .map((module) => module?.exports)
  .find((exported) => exported?.prototype?.loadFilesAsync);
const { loadFilesAsync, run } = Mocha.prototype;

/** Keyed by test, because one that passed can still fail. @type {Map<object, Entry>} */
const entries = new Map();

/** A file without tests may set up hooks or globals. @param {string} file @param {string[]} first */
const isSetupFile = (file, first) =>
  first.some((name) => path.resolve(name) === file) ||
  (!/[._](test|spec)\.\w+$/.test(file) && !DECLARES_TESTS.test(fs.readFileSync(file, "utf8")));

/** @param {unknown[]} args */
Mocha.prototype.loadFilesAsync = async function (...args) {
  const first = this.options.file ?? [];
  const files = [...new Set(/** @type {string[]} */ (this.files))].filter(
    (file) => file !== __filename && (probe.isFileSelected(file) || isSetupFile(file, first)),
  );
  if (process.env.RGR_REQUEST) {
    Object.assign(Mocha.prototype, { loadFilesAsync, run });
    const setupFiles = new Set(files.filter((file) => isSetupFile(file, first)));
    await require("./mutant-worker.cjs")(
      Mocha,
      this.options,
      files.filter(probe.isFileSelected),
      (testFile) => files.filter((file) => file === testFile || setupFiles.has(file)),
    );
  }
  for (const file of files) {
    const lists = Object.values(this.suite).filter(Array.isArray);
    const lengths = lists.map((list) => list.length);
    this.files = [file];
    try {
      await loadFilesAsync.apply(this, args);
    } catch (error) {
      entries.set({}, { file, error: probe.serializeError(error) });
      // Discard what the file declared before the error, and exit any open `describe`.
      for (const [index, list] of lists.entries()) list.length = lengths[index] ?? 0;
      this.ui(this.options.ui);
    }
  }
  this.files = files;
  this.lazyLoadFiles(true);
};

/** @param {any} test @param {Entry["outcome"]} outcome @param {Entry["error"]} [error] */
function recordResult(test, outcome, error) {
  if (entries.get(test)?.outcome !== "failed")
    entries.set(test, { file: test.file, titles: test.titlePath(), outcome, error });
}

/** @param {any} runnable @param {any} thrown */
function recordFailure(runnable, thrown) {
  /** @type {Entry["error"]} */
  const error = {
    ...probe.serializeError(thrown),
    kind: thrown?.code === "ERR_MOCHA_TIMEOUT" ? "timeout" : undefined,
  };
  if (runnable.type === "test") return recordResult(runnable, "failed", error);
  // A failed hook aborts its whole suite, which for a root hook is every file.
  const files = new Set();
  runnable.parent?.eachTest((/** @type {any} */ test) => files.add(test.file));
  for (const file of files) entries.set({}, { file, error: { ...error, inHook: true } });
}

/** @param {unknown[]} args */
Mocha.prototype.run = function (...args) {
  // Restore the originals, because a test may run its own mocha instance.
  Object.assign(Mocha.prototype, { loadFilesAsync, run });
  const { Runner } = Mocha;
  const originalRun = Runner.prototype.run;
  Runner.prototype.run = function (/** @type {unknown[]} */ ...runArgs) {
    Runner.prototype.run = originalRun;
    this.on("pass", (/** @type {any} */ test) =>
      recordResult(test, test.currentRetry() > 0 ? "flaky" : "passed"),
    );
    this.on("pending", (/** @type {any} */ test) => recordResult(test, "skipped"));
    this.on("fail", recordFailure);
    this.on("end", () => probe.writeReport(entries.values()));
    return originalRun.apply(this, runArgs);
  };
  return run.apply(this, args);
};
