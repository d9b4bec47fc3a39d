// Shared by the mutant workers of the JavaScript runners: writes the journal, and reads requests.
// Tests may replace the functions of `fs` and the timers.
const { existsSync, openSync, readFileSync, rmSync, writeSync } = require("node:fs");
const { setTimeout } = require("node:timers");

/** @typedef {{ file: string, testIds: string[], failFast: boolean }} Request */

const STATE_KEY = Symbol.for("rgr.mutants");
/** After this long without a request, rgr is assumed to have been killed. */
const MAX_IDLE_MS = 600_000;
const { RGR_JOURNAL = "", RGR_REQUEST = "" } = process.env;
const journal = openSync(RGR_JOURNAL, "a");
const now = performance.now.bind(performance);
let isTrace = false;
const exit = process.exit.bind(process);

/** @param {import("../../mutant-worker.ts").JournalRecord} fields */
exports.record = (...fields) =>
  writeSync(
    journal,
    `${fields.map((field) => String(field).replace(/[\t\r\n]/g, " ")).join("\t")}\n`,
  );

/** @returns {[string | symbol, any][]} */
const listProcessListeners = () =>
  process
    .eventNames()
    .flatMap((name) =>
      process
        .rawListeners(/** @type {any} */ (name))
        .map((listener) => /** @type {[string | symbol, any]} */ ([name, listener])),
    );

/** @type {{ listeners: Set<unknown>, env: NodeJS.ProcessEnv } | undefined} */
let initialState;

/** A test that fails often skips its cleanup. */
function restoreProcessState() {
  initialState ??= {
    listeners: new Set(listProcessListeners().map(([, listener]) => listener)),
    env: { ...process.env },
  };
  const { listeners, env } = initialState;
  for (const [name, listener] of listProcessListeners())
    if (!listeners.has(listener)) process.removeListener(name, listener);
  for (const name of Object.keys({ ...process.env, ...env }))
    if (!(name in env)) delete process.env[name];
    else if (process.env[name] !== env[name]) process.env[name] = env[name];
}

/** Makes the instrumented source read the selected mutant again. */
exports.resetSwitches = () => Reflect.deleteProperty(globalThis, STATE_KEY);

/** @param {Request} request */
exports.beginRun = ({ failFast }) => {
  isTrace = !failFast;
  restoreProcessState();
  exports.resetSwitches();
};

/**
 * Returns a function that records the test's outcome.
 * @param {any} scope The tests' global object. @param {string} id @param {string[]} titles
 */
exports.startTest = (scope, id, titles) => {
  exports.record("start", id);
  const state = scope[STATE_KEY];
  // Logging is slow, and only a trace needs every switch again for each test.
  if (state)
    state.seen = state.seen.map((/** @type {any} */ seen) =>
      isTrace || seen?.isActive ? undefined : seen,
    );
  const startTime = now();
  return (/** @type {"passed" | "failed" | "timeout" | "skipped"} */ outcome) =>
    exports.record(outcome, id, now() - startTime, titles.join(" > "));
};

/** Records a failure outside of any test. @param {any} error */
exports.recordError = (error) => {
  const text = require("node:util").stripVTControlCharacters(
    [error?.name, error?.code, error?.message, error?.stack].join("\n"),
  );
  const position = error?.loc ? ` ${error.loc.file ?? error.id}:${error.loc.line}` : "";
  if (/SyntaxError|error TS\d|PARSE_ERROR|Transform failed|Parse fail|Failed to parse/.test(text))
    exports.record(
      "invalid",
      text.replace(/^\s+at .*/gm, "").replace(/(\.\w+): .*\((\d+):\d+\)$/gm, "$1:$2") + position,
    );
  exports.record("error");
};

/** Marks the current request as complete, and waits for the next. @returns {Promise<Request>} */
exports.takeNextRequest = async () => {
  rmSync(RGR_REQUEST);
  for (const startTime = now(); !existsSync(RGR_REQUEST);) {
    const idleMs = now() - startTime;
    if (idleMs > MAX_IDLE_MS) exit(1);
    await new Promise((resolve) => setTimeout(resolve, Math.min(50, idleMs / 20)));
  }
  const [failFast, selection = ""] = readFileSync(RGR_REQUEST, "utf8").split("\n");
  const [file = "", ...testIds] = selection.split("\t");
  return { file, testIds, failFast: failFast === "1" };
};

/** @param {Request} request @param {string} id */
exports.isTestSelected = ({ testIds }, id) => testIds.length === 0 || testIds.includes(id);
