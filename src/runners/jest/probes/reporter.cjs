// A jest reporter. Unlike `--json`, it receives a load error separately from its formatted text.
const path = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const probe = require("../../javascript/probes/report.cjs");

/** @typedef {import("../../javascript/probed.ts").ProbeEntry} Entry */

/** @type {Parameters<typeof probe.findFailureKind>[1]} */
const FAILURE_PATTERNS = [
  [/^thrown: "Exceeded timeout of/, "timeout"],
  [/^Failing test passed even though/, "unexpected-pass"],
  [/^expect\(.*\n\nSnapshot name: .*\n\nNew snapshot was not written/, "missing-snapshot"],
  [/^(Jest worker encountered|A jest worker process .* was terminated)/, "exit"],
  [/^Jest encountered an unexpected token/, "syntax"],
];

/** @param {string} message @param {any} config */
function resolveAlias(message, config) {
  const specifier = /Could not locate module (.+) mapped as:/.exec(message)?.[1];
  if (!specifier) return undefined;
  for (const [pattern, targets] of config.moduleNameMapper) {
    const match = new RegExp(pattern).exec(specifier);
    const target =
      match && String([targets].flat()[0]).replace(/\$(\d+)/g, (_, group) => match[group] ?? "");
    if (target) return target;
  }
  return undefined;
}

/** A worker sends an error as one string: name, message and stack. @param {string} raw @param {any} test */
function parseError(raw, { path: file, context: { config } }) {
  const stack = stripVTControlCharacters(raw).trim();
  const [, name = "", text = ""] =
    /^(?:(\w*Error)(?: \[\w+\])?: )?(.*?)(?:\n {4}at |$)/s.exec(stack) ?? [];
  // Jest reports the importer relative to rootDir, which may differ from the working directory.
  const message = text.replace(
    /^(Cannot find module '.+?' from ')(.+?)'/,
    (_, start, importer) => `${start}${path.resolve(config.rootDir, importer)}'`,
  );
  const mapped = resolveAlias(message, config);
  const aliasTarget = mapped?.startsWith(".") ? path.resolve(path.dirname(file), mapped) : mapped;
  return {
    name,
    message,
    stack,
    inHook: stack.includes("at _callCircusHook"),
    kind: probe.findFailureKind(message, FAILURE_PATTERNS),
    aliasTarget: aliasTarget && path.isAbsolute(aliasTarget) ? aliasTarget : undefined,
  };
}

/** @param {any} result @returns {Entry["outcome"]} */
function getOutcome({ status, failing, invocations }) {
  if (status !== "passed") return status === "failed" ? "failed" : "skipped";
  if (failing) return "expected-failure";
  return invocations > 1 ? "flaky" : "passed";
}

/** @param {any} test @param {any} results @returns {Generator<Entry>} */
function* createEntries(test, { testExecError, testResults }) {
  const file = test.path;
  if (testExecError) {
    const { message, stack } = probe.serializeError(testExecError);
    const error = parseError(stack.includes(message) ? stack : `${message}\n${stack}`, test);
    // A file that failed to load has no results, so an error together with results comes from
    // afterAll.
    yield { file, error: { ...error, inHook: testResults.length > 0 } };
  }
  for (const result of testResults) {
    const outcome = getOutcome(result);
    const error =
      outcome === "failed" ? parseError(result.failureMessages[0] ?? "", test) : undefined;
    if (error && result.failureDetails?.[0]?.matcherResult) error.name = "AssertionError";
    yield {
      file,
      titles: [...result.ancestorTitles, result.title],
      line: result.location?.line,
      outcome,
      error,
    };
  }
}

module.exports = class Reporter {
  /** @type {{ project: string, entries: Entry[] }[]} */
  #files = [];

  onRunStart() {
    probe.beginReport();
  }

  /** @param {any} test @param {any} results */
  onTestResult(test, results) {
    this.#files.push({
      project: test.context.config.displayName?.name ?? "",
      entries: [...createEntries(test, results)],
    });
  }

  /** @param {unknown} _contexts @param {any} totals */
  onRunComplete(_contexts, { wasInterrupted, runExecError, numTotalTestSuites }) {
    if (wasInterrupted || runExecError || this.#files.length < numTotalTestSuites) return;
    // Several projects may run one file, and their results need a deterministic order.
    probe.writeReport(
      this.#files
        .sort((a, b) => a.project.localeCompare(b.project))
        .flatMap(({ entries }) => entries),
    );
  }
};
