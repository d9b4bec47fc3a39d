// Serves rgr's requests inside mocha. Each run has a new Mocha instance.
const { pathToFileURL } = require("node:url");
const { isModuleNamespaceObject } = require("node:util/types");
const journal = require("../../javascript/probes/journal.cjs");
const { createModuleUnloader } = require("../../javascript/probes/module-unloader.cjs");

/** @typedef {import("../../javascript/probes/journal.cjs").Request} Request */

/** The ES modules that mocha has loaded with `require`, which cannot load them again. */
const requiredModules = new Set();

/** @param {any} mocha @param {string} file */
async function loadFile(mocha, file) {
  mocha.files = [file];
  mocha.lazyLoadFiles(true);
  if (requiredModules.has(file)) {
    mocha.suite.emit("pre-require", globalThis, file, mocha);
    await import(pathToFileURL(file).href);
    mocha.suite.emit("post-require", globalThis, file, mocha);
    return;
  }
  await mocha.loadFilesAsync();
  if (isModuleNamespaceObject(require.cache[file]?.exports)) requiredModules.add(file);
}

/** Removes the tests that are not selected, and returns the ids of the others. @param {any} root @param {Request} request */
function selectTests(root, request) {
  const ids = new Map();
  let index = 0;
  root.eachTest((/** @type {any} */ test) => {
    const id = test.file === request.file && String(index++);
    if (id && journal.isTestSelected(request, id)) ids.set(test, id);
  });
  const pruneSuite = (/** @type {any} */ suite) => {
    suite.tests = suite.tests.filter((/** @type {unknown} */ test) => ids.has(test));
    suite.suites.forEach(pruneSuite);
  };
  pruneSuite(root);
  return ids;
}

/** @param {any} mocha @param {Request} request */
async function runTests(mocha, request) {
  const ids = selectTests(mocha.suite, request);
  /** @type {ReturnType<typeof journal.startTest> | undefined} */
  let recordOutcome;
  /** @param {Parameters<NonNullable<typeof recordOutcome>>[0]} outcome */
  const finishTest = (outcome) => {
    if (recordOutcome) recordOutcome(outcome);
    else if (outcome !== "skipped") journal.record("error");
    recordOutcome = undefined;
  };
  const { promise, resolve } = Promise.withResolvers();
  const runner = mocha.run(resolve);
  runner.on("test", (/** @type {any} */ test) => {
    recordOutcome = journal.startTest(
      globalThis,
      ids.get(test.retriedTest() ?? test),
      test.titlePath(),
    );
  });
  runner.on("pass", () => finishTest("passed"));
  runner.on("pending", () => finishTest("skipped"));
  runner.on("fail", (/** @type {unknown} */ _runnable, /** @type {any} */ error) =>
    finishTest(error?.code === "ERR_MOCHA_TIMEOUT" ? "timeout" : "failed"),
  );
  if ((await promise) > runner.failures) journal.record("error");
  return runner;
}

/**
 * @param {any} Mocha @param {any} options Those of the command line.
 * @param {string[]} testFiles @param {(file: string) => string[]} listFilesToLoad
 */
module.exports = async function serveRequests(Mocha, options, testFiles, listFilesToLoad) {
  for (const file of testFiles) journal.record("file", file);
  const unloadModules = createModuleUnloader();
  for (let runner; ;) {
    const request = await journal.takeNextRequest();
    // Until now, the runner's listeners have caught the errors of the last run's leftover timers.
    runner?.dispose();
    unloadModules();
    journal.beginRun(request);
    const mocha = new Mocha({ ...options, reporter: class {}, bail: request.failFast });
    try {
      for (const file of listFilesToLoad(request.file)) await loadFile(mocha, file);
    } catch (error) {
      journal.recordError(error);
      continue;
    }
    runner = await runTests(mocha, request);
  }
};
