// A jest reporter that takes over the run to serve rgr's requests. Jest gives each run of a file
// new globals and modules.
const { createRequire } = require("node:module");
const journal = require("../../javascript/probes/journal.cjs");

/** @type {import("../../javascript/probes/journal.cjs").Request} */
let request;

/** @param {any} node @returns {any[]} */
const listTests = (node) => (node.children ? node.children.flatMap(listTests) : [node]);
/** @param {any} node @returns {string[]} */
const getTitles = (node) => (node.parent ? [...getTitles(node.parent), node.name] : []);

/** Observes jest-circus through the environment. @param {any} environment */
function observeTests(environment) {
  const handleTestEvent = environment.handleTestEvent?.bind(environment);
  const ids = new Map();
  const recorders = new Map();
  let hasFailed = false;
  environment.handleTestEvent = async (/** @type {any} */ event, /** @type {any} */ state) => {
    await handleTestEvent?.(event, state);
    const { name, test } = event;
    if (name === "run_start")
      for (const [index, other] of listTests(state.rootDescribeBlock).entries()) {
        ids.set(other, String(index));
        if (!journal.isTestSelected(request, String(index))) other.mode = "skip";
      }
    if (name === "test_start" && hasFailed && request.failFast) test.mode = "skip";
    if (name === "test_start" && test.mode !== "skip")
      recorders.set(test, journal.startTest(environment.global, ids.get(test), getTitles(test)));
    if (name === "test_skip" || name === "test_todo") recorders.get(test)?.("skipped");
    if (name !== "test_done") return;
    const retryCount = Number(environment.global[Symbol.for("RETRY_TIMES")] ?? 0);
    if (test.errors.length === 0) return recorders.get(test)("passed");
    if (test.invocations <= retryCount) return;
    hasFailed = true;
    recorders.get(test)(
      /^Exceeded timeout of/.test([test.errors[0]].flat()[0]) ? "timeout" : "failed",
    );
  };
  return () => hasFailed;
}

/** The `testRunner` of each project, which this module replaces. @type {Map<object, string>} */
const testRunners = new Map();

/** @param {unknown} globalConfig @param {any} config @param {any} environment @param {unknown[]} args */
async function runTestFile(globalConfig, config, environment, ...args) {
  const hasFailedTest = observeTests(environment);
  const testRunner = require(testRunners.get(config) ?? "");
  const result = await (testRunner.default ?? testRunner)(
    globalConfig,
    config,
    environment,
    ...args,
  );
  if (result.testExecError || (result.numFailingTests > 0 && !hasFailedTest()))
    journal.recordError(result.testExecError);
  return result;
}

/** @param {any} runner @param {any[]} tests @param {(tests: any[]) => Promise<void>} runTests */
async function serveRequests(runner, tests, runTests) {
  runner.on("test-file-failure", (/** @type {any[]} */ [, error]) => journal.recordError(error));
  const contexts = new Map();
  for (const { path, context } of tests) {
    journal.record("file", path);
    if (contexts.has(context)) continue;
    const config = { ...context.config, testRunner: `${__dirname}/mutant-test-runner.cjs` };
    testRunners.set(config, context.config.testRunner);
    contexts.set(context, { ...context, config });
  }
  for (;;) {
    request = await journal.takeNextRequest();
    journal.beginRun(request);
    const selected = tests.filter(({ path }) => path === request.file);
    await runTests(selected.map((test) => ({ ...test, context: contexts.get(test.context) })));
  }
}

module.exports = class Reporter {
  static runTestFile = runTestFile;

  /** @param {any} totals */
  onRunStart({ numTotalTestSuites }) {
    const core = Object.keys(require.cache).find((file) => /@jest[\\/]core[\\/]/.test(file));
    const Runner = createRequire(core ?? "")("jest-runner").default;
    const { runTests } = Runner.prototype;
    Runner.prototype.runTests = function (
      /** @type {any[]} */ tests,
      /** @type {unknown} */ watcher,
    ) {
      Runner.prototype.runTests = runTests;
      const isSupported =
        tests.length === numTotalTestSuites &&
        tests.every(({ context }) => context.config.testRunner.includes("jest-circus"));
      if (!isSupported) process.exit(1);
      // A new instance has none of jest's listeners.
      const runner = new Runner(this._globalConfig, this._context);
      return serveRequests(runner, tests, (selected) =>
        runner.runTests(selected, watcher, { serial: true }),
      );
    };
  }
};
