// Serves rgr's requests for node:test. Each run imports one test file inside a new suite, which
// stands for the root of the file's own process. No public API selects or observes tests there.
const { executionAsyncResource } = require("node:async_hooks");
const { describe, mock } = require("node:test");
const { setImmediate: yieldToEventLoop } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");
const journal = require("../../javascript/probes/journal.cjs");
const { createModuleUnloader } = require("../../javascript/probes/module-unloader.cjs");

/** @type {{ request: import("../../javascript/probes/journal.cjs").Request, suite?: any, testCount: number, hasFailed: boolean }} */
let current;
/** The id of each test that can be selected, and of its subtests. @type {WeakMap<object, string>} */
const testIds = new WeakMap();

/** @param {any} test @returns {string[]} */
const getTitles = (test) =>
  test === current.suite || !test.parent ? [] : [...getTitles(test.parent), test.name];

/** @param {any} test @param {string} method @param {() => void} listener */
function callBefore(test, method, listener) {
  const original = test[method];
  test[method] = (/** @type {unknown[]} */ ...args) => {
    listener();
    return original.apply(test, args);
  };
}

/** @param {any} test */
function getOutcome({ skipped, isTodo, passed, error }) {
  if (skipped || isTodo) return "skipped";
  if (passed) return "passed";
  return error?.failureType === "testTimeoutFailure" ? "timeout" : "failed";
}

/** @param {any} test */
function observeTest(test) {
  const run = current;
  const id = String(run.testCount++);
  /** @type {ReturnType<typeof journal.startTest> | undefined} */
  let recordOutcome;
  testIds.set(test, id);
  callBefore(test, "run", () => {
    if (journal.isTestSelected(run.request, id) && !(run.hasFailed && run.request.failFast))
      recordOutcome = journal.startTest(globalThis, id, getTitles(test));
    else Object.assign(test, { skipped: true, fn() {} });
  });
  callBefore(test, "postRun", () => {
    const outcome = getOutcome(test);
    run.hasFailed ||= outcome === "failed" || outcome === "timeout";
    recordOutcome?.(outcome);
    recordOutcome = undefined;
  });
}

/** @param {any} suite */
const observeSuite = (suite) =>
  callBefore(suite, "postRun", () => {
    const { error } = suite;
    if (error && !suite.isTodo && error.failureType !== "subtestsFailed")
      journal.recordError(error.cause ?? error);
  });

/** @param {any} firstSuite */
function interceptDeclarations(firstSuite) {
  const Suite = firstSuite.constructor;
  const prototype = Object.getPrototypeOf(Suite.prototype);
  const { createSubtest, createHook } = prototype;
  /** @param {any} parent */
  const redirectRoot = (parent) => (parent.parent ? parent : (current.suite ?? parent));
  prototype.createHook = function (/** @type {unknown[]} */ ...args) {
    return createHook.apply(redirectRoot(this), args);
  };
  prototype.createSubtest = function (/** @type {unknown[]} */ ...args) {
    const parent = redirectRoot(this);
    const test = createSubtest.apply(parent, args);
    const outerId = testIds.get(parent);
    if (outerId) {
      testIds.set(test, outerId);
      journal.record("subtest", outerId, getTitles(test).join(" > "));
    } else if (test instanceof Suite && parent.parent) observeSuite(test);
    else if (parent.parent) observeTest(test);
    return test;
  };
}

async function serveRequests() {
  for (const file of process.argv.splice(2)) journal.record("file", file);
  const unloadModules = createModuleUnloader();
  describe("rgr", () => interceptDeclarations(executionAsyncResource()));
  await yieldToEventLoop();
  for (;;) {
    const request = await journal.takeNextRequest();
    const { promise, resolve } = Promise.withResolvers();
    current = { request, testCount: 0, hasFailed: false };
    unloadModules();
    journal.beginRun(request);
    process.argv[1] = request.file;
    process.exitCode = 0;
    describe("rgr", async () => {
      const suite = executionAsyncResource();
      current.suite = suite;
      observeSuite(suite);
      callBefore(suite, "postRun", () => resolve(undefined));
      await import(pathToFileURL(request.file).href);
    });
    await promise;
    // An unhandled rejection sets the exit code only after this event loop iteration.
    await yieldToEventLoop();
    if (process.exitCode && !current.hasFailed) journal.record("error");
    mock.reset();
  }
}

void serveRequests();
